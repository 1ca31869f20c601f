// A command list that the backend records once, and that then runs many times as one unit.
import { FAULT_BYTES, type RecordedDispatch, type Recording } from '../backend';
import { record } from '../backends/recording';
import type { Context } from '../context';
import { asSuperstepError, type SuperstepError } from '../errors';
import type { Executor } from '../executor';
import { faultError, faultIn } from '../faults';
import type { Call } from '../launch/call';
import { dispatchWithin, mayFault, type Command } from '../launch/command';
import { bind, failureOf, submit, type CommandList } from '../launch/command-list';
import { hasWatchdog, isPaced, needsPacing, PART_MS } from '../launch/pacing';
import type { Plan } from '../launch/plan';
import { holdPlans } from '../launch/programs';
import { isUnseeded } from '../launch/seed';
import { bytesOf } from '../memory/elements';
import type { Block } from '../memory/pool';
import { announceKernel } from '../profile/spans';
import { totals } from '../stats';
import { eagerly, type Steps } from '../steps';
import { dependencesOf, type Access } from './dependences';
import { reseeded, withNewSeeds } from './reseeded';

/** A long run waits for the device after so many launches or runs, lest a driver's queue fill and block the caller. */
const MOST_QUEUED = { launches: 8192, runs: 256 };

const SCRATCH: Access = { memory: 'scratch', begin: 0, end: 1, writes: true };

export interface ReplayedLaunch {
  call: Call;
  plan: Plan;
  /** By operand. */
  buffers: unknown[];
  accesses: Access[];
}

export class Replay implements CommandList {
  readonly target: Executor;
  failure?: SuperstepError;
  slot?: number;
  private readonly commands: Command[];
  /** By their slot in `faults`. A recording's slots are fixed, so it cannot use the executor's. */
  private readonly faulting: Command[];
  /** Those that a watchdog may find too long. */
  private readonly paced: Command[];
  private readonly recording: Recording;
  /** That of the last runs, from their submission to their end. */
  private msPerRun?: number;

  private constructor(
    private readonly context: Context,
    launches: ReplayedLaunch[],
    private readonly faults: Block,
    private readonly releasePlans: () => void,
  ) {
    this.target = context.main;
    this.commands = launches.map(({ call, plan, buffers }) => {
      const byParameter: unknown[] = [];
      call.operands.forEach(({ position }, i) => (byParameter[position] = buffers[i]));
      return bind(this, call, plan, byParameter);
    });
    this.faulting = this.commands.filter(({ plan }) => mayFault(plan));
    this.paced = this.commands.filter(({ call }) => isPaced(call, context.adapter));
    this.recording = this.record(launches.map(({ accesses }) => accesses));
  }

  /** Compiles the plans, and holds them until it is released. */
  static async of(context: Context, launches: ReplayedLaunch[]): Promise<Replay> {
    const plans = launches.map(({ plan }) => plan);
    const bytes = FAULT_BYTES * Math.max(plans.filter(mayFault).length, 1);
    const releasePlans = await holdPlans(plans, context);
    let faults: Block | undefined;
    try {
      faults = await eagerly(context.pool.take(bytes));
      context.main.queue.clear(faults.buffer, bytes);
      return new Replay(context, launches, faults, releasePlans);
    } catch (error) {
      if (faults) context.pool.give(faults, context.main.catchUp());
      releasePlans();
      throw asSuperstepError(error);
    }
  }

