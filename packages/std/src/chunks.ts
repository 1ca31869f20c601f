// A long array is cut into tiles, and each block takes a chunk of consecutive ones.
import { blockIdx, gridDim, threadIdx, type i32 } from 'superstep';

export const THREADS = 256;
/** The packets of four elements that a thread has in a tile. */
export const PACKETS = 4;
export const TILE = THREADS * PACKETS * 4;

/** Enough to keep the largest GPU busy, and few enough that their results are quick to combine. */
const MOST_BLOCKS = 2048;

export interface Chunks {
  /** At least one. */
  grid: number;
  /** In each chunk. */
  tiles: number;
}

export function chunksOf(length: number, mostTiles = Infinity, mostBlocks = MOST_BLOCKS): Chunks {
  const all = Math.max(Math.ceil(length / TILE), 1);
  const tiles = Math.min(Math.ceil(all / mostBlocks), mostTiles);
  return { grid: Math.ceil(all / tiles), tiles };
}

/** Gives `visit` the start of each tile in this block's chunk. */
/* @device */
export function eachTile(length: i32, tiles: i32, visit: (start: i32) => void): void {
  const first: i32 = blockIdx.x * tiles;
  const end = Math.min(first + tiles, Math.ceil(length / TILE));
  for (let tile = first; tile < end; tile++) visit((tile * TILE) | 0);
}

/** `lane` is the index modulo 4. */
type Visit = (index: i32, lane: i32) => void;

function eachInTile(length: i32, start: i32, packets: number, visit: Visit): void {
  const own: i32 = start + 4 * threadIdx.x;
  // With no test between them, a whole tile's loads are under way together.
  if (length - start >= 4 * THREADS * packets) {
    /* @unroll */
    for (let packet = 0; packet < packets; packet++)
      for (let lane = 0; lane < 4; lane++) visit((own + packet * 4 * THREADS + lane) | 0, lane);
  } else {
    for (let first = own; first - start < length - start; first += 4 * THREADS)
      for (let lane = 0; lane < 4; lane++) if (first + lane < length) visit(first + lane, lane);
  }
}

/** Visits this thread's share of the block's chunk, in ascending order. */
/* @device */
export function eachInChunk(length: i32, tiles: i32, visit: Visit): void {
  eachTile(length, tiles, (start) => eachInTile(length, start, PACKETS, visit));
}

/** Where the order does not matter, a few blocks that take turns at longer tiles read memory fastest. */
const TURN = 2 * TILE;
const MOST_IN_TURNS = 512;
/** So that a thread can add up the sums of its turns plainly. */
const MOST_TURNS = 96;

export function blocksInTurns(length: number): number {
  const turns = Math.max(Math.ceil(length / TURN), 1);
  return Math.max(Math.min(turns, MOST_IN_TURNS), Math.ceil(turns / MOST_TURNS));
}

/** The sum of this thread's terms. Unless it is to be `quick`, it takes little code. */
/* @device */
export function sumInTurns(length: i32, quick: boolean, term: (index: i32) => number): number {
  let total = 0;
  for (let tile = blockIdx.x; tile < Math.ceil(length / TURN); tile += gridDim.x) {
    const start: i32 = (tile * TURN) | 0;
    const lanes = new Array<number>(4).fill(0);
    if (quick)
      eachInTile(length, start, 2 * PACKETS, (index, lane) => (lanes[lane] += term(index)));
    else
      for (let i = threadIdx.x; i < Math.min(length - start, TURN); i += THREADS)
        lanes[0] += term((start + i) | 0);
    total += lanes[0] + lanes[1] + (lanes[2] + lanes[3]);
  }
  return total;
}
