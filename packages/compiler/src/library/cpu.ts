import { MATH } from './math';

/** What WebAssembly uses in place of the routines for GPUs. These keep denormals, and seldom branch. */
export const CPU = /* ts */ `${MATH}
function cpu_exp_f32(given: f32): f32 {
  const x: f32 = given > 89 ? 89 : given < -104 ? -104 : given;
  // Adding 1.5 × 2^23 rounds to a whole number, and leaves that in the low bits.
  const shifted: f32 = x * Math.LOG2E + 12582912, k = $bitsFloat($floatBits(shifted)) - 12582912;
  const r: f32 = x - k * 0.693359375 - k * (Math.LN2 - 0.693359375);
  const near: f32 = 1 + (r + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040)))))));
  const exponent: i32 = i32($floatBits(shifted)) - 0x4b400000, half = exponent >> 1;
  return near * $bitsFloat((half + 127) << 23) * $bitsFloat((exponent - half + 127) << 23);
}
function logarithm(x: f32, perDoubling: f32, perUnit: f32): f32 {
  const tiny = x < 2 ** -126, bits = i32($floatBits(tiny ? x * 2 ** 24 : x));
  const exponent = (bits - 0x3f3504f3) >> 23, factor = $bitsFloat(bits - (exponent << 23));
  const s: f32 = (factor - 1) / (factor + 1), t = s * s;
  const rest: f32 = 2 * s * (1 + t * (1 / 3 + t * (1 / 5 + t * (1 / 7 + t * (1 / 9)))));
  const usual: f32 = f32((tiny ? exponent - 24 : exponent) | 0) * perDoubling + rest * perUnit;
  return x > 0 && x < Infinity ? usual : x === 0 ? -Infinity : x < 0 ? NaN : x;
}
function cpu_log_f32(x: f32): f32 {
  return logarithm(x, Math.LN2, 1);
}
function cpu_log2_f32(x: f32): f32 {
  return logarithm(x, 1, Math.LOG2E);
}
function cpu_rawPow_f32(x: f32, y: f32): f32 {
  return f32(Math.exp(f64(y) * Math.log(f64(x))));
}
function cpu_sin_f32(x: f32): f32 {
  if (Math.abs(x) < 8192) return x === 0 ? x : nearWave(x, 0);
  return f32(Math.sin(f64(x)));
}
function cpu_cos_f32(x: f32): f32 {
  if (Math.abs(x) < 8192) return nearWave(x, 1);
  return f32(Math.cos(f64(x)));
}

// Wide integers, as doubles. Below 2^52 a quotient cannot round up to a whole number.
function cpu_rem_wide(a: f64, b: f64): f64 {
  if (b === 0) return 0;
  if (Math.abs(a) < 2 ** 52) return a - Math.trunc(a / b) * b;
  const rest: f64 = a % b;
  return rest || 0;
}
const finite = (x: f64): f64 => (Number.isFinite(x) ? x : 0);
function cpu_divTrunc_wide(a: f64, b: f64): f64 {
  return finite(Math.trunc(a / b));
}
function cpu_divFloor_wide(a: f64, b: f64): f64 {
  return finite(Math.floor(a / b));
}
function cpu_divRound_wide(a: f64, b: f64): f64 {
  return finite(Math.round(a / b));
}
function cpu_divEven_wide(a: f64, b: f64): f64 {
  return finite($roundEven(a / b));
}
function cpu_divCeil_wide(a: f64, b: f64): f64 {
  return finite(Math.ceil(a / b));
}
`;
