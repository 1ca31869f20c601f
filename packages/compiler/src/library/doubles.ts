import { BITS, halfPi, inverse, ln2 as logOfTwo } from './constants';

/** Statements that leave a polynomial in `t` in the variable `series`. */
function series(terms: number, coefficient: (power: number) => number): string {
  const [first, ...rest] = Array.from({ length: terms }, (_, i) => coefficient(terms - 1 - i));
  return `let series: f64 = ${first};${rest.map((next) => ` series = series * t + ${next};`).join('')}`;
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** A number times 2^BITS as parts whose sum it is. All but the last have at most 32 bits. */
function parts(scaled: bigint, count: number): number[] {
  return Array.from({ length: count }, (_, i) => {
    const places = 31 * (i + 1) + (i === count - 1 ? 60 : 0);
    const part = scaled >> (BITS - BigInt(places));
    scaled -= part << (BITS - BigInt(places));
    return Number(part) * 2 ** -places;
  });
}

/** `Math` on doubles, where a target's own is missing, or may miss a whole result. */
export function doubles(): string {
  const quarter = parts(halfPi(), 4);
  const ln2 = parts(logOfTwo(), 2);
  const turns = inverse(halfPi());
  const digits = Array.from(
    { length: 52 },
    (_, i) => (turns >> (BITS - 24n * BigInt(i + 1))) & 0xffffffn,
  );
  return /* ts */ `
function isNaN_f64(x: f64): boolean {
  const size = $high(x) & 0x7fffffff;
  return size > 0x7ff00000 || (size === 0x7ff00000 && $low(x) !== 0);
}
function isFinite_f64(x: f64): boolean {
  return ($high(x) & 0x7fffffff) < 0x7ff00000;
}
const isNegative = (x: f64) => $high(x) >>> 31 !== 0;
const powerOfTwo = (exponent: i32): f64 => $fromHigh((exponent + 1023) << 20);
const scaled = (x: f64, exponent: i32): f64 => x * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));
// What rounding took from a sum or a product. Products of the top 21 bits are exact, fused or not.
function sumError(a: f64, b: f64, sum: f64): f64 {
  const share = sum - a;
  return a - (sum - share) + (b - share);
}
function productError(a: f64, b: f64, product: f64): f64 {
  const u = $fromHigh($high(a)), v = $fromHigh($high(b));
  return u * v - product + u * (b - v) + (a - u) * v + (a - u) * (b - v);
}

function quotient_f64(a: f64, b: f64): f64 {
  return b === 0 ? a * (isNegative(b) ? -Infinity : Infinity) : a / b;
}
function rem_f64(a: f64, b: f64): f64 {
  if (!Number.isFinite(a) || Number.isNaN(b) || b === 0) return NaN;
  const divisor = Math.abs(b);
  let rest = Math.abs(a);
  if (rest < divisor) return a;
  const exponentOf = (x: f64): i32 => (x < 2 ** -900 ? ($high(x * 2 ** 64) >>> 20) - 64 : $high(x) >>> 20);
  const gap: i32 = exponentOf(rest) - exponentOf(divisor);
  let multiple = scaled(scaled(divisor, gap >> 1), gap - (gap >> 1));
  for (; rest >= divisor; multiple *= 0.5) if (rest >= multiple) rest -= multiple;
  return a < 0 ? -rest : rest;
}
// Mesa's own loses the sign of a zero, and may leave a size past 2^24 as it is.
function trunc_f64(x: f64): f64 {
  return x < 0 ? Math.ceil(x) : Math.floor(x);
}
// Without AVX-512, lavapipe's own takes a tie towards zero, and leaves a size past 2^24 as it is.
function roundEven_f64(x: f64): f64 {
  const near: f64 = Math.round(x), half: f64 = near * 0.5;
  return near - x === 0.5 && Math.floor(half) !== half ? near - 1 : near;
}
function hypot_f64(a: f64, b: f64): f64 {
  const x = Math.abs(a), y = Math.abs(b);
  if (x === Infinity || y === Infinity) return Infinity;
  const shift = x > 2 ** 500 || y > 2 ** 500 ? 600 : x < 2 ** -500 && y < 2 ** -500 ? -600 : 0;
  const u = x * powerOfTwo(-shift), v = y * powerOfTwo(-shift);
  const near = Math.sqrt(u * u + v * v) * powerOfTwo(shift), whole = $roundEven(near);
  // Large squares are rounded, and so is the root of the first two of three sides.
  return y !== 0 && y === $roundEven(y) && Math.abs(near - whole) <= near * 2 ** -51 ? whole : near;
}

// exp(t) - 1, for a t of less than ln(2) / 2.
function growth(t: f64): f64 {
  ${series(13, (k) => 1 / factorial(k + 2))}
  return t + t * t * series;
}
function exponential(x: f64, more: f64): f64 {
  if (!(Math.abs(x) < 746)) return x < 0 ? 0 : x * Infinity;
  const k = $roundEven(x * Math.LOG2E);
  return scaled(1 + growth(x - k * ${ln2[0]} + (more - k * ${ln2[1]})), $truncateI32(k));
}
function exp_f64(x: f64): f64 {
  return exponential(x, 0);
}
function expm1_f64(x: f64): f64 {
  return x === 0 ? x : Math.abs(x) < 0.34 ? growth(x) : Math.exp(x) - 1;
}

// The power of two that leaves a factor between the square roots of 1/2 and 2.
function exponentOf(x: f64): i32 {
  const tiny = x < 2 ** -1000;
  return ((i32($high(tiny ? x * 2 ** 100 : x)) - 0x3fe6a09e) >> 20) - (tiny ? 100 : 0);
}
// 2 atanh(s) - 2 s, for a small s.
function logTail(s: f64): f64 {
  const t = s * s;
  ${series(12, (k) => 2 / (2 * k + 3))}
  return s * t * series;
}
function logarithm(x: f64, perDoubling: f64, perUnit: f64): f64 {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x < 0 ? NaN : x;
  const exponent = exponentOf(x), factor = scaled(x, -exponent), s = (factor - 1) / (factor + 1);
  return exponent * perDoubling + (2 * s + logTail(s)) * perUnit;
}
// The large terms are exact and come last, so it is seldom rounded otherwise than the engine's.
function log_f64(x: f64): f64 {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x < 0 ? NaN : x;
  const exponent = exponentOf(x), f = scaled(x, -exponent) - 1, s = f / (2 + f), half = 0.5 * f * f;
  return exponent * ${ln2[0]} + (f - (half - (s * half + logTail(s) + exponent * ${ln2[1]})));
}
function log2_f64(x: f64): f64 {
  return logarithm(x, 1, Math.LOG2E);
}
function log10_f64(x: f64): f64 {
  const near = logarithm(x, ${Math.log10(2)}, Math.LOG10E), whole = $roundEven(near);
  // Code that counts digits relies on the powers of ten.
  return whole > 0 && whole <= 22 && Math.abs(near - whole) < 1e-9 && Math.pow(10, whole) === x ? whole : near;
}
function log1p_f64(x: f64): f64 {
  if (!(Math.abs(x) < 0.29)) return Math.log(1 + x);
  const s = x / (2 + x);
  return Math.abs(x) < 2 ** -60 ? x : 2 * s + logTail(s);
}
// The logarithm is held as a sum of two doubles, since y magnifies its error.
function rawPow_f64(x: f64, y: f64): f64 {
  if (x === 1) return 1;
  const exponent = exponentOf(x), factor = scaled(x, -exponent), above = factor + 1;
  const s = (factor - 1) / above, back = s * above;
  const sError = (factor - 1 - back - productError(s, above, back) - s * sumError(factor, 1, above)) / above;
  const whole = exponent * ${ln2[0]}, head = whole + 2 * s;
  const tail = sumError(whole, 2 * s, head) + exponent * ${ln2[1]} + 2 * sError * (1 + s * s) + logTail(s);
  const log = head + tail, power = y * log;
  return exponential(power, productError(y, log, power) + y * sumError(head, tail, log));
}
function cbrt_f64(x: f64): f64 {
  if (x === 0 || !Number.isFinite(x)) return x;
  const size = Math.abs(x), near = Math.exp(Math.log(size) / 3);
  const root = near - (near - size / (near * near)) / 3;
  // An exact root has at most 18 bits.
  const short = $fromHigh(($high(root) + 2) & ~3), best = size >= 1 && short * short * short === size ? short : root;
  return x < 0 ? -best : best;
}

const TWO_OVER_PI = [${digits.join(', ')}];

// The sine of a size plus a number of quarter turns.
function wave(size: f64, quarters: i32): f64 {
  if (!Number.isFinite(size)) return NaN;
  let r: f64 = 0;
  if (size < 2 ** 20) {
    const turns = $roundEven(size * (2 / Math.PI));
    r = size - turns * ${quarter[0]} - turns * ${quarter[1]} - turns * ${quarter[2]} - turns * ${quarter[3]};
    quarters += $truncateI32(turns);
  } else {
    // Long multiplication by 2 / pi in base 2^24, of only the columns that are not whole turns.
    const top = Math.trunc(((i32($high(size)) >> 20) - 1023) / 24);
    let carry: f64 = 0, past: f64 = 0, short: f64 = 0;
    for (let column = 7; column >= 0; column--) {
      let rest = size * powerOfTwo(-24 * top), sum = carry;
      for (let i = 0; i < 4; i++) {
        const digit = Math.floor(rest), at = top + column - i - 1;
        if (at >= 0) sum += digit * f64(TWO_OVER_PI[at]);
        rest = (rest - digit) * 2 ** 24;
      }
      carry = Math.floor(sum * 2 ** -24);
      const kept = sum - carry * 2 ** 24;
      if (column === 0) quarters += $truncateI32(kept);
      else {
        past = (past + kept) * 2 ** -24;
        short = (short + (2 ** 24 - 1 - kept)) * 2 ** -24;
      }
    }
    if (short < past) quarters++;
    r = (short < past ? -short : past) * (Math.PI / 2);
  }
  const t = r * r;
  let value: f64 = 0;
  if (quarters & 1) {
    ${series(9, (k) => (-1) ** k / factorial(2 * k + 2))}
    value = 1 - t * series;
  } else {
    ${series(8, (k) => (-1) ** k / factorial(2 * k + 3))}
    value = r - r * t * series;
  }
  return quarters & 2 ? -value : value;
}
function sin_f64(x: f64): f64 {
  return x === 0 ? x : wave(Math.abs(x), x < 0 ? 2 : 0);
}
function cos_f64(x: f64): f64 {
  return wave(Math.abs(x), 1);
}
function atan2_f64(y: f64, x: f64): f64 {
  if (Number.isNaN(y) || Number.isNaN(x)) return NaN;
  const a = Math.abs(y), b = Math.abs(x), low = a < b ? a : b, high = a < b ? b : a;
  const slope: f64 = low === 0 ? 0 : low === high ? 1 : low / high;
  const shifted = slope > Math.SQRT2 - 1;
  const s = shifted ? (slope - 1) / (slope + 1) : slope, t = s * s;
  ${series(20, (k) => (-1) ** k / (2 * k + 3))}
  let angle = s - s * t * series;
  if (shifted) angle += Math.PI / 4;
  if (a > b) angle = Math.PI / 2 - angle;
  if (isNegative(x)) angle = Math.PI - angle;
  return isNegative(y) ? -angle : angle;
}
`;
}
