// Queues on the calling thread. They work in slices, between which the event loop turns.
import type { Dispatch, Mark, Queue } from '../../backend';
import { nextTurn } from '../../waiting';
import type { HostBuffer } from './buffers';

const SLICE_MS = 8;

/** Works until the deadline, and returns whether it is complete. */
export type Task = (deadline: number) => boolean;

interface Place extends Mark {
  queue: HostQueue;
  reached: boolean;
  waiting: (() => void)[];
}

/** The queues that have work and wait for nothing. They share each slice. */
const runnable = new Set<HostQueue>();
/** The time worked since the event loop last turned. */
let spent = 0;
let waking = false;

function runSlice(): void {
  spent = 0;
  for (const queue of [...runnable]) queue.resume(SLICE_MS / (runnable.size || 1));
}

function wake(): void {
  if (waking) return;
  waking = true;
  void nextTurn().then(() => {
    waking = false;
    runSlice();
  });
}

export class HostQueue<CpuProgram = never> implements Queue<HostBuffer, CpuProgram> {
  readonly isCheap = true;
  /** For each thing that the first task waits for: how to block until it has happened. */
  private readonly holds = new Set<() => void>();
  private readonly tasks: Task[] = [];
  private next = 0;
  private failure: unknown;

  constructor(readonly dispatch: (program: CpuProgram, dispatch: Dispatch<HostBuffer>) => void) {}

  get idle(): boolean {
    return this.next === this.tasks.length && spent < SLICE_MS;
  }

  work(task: Task, ms = SLICE_MS - spent): boolean {
    const start = performance.now();
    try {
      return task(start + ms);
    } catch (error) {
      this.failure ??= error;
      return true;
    } finally {
      spent += performance.now() - start;
      wake();
    }
  }

  resume(ms: number): void {
    const { tasks, holds } = this;
    const end = spent + ms;
    while (
      holds.size === 0 &&
      this.next < tasks.length &&
      spent < end &&
      this.work(tasks[this.next], end - spent)
    )
      this.next++;
    if (this.next === tasks.length) this.next = tasks.length = 0;
    if (holds.size > 0 || tasks.length === 0) runnable.delete(this as HostQueue);
  }

  private schedule(): void {
    runnable.add(this as HostQueue);
    wake();
  }

  enqueue(task: Task): void {
    this.tasks.push(task);
    this.schedule();
  }

  /** Does at once what there is time for. */
  run(task: Task): void {
    if (!this.idle || !this.work(task)) this.enqueue(task);
  }

  /** Keeps the first task from running until the result is called: with `now`, from the event loop. */
  hold(block: () => void): (now?: boolean) => void {
    this.holds.add(block);
    return (now) => {
      if (!this.holds.delete(block)) return;
      this.schedule();
      if (now) runSlice();
    };
  }

  private after(action: () => unknown): Promise<void> {
    return new Promise((resolve, reject) =>
      this.run(() => {
        try {
          action();
          resolve();
        } catch (error) {
          reject(error);
        }
        return true;
      }),
    );
  }

  clear({ bytes }: HostBuffer, length: number): void {
    void this.after(() => bytes.fill(0, 0, length));
  }

  mark(): Place {
    let time = 0;
    const place: Place = {
      queue: this as HostQueue,
      reached: false,
      waiting: [],
      time: () => time,
    };
    void this.after(() => {
      time = performance.now();
      place.reached = true;
      for (const goOn of place.waiting) goOn();
    });
    return place;
  }

  waitFor(mark: Mark): void {
    const place = mark as Place;
    this.run(() => {
      if (!place.reached)
        place.waiting.push(this.hold(() => place.queue.block(() => place.reached)));
      return place.reached;
    });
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

  private block(isEnough?: () => boolean): void {
    while (this.next < this.tasks.length && !isEnough?.()) {
      for (const block of this.holds) block();
      this.holds.clear();
      if (this.work(this.tasks[this.next], Infinity)) this.next++;
    }
    this.resume(0);
    if (this.tasks.length > 0) this.schedule();
  }

  fenceNow(): void {
    this.block();
    this.report();
  }
}
