// `Math` on doubles in two words. It works in fractions of 2^64, where a step of a series costs a third
// of what it does in doubles, and leaves 11 bits to spare. What is not here is built on what is.
import { BITS, halfPi, inverse, ln10, ln2, ratio } from '../constants';
import { SOFT_DOUBLES } from './doubles';

const fraction = (scaled: bigint): string => `u64(0x${(scaled >> (BITS - 64n)).toString(16)}n)`;
const factorial = (n: bigint): bigint => (n < 2n ? 1n : n * factorial(n - 1n));

const word = (bits: bigint): bigint => BigInt.asIntN(32, bits);

export function softMath(): string {
  const [quarterTurn, log2e] = [halfPi(), inverse(ln2())];
  const turns = Array.from({ length: 42 }, (_, i) =>
    word(inverse(quarterTurn) >> (BITS + 64n - 32n * BigInt(i))),
  );
  const factors: bigint[] = [];
  /** Lists the factors `scale / divisor(k)`, and gives the arguments that find them. */
  function series(terms: number, divisor: (k: bigint) => bigint, scale = 1n << BITS): string {
    for (let k = 0n; k < terms; k++) factors.push((scale / divisor(k)) >> (BITS - 63n));
    return `${factors.length - terms}, ${terms}`;
  }
  const growth = series(18, (k) => factorial(k + 1n));
  const logarithm = series(12, (k) => 2n * k + 1n, log2e);
  const arc = series(22, (k) => 2n * k + 1n);
  const waves = factors.length;
  for (const odd of [1n, 0n]) series(10, (k) => factorial(2n * k + odd));

  return /* ts */ `${SOFT_DOUBLES}
const product = (a: u32, b: u32): u64 => $long($mulHigh(a, b), Math.imul(a, b));
// The product of two fractions. It may be up to 3 too low.
function soft_times(a: u64, b: u64): u64 {
  return u64(product($high(a), $high(b)) + $long(0, $mulHigh($high(a), $low(b))) + $long(0, $mulHigh($low(a), $high(b))));
}
// a / b as a fraction, for an a below b, and a b below 2^62.
function soft_over(a: u64, b: u64): u64 {
  const roughly = (m: u64): f32 => $fma(f32($high(m)), 2 ** 32, f32($low(m)));
  const inverse: f32 = 2 ** 16 / roughly(b);
  let rest = a, quotient = $long(0, 0);
  for (let i = 0; i < 4; i++) {
    const digit = $long(0, $truncateI32($fma(roughly(rest), inverse, -0.5)));
    rest = u64((rest << 16n) - digit * b);
    quotient = u64((quotient << 16n) + digit);
  }
  return quotient;
}
const FACTORS = [${factors.flatMap((factor) => [word(factor >> 32n), word(factor)]).join(', ')}];
// Half of a power series in t, whose signs may alternate.
function soft_series(t: u64, alternates: boolean, first: i32, terms: i32): u64 {
  let sum = $long(0, 0);
  for (let term = terms - 1; term >= 0; term--) {
    const rest = $soft_times(sum, t), at: i32 = 2 * (first + term);
    sum = u64($long(FACTORS[at], FACTORS[at + 1]) + (alternates ? u64(-rest) : rest));
  }
  return sum;
}

// A size is also held as size = full(x) × 2^power(x), with the first bit at 63.
const full = (x: f64): u64 => u64($soft_mantissa(x) << 11n);
const power = (x: f64): i32 => $soft_field(x) - 1086;
const shifted = (a: u64, by: i32): u64 => $soft_shift_u64(a, BigInt(by), true);
// x times a series in x or its square, for an x below 1. The series comes halved.
function timesSeries(x: f64, seriesOf: (size: u64) => u64): f64 {
  const mantissa = full(x), exponent = power(x);
  return $soft_scaled(signOf(x), $soft_times(mantissa, seriesOf(shifted(mantissa, exponent + 64))), exponent + 1);
}

// 2 to the power of ± size × 2^exponent. A size that is not zero has at least 58 bits.
function soft_doubled(isNegative: boolean, size: u64, exponent: i32): f64 {
  const above = shifted(size, Math.min(exponent, -1));
  let whole: i32 = above > 2000n ? 2000 : i32($low(above)), part = shifted(size, exponent + 64);
  if (isNegative) {
    whole = part === 0n ? -whole : ~whole;
    part = u64(-part);
  }
  const natural = $soft_times(part, ${fraction(ln2())});
  return $soft_scaled(0, u64($long(0x80000000, 0) + $soft_times(natural, $soft_series(natural, false, ${growth}))), whole - 63);
}
function soft_exp_f64(x: f64): f64 {
  if (isNoNumber(x)) return x;
  return $soft_doubled(signOf(x) !== 0, $soft_times(full(x), ${fraction(log2e / 2n)}), power(x) + 1);
}
function soft_expm1_f64(x: f64): f64 {
  if (sizeOf(x) >= 0x3fe00000) return Math.exp(x) - 1;
  return timesSeries(x, (size) => $soft_series(size, signOf(x) !== 0, ${growth}));
}

// Gives the base 2 logarithm of a positive x to the action, as ± size × 2^exponent.
function withLogarithm(x: f64, action: (isNegative: boolean, size: u64, exponent: i32) => f64): f64 {
  // x is a power of two times a factor between the square roots of 1/2 and 2, which is (1 + s) / (1 - s).
  const mantissa = $soft_mantissa(x), isBelow = $high(mantissa) > 0x16a09e;
  const whole: i32 = $soft_field(x) - (isBelow ? 1022 : 1023), one = $long(isBelow ? 0x200000 : 0x100000, 0);
  const gap = u64(isBelow ? one - mantissa : mantissa - one), sum = u64(mantissa + one);
  // Near 1, s keeps all its digits.
  const by: i32 = Math.min(($soft_leadingZeros(gap) - $soft_leadingZeros(sum) - 1) | 0, 63);
  const s = $soft_over($soft_left_u64(gap, by), sum);
  let size = $soft_times(s, $soft_series(shifted($soft_times(s, s), -2 * by), false, ${logarithm})), exponent: i32 = -62 - by;
  if (whole !== 0) {
    const places: i32 = Math.clz32(Math.abs(whole)) + 31;
    const main = $soft_left_u64($long(0, Math.abs(whole)), places), rest = shifted(size, exponent + places);
    size = u64(isBelow === whole < 0 ? main + rest : main - rest);
    exponent = -places;
  }
  return action(whole === 0 ? isBelow : whole < 0, size, exponent);
}
function soft_logarithm(x: f64, perDoubling: u64): f64 {
  if (isZero(x)) return -Infinity;
  if ($high(x) >= 0x7ff00000) return signOf(x) === 0 ? x : NaN;
  return withLogarithm(x, (isNegative, size, exponent) => $soft_scaled(isNegative ? 0x80000000 : 0, $soft_times(size, perDoubling), exponent));
}
function soft_log_f64(x: f64): f64 {
  return $soft_logarithm(x, ${fraction(ln2())});
}
function soft_log2_f64(x: f64): f64 {
  return $soft_logarithm(x, $long(-1, -1));
}
function soft_log10_f64(x: f64): f64 {
  return $soft_logarithm(x, ${fraction(ratio(ln2(), ln10()))});
}
// The ratio makes up for what the sum has lost.
function soft_log1p_f64(x: f64): f64 {
  const sum: f64 = 1 + x;
  return sum === 1 || x === Infinity ? x : Math.log(sum) * (x / (sum - 1));
}
function soft_rawPow_f64(x: f64, y: f64): f64 {
  return withLogarithm(x, (isNegative, size, exponent) => {
    const by: i32 = $soft_leadingZeros(size) & 63;
    return $soft_doubled(isNegative === (signOf(y) === 0), $soft_times($soft_left_u64(size, by), full(y)), exponent - by + power(y) + 64);
  });
}

function soft_hypot_f64(a: f64, b: f64): f64 {
  const swaps = sizeBits(a) < sizeBits(b), x = Math.abs(swaps ? b : a), y = Math.abs(swaps ? a : b);
  if (fieldOf(x) === 0x7ff || isZero(y)) return bitsOf(y) === $long(0x7ff00000, 0) ? y : x;
  const exponent = power(x), u = u64(full(x) >> 1n), v = shifted(full(y), power(y) - exponent - 1);
  const root = Math.sqrt($soft_scaled(0, u64($soft_times(u, u) + $soft_times(v, v)), 0));
  const near = $soft_scaled(0, $long(($high(root) & 0xfffff) | 0x100000, $low(root)), fieldOf(root) - 1042 + exponent);
  // The root of the first two of three sides is rounded.
  const whole = $roundEven(near);
  return bitsOf(b) === bitsOf($roundEven(b)) && u64(bitsOf(near) - bitsOf(whole) + 2n) <= 4n && !isZero(whole) ? whole : near;
}

// The bits of 2 / pi, after 96 zeros.
const TURNS = [${turns.join(', ')}];
// The sine of a size of at least 2^-27, plus a number of quarter turns.
function soft_wave(x: f64, quarters: i32): f64 {
  if (fieldOf(x) === 0x7ff) return NaN;
  // Long multiplication by 2 / pi, of only the 192 bits that do not give whole turns. Four words of it are kept.
  const start: i32 = fieldOf(x) - 981, top: u32 = ($high(x) & 0xfffff) | 0x100000;
  let upper = $long(0, 0), lower = upper, carry = upper;
  for (let i = 5; i >= 0; i--) {
    const at: i32 = (start >> 5) + i, word: u32 = (TURNS[at] << start) | ((TURNS[at + 1] >>> 1) >>> ~start);
    const column = u64(product($low(x), word) + $long(0, $low(carry)));
    carry = u64(product(top, word) + $long(0, $high(column)) + $long(0, $high(carry)));
    lower = $long($low(upper), $high(lower));
    upper = $long($low(column), $high(upper));
  }
  const flip: i32 = ($high(upper) << 2) >> 31, quadrant: i32 = (quarters + ($high(upper) >>> 30) - flip) & 3;
  upper = $long(($high(upper) ^ flip) & 0x3fffffff, $low(upper) ^ flip);
  lower = $long($high(lower) ^ flip, $low(lower) ^ flip);
  // No double is within 2^-62 of a quarter turn, so a bit of the upper half is set.
  const zeros = $soft_leadingZeros(upper);
  const angle = $soft_times(u64($soft_left_u64(upper, zeros) | $soft_right_u64(lower, 64 - zeros)), ${fraction(quarterTurn / 2n)});
  const size = $soft_right_u64(angle, zeros - 3), isCosine = (quadrant & 1) !== 0;
  const half = $soft_series($soft_times(size, size), true, ${waves} + (isCosine ? 10 : 0), 10);
  const sign: u32 = ((quadrant << 30) ^ (isCosine ? 0 : flip)) & 0x80000000;
  return $soft_scaled(sign, isCosine ? half : $soft_times(angle, half), isCosine ? -63 : -60 - zeros);
}
function soft_sin_f64(x: f64): f64 {
  return fieldOf(x) < 996 ? x : $soft_wave(x, signOf(x) >>> 30);
}
function soft_cos_f64(x: f64): f64 {
  return fieldOf(x) < 996 ? 1 : $soft_wave(x, 1);
}
function soft_atan2_f64(y: f64, x: f64): f64 {
  if (isNoNumber(y) || isNoNumber(x)) return NaN;
  const isSteep = sizeBits(x) < sizeBits(y), low = Math.abs(isSteep ? x : y), high = Math.abs(isSteep ? y : x);
  const slope: f64 = isZero(low) ? 0 : bitsOf(low) === bitsOf(high) ? 1 : low / high;
  const isTurned = $high(slope) > 0x3fda8279;
  const near = timesSeries(isTurned ? (slope - 1) / (slope + 1) : slope, (size) => $soft_series($soft_times(size, size), true, ${arc}));
  let eighths: i32 = isTurned ? 1 : 0;
  if (isSteep) eighths = 2 - eighths;
  if (signOf(x) !== 0) eighths = 4 - eighths;
  const angle: f64 = f64(eighths) * (Math.PI / 4) + (isSteep === (signOf(x) === 0) ? -near : near);
  return $double(sizeOf(angle) | signOf(y), $low(angle));
}
`;
}
