/** Between bigints and floats, or the two words of wide.ts. A bigint wraps at 64 bits. */
export const BIGINTS = /* ts */ `
function joined(high: u32, low: u32): u64 {
  return (u64(BigInt(high)) << 32n) | u64(BigInt(low));
}
function convert_wide_i64(a: wide): i64 {
  const exponent = ($high(a) >>> 21) & 0x3ff;
  const size = i64(joined($high(a) & 0x1fffff, $low(a)) << BigInt(exponent));
  return $high(a) >>> 31 ? -size : size;
}
function convert_real_i64(x: real): i64 {
  if (!Number.isFinite(x)) return 0n;
  const whole: real = Math.trunc(Math.abs(x));
  const size = i64(joined(u32(Math.floor(whole * 2 ** -32)), u32(whole)));
  return x < 0 ? -size : size;
}
function abs_i64(a: i64): i64 {
  return a < 0n ? -a : a;
}
function sign_i64(a: i64): i64 {
  return a < 0n ? -1n : a > 0n ? 1n : 0n;
}
function divFloor_i64(a: i64, b: i64): i64 {
  const quotient: i64 = a / b;
  return b !== 0n && quotient * b !== a && a < 0n !== b < 0n ? quotient - 1n : quotient;
}
function divCeil_i64(a: i64, b: i64): i64 {
  const quotient: i64 = a / b;
  return b !== 0n && quotient * b !== a && a < 0n === b < 0n ? quotient + 1n : quotient;
}
function widened(sign: u32, a: u64) {
  let exponent = Math.max(12 - Math.clz32(Number((a >> 33n) & 0x7fffffffn)), 0);
  const shift = u64(BigInt(exponent)), unit = u64(1n) << shift;
  let size: u64 = a >> shift;
  const twice = u64(a - (size << shift)) << 1n;
  if (twice > unit || (twice === unit && (size & 1n) !== 0n)) size += 1n;
  if (size >> 53n !== 0n) {
    size >>= 1n;
    exponent++;
  }
  const low = Number(size & 0xffffn) | (Number((size >> 16n) & 0xffffn) << 16);
  return $pair(sign | (exponent << 21) | Number((size >> 32n) & 0x1fffffn), low);
}
function convert_u64_wide(a: u64): wide {
  return widened(0, a);
}
function convert_i64_wide(a: i64): wide {
  return widened(a < 0n ? 0x80000000 : 0, u64(a < 0n ? -a : a));
}
`;
