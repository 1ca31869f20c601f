// Several launches that take one place in the order of calls, though the device decides which they are.
import type { ArrayParam, Artifact } from '../artifact';
import { deviceOf, type Device } from '../devices';
import { asSuperstepError } from '../errors';
import type { View } from '../memory/storage';
import { inTurn, withinTurn } from '../memory/turns';
import { eagerly, type Steps } from '../steps';
import type { Call } from './call';
import { chooseExecutor } from './placement';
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

/** Throws at once if `where` is malformed. */
export function runSeries<Choice, Result>(series: Series<Choice, Result>): Promise<Result> {
  const { like, views } = series;
  const geometry = readShape(like, { ...series.where, threads: 1 });
  const { stream } = geometry;
  const param = like.params[0] as ArrayParam;
  const operands = views.map((view) => ({ param, position: 0, view }));
  const call: Call = { artifact: like, geometry, values: [], operands };
  const regions = stream ? [...views, stream.region] : views;
  let waited = false;
  let done: Promise<Result>;

  function* steps(): Steps {
    try {
      const device = deviceOf((yield* chooseExecutor(call)).context.adapter);
      const choice = (yield series.choose(device)) as Choice;
      const issue = (): void => {
        for (const view of series.replaced) void inTurn([view], () => view.storage.record(view));
        done = series.issue(device, choice);
        done.catch(() => {});
      };
      yield waited ? withinTurn(regions, () => asIfLive(views, issue)) : issue();
    } catch (error) {
      const failure = asSuperstepError(error);
      for (const view of series.written) view.storage.record(view, failure);
      throw failure;
    }
  }
  const finish = async (): Promise<Result> => {
    const turn = inTurn(regions, () => eagerly(steps()));
    waited = true;
    await turn;
    return done;
  };
  return stream ? stream.add(finish()) : finish();
}
