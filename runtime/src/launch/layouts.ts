// How many blocks a schedule takes for a launch's sizes, and whether it pays. Nothing here depends on a timing,
// so the same launch adds in the same order every time.
import {
  HELD_ROUNDS,
  SCHEDULE_THREADS,
  STAGED_ELEMENTS,
  type Layout,
  type Size3,
} from '../artifact';

export const SCRATCH_BYTES = 2 << 20;

export interface Hardware {
  /** About how many threads keep it busy. */
  threads: number;
  /** It adds floats atomically by compare-and-swap. */
  swapsFloats: boolean;
  /** It unrolls a loop whose length is a setting, and so can keep a row in registers. */
  unrolls: boolean;
  /** Every schedule counts as paying. */
  isEager: boolean;
}

export interface Laid {
  groups: Size3;
  /** The values of the schedule's own scalar parameters. */
  settings: number[];
  /** Each layer of blocks along z must end before the next starts. */
  isLayered?: boolean;
}

const powerAbove = (count: number): number => 2 ** Math.max(Math.ceil(Math.log2(count)), 0);

const USUALLY_USED = 0.55;

function inBoxes(
  {
    box: [width, height],
    least,
    most = Infinity,
    narrowest = 0,
    used = USUALLY_USED,
  }: Layout & { kind: 'boxes' },
  [across, down, deep, ...settings]: number[],
  { threads, isEager }: Hardware,
): Laid | undefined {
  const groups: Size3 = [Math.ceil(across / width), Math.ceil(down / height), deep];
  const blocks = groups[0] * groups[1];
  const pays =
    blocks * deep >= least * threads &&
    blocks * deep <= most * threads &&
    across >= narrowest &&
    across * down >= used * blocks * width * height;
  return pays || isEager ? { groups, settings } : undefined;
}

/** The rounds that make a thread worth its part in a fold. */
const LEAST_ROUNDS = 8;
/** Less work than this takes no longer than the launch itself. */
const LEAST_WORK = 2 ** 15;
const LONG_LOOP = 256;
/** From here on, blocks can share a result's rounds. */
const VERY_LONG_LOOP = 1024;
const WARP = 32;

function inLanes(
  {
    kind,
    layers,
    partBytes,
    holds: mayHold,
    nested,
    shortest,
  }: Layout & { kind: 'rows' | 'columns' },
  [results, rounds]: number[],
  { threads, unrolls, isEager }: Hardware,
): Laid | undefined {
  const [isRows, holds] = [kind === 'rows', mayHold && (unrolls || isEager)];
  const filling = Math.min(threads / results, rounds / LEAST_ROUNDS);
  // Along a row, a group reads whole lines of the cache. Beside each other, groups share them.
  const [least, most] = isRows
    ? [Math.min(rounds / 10, holds ? Math.max(rounds / HELD_ROUNDS, WARP) : WARP), SCHEDULE_THREADS]
    : [
        SCHEDULE_THREADS / powerAbove(results),
        SCHEDULE_THREADS / Math.min(powerAbove(results), rounds < VERY_LONG_LOOP ? 8 : WARP),
      ];
  const lanes = Math.max(
    Math.min(powerAbove(Math.max(filling, least, isRows && !nested ? rounds / 64 : 0)), most),
    2,
  );
  const isLong = rounds >= LONG_LOOP || (!nested && results * rounds >= LEAST_WORK);
  const gains = isRows ? rounds >= shortest : filling >= (rounds >= LONG_LOOP ? 4 : 16);
  if (!isEager && !(isLong && gains)) return undefined;

  const room = partBytes ? SCRATCH_BYTES / (partBytes * results) : Infinity;
  const wanted = layers
    ? Math.floor(Math.min((2 * threads) / results / lanes, rounds / LEAST_ROUNDS / lanes, room))
    : 1;
  const parts = wanted >= 3 && (isEager || rounds >= 16 * LEAST_ROUNDS * lanes) ? wanted : 1;
  const held =
    holds && parts === 1 && rounds <= HELD_ROUNDS * lanes ? powerAbove(rounds / lanes) : 0;
  return {
    groups: [Math.ceil((results * lanes) / SCHEDULE_THREADS), parts, parts > 1 ? layers! : 1],
    settings: [Math.log2(lanes), Number(parts > 1), held],
    isLayered: parts > 1,
  };
}

function inStages(
  { strided, shortest }: Layout & { kind: 'staged' },
  [results, rounds]: number[],
  { threads, isEager }: Hardware,
): Laid | undefined {
  // Threads that read consecutively need help only if they are too few to keep the memory busy.
  const pays = strided
    ? rounds >= shortest && results * rounds >= LEAST_WORK
    : rounds >= LONG_LOOP && 16 * results <= threads;
  if (!pays && !isEager) return undefined;
  const rows = Math.min(
    Math.max(
      powerAbove((2 * SCHEDULE_THREADS * results) / threads),
      STAGED_ELEMENTS / powerAbove(rounds),
      8,
    ),
    128,
  );
  return { groups: [Math.ceil(results / rows), 1, 1], settings: [Math.log2(rows)] };
}

/** So many blocks may each swap into one float without many tries. */
const MOST_SWAPPING = 8;

function inSweep(
  { batch }: Layout & { kind: 'sweep' },
  [count, bins, floats]: number[],
  { threads, swapsFloats, isEager }: Hardware,
): Laid | undefined {
  if (!isEager && count < Math.max(2 * WARP, 8 * bins)) return undefined;
  // A block must have more updates than bins to clear and to flush. Threads with much to do may be uneven.
  const share = Math.max(SCHEDULE_THREADS * batch, isEager ? 0 : 2 * bins);
  const most = (batch > 1 ? threads : 8 * threads) / SCHEDULE_THREADS;
  const blocks = Math.min(Math.ceil(count / share), most);
  const isLayered = swapsFloats && floats > 0 && blocks > (isEager ? 1 : MOST_SWAPPING);
  const fitting = isLayered ? Math.min(blocks, Math.floor(SCRATCH_BYTES / 4 / floats)) : blocks;
  return { groups: [fitting, 1, isLayered ? 2 : 1], settings: [], isLayered };
}

export function lay(layout: Layout, sizes: number[], hardware: Hardware): Laid | undefined {
  if (layout.kind === 'boxes') return inBoxes(layout, sizes, hardware);
  if (layout.kind === 'staged') return inStages(layout, sizes, hardware);
  return layout.kind === 'sweep'
    ? inSweep(layout, sizes, hardware)
    : inLanes(layout, sizes, hardware);
}
