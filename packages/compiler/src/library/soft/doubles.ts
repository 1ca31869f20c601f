/**
 * IEEE 754 doubles in two words, rounded to the nearest, with denormals. A float only ever guesses
 * digits that integers then check, so no driver's fast maths can change a result.
 */
export const SOFT_DOUBLES = /* ts */ `
const signOf = (x: f64): u32 => $high(x) & 0x80000000;
const sizeOf = (x: f64): u32 => $high(x) & 0x7fffffff;
const fieldOf = (x: f64): i32 => ($high(x) >>> 20) & 0x7ff;
const bitsOf = (x: f64): u64 => $long($high(x), $low(x));
const sizeBits = (x: f64): u64 => $long(sizeOf(x), $low(x));
const doubleOf = (bits: u64): f64 => $double($high(bits), $low(bits));
const isZero = (x: f64) => (sizeOf(x) | $low(x)) === 0;
const isNormal = (x: f64) => u32(fieldOf(x) - 1) < 0x7fe;
const isNoNumber = (x: f64) => u32(sizeOf(x) | Math.min($low(x), 1)) > 0x7ff00000;
// In place of a sign, it makes a NaN of an infinity.
const NAN_BIT = 0x80000;

// The mantissa has its first bit at 62, unless the result is denormal. That bit adds 1 to the exponent's field.
function soft_rounded(sign: u32, field: i32, mantissa: u64): f64 {
  const low: u32 = $low(mantissa) + 0x1ff + (($low(mantissa) >>> 10) & 1);
  const high: u32 = $high(mantissa) + (low < $low(mantissa) ? 1 : 0);
  return $double((sign + (field << 20) + (high >>> 10)) >>> 0, (high << 22) | (low >>> 10));
}
// The same, where the field may be negative or too large. One test keeps both off the usual path.
function soft_packed(sign: u32, field: i32, mantissa: u64): f64 {
  let held = mantissa, within = field;
  if (u32(field) > 0x7fd) {
    held = field < 0 ? $soft_jammed(mantissa, -field) : $long(0x40000000, 0);
    within = field < 0 ? 0 : 0x7fe;
  }
  return $soft_rounded(sign, within, held);
}
// The double that is nearest to size × 2^exponent.
function soft_scaled(sign: u32, size: u64, exponent: i32): f64 {
  const zeros = $soft_leadingZeros(size), whole = $soft_left_u64(size, zeros & 63);
  const mantissa = $long($high(whole) >>> 1, ($high(whole) << 31) | ($low(whole) >>> 1) | ($low(whole) & 1));
  return $soft_packed(sign, zeros === 64 ? 0 : Math.min((1085 - zeros + exponent) | 0, 2047), mantissa);
}
// These two take a denormal as if the field could go below 1. The mantissa has its first bit at 52.
function soft_field(x: f64): i32 {
  const denormal: i32 = 12 - $soft_leadingZeros(sizeBits(x));
  return fieldOf(x) === 0 ? denormal : fieldOf(x);
}
function soft_mantissa(x: f64): u64 {
  const full = $soft_left_u64(bitsOf(x), Math.max((1 - $soft_field(x)) | 0, 0));
  return $long(($high(full) & 0xfffff) | 0x100000, $low(full));
}

function soft_neg_f64(x: f64): f64 {
  return $double($high(x) ^ 0x80000000, $low(x));
}
function soft_abs_f64(x: f64): f64 {
  return $double(sizeOf(x), $low(x));
}
function soft_add_f64(a: f64, b: f64): f64 {
  const swaps = sizeBits(a) < sizeBits(b);
  const x: f64 = swaps ? b : a, y: f64 = swaps ? a : b;
  const differences: u32 = $high(x) ^ $high(y);
  const large = Math.max(fieldOf(x), 1), small = Math.max(fieldOf(y), 1);
  const top = (z: f64, field: i32): u32 => ((sizeOf(z) - ((field - 1) << 20)) << 9) | ($low(z) >>> 23);
  const other = $soft_jammed($long(top(y, small), $low(y) << 9), large - small);
  // x - y is ~(~x + y).
  const flip: i32 = differences >> 31;
  const flipped: u64 = u64($long(top(x, large) ^ flip, ($low(x) << 9) ^ flip) + other);
  let high: u32 = $high(flipped) ^ flip, low: u32 = $low(flipped) ^ flip, field = large, sign = signOf(x);
  // The rare sums are rewritten, so that the rest need only a short shift.
  if (high === 0 || large >= 0x7fe) {
    const isHuge = large === 0x7ff || high >= 0x40000000, isZero = high === 0 && low === 0;
    const isNaN = large === 0x7ff && (isNoNumber(x) || differences === 0x80000000);
    const by = high === 0 ? Math.min(large, 31) : 0;
    if (isZero) sign = sign & $high(y);
    high = isNaN ? 0x60000000 : isHuge ? 0x40000000 : high | ((low >>> 1) >>> (31 - by));
    low = isHuge ? 0 : low << by;
    field = isHuge ? 0x7fe : isZero ? 0 : large - by;
  }
  // With the bit after the first cleared, the float cannot round up.
  const by: i32 = Math.min(157 - ($floatBits(f32(i32(high & ~(high >>> 1)))) >>> 23), field);
  return $soft_rounded(sign, field - by, $long((high << by) | ((low >>> 1) >>> ~by), low << by));
}
function soft_sub_f64(a: f64, b: f64): f64 {
  return $soft_add_f64(a, $double($high(b) ^ 0x80000000, $low(b)));
}
function soft_mul_f64(a: f64, b: f64): f64 {
  let sign: u32 = signOf(a) ^ signOf(b), x = bitsOf(a), y = bitsOf(b), field: i32 = fieldOf(a) + fieldOf(b) - 1024;
  if (!isNormal(a) || !isNormal(b)) {
    const hasZero = isZero(a) || isZero(b), isHuge = Math.max(fieldOf(a), fieldOf(b)) === 0x7ff;
    if ((isHuge && hasZero) || isNoNumber(a) || isNoNumber(b)) sign = NAN_BIT;
    // If the other is denormal too, the product is zero whatever its mantissa.
    const tiny = sizeBits(fieldOf(a) === 0 ? a : b), by: i32 = ($soft_leadingZeros(tiny) - 11) & 63;
    y = fieldOf(a) === 0 ? y : x;
    x = $soft_left_u64(tiny, by);
    field = isHuge ? 2047 : hasZero ? -64 : field + 1 - by;
  }
  // With digits of 14 bits, a whole column of the product fits a word.
  const digit = (word: u32): i32 => word & 0x3fff, first = (m: u64): i32 => (($high(m) >>> 10) & 0x3ff) | 0x400;
  const u0 = digit($low(x)), u1 = digit($low(x) >>> 14), u2 = digit(($low(x) >>> 28) | ($high(x) << 4)), u3 = first(x);
  const v0 = digit($low(y)), v1 = digit($low(y) >>> 14), v2 = digit(($low(y) >>> 28) | ($high(y) << 4)), v3 = first(y);
  const c0: i32 = u0 * v0;
  const c1: i32 = (c0 >> 14) + u0 * v1 + u1 * v0;
  const c2: i32 = (c1 >> 14) + u0 * v2 + u1 * v1 + u2 * v0;
  const c3: i32 = (c2 >> 14) + u0 * v3 + u1 * v2 + u2 * v1 + u3 * v0;
  const c4: i32 = (c3 >> 14) + u1 * v3 + u2 * v2 + u3 * v1;
  const c5: i32 = (c4 >> 14) + u2 * v3 + u3 * v2;
  const high: u32 = (c5 >> 4) + (Math.imul(u3, v3) << 10);
  const low: u32 = (c3 & 0x3fff) | ((c4 & 0x3fff) << 14) | (c5 << 28);
  const carry: i32 = high >>> 31, lost = Math.min(((c0 | c1 | c2) & 0x3fff) | (c3 & 1), 1);
  return $soft_packed(sign, field + carry, $long(high >>> carry, (low >>> carry) | ((high & carry) << 31) | lost));
}

// Long division finds up to 18 bits at a time. The guess is never too high, and leaves less than twice the divisor.
const leading = (m: u64): f32 => f32(i32(($high(m) << 8) | ($low(m) >>> 24)));
const digitOf = (rest: u64, inverse: f32): u64 => $long(0, $truncateI32($fma(leading(rest), inverse, -0.5)));
function soft_div_f64(a: f64, b: f64): f64 {
  const sign: u32 = signOf(a) ^ signOf(b);
  const isHuge = fieldOf(a) === 0x7ff || isZero(b), isTiny = fieldOf(b) === 0x7ff || isZero(a);
  const isNaN = (isHuge && isTiny) || isNoNumber(a) || isNoNumber(b);
  const divisor = $soft_mantissa(b), inverse: f32 = 2 ** 18 / leading(divisor);
  let rest = $soft_mantissa(a), quotient = $long(0, 0), field: i32 = $soft_field(a) - $soft_field(b) + 1022;
  const isShort = rest < divisor;
  rest = u64(rest + (isShort ? rest : $long(0, 0)));
  if (isShort) field--;
  const step = () => {
    const digit = digitOf(rest, inverse);
    rest = u64((rest << 18n) - digit * divisor);
    quotient = u64((quotient << 18n) + digit);
  };
  step();
  step();
  step();
  // The last bits need only say whether what is left is nothing, part of a unit, one unit, or more.
  const left = rest === 0n ? 0 : rest < divisor ? 1 : rest === divisor ? 256 : 257;
  return $soft_packed(isNaN ? NAN_BIT : sign, isNaN || isHuge ? 2047 : isTiny ? -64 : field, u64((quotient << 8n) + $long(0, left)));
}
function soft_rem_f64(a: f64, b: f64): f64 {
  if (fieldOf(a) === 0x7ff || isNoNumber(b) || isZero(b)) return NaN;
  if (sizeBits(a) < sizeBits(b)) return a;
  const divisor = $soft_mantissa(b), field = $soft_field(b), inverse: f32 = 1 / leading(divisor);
  let rest = $soft_mantissa(a);
  for (let gap: i32 = $soft_field(a) - field; gap > 0; gap -= 18) {
    const by = Math.min(gap, 18);
    rest = u64($soft_left_u64(rest, by) - digitOf(rest, inverse * f32(1 << by)) * divisor);
  }
  if (rest >= divisor) rest = u64(rest - divisor);
  if (rest === 0n) return $double(signOf(a), 0);
  const by: i32 = $soft_leadingZeros(rest) - 1;
  return $soft_packed(signOf(a), field + 9 - by, $soft_left_u64(rest, by));
}
function soft_sqrt_f64(x: f64): f64 {
  if (isZero(x)) return x;
  if ($high(x) >= 0x7ff00000) return signOf(x) === 0 ? x : NaN;
  const field = $soft_field(x), square = $soft_left_u64($soft_mantissa(x), ~field & 1);
  // The root has 20 bits, then 37, then 54, and is within 1 of the truth. So what its square misses fits 64 bits.
  const near: f32 = Math.sqrt(leading(square)) * 32, inverse: f32 = 1 / near;
  const missed = (root: u64, scaled: u64): i64 => i64(scaled - root * root);
  const longer = (root: u64, miss: i64, scale: f32): u64 =>
    u64((root << 17n) + u64(BigInt($truncateI32($roundEven(f32(i32($low(miss))) * scale * inverse)))));
  const first = $long(0, $truncateI32($roundEven(near)));
  const second = longer(first, missed(u64(first << 7n), square) >> 8n, 2 ** 10);
  const root = longer(second, missed(second, u64(square << 20n)) >> 10n, 2 ** 9);
  const miss = missed(root, u64(square << 54n));
  const nudge: i32 = miss === 0n ? 0 : i32($high(miss)) < 0 ? -1 : 1;
  return $soft_rounded(0, (field + 1021) >> 1, u64((root << 9n) + u64(BigInt(nudge))));
}

function soft_eq_f64(a: f64, b: f64): boolean {
  const differ: u32 = ($high(a) ^ $high(b)) | ($low(a) ^ $low(b));
  return differ === 0 ? !isNoNumber(a) : (sizeOf(a) | sizeOf(b) | $low(a) | $low(b)) === 0;
}
// An integer that is in the order of the doubles. It puts -0 just before 0.
const rankOf = (x: f64): i64 => i64($long($high(x) ^ (($high(x) >> 31) >>> 1), $low(x) ^ ($high(x) >> 31)));
function soft_lt_f64(a: f64, b: f64): boolean {
  const isBefore = rankOf(a) < rankOf(b);
  return isBefore && !isNoNumber(a) && !isNoNumber(b) && (sizeOf(a) | sizeOf(b) | $low(a) | $low(b)) !== 0;
}
function soft_le_f64(a: f64, b: f64): boolean {
  const isAfter = rankOf(b) < rankOf(a);
  return !isNoNumber(a) && !isNoNumber(b) && (!isAfter || (sizeOf(a) | sizeOf(b) | $low(a) | $low(b)) === 0);
}
function soft_min_f64(a: f64, b: f64): f64 {
  return isNoNumber(a) || isNoNumber(b) ? NaN : rankOf(a) < rankOf(b) ? a : b;
}
function soft_max_f64(a: f64, b: f64): f64 {
  return isNoNumber(a) || isNoNumber(b) ? NaN : rankOf(a) < rankOf(b) ? b : a;
}

// Drops the fraction, after adding to it what the kind of rounding asks for.
function whole(x: f64, growsToOne: boolean, push: (fraction: u64) => u64): f64 {
  const places: i32 = 1075 - fieldOf(x);
  if (places <= 0) return x;
  if (places > 52) return $double(signOf(x) | (growsToOne ? 0x3ff00000 : 0), 0);
  const kept = $soft_left_u64($long(-1, -1), places);
  return doubleOf(u64(u64(bitsOf(x) + push(u64(~kept))) & kept));
}
const cutOrAway = (x: f64, isAway: boolean): f64 =>
  whole(x, isAway && !isZero(x), (fraction) => (isAway ? fraction : $long(0, 0)));
const nearest = (x: f64, tiesAway: (fraction: u64) => boolean, halfGrows: boolean): f64 =>
  whole(x, sizeBits(x) > $long(0x3fe00000, 0) || (halfGrows && $high(x) === 0x3fe00000), (fraction) =>
    u64((fraction >> 1n) + $long(0, tiesAway(fraction) ? 1 : 0)));
function soft_trunc_f64(x: f64): f64 {
  return cutOrAway(x, false);
}
function soft_floor_f64(x: f64): f64 {
  return cutOrAway(x, signOf(x) !== 0);
}
function soft_ceil_f64(x: f64): f64 {
  return cutOrAway(x, signOf(x) === 0);
}
function soft_round_f64(x: f64): f64 {
  return nearest(x, () => signOf(x) === 0, true);
}
function soft_roundEven_f64(x: f64): f64 {
  return nearest(x, (fraction) => (bitsOf(x) & u64(fraction + 1n)) !== 0n, false);
}

function fromWord(sign: u32, size: u32): f64 {
  const zeros = $soft_leadingZeros($long(0, size)) - 32, full: u32 = size << zeros;
  return $double(size === 0 ? 0 : sign | (((1053 - zeros) << 20) + (full >>> 11)), full << 21);
}
function soft_convert_u32_f64(a: u32): f64 {
  return fromWord(0, a);
}
function soft_convert_i32_f64(a: i32): f64 {
  return fromWord(a & 0x80000000, a < 0 ? -a : a);
}
function soft_convert_u64_f64(a: u64): f64 {
  return $soft_scaled(0, a, 0);
}
function soft_convert_i64_f64(a: i64): f64 {
  const sign: u32 = $high(a) & 0x80000000;
  return $soft_scaled(sign, u64(sign === 0 ? a : -a), 0);
}
function soft_convert_f64_i64(x: f64): i64 {
  const by: i32 = fieldOf(x) - 1075, mantissa = $long(($high(x) & 0xfffff) | 0x100000, $low(x));
  if (by < -52 || by > 63) return 0n;
  const size = i64(by < 0 ? $soft_right_u64(mantissa, -by) : $soft_left_u64(mantissa, by));
  return signOf(x) === 0 ? size : -size;
}
function soft_convert_f64_i32(x: f64): i32 {
  return i32($low($soft_convert_f64_i64(x)));
}
function soft_convert_f32_f64(x: f32): f64 {
  const bits = $floatBits(x), size = bits & 0x7fffffff;
  const by: i32 = Math.max(($soft_leadingZeros($long(0, size)) - 40) | 0, 0), full: u32 = size << by;
  const raise: i32 = size === 0 ? 0 : size >= 0x7f800000 ? 1792 : 896 - by;
  return $double((bits & 0x80000000) | ((full >>> 3) + (raise << 20)), full << 29);
}
function soft_convert_f64_f32(x: f64): f32 {
  const field: i32 = fieldOf(x) - 897, by: i32 = Math.min(Math.max(-field, 0), 31);
  const full: u32 = 0x40000000 | (($high(x) & 0xfffff) << 10) | ($low(x) >>> 22);
  const lost: u32 = ($low(x) << 10) | ((full << 1) << ~by), mantissa: u32 = (full >>> by) | Math.min(lost, 1);
  const size: u32 = (Math.min(Math.max(field, 0), 254) << 23) + (u32(mantissa + 0x3f + ((mantissa >>> 7) & 1)) >>> 7);
  return $bitsFloat(isNoNumber(x) ? 0x7fc00000 : signOf(x) | Math.min(size, 0x7f800000));
}
function soft_fround_f64(x: f64): f64 {
  return $soft_convert_f32_f64($soft_convert_f64_f32(x));
}
`;
