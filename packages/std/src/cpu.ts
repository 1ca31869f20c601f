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

/** Visits this lane's share of the block's stretch in ascending order. */
/* @device */
export function eachInStretch(length: i32, visit: (index: i32) => void): void {
  let start: i32 = blockIdx.x * STRETCH;
  const end: i32 = start + Math.min(length - start, STRETCH);
  for (; end - start >= LANES; start += LANES) visit((start + threadIdx.x) | 0);
  if (threadIdx.x < end - start) visit((start + threadIdx.x) | 0);
}

/** The elements of one run of `sumOfStretch`. Short runs lose few digits. */
const RUN = 128 * LANES;

/** The sum of this lane's terms. If it is to be `quick`, four parts keep the adder busy. */
/* @device */
export function sumOfStretch(length: i32, quick: boolean, term: (index: i32) => number): number {
  const first: i32 = blockIdx.x * STRETCH;
  let total = 0;
  for (let run = 0; run < STRETCH; run += RUN) {
    const start: i32 = first + run + threadIdx.x;
    const left: i32 = length - first - run;
    const parts = new Array<number>(4).fill(0);
    if (quick && left >= RUN) {
      for (let at = 0; at < RUN; at += 4 * LANES) {
        /* @unroll */
        for (let part = 0; part < 4; part++) parts[part] += term((start + at + part * LANES) | 0);
      }
    } else {
      for (let at = 0; at < Math.min(left, RUN); at += LANES)
        if (at + threadIdx.x < left) parts[0] += term((start + at) | 0);
    }
    total += parts[0] + parts[1] + (parts[2] + parts[3]);
  }
  return total;
}

/** Visits all of the block's chunk. */
/* @device */
export function eachInOrder(length: i32, tiles: i32, visit: (index: i32) => void): void {
  const start: i32 = blockIdx.x * tiles * TILE;
  const end: i32 = start + Math.min(length - start, (tiles * TILE) | 0);
  for (let index = start; index < end; index++) visit(index);
}
