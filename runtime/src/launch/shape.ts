import { MAX_BLOCK_THREADS, volume, type Artifact, type Size3 } from '../artifact';
import type { Limits } from '../backend';
import { deviceId, settings, type DeviceChoice } from '../config';
import { show, SuperstepError } from '../errors';
import type { Recorder } from '../recorder';
import { laneOf, type Lane, type Stream } from '../stream';

/** A size along one, two or three axes. */
export type Size =
  number | readonly [number] | readonly [number, number] | readonly [number, number, number];

/** How many threads a launch has, and where it runs. */
export interface LaunchOptions {
  /** The threads to run. Give this or `grid`. */
  threads?: Size;
  /** The blocks to run. Give this or `threads`. */
  grid?: Size;
  /** The threads in a block. */
  block?: Size;
  device?: DeviceChoice | undefined;
  /** The stream to run on, which names the device too. */
  stream?: Stream | undefined;
  /** When it aborts, the launch rejects with its reason. */
  signal?: AbortSignal | undefined;
  /** An integer that makes `Math.random` give the same numbers again, on any device. */
  seed?: number | undefined;
  /** A `Tape` of superstep/graph, which notes the launch of a `grad` kernel. */
  tape?: Recorder | undefined;
}

/** The threads to run, alone or with options. */
export type Shape = Size | (LaunchOptions & ({ threads: Size } | { grid: Size }));

export interface Geometry {
  threads: Size3;
  /** Absent if the runtime is to choose. */
  block?: Size3;
  /** The one that is named, or else the configured one. */
  device?: string;
  stream?: Lane;
  signal?: AbortSignal;
  seed?: number;
}

/** Thread indexes are 32-bit integers. */
const MAX_THREADS = 2 ** 31 - 1;

export const showSize = (size: Size3): string => size.join('x').replace(/(x1)+$/, '');

export const invalidShape = ({ name }: Artifact, reason: string): SuperstepError =>
  new SuperstepError('invalid-shape', `Cannot launch ${name}: ${reason}`);

const isCount = (value: unknown, least: number): boolean =>
  Number.isInteger(value) && (value as number) >= least;

function size3(artifact: Artifact, what: string, size: unknown, least: number): Size3 {
  if (isCount(size, least)) return [size as number, 1, 1];
  if (
    Array.isArray(size) &&
    size.length >= 1 &&
    size.length <= 3 &&
    [...size].every((n) => isCount(n, least))
  ) {
    return [size[0], size[1] ?? 1, size[2] ?? 1];
  }
  throw invalidShape(
    artifact,
    `${what} must be n, [x, y] or [x, y, z], in whole numbers from ${least} up, but got ${show(size)}.`,
  );
}

function blockOf(artifact: Artifact, given: unknown): Size3 | undefined {
  const fixed = artifact.block;
  if (given === undefined) {
    if (fixed || !artifact.wholeBlocks) return fixed;
    throw invalidShape(
      artifact,
      'it works in blocks, so it needs a block size. Pass { threads, block }, or write `@kernel block=256`.',
    );
  }
  const block = size3(artifact, 'block', given, 1);
  if (volume(block) > MAX_BLOCK_THREADS) {
    throw invalidShape(
      artifact,
      `a block of ${showSize(block)} has more than ${MAX_BLOCK_THREADS} threads.`,
    );
  }
  if (fixed && artifact.wholeBlocks && fixed.some((size, axis) => size !== block[axis])) {
    throw invalidShape(
      artifact,
      `its marker fixes the block at ${showSize(fixed)}, but the launch asks for ${showSize(block)}.`,
    );
  }
  return block;
}

export function readShape(artifact: Artifact, shape: unknown): Geometry {
  // The usual launch is spared the rest.
  if (!artifact.wholeBlocks && isCount(shape, 0) && (shape as number) <= MAX_THREADS) {
    const { device } = settings();
    const threads: Size3 = [shape as number, 1, 1];
    return {
      threads,
      block: artifact.block,
      device,
      stream: undefined,
      signal: undefined,
      seed: undefined,
    };
  }
  const isOptions =
    typeof shape === 'object' && shape && !Array.isArray(shape) && !(Symbol.toStringTag in shape);
  const options = (isOptions ? shape : { threads: shape ?? null }) as LaunchOptions;
  for (const key in options) {
    if (
      key !== 'threads' &&
      key !== 'grid' &&
      key !== 'block' &&
      key !== 'device' &&
      key !== 'stream' &&
      key !== 'signal' &&
      key !== 'seed' &&
      (key !== 'tape' || options.tape !== undefined)
    ) {
      throw invalidShape(
        artifact,
        `the option "${key}" is unknown. The options are threads, grid, block, device, stream, signal, seed and a Tape as tape.`,
      );
    }
  }
  if ((options.threads === undefined) === (options.grid === undefined)) {
    throw invalidShape(artifact, 'give either threads or grid.');
  }
  const block = blockOf(artifact, options.block);
  let threads: Size3;
  if (options.grid === undefined) {
    threads = size3(artifact, 'threads', options.threads, 0);
  } else {
    if (!block) throw invalidShape(artifact, 'a grid needs a block size.');
    threads = size3(artifact, 'grid', options.grid, 0);
    for (let axis = 0; axis < 3; axis++) threads[axis] *= block[axis];
  }
  for (let axis = 0; axis < 3; axis++) {
    const unit = artifact.wholeBlocks ? block![axis] : 1;
    if (Math.ceil(threads[axis] / unit) * unit > MAX_THREADS) {
      throw invalidShape(
        artifact,
        `${threads[axis]} threads along one axis are too many. The limit is ${MAX_THREADS}, in whole blocks.`,
      );
    }
  }
  const device = options.device === undefined ? undefined : deviceId(options.device);
  const stream = laneOf(options.stream);
  const own = stream?.adapter.device;
  if (own && device !== undefined && device !== own.id && device !== own.backend)
    throw invalidShape(artifact, `its stream is of "${own.id}", but its device is "${device}".`);
  const { signal, seed } = options;
  if (signal !== undefined && typeof signal?.aborted !== 'boolean')
    throw invalidShape(artifact, `signal must be an AbortSignal, but is ${show(signal)}.`);
  if (seed !== undefined && !Number.isSafeInteger(seed))
    throw invalidShape(artifact, `seed must be a safe integer, but is ${show(seed)}.`);
  return { threads, block, device: device ?? settings().device, stream, signal, seed };
}

export const USUAL_BLOCK_THREADS = 256;

/** The block that a device will run. */
export function chooseBlock(
  { wholeBlocks, axes }: Pick<Artifact, 'wholeBlocks' | 'axes'>,
  { threads, block }: Geometry,
  limits: Limits,
): Size3 {
  if (wholeBlocks) return block!;
  // A kernel has no test for spare threads along an axis that it ignores.
  if (block) return [block[0], axes[1] ? block[1] : 1, axes[2] ? block[2] : 1];
  const total = Math.min(USUAL_BLOCK_THREADS, limits.blockThreads);
  const tall = axes[1] && threads[1] > 1;
  if (!tall && !(axes[2] && threads[2] > 1)) return [Math.min(total, limits.blockSize[0]), 1, 1];
  const x = Math.min(threads[0] > 8 ? 32 : threads[0] > 1 ? 8 : 1, total, limits.blockSize[0]);
  const rest = Math.min(Math.floor(total / x), limits.blockSize[tall ? 1 : 2]);
  return tall ? [x, rest, 1] : [x, 1, rest];
}
