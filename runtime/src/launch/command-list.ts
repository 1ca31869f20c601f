// The one way by which kernels reach a device. A launch, a run of an offloaded loop and a replay are each
// a command list. It is no base class, since constructing a subclass would add a tenth to a launch's cost.
import type { Size3 } from '../artifact';
import type { SuperstepError } from '../errors';
import type { CommandQueue } from '../executor';
import { faultError, type Fault } from '../faults';
import { valueOf, type Steps } from '../steps';
import type { Call } from './call';
import { dispatchWithin, groupsOf, mayFault, type Command } from './command';
import { extras, loaded } from './extras';
import { flushInTime, isPaced, needsPacing, partsOf } from './pacing';
import type { Plan } from './plan';

/** Commands that run in order on one queue, and fail together. Its steps wait or block as that queue does. */
export interface CommandList {
  readonly target: CommandQueue;
  /** A driver says here why a dispatch failed. */
  failure?: SuperstepError;
  /** The last dispatch's fault slot. The queue must be asked about it before anything is awaited. */
  slot?: number;
  /** What to throw for a fault, if not the usual error. */
  errorFor?(faulted: Command, fault: Fault): unknown;
}

const ORIGIN: Size3 = [0, 0, 0];

function offsetsOf({ operands }: Call, count: number): number[] {
  const offsets = new Array<number>(count);
  for (let i = 0; i < operands.length; i++) {
    const { position, view } = operands[i];
    // A guarded read falls back on element 0, which even an empty view must have.
    offsets[position] = view!.length > 0 ? view!.offset : 0;
  }
  return offsets;
}

/** `buffers` and `offsets` are by parameter. The plan must be compiled for as long as the command is used. */
export function bind(
  list: CommandList,
  call: Call,
  plan: Plan,
  buffers: unknown[],
  offsets = offsetsOf(call, buffers.length),
): Command {
  const { scheduled } = call;
  if (scheduled && loaded!.schedules.hasScratch(plan.artifact)) {
    const last = plan.artifact.params.length - 1;
    buffers[last] = loaded!.schedules.scratchOf(
      scheduled.isLayered ? list.target : list.target.context.main,
    );
    offsets[last] = 0;
  }
  const values = scheduled?.values ?? call.values;
  return {
    call,
    plan,
    values: call.artifact.seed === undefined ? values : extras().seeded(call, values),
    buffers,
    offsets,
    groups: scheduled?.groups ?? groupsOf(call, plan),
    base: ORIGIN,
    row: 0,
    launch: list,
    faults: list.target.faults,
    slot: 0,
  };
}

/** It throws if the driver refuses the command. */
function dispatch(list: CommandList, command: Command): void {
  const { target } = list;
  if (mayFault(command.plan)) list.slot = command.slot = target.takeSlot();
  dispatchWithin(target.context.adapter.limits, target.queue, command);
}

/** For a command that needs no pacing, on a queue that is not congested. Tells whether it may be long. */
export function submitWhole(list: CommandList, command: Command): boolean {
  const { queue, context } = list.target;
  dispatch(list, command);
  const paced = isPaced(command.call, context.adapter);
  if (paced) flushInTime(queue, command.call, command.plan);
  return paced;
}

/** For a command that needs pacing, on an idle queue. It ends when the last part is complete, or one has failed. */
export function* submitInParts(
  list: CommandList,
  command: Command,
  afterDispatch?: () => void,
): Steps {
  const { target } = list;
  for (const part of partsOf(command, target.context.adapter)) {
    while (target.congested) yield target.catchUp();
    dispatch(list, part);
    afterDispatch?.();
    yield* finish(list, part);
  }
}

/** Submits any command. It waits for one that may fault, and with `waits` for every one. */
export function* submit(list: CommandList, command: Command, waits = false): Steps {
  const { target } = list;
  if (needsPacing(command.call, command.plan, target.context.adapter)) {
    yield* finish(list);
    return yield* submitInParts(list, command);
  }
  while (target.congested) yield target.catchUp();
  submitWhole(list, command);
  if (waits || list.failure || mayFault(command.plan)) yield* finish(list, command);
}

/** The cause to report, if the queue's fence failed with `lost`, or a driver has given one. */
export const failureOf = (list: CommandList, lost?: SuperstepError): SuperstepError | undefined =>
  (lost && list.target.context.lost) ?? list.failure ?? lost;

/** Waits until the list's commands are complete. It throws if one has failed, or if `last` has faulted. */
export function* finish(list: CommandList, last?: Command): Steps {
  const { slot } = list;
  list.slot = undefined;
  let fault: Fault | undefined;
  try {
    fault = yield* valueOf(list.target.fence(slot));
  } catch (error) {
    throw failureOf(list, error as SuperstepError);
  }
  if (list.failure) throw list.failure;
  if (fault && last) throw list.errorFor?.(last, fault) ?? faultError(last.call.artifact, fault);
}
