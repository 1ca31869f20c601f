import {
  blockIdx,
  globalIdx,
  shared,
  superstep,
  threadIdx,
  type i32,
  type TypedArray,
} from 'superstep';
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
/** The rows of a tile that a block moves at once. */
const AT_ONCE = 4;
/** With fewer rows or columns, a tile would be nearly empty. */
const LEAST_TILED = 16;

/** Turning each row's columns over by the row's number puts a column in all banks of shared memory. */
const slotOf = (row: i32, column: i32): i32 => row * SIDE + (column ^ (row & 31));

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function transposeTiles<T extends Parts>(x: T, out: T, rows: i32, columns: i32, parts: i32): void {
  const tile = shared(Uint32Array, SIDE * SIDE);
  const down = Math.ceil(rows / SIDE);
  const top: i32 = (blockIdx.x % down) * SIDE;
  const left: i32 = Math.floor(blockIdx.x / down) * SIDE;
  const along = threadIdx.x % SIDE;
  const eachLine = (visit: (line: i32, round: i32) => void): void => {
    /* @unroll */
    for (let round = 0; round < SIDE / AT_ONCE; round++)
      visit((Math.floor(threadIdx.x / SIDE) + round * AT_ONCE) | 0, round);
  };
  const part = blockIdx.y;
  const held = new Uint32Array(SIDE / AT_ONCE);
  eachLine((line, round) => {
    if (top + line < rows && left + along < columns)
      held[round] = x[((top + line) * columns + left + along) * parts + part];
  });
  superstep(() => eachLine((line, round) => (tile[slotOf(line, along)] = held[round])));
  eachLine((line) => {
    if (left + line < columns && top + along < rows)
      out[((left + line) * rows + top + along) * parts + part] = tile[slotOf(along, line)];
  });
}

/* @kernel unchecked wraps */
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
    else if (Math.min(rows, columns) >= LEAST_TILED)
      batch.launch(transposeTiles, { grid }, ...args);
    else batch.launch(transposeThin, { threads: input.length }, ...args);
  });
}
