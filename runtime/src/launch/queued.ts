// The general path: waits for earlier calls, finds a device, compiles, and moves the data.
import { volume } from '../artifact';
import { asSuperstepError, type SuperstepError } from '../errors';
import type { Executor } from '../executor';
import { bytesOf, sizeOf, type Extent } from '../memory/elements';
import type { Refusal } from '../memory/poison';
import type { Storage } from '../memory/storage';
import { inTurn } from '../memory/turns';
import { eagerly, valueOf, type Steps } from '../steps';
import { AbortWatch } from './abort';
import { Arrays } from './arrays';
import type { Call, Operand } from './call';
import { reviewOrigin } from './origin';
import { needsPacing } from './pacing';
import { chooseExecutor } from './placement';
import type { Plan } from './plan';
import { compilePlan, evict, planFor } from './programs';
import { filledExtent, Launch, spoiledInput } from './submit';

/** A NaN that no arithmetic makes. */
const CANARY = 0x7ff5a3c1;

const wordsFor = ({ begin, end }: Extent): Int32Array => new Int32Array((end - begin) / 4);

/** Marks the poisoned parts that a launch may overwrite. It heals each in which no mark is left. */
function* submitHealing(call: Call, executor: Executor, run: Steps<Started>): Steps<Started> {
  const parts = call.operands.flatMap(({ param, view }) =>
    // A narrow element could hold any mark by right, and the app's buffer may allow no copy.
    param.writes && sizeOf(view!.type) >= 4 && view!.storage.shared !== 'borrowed'
      ? view!.storage.poison.spoiled
          .within(view!)
          .map((part): [Storage, Extent] => [view!.storage, part])
      : [],
  );
  for (const [storage, part] of parts)
    yield* storage.write(part.begin, bytesOf(wordsFor(part).fill(CANARY)), executor);
  const started = yield* run;
  for (const [storage, part] of parts) {
    const after = wordsFor(part);
    // A failure has spoiled the parts again, and goes to the caller.
    if (yield started.done!.catch(() => true)) break;
    yield storage.read(part.begin, bytesOf(after));
    if (!after.includes(CANARY)) storage.poison.spoiled.set(part);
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

const isSound = ({ view }: Operand): boolean => !view!.storage.poison.causeIn(view!);

/** Waits on the host for the work that the launch would follow on the device. */
function* outwait({ operands }: Call, executor: Executor, abort: AbortWatch): Steps {
  const earlier = operands.map(({ view, param }) => view!.storage.settle(view!, param.writes));
  if (!executor.quiet) earlier.push(executor.drain());
  if (earlier.some(Boolean)) yield abort.during(Promise.all(earlier));
}

/** The operands are in place. It needs a turn at the queue's gate. */
function* dispatch(
  call: Call,
  executor: Executor,
  plan: Plan,
  paced: boolean,
  abort: AbortWatch,
): Steps<Started> {
  const { operands } = call;
  function* run(): Steps<Started> {
    while (executor.congested) yield executor.catchUp();
    abort.check();
    const launch = new Launch(call, executor, plan, abort);
    const { done } = paced ? yield* launch.runInParts() : { done: launch.run() };
    for (const operand of operands) {
      const { refused } = operand.view!.storage.poison;
      if (!refused.isEmpty) refused.set(filledExtent(call, operand));
    }
    return { executor, done };
  }
  if (operands.every(isSound)) return yield* run();
  for (const { view } of operands) yield view!.storage.settle(view!);
  const cause = spoiledInput(call);
  if (!cause) return yield* submitHealing(call, executor, run());
  // It would have done the same had it been queued before the failure was known.
  for (const { param, view } of operands) if (param.writes) view!.storage.record(view!, cause);
  throw cause;
}

function* start(call: Call, abort: AbortWatch): Steps<Started> {
  const { operands } = call;
  abort.check();
  const executor = yield* chooseExecutor(call);
  if (volume(call.geometry.threads) === 0) return { executor };
  for (const { param, view } of operands) {
    const refused = param.reads && view!.storage.poison.refused.find(view!);
    if (refused) throw refused.value.cause;
  }
  const { context } = executor;
  const plan = planFor(call, context);
  reviewOrigin(call, plan, context.adapter);
  plan.holds++;
  try {
    yield compilePlan(plan, context);
    abort.check();
    // What is needed comes first, as another argument may only overwrite the same part.
    const wanted = operands
      .map((operand) => ({ view: operand.view!, needed: needsData(call, operand) }))
      .sort((a, b) => Number(b.needed) - Number(a.needed));
    function* forAll(step: 'reserve' | 'place'): Steps {
      for (const { view, needed } of wanted) yield* view.storage[step](executor, view, needed);
    }
    if (!wanted.every(({ view }) => view.storage.isOn(context)))
      yield inTurn([context.reserving], () => eagerly(forAll('reserve')));
    // A device takes nothing back, so with a signal the copies too start only when nothing is ahead.
    const { signal } = abort;
    if (!signal) yield* forAll('place');
    function* atGate(): Steps<Started> {
      const paced = needsPacing(call, plan, context.adapter);
      // A part's time must be its own.
      if (signal || paced) yield* outwait(call, executor, abort);
      if (signal) yield* forAll('place');
      return yield* dispatch(call, executor, plan, paced, abort);
    }
    return yield* valueOf(abort.inTurn([executor.gate], () => eagerly(atGate())));
  } finally {
    plan.holds--;
    evict();
  }
}

function* startWith(
  call: Call,
  arrays: Arrays,
  refusal: Refusal,
  abort: AbortWatch,
): Steps<Started> {
  try {
    let cause: unknown;
    for (const input of arrays.inputs) cause = (yield abort.during(input)) ?? cause;
    if (cause) throw cause;
    const started = yield* start(call, abort);
    // After an abort, nothing may be waiting for it.
    if (abort.signal) started.done?.catch(() => {});
    else if (started.done) arrays.copyEarly(started.executor);
    return started;
  } catch (error) {
    if (error !== spoiledInput(call)) refusal.begin(asSuperstepError(error));
    throw error;
  }
}

export async function launchQueued(given: Call, refusal: Refusal): Promise<void> {
  const arrays = new Arrays();
  const { stream, signal } = given.geometry;
  const abort = new AbortWatch(signal);
  let failure: SuperstepError | undefined;
  try {
    const call = arrays.take(given);
    const regions = [...call.operands.map(({ view }) => view!), ...(stream ? [stream.region] : [])];
    const started = abort.inTurn(
      regions,
      () => eagerly(startWith(call, arrays, refusal, abort)),
      (storage) => refusal.begin(abort.failure!, storage),
    );
    const { done } = await abort.during(started);
    if (!done) return;
    await abort.during(done);
    await arrays.copyBack(given.artifact.name);
  } catch (error) {
    failure = asSuperstepError(error);
    throw failure === abort.failure ? signal!.reason : failure;
  } finally {
    abort.end();
    arrays.release(failure);
  }
}
