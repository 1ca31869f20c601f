// What the tiled matrix products share. Each block computes one tile of c.
import { blockDim, blockIdx, threadIdx, type i32 } from 'superstep';

export interface Product<Input, Output> {
  a: Input;
  b: Input;
  c: Output;
  m: i32;
  n: i32;
  k: i32;
}

/** Sizes that the build knows. A block takes `depth` columns of a and rows of b at a time. */
export interface Tile {
  rows: number;
  columns: number;
  depth: number;
}

export type Elements = Float16Array | Float32Array | Float64Array;
export type Matrices = Product<Elements, Elements>;

export interface Corner {
  top: i32;
  left: i32;
}

/** Consecutive blocks go down this many tiles before they go across, so that they share what they read. */
const BAND = 8;

/* @device */
export function cornerOf({ m, n }: Matrices, tile: Tile): Corner {
  const inBand: i32 = BAND * Math.ceil(n / tile.columns);
  const first: i32 = Math.floor(blockIdx.x / inBand) * BAND;
  const height = Math.min(Math.ceil(m / tile.rows) - first, BAND);
  const place = blockIdx.x % inBand;
  return {
    top: ((first + (place % height)) * tile.rows) | 0,
    left: (Math.floor(place / height) * tile.columns) | 0,
  };
}

/** Visits this thread's share of a grid. Consecutive threads go along a row, and `round` counts the visits. */
/* @device */
export function eachOwn(
  rows: number,
  columns: number,
  unrolled: boolean,
  visit: (row: i32, column: i32, round: i32) => void,
): void {
  const atOnce = blockDim.x / columns;
  const [row, column] = [Math.floor(threadIdx.x / columns), threadIdx.x % columns];
  if (unrolled) {
    /* @unroll */
    for (let round = 0; round < rows / atOnce; round++)
      visit((row + round * atOnce) | 0, column, round);
  } else {
    /* @unroll 1 */
    for (let round = 0; round < rows / atOnce; round++)
      visit((row + round * atOnce) | 0, column, round);
  }
}

type ElementAt = (row: i32, column: i32) => number;

/** Gives `read` the elements of the tiles of a and b at depth `at`, if there are any. Past the edges are zeros. */
/* @device */
export function readTiles(
  { a, b, m, n, k }: Matrices,
  { top, left }: Corner,
  { rows, columns, depth }: Tile,
  at: i32,
  read: (inA: ElementAt, inB: ElementAt, isWhole: boolean) => void,
): void {
  const readAs = (isWhole: boolean): void => {
    const element = (x: Elements, height: i32, width: i32, row: i32, column: i32): number =>
      isWhole || (row < height && column < width) ? x[row * width + column] : 0;
    read(
      (row, column) => element(a, m, k, top + row, at + column),
      (row, column) => element(b, k, n, at + row, left + column),
      isWhole,
    );
  };
  if (m - top >= rows && n - left >= columns && k - at >= depth) readAs(true);
  else if (k - at > 0) readAs(false);
}
