// The kernels of a matrix product, and the choice among them.
import { globalIdx, type Device, type i32, type Vector } from 'superstep';
import { reinterpret } from 'superstep/internal';
import type { Batch, KernelFunction } from './batch';
import { isCpu } from './cpu';
import type { ElementType } from './operands';
import { multiplyOnCpu, ON_CPU } from './products-cpu';
import { ON_CUDA } from './products-cuda';
import { multiplyInThreads } from './thread-tiles';
import type { Product, Tile } from './tiles';
import { fillWithWholes, isGpu, tuned } from './tuning';

type Sums = Float16Array | Float32Array;
type Doubles = Product<Float64Array, Float64Array>;

const SMALL = { rows: 64, columns: 64, depth: 16, down: 4, across: 4, stages: 1 };
const LARGE = { rows: 128, columns: 128, depth: 16, down: 8, across: 8, stages: 1 };

/* @kernel block=256 unchecked f32 targets=-wasm-js wraps */
function smallSingles(product: Product<Float32Array, Float32Array>): void {
  multiplyInThreads(product, Float32Array, SMALL);
}

/* @kernel block=256 unchecked f32 targets=-wasm-js wraps */
function largeSingles(product: Product<Float32Array, Float32Array>): void {
  multiplyInThreads(product, Float32Array, LARGE);
}

/* @kernel block=256 unchecked f32 targets=-wasm-js wraps */
function smallHalves<Output extends Sums>(product: Product<Float16Array, Output>): void {
  multiplyInThreads(product, Float32Array, SMALL);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function smallDoubles(product: Doubles): void {
  multiplyInThreads(product, Float64Array, SMALL);
}

function multiplyOne({ a, b, c, n, k }: Doubles | Product<Sums, Sums>): void {
  const [row, column] = [Math.floor(globalIdx.x / n), globalIdx.x % n];
  const start: i32 = row * k;
  let sum = 0;
  for (let i = 0; i < k; i++) sum += a[start + i] * b[i * n + column];
  c[globalIdx.x] = sum;
}

/* @kernel unchecked wraps */
function thin<Type extends Float32Array | Float64Array>(product: Product<Type, Type>): void {
  multiplyOne(product as Doubles);
}

/* @kernel unchecked wraps */
function thinHalves<Output extends Sums>(product: Product<Float16Array, Output>): void {
  multiplyOne(product);
}

/** With no tile, it has a thread for each element. */
export interface Variant {
  kernel: KernelFunction;
  tile?: Tile;
  /** It takes b as `packPanels` lays it out. */
  packed?: boolean;
}

export type Float = keyof typeof ON_CUDA;

const PORTABLE: Record<Float, Record<string, Variant>> = {
  f16: { small: { kernel: smallHalves, tile: SMALL } },
  f32: {
    small: { kernel: smallSingles, tile: SMALL },
    large: { kernel: largeSingles, tile: LARGE },
  },
  f64: { small: { kernel: smallDoubles, tile: SMALL } },
};

/** With fewer rows or columns, a tile would be nearly empty. */
const LEAST_TILED = 8;
/** So many terms may be added plainly. */
const MOST_PLAIN = 4096;
/** Up to so many results, larger tiles would leave most of a GPU idle. */
const FEW_RESULTS = 512 * 512;
/** From this many multiplications, the choice of kernel is worth measuring. */
const TUNED_WORK = 2 ** 26;

export function issueProduct(
  batch: Batch,
  { kernel, tile, packed }: Variant,
  product: Product<Vector, Vector>,
): void {
  if (packed) return multiplyOnCpu(batch, kernel, product);
  const { m, n } = product;
  const shape = tile
    ? { grid: Math.ceil(m / tile.rows) * Math.ceil(n / tile.columns) }
    : { threads: m * n };
  batch.launch(kernel, shape, product);
}

export const variantsOn = (device: Device, type: Float): Record<string, Variant> =>
  isCpu(device)
    ? { small: { kernel: ON_CPU[type], packed: true } }
    : { ...PORTABLE[type], ...(device.backend === 'cuda' && ON_CUDA[type]) };

export function chooseProduct(
  device: Device,
  type: Float,
  output: ElementType,
  { m, n, k }: Record<'m' | 'n' | 'k', number>,
): Variant | Promise<Variant> {
  if (Math.min(m, n) < LEAST_TILED) return { kernel: type === 'f16' ? thinHalves : thin };
  // Its schedules keep a long sum accurate, and share it among threads.
  if (type === 'f32' && k > MOST_PLAIN && m * n <= FEW_RESULTS && !isCpu(device))
    return { kernel: thin };
  const variants = variantsOn(device, type);
  if (!isGpu(device) || m * n * k < TUNED_WORK || Object.keys(variants).length === 1)
    return variants.small;
  // What matters is how well the tiles fill the device, so the trial is a square of about the same area.
  const side = 2 ** Math.min(Math.max(Math.round(Math.log2(m * n) / 2), 7), 12);
  const depth = device.kind === 'discrete' ? 2048 : 256;
  return tuned(`matmul ${type} ${output} ${side}`, device, variants, (hold) => {
    const [a, b, c] = [
      hold(type, side * depth),
      hold(type, side * depth),
      hold(output, side * side),
    ];
    return {
      result: reinterpret(c, 'u32'),
      reset: (batch) => [a, b, c].forEach((x, seed) => fillWithWholes(batch, x, seed)),
      run: (batch, variant) =>
        issueProduct(batch, variant, { a, b, c, m: side, n: side, k: depth }),
    };
  });
}
