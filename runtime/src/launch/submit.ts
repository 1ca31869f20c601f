// Hands a planned launch to its device, and settles it when the device is done.
import type { Size3 } from '../artifact';
import type { Dispatch } from '../backend';
import { Context } from '../context';
import { asSuperstepError, type SuperstepError } from '../errors';
import type { Completion, Executor } from '../executor';
import { faultError, type Fault } from '../faults';
import { sizeOf, type Extent } from '../memory/elements';
import type { View } from '../memory/storage';
import { hooks } from '../profile/spans';
import type { Part, Writer } from '../recorder';
import { totals } from '../stats';
import type { Steps } from '../steps';
import type { AbortWatch } from './abort';
import type { Call, Operand } from './call';
import { flushInTime, inParts, isPaced, reviewPace } from './pacing';
import type { Plan } from './plan';
import { markUsed } from './programs';

export const ORIGIN: Size3 = [0, 0, 0];

/** The part of an array that the launch is sure to overwrite. */
export function filledExtent({ geometry }: Call, { param, view }: Operand): Extent {
  const { begin, length, type } = view!;
  return {
    begin,
    end: begin + (param.fills ? Math.min(geometry.threads[0], length) * sizeOf(type) : 0),
  };
}

/** Why an input holds what a failed command left. */
export function spoiledInput({ operands }: Call): SuperstepError | undefined {
  for (const { param, view } of operands) {
    const part = param.reads && view!.storage.poison.spoiled.find(view!);
    if (part) return part.value;
  }
  return undefined;
}

class Launch implements Completion, Writer {
  slot?: number;
  failure?: SuperstepError;
  onAbort?: (stop: () => void) => void;
  /** When it was dispatched whole, if its time is to be reviewed. */
  start?: number;
  private abort?: AbortWatch;
  private resolve!: () => void;
  private reject!: (error: SuperstepError) => void;
  readonly done = new Promise<void>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  constructor(
    private readonly call: Call,
    private readonly executor: Executor,
    private readonly plan: Plan,
  ) {}

  get name(): string {
    return this.call.artifact.name;
  }

  get reads(): View[] {
    return this.call.operands.filter(({ param }) => param.reads).map(({ view }) => view!);
  }

  get filled(): Part[] {
    const { call } = this;
    return call.operands.map((one) => ({ ...one.view!, ...filledExtent(call, one) }));
  }

  /** Makes the queue wait where it must. It throws if the device is lost. */
  prepare(): Dispatch<unknown> {
    const { call, executor, plan } = this;
    const { artifact, values, operands } = call;
    const buffers = new Array<unknown>(artifact.params.length);
    const offsets = new Array<number>(artifact.params.length);
    for (let i = 0; i < operands.length; i++) {
      const { position, view, param } = operands[i];
      buffers[position] = view!.storage.bufferFor(executor, view!, param.writes);
      // A guarded read falls back on element 0, which even an empty view must have.
      offsets[position] = view!.length > 0 ? view!.offset : 0;
    }
    const { context, faults } = executor;
    if (context.lost) throw context.lost;
    const groups = groupsOf(call, plan);
    return {
      values,
      buffers,
      offsets,
      groups,
      base: ORIGIN,
      row: 0,
      launch: this,
      faults,
      slot: 0,
    };
  }

  /** The queue's next completion ends this dispatch. It throws if the driver refuses it. */
  dispatch(dispatch: Dispatch<unknown>): void {
    const { call, executor, plan } = this;
    if (plan.variant.faults || plan.faults) this.slot = dispatch.slot = executor.takeSlot();
    dispatchAll(executor, plan, dispatch);
    for (const { view, param } of call.operands)
      view!.storage.used(executor, view!, param.writes, this);
  }

  /** Call it after the last dispatch. */
  track(): Promise<void> {
    const { executor, plan } = this;
    Context.latest = executor.context;
    totals.launches++;
    markUsed(plan);
    executor.track(this);
    return this.done;
  }

  failureOf(lost?: SuperstepError, fault?: Fault): SuperstepError | undefined {
    // What an earlier launch spoiled comes first: it may be why this one faulted.
    return (
      spoiledInput(this.call) ??
      (lost && this.executor.context.lost) ??
      this.failure ??
      lost ??
      (fault && faultError(this.call.artifact, fault))
    );
  }

