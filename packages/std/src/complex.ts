import { float, type Numbers } from './axes';

/** A complex number. */
export interface Complex {
  re: number;
  im: number;
}

const of = (re: number, im: number): Complex => ({ re: float(re), im: float(im) });

const polar = (radius: number, angle: number): Complex =>
  of(radius * Math.cos(angle), radius * Math.sin(angle));

const mul = (a: Complex, b: Complex): Complex =>
  of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);

const conj = ({ re, im }: Complex): Complex => of(re, -im);

const abs = ({ re, im }: Complex): number => Math.hypot(re, im);

/** Devices differ in which zeros keep their sign, so that sign must not choose a side of the cut. */
const arg = ({ re, im }: Complex): number =>
  im === 0 && !Number.isNaN(re) ? (re < 0 ? Math.PI : 0) : Math.atan2(im, re);

const exp = ({ re, im }: Complex): Complex => polar(Math.exp(re), im);

const log = (z: Complex): Complex => of(Math.log(abs(z)), arg(z));

const isZero = ({ re, im }: Complex): boolean => re === 0 && im === 0;

function div(a: Complex, b: Complex): Complex {
  // Squaring `b` as it is would overflow an `f32` from 10^19.
  const size = Math.max(Math.abs(b.re), Math.abs(b.im));
  const reduced = of(b.re / size, b.im / size);
  const { re, im } = mul(a, conj(reduced));
  const divisor = b.re * reduced.re + b.im * reduced.im;
  return of(re / divisor, im / divisor);
}

function sqrt(z: Complex): Complex {
  if (isZero(z)) return of(0, 0);
  // The smaller part comes from a quotient, because a difference would cancel.
  const larger = Math.sqrt(abs(z) / 2 + Math.abs(z.re) / 2);
  const smaller = z.im / (2 * larger);
  return z.re >= 0 ? of(larger, smaller) : of(Math.abs(smaller), z.im < 0 ? -larger : larger);
}

function pow(base: Complex, exponent: Complex): Complex {
  if (isZero(exponent)) return of(1, 0);
  return isZero(base) && exponent.re > 0 ? of(0, 0) : exp(mul(exponent, log(base)));
}

/**
 * Functions of `Complex` numbers.
 * @device
 */
export const complex = {
  of,
  /** The number at this distance from 0, and this angle in radians. */
  polar,
  add: (a: Complex, b: Complex): Complex => of(a.re + b.re, a.im + b.im),
  sub: (a: Complex, b: Complex): Complex => of(a.re - b.re, a.im - b.im),
  mul,
  div,
  /** The product with a real number. */
  scale: ({ re, im }: Complex, factor: number): Complex => of(re * factor, im * factor),
  conj,
  abs,
  /** The square of `abs`, which is quicker. */
  absSquared: ({ re, im }: Complex): number => re * re + im * im,
  /** The angle, from -π to π. A negative real number's is π. */
  arg,
  exp,
  /** The principal logarithm, whose imaginary part is `arg`. */
  log,
  /** The root whose real part is not negative. */
  sqrt,
  /** The principal power. Anything to the power 0 is 1. */
  pow,
  /** Reads from an array of real and imaginary parts in turn. `index` counts complex numbers. */
  load: (array: Readonly<Numbers>, index: number): Complex =>
    of(array[2 * index], array[2 * index + 1]),
  /** Writes to an array of real and imaginary parts in turn. `index` counts complex numbers. */
  store(array: Numbers, index: number, { re, im }: Complex): void {
    array[2 * index] = re;
    array[2 * index + 1] = im;
  },
};
