// Hands a planned launch to its device, and settles it when the device is done.
import type { Size3 } from '../artifact';
import type { Dispatch } from '../backend';
import { Context } from '../context';
import { asSuperstepError, type SuperstepError } from '../errors';
import type { Completion, Executor } from '../executor';
import { faultError, type Fault } from '../faults';
import { sizeOf, type Extent } from '../memory/elements';
import type { View, Writer } from '../memory/storage';
import { hooks } from '../profile/spans';
import { totals } from '../stats';
import type { Call, Operand } from './call';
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

export function poisonedInput({ operands }: Call): SuperstepError | undefined {
  for (const { param, view } of operands) {
    const { poison } = view!.storage;
    const cause = param.reads && poison.parts.length > 0 && poison.causeIn(view!);
    if (cause) return cause;
  }
  return undefined;
}

class Launch implements Completion, Writer {
  slot?: number;
  failure?: SuperstepError;
  private resolve!: () => void;
  private reject!: (error: SuperstepError) => void;
  readonly done = new Promise<void>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  constructor(
    private readonly call: Call,
    private readonly context: Context,
  ) {}

  get name(): string {
    return this.call.artifact.name;
  }

  get reads(): View[] {
    return this.call.operands.filter(({ param }) => param.reads).map(({ view }) => view!);
  }

  settle(lost: SuperstepError | undefined, fault: Fault | undefined): void {
    const { call } = this;
    // What an earlier launch spoiled comes first: it may be why this one faulted.
    const failure =
      poisonedInput(call) ??
      (lost && this.context.lost) ??
      this.failure ??
      lost ??
      (fault && faultError(call.artifact, fault));
    for (const operand of call.operands) {
      if (!operand.param.writes) continue;
      const { poison } = operand.view!.storage;
      if (failure) poison.add(operand.view!, failure);
      else if (poison.parts.length > 0) poison.clear(filledExtent(call, operand));
    }
    if (failure) this.reject(failure);
    else this.resolve();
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
        queue.dispatch(program, { ...dispatch, groups, base: [i, j, k] });
      }
    }
  }
}

/** The plan must be compiled, the operands on the device, and the device not congested. */
export function submit(call: Call, executor: Executor, plan: Plan): Promise<void> {
  const { variant } = plan;
  const { artifact, values, operands, geometry } = call;
  const context = (Context.latest = executor.context);
  const count = artifact.params.length;
  const buffers = new Array<unknown>(count);
  const offsets = new Array<number>(count);
  const groups = groupsOf(call, plan);
  const launch = new Launch(call, context);
  if (variant.faults || plan.faults) launch.slot = executor.takeSlot();
  totals.launches++;
  markUsed(plan);

  let finish: (() => void) | undefined;
  try {
    for (let i = 0; i < operands.length; i++) {
      const { position, view, param } = operands[i];
      buffers[position] = view!.storage.use(executor, view!, param.writes, launch);
      // A guarded read falls back on element 0, which even an empty view must have.
      offsets[position] = view!.length > 0 ? view!.offset : 0;
    }
    if (context.lost) throw context.lost;
    finish = hooks.kernels?.time(executor, artifact.name, geometry);
    const { faults } = executor;
    const slot = launch.slot ?? 0;
    dispatchAll(executor, plan, {
      values,
      buffers,
      offsets,
      groups,
      base: ORIGIN,
      row: 0,
      launch,
      faults,
      slot,
    });
  } catch (error) {
    launch.failure = asSuperstepError(error);
  }
  executor.track(launch);
  finish?.();
  return launch.done;
}
