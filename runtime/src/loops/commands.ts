// The command list of one run of a loop, with the buffers and programs that it holds until the end.
import type { Site } from '../artifact';
import type { HostBuffer } from '../backends/cpu/buffers';
import type { SuperstepError } from '../errors';
import type { CommandQueue } from '../executor';
import type { Fault } from '../faults';
import type { Call } from '../launch/call';
import type { Command } from '../launch/command';
import { bind, submit, type CommandList } from '../launch/command-list';
import type { Plan } from '../launch/plan';
import { compilePlan, compilePlanNow, markUsed, planFor } from '../launch/programs';
import { padded, type Block } from '../memory/pool';
import { announceKernel, listeners } from '../profile/spans';
import { totals } from '../stats';
import type { Steps } from '../steps';
import { BlockingQueue } from './blocking-queue';
import { Declined } from './guards';

const CAUSES: Partial<Record<NonNullable<Site['reason']>, string>> = {
  outside: 'used an index that is out of range',
  claimed: 'used an element that another writes',
  absent: 'needed a value that is missing, a getter or no number',
  capacity: 'needed more room in an array of its own, which `/* @capacity N */` gives',
  depth: 'went past the depth of recursion',
  hole: 'met a hole',
};
const OTHER = 'threw, or met a value that a device does not take';

/** A version with more room may succeed. */
export class LacksRoom extends Declined {}

export class LoopCommands implements CommandList {
  failure?: SuperstepError;
  slot?: number;
  /** The time that went into compiling. */
  startMs = 0;
  launches = 0;
  private readonly blocks = new Set<Block>();
  private readonly plans = new Set<Plan>();
  private readonly blocking?: BlockingQueue;

  constructor(readonly target: CommandQueue) {
    if (target instanceof BlockingQueue) this.blocking = target;
  }

  *take(bytes: number): Steps<Block> {
    const { pool } = this.target.context;
    let block: Block;
    if (!this.blocking) block = yield* pool.take(bytes);
    else {
      try {
        block = pool.takeNow(bytes);
      } catch {
        pool.trim(0);
        block = pool.takeNow(bytes);
      }
    }
    this.blocks.add(block);
    return block;
  }

  *takeZeroed(bytes: number): Steps<Block> {
    const block = yield* this.take(padded(bytes));
    this.target.queue.clear(block.buffer, padded(bytes));
    return block;
  }

  give(block: Block): void {
    this.blocks.delete(block);
    this.target.context.pool.give(block);
  }

  /** A block's memory, if the host can use it between launches. */
  memoryOf({ buffer }: Block): Uint8Array | undefined {
    return this.blocking?.sharesMemory ? (buffer as HostBuffer).bytes : undefined;
  }

  *launch(call: Call, buffers: unknown[], file: string): Steps {
    const { blocking, plans } = this;
    const { context } = this.target;
    const plan = planFor(call, context);
    if (!plans.has(plan)) plan.holds++;
    plans.add(plan);
    if (!plan.program) {
      const start = performance.now();
      yield (blocking ? compilePlanNow : compilePlan)(plan, context);
      this.startMs += performance.now() - start;
    }
    totals.launches++;
    this.launches++;
    markUsed(plan);
    // On a queue that others use, a failure would go to whoever asks for the next fence.
    const waits = !blocking || blocking.sharesMemory || listeners.size > 0;
    // Its arrays are whole buffers, and no views.
    const offsets = buffers.map(() => 0);
    const command = bind(this, call, plan, buffers, offsets);
    const start = listeners.size > 0 ? performance.now() : 0;
    try {
      yield* submit(this, command, waits);
    } catch (error) {
      // `check` tells a fault in its own words.
      const isFault =
        context.adapter.target === 'check' && this.failure && this.failure.code !== 'data-race';
      throw isFault ? this.errorFor(command) : error;
    }
    if (listeners.size > 0)
      announceKernel(
        context,
        `${file}:${call.artifact.name.replace(/^loop/, '')}`,
        start,
        call.artifact.advice,
      );
  }

  /** The original loop will show what a fault means in JavaScript. */
  errorFor({ call }: Command, fault?: Fault): Declined {
    const site = fault && call.artifact.sites[fault.site - 1];
    if (!site) return new Declined(fault ? 'the driver cut a loop short' : `an iteration ${OTHER}`);
    const { file, line, text, reason } = site;
    const place = `\`${text.split('\n')[0]}\` (line ${line}${file ? ` of ${file}` : ''})`;
    const cause = (reason && CAUSES[reason]) ?? OTHER;
    return new (reason === 'capacity' ? LacksRoom : Declined)(`at ${place}, an iteration ${cause}`);
  }

  /** No command may be running. */
  release(): void {
    for (const block of this.blocks) this.give(block);
    for (const plan of this.plans) plan.holds--;
  }
}
