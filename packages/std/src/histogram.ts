// A device estimates each value's bin. Near an edge it compares the value with edges that the host has worked
// out, so that the counts are those of the formula in doubles.
import { atomic, barrier, globalIdx, shared, threadIdx, Vector, type i32 } from 'superstep';
import { show } from 'superstep/internal';
import { Call, clear, type CallOptions } from './call';
import { chunksOf, eachInChunk, THREADS } from './chunks';
import { isCpu } from './cpu';
import { NUMBERS, type Data, type ElementType, type Numbers } from './operands';

/** The range that the bins share equally. Without it, an integer is the number of its bin. */
export interface HistogramOptions extends CallOptions {
  min?: number | undefined;
  max?: number | undefined;
}

/** Up to this many bins, a GPU's blocks count whole chunks, which is up to twice as fast as the schedule. */
const SHARED_BINS = 2048;

type Narrow = Int8Array | Uint8Array | Int16Array | Uint16Array | Float16Array;
/** The least value of each bin from the first that is used on, and then the greatest of the last. */
type Edges = Int32Array | Uint32Array | Float32Array | Float64Array;

/** It is `(value - origin) * scale`, and is sure if it is within `sure` of a bin's middle. */
interface Estimate {
  origin: number;
  scale: number;
  sure: number;
}

function count(
  value: number,
  edges: Edges,
  counts: Uint32Array,
  { origin, scale, sure }: Estimate,
): void {
  const bins = edges.length - 1;
  if (!(value >= edges[0] && value <= edges[bins])) return;
  const estimate = (value - origin) * scale;
  const whole = Math.floor(estimate);
  let bin = 0;
  if (Math.abs(estimate - whole - 0.5) < sure) bin = whole | 0;
  else {
    /* @unroll 1 */
    for (let step = 1 << (31 - Math.clz32(bins)); step > 0; step >>= 1)
      if (bin + step < bins && edges[bin + step] <= value) bin += step;
  }
  atomic.add(counts, bin, 1);
}

/* @kernel unchecked wraps */
function countNarrow(
  x: Narrow,
  edges: Float32Array,
  counts: Uint32Array,
  estimate: Estimate,
): void {
  count(x[globalIdx.x], edges, counts, estimate);
}

/* @kernel unchecked wraps */
function countWide<T extends Edges>(x: T, edges: T, counts: Uint32Array, estimate: Estimate): void {
  count(x[globalIdx.x], edges, counts, estimate);
}

