/** 32-bit division without C's undefined cases, and the whole floats of lower/numbers/low-bits.ts. */
export const INTEGERS = /* ts */ `
function rem_i32(a: i32, b: i32): i32 {
  return b === 0 || b === -1 ? 0 : $plainRem(a, b);
}
function rem_u32(a: u32, b: u32): u32 {
  return b === 0 ? 0 : $plainRem(a, b);
}
function divTrunc_i32(a: i32, b: i32): i32 {
  if (b === 0) return 0;
  return b === -1 ? -a : $plainDiv(a, b);
}
function divTrunc_u32(a: u32, b: u32): u32 {
  return b === 0 ? 0 : $plainDiv(a, b);
}
function divFloor_i32(a: i32, b: i32): i32 {
  const quotient = Math.trunc(a / b);
  return a % b !== 0 && (a ^ b) < 0 ? quotient - 1 : quotient;
}
function divFloor_u32(a: u32, b: u32): u32 {
  return Math.trunc(a / b);
}
function divCeil_i32(a: i32, b: i32): i32 {
  const quotient = Math.trunc(a / b);
  return a % b !== 0 && (a ^ b) >= 0 ? quotient + 1 : quotient;
}
function divCeil_u32(a: u32, b: u32): u32 {
  return Math.trunc(a / b) + (a % b !== 0 ? 1 : 0);
}
function abs_i32(a: i32): i32 {
  return a < 0 ? -a : a;
}
function sign_i32(a: i32): i32 {
  return a < 0 ? -1 : a > 0 ? 1 : 0;
}
function sign_u32(a: u32): u32 {
  return a > 0 ? 1 : 0;
}
function popcount_i32(a: i32): i32 {
  const pairs: i32 = a - ((a >> 1) & 0x55555555);
  const fours: i32 = (pairs & 0x33333333) + ((pairs >> 2) & 0x33333333);
  return Math.imul((fours + (fours >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}
function mulHigh_u32(a: u32, b: u32): u32 {
  const a0: u32 = a & 0xffff, a1 = a >>> 16, b0: u32 = b & 0xffff, b1 = b >>> 16;
  const middle: u32 = a1 * b0 + ((a0 * b0) >>> 16);
  const other: u32 = a0 * b1 + (middle & 0xffff);
  return a1 * b1 + (middle >>> 16) + (other >>> 16);
}
function remLong_u32(high: u32, low: u32, divisor: u32): u32 {
  // Knuth's algorithm D, on digits of 16 bits. The first digit of the divisor gives a quotient that is at most 2 too high.
  const shift = Math.clz32(divisor), full: u32 = divisor << shift, lower: u32 = low << shift;
  const step = (rest: u32, digit: u32): u32 => {
    const taken: u32 = Math.imul($plainDiv(rest, u32(full >>> 16)), full & 0xffff);
    let given: u32 = ($plainRem(rest, u32(full >>> 16)) << 16) | digit;
    if (given < taken) {
      given += full;
      if (given >= full && given < taken) given += full;
    }
    return given - taken;
  };
  const upper: u32 = (high << shift) | ((low >>> 1) >>> (31 - shift));
  return step(step(upper, lower >>> 16), lower & 0xffff) >>> shift;
}

function convert_real_i32(x: real): i32 {
  const size = Math.abs(x);
  if (!Number.isFinite(x)) return 0;
  if (size < 2147483648) return $truncateI32(x);
  const turns: real = Math.floor(size * 2 ** -32);
  const bits = $truncateU32(size - turns * 2 ** 32);
  return x < 0 ? -bits : bits;
}

function wholeIndex_real(x: real, bits: i32): i32 {
  return Number.isFinite(x) && Math.abs(x) <= 2147483648 ? bits : -1;
}
function wholeBits_f32(x: f32, bits: i32): i32 {
  return Number.isFinite(x) ? bits : 0;
}
// Negative, zero or positive as a is below, at or above b; NaN if either is.
function wholeOrder_f32(a: f32, aBits: i32, b: f32, bBits: i32): f32 {
  const near = Number.isFinite(a) && Number.isFinite(b) && Math.abs(a - b) < 2 ** 30;
  if (near) return aBits - bBits;
  return a === b ? 0 : a - b;
}
function wholeMinBits_f32(a: f32, aBits: i32, b: f32, bBits: i32): i32 {
  return wholeOrder_f32(a, aBits, b, bBits) < 0 ? aBits : bBits;
}
function wholeMaxBits_f32(a: f32, aBits: i32, b: f32, bBits: i32): i32 {
  return wholeOrder_f32(a, aBits, b, bBits) > 0 ? aBits : bBits;
}
function wholeAbsBits_f32(a: f32, bits: i32): i32 {
  return a < 0 ? -bits : bits;
}
function dividesAsI32(a: f32, b: f32, bBits: i32) {
  const limit = 2147000000;
  return Number.isFinite(a) && Number.isFinite(b) && Math.abs(a) < limit && Math.abs(b) < limit && bBits !== 0;
}
function wholeRem_f32(a: f32, aBits: i32, b: f32, bBits: i32): f32 {
  if (!dividesAsI32(a, b, bBits)) return a % b;
  const rest = aBits % bBits;
  return rest === 0 ? a * 0 : rest;
}
function wholeRemBits_f32(a: f32, aBits: i32, b: f32, bBits: i32): i32 {
  return dividesAsI32(a, b, bBits) ? aBits % bBits : i32(a % b);
}
`;