  private record(accesses: Access[][]): Recording {
    const { context } = this;
    // The layers of a schedule follow each other, and all take turns at the queue's scratch memory.
    const steps = this.commands.flatMap((whole, i) => {
      if (!whole.call.scheduled?.isLayered)
        return [{ whole, command: whole, accesses: accesses[i] }];
      const [x, y, layers] = whole.groups;
      return Array.from({ length: layers }, (_, z) => ({
        whole,
        command: { ...whole, groups: [x, y, 1], base: [0, 0, z] } as Command,
        accesses: [...accesses[i], SCRATCH],
      }));
    });
    const slots = new Map(this.faulting.map((command, slot) => [command, slot]));
    const dependences = dependencesOf(steps.map(({ accesses: own }) => own));
    const inWaves = [...steps.keys()].sort((a, b) => dependences[a].wave - dependences[b].wave);
    const recorded: RecordedDispatch[] = [];
    /** A command may take several dispatches. */
    const positions: number[][] = steps.map(() => []);
    for (const i of inWaves) {
      const { wave } = dependences[i];
      const after = dependences[i].after.flatMap((earlier) => positions[earlier]);
      dispatchWithin(
        context.adapter.limits,
        {
          dispatch: (program, dispatch) =>
            positions[i].push(recorded.push({ program, dispatch, after, wave }) - 1),
        },
        { ...steps[i].command, faults: this.faults.buffer, slot: slots.get(steps[i].whole) ?? 0 },
      );
    }
    return this.commands.some(({ call }) => isUnseeded(call))
      ? withNewSeeds(recorded)
      : record(context.driver, recorded);
  }

  /** Gives the recording's first fault, and clears all. */
  private async firstFault(): Promise<SuperstepError | undefined> {
    const { queue } = this.target;
    const { buffer, bytes } = this.faults;
    const records = new Int32Array(bytes / 4);
    await queue.download(buffer, 0, bytesOf(records));
    const slot = this.faulting.findIndex((_, i) => faultIn(records, i));
    if (slot < 0) return undefined;
    queue.clear(buffer, bytes);
    return faultError(this.faulting[slot].call.artifact, faultIn(records, slot)!);
  }

  /** Whether one run is too much for one submission. */
  private get isLong(): boolean {
    const { paced, context, msPerRun = 0 } = this;
    return (
      paced.length > 0 &&
      (msPerRun > 2 * PART_MS ||
        paced.some(({ call, plan }) => needsPacing(call, plan, context.adapter)))
    );
  }

  private *runUnrecorded(): Steps {
    for (const command of this.commands) yield* submit(this, reseeded(command));
  }

  private async runSome(times: number, follow?: () => Promise<unknown>): Promise<void> {
    const { context, target } = this;
    if (context.lost) throw context.lost;
    this.failure = this.slot = undefined;
    const start = performance.now();
    try {
      if (this.isLong) await eagerly(this.runUnrecorded());
      else this.recording.run(target.queue, times);
    } catch (error) {
      await target.catchUp();
      throw error;
    }
    totals.launches += times * this.commands.length;
    const outcomes = await Promise.allSettled([
      this.faulting.length > 0 ? this.firstFault() : undefined,
      target.fence(),
      follow?.(),
    ]);
    const lost = outcomes.find((outcome) => outcome.status === 'rejected')?.reason;
    const failure =
      failureOf(this, lost) ?? (outcomes[0].status === 'fulfilled' && outcomes[0].value);
    if (failure) throw failure;
    this.msPerRun = (performance.now() - start) / times;
    announceKernel(context, 'a graph', start);
  }

  /** The runs that may go in one submission. */
  private get mostRuns(): number {
    const most = Math.min(Math.ceil(MOST_QUEUED.launches / this.commands.length), MOST_QUEUED.runs);
    if (!hasWatchdog(this.context.adapter)) return most;
    if (this.isLong || this.msPerRun === undefined) return 1;
    return Math.min(Math.ceil(PART_MS / this.msPerRun), most);
  }

  /** One run at a time. `follow` is called as soon as the last launches are queued, to queue more behind them. */
  async run(times: number, follow?: () => Promise<unknown>): Promise<void> {
    try {
      for (let most = this.mostRuns; times > most; times -= most, most = this.mostRuns)
        await this.runSome(most);
      await this.runSome(times, follow);
    } catch (error) {
      throw asSuperstepError(error);
    }
  }

  /** It must not be running. */
  release(): void {
    this.recording.release();
    this.context.pool.give(this.faults, this.target.catchUp());
    this.releasePlans();
  }
}