function countChunk(
  x: ArrayLike<number>,
  edges: Edges,
  counts: Uint32Array,
  estimate: Estimate,
  tiles: i32,
): void {
  const own = shared(Uint32Array, SHARED_BINS);
  eachInChunk(x.length, tiles, (i) => count(x[i], edges, own, estimate));
  barrier();
  for (let bin = threadIdx.x; bin < edges.length - 1; bin += THREADS)
    if (own[bin] > 0) atomic.add(counts, bin, own[bin]);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function countNarrowChunks(
  x: Narrow,
  edges: Float32Array,
  counts: Uint32Array,
  estimate: Estimate,
  tiles: i32,
): void {
  countChunk(x, edges, counts, estimate, tiles);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function countWideChunks<T extends Edges>(
  x: T,
  edges: T,
  counts: Uint32Array,
  estimate: Estimate,
  tiles: i32,
): void {
  countChunk(x, edges, counts, estimate, tiles);
}

/** Values of a type, as whole numbers in their order. */
interface Line {
  ends: [bigint, bigint];
  valueAt(place: bigint): number;
  near(value: number): bigint;
}

function floatLine(Floats: typeof Float32Array | typeof Float64Array): Line {
  const float = new Floats(1);
  const bits =
    Floats === Float64Array ? new BigUint64Array(float.buffer) : new Uint32Array(float.buffer);
  const near = (value: number): bigint => {
    float[0] = Math.abs(value);
    return value < 0 ? -BigInt(bits[0]) : BigInt(bits[0]);
  };
  const valueAt = (place: bigint): number => {
    const size = place < 0n ? -place : place;
    bits[0] = bits instanceof Uint32Array ? Number(size) : size;
    return place < 0n ? -float[0] : float[0];
  };
  return { ends: [near(-Infinity), near(Infinity)], valueAt, near };
}

function lineOf(type: ElementType): Line {
  if (type[0] === 'f') return floatLine(type === 'f64' ? Float64Array : Float32Array);
  const first = type === 'i32' ? -(2n ** 31n) : 0n;
  return {
    ends: [first, first + 2n ** 32n - 1n],
    valueAt: Number,
    near: (value) => BigInt(Math.round(value)),
  };
}

/** The first place whose value passes a test that all later ones pass. It is past the end if there is none. */
function firstPassing(
  { ends, valueAt, near }: Line,
  guess: number,
  passes: (value: number) => boolean,
): bigint {
  const test = (place: bigint): boolean =>
    place > ends[1] || (place >= ends[0] && passes(valueAt(place)));
  let [low, high] = [near(guess) - 1n, near(guess)];
  for (let step = 1n; test(low); step *= 2n) [low, high] = [low - step, low];
  for (let step = 1n; !test(high); step *= 2n) [low, high] = [high, high + step];
  while (high - low > 1n) {
    const middle = (low + high) >> 1n;
    if (test(middle)) high = middle;
    else low = middle;
  }
  return high;
}

const CLASSES = { i32: Int32Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array };

/** Undefined if the type has no value in the range. The bins that it cannot reach are left off the end. */
function edgesFor(
  type: keyof typeof CLASSES,
  bins: number,
  min: number,
  max: number,
  top: number,
): Edges | undefined {
  const line = lineOf(type);
  const last = firstPassing(line, top, (value) => value > top) - 1n;
  const edges: number[] = [];
  for (let bin = 0; bin < bins; bin++) {
    const reaches = (value: number): boolean =>
      value >= min && Math.floor(((value - min) / (max - min)) * bins) >= bin;
    const place = firstPassing(line, min + (bin / bins) * (max - min), reaches);
    if (place > last) break;
    edges.push(line.valueAt(place));
  }
  return edges.length > 0 ? CLASSES[type].from([...edges, line.valueAt(last)]) : undefined;
}

/** Edges take longer to work out and to upload than a large array takes to count, so the last are kept. */
let latest: { key: string; edges?: Vector } | undefined;

function keptEdges(...given: Parameters<typeof edgesFor>): Vector | undefined {
  const key = given.join();
  if (latest?.key === key) return latest.edges;
  const edges = edgesFor(...given);
  latest?.edges?.dispose();
  return (latest = { key, edges: edges && (Vector.from(edges) as Vector) }).edges;
}

/** Puts in `counts[b]` how many elements have `Math.floor(((x - min) / (max - min)) * counts.length) === b`. */
export async function histogram(
  x: Data<Numbers>,
  counts: Data<Uint32Array | Int32Array>,
  options?: HistogramOptions,
): Promise<void> {
  const call = new Call('histogram', options, ['min', 'max']);
  const input = call.array('x', x, 'reads', NUMBERS);
  const output = call.array('counts', counts, 'replaces', ['u32', 'i32']);
  const bins = output.length;
  const ranged =
    input.type[0] === 'f' || call.options.min !== undefined || call.options.max !== undefined;
  const { min = NaN, max = NaN } = ranged ? call.options : { min: 0, max: bins };
  if (
    ranged &&
    !(Number.isFinite(min) && Number.isFinite(max) && min < max && Number.isFinite(max - min))
  ) {
    const given = [call.options.min, call.options.max].map(show).join(' and ');
    throw call.invalid(
      `the options min and max must be finite numbers, with min below max by a finite amount, but are ${given}.`,
    );
  }
  call.computesWith(input);
  const type = (input.size < 4 ? 'f32' : input.type) as keyof typeof CLASSES;
  // With no range, the formula in doubles could put a whole number just below its own bin.
  const shift = ranged ? 0 : 0.5;
  const [origin, scale] = [min - shift, bins / (max - min)];
  // Each of the estimate's roundings is within this share of the largest value.
  const error =
    (type === 'f64' ? 2 ** -49 : 2 ** -20) * Math.max(Math.abs(min), Math.abs(max), 1e-30) * scale;
  const isSafe = [scale, 1 / scale, max - min].every((size) => size < 1e30);
  return call.run((batch) => {
    batch.launch(clear, { threads: bins }, output.as());
    const edges = keptEdges(type, bins, origin, max - shift, ranged ? max : max - 1);
    if (!edges) return;
    const estimate = { origin, scale, sure: isSafe ? 0.5 - error : 0 };
    const args = [input.type === 'u8c' ? input.as() : input.vector, edges, output.as(), estimate];
    const [plain, inChunks] =
      input.size < 4 ? [countNarrow, countNarrowChunks] : [countWide, countWideChunks];
    if (isCpu(batch.device) || bins > SHARED_BINS)
      return batch.launch(plain, { threads: input.length }, ...args);
    const { grid, tiles } = chunksOf(input.length);
    batch.launch(inChunks, { grid }, ...args, tiles);
  });
}
