// A long array is cut into tiles, and each block takes a chunk of consecutive ones.
import { blockIdx, threadIdx, type i32 } from 'superstep';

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

/** Visits this thread's share of the block's chunk, in ascending order. `lane` is the index modulo 4. */
/* @device */
export function eachInChunk(length: i32, tiles: i32, visit: (index: i32, lane: i32) => void): void {
  eachTile(length, tiles, (start) => {
    const own: i32 = start + 4 * threadIdx.x;
    // With no test between them, a whole tile's loads are under way together.
    if (length - start >= TILE) {
      /* @unroll */
      for (let packet = 0; packet < PACKETS; packet++)
        for (let lane = 0; lane < 4; lane++) visit((own + packet * 4 * THREADS + lane) | 0, lane);
    } else {
      for (let first = own; first - start < length - start; first += 4 * THREADS)
        for (let lane = 0; lane < 4; lane++) if (first + lane < length) visit(first + lane, lane);
    }
  });
}
