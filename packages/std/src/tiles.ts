// The steps of a tiled matrix product. Each block computes one tile of c.
import {
  barrier,
  blockDim,
  blockIdx,
  cooperativeMatrix,
  shared,
  superstep,
  threadIdx,
  type i32,
} from 'superstep';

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

/** A thread has `down` by `across` sums, both multiples of 4. */
export interface ThreadTile extends Tile {
  down: number;
  across: number;
}

type Elements = Float16Array | Float32Array | Float64Array;
type Matrices = Product<Elements, Elements>;
type Held = Parameters<typeof shared<Elements>>[0];

/** Consecutive blocks go down this many tiles before they go across, so that they share what they read. */
const BAND = 8;

function cornerOf({ m, n }: Matrices, tile: Tile): { top: i32; left: i32 } {
  const inBand: i32 = BAND * Math.ceil(n / tile.columns);
  const first: i32 = Math.floor(blockIdx.x / inBand) * BAND;
  const height = Math.min(Math.ceil(m / tile.rows) - first, BAND);
  const place = blockIdx.x % inBand;
  return {
    top: ((first + (place % height)) * tile.rows) | 0,
    left: (Math.floor(place / height) * tile.columns) | 0,
  };
}

/** Visits this thread's elements of a tile, in runs of `run`. `slot` counts them. */
function eachOwn(
  rows: number,
  columns: number,
  run: number,
  visit: (row: i32, column: i32, slot: i32) => void,
): void {
  const inRow = columns / run;
  const atOnce = blockDim.x / inRow;
  const [row, column] = [Math.floor(threadIdx.x / inRow), ((threadIdx.x % inRow) * run) | 0];
  /* @unroll */
  for (let round = 0; round < rows / atOnce; round++)
    for (let lane = 0; lane < run; lane++)
      visit((row + round * atOnce) | 0, column + lane, (round * run + lane) | 0);
}

/** Past the edges of a matrix there are zeros. */
function elementOf(x: Elements, rows: i32, columns: i32, row: i32, column: i32): number {
  return row < rows && column < columns ? x[row * columns + column] : 0;
}

/** Where a thread's sums are. Its rows are 4 apart, and its runs of 4 columns 32 apart. */
function placeOf(tile: ThreadTile): { row: i32; column: i32 } {
  const [group, lane] = [threadIdx.x >> 5, threadIdx.x & 31];
  const inRow = tile.columns / (8 * tile.across);
  // Shared memory serves two lanes at once if they differ in the lowest bit or the next, and read alike.
  return {
    row: (Math.floor(group / inRow) * 4 * tile.down + (lane & 1) + 2 * (lane >> 4)) | 0,
    column: ((group % inRow) * 8 * tile.across + 4 * ((lane >> 1) & 7)) | 0,
  };
}

function addProducts(sums: number[], fromA: Elements, fromB: Elements, tile: ThreadTile): void {
  const { row, column } = placeOf(tile);
  const { down, across, depth, columns } = tile;
  /* @unroll */
  for (let quarter = 0; quarter < depth / 4; quarter++) {
    const [a, b] = [new Array<number>(4 * down).fill(0), new Array<number>(across).fill(0)];
    /* @unroll */
    for (let i = 0; i < down; i++)
      for (let d = 0; d < 4; d++) a[4 * i + d] = fromA[(row + 4 * i) * depth + 4 * quarter + d];
    /* @unroll */
    for (let d = 0; d < 4; d++) {
      /* @unroll */
      for (let run = 0; run < across / 4; run++)
        for (let j = 0; j < 4; j++)
          b[4 * run + j] = fromB[(4 * quarter + d) * columns + column + 32 * run + j];
      /* @unroll */
      for (let i = 0; i < down; i++) {
        /* @unroll */
        for (let j = 0; j < across; j++) sums[i * across + j] += a[4 * i + d] * b[j];
      }
    }
  }
}

function storeSums(
  { c, m, n }: Matrices,
  sums: number[],
  top: i32,
  left: i32,
  tile: ThreadTile,
): void {
  const { row, column } = placeOf(tile);
  /* @unroll */
  for (let i = 0; i < tile.down; i++) {
    /* @unroll */
    for (let run = 0; run < tile.across / 4; run++) {
      for (let j = 0; j < 4; j++) {
        const y: i32 = top + row + 4 * i;
        const x: i32 = left + column + 32 * run + j;
        if (y < m && x < n) c[y * n + x] = sums[i * tile.across + 4 * run + j];
      }
    }
  }
}