  settle(lost: SuperstepError | undefined, fault: Fault | undefined): void {
    const { call } = this;
    const failure = this.failureOf(lost, fault);
    this.abort?.end();
    for (const operand of call.operands) {
      if (!operand.param.writes) continue;
      const { spoiled } = operand.view!.storage.poison;
      if (failure) spoiled.set(operand.view!, failure);
      else if (!spoiled.isEmpty) spoiled.set(filledExtent(call, operand));
    }
    if (this.start) reviewPace(this.plan, performance.now() - this.start);
    if (failure) this.reject(failure);
    else this.resolve();
  }

  watch(abort?: AbortWatch): this {
    if (!abort) return this;
    this.abort = abort;
    abort.stops.push(() => (this.failure = abort.failure));
    this.onAbort = (stop): void => void abort.stops.push(stop);
    return this;
  }
}

/** The blocks that a planned launch runs. */
export function groupsOf({ artifact, values, geometry }: Call, { variant, block }: Plan): Size3 {
  const grid = artifact.params.length + 3;
  const across = variant.lanes
    ? Math.ceil(geometry.threads[0] / (variant.lanes * block[0]))
    : values[grid];
  return [across, values[grid + 1], values[grid + 2]];
}

export function dispatchAll(
  { context, queue }: Pick<Executor, 'context' | 'queue'>,
  { artifact, program }: Plan,
  dispatch: Dispatch<unknown>,
): void {
  const { 0: x, 1: y, 2: z } = dispatch.groups;
  const most = context.adapter.limits.gridSize;
  if (x <= most[0] && y <= most[1] && z <= most[2]) return queue.dispatch(program, dispatch);
  const flat = !artifact.wholeBlocks && !artifact.axes[1];
  const rows = Math.ceil(x / most[0]);
  if (flat && y === 1 && z <= most[2] && rows <= most[1]) {
    const across = Math.ceil(x / rows);
    return queue.dispatch(program, {
      ...dispatch,
      groups: [across, rows, z],
      row: across,
    });
  }
  for (let k = 0; k < z; k += most[2]) {
    for (let j = 0; j < y; j += most[1]) {
      for (let i = 0; i < x; i += most[0]) {
        const groups: Size3 = [
          Math.min(x - i, most[0]),
          Math.min(y - j, most[1]),
          Math.min(z - k, most[2]),
        ];
        try {
          queue.dispatch(program, { ...dispatch, groups, base: [i, j, k] });
        } catch (error) {
          if (i + j + k === 0) throw error;
          // It is no refusal, since a part will run.
          return void (dispatch.launch.failure = asSuperstepError(error));
        }
      }
    }
  }
}

/**
 * The plan must be compiled, the operands on the device, and the device not congested. It throws if
 * the launch is refused, and has then changed nothing.
 */
export function submit(
  call: Call,
  executor: Executor,
  plan: Plan,
  abort?: AbortWatch,
): Promise<void> {
  const launch = new Launch(call, executor, plan).watch(abort);
  const dispatch = launch.prepare();
  const finish = hooks.kernels?.time(executor, call.artifact.name, call.geometry);
  try {
    launch.dispatch(dispatch);
    if (isPaced(call, executor.context.adapter)) {
      launch.start = performance.now();
      flushInTime(executor.queue, call, plan);
    }
    return launch.track();
  } finally {
    finish?.();
  }
}

/** The same for a launch that needs pacing, on an idle queue. It ends when the last part is complete. */
export function* submitInParts(
  call: Call,
  executor: Executor,
  plan: Plan,
  abort?: AbortWatch,
): Steps<{ done: Promise<void> }> {
  const launch = new Launch(call, executor, plan).watch(abort);
  const dispatch = launch.prepare();
  const finish = hooks.kernels?.time(executor, call.artifact.name, call.geometry);
  let hasRun = false;
  function* run(part: Dispatch<unknown>): Steps {
    launch.dispatch(part);
    hasRun = true;
    const { slot } = launch;
    launch.slot = undefined;
    const failure = yield new Promise((resolve) =>
      executor.track({ slot, settle: (lost, fault) => resolve(launch.failureOf(lost, fault)) }),
    );
    if (failure) throw failure;
  }
  try {
    yield* inParts(call, plan, executor.context.adapter, dispatch, run);
  } catch (error) {
    if (!hasRun) throw error;
    launch.failure = asSuperstepError(error);
  } finally {
    finish?.();
  }
  // Later calls must wait for the outcome.
  for (const { view, param } of call.operands)
    view!.storage.used(executor, view!, param.writes, launch);
  return { done: launch.track() };
}
