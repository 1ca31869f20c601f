// Checks a problem's kernel on a device, and readies it to be timed.
import { configure, launch, Vector } from 'superstep';
import { Unavailable } from '../errors';
import { pipelined, type Rounds } from '../measure';
import type { Trial } from '../run';
import { judge } from './judge';
import { Output, type Posed, type Problem } from './problem';

type Call = () => Promise<unknown>;

/** A contender's burst is its one repeat, since two may differ a thousandfold in speed. */
export const ROUNDS: Rounds = { repeats: 1, rounds: 5 };
const BURST_SECONDS = 0.025;
const SMALL_BURST = 2;

const PROBE = { threads: 2 ** 16, seconds: 0.02 };

export async function withoutOptimiser<Result>(body: () => Promise<Result>): Promise<Result> {
  const setSchedule = (schedule?: 'off'): void => configure({ schedule });
  setSchedule('off');
  return body().finally(() => setSchedule(undefined));
}

async function secondsOfEach(call: Call, count: number): Promise<number> {
  const start = performance.now();
  await pipelined(call)(count);
  return (performance.now() - start) / 1000 / count;
}

/** Each burst is sized by the time of the one before. */
export function inBursts(call: Call, isSmall: boolean): () => Promise<number> {
  let count = 1;
  return async () => {
    // After a change of the settings, the first launch chooses its device anew.
    await call();
    const seconds = await secondsOfEach(call, count);
    count = isSmall ? SMALL_BURST : Math.ceil(BURST_SECONDS / seconds);
    return seconds;
  };
}

let landing = new ArrayBuffer(0);

/** Fresh memory is slow to touch, so all results are read into the same. */
async function read({ type, length }: Output, vector: Vector): Promise<ArrayLike<number>> {
  const size = length * type.BYTES_PER_ELEMENT;
  if (landing.byteLength < size) landing = new ArrayBuffer(size);
  const result = new type(landing, 0, length);
  await vector.read(result);
  return result;
}

/** Puts the inputs in Vectors. Each call of the result judges a launch into new outputs, and gives that launch. */
export function stage(
  trial: Trial,
  { kernel }: Problem,
  { threads, args }: Posed,
  device: string,
): () => Promise<Call> {
  const inputs = args.map((arg) =>
    ArrayBuffer.isView(arg) ? trial.own(Vector.from(arg as Float32Array)) : arg,
  );
  return async () => {
    const given = inputs.map((arg) =>
      arg instanceof Output
        ? trial.own(new Vector(arg.type as Float32ArrayConstructor, arg.length))
        : arg,
    );
    const call: Call = () =>
      launch(kernel as (...params: unknown[]) => void, { threads, device }, ...given);
    await call();
    for (const [i, arg] of args.entries())
      if (arg instanceof Output) judge(arg, await read(arg, given[i] as Vector));
    return call;
  };
}

/**
 * Where adding floats is a loop around compare-and-swap, the time to add into one cell grows with the
 * square of the threads. A GPU cannot be interrupted, so a short launch comes first.
 */
export async function probeContention(
  trial: Trial,
  problem: Problem,
  device: string,
): Promise<void> {
  const call = await stage(trial, problem, problem.pose(PROBE.threads), device)();
  const seconds = Math.min(await secondsOfEach(call, 1), await secondsOfEach(call, 1));
  if (seconds > PROBE.seconds)
    throw new Unavailable(
      'Its threads contend for one float, so the full size would take minutes.',
    );
}
