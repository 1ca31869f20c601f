/** 64-bit integers in two words. What gives the same bits in either type is written only for `u64`. */
export const SOFT_INTEGERS = /* ts */ `
const isNegative = (a: i64) => i32($high(a)) < 0;
const sizeOf = (a: i64): u64 => u64(isNegative(a) ? -a : a);

function soft_convert_i32_i64(a: i32): i64 {
  return i64($long(a >> 31, a));
}
function soft_add_u64(a: u64, b: u64): u64 {
  const low: u32 = $low(a) + $low(b);
  return $long($high(a) + $high(b) + (low < $low(a) ? 1 : 0), low);
}
function soft_sub_u64(a: u64, b: u64): u64 {
  return $long($high(a) - $high(b) - ($low(a) < $low(b) ? 1 : 0), $low(a) - $low(b));
}
function soft_neg_u64(a: u64): u64 {
  return $long(($low(a) === 0 ? 0 : -1) - $high(a), -$low(a));
}
function soft_mul_u64(a: u64, b: u64): u64 {
  const across = Math.imul($high(a), $low(b)) + Math.imul($low(a), $high(b));
  return $long($mulHigh($low(a), $low(b)) + across, Math.imul($low(a), $low(b)));
}
function soft_bitAnd_u64(a: u64, b: u64): u64 {
  return $long($high(a) & $high(b), $low(a) & $low(b));
}
function soft_bitOr_u64(a: u64, b: u64): u64 {
  return $long($high(a) | $high(b), $low(a) | $low(b));
}
function soft_bitXor_u64(a: u64, b: u64): u64 {
  return $long($high(a) ^ $high(b), $low(a) ^ $low(b));
}
function soft_bitNot_u64(a: u64): u64 {
  return $long(~$high(a), ~$low(a));
}

function soft_eq_u64(a: u64, b: u64): boolean {
  return (($high(a) ^ $high(b)) | ($low(a) ^ $low(b))) === 0;
}
function soft_lt_u64(a: u64, b: u64): boolean {
  return $high(a) === $high(b) ? $low(a) < $low(b) : $high(a) < $high(b);
}
function soft_lt_i64(a: i64, b: i64): boolean {
  return $high(a) === $high(b) ? $low(a) < $low(b) : i32($high(a)) < i32($high(b));
}
function soft_signedOrder_i64(a: i64, b: u64): i32 {
  return isNegative(a) || u64(a) < b ? -1 : u64(a) === b ? 0 : 1;
}
function soft_min_u64(a: u64, b: u64): u64 {
  return a < b ? a : b;
}
function soft_max_u64(a: u64, b: u64): u64 {
  return a < b ? b : a;
}
function soft_min_i64(a: i64, b: i64): i64 {
  return a < b ? a : b;
}
function soft_max_i64(a: i64, b: i64): i64 {
  return a < b ? b : a;
}

// These three take a count from 0 to 63. A word's own shift counts modulo 32.
function soft_left_u64(a: u64, by: i32): u64 {
  const low: u32 = $low(a) << by, high: u32 = ($high(a) << by) | (($low(a) >>> 1) >>> ~by);
  return $long(by < 32 ? high : low, by < 32 ? low : 0);
}
function soft_right_u64(a: u64, by: i32): u64 {
  const high: u32 = $high(a) >>> by, low: u32 = ($low(a) >>> by) | (($high(a) << 1) << ~by);
  return $long(by < 32 ? high : 0, by < 32 ? low : high);
}
function soft_right_i64(a: i64, by: i32): i64 {
  const high: i32 = $high(a) >> by, low: i32 = ($low(a) >>> by) | (($high(a) << 1) << ~by);
  return i64($long(by < 32 ? high : high >> 31, by < 32 ? low : high));
}
// A bigint's shift turns round if the count is negative, and does not count modulo 64.
const countOf = (count: i64): i32 => (sizeOf(count) < 64n ? i32($low(sizeOf(count))) : 64);
function soft_shift_u64(a: u64, count: i64, isLeft: boolean): u64 {
  const by = countOf(count);
  if (by === 64) return 0n;
  return isLeft === isNegative(count) ? $soft_right_u64(a, by) : $soft_left_u64(a, by);
}
function soft_shift_i64(a: i64, count: i64, isLeft: boolean): i64 {
  const by = countOf(count);
  if (isLeft === isNegative(count)) return $soft_right_i64(a, Math.min(by, 63));
  return by === 64 ? 0n : i64($soft_left_u64(u64(a), by));
}
function soft_leadingZeros(a: u64): i32 {
  // WebGPU's own count takes 25 operations. With the bit after the first cleared, the float cannot round up.
  const word: u32 = $high(a) === 0 ? $low(a) : $high(a), bits = $floatBits(f32(u32(word & ~(word >>> 1))));
  return Math.min(158 - (bits >>> 23), 32) + ($high(a) === 0 ? 32 : 0);
}
// Shifts right by any count, and sets the last bit if a set one was lost. Rounding needs no more of them.
function soft_jammed(a: u64, count: i32): u64 {
  const by = Math.min(count, 63), isFar = by > 31;
  const high: u32 = isFar ? 0 : $high(a), low: u32 = isFar ? $high(a) : $low(a);
  const lost: u32 = (isFar ? $low(a) : 0) | ((low << 1) << ~by);
  return $long(high >>> by, (low >>> by) | ((high << 1) << ~by) | Math.min(lost, 1));
}

const roughly = (a: u64): f32 => $fma(f32($high(a)), 2 ** 32, f32($low(a)));
// It has no loop, since lavapipe compiles many of those very slowly.
function divided(a: u64, b: u64, wantsRest: boolean): u64 {
  if (b === 0n) return b;
  let rest: u64 = a, high: u32 = 0, low: u32 = 0;
  if ($high(b) === 0) {
    if ($high(a) === 0) return $long(0, wantsRest ? $plainRem($low(a), $low(b)) : $plainDiv($low(a), $low(b)));
    high = $plainDiv($high(a), $low(b));
    rest = $long($high(a) - Math.imul(high, $low(b)), $low(a));
  }
  // The quotient now fits a word. Each guess finds 18 bits of it, and is never too high, even if the device divides loosely.
  const inverse: f32 = (1 - 2 ** -19) / roughly(b);
  const guess = () => {
    const part = $truncateU32(roughly(rest) * inverse);
    rest = u64(rest - b * $long(0, part));
    low += part;
  };
  guess();
  guess();
  if (wantsRest) return rest < b ? rest : u64(rest - b);
  return $long(high, low + (rest < b ? 0 : 1));
}
function soft_divTrunc_u64(a: u64, b: u64): u64 {
  return divided(a, b, false);
}
function soft_rem_u64(a: u64, b: u64): u64 {
  return divided(a, b, true);
}
function soft_divTrunc_i64(a: i64, b: i64): i64 {
  const size = i64($soft_divTrunc_u64(sizeOf(a), sizeOf(b)));
  return isNegative(a) === isNegative(b) ? size : -size;
}
function soft_rem_i64(a: i64, b: i64): i64 {
  const size = i64($soft_rem_u64(sizeOf(a), sizeOf(b)));
  return isNegative(a) ? -size : size;
}

function soft_convert_u64_f32(a: u64): f32 {
  const by: i32 = Math.max((33 - $soft_leadingZeros(a)) | 0, 0);
  return f32(i32($low($soft_jammed(a, by)))) * $bitsFloat((127 + by) << 23);
}
function soft_convert_i64_f32(a: i64): f32 {
  const size = $soft_convert_u64_f32(sizeOf(a));
  return isNegative(a) ? -size : size;
}
`;
