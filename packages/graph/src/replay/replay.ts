// Launches whose buffers and arguments are fixed, which run as one unit.
import type { SuperstepError } from 'superstep';
import {
  announce,
  asSuperstepError,
  compilePlan,
  dispatchAll,
  dispatchPaced,
  eagerly,
  evict,
  FAULT_BYTES,
  faultError,
  groupsOf,
  hasWatchdog,
  isPaced,
  listeners,
  needsPacing,
  PART_MS,
  totals,
  type Block,
  type Call,
  type Command,
  type Context,
  type Dispatch,
  type Executor,
  type Plan,
  type Queue,
  type Recording,
  type Steps,
} from 'superstep/internal';
import { dependencesOf, type Access } from './dependences';
import { recordOnPool } from './pool';
import { recordPass } from './webgpu';

/** A long run waits for the device after so many launches or runs, lest a driver's queue fill and block the caller. */
const MOST_QUEUED = { launches: 8192, runs: 256 };

export interface Launch {
  call: Call;
  plan: Plan;
  /** By operand. */
  buffers: unknown[];
  accesses: Access[];
}

/** Keeps plans compiled until the result is called. */
export async function hold(plans: Plan[], context: Context): Promise<() => void> {
  const distinct = [...new Set(plans)];
  for (const plan of distinct) plan.holds++;
  const release = (): void => {
    for (const plan of distinct.splice(0)) plan.holds--;
    evict();
  };
  try {
    for (const plan of distinct) await compilePlan(plan, context);
  } catch (error) {
    release();
    throw error;
  }
  return release;
}

function recordingOf({ driver, adapter: { device } }: Context, commands: Command[]): Recording {
  if (commands.length > 0 && driver.record) return driver.record(commands);
  if (device.backend === 'webgpu') return recordPass(driver as never, commands as never);
  if (device.id === 'wasm' || device.id === 'native:parallel')
    return recordOnPool(driver as never, commands as never);
  return {
    run(queue, times): void {
      while (times-- > 0)
        for (const { program, dispatch } of commands) queue.dispatch(program, dispatch);
    },
    release(): void {},
  };
}

const mayFault = ({ plan }: Launch): boolean => plan.variant.faults || !!plan.faults;

/** Rejects if a command before it failed. */
export const fence = (executor: Executor): Promise<void> =>
  new Promise((resolve, reject) =>
    executor.track({ settle: (failure) => (failure ? reject(failure) : resolve()) }),
  );

export class Replay {
  private readonly recording: Recording;
  /** Where a driver says why a dispatch failed. */
  private readonly outcome: Dispatch<unknown>['launch'] = {};
  /** By slot. */
  private readonly faulting: Launch[];
  private readonly dispatches: Dispatch<unknown>[];
  /** Those that a watchdog may find too long. */
  private readonly paced: Launch[];
  /** That of the last runs, from their submission to their end. */
  private msPerRun?: number;

  private constructor(
    private readonly context: Context,
    private readonly launches: Launch[],
    private readonly faults: Block,
  ) {
    this.faulting = launches.filter(mayFault);
    const slots = new Map(this.faulting.map((launch, slot) => [launch, slot]));
    this.dispatches = launches.map((launch) => this.dispatchOf(launch, slots.get(launch) ?? 0));
    this.paced = launches.filter(({ call }) => isPaced(call, context.adapter));
    const dependences = dependencesOf(launches.map(({ accesses }) => accesses));
    const commands: Command[] = [];
    const positions: number[][] = [];
    for (const i of [...launches.keys()].sort(
      (a, b) => dependences[a].wave - dependences[b].wave,
    )) {
      const { wave, after: earlier } = dependences[i];
      const after = earlier.flatMap((one) => positions[one]);
      positions[i] = [];
      const queue = {
        dispatch: (program, dispatch) =>
          void positions[i].push(commands.push({ program, dispatch, after, wave }) - 1),
      } as Queue;
      dispatchAll({ context, queue }, launches[i].plan, this.dispatches[i]);
    }
    this.recording = recordingOf(context, commands);
  }

  /** The plans must be held for as long as it is used. */
  static async of(context: Context, launches: Launch[]): Promise<Replay> {
    const bytes = FAULT_BYTES * Math.max(launches.filter(mayFault).length, 1);
    const faults = await eagerly(context.pool.take(bytes));
    try {
      context.main.queue.clear(faults.buffer, bytes);
      return new Replay(context, launches, faults);
    } catch (error) {
      context.pool.give(faults, context.main.catchUp());
      throw asSuperstepError(error);
    }
  }

  private dispatchOf({ call, plan, buffers: given }: Launch, slot: number): Dispatch<unknown> {
    const [buffers, offsets]: [unknown[], number[]] = [[], []];
    call.operands.forEach(({ position, view }, i) => {
      buffers[position] = given[i];
      offsets[position] = view!.length > 0 ? view!.offset : 0;
    });
    const groups = groupsOf(call, plan);
    return {
      values: call.values,
      buffers,
      offsets,
      groups,
      base: [0, 0, 0],
      row: 0,
      launch: this.outcome,
      faults: this.faults.buffer,
      slot,
    };
  }

  /** Gives the first fault, and clears all. */
  private async fault({ queue }: Executor): Promise<SuperstepError | undefined> {
    const records = new Int32Array(this.faults.bytes / 4);
    await queue.download(this.faults.buffer, 0, new Uint8Array(records.buffer));
    const slot = this.faulting.findIndex((_, i) => records[4 * i] !== 0);
    if (slot < 0) return undefined;
    queue.clear(this.faults.buffer, this.faults.bytes);
    const [site, index, length] = records.subarray(4 * slot);
    return faultError(this.faulting[slot].call.artifact, { site, index, length });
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

  /** One run without the recording. */
  private *runPaced(): Steps {
    const { context } = this;
    const { main } = context;
    const driven = {
      context,
      queue: main.queue,
      dispatch: (plan: Plan, dispatch: Dispatch<unknown>) => dispatchAll(main, plan, dispatch),
      finish: () => fence(main),
    };
    for (const [i, { call, plan }] of this.launches.entries()) {
      while (main.congested) yield main.catchUp();
      yield* dispatchPaced(driven, call, plan, this.dispatches[i]);
    }
  }

  private async runSome(times: number, follow?: () => Promise<unknown>): Promise<void> {
    const { main, lost } = this.context;
    if (lost) throw lost;
    this.outcome.failure = undefined;
    const start = performance.now();
    try {
      if (this.isLong) await eagerly(this.runPaced());
      else this.recording.run(main.queue, times);
    } catch (error) {
      await main.catchUp();
      throw error;
    }
    totals.launches += times * this.launches.length;
    const [fault, ...others] = await Promise.allSettled([
      this.faulting.length > 0 ? this.fault(main) : undefined,
      fence(main),
      follow?.(),
    ]);
    for (const outcome of [fault, ...others])
      if (outcome.status === 'rejected')
        throw this.context.lost ?? this.outcome.failure ?? outcome.reason;
    const failure = this.outcome.failure ?? (fault.status === 'fulfilled' && fault.value);
    if (failure) throw failure;
    this.msPerRun = (performance.now() - start) / times;
    if (listeners.size > 0)
      announce({
        kind: 'kernel',
        name: 'a graph',
        device: this.context.adapter.device.id,
        start,
        end: performance.now(),
      });
  }

  /** The runs that may go in one submission. */
  private get mostRuns(): number {
    const most = Math.min(Math.ceil(MOST_QUEUED.launches / this.launches.length), MOST_QUEUED.runs);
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
    this.context.pool.give(this.faults, this.context.main.catchUp());
  }
}
