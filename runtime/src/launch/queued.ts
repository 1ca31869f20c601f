// The general path: waits for earlier calls, finds a device, compiles, and moves the data.
import { asSuperstepError, SuperstepError } from '../errors';
import type { Executor } from '../executor';
import { bytesOf, sizeOf, type Extent } from '../memory/elements';
import { afterClaims, claim, snapshot } from '../memory/host';
import { Storage, type View } from '../memory/storage';
import { inTurn } from '../memory/turns';
import { IN_NODE } from '../platform';
import { eagerly, type Steps } from '../steps';
import { touches, type Call, type Operand } from './call';
import { isWritten, withViews } from './immediate';
import { chooseExecutor, likelyExecutor } from './placement';
import { compilePlan, evict, planFor } from './programs';
import { volume } from './shape';
import { filledExtent, poisonedInput, submit } from './submit';

/** A NaN that no arithmetic makes. */
const CANARY = 0x7ff5a3c1;

const wordsFor = ({ begin, end }: Extent): Int32Array => new Int32Array((end - begin) / 4);

/** Marks the poisoned parts that a launch may overwrite. It heals each in which no mark is left. */
function* submitHealing(call: Call, executor: Executor, run: Steps<Started>): Steps<Started> {
  const parts = call.operands.flatMap(({ param, view }) =>
    // A narrow element could hold any mark by right, and the app's buffer may allow no copy.
    param.writes && sizeOf(view!.type) >= 4 && view!.storage.shared !== 'borrowed'
      ? view!.storage.poison.within(view!).map((part): [Storage, Extent] => [view!.storage, part])
      : [],
  );
  for (const [storage, part] of parts)
    yield* storage.write(part.begin, bytesOf(wordsFor(part).fill(CANARY)), executor);
  const started = yield* run;
  for (const [storage, part] of parts) {
    const after = wordsFor(part);
    yield started.done;
    yield storage.read(part.begin, bytesOf(after));
    if (!after.includes(CANARY)) storage.poison.clear(part);
  }
  return started;
}

interface Started {
  /** Settles when the launch is complete. Absent if it has no threads. */
  done?: Promise<void>;
  executor: Executor;
}

/** Whether the launch could tell what the array held before. */
function needsData(call: Call, operand: Operand): boolean {
  const { param, view } = operand;
  return param.reads || (param.writes && filledExtent(call, operand).end < view!.end);
}

function* start(call: Call): Steps<Started> {
  const { operands } = call;
  const executor = yield* chooseExecutor(call);
  if (volume(call.geometry.threads) === 0) return { executor };
  const { context } = executor;
  const plan = planFor(call, context);
  function* run(): Steps<Started> {
    while (executor.congested) yield executor.catchUp();
    return { executor, done: submit(call, executor, plan) };
  }
  plan.holds++;
  try {
    yield compilePlan(plan, context);
    // What is needed comes first, as another argument may only overwrite the same part.
    const wanted = operands
      .map((operand) => ({ view: operand.view!, needed: needsData(call, operand) }))
      .sort((a, b) => Number(b.needed) - Number(a.needed));
    function* forAll(step: 'reserve' | 'place'): Steps {
      for (const { view, needed } of wanted) yield* view.storage[step](executor, view, needed);
    }
    if (!wanted.every(({ view }) => view.storage.isOn(context)))
      yield inTurn([context.reserving], () => eagerly(forAll('reserve')));
    yield* forAll('place');
    if (operands.every(({ view }) => !view!.storage.poison.causeIn(view!))) return yield* run();
    for (const { view } of operands) yield view!.storage.settle(view!);
    const cause = poisonedInput(call);
    if (cause) throw cause;
    return yield* submitHealing(call, executor, run());
  } finally {
    plan.holds--;
    evict();
  }
}

export function poisonInTurn(views: View[], failure: SuperstepError): void {
  for (const view of views) void inTurn([view], () => view.storage.record(view, failure));
}

interface Output {
  storage: Storage;
  bytes: Uint8Array;
  release: ReturnType<typeof claim>;
  /** Present once the copy back has begun. */
  copied?: Promise<void>;
}

/** The typed arrays of one launch, each in a storage of its own. */
class Arrays {
  readonly inputs: Promise<SuperstepError | undefined>[] = [];
  readonly outputs: Output[] = [];
  private readonly storages: Storage[] = [];

  take(given: Call): Call {
    const context = volume(given.geometry.threads) > 0 ? likelyExecutor(given)?.context : undefined;
    return withViews(given, ({ array }, alike) => {
      const reads = alike.some(({ param }) => param.reads);
      const replaced =
        !reads &&
        alike.some(({ param }) => param.fills) &&
        given.geometry.threads[0] >= array!.length;
      const taken = alike.some(touches) && !replaced ? snapshot(array!, context) : undefined;
      const pending = taken ? taken.pending : afterClaims(array!);
      if (pending) this.inputs.push(pending.then((cause) => (reads ? cause : undefined)));
      const storage = new Storage(alike.some(touches) ? array!.byteLength : 0, taken?.data);
      this.storages.push(storage);
      if (isWritten(alike))
        this.outputs.push({ storage, bytes: bytesOf(array!), release: claim(array!) });
      return storage;
    });
  }

  /** A copy into a pinned array can follow the kernel at once, if nothing could make that fail. */
  copyEarly(executor: Executor): void {
    if (!IN_NODE) return;
    const { context } = executor;
    for (const output of this.outputs) {
      if (context.doubts > 0 || !context.pinned.has(output.bytes.buffer)) continue;
      output.copied = output.storage.read(0, output.bytes, executor);
      output.copied.catch(() => {});
    }
  }

  async copyBack(name: string): Promise<void> {
    for (const { storage, bytes, copied } of this.outputs) {
      if (bytes.length < storage.byteLength) {
        throw new SuperstepError(
          'invalid-argument',
          `An array that ${name} writes was detached or shrunk during the launch.`,
        );
      }
      await (copied ?? storage.read(0, bytes));
    }
  }

  release(failure?: SuperstepError): void {
    for (const { release } of this.outputs) release(failure);
    for (const storage of this.storages) storage.release();
  }
}

function* startWith(call: Call, arrays: Arrays): Steps<Started> {
  try {
    let cause: unknown;
    for (const input of arrays.inputs) cause = (yield input) ?? cause;
    if (cause) throw cause;
    const started = yield* start(call);
    if (started.done) arrays.copyEarly(started.executor);
    return started;
  } catch (error) {
    for (const { param, view } of call.operands)
      if (param.writes) view!.storage.record(view!, asSuperstepError(error));
    throw error;
  }
}

export async function launchQueued(given: Call): Promise<void> {
  const arrays = new Arrays();
  const { stream } = given.geometry;
  let failure: SuperstepError | undefined;
  try {
    const call = arrays.take(given);
    const regions = [...call.operands.map(({ view }) => view!), ...(stream ? [stream.region] : [])];
    const { done } = await inTurn(regions, () => eagerly(startWith(call, arrays)));
    await done;
    if (done) await arrays.copyBack(given.artifact.name);
  } catch (error) {
    throw (failure = asSuperstepError(error));
  } finally {
    arrays.release(failure);
  }
}
