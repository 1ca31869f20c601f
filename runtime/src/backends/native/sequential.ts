// Runs kernels' closures on the calling thread.
import type { Closure } from '../../artifact';
import type { Dispatch, Driver, ProgramSpec } from '../../backend';
import { closureBoxes, type Fail } from '../cpu/boxes';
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

export class ClosureDriver
  extends HostQueue<ProgramSpec>
  implements Driver<HostBuffer, ProgramSpec>
{
  constructor(
    private readonly runnerFor: (spec: ProgramSpec, dispatch: Dispatch<HostBuffer>) => Runner,
  ) {
    super();
  }

  allocate(bytes: number): HostBuffer {
    return { bytes: new Uint8Array(bytes) };
  }

  free(): void {}

  async compile(spec: ProgramSpec): Promise<ProgramSpec> {
    return spec;
  }

  compileNow(spec: ProgramSpec): ProgramSpec {
    return spec;
  }

  dispatch(spec: ProgramSpec, dispatch: Dispatch<HostBuffer>): void {
    const { values, buffers } = dispatch;
    const { closure, fail } = this.runnerFor(spec, dispatch);
    const arrays = arraysOf(spec.artifact, dispatch);
    const job = new Job(spec.artifact, values, closureBoxes(closure, values, arrays, fail));
    const task: Task = (deadline) => job.runUntil(deadline);
    if (this.idle) {
      if (this.work(task)) return;
      const borrowed = buffers.reduce(
        (sum, one) => sum + (one?.borrowed ? one.bytes.length : 0),
        0,
      );
      const overtime = Math.min(
        (OVERTIME_PER_COPY * borrowed) / COPY_BYTES_PER_MS,
        MAX_OVERTIME_MS,
      );
      if (job.remainingMs < overtime && this.work(task, overtime)) return;
    }
    buffers.forEach((buffer, position) => {
      if (buffer?.borrowed) arrays[position] = arrays[position]!.slice();
    });
    this.enqueue(task);
  }
}
