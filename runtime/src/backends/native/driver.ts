// Runs kernels' closures on the calling thread, in slices between which the event loop turns.
import type { Dispatch, Driver, Mark, ProgramSpec, Queue } from '../../backend';
import { nextTurn } from '../waiting';
import { Job, type HostBuffer, type Runner } from './job';

const SLICE_MS = 8;
/** Rather than copy its inputs, which blocks too, a launch may finish in up to this long. */
const MAX_OVERTIME_MS = 50;
const OVERTIME_PER_COPY = 8;

/** Works until the deadline, and returns whether it is complete. */
type Task = (deadline: number) => boolean;

export class ClosureDriver
  implements Driver<HostBuffer, ProgramSpec>, Queue<HostBuffer, ProgramSpec>
{
  private readonly tasks: Task[] = [];
  private next = 0;
  /** The time worked since the event loop last turned. */
  private spent = 0;
  private waking = false;
  private failure: unknown;

  constructor(
    private readonly runnerFor: (spec: ProgramSpec, dispatch: Dispatch<HostBuffer>) => Runner,
  ) {}

  createQueue(): this {
    return this;
  }

  allocate(bytes: number): HostBuffer {
    return { bytes: new Uint8Array(bytes), borrowed: false };
  }

  free(): void {}

  async compile(spec: ProgramSpec): Promise<ProgramSpec> {
    return spec;
  }

  private get idle(): boolean {
    return this.next === this.tasks.length && this.spent < SLICE_MS;
  }

  private work(task: Task, ms = SLICE_MS - this.spent): boolean {
    const start = performance.now();
    try {
      return task(start + ms);
    } catch (error) {
      this.failure ??= error;
      return true;
    } finally {
      this.spent += performance.now() - start;
      this.wake();
    }
  }

  private wake(): void {
    if (this.waking) return;
    this.waking = true;
    void nextTurn().then(() => {
      this.waking = false;
      this.spent = 0;
      while (
        this.next < this.tasks.length &&
        this.spent < SLICE_MS &&
        this.work(this.tasks[this.next])
      )
        this.next++;
      if (this.next === this.tasks.length) this.next = this.tasks.length = 0;
    });
  }

  private enqueue(task: Task): void {
    this.tasks.push(task);
    this.wake();
  }

  private after(action: () => unknown): Promise<void> {
    return new Promise((resolve, reject) => {
      const task = (): boolean => {
        try {
          action();
          resolve();
        } catch (error) {
          reject(error);
        }
        return true;
      };
      if (this.idle) task();
      else this.enqueue(task);
    });
  }

  dispatch(spec: ProgramSpec, dispatch: Dispatch<HostBuffer>): void {
    const job = new Job(spec, dispatch, this.runnerFor(spec, dispatch));
    const task: Task = (deadline) => job.runUntil(deadline);
    if (this.idle) {
      if (this.work(task)) return;
      const overtime = Math.min(OVERTIME_PER_COPY * job.copyMs, MAX_OVERTIME_MS);
      if (job.remainingMs < overtime && this.work(task, overtime)) return;
    }
    job.keepInputs();
    this.enqueue(task);
  }

  clear({ bytes }: HostBuffer): void {
    void this.after(() => bytes.fill(0));
  }

  mark(): Mark {
    let time = 0;
    void this.after(() => (time = performance.now()));
    return { time: () => time };
  }

  upload({ bytes }: HostBuffer, offset: number, data: Uint8Array): Promise<void> {
    return this.after(() => bytes.set(data, offset));
  }

  download({ bytes }: HostBuffer, offset: number, into: Uint8Array): Promise<void> {
    return this.after(() => into.set(bytes.subarray(offset, offset + into.length)));
  }

  fence(): Promise<void> {
    return this.after(() => {
      const { failure } = this;
      this.failure = undefined;
      if (failure) throw failure;
    });
  }
}
