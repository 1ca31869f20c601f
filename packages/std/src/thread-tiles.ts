// A matrix product in which each thread has a small tile of sums in its registers.
import { barrier, blockDim, shared, superstep, threadIdx, type i32 } from 'superstep';
import {
  cornerOf,
  eachOwn,
  readTiles,
  type Corner,
  type Elements,
  type Matrices,
  type Tile,
} from './tiles';

export interface ThreadTile extends Tile {
  /** A thread's sums. Both are multiples of 4. */
  down: number;
  across: number;
  /** With 2, the block fills one pair of shared tiles while it reads another. */
  stages: number;
}

/** The tile of a is held on its side. This much between its rows puts them in different banks. */
const GAP = 4;

/** A thread's first sum. It has runs of 4, which are 16 rows and 32 columns apart. */
function placeOf(tile: ThreadTile): Corner {
  const [group, lane] = [threadIdx.x >> 5, threadIdx.x & 31];
  const inRow = tile.columns / (8 * tile.across);
  // Shared memory serves two lanes at once if they differ in the lowest bit or the next, and read alike.
  return {
    top: (4 * (Math.floor(group / inRow) * tile.down + (lane & 1) + 2 * (lane >> 4))) | 0,
    left: (4 * ((group % inRow) * 2 * tile.across + ((lane >> 1) & 7))) | 0,
  };
}

function readRuns(from: Elements, start: i32, apart: number, count: number): number[] {
  const values = new Array<number>(count).fill(0);
  /* @unroll */
  for (let run = 0; run < count / 4; run++)
    for (let i = 0; i < 4; i++) values[4 * run + i] = from[start + apart * run + i];
  return values;
}

function addProducts(sums: number[], a: number[], b: number[], { down, across }: ThreadTile): void {
  /* @unroll */
  for (let i = 0; i < down; i++) {
    /* @unroll */
    for (let step = 0; step < across; step++) {
      // Back and forth, each product has a factor of the last, which a GPU need not fetch again.
      const j = i & 1 ? across - 1 - step : step;
      sums[i * across + j] += a[i] * b[j];
    }
  }
}

function storeSums(
  { c, m, n }: Matrices,
  sums: number[],
  { top, left }: Corner,
  tile: ThreadTile,
): void {
  /* @unroll */
  for (let i = 0; i < tile.down; i++) {
    /* @unroll */
    for (let run = 0; run < tile.across / 4; run++) {
      for (let j = 0; j < 4; j++) {
        const y: i32 = top + 16 * (i >> 2) + (i & 3);
        const x: i32 = left + 32 * run + j;
        // Adding 0 makes a copy, so that the sums need not lie in the registers that a wide store takes.
        if (y < m && x < n) c[y * n + x] = sums[i * tile.across + 4 * run + j] + 0;
      }
    }
  }
}

/** The next tiles wait in registers while the block works on those in shared memory, as `Held`s. */
/* @device */
export function multiplyInThreads(
  product: Matrices,
  Held: {
    new (length: number): Elements;
    readonly BYTES_PER_ELEMENT: number;
    readonly prototype: Elements;
  },
  tile: ThreadTile,
): void {
  const { rows, columns, depth, stages } = tile;
  const corner = cornerOf(product, tile);
  const own = placeOf(tile);
  const heldA = shared(Held, stages * depth * (rows + GAP));
  const heldB = shared(Held, stages * depth * columns);
  const nextA = new Array<number>((rows * depth) / blockDim.x).fill(0);
  const nextB = new Array<number>((depth * columns) / blockDim.x).fill(0);
  const sums = new Array<number>(tile.down * tile.across).fill(0);

  type Visit = (row: i32, column: i32, slot: i32) => void;
  const eachOfA = (visit: Visit): void =>
    eachOwn(rows / 4, depth, true, (run, column, round) => {
      /* @unroll */
      for (let i = 0; i < 4; i++) visit((4 * run + i) | 0, column, (4 * round + i) | 0);
    });
  const eachOfB = (visit: Visit): void =>
    eachOwn(depth, columns / 4, true, (row, run, round) => {
      for (let j = 0; j < 4; j++) visit(row, (4 * run + j) | 0, (4 * round + j) | 0);
    });
  const fetch = (at: i32): void =>
    readTiles(product, corner, tile, at, (inA, inB) => {
      eachOfA((row, column, slot) => (nextA[slot] = inA(row, column)));
      eachOfB((row, column, slot) => (nextB[slot] = inB(row, column)));
    });
  /** `first` counts the shared rows of the stages before. */
  const hold = (first: i32): void =>
    superstep(() => {
      eachOfA((row, column, slot) => (heldA[(first + column) * (rows + GAP) + row] = nextA[slot]));
      eachOfB((row, column, slot) => (heldB[(first + row) * columns + column] = nextB[slot]));
    });

  fetch(0);
  for (let at = 0, first = 0; product.k - at > 0; at += depth, first ^= (stages - 1) * depth) {
    hold(first);
    fetch(at + depth);
    /* @unroll */
    for (let d = 0; d < depth; d++) {
      const a = readRuns(heldA, ((first + d) * (rows + GAP) + own.top) | 0, 16, tile.down);
      const b = readRuns(heldB, ((first + d) * columns + own.left) | 0, 32, tile.across);
      addProducts(sums, a, b, tile);
    }
    if (stages === 1) barrier();
  }
  storeSums(product, sums, { top: corner.top + own.top, left: corner.left + own.left }, tile);
}
