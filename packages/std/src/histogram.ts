// A device estimates each value's bin. Near an edge it compares the value with edges that the host has worked
// out, so that the counts are those of the formula in doubles.
import { atomic, barrier, shared, threadIdx, Vector, type i32 } from 'superstep';
import { show } from 'superstep/internal';
import { Call, clear, type CallOptions } from './call';
import { chunksOf, eachInChunk, THREADS } from './chunks';
import { CPU_CHUNKS, eachInOrder, isCpu } from './cpu';
import { NUMBERS, type Data, type ElementType, type Numbers } from './operands';

/** The range that the bins share equally. Without it, an integer is the number of its bin. */
export interface HistogramOptions extends CallOptions {
  min?: number | undefined;
  max?: number | undefined;
}

/** Up to this many bins, a block counts in shared memory first. */
const SHARED_BINS = 2048;

interface Bins {
  tiles: i32;
  /** The estimate is `(value - origin) * scale`. It is sure if it is within `sure` of a bin's middle. */
  origin: number;
  scale: number;
  sure: number;
}

type Edges = Int32Array | Uint32Array | Float32Array | Float64Array;

/** `edges` has the least value of each bin from the first that is used on, and then the greatest of the last. */
function count(
  x: ArrayLike<number>,
  edges: Edges,
  counts: Uint32Array,
  { tiles, origin, scale, sure }: Bins,
  threads: number,
): void {
  const bins = edges.length - 1;
  const [least, greatest] = [edges[0], edges[bins]];
  const each = (visit: (index: i32) => void): void =>
    threads === 1 ? eachInOrder(x.length, tiles, visit) : eachInChunk(x.length, tiles, visit);
  const tally = (into: Uint32Array): void =>
    each((i) => {
      const value = x[i];
      if (value >= least && value <= greatest) {
        const estimate = (value - origin) * scale;
        const whole = Math.floor(estimate);
        let bin = 0;
        if (Math.abs(estimate - whole - 0.5) < sure) bin = whole | 0;
        else {
          /* @unroll 1 */
          for (let step = 1 << (31 - Math.clz32(bins)); step > 0; step >>= 1)
            if (bin + step < bins && edges[bin + step] <= value) bin += step;
        }
        atomic.add(into, bin, 1);
      }
    });
  const own = shared(Uint32Array, SHARED_BINS);
  if (bins > SHARED_BINS) return tally(counts);
  tally(own);
  barrier();
  for (let bin = threadIdx.x; bin < bins; bin += threads)
    if (own[bin] > 0) atomic.add(counts, bin, own[bin]);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function countNarrow(
  x: Int8Array | Uint8Array | Int16Array | Uint16Array | Float16Array,
  edges: Float32Array,
  counts: Uint32Array,
  bins: Bins,
): void {
  count(x, edges, counts, bins, THREADS);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function countWide<T extends Edges>(x: T, edges: T, counts: Uint32Array, bins: Bins): void {
  count(x, edges, counts, bins, THREADS);
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
function countNarrowInOrder(
  x: Int8Array | Uint8Array | Int16Array | Uint16Array | Float16Array,
  edges: Float32Array,
  counts: Uint32Array,
  bins: Bins,
): void {
  count(x, edges, counts, bins, 1);
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
function countWideInOrder<T extends Edges>(x: T, edges: T, counts: Uint32Array, bins: Bins): void {
  count(x, edges, counts, bins, 1);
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
    const onCpu = isCpu(batch.device);
    const { grid, tiles } = chunksOf(input.length, Infinity, onCpu ? CPU_CHUNKS : undefined);
    const [narrow, wide] = onCpu
      ? [countNarrowInOrder, countWideInOrder]
      : [countNarrow, countWide];
    const estimate = { tiles, origin, scale, sure: isSafe ? 0.5 - error : 0 };
    const values = input.type === 'u8c' ? input.as() : input.vector;
    batch.launch(input.size < 4 ? narrow : wide, { grid }, values, edges, output.as(), estimate);
  });
}
