// Several launches that take one place in the order of calls, though the device decides which they are.
import type { ArrayParam, Artifact } from '../artifact';
import type { Context } from '../context';
import { deviceOf, type Device } from '../devices';
import { asSuperstepError } from '../errors';
import { Refusal } from '../memory/poison';
import type { View } from '../memory/storage';
import { inTurn, mustWait, withinTurn, type Region } from '../memory/turns';
import { recorders } from '../recorder';
import { eagerly, isPromise } from '../steps';
import type { Call } from './call';
import { chooseExecutor, holds, likelyExecutor } from './placement';
import { readShape, type LaunchOptions } from './shape';

export interface Series<Choice, Result> {
  /** It is placed as a launch of this would be. */
  like: Artifact;
  where: Pick<LaunchOptions, 'device' | 'stream'>;
  /** All that it uses, of which it changes `written`, and reads none of `replaced`. */
  views: View[];
  written: View[];
  replaced: View[];
  choose(device: Device): Choice | Promise<Choice>;
  /** Makes all the calls before it returns. */
  issue(device: Device, choice: Choice): Promise<Result>;
}

/** A Vector that was disposed after the call still has its memory, until the turn ends. */
function asIfLive(views: View[], action: () => void): void {
  const disposed = views.map(({ storage }) => storage).filter((storage) => storage.disposed);
  for (const storage of disposed) storage.disposed = false;
  try {
    action();
  } finally {
    for (const storage of disposed) storage.disposed = true;
  }
}

/** The stand-ins that each device has been found to run. */
const approved = new WeakMap<Context, Set<Artifact>>();

function callOf({ like, where, views }: Series<unknown, unknown>): Call {
  const { device, stream } = where;
  const geometry = readShape(like, { threads: 1, device, stream });
  const param = like.params[0] as ArrayParam;
  const operands = views.map((view) => ({ param, position: 0, view }));
  return { artifact: like, geometry, values: [], operands };
}

function issue<Choice, Result>(
  series: Series<Choice, Result>,
  device: Device,
  choice: Choice,
): Promise<Result> {
  const ends = series.written.map((view) => {
    const { storage } = view;
    let changes: number;
    void inTurn([view], () => {
      changes = storage.poison.spoiled.find(view) ? NaN : storage.changes;
      if (series.replaced.includes(view)) storage.record(view);
    });
    // If a later launch is refused, an earlier one has left it half done.
    return (): void => {
      const refused = storage.poison.refused.find(view)?.value.cause;
      if (refused && storage.changes !== changes) storage.record(view, refused);
    };
  });
  const run = (): Promise<Result> => series.issue(device, choice);
  const { like, views, replaced } = series;
  const done = recorders.observer?.during(like.name, views, replaced, run) ?? run();
  ends.forEach((end, i) => void inTurn([series.written[i]], end));
  return done;
}

/** Undefined if the series has to wait for something. */
function runNow<Choice, Result>(
  series: Series<Choice, Result>,
  call: Call,
  regions: Region[],
): Promise<Result> | undefined {
  const context = likelyExecutor(call)?.context;
  if (!context || context.lost || !approved.get(context)?.has(series.like)) return undefined;
  if (regions.some(mustWait) || !holds(call, context.adapter)) return undefined;
  const device = deviceOf(context.adapter);
  const choice = series.choose(device);
  if (!isPromise(choice)) return issue(series, device, choice);
  // The general path asks again, and reports a failure.
  choice.catch(() => {});
  return undefined;
}

async function runInTurn<Choice, Result>(
  series: Series<Choice, Result>,
  call: Call,
  regions: Region[],
): Promise<Result> {
  let done: Promise<Result> | undefined;
  const refusal = new Refusal(series.written);
  const issued = inTurn(regions, async () => {
    try {
      const { context } = await eagerly(chooseExecutor(call));
      approved.set(context, (approved.get(context) ?? new Set()).add(series.like));
      const device = deviceOf(context.adapter);
      const choice = await series.choose(device);
      await withinTurn(regions, () =>
        asIfLive(series.views, () => (done = issue(series, device, choice)).catch(() => {})),
      );
    } catch (error) {
      const failure = asSuperstepError(error);
      refusal.begin(failure);
      throw failure;
    }
  });
  await refusal.until(issued as Promise<void>);
  return done!;
}

/** Throws at once if `where` is malformed. */
export function runSeries<Choice, Result>(series: Series<Choice, Result>): Promise<Result> {
  recorders.capture?.refuse('A function of superstep/std');
  const call = callOf(series);
  const { stream } = call.geometry;
  const regions = stream ? [...series.views, stream.region] : series.views;
  const done = runNow(series, call, regions) ?? runInTurn(series, call, regions);
  return stream ? stream.add(done) : done;
}
