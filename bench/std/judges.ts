// Each throws unless a result agrees with plain JavaScript, which works in doubles.
import { WrongResult } from '../errors';

export type Floats = Float32Array | Float64Array;

/**
 * For data from -1 to 1, as a share of the root of the number of terms. That of f32 is too tight
 * for TF32 to pass.
 */
const MATMUL_ERRORS = { f16: 2e-3, f32: 3e-5, f64: 1e-12 };

export type Precision = keyof typeof MATMUL_ERRORS;

export const matmulTolerance = (precision: Precision, n: number): number =>
  MATMUL_ERRORS[precision] * Math.sqrt(n);

/** The data has a mean of zero, so that sums stay small, and a few lost terms show. */
const sumTolerance = (length: number): number => 3e-4 * Math.sqrt(length);

function expectNear(found: number, expected: number, tolerance: number, index: number): void {
  if (!(Math.abs(found - expected) <= tolerance))
    throw new WrongResult(`Element ${index} is ${found}, not ${expected}.`);
}

/** Spread over all rows, the first and the last included. */
const sampleOf = (rows: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => Math.round((i * (rows - 1)) / (count - 1)));

export function judgeSum(x: Float32Array, found: number): void {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i];
  if (!(Math.abs(found - total) <= sumTolerance(x.length)))
    throw new WrongResult(`The sum is ${found}, not ${total}.`);
}

/** An inclusive scan. */
export function judgeScan(x: Float32Array, out: Float32Array): void {
  const tolerance = sumTolerance(x.length);
  let total = 0;
  for (let i = 0; i < x.length; i++) expectNear(out[i], (total += x[i]), tolerance, i);
}

/** The same for any order. Keys are scrambled first, so that two errors do not cancel. */
function checksum(keys: Uint32Array): number {
  let total = 0;
  for (let i = 0; i < keys.length; i++) {
    const mixed = Math.imul(keys[i] ^ (keys[i] >>> 16), 0x85ebca6b);
    total = (total + (mixed ^ (mixed >>> 13))) | 0;
  }
  return total;
}

export function judgeSort(keys: Uint32Array, sorted: Uint32Array): void {
  for (let i = 1; i < sorted.length; i++)
    if (sorted[i - 1] > sorted[i]) throw new WrongResult(`Key ${i} is out of order.`);
  if (checksum(keys) !== checksum(sorted)) throw new WrongResult('The keys have changed.');
}

export function judgeTranspose(x: Float32Array, out: Float32Array, n: number): void {
  for (const row of sampleOf(n, 200))
    for (let i = 0; i < n; i++) expectNear(out[row * n + i], x[i * n + row], 0, row * n + i);
}

export function judgeSoftmax(x: Float32Array, out: Float32Array, columns: number): void {
  for (const row of sampleOf(x.length / columns, 200)) {
    const start = row * columns;
    const powers = Array.from(x.subarray(start, start + columns), Math.exp);
    const total = powers.reduce((sum, power) => sum + power);
    powers.forEach((power, i) =>
      expectNear(out[start + i], power / total, 1e-4 / columns, start + i),
    );
  }
}

/** For data from 0 up to 1. */
export function judgeHistogram(x: Float32Array, counts: Uint32Array): void {
  const expected = new Uint32Array(counts.length);
  for (let i = 0; i < x.length; i++) expected[Math.floor(x[i] * counts.length)]++;
  expected.forEach((count, bin) => expectNear(counts[bin], count, 0, bin));
}

export function judgeMatmul(a: Floats, b: Floats, c: Floats, precision: Precision): void {
  const n = Math.sqrt(c.length);
  const tolerance = matmulTolerance(precision, n);
  for (const row of sampleOf(n, 12)) {
    const expected = new Float64Array(n);
    for (let k = 0; k < n; k++) {
      const factor = a[row * n + k];
      for (let i = 0; i < n; i++) expected[i] += factor * b[k * n + i];
    }
    expected.forEach((value, i) => expectNear(c[row * n + i], value, tolerance, row * n + i));
  }
}
