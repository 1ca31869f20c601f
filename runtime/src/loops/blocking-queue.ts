// The command queue of a loop that does not await. It blocks wherever an executor gives a promise.
import { FAULT_BYTES, type Queue } from '../backend';
import type { HostBuffer } from '../backends/cpu/buffers';
import type { Context } from '../context';
import type { CommandQueue, Direction } from '../executor';
import { faultIn, type Fault } from '../faults';
import { bytesOf } from '../memory/elements';
import { measure } from '../profile/spans';

const queues = /* @__PURE__ */ new WeakMap<Context, BlockingQueue>();

export class BlockingQueue implements CommandQueue {
  /** Its own, where the device has several, so that no copy of a launch is in flight on it. */
  readonly queue: Queue;
  /** One slot is enough, since a command that may fault is waited for. */
  readonly faults: unknown;
  /** Whether the host can use a buffer's memory between commands. */
  readonly sharesMemory: boolean;
  private isSlotClear = false;
  private early?: Queue;

  private constructor(readonly context: Context) {
    this.faults = context.driver.allocate(FAULT_BYTES);
    this.queue = context.driver.createQueue();
    this.sharesMemory = ['wasm', 'js', 'check'].includes(context.adapter.target);
  }

  static of(context: Context): BlockingQueue {
    if (!queues.has(context)) queues.set(context, new BlockingQueue(context));
    return queues.get(context)!;
  }

  get congested(): boolean {
    return !!this.queue.congested?.();
  }

  catchUp(): void {
    this.fence();
  }

  takeSlot(): number {
    if (!this.isSlotClear) this.queue.clear(this.faults, FAULT_BYTES);
    this.isSlotClear = false;
    return 0;
  }

  fence(slot?: number): Fault | undefined {
    this.queue.fenceNow!();
    if (slot === undefined) return undefined;
    const record = new Int32Array(FAULT_BYTES / 4);
    this.copy('download', this.faults, 0, bytesOf(record));
    this.isSlotClear = !record.some(Boolean);
    return faultIn(record, slot);
  }

  transfer(
    ...[direction, buffer, offset, host, fresh]: Parameters<CommandQueue['transfer']>
  ): void {
    const { driver } = this.context;
    // A fresh buffer is filled while the kernels before it still run.
    const queue =
      fresh && driver.copiesAlongside ? (this.early ??= driver.createQueue()) : this.queue;
    const finish = measure(this.context, direction, host.length);
    this.copy(direction, buffer, offset, host, queue);
    finish();
  }

  private copy(
    direction: Direction,
    buffer: unknown,
    offset: number,
    host: Uint8Array,
    queue = this.queue,
  ): void {
    if (!this.sharesMemory) return queue[`${direction}Now`]!(buffer, offset, host);
    const memory = (buffer as HostBuffer).bytes.subarray(offset, offset + host.length);
    if (direction === 'upload') memory.set(host);
    else host.set(memory);
  }
}
