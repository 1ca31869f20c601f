// An open device, and the work that is in flight on it.
import { FAULT_BYTES, type Adapter, type Driver } from './backend';
import { asSuperstepError, messageOf, SuperstepError } from './errors';
import type { Fault } from './faults';

/** Called, in the order of submission, when a command is complete. */
export interface Completion {
  /** The fault slot that it was given. */
  slot?: number;
  settle(failure: SuperstepError | undefined, fault: Fault | undefined): void;
}

const FAULT_SLOTS = 4096;
const FAULT_WORDS = FAULT_BYTES / 4;

const opened = new Map<Adapter, Promise<Executor>>();

export class Executor {
  /** What was submitted in this turn of the event loop. One fence serves it all. */
  private batch: Completion[] = [];
  private settled: Promise<void> = Promise.resolve();
  private unsettled = 0;
  private firstSlot = 0;
  private nextSlot = 0;

  private constructor(
    readonly adapter: Adapter,
    readonly driver: Driver,
    readonly faults: unknown,
  ) {}

  static of(adapter: Adapter): Promise<Executor> {
    if (!opened.has(adapter)) opened.set(adapter, Executor.open(adapter));
    return opened.get(adapter)!;
  }

  private static async open(adapter: Adapter): Promise<Executor> {
    try {
      const driver = await adapter.open();
      return new Executor(adapter, driver, await driver.allocate(FAULT_SLOTS * FAULT_BYTES, true));
    } catch (cause) {
      opened.delete(adapter);
      const message = `The device "${adapter.device.id}" could not be opened. ${messageOf(cause)}`;
      throw new SuperstepError('device-unavailable', message, { cause });
    }
  }

  /** Whether a launch must wait for `makeRoom`. */
  get congested(): boolean {
    return this.nextSlot === FAULT_SLOTS || !!this.driver.congested?.();
  }

  /** Whether nothing is in flight, so that every failure so far has left its poison. */
  get quiet(): boolean {
    return this.unsettled === 0;
  }

  /** Waits until the device has caught up with all commands. */
  async makeRoom(): Promise<void> {
    // Copies and fills congest a device too, and have no completion of their own.
    this.track({ settle() {} });
    await this.drain();
  }

  takeSlot(): number {
    return this.nextSlot++;
  }

  track(completion: Completion): void {
    this.unsettled++;
    if (this.batch.push(completion) === 1) queueMicrotask(this.flush);
  }

  /** Resolves when all that has been submitted has settled. */
  drain(): Promise<void> {
    this.flush();
    return this.settled;
  }

  private readonly flush = (): void => {
    const { batch, firstSlot, nextSlot } = this;
    if (batch.length === 0) return;
    this.batch = [];
    this.firstSlot = nextSlot;
    const outcome = this.finish(firstSlot, nextSlot).catch(asSuperstepError);
    this.settled = this.settled
      .then(() => outcome)
      .then((result) => {
        if (nextSlot > firstSlot && this.nextSlot === nextSlot) this.firstSlot = this.nextSlot = 0;
        const failure = result instanceof SuperstepError ? result : undefined;
        const records = failure ? undefined : (result as Int32Array | undefined);
        this.unsettled -= batch.length;
        for (const completion of batch) {
          const at = FAULT_WORDS * ((completion.slot ?? NaN) - firstSlot);
          const faulted = records && records[at];
          completion.settle(
            failure,
            faulted
              ? { site: faulted, index: records[at + 1], length: records[at + 2] }
              : undefined,
          );
        }
      });
  };

  /** Waits for the device. Gives these slots' records if any holds a fault, and clears them. */
  private async finish(first: number, end: number): Promise<Int32Array | void> {
    if (first === end) return this.driver.fence();
    const records = new Int32Array((end - first) * FAULT_WORDS);
    const { driver, faults } = this;
    await Promise.all([
      driver.fence(),
      driver.download(faults, first * FAULT_BYTES, new Uint8Array(records.buffer)),
    ]);
    if (!records.some(Boolean)) return undefined;
    await driver.upload(faults, first * FAULT_BYTES, new Uint8Array(records.byteLength));
    return records;
  }
}
