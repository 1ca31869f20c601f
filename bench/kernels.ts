// Ordinary kernels with default settings, but for Mandelbrot's `f32`. peers/ has the same algorithms, written by hand.
import { blockDim, blockIdx, globalIdx, shared, superstep, threadIdx, type f32 } from 'superstep';

/* @kernel */
export function saxpy(a: f32, x: Float32Array, y: Float32Array): void {
  const i = globalIdx.x;
  y[i] = a * x[i] + y[i];
}

/* @kernel */
export function naiveMatmul(a: Float32Array, b: Float32Array, c: Float32Array, n: number): void {
  const { x: column, y: row } = globalIdx;
  let sum = 0;
  for (let k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

const TILE = 16;

/* @kernel block=16x16 */
export function tiledMatmul(a: Float32Array, b: Float32Array, c: Float32Array, n: number): void {
  const left = shared(Float32Array, TILE * TILE);
  const right = shared(Float32Array, TILE * TILE);
  const { x: tx, y: ty } = threadIdx;
  const { x: column, y: row } = globalIdx;
  let sum = 0;
  for (let start = 0; start < n; start += TILE) {
    superstep(() => {
      left[ty * TILE + tx] = a[row * n + start + tx];
      right[ty * TILE + tx] = b[(start + ty) * n + column];
    });
    superstep(() => {
      for (let k = 0; k < TILE; k++) sum += left[ty * TILE + k] * right[k * TILE + tx];
    });
  }
  c[row * n + column] = sum;
}

/* @kernel */
export function stencil(from: Float32Array, to: Float32Array, width: number, height: number): void {
  const { x, y } = globalIdx;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  const i = y * width + x;
  to[i] = 0.2 * (from[i] + from[i - 1] + from[i + 1] + from[i - width] + from[i + width]);
}

/* @kernel f32 */
export function mandelbrot(
  counts: Int32Array,
  size: number,
  limit: number,
  left: f32,
  step: f32,
): void {
  const { x, y } = globalIdx;
  const cr = left + x * step;
  const ci = -1.5 + y * step;
  let [zr, zi, count] = [0, 0, 0];
  while (count < limit && zr * zr + zi * zi <= 4) {
    [zr, zi] = [zr * zr - zi * zi + cr, 2 * zr * zi + ci];
    count++;
  }
  counts[y * size + x] = count;
}

/* @kernel */
export function nBody(bodies: Float32Array, forces: Float32Array, n: number): void {
  const i = globalIdx.x;
  const [x, y, z] = [bodies[4 * i], bodies[4 * i + 1], bodies[4 * i + 2]];
  let [fx, fy, fz] = [0, 0, 0];
  for (let j = 0; j < n; j++) {
    const dx = bodies[4 * j] - x;
    const dy = bodies[4 * j + 1] - y;
    const dz = bodies[4 * j + 2] - z;
    const inverse = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01);
    const pull = bodies[4 * j + 3] * inverse * inverse * inverse;
    fx += dx * pull;
    fy += dy * pull;
    fz += dz * pull;
  }
  forces[3 * i] = fx;
  forces[3 * i + 1] = fy;
  forces[3 * i + 2] = fz;
}

/* @kernel */
export function blockSums(x: Float32Array, sums: Float32Array): void {
  const tile = shared(Float32Array, blockDim.x);
  const t = threadIdx.x;
  superstep(() => {
    tile[t] = globalIdx.x < x.length ? x[globalIdx.x] : 0;
  });
  for (let step = blockDim.x >> 1; step > 0; step >>= 1) {
    superstep(() => {
      if (t < step) tile[t] += tile[t + step];
    });
  }
  if (t === 0) sums[blockIdx.x] = tile[0];
}

/** The normal distribution, by formula 26.2.17 of Abramowitz and Stegun. */
function normal(d: number): number {
  const k = 1 / (1 + 0.2316419 * Math.abs(d));
  const series =
    0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)));
  const tail = 0.3989422804 * Math.exp(-0.5 * d * d) * k * series;
  return d > 0 ? 1 - tail : tail;
}

/* @kernel */
export function blackScholes(
  spots: Float32Array,
  strikes: Float32Array,
  years: Float32Array,
  calls: Float32Array,
  rate: f32,
  volatility: f32,
): void {
  const i = globalIdx.x;
  const spread = volatility * Math.sqrt(years[i]);
  const d =
    (Math.log(spots[i] / strikes[i]) + (rate + 0.5 * volatility * volatility) * years[i]) / spread;
  calls[i] = spots[i] * normal(d) - strikes[i] * Math.exp(-rate * years[i]) * normal(d - spread);
}
