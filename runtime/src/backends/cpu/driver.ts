// What `wasm` and `native:parallel` share: a short launch runs on the calling thread, and any other on the workers.
import type { Artifact, LaunchValues } from '../../artifact';
import type { Dispatch, Driver, ProgramSpec } from '../../backend';
import { SuperstepError } from '../../errors';
import { Stopped, type Fail, type RunBox } from './boxes';
import { failInSlot, type HostBuffer } from './buffers';
import { Job } from './job';
import { BROKEN, STATE, type Arguments, type Code } from './orders';
import { hasWorkers, threadCount, wakeWorkers } from './pool';
import { HostQueue, type Task } from './queue';
import { Spread } from './spread';

/** Handing a launch over and hearing back takes about half of this. */
const SHORT_MS = 0.3;
/** A launch with less left than this is no reason to start the workers. */
const WORTH_STARTING_MS = 2;

export interface Program {
  artifact: Artifact;
  number: number;
  /** Absent if the workers cannot run it. */
  code?: Code;
  /** How its last launch went. */
  last?: { values: LaunchValues; msPerUnit: number };
}

export interface Started {
  run: RunBox;
  share(workers: number): Arguments;
}

let programs = 0;

export const programOf = (artifact: Artifact, code?: Code): Program => ({
  artifact,
  code,
  number: programs++,
});

/** Whether to begin on the calling thread, which cannot leave a stretch midway. */
function seemsShort({ artifact, last }: Program, values: LaunchValues, units: number): boolean {
  if (!artifact.unbounded) return true;
  if (!last || last.msPerUnit * units > SHORT_MS) return false;
  // A greater argument may mean a longer loop.
  for (let i = 0; i < artifact.params.length; i++)
    if (Math.abs(Number(values[i])) > 2 * Math.abs(Number(last.values[i])) + 1) return false;
  return true;
}

export abstract class PoolDriver<Own extends Program>
  extends HostQueue<Own>
  implements Driver<HostBuffer, Own>
{
  readonly copiesAlongside = true;

  abstract allocate(bytes: number): HostBuffer;
  abstract free(buffer: HostBuffer): void;
  abstract compile(spec: ProgramSpec): Promise<Own>;
  /** It is called when the launches before this one have ended. */
  abstract start(program: Own, dispatch: Dispatch<HostBuffer>, fail: Fail): Started;

  uploadNow({ bytes }: HostBuffer, offset: number, data: Uint8Array): void {
    bytes.set(data, offset);
  }

  dispatch(program: Own, dispatch: Dispatch<HostBuffer>): void {
    const { values, launch } = dispatch;
    const fail = failInSlot(dispatch);
    let started: Started;
    let job: Job | undefined;
    let spread: Spread | undefined;

    const handOver = (job: Job, count: number): false => {
      const { number, code } = program;
      const goOn = (): void => void (this.outwait = undefined);
      spread = new Spread(job, { number, code: code!, args: started.share(count) }, count, () => {
        goOn();
        this.resume();
      });
      this.outwait = (): void => {
        spread!.block();
        goOn();
      };
      return false;
    };

    const step: Task = (deadline) => {
      const isNew = !job;
      job ??= new Job(
        program.artifact,
        values,
        (started = this.start(program, dispatch, fail)).run,
      );
      if (spread) {
        const [site, index, length] = spread.state.subarray(STATE.site);
        if (spread.state[STATE.unable]) program.code = undefined;
        if (site === BROKEN) throw new Error(spread.problem);
        else if (site) fail(index, length, site);
      }
      if (spread || !program.code || threadCount() === 1) return job.runUntil(deadline);

      const tries = isNew && seemsShort(program, values, job.units);
      if (tries && job.runUntil(performance.now() + SHORT_MS)) return true;
      const count = Math.min(threadCount(), Math.ceil((job.units - job.done) / job.grain));
      const { remainingMs } = job;
      const isWorth = remainingMs > (hasWorkers() ? SHORT_MS : WORTH_STARTING_MS);
      const isReady = isWorth && wakeWorkers(count) && threadCount() > 1;
      // Nothing tells how long the first stretch would block, so it is better to wait for the workers.
      const waits = job.done === 0 && !tries && deadline < Infinity && threadCount() > 1;
      if (isReady || waits) return handOver(job, count);
      // A caller that blocks must still notice the workers when they have started.
      return job.runUntil(Math.min(deadline, performance.now() + WORTH_STARTING_MS));
    };

    const task: Task = (deadline) => {
      try {
        if (!step(deadline)) return false;
        program.last = { values, msPerUnit: job!.msPerUnit };
      } catch (cause) {
        if (cause instanceof SuperstepError) launch.failure = cause;
        else if (!(cause instanceof Stopped))
          launch.failure = new SuperstepError(
            'device-error',
            `${program.artifact.name} failed. ${(cause as Error).message}`,
            { cause },
          );
      }
      return true;
    };
    if (!this.idle || !this.work(task)) this.enqueue(task);
  }
}
