import { blockDim, blockIdx, globalIdx, shared, threadIdx, type i32 } from 'superstep';
import { blockReduce, type BlockOperator } from './block';
import { Call } from './call';
import { isCpu, LANES } from './cpu';
import { FLOATS, type Data, type Floats, type Like } from './operands';
import type { MatrixOptions } from './transpose';

type Elements = Float16Array | Float32Array | Float64Array;

interface Rows<Type> {
  x: Type;
  out: Type;
  columns: i32;
  /** The input is in `out`. */
  inPlace: boolean;
}

/** A row this short has one thread. */
const SHORT = 32;
const MOST_THREADS = 256;
/** The packets of four elements that a thread holds. */
const [FEW, MANY] = [4, 16];

/** It passes over a NaN, which spoils the sum anyway. */
const larger = (a: number, b: number): number => (b > a ? b : a);
const add = (a: number, b: number): number => a + b;

/** A block has a row, and holds all of it. */
function holdRow({ x, out, columns, inPlace }: Rows<Float32Array>, packets: number): void {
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
  if (inPlace) each((index, slot) => (values[slot] = out[index]));
  else each((index, slot) => (values[slot] = x[index]));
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
function holdFew(rows: Rows<Float32Array>): void {
  holdRow(rows, FEW);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function holdMany(rows: Rows<Float32Array>): void {
  holdRow(rows, MANY);
}

/** Reads the row three times. This thread has every `step`th column from `first`. */
function readRow(
  { x, out, columns, inPlace }: Rows<Elements>,
  start: i32,
  first: i32,
  step: i32,
  combine: (value: number, operator: BlockOperator) => number,
): void {
  const count = Math.ceil((columns - first) / step);
  const each = (visit: (value: number, index: i32) => void): void => {
    for (let i = 0; i < count; i++) {
      const index: i32 = start + first + i * step;
      visit(inPlace ? out[index] : x[index], index);
    }
  };
  let top = -Infinity;
  each((value) => (top = larger(top, value)));
  top = combine(top, larger);
  let total = 0;
  each((value) => (total += Math.exp(value - top)));
  total = combine(total, add);
  each((value, index) => (out[index] = Math.exp(value - top) / total));
}

/* @kernel unchecked wraps */
function rowPerThread<Type extends Elements>(rows: Rows<Type>): void {
  readRow(rows, (globalIdx.x * rows.columns) | 0, 0, 1, (value) => value);
}

function shareRow(rows: Rows<Elements>, scratch: Float32Array | Float64Array): void {
  readRow(rows, (blockIdx.x * rows.columns) | 0, threadIdx.x, blockDim.x, (value, operator) =>
    blockReduce(scratch, value, operator),
  );
}

/* @kernel unchecked wraps */
function rowOfSingles<Type extends Float16Array | Float32Array>(rows: Rows<Type>): void {
  shareRow(rows, shared(Float32Array, blockDim.x));
}

/* @kernel unchecked wraps */
function rowOfDoubles(rows: Rows<Float64Array>): void {
  shareRow(rows, shared(Float64Array, blockDim.x));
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
      const { type } = input;
      const inPlace = input.isSame(output);
      const given = {
        x: inPlace ? batch.scratch(type, 0) : input.vector,
        out: output.vector,
        columns,
        inPlace,
      };
      if (columns <= SHORT) return batch.launch(rowPerThread, { threads: columns && rows }, given);
      const onCpu = isCpu(batch.device);
      const block = onCpu
        ? LANES
        : Math.min(Math.max(2 ** Math.ceil(Math.log2(columns / (4 * FEW))), 32), MOST_THREADS);
      const holds = (packets: number): boolean =>
        !onCpu && type === 'f32' && columns <= 4 * packets * block;
      const reading = type === 'f64' ? rowOfDoubles : rowOfSingles;
      batch.launch(
        holds(FEW) ? holdFew : holds(MANY) ? holdMany : reading,
        { grid: rows, block },
        given,
      );
    },
    { inPlace: [input, output] },
  );
}
