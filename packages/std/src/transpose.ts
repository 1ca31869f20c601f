import { blockIdx, globalIdx, type i32, type TypedArray } from 'superstep';
import { Call, type CallOptions } from './call';
import { isCpu } from './cpu';
import type { Data, Like } from './operands';

/** The shape of a row-major matrix. */
export interface MatrixOptions extends CallOptions {
  rows: number;
  columns: number;
}

type Parts = Uint8Array | Uint16Array | Uint32Array;

const SIDE = 64;
/** With fewer rows or columns, a GPU's tile would be nearly empty. */
const LEAST_TILED = 16;

/* @kernel unchecked targets=-wasm-js wraps */
function transposeElements<T extends Parts | BigUint64Array>(
  x: T,
  out: T,
  rows: i32,
  columns: i32,
): void {
  const { x: column, y: row } = globalIdx;
  out[column * rows + row] = x[row * columns + column];
}

/* @kernel unchecked targets=-wasm-js wraps schedule=off */
function transposeThin<T extends Parts>(x: T, out: T, rows: i32, columns: i32, parts: i32): void {
  const i = globalIdx.x;
  const from: i32 = (i % rows) * columns + Math.floor(i / rows);
  for (let part = 0; part < parts; part++) out[i * parts + part] = x[from * parts + part];
}

/** A tile of both arrays stays in a CPU's cache. */
/* @kernel block=1 targets=wasm+js unchecked wraps */
function transposeInCache<T extends Parts>(
  x: T,
  out: T,
  rows: i32,
  columns: i32,
  parts: i32,
): void {
  const down = Math.ceil(rows / SIDE);
  const top: i32 = (blockIdx.x % down) * SIDE;
  const left: i32 = Math.floor(blockIdx.x / down) * SIDE;
  const [bottom, right]: [i32, i32] = [Math.min(top + SIDE, rows), Math.min(left + SIDE, columns)];
  // Rows that are a power of two apart compete for a few lines of the cache, so only eight are read at a time.
  for (let first = top; first < bottom; first += 8) {
    const end: i32 = Math.min(first + 8, bottom);
    for (let column = left; column < right; column++)
      for (let row = first; row < end; row++)
        out[((column * rows + row) * parts + blockIdx.y) | 0] =
          x[((row * columns + column) * parts + blockIdx.y) | 0];
  }
}

/** `x` has `rows` and `columns`, and `out` gets them the other way round. */
export async function transpose<Type extends TypedArray>(
  x: Data<Type>,
  out: Like<Type>,
  options: MatrixOptions,
): Promise<void> {
  const call = new Call('transpose', options, ['rows', 'columns']);
  const input = call.array('x', x, 'reads');
  const output = call.array('out', out, 'replaces', input);
  const [rows, columns] = [call.size('rows'), call.size('columns')];
  for (const one of [input, output]) call.checkLength(one, rows * columns, 'rows × columns');
  call.checkParts(input, input.parts);
  return call.run((batch) => {
    const args = [input.as(), output.as(), rows, columns, input.parts];
    const grid = [Math.ceil(rows / SIDE) * Math.ceil(columns / SIDE), input.parts] as const;
    if (isCpu(batch.device)) batch.launch(transposeInCache, { grid }, ...args);
    else if (Math.min(rows, columns) < LEAST_TILED)
      batch.launch(transposeThin, { threads: input.length }, ...args);
    else {
      const bits = [input, output].map((one) => one.as(one.parts > 1 ? 'u64' : one.partType));
      batch.launch(transposeElements, { threads: [columns, rows] }, ...bits, rows, columns);
    }
  });
}
