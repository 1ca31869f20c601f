/**
 * Integer-valued doubles for devices that have none. The high word holds the sign, then 10 bits of
 * exponent, then the top 21 of 53 bits of mantissa. The exponent is 0 unless the mantissa is full,
 * so magnitudes compare as their words do. Results round to even, as JavaScript's do.
 */
export const WIDE = /* ts */ `
const signOf = (a: wide): u32 => $high(a) & 0x80000000;
const sizeOf = (a: wide): u32 => $high(a) & 0x7fffffff;
const topOf = (a: wide): u32 => $high(a) & 0x1fffff;
const exponentOf = (a: wide): i32 => ($high(a) >>> 21) & 0x3ff;
const isZero = (a: wide) => ($high(a) | $low(a)) === 0;
const isSmaller = (a: wide, b: wide) =>
  sizeOf(a) === sizeOf(b) ? $low(a) < $low(b) : sizeOf(a) < sizeOf(b);

// A word shifted left by 0 to 31 bits, with those of the word below it.
const joined = (word: u32, below: u32, by: i32): u32 => (word << by) | ((below >>> 1) >>> (31 - by));

// A 128-bit mantissa, rounded. Sticky says that bits below it were not zero.
// It has no loop, since lavapipe compiles many of those very slowly.
function rounded(sign: u32, w3: u32, w2: u32, w1: u32, w0: u32, exponent: i32, sticky: boolean) {
  const top: u32 = w3 !== 0 ? w3 : w2 !== 0 ? w2 : w1 !== 0 ? w1 : w0;
  const excess: i32 = (w3 !== 0 ? 128 : w2 !== 0 ? 96 : w1 !== 0 ? 64 : 32) - Math.clz32(top) - 53;
  let half = false;
  if (excess > 0) {
    sticky = sticky || (excess > 32 && w0 !== 0) || (excess > 64 && w1 !== 0);
    const low: u32 = excess > 64 ? w2 : excess > 32 ? w1 : w0;
    const middle: u32 = excess > 64 ? w3 : excess > 32 ? w2 : w1;
    const high: u32 = excess > 64 ? 0 : excess > 32 ? w3 : w2;
    const by: i32 = -excess & 31, lost: u32 = low << by;
    half = lost >>> 31 !== 0;
    sticky = sticky || lost << 1 !== 0;
    w0 = joined(middle, low, by);
    w1 = joined(high, middle, by);
    exponent += excess;
  } else if (exponent > 0) {
    const by: i32 = Math.min(exponent, -excess);
    w1 = by < 32 ? joined(w1, w0, by) : w0 << by;
    w0 = by < 32 ? w0 << by : 0;
    exponent -= by;
  }
  if (half && (sticky || (w0 & 1) !== 0)) {
    w0++;
    if (w0 === 0) w1++;
    if (w1 === 0x200000) {
      w1 = 0x100000;
      exponent++;
    }
  }
  return $pair((w1 | w0) === 0 ? 0 : sign | (Math.min(exponent, 1023) << 21) | w1, w0);
}

function convert_i32_wide(a: i32): wide {
  return $pair(a & 0x80000000, Math.abs(a));
}
function convert_u32_wide(a: u32): wide {
  return $pair(0, a);
}
function convert_wide_i32(a: wide): i32 {
  const bits = exponentOf(a) < 32 ? $low(a) << exponentOf(a) : 0;
  return signOf(a) === 0 ? bits : -bits;
}
function convert_wide_f64(a: wide): f64 {
  let size = f64(topOf(a)) * 2 ** 32 + f64($low(a));
  for (let left = exponentOf(a); left > 0; left--) size *= 2;
  return signOf(a) === 0 ? size : -size;
}
function convert_wide_f32(a: wide): f32 {
  const shift = topOf(a) === 0 ? $low(a) >>> 31 : 33 - Math.clz32(topOf(a));
  let bits: u32 = $low(a);
  // Keep 31 bits, the last of them sticky, so that the value is rounded once.
  if (shift > 0) bits = (topOf(a) << (32 - shift)) | (bits >>> shift) | (bits << (32 - shift) !== 0 ? 1 : 0);
  const size = f32(bits) * $bitsFloat(Math.min(127 + shift + exponentOf(a), 254) << 23);
  return signOf(a) === 0 ? size : -size;
}

function eq_wide(a: wide, b: wide): boolean {
  return $high(a) === $high(b) && $low(a) === $low(b);
}
function lt_wide(a: wide, b: wide): boolean {
  if (signOf(a) !== signOf(b)) return signOf(a) !== 0;
  return signOf(a) === 0 ? isSmaller(a, b) : isSmaller(b, a);
}
function ne_wide(a: wide, b: wide): boolean {
  return !eq_wide(a, b);
}
function gt_wide(a: wide, b: wide): boolean {
  return b < a;
}
function le_wide(a: wide, b: wide): boolean {
  return !lt_wide(b, a);
}
function ge_wide(a: wide, b: wide): boolean {
  return b <= a;
}
function min_wide(a: wide, b: wide): wide {
  return a < b ? a : b;
}
function max_wide(a: wide, b: wide): wide {
  return a < b ? b : a;
}
function abs_wide(a: wide): wide {
  return $pair(sizeOf(a), $low(a));
}
function neg_wide(a: wide): wide {
  return isZero(a) ? a : $pair($high(a) ^ 0x80000000, $low(a));
}
function sign_wide(a: wide): wide {
  return $pair(signOf(a), isZero(a) ? 0 : 1);
}

function add_wide(x: wide, y: wide): wide {
  const swap = isSmaller(x, y);
  const a = swap ? y : x, b = swap ? x : y;
  const gap = exponentOf(a) - exponentOf(b);
  if (gap > 54) return a;
  const low: u32 = $low(a) << gap, middle = joined(topOf(a), $low(a), gap & 31), high = joined(0, topOf(a), gap & 31);
  let w3: u32 = gap < 32 ? 0 : high, w2: u32 = gap < 32 ? high : middle;
  let w1: u32 = gap < 32 ? middle : low, w0: u32 = gap < 32 ? low : 0;
  if (signOf(a) === signOf(b)) {
    w0 += $low(b);
    const top: u32 = topOf(b) + (w0 < $low(b) ? 1 : 0);
    w1 += top;
    if (w1 < top && ++w2 === 0) w3++;
  } else {
    const top: u32 = topOf(b) + (w0 < $low(b) ? 1 : 0);
    w0 -= $low(b);
    if (w1 < top && w2-- === 0) w3--;
    w1 -= top;
  }
  return rounded(signOf(a), w3, w2, w1, w0, exponentOf(b), false);
}
function sub_wide(a: wide, b: wide): wide {
  return a + -b;
}
function mul_wide(a: wide, b: wide): wide {
  const a0 = $low(a), a1 = topOf(a), b0 = $low(b), b1 = topOf(b);
  const left: u32 = a1 * b0, right: u32 = a0 * b1, top: u32 = a1 * b1;
  let w1: u32 = $mulHigh(a0, b0) + left;
  let w2: u32 = $mulHigh(a1, b0) + $mulHigh(a0, b1) + (w1 < left ? 1 : 0);
  w1 += right;
  w2 += top + (w1 < right ? 1 : 0);
  const w3: u32 = $mulHigh(a1, b1) + (w2 < top ? 1 : 0);
  return rounded(signOf(a) ^ signOf(b), w3, w2, w1, a0 * b0, exponentOf(a) + exponentOf(b), false);
}

// Long division of a's mantissa, followed by zeros, by b's. The words are the quotient, low first,
// and then the remainder.
function divide(a: wide, b: wide, zeros: i32) {
  const words = new Uint32Array(6);
  for (let bit = 52; bit >= -zeros; bit--) {
    const next = bit < 0 ? 0 : ((bit < 32 ? $low(a) : topOf(a)) >>> bit) & 1;
    let r1: u32 = (words[5] << 1) | (words[4] >>> 31), r0: u32 = (words[4] << 1) | next;
    const goes = r1 > topOf(b) || (r1 === topOf(b) && r0 >= $low(b));
    if (goes) {
      r1 -= topOf(b) + (r0 < $low(b) ? 1 : 0);
      r0 -= $low(b);
    }
    words[5] = r1;
    words[4] = r0;
    words[3] = (words[3] << 1) | (words[2] >>> 31);
    words[2] = (words[2] << 1) | (words[1] >>> 31);
    words[1] = (words[1] << 1) | (words[0] >>> 31);
    words[0] = (words[0] << 1) | (goes ? 1 : 0);
  }
  return words;
}
function rem_wide(a: wide, b: wide): wide {
  if (isZero(b)) return b;
  if (isSmaller(a, b)) return a;
  if (exponentOf(a) === 0 && sizeOf(b) === 0) {
    const top = topOf(a), divisor = $low(b);
    const rest: u32 = top === 0 ? $low(a) % divisor : $remLong(top % divisor, $low(a), divisor);
    return $pair(rest === 0 ? 0 : signOf(a), rest);
  }
  const words = divide(a, b, exponentOf(a) - exponentOf(b));
  return rounded(signOf(a), 0, 0, words[5], words[4], exponentOf(b), false);
}
// JavaScript rounds the quotient to a double before it drops the fraction.
function wholeQuotient(a: wide, b: wide, growsIfNegative: boolean, growsIfPositive: boolean) {
  if (isZero(b)) return b;
  const sign: u32 = signOf(a) ^ signOf(b);
  let w1: u32 = 0, w0: u32 = 0, exponent = 0, fraction = !isZero(a);
  if ((sizeOf(a) | sizeOf(b)) === 0) {
    w0 = Math.trunc($low(a) / $low(b));
    fraction = $low(a) % $low(b) !== 0;
  } else if (!isSmaller(a, b)) {
    const words = divide(a, b, 56);
    const inexact = (words[5] | words[4]) !== 0;
    const scaled = rounded(0, words[3], words[2], words[1], words[0], exponentOf(a) - exponentOf(b), inexact);
    w1 = topOf(scaled);
    w0 = $low(scaled);
    fraction = false;
    for (exponent = exponentOf(scaled) - 56; exponent < 0; exponent++) {
      fraction = fraction || (w0 & 1) !== 0;
      w0 = (w0 >>> 1) | (w1 << 31);
      w1 >>>= 1;
    }
  }
  if (fraction && (sign === 0 ? growsIfPositive : growsIfNegative) && ++w0 === 0) w1++;
  return rounded(sign, 0, 0, w1, w0, exponent, false);
}
function divTrunc_wide(a: wide, b: wide): wide {
  return wholeQuotient(a, b, false, false);
}
function divFloor_wide(a: wide, b: wide): wide {
  return wholeQuotient(a, b, true, false);
}
function divCeil_wide(a: wide, b: wide): wide {
  return wholeQuotient(a, b, false, true);
}
`;

/** The two words of a constant. */
export function wideWords(value: number): [high: number, low: number] {
  let [mantissa, exponent] = [Math.abs(value), 0];
  for (; mantissa >= 2 ** 53; exponent++) mantissa /= 2;
  const sign = value < 0 ? 2 ** 31 : 0;
  return [sign + exponent * 2 ** 21 + Math.floor(mantissa / 2 ** 32), mantissa >>> 0];
}
