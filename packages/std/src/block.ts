// Reductions and scans across the threads of a block. They keep the threads' order.
import { barrier, blockDim, forStd, superstep, threadIdx, warp, type i32 } from 'superstep';

/** It must be associative. */
export type BlockOperator = (a: number, b: number) => number;

/** A shared array of the values' type, with an element for each thread. */
export interface Scratch {
  [index: number]: number;
  readonly length: number;
}

interface Scanned {
  exclusive: number;
  inclusive: number;
  total: number;
}

/** With more warps than this, a thread scans each run of so many before all threads read the runs. */
const RUN = 16;

/** No block has more. With a bound in sight, the build need not guard against a long sum. */
const MOST_RUNS = 4096;

const add = (a: number, b: number): number => a + b;

/** The inclusive scan of a warp. */
/* @device */
export function scanWarp(value: number, operator: BlockOperator): number {
  let inclusive = value;
  /* @unroll */
  for (let level = 0; level < 5; level++) {
    const step = 1 << level;
    if (step < warp.size) {
      const earlier = warp.shuffle(inclusive, warp.lane - step);
      if (warp.lane >= step) inclusive = operator(earlier, inclusive);
    }
  }
  return inclusive;
}

/** Combines the value of each warp's last thread. The first warp has nothing `before` it. */
/* @device */
export function scanWarps(
  scratch: Scratch,
  value: number,
  operator: BlockOperator,
): { isFirst: boolean; before: number; total: number } {
  const thread: i32 = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const threads: i32 = blockDim.x * blockDim.y * blockDim.z;

  const own = Math.floor(thread / warp.size);
  const warps = Math.ceil(threads / warp.size);
  superstep(() => {
    if (warp.lane === warp.size - 1 || thread === threads - 1) scratch[own] = value;
  });
  const run = warps > RUN ? RUN : 1;
  if (warps > RUN) {
    superstep(() => {
      const start: i32 = thread * RUN;
      for (let i = start + 1; i < Math.min(start + RUN, warps); i++)
        scratch[i] = operator(scratch[i - 1], scratch[i]);
    });
  }
  const last = Math.max(own - 1, 0);
  let before = scratch[last];
  let total = scratch[run - 1];
  for (let i = 1; i < Math.min(Math.ceil(warps / run), MOST_RUNS); i++) {
    const start: i32 = i * run;
    if (last >= start && last < start + run) before = operator(total, before);
    total = operator(total, scratch[Math.min(start + run, warps) - 1]);
  }
  barrier();
  return { isFirst: own === 0, before, total };
}

/**
 * Combines the values of the threads before this one, up to and with it, and of the whole block. The
 * first thread's `exclusive` is `identity`. Every thread must reach it.
 */
export function blockScan(scratch: Scratch, value: number): Scanned;
export function blockScan(
  scratch: Scratch,
  value: number,
  operator: BlockOperator,
  identity: number,
): Scanned;
/* @device */
export function blockScan(
  scratch: Scratch,
  value: number,
  operator: BlockOperator = add,
  identity = 0,
): Scanned {
  const within = scanWarp(forStd.sharedValue(scratch, value), operator);
  const previous = warp.shuffle(within, warp.lane - 1);
  const { isFirst, before, total } = scanWarps(scratch, within, operator);
  let exclusive = isFirst ? forStd.identity(scratch, identity) : before;
  if (warp.lane > 0) exclusive = isFirst ? previous : operator(before, previous);
  return { exclusive, inclusive: isFirst ? within : operator(before, within), total };
}

/** Combines the values of all the block's threads, and gives each the result. Every thread must reach it. */
/* @device */
export function blockReduce(
  scratch: Scratch,
  value: number,
  operator: BlockOperator = add,
): number {
  const within = scanWarp(forStd.sharedValue(scratch, value), operator);
  return scanWarps(scratch, within, operator).total;
}
