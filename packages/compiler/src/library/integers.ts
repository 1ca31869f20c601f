/** 32-bit division without C's undefined cases, and floats as integers. */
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
// The remainder of a division that rounds down has the divisor's sign, and may be compared with what is left of that.
function divRound_i32(a: i32, b: i32): i32 {
  const below = Math.floor(a / b), rest = u32(Math.abs(i32(a - Math.imul(below, b))));
  return b !== 0 && rest >= u32(u32(Math.abs(b)) - rest) ? below + 1 : below;
}
function divRound_u32(a: u32, b: u32): u32 {
  const rest: u32 = a % b;
  return Math.trunc(a / b) + (b !== 0 && rest >= u32(b - rest) ? 1 : 0);
}
function divEven_i32(a: i32, b: i32): i32 {
  const below = Math.floor(a / b), rest = u32(Math.abs(i32(a - Math.imul(below, b))));
  return b !== 0 && u32(rest + (below & 1)) > u32(u32(Math.abs(b)) - rest) ? below + 1 : below;
}
function divEven_u32(a: u32, b: u32): u32 {
  const below: u32 = Math.trunc(a / b), rest: u32 = a % b;
  return below + (b !== 0 && u32(rest + (below & 1)) > u32(b - rest) ? 1 : 0);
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

function convert_real_i32(x: real): i32 {
  const size = Math.abs(x);
  if (!Number.isFinite(x)) return 0;
  if (size < 2147483648) return $truncateI32(x);
  const turns: real = Math.floor(size * 2 ** -32);
  const bits = $truncateU32(size - turns * 2 ** 32);
  return x < 0 ? -bits : bits;
}

function nearIndex_i32(low: i32, near: f32): i32 {
  return Number.isFinite(near) && near > -1e9 && near < 3e9 ? low : -1;
}
function sharpened_i32(low: i32, near: f32): f32 {
  return Math.abs(near) < 1e9 ? f32(low) : near;
}
function toIndex_real(x: real): i32 {
  return Number.isFinite(x) && Math.abs(x) < 2147483648 && Math.trunc(x) === x ? $truncateI32(x) : -1;
}
`;
