// A queue on the calling thread. It works in slices, between which the event loop turns.
import type { Dispatch, Mark, Queue } from '../../backend';
import { nextTurn } from '../../waiting';
import type { HostBuffer } from './buffers';

const SLICE_MS = 8;

/** Works until the deadline, and returns whether it is complete. */
export type Task = (deadline: number) => boolean;

export abstract class HostQueue<Program> implements Queue<HostBuffer, Program> {
  /** While the first task waits for other threads: how to block until they are done. */
  outwait?: () => void;
  private readonly tasks: Task[] = [];
  private next = 0;
  /** The time worked since the event loop last turned. */
  private spent = 0;
  private waking = false;
  private failure: unknown;

  abstract dispatch(program: Program, dispatch: Dispatch<HostBuffer>): void;

  createQueue(): this {
    return this;
  }

  protected get idle(): boolean {
    return this.next === this.tasks.length && this.spent < SLICE_MS;
  }

  protected work(task: Task, ms = SLICE_MS - this.spent): boolean {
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

  resume(): void {
    const { tasks } = this;
    this.spent = 0;
    while (
      !this.outwait &&
      this.next < tasks.length &&
      this.spent < SLICE_MS &&
      this.work(tasks[this.next])
    )
      this.next++;
    if (this.next === tasks.length) this.next = tasks.length = 0;
  }

  private wake(): void {
    if (this.waking) return;
    this.waking = true;
    void nextTurn().then(() => {
      this.waking = false;
      this.resume();
    });
  }

  enqueue(task: Task): void {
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

  clear({ bytes }: HostBuffer, length: number): void {
    void this.after(() => bytes.fill(0, 0, length));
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

  copy(to: HostBuffer, offset: number, from: HostBuffer, length: number): void {
    void this.upload(to, offset, from.bytes.subarray(0, length));
  }

  private readonly report = (): void => {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
  };

  fence(): Promise<void> {
    return this.after(this.report);
  }

  fenceNow(): void {
    while (this.next < this.tasks.length) {
      if (this.outwait) this.outwait();
      else if (this.work(this.tasks[this.next], Infinity)) this.next++;
    }
    this.next = this.tasks.length = 0;
    this.report();
  }
}
