/** Conversions for the elements of a `Float16Array` and a `Uint8ClampedArray`. */
export const NARROW = /* ts */ `
function halfBits_f32(x: f32): i32 {
  if (Number.isNaN(x)) return 0x7e00;
  const rounded: f32 = Math.f16round(x);
  const bits = i32($floatBits(rounded)), sign = (bits >>> 16) & 0x8000, size = bits & 0x7fffffff;
  if (size === 0x7f800000) return sign | 0x7c00;
  return sign | (size < 0x38800000 ? $truncateI32(Math.abs(rounded) * 2 ** 24) : (size - 0x38000000) >> 13);
}
function halfValue_i32(bits: i32): f32 {
  const size = bits & 0x7fff;
  const single = size >= 0x7c00 ? (size << 13) | 0x7f800000 : size >= 0x400 ? (size << 13) + 0x38000000 : i32($floatBits(f32(size) * 2 ** -24));
  return $bitsFloat(single | ((bits & 0x8000) << 16));
}

function clampByte_real(x: real): i32 {
  if (Number.isNaN(x) || x <= 0) return 0;
  return x >= 255 ? 255 : $truncateI32($roundEven(x));
}
`;
