import { blockDim, blockIdx, globalIdx, shared, threadIdx, type i32 } from 'superstep';
import { blockReduce } from './block';
import { Call } from './call';
import { isCpu, LANES } from './cpu';
import { FLOATS, type Data, type Floats, type Like } from './operands';
import type { MatrixOptions } from './transpose';

type Elements = Float16Array | Float32Array | Float64Array;

/** A row of doubles this short has one thread. */
const SHORT = 32;
const MOST_THREADS = 256;
/** The packets that a thread holds. */
const [FEW, MANY] = [4, 16];
/** A shorter row would leave most of a warp's packets empty. */
const LEAST_HELD = 256;

/** It passes over a NaN, which spoils the sum anyway. */
const larger = (a: number, b: number): number => (b > a ? b : a);

function normaliseRow(x: Elements, out: Elements, columns: i32): void {
  const start = globalIdx.x * columns;
  let top = -Infinity;
  for (let j = 0; j < columns; j++) top = Math.max(top, x[start + j]);
  let total = 0;
  for (let j = 0; j < columns; j++) total += Math.exp(x[start + j] - top);
  const scale = 1 / total;
  for (let j = 0; j < columns; j++) out[start + j] = Math.exp(x[start + j] - top) * scale;
}

/* @kernel unchecked wraps */
function softmaxRows<Type extends Elements>(x: Type, out: Type, columns: i32): void {
  normaliseRow(x, out, columns);
}

/* @kernel unchecked wraps */
function softmaxInPlace<Type extends Elements>(x: Type, columns: i32): void {
  normaliseRow(x, x, columns);
}

/** A block has a row, and holds all of it in packets of four. On WebGPU that is twice as fast as the schedule. */
function holdRow(x: Float32Array, out: Float32Array, columns: i32, packets: number): void {
  const start: i32 = blockIdx.x * columns;
  const each = (visit: (index: i32, slot: i32) => void): void => {
    /* @unroll */
    for (let packet = 0; packet < packets; packet++) {
      for (let lane = 0; lane < 4; lane++) {
        const column: i32 = (packet * blockDim.x + threadIdx.x) * 4 + lane;
        if (column < columns) visit(start + column, (4 * packet + lane) | 0);
      }
    }
  };
  const values = new Float32Array(4 * packets);
  each((index, slot) => (values[slot] = x[index]));
  const scratch = shared(Float32Array, blockDim.x);
  let top = -Infinity;
  each((_, slot) => (top = larger(top, values[slot])));
  top = blockReduce(scratch, top, larger);
  let total = 0;
  each((_, slot) => (total += values[slot] = Math.exp(values[slot] - top)));
  const scale = 1 / blockReduce(scratch, total);
  each((index, slot) => (out[index] = values[slot] * scale));
}

/* @kernel unchecked targets=-wasm-js wraps */
function holdFew(x: Float32Array, out: Float32Array, columns: i32): void {
  holdRow(x, out, columns, FEW);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function holdMany(x: Float32Array, out: Float32Array, columns: i32): void {
  holdRow(x, out, columns, MANY);
}

/** A schedule would keep the order of a sum of doubles, so here a block shares a row. */
/* @kernel unchecked wraps */
function softmaxOfDoubles(
  x: Float64Array,
  out: Float64Array,
  columns: i32,
  inPlace: boolean,
): void {
  const scratch = shared(Float64Array, blockDim.x);
  const first: i32 = blockIdx.x * columns + threadIdx.x;
  const count = Math.ceil((columns - threadIdx.x) / blockDim.x);
  const at = (round: i32): i32 => (first + round * blockDim.x) | 0;
  const input = (round: i32): number => (inPlace ? out[at(round)] : x[at(round)]);
  let top = -Infinity;
  for (let j = 0; j < count; j++) top = larger(top, input(j));
  top = blockReduce(scratch, top, larger);
  let total = 0;
  for (let j = 0; j < count; j++) total += Math.exp(input(j) - top);
  total = blockReduce(scratch, total);
  for (let j = 0; j < count; j++) out[at(j)] = Math.exp(input(j) - top) / total;
}

/** Turns each row into `Math.exp(x - max) / sum`. `out` may be `x`. */
export async function softmax<Type extends Floats>(
  x: Data<Type>,
  out: Like<Type>,
  options: MatrixOptions,
): Promise<void> {
  const call = new Call('softmax', options, ['rows', 'columns']);
  const input = call.array('x', x, 'reads', FLOATS);
  const output = call.array('out', out, 'replaces', input);
  const [rows, columns] = [call.size('rows'), call.size('columns')];
  for (const one of [input, output]) call.checkLength(one, rows * columns, 'rows × columns');
  call.computesWith(input);
  return call.run(
    (batch) => {
      const onCpu = isCpu(batch.device);
      const inPlace = input.isSame(output);
      const args = [inPlace ? batch.scratch(input.type, 0) : input.vector, output.vector, columns];
      const filling = Math.min(
        Math.max(2 ** Math.ceil(Math.log2(columns / (4 * FEW))), 32),
        MOST_THREADS,
      );
      const [blocks, threads] = [
        { grid: rows, block: onCpu ? LANES : filling },
        { threads: columns && rows },
      ];
      const holds = (packets: number): boolean =>
        !onCpu && input.type === 'f32' && columns >= LEAST_HELD && columns <= 4 * packets * filling;
      if (input.type === 'f64' && columns > SHORT)
        batch.launch(softmaxOfDoubles, blocks, ...args, inPlace);
      else if (inPlace) batch.launch(softmaxInPlace, threads, output.vector, columns);
      else if (holds(MANY)) batch.launch(holds(FEW) ? holdFew : holdMany, blocks, ...args);
      else batch.launch(softmaxRows, threads, ...args);
    },
    { inPlace: [input, output] },
  );
}
