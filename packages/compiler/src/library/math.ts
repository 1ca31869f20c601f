/** JavaScript's `Math`, where a target's own function is missing, loose or defined otherwise. */
export const MATH = /* ts */ `
// By their bits, since a driver may assume that no float is NaN.
function isNaN_f32(x: f32): boolean {
  return ($floatBits(x) & 0x7fffffff) > 0x7f800000;
}
function isFinite_f32(x: f32): boolean {
  return ($floatBits(x) & 0x7fffffff) < 0x7f800000;
}
function isInteger_real(x: real): boolean {
  const whole: real = Math.trunc(x);
  return Number.isFinite(x) && whole === x;
}
function truthy_real(x: real): boolean {
  return x !== 0 && !Number.isNaN(x);
}
function ne_f32(a: f32, b: f32): boolean {
  return Number.isNaN(a) || Number.isNaN(b) || !(a === b);
}
const withSign = (size: f32, x: f32): f32 => $bitsFloat($floatBits(size) | ($floatBits(x) & 0x80000000));

function min_f32(a: f32, b: f32): f32 {
  if (Number.isNaN(a) || Number.isNaN(b)) return NaN;
  return a === b ? $bitsFloat($floatBits(a) | $floatBits(b)) : a < b ? a : b;
}
function max_f32(a: f32, b: f32): f32 {
  if (Number.isNaN(a) || Number.isNaN(b)) return NaN;
  return a === b ? $bitsFloat($floatBits(a) & $floatBits(b)) : a > b ? a : b;
}
function min_f64(a: f64, b: f64): f64 {
  return a < b ? a : b < a ? b : a === b && a !== 0 ? a : -(-a - b);
}
function max_f64(a: f64, b: f64): f64 {
  return a > b ? a : b > a ? b : a === b && a !== 0 ? a : a + b;
}
function sign_real(x: real): real {
  return Number.isNaN(x) || x === 0 ? x : x > 0 ? 1 : -1;
}
function round_real(x: real): real {
  const above: real = Math.ceil(x);
  return above - 0.5 > x ? above - 1 : above;
}
function f16round_real(x: real): real {
  const size = Math.abs(x);
  if (!Number.isFinite(x)) return x;
  if (size >= 65520) return x > 0 ? Infinity : -Infinity;
  let unit: real = 2 ** -24, units: real = 2 ** 24;
  while (size * units >= 2048) {
    unit *= 2;
    units *= 0.5;
  }
  return $roundEven(x * units) * unit;
}
// Mesa takes a division by a zero that it can see as undefined.
function quotient_f32(a: f32, b: f32): f32 {
  if (b === 0) return a * withSign(Infinity, b);
  const loose = a / b, nearest = $roundEven(loose);
  return Math.abs(a) <= 2 ** 24 && $fma(nearest, b, -a) === 0 ? nearest : loose;
}

// Exact, from the remainder of the mantissas.
function rem_f32(a: f32, b: f32): f32 {
  const x = $floatBits(a) & 0x7fffffff, y = $floatBits(b) & 0x7fffffff;
  if (x >= 0x7f800000 || y > 0x7f800000 || y === 0) return NaN;
  if (x < y) return a;
  const mantissa = (bits: i32): u32 => (bits & 0x7fffff) | (bits >= 0x800000 ? 0x800000 : 0);
  const exponent = Math.max(y >> 23, 1), divisor = mantissa(y);
  // The remainder of a * b * 2^doubled. A float finds the quotient to within 8, and 32 bits the rest.
  const times = (a: u32, b: u32, doubled: i32): u32 => {
    const near = $truncateI32(f32(a) * (f32(b) / f32(divisor)));
    return $plainRem(u32((Math.imul(a, b) - Math.imul(near - 16, divisor)) << doubled), divisor);
  };
  // It takes the mantissa times 2^gap with no loop, since lavapipe compiles many of those very slowly.
  const gap = Math.max(x >> 23, 1) - exponent;
  let power: u32 = $plainRem(u32(1 << (gap < 32 ? gap : gap >> 3)), divisor);
  if (gap >= 32) {
    power = times(power, power, (gap >> 2) & 1);
    power = times(power, power, (gap >> 1) & 1);
    power = times(power, power, gap & 1);
  }
  const rest = times(mantissa(x), power, 0);
  const shift = Math.min(Math.clz32(rest) - 8, exponent - 1);
  return withSign($bitsFloat(rest === 0 ? 0 : ((exponent - 1 - shift) << 23) + (rest << shift)), a);
}

// It multiplies if y is whole, and at most so large.
function power(x: real, y: real, most: real): real {
  if (Number.isNaN(y)) return y;
  if (y === 0) return 1;
  if (Number.isNaN(x)) return x;
  const size = Math.abs(x), whole = Number.isInteger(y);
  let result: real = 1;
  if (size === 0 || !Number.isFinite(x) || !Number.isFinite(y)) {
    result = size === 1 ? NaN : size > 1 === y > 0 ? Infinity : 0;
  } else if (x < 0 && !whole) {
    result = NaN;
  } else if (whole && Math.abs(y) <= most) {
    // Exact whenever the result can be.
    let square = size;
    for (let bits = $truncateI32(Math.abs(y)); bits > 0; bits >>= 1) {
      if (bits & 1) result *= square;
      square *= square;
    }
    if (y < 0) result = 1 / result;
  } else {
    result = $rawPow(size, y);
  }
  const isOdd = whole && !Number.isInteger(y * 0.5);
  return isOdd && (x < 0 || (x === 0 && 1 / x < 0)) ? -result : result;
}
function pow_f32(base: f32, exponent: f32): f32 {
  // Of the fractions, only a half, a quarter and so on have whole powers. Their inverses are exact.
  const bits = i32($floatBits(base)), isInverted = exponent < 0 && (bits & 0x7fffff) === 0 && base !== 0 && Math.abs(base) < 1;
  const doublings: f32 = f32((bits >> 23) - 127) * exponent;
  if ((bits & 0x807fffff) === 0 && base > 0 && base < 3e38 && Number.isInteger(doublings) && Math.abs(doublings) < 127)
    return $bitsFloat(($truncateI32(doublings) + 127) << 23);
  let x = isInverted ? $bitsFloat(0x7f000000 - bits) : base, y = isInverted ? -exponent : exponent;
  // A fractional power is whole only if the base is a square, once for each binary place.
  const halve = (): void => {
    const root = $roundEven(Math.sqrt(x));
    if (Number.isInteger(y) || root * root !== x || root > 4096) return;
    x = root;
    y += y;
  };
  if (x > 0 && Number.isInteger(y * 8)) {
    halve();
    halve();
    halve();
  }
  return power(x, y, Number.isInteger(x) ? 64 : 4);
}
function pow_f64(base: f64, exponent: f64): f64 {
  let x = base, y = exponent;
  // A fractional power is whole only if the base is a square, once for each binary place. Its root has at most 27 bits.
  while (x > 0 && !Number.isInteger(y) && Number.isInteger(y * 1024)) {
    const root: f64 = Math.sqrt(x);
    if (y === 0.5) return root;
    if (($low(root) & 0x3ffffff) !== 0 || root * root !== x) break;
    x = root;
    y += y;
  }
  const doubles = (($high(x) & 0xfffff) | $low(x)) === 0 && Math.abs(x) > 1 === y > 0;
  // A product that overflows has no inverse, though that may be a denormal.
  const mayOverflow = y < 0 && Math.abs(x) > 2 ** 15;
  return power(x, y, doubles ? 1023 : mayOverflow ? 0 : Number.isInteger(x) ? 64 : 4);
}
function rawPow_f32(x: f32, y: f32): f32 {
  return x > 0.7 && x < 1.4 ? $rawExp(y * logRatio((x - 1) / (x + 1))) : $loosePow(x, y);
}
function cbrt_f32(x: f32): f32 {
  if (x === 0 || !Number.isFinite(x)) return x;
  const size = Math.abs(x), near = $rawPow(size, 1 / 3);
  const nearer = near - (near - size / (near * near)) * (1 / 3), whole = $roundEven(nearer);
  return withSign(whole * whole * whole === size ? whole : nearer, x);
}
function exactRoot_f32(x: f32): f32 {
  const loose = Math.sqrt(x), nearest = $roundEven(loose);
  return $fma(nearest, nearest, -x) === 0 ? nearest : loose;
}
function hypot_f32(a: f32, b: f32): f32 {
  const x = Math.abs(a), y = Math.abs(b);
  if ($floatBits(x) === 0x7f800000 || $floatBits(y) === 0x7f800000) return Infinity;
  // Powers of two keep the squares in range and change no digit.
  const large = x > 2 ** 60 || y > 2 ** 60, tiny = x < 2 ** -60 && y < 2 ** -60;
  const down: f32 = large ? 2 ** -70 : tiny ? 2 ** 70 : 1, up: f32 = large ? 2 ** 70 : tiny ? 2 ** -70 : 1;
  const u = $fma(x, down, 0), v = $fma(y, down, 0);
  const near = Math.sqrt(u * u + v * v) * up, nearest = $roundEven(near);
  if (!(near < 2 ** 21 && x === $roundEven(x) && y === $roundEven(y))) return near;
  // The squares are too close to differ in their high bits alone.
  const square = (side: f32): i32 => Math.imul($truncateI32(side), $truncateI32(side));
  return ((square(x) + square(y)) | 0) === square(nearest) ? nearest : near;
}

function exp_f32(x: f32): f32 {
  return Number.isNaN(x) ? x : $rawExp(x);
}
function expm1_f32(x: f32): f32 {
  if (!(Math.abs(x) < 0.5)) return Math.exp(x) - 1;
  return x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * (1 / 40320))))))));
}
// 2 atanh(s), for a small s.
function logRatio(s: f32): f32 {
  const t = s * s;
  return 2 * s * (1 + t * (1 / 3 + t * (1 / 5 + t * (1 / 7 + t * (1 / 9 + t * (1 / 11 + t * (1 / 13)))))));
}
function log2_f32(x: f32): f32 {
  const bits = i32($floatBits(x));
  if (Number.isNaN(x) || bits === 0x7f800000) return x;
  if (x <= 0 || bits < 0x800000) return x < 0 ? NaN : -Infinity;
  // Split off a power of two that leaves a factor between the square roots of 1/2 and 2.
  const exponent = (bits - 0x3f3504f3) >> 23, factor = $bitsFloat(bits - (exponent << 23));
  return exponent + logRatio((factor - 1) / (factor + 1)) * Math.LOG2E;
}
function log_f32(x: f32): f32 {
  return Math.log2(x) * Math.LN2;
}
function log10_f32(x: f32): f32 {
  const near = Math.log2(x) * (Math.LN2 / Math.LN10), whole = $roundEven(near);
  if (!(whole > 0 && Math.abs(near - whole) < 2e-6)) return near;
  // Of the numbers so near to 10^n, only that is a multiple of 2^n.
  return Number.isInteger(x * $bitsFloat((127 - $truncateI32(whole)) << 23)) ? whole : near;
}
function log1p_f32(x: f32): f32 {
  return Math.abs(x) < 0.4 ? logRatio(x / (2 + x)) : Math.log(1 + x);
}
// The value of an odd function, from that at the size of x.
const odd = (value: real, x: real): real => (x === 0 ? x : x < 0 ? -value : value);
function sinh_real(x: real): real {
  if (!(Math.abs(x) < 20)) return odd(Math.cosh(x), x);
  const grown = Math.expm1(Math.abs(x));
  return odd(0.5 * (grown + grown / (grown + 1)), x);
}
function cosh_real(x: real): real {
  if (!Number.isFinite(x)) return Math.abs(x);
  const root = Math.exp(0.5 * Math.abs(x)), near = 0.5 * root * root;
  return near + 0.25 / near;
}
function tanh_real(x: real): real {
  if (Number.isNaN(x)) return x;
  if (Math.abs(x) > 20) return odd(1, x);
  const grown = Math.expm1(2 * Math.abs(x));
  // A device may divide loosely, and this must reach 1.
  return odd(grown > 4 ? 1 - 2 / (grown + 2) : grown / (grown + 2), x);
}
function asinh_real(x: real): real {
  const size = Math.abs(x);
  if (Number.isNaN(x)) return x;
  if (size > 2 ** 28) return odd(Math.log(size) + Math.LN2, x);
  return odd(Math.log1p(size + (size * size) / (1 + Math.sqrt(1 + size * size))), x);
}
function acosh_real(x: real): real {
  if (Number.isNaN(x) || x < 1) return NaN;
  if (x > 2 ** 28) return Math.log(x) + Math.LN2;
  const over = x - 1;
  return Math.log1p(over + Math.sqrt(over * (over + 2)));
}
function atanh_real(x: real): real {
  const size = Math.abs(x);
  if (Number.isNaN(x) || size > 1) return NaN;
  return odd(size === 1 ? Infinity : 0.5 * Math.log1p((2 * size) / (1 - size)), x);
}

// The sine of x plus a number of quarter turns.
function wave(x: f32, quarters: i32): f32 {
  if (!Number.isFinite(x)) return NaN;
  return nearWave(Math.abs(x) < 100000 ? x : x % (2 * Math.PI), quarters);
}
function nearWave(near: f32, quarters: i32): f32 {
  const turns = $roundEven(near * (2 / Math.PI));
  // A quarter turn in three parts, the first two short enough that their products are exact.
  const r = $fma(turns, 1.5703125 + 0.00048351287841796875 - Math.PI / 2, $fma(turns, -0.00048351287841796875, $fma(turns, -1.5703125, near)));
  const t = r * r, quadrant = $truncateI32(turns) + quarters;
  const value = quadrant & 1
    ? 1 - t * (1 / 2 - t * (1 / 24 - t * (1 / 720 - t * (1 / 40320 - t * (1 / 3628800)))))
    : r * (1 - t * (1 / 6 - t * (1 / 120 - t * (1 / 5040 - t * (1 / 362880)))));
  return quadrant & 2 ? -value : value;
}
function sin_f32(x: f32): f32 {
  return x === 0 ? x : wave(x, 0);
}
function cos_f32(x: f32): f32 {
  return wave(x, 1);
}
function tan_real(x: real): real {
  return Math.sin(x) / Math.cos(x);
}
function atan2_f32(y: f32, x: f32): f32 {
  if (Number.isNaN(y) || Number.isNaN(x)) return NaN;
  const a = Math.abs(y), b = Math.abs(x), low = a < b ? a : b, high = a < b ? b : a;
  const slope: f32 = low === 0 ? 0 : low === high ? 1 : Number.isFinite(high) ? low / high : 0;
  const shifted = slope > Math.SQRT2 - 1;
  const s = shifted ? (slope - 1) / (slope + 1) : slope, t = s * s;
  let angle = s * (1 - t * (1 / 3 - t * (1 / 5 - t * (1 / 7 - t * (1 / 9 - t * (1 / 11 - t * (1 / 13 - t * (1 / 15))))))));
  if (shifted) angle += Math.PI / 4;
  if (a > b) angle = Math.PI / 2 - angle;
  return withSign($floatBits(x) >>> 31 ? Math.PI - angle : angle, y);
}
function atan_real(x: real): real {
  return Math.atan2(x, 1);
}
function asin_real(x: real): real {
  return Math.abs(x) > 1 ? NaN : Math.atan2(x, Math.sqrt((1 - x) * (1 + x)));
}
function acos_real(x: real): real {
  return Math.abs(x) > 1 ? NaN : Math.atan2(Math.sqrt((1 - x) * (1 + x)), x);
}
`;