/** The next tiles wait in registers while the block works on those in shared memory. */
/* @device */
export function multiplyFromRegisters(product: Matrices, held: Held, tile: ThreadTile): void {
  const { a, b, m, n, k } = product;
  const { rows, columns, depth } = tile;
  const { top, left } = cornerOf(product, tile);
  const [fromA, fromB] = [shared(held, rows * depth), shared(held, depth * columns)];
  const nextA = new Array<number>((rows * depth) / blockDim.x).fill(0);
  const nextB = new Array<number>((depth * columns) / blockDim.x).fill(0);
  const sums = new Array<number>(tile.down * tile.across).fill(0);
  const fetch = (at: i32): void => {
    eachOwn(rows, depth, 4, (y, x, slot) => (nextA[slot] = elementOf(a, m, k, top + y, at + x)));
    eachOwn(
      depth,
      columns,
      4,
      (y, x, slot) => (nextB[slot] = elementOf(b, k, n, at + y, left + x)),
    );
  };
  fetch(0);
  for (let at = 0; at < k; at += depth) {
    superstep(() => {
      eachOwn(rows, depth, 4, (y, x, slot) => (fromA[y * depth + x] = nextA[slot]));
      eachOwn(depth, columns, 4, (y, x, slot) => (fromB[y * columns + x] = nextB[slot]));
    });
    if (at + depth < k) fetch(at + depth);
    superstep(() => addProducts(sums, fromA, fromB, tile));
  }
  storeSums(product, sums, top, left, tile);
}

/** Copies the next tiles to one pair of shared arrays while `multiply` reads the other. Rows end in `gap`. */
function alternate(
  { a, b, m, n, k }: Matrices,
  { top, left }: { top: i32; left: i32 },
  { rows, columns, depth }: Tile,
  run: number,
  gap: number,
  multiply: (fromA: Elements, fromB: Elements) => void,
): void {
  const [evenA, evenB] = [shared(a, rows * (depth + gap)), shared(b, depth * (columns + gap))];
  const [oddA, oddB] = [shared(a, rows * (depth + gap)), shared(b, depth * (columns + gap))];
  const copy = (at: i32, toA: Elements, toB: Elements): void => {
    if (at >= k) return;
    eachOwn(
      rows,
      depth,
      run,
      (y, x) => (toA[y * (depth + gap) + x] = elementOf(a, m, k, top + y, at + x)),
    );
    eachOwn(
      depth,
      columns,
      run,
      (y, x) => (toB[y * (columns + gap) + x] = elementOf(b, k, n, at + y, left + x)),
    );
  };
  superstep(() => copy(0, evenA, evenB));
  for (let at = 0; at < k; at += 2 * depth) {
    copy(at + depth, oddA, oddB);
    multiply(evenA, evenB);
    barrier();
    if (at + depth >= k) break;
    copy((at + 2 * depth) | 0, evenA, evenB);
    multiply(oddA, oddB);
    barrier();
  }
}

/** For a device that copies to shared memory in the background. */
/* @device */
export function multiplyWhileCopying(product: Matrices, tile: ThreadTile): void {
  const corner = cornerOf(product, tile);
  const sums = new Array<number>(tile.down * tile.across).fill(0);
  alternate(product, corner, tile, 4, 0, (a, b) => addProducts(sums, a, b, tile));
  storeSums(product, sums, corner.top, corner.left, tile);
}

/** It puts the rows of a tile of halves in different banks of shared memory. */
const GAP = 8;

/* @device */
export function multiplyOnTensorCores(product: Matrices, tile: Tile): void {
  const { c, m, n } = product;
  const { rows, columns, depth } = tile;
  const corner = cornerOf(product, tile);
  const sums = cooperativeMatrix(rows, columns);
  alternate(product, corner, tile, 8, GAP, (a, b) =>
    sums.multiplyAdd(a, 0, depth + GAP, b, 0, columns + GAP, depth),
  );
  sums.forEach((value, row, column) => {
    const [y, x] = [corner.top + row, corner.left + column];
    if (y < m && x < n) c[y * n + x] = value;
  });
}
