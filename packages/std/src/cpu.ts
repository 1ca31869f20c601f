// How kernels for a CPU divide an array. A block is what one core does at a time, and its threads are the lanes of
// its vectors. With one thread, it is a plain loop.
import { blockIdx, threadIdx, type Device, type i32 } from 'superstep';
import { targetOf } from 'superstep/internal';
import { TILE } from './chunks';

/** The kernels for GPUs are not built for these targets. */
export const isCpu = (device: Device): boolean => /^(wasm|js)$/.test(targetOf(device));

export const LANES = 8;
/** The elements of a block that works in lanes. */
export const STRETCH = 16_384;
/** Enough to balance the cores, where each chunk has a cost of its own. */
export const CPU_CHUNKS = 128;

/** Visits this lane's share of the block's stretch in ascending order, `parts` vectors to a round. */
/* @device */
export function eachInStretch(
  length: i32,
  parts: number,
  visit: (index: i32, part: i32) => void,
): void {
  let start: i32 = blockIdx.x * STRETCH;
  const end: i32 = start + Math.min(length - start, STRETCH);
  for (; end - start >= parts * LANES; start += parts * LANES) {
    /* @unroll */
    for (let part = 0; part < parts; part++) visit((start + part * LANES + threadIdx.x) | 0, part);
  }
  for (; end - start > 0; start += LANES)
    if (threadIdx.x < end - start) visit((start + threadIdx.x) | 0, 0);
}

/** The rounds of one run of `sumOfStretch`. */
const RUN = 32;

/** The sum of this lane's terms. Four parts keep the adder busy, and short runs lose few digits. */
/* @device */
export function sumOfStretch(length: i32, term: (index: i32) => number): number {
  let start: i32 = blockIdx.x * STRETCH;
  const end: i32 = start + Math.min(length - start, STRETCH);
  let total = 0;
  for (let run = 0; run < STRETCH / (4 * LANES * RUN); run++) {
    const parts = new Array<number>(4).fill(0);
    const rounds = Math.min(Math.floor((end - start) / (4 * LANES)), RUN);
    for (let round = 0; round < rounds; round++, start += 4 * LANES) {
      /* @unroll */
      for (let part = 0; part < 4; part++)
        parts[part] += term((start + part * LANES + threadIdx.x) | 0);
    }
    total += parts[0] + parts[1] + (parts[2] + parts[3]);
  }
  for (let rest = 0; rest < 4 * LANES; rest += LANES)
    if (rest + threadIdx.x < end - start) total += term((start + rest + threadIdx.x) | 0);
  return total;
}

/** Visits all of the block's chunk. */
/* @device */
export function eachInOrder(length: i32, tiles: i32, visit: (index: i32) => void): void {
  const start: i32 = blockIdx.x * tiles * TILE;
  const end: i32 = start + Math.min(length - start, (tiles * TILE) | 0);
  for (let index = start; index < end; index++) visit(index);
}
