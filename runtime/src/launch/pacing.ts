// Windows resets a GPU whose dispatch takes two seconds, and other systems after a few more. So a launch that
// may be long goes in parts, each of which is sized by the time of the one before.
import { volume, type Artifact, type LaunchValues, type Size3 } from '../artifact';
import type { Adapter, Queue } from '../backend';
import type { Call } from './call';
import type { Command } from './command';
import type { Plan } from './plan';

export const PART_MS = 250;
/** Where even the first part is slow, a larger one may take no longer, since it fills the device better. */
const LONGEST_PART_MS = 1200;
/** A shorter time may be that of the wait alone. */
const TELLING_MS = 50;
const GROWTH = 16;
/** The blocks ahead may be slower than those so far, so no part is more than this share of a large launch. */
const LEAST_PARTS = 16;

/** What a plan's launches in parts have shown. It holds while each argument stays near its range. */
export interface Pace {
  /** How many are safe in one dispatch. */
  threads: number;
  low: number[];
  high: number[];
}

const paces = new WeakMap<Plan, Pace>();

const canSplit = ({ external, splitsAlongX }: Artifact, { target }: Adapter): boolean =>
  target === 'cuda' || target === 'opencl'
    ? !!splitsAlongX
    : !external && (target === 'spirv' || target === 'wgsl');

export const hasWatchdog = ({ watchdog, device: { kind } }: Adapter): boolean =>
  watchdog ?? (kind === 'discrete' || kind === 'integrated');

/** The threads that may go at once while nothing is known. */
const firstThreads = ({ unbounded }: Artifact, { device }: Adapter): number =>
  (unbounded ? 2 ** 14 : 2 ** 24) / (device.kind === 'discrete' ? 1 : 4);

function paceFor(plan: Plan, values: LaunchValues): Pace | undefined {
  const pace = paces.get(plan);
  if (!pace || !plan.artifact.unbounded) return pace;
  for (let i = 0; i < pace.low.length; i++) {
    const size = Math.abs(Number(values[i]));
    if (size < pace.low[i] / 2 || size > 2 * pace.high[i]) return undefined;
  }
  return pace;
}

/** Whether the launch is large enough for its pace to matter. Parts also let an abort spare the rest. */
export const isPaced = ({ artifact, geometry }: Call, adapter: Adapter): boolean =>
  volume(geometry.threads) > firstThreads(artifact, adapter) &&
  (hasWatchdog(adapter) || !!geometry.signal) &&
  canSplit(artifact, adapter);

export const needsPacing = (call: Call, plan: Plan, adapter: Adapter): boolean =>
  isPaced(call, adapter) &&
  volume(call.geometry.threads) > (paceFor(plan, call.values)?.threads ?? 0);

const unflushed = new WeakMap<Queue, number>();

/** Call it after a paced launch that goes whole. Drivers submit many as one piece of work, which must be short too. */
export function flushInTime(queue: Queue, { geometry }: Call, plan: Plan): void {
  const parts =
    (unflushed.get(queue) ?? 0) + volume(geometry.threads) / (paces.get(plan)?.threads ?? 1);
  unflushed.set(queue, parts < 1 ? parts : 0);
  try {
    if (parts >= 1) queue.mark?.(false).release?.();
  } catch {
    // The device is lost, and the launch's fence will say so.
  }
}

/** Call it when a launch that went whole is complete. Its data may have made it slower. */
export function reviewPace(plan: Plan, ms: number): void {
  if (ms > 2 * PART_MS) paces.delete(plan);
}

/** The largest box of at most `count` blocks that starts with block number `first`. */
function boxAt(first: number, count: number, groups: Size3, most: Size3): [Size3, Size3] {
  const [base, size]: Size3[] = [
    [0, 0, 0],
    [1, 1, 1],
  ];
  let isWhole = true;
  for (let axis = 0, step = 1; axis < 3; step *= groups[axis++]) {
    base[axis] = Math.floor(first / step) % groups[axis];
    if (isWhole)
      size[axis] = Math.min(groups[axis] - base[axis], Math.floor(count / step) || 1, most[axis]);
    isWhole &&= size[axis] === groups[axis];
  }
  return [base, size];
}

/** Each part is timed until the next is asked for, so run it on an idle queue, and wait for it. */
export function* partsOf(command: Command, adapter: Adapter): Generator<Command> {
  const { plan } = command;
  const { artifact, values, geometry } = command.call;
  const [threads, blocks] = [volume(geometry.threads), volume(command.groups)];
  const inBlocks = (count: number): number => Math.ceil((count * blocks) / threads);
  const least = inBlocks(firstThreads(artifact, adapter));
  const most = Math.max(blocks / LEAST_PARTS, GROWTH * least);
  const known = paceFor(plan, values);
  let count = Math.max(Math.min(inBlocks(known?.threads ?? 0), most), least);
  let [wanted, spent, safe] = [PART_MS, 0, Infinity];
  for (let done = 0; done < blocks;) {
    const [base, groups] = boxAt(done, count, command.groups, adapter.limits.gridSize);
    const start = performance.now();
    yield { ...command, base, groups };
    const ms = performance.now() - start;
    if (done === 0) wanted = Math.min(Math.max(1.5 * ms, PART_MS), LONGEST_PART_MS);
    // The end of a row makes a small part, whose time says little.
    if (2 * volume(groups) >= count || ms > wanted) {
      const fitting = (volume(groups) * wanted) / ms;
      if (ms > TELLING_MS) safe = Math.min(safe, fitting);
      count = Math.max(Math.floor(Math.min(fitting, GROWTH * count, most)), least);
    }
    spent += ms;
    done += volume(groups);
  }
  if (spent < PART_MS || safe === Infinity) safe = blocks * Math.max(PART_MS / spent, 1);
  const sizes = values.slice(0, artifact.params.length).map((value) => Math.abs(Number(value)));
  const pace = { threads: (safe * threads) / blocks, low: sizes, high: sizes };
  const old = paces.get(plan);
  // Arguments that have made no difference, such as a seed, soon stop counting as new.
  if (old && Math.min(old.threads, pace.threads) >= threads) {
    pace.threads = Math.min(old.threads, pace.threads);
    pace.low = sizes.map((size, i) => Math.min(size, old.low[i]));
    pace.high = sizes.map((size, i) => Math.max(size, old.high[i]));
  }
  paces.set(plan, pace);
}
