// One queue of a device, and the work that is in flight on it.
import { FAULT_BYTES, type Mark, type Queue } from './backend';
import type { Context } from './context';
import { asSuperstepError, SuperstepError } from './errors';
import { faultIn, type Fault } from './faults';
import { regionOfItsOwn } from './memory/turns';
import { measure } from './profile/spans';

export type Direction = 'upload' | 'download';

/** Where a command list goes. An executor waits by giving promises, and the queue of an offloaded loop may block instead. */
export interface CommandQueue {
  readonly context: Context;
  readonly queue: Queue;
  /** The buffer whose slots `takeSlot` hands out. */
  readonly faults: unknown;
  /** Whether a dispatch must wait for `catchUp`. */
  readonly congested: boolean;
  catchUp(): unknown;
  takeSlot(): number;
  /** Waits for all commands so far, and fails if the device did. Gives the fault in `slot`, if there is one. */
  fence(slot?: number): Fault | undefined | Promise<Fault | undefined>;
  /** Copies between a buffer and the host, and counts that. No kernel has used a buffer that is `fresh`. */
  transfer(
    direction: Direction,
    buffer: unknown,
    offset: number,
    host: Uint8Array,
    fresh?: boolean,
  ): unknown;
}

/** Called, in the order of submission, when a command is complete. */
export interface Completion {
  /** The fault slot that it was given. */
  slot?: number;
  /** Why it will fail, if that is known. */
  failure?: SuperstepError;
  settle(failure: SuperstepError | undefined, fault: Fault | undefined): void;
}

export const FAULT_SLOTS = 4096;

const SHORT_BYTES = 32 << 10;

const NOTHING: Completion = { settle() {} };

export class Executor implements CommandQueue {
  /** Completions are numbered from 1. These are the last that was tracked, and that was settled. */
  tracked = 0;
  settledUpTo = 0;
  /** A launch that is held back, or goes in parts, has a turn on this. Later ones keep their order. */
  readonly gate = regionOfItsOwn();
  /** What was submitted in this turn of the event loop. One fence serves it all. */
  private batch: Completion[] = [];
  private batchDoubts = 0;
  private settled: Promise<unknown> = Promise.resolve();
  /** How far along each other queue this one is known to wait. */
  private readonly followed = new Map<Executor, number>();
  private firstSlot = 0;
  private nextSlot = 0;

  constructor(
    readonly context: Context,
    readonly queue: Queue,
    readonly faults: unknown,
    /** 0 for the device's main queue. */
    readonly number: number,
  ) {}

  get congested(): boolean {
    return this.nextSlot === FAULT_SLOTS || !!this.queue.congested?.();
  }

  /** Whether nothing is in flight, so that every failure so far has left its poison. */
  get quiet(): boolean {
    return this.settledUpTo === this.tracked;
  }

  /** Waits until the device has done all commands, tracked or not. */
  catchUp(): Promise<unknown> {
    this.track();
    return this.drain();
  }

  takeSlot(): number {
    return this.nextSlot++;
  }

  track(completion = NOTHING): void {
    this.tracked++;
    if (completion.slot !== undefined || completion.failure) {
      this.batchDoubts++;
      this.context.doubts++;
    }
    if (this.batch.push(completion) === 1) void Promise.resolve().then(this.flush);
  }

  fence(slot?: number): Promise<Fault | undefined> {
    return new Promise((resolve, reject) =>
      this.track({
        slot,
        settle: (failure, fault) => (failure ? reject(failure) : resolve(fault)),
      }),
    );
  }

  /** Resolves when all that has been submitted has settled. */
  drain(): Promise<unknown> {
    this.flush();
    return this.settled;
  }

  /** Later commands settle after a completion of another queue. On one device, they run after it too. */
  follow(other: Executor, completion: number): void {
    if ((this.followed.get(other) ?? 0) >= completion) return;
    this.followed.set(other, other.tracked);
    this.settled = Promise.all([this.settled, other.drain()]).then(() => {});
    if (other.context !== this.context) return;
    let mark: Mark | undefined;
    try {
      this.queue.waitFor!((mark = other.queue.mark!(false)));
    } catch (error) {
      if (!this.context.lost) throw error;
    } finally {
      mark?.release?.();
    }
  }

  async transfer(
    direction: Direction,
    buffer: unknown,
    offset: number,
    host: Uint8Array,
  ): Promise<void> {
    const { lost } = this.context;
    if (lost) throw lost;
    // A short one goes ahead of the fence, so that the two take one submission.
    const started =
      direction === 'download' &&
      host.length <= SHORT_BYTES &&
      this.queue.download(buffer, offset, host);
    const earlier = this.quiet ? undefined : this.drain();
    const finish = measure(this.context, direction, host.length, this.number, earlier);
    await this.context.during(started || this.queue[direction](buffer, offset, host));
    finish();
  }

  private readonly flush = (): void => {
    const { batch, batchDoubts, firstSlot, nextSlot } = this;
    if (batch.length === 0) return;
    this.batch = [];
    this.batchDoubts = 0;
    this.firstSlot = nextSlot;
    const outcome = this.finish(firstSlot, nextSlot);
    this.settled = this.settled.then(async () => {
      const result = await outcome;
      if (nextSlot > firstSlot && this.nextSlot === nextSlot) this.firstSlot = this.nextSlot = 0;
      const failure = result instanceof SuperstepError ? result : undefined;
      const records = failure ? undefined : (result as Int32Array | undefined);
      this.settledUpTo += batch.length;
      this.context.doubts -= batchDoubts;
      for (const completion of batch)
        completion.settle(
          failure,
          records && faultIn(records, (completion.slot ?? NaN) - firstSlot),
        );
    });
  };

  /** Waits for the device. Gives these slots' records if any holds a fault, and clears them. */
  private async finish(first: number, end: number): Promise<Int32Array | SuperstepError | void> {
    const { queue, faults } = this;
    try {
      if (first === end) return await queue.fence();
      const records = new Int32Array(((end - first) * FAULT_BYTES) / 4);
      await Promise.all([
        queue.fence(),
        queue.download(faults, first * FAULT_BYTES, new Uint8Array(records.buffer)),
      ]);
      if (!records.some(Boolean)) return undefined;
      await queue.upload(faults, first * FAULT_BYTES, new Uint8Array(records.byteLength));
      return records;
    } catch (error) {
      return this.context.lost ?? asSuperstepError(error);
    }
  }
}
