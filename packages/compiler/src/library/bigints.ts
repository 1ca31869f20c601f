/** What targets lack for 64-bit integers. */
export const BIGINTS = /* ts */ `
function joined(high: u32, low: u32): u64 {
  return (u64(BigInt(high)) << 32n) | u64(BigInt(low));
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
function divRound_i64(a: i64, b: i64): i64 {
  return divFloor_i64(2n * a + b, 2n * b);
}
function divEven_i64(a: i64, b: i64): i64 {
  const nearest: i64 = divRound_i64(a, b);
  return nearest * b * 2n === 2n * a + b && b !== 0n ? nearest - (nearest & 1n) : nearest;
}
function toIndex_i64(a: i64): i32 {
  return u64(a + 0x80000000n) < 0x100000000n ? $lowWord(a) : -1;
}
`;
