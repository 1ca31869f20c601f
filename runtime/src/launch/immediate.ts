// The fast path: a launch that finds its program compiled and its data in place is submitted at once.
import { volume } from '../artifact';
import type { SuperstepError } from '../errors';
import type { Executor } from '../executor';
import { bytesOf } from '../memory/elements';
import { claim, isClaimed } from '../memory/host';
import { makeView, Storage } from '../memory/storage';
import { mustWait } from '../memory/turns';
import { isSameView, type Call, type Operand } from './call';
import { reviewOrigin } from './origin';
import { needsPacing } from './pacing';
import { likelyExecutor } from './placement';
import type { Plan } from './plan';
import { planFor } from './programs';
import type { Repeat } from './repeats';
import { Launch } from './submit';

const isReady = (call: Call, plan: Plan, { context }: Executor): boolean =>
  !!plan.program && !needsPacing(call, plan, context.adapter);

function readyPlan(call: Call, executor: Executor): Plan | undefined {
  try {
    const plan = planFor(call, executor.context);
    reviewOrigin(call, plan, executor.context.adapter);
    return isReady(call, plan, executor) ? plan : undefined;
  } catch {
    // The general path reports the refusal, or finds another device.
    return undefined;
  }
}

function trySubmit(call: Call, executor: Executor, plan: Plan): Promise<void> | undefined {
  try {
    return new Launch(call, executor, plan).run();
  } catch {
    // Nothing has run. The general path tries again, and reports the refusal.
    return undefined;
  }
}

/** Gives each typed array a view of a storage from `make`. Arguments that are one view share it. */
export function withViews(call: Call, make: (operand: Operand, alike: Operand[]) => Storage): Call {
  const operands = call.operands.map((operand) => ({ ...operand }));
  call.operands.forEach((operand, i) => {
    if (operands[i].view) return;
    const alike = call.operands.filter((other) => isSameView(operand, other));
    const view = makeView(make(operand, alike), operand.param.type, 0, operand.array!.length);
    for (const other of alike) operands[call.operands.indexOf(other)].view = view;
  });
  return { ...call, operands };
}

export const isWritten = (alike: Operand[]): boolean => alike.some(({ param }) => param.writes);

/** A device that works in host memory needs no copy, unless a fault could spoil the caller's data. */
function launchInPlace(given: Call, executor: Executor): Promise<void> | undefined {
  // A launch in flight may yet poison a Vector that this one reads.
  if (given.operands.some(({ view, param }) => view && param.reads && view.storage.settle(view)))
    return undefined;
  const call = withViews(given, ({ array }, alike) => {
    const buffer = executor.context.driver.adopt!(bytesOf(array!), !isWritten(alike));
    return Storage.over(executor, buffer, array!.byteLength);
  });
  const plan = readyPlan(call, executor);
  if (!plan || plan.variant.faults) return undefined;
  const submitted = trySubmit(call, executor, plan);
  if (!submitted) return undefined;
  const releases = call.operands.flatMap(({ array, param }) =>
    array && param.writes ? [claim(array)] : [],
  );
  return submitted.then(
    () => releases.forEach((release) => release()),
    (error: SuperstepError) => {
      releases.forEach((release) => release(error));
      throw error;
    },
  );
}

/** Whether nothing makes the launch wait for its queue or for a Vector. */
function canStart({ geometry, operands }: Call, executor: Executor): boolean {
  const { stream } = geometry;
  if (mustWait(executor.gate) || (stream && mustWait(stream.region)) || executor.congested)
    return false;
  for (let i = 0; i < operands.length; i++) {
    const { view } = operands[i];
    if (!view) continue;
    const { storage } = view;
    if (!storage.isOn(executor.context, view) || mustWait(view) || !storage.poison.isEmpty)
      return false;
  }
  return true;
}

const isTypedArray = ({ view }: Operand): boolean => !view;

/** Undefined if the launch has to wait for something. */
export function launchNow(call: Call): Promise<void> | undefined {
  const { threads, signal } = call.geometry;
  const executor = likelyExecutor(call);
  if (!executor || signal || volume(threads) === 0 || !canStart(call, executor)) return undefined;
  if (call.operands.some(isTypedArray)) {
    const isFree = call.operands.every(({ array }) => !array || !isClaimed(array));
    return isFree && executor.context.driver.adopt ? launchInPlace(call, executor) : undefined;
  }
  const plan = readyPlan(call, executor);
  return plan && trySubmit(call, executor, plan);
}

/** The same for a launch that has been checked and planned before. */
export function launchAgain({ call, executor, plan }: Repeat): Promise<void> | undefined {
  const { geometry, operands } = call;
  // It would be placed as before, unless its stream or a Vector has moved.
  if (geometry.stream && geometry.stream.executor !== executor) return undefined;
  for (let i = 0; i < operands.length; i++)
    if (operands[i].view!.storage.home !== executor) return undefined;
  if (!canStart(call, executor) || !isReady(call, plan, executor)) return undefined;
  return trySubmit(call, executor, plan);
}
