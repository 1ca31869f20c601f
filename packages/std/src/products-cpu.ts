// A matrix product on a CPU. A core holds a few rows of a narrow panel of c in its registers, and goes down a
// copy of b in which that panel's rows are consecutive.
import { blockIdx, globalIdx, threadIdx, type i32, type Vector } from 'superstep';
import { viewOf } from 'superstep/internal';
import type { Batch, KernelFunction } from './batch';
import { LANES } from './cpu';
import type { Elements, Product } from './tiles';

/** Their sums and elements of a, with a row of the panel, take 14 of x86-64's 16 registers. */
const ROWS = 4;
/** A block takes this many rows, which stay in the cache while it goes through several panels. */
const HEIGHT = 16 * ROWS;
const PANELS = 8;

type Reals = Float32Array | Float64Array;

/* @kernel block=8 targets=wasm+js unchecked wraps */
function packPanels(b: Elements, panels: Reals, n: i32, k: i32): void {
  const start: i32 = blockIdx.x * k * LANES + threadIdx.x;
  for (let i = 0; i < k; i++)
    panels[(start + i * LANES) | 0] = globalIdx.x < n ? b[(i * n + globalIdx.x) | 0] : 0;
}

/* @kernel targets=wasm+js unchecked wraps */
function widenHalves(x: Float16Array, out: Float32Array): void {
  out[globalIdx.x] = x[globalIdx.x];
}

function multiplyPanels({ a, b, c, m, n, k }: Product<Reals, Elements>): void {
  const top: i32 = blockIdx.y * HEIGHT;
  const first: i32 = blockIdx.x * PANELS;
  for (let panel = first; panel < Math.min(first + PANELS, Math.ceil(n / LANES)); panel++) {
    const column: i32 = panel * LANES + threadIdx.x;
    for (let row = top; row < Math.min(top + HEIGHT, m); row += ROWS) {
      const each = (visit: (line: i32) => void): void => {
        /* @unroll */
        for (let line = 0; line < ROWS; line++) visit(line);
      };
      const sums = new Array<number>(ROWS).fill(0);
      // Past the last row, that one is computed again.
      const startOf = (line: i32): i32 => (Math.min(row + line, m - 1) * k) | 0;
      const starts = [startOf(0), startOf(1), startOf(2), startOf(3)];
      let at: i32 = panel * k * LANES + threadIdx.x;
      for (let i = 0; i < k; i++, at += LANES) {
        const right = b[at];
        each((line) => (sums[line] += a[(starts[line] + i) | 0] * right));
      }
      each((line) => {
        if (row + line < m && column < n) c[((row + line) * n + column) | 0] = sums[line];
      });
    }
  }
}

/* @kernel block=8 targets=wasm+js unchecked wraps */
function multiplySingles<Output extends Float16Array | Float32Array>(
  product: Product<Float32Array, Output>,
): void {
  multiplyPanels(product);
}

/* @kernel block=8 targets=wasm+js unchecked wraps */
function multiplyDoubles(product: Product<Float64Array, Float64Array>): void {
  multiplyPanels(product);
}

export const ON_CPU = { f16: multiplySingles, f32: multiplySingles, f64: multiplyDoubles };

export function multiplyOnCpu(
  batch: Batch,
  kernel: KernelFunction,
  product: Product<Vector, Vector>,
): void {
  const { m, n, k } = product;
  const { type } = viewOf(product.a)!;
  const panels = Math.ceil(n / LANES);
  const a = type === 'f16' ? batch.blank('f32', m * k) : product.a;
  const b = batch.blank(type === 'f64' ? type : 'f32', panels * LANES * k);
  if (type === 'f16') batch.launch(widenHalves, { threads: m * k }, product.a, a);
  batch.launch(packPanels, { grid: panels }, product.b, b, n, k);
  batch.launch(
    kernel,
    { grid: [Math.ceil(panels / PANELS), Math.ceil(m / HEIGHT)] },
    { ...product, a, b },
  );
}
