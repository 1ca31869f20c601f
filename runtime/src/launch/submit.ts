// The command list of one `launch`. It orders the command among the uses of its Vectors, and settles their poison.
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
import type { Command } from './command';
import { bind, failureOf, submitInParts, submitWhole, type CommandList } from './command-list';
import { placeAt } from './origin';
import { reviewPace } from './pacing';
import type { Plan } from './plan';
import { markUsed } from './programs';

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

/** The plan must be compiled, and the operands on the device. A run throws if it is refused, and has then changed nothing. */
export class Launch implements CommandList, Completion, Writer {
  slot?: number;
  failure?: SuperstepError;
  /** When it was dispatched whole, if its time is to be reviewed. */
  private start?: number;
  private resolve!: () => void;
  private reject!: (error: SuperstepError) => void;
  private readonly done = new Promise<void>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  constructor(
    private readonly call: Call,
    readonly target: Executor,
    private readonly plan: Plan,
    private readonly abort?: AbortWatch,
  ) {
    abort?.stops.push(() => (this.failure = abort.failure));
  }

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

  onAbort(stop: () => void): void {
    this.abort?.stops.push(stop);
  }

  /** The device must not be congested. The result settles when the launch is complete. */
  run(): Promise<void> {
    const command = this.prepare();
    const endSpan = this.time();
    try {
      if (submitWhole(this, command)) this.start = performance.now();
      return this.track();
    } finally {
      endSpan?.();
    }
  }

  /** The same for a launch that needs pacing, on an idle queue. It ends when the last part is complete. */
  *runInParts(): Steps<{ done: Promise<void> }> {
    const command = this.prepare();
    const endSpan = this.time();
    let hasRun = false;
    try {
      yield* submitInParts(this, command, () => {
        hasRun = true;
        this.noteUses();
      });
    } catch (error) {
      if (!hasRun) throw error;
      this.failure = asSuperstepError(error);
    } finally {
      endSpan?.();
    }
    return { done: this.track() };
  }

  /** Makes the queue wait where it must. It throws if the device is lost. */
  private prepare(): Command {
    const { call, target } = this;
    const buffers = new Array<unknown>(call.artifact.params.length);
    for (let i = 0; i < call.operands.length; i++) {
      const { position, view, param } = call.operands[i];
      buffers[position] = view!.storage.bufferFor(target, view!, param.writes);
    }
    if (target.context.lost) throw target.context.lost;
    return bind(this, call, this.plan, buffers);
  }

  private time(): (() => void) | undefined {
    return hooks.kernels?.time(
      this.target,
      this.name,
      this.call.geometry,
      this.call.artifact.advice,
    );
  }

  /** The queue's next completion ends these uses. */
  private noteUses(): void {
    const { operands } = this.call;
    for (let i = 0; i < operands.length; i++) {
      const { view, param } = operands[i];
      view!.storage.used(this.target, view!, param.writes, this);
    }
  }

  /** Later calls on its Vectors wait for the outcome. */
  private track(): Promise<void> {
    this.noteUses();
    Context.latest = this.target.context;
    totals.launches++;
    markUsed(this.plan);
    this.target.track(this);
    return this.done;
  }

  settle(lost: SuperstepError | undefined, fault: Fault | undefined): void {
    const { call } = this;
    // What an earlier launch spoiled comes first: it may be why this one faulted.
    const earlier = spoiledInput(call);
    const failure = earlier ?? failureOf(this, lost) ?? (fault && faultError(call.artifact, fault));
    // Any other failure is shared with other calls.
    if (
      failure &&
      !earlier &&
      !lost &&
      failure !== this.abort?.failure &&
      failure !== this.target.context.lost
    )
      placeAt(call, failure);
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
}
