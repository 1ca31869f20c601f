// One launch of `wasm` or `native:parallel`. A short one runs on the calling thread, and any other on the workers.
import type { LaunchValues } from '../../artifact';
import type { Dispatch } from '../../backend';
import { SuperstepError } from '../../errors';
import { Stopped } from './boxes';
import { failInSlot, type HostBuffer } from './buffers';
import type { PoolDriver, CpuProgram, Started } from './driver';
import { gridOf, Job } from './job';
import { BROKEN, STATE } from './orders';
import { chooseWorkers, hasStarted, hasWorkers, threadCount } from './pool';
import type { HostQueue, Task } from './queue';
import { Spread } from './spread';

/** Handing a launch over and hearing back takes about half of this. */
const SHORT_MS = 0.3;
/** A launch with less left than this is no reason to start the workers. */
const WORTH_STARTING_MS = 2;

/** Whether to begin on the calling thread, where threads that have started must also end. */
function seemsShort({ artifact, last }: CpuProgram, values: LaunchValues): boolean {
  if (!artifact.unbounded) return true;
  if (!last || last.msPerUnit * gridOf(artifact, values).units > SHORT_MS) return false;
  // A greater argument may mean a longer loop.
  for (let i = 0; i < artifact.params.length; i++)
    if (Math.abs(Number(values[i])) > 2 * Math.abs(Number(last.values[i])) + 1) return false;
  return true;
}

export class PoolLaunch {
  private job?: Job;
  private started?: Started;
  private spread?: Spread;
  private stopped = false;
  private ended = false;

  constructor(
    private readonly queue: Pick<HostQueue, 'hold'>,
    private readonly program: CpuProgram,
    private readonly dispatch: Dispatch<HostBuffer>,
    private readonly driver: Pick<PoolDriver<CpuProgram>, 'start'>,
    /** Whether it goes to the workers however short it is. */
    private readonly spreads?: boolean,
  ) {
    dispatch.launch.onAbort?.(() => {
      this.stopped = true;
      if (!this.ended) this.spread?.stop();
    });
  }

  readonly task: Task = (deadline) => {
    const { program, dispatch } = this;
    if (this.ended) return true;
    try {
      if (!this.stopped && !this.step(deadline)) return false;
      program.last = this.stopped
        ? undefined
        : { values: dispatch.values, msPerUnit: this.msPerUnit(this.job!) };
    } catch (cause) {
      if (cause instanceof SuperstepError) dispatch.launch.failure = cause;
      else if (!(cause instanceof Stopped))
        dispatch.launch.failure = new SuperstepError(
          'device-error',
          `${program.artifact.name} failed. ${(cause as Error).message}`,
          { cause },
        );
    }
    this.started?.end?.();
    return (this.ended = true);
  };

  private msPerUnit({ msPerUnit, grid }: Job): number {
    if (!this.started!.regridded) return msPerUnit;
    return (msPerUnit * grid.units) / gridOf(this.program.artifact, this.dispatch.values).units;
  }

  private handOver(job: Job, workers: number[]): false {
    const { number, code } = this.started!.regridded?.program ?? this.program;
    const order = { number, code: code!, args: this.started!.share(workers.length) };
    const spread = (this.spread = new Spread(job, order, workers, () => goOn(true)));
    const goOn = this.queue.hold(() => spread.block());
    return false;
  }

  private step(deadline: number): boolean {
    const { program, dispatch, spread } = this;
    const isNew = !this.job;
    const { run, regridded } = (this.started ??= this.driver.start(
      program,
      dispatch,
      failInSlot(dispatch),
    ));
    const job = (this.job ??= new Job(program.artifact, dispatch.values, run, regridded?.grid));
    if (spread) {
      const [site, index, length] = spread.state.subarray(STATE.site);
      if (spread.state[STATE.unable]) program.code = undefined;
      if (site === BROKEN) throw new Error(spread.problem);
      else if (site) failInSlot(dispatch)(index, length, site);
    }
    if (spread || !program.code || threadCount() === 1) return job.runUntil(deadline);

    const { units, grain } = job.grid;
    const tries = isNew && !this.spreads && seemsShort(program, dispatch.values);
    if (tries && job.runUntil(performance.now() + SHORT_MS)) return true;
    if (job.paused && job.runUntil(deadline, () => !job.paused)) return true;
    if (job.paused) return false;
    if (job.remainingMs > (hasWorkers() ? SHORT_MS : WORTH_STARTING_MS)) {
      const workers = chooseWorkers(Math.ceil((units - job.done) / grain));
      // A launch that may be long is better off waiting for them than tied to this thread.
      const waits = job.done === 0 && !tries && deadline < Infinity;
      if (threadCount() > 1 && (waits || workers.some(hasStarted)))
        return this.handOver(job, workers);
    }
    // A caller that blocks must still notice the workers when they have started.
    return job.runUntil(Math.min(deadline, performance.now() + WORTH_STARTING_MS));
  }
}
