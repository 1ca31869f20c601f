// Runs kernels' closures on the calling thread.
import type { Closure } from '../../artifact';
import type { Dispatch, Driver, ProgramSpec } from '../../backend';
import { detachedError } from '../../memory/host';
import { closureBoxes, type Fail, type Keeper } from '../cpu/boxes';
import { arraysOf, type HostBuffer } from '../cpu/buffers';
import { Job } from '../cpu/job';
import { HostQueue, type Task } from '../cpu/queue';

/** Rather than copy its inputs, which blocks too, a launch may finish in up to this long. */
const MAX_OVERTIME_MS = 50;
const OVERTIME_PER_COPY = 8;
/** About what a copy into fresh memory manages. */
const COPY_BYTES_PER_MS = 2e6;

export interface Runner {
  closure: Closure;
  fail: Fail;
}

type SequentialProgram = Keeper & { spec: ProgramSpec };

export class ClosureDriver implements Driver<HostBuffer, SequentialProgram> {
  constructor(
    private readonly runnerFor: (spec: ProgramSpec, dispatch: Dispatch<HostBuffer>) => Runner,
  ) {}

  createQueue(): HostQueue<SequentialProgram> {
    const queue: HostQueue<SequentialProgram> = new HostQueue((program, dispatch) =>
      this.dispatch(queue, program, dispatch),
    );
    return queue;
  }

  allocate(bytes: number): HostBuffer {
    return { bytes: new Uint8Array(bytes) };
  }

  free(): void {}

  async compile(spec: ProgramSpec): Promise<SequentialProgram> {
    return { spec };
  }

  compileNow(spec: ProgramSpec): SequentialProgram {
    return { spec };
  }

  private dispatch(
    queue: HostQueue<SequentialProgram>,
    program: SequentialProgram,
    dispatch: Dispatch<HostBuffer>,
  ): void {
    const { values, buffers, launch } = dispatch;
    const { artifact } = program.spec;
    const { closure, fail } = this.runnerFor(program.spec, dispatch);
    const arrays = arraysOf(artifact, dispatch);
    const job = new Job(artifact, values, closureBoxes(closure, program, { values, arrays }, fail));
    const task: Task = (deadline) => job.runUntil(deadline);
    if (queue.idle) {
      if (queue.work(task)) return;
      const borrowed = buffers.reduce(
        (sum, one) => sum + (one?.borrowed ? one.bytes.length : 0),
        0,
      );
      const overtime = Math.min(
        (OVERTIME_PER_COPY * borrowed) / COPY_BYTES_PER_MS,
        MAX_OVERTIME_MS,
      );
      if (job.remainingMs < overtime && queue.work(task, overtime)) return;
    }
    buffers.forEach((buffer, position) => {
      if (buffer?.borrowed) arrays[position] = arrays[position]!.slice();
    });

    // The app runs between slices, and may take its arrays away.
    const lengths = arrays.map((array) => array?.length);
    let stopped = false;
    launch.onAbort?.(() => (stopped = true));
    queue.enqueue((deadline) => {
      if (arrays.every((array, i) => array?.length === lengths[i]))
        return stopped || task(deadline);
      launch.failure = detachedError(artifact.name);
      return true;
    });
  }
}
