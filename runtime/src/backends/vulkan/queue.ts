// Submissions to a Vulkan queue. A timeline semaphore counts them, and serves as their fence.
import type { Dispatch, Mark, Queue } from '../../backend';
import { outWord } from '../ffi';
import { StagedQueue, type Signal, type Transfer } from '../staging';
import { Batch } from './batch';
import { check, DEVICE_LOST, handles, struct, vulkan, type Handle } from './bindings';
import type { VulkanDriver } from './driver';
import type { VulkanBuffer } from './memory';
import type { VulkanProgram } from './pipelines';

const RUNNING = 'running earlier work';
const SEMAPHORE_TIMELINE = 1;
const ALL_COMMANDS = 0x10000;
const FOR_EVER = 2n ** 64n - 1n;
const FIRST_BATCH_LENGTH = 4;
const MAX_BATCHES_IN_FLIGHT = 32;

interface Place extends Signal {
  queue: VulkanQueue;
  value: number;
}

export class VulkanQueue
  extends StagedQueue<VulkanBuffer, VulkanBuffer, VulkanProgram>
  implements Queue<VulkanBuffer, VulkanProgram>
{
  private readonly api = vulkan();
  private readonly semaphore: Handle;
  private readonly counter = outWord();
  private submitted = 0;
  private completed = 0;
  /** The oldest first. */
  private readonly batches: Batch[] = [];
  private open?: Batch;
  /** Grows with each batch since the last fence, so the device starts early and then stays fed. */
  private batchLength = FIRST_BATCH_LENGTH;
  /** What the open batch waits for. */
  private readonly waits = new Map<Handle, number>();

  constructor(
    private readonly driver: VulkanDriver,
    private readonly queue: Handle,
  ) {
    super(driver);
    const info = struct('semaphore', [], struct('semaphoreType', [SEMAPHORE_TIMELINE, 0]));
    this.semaphore = driver.objects.create('Semaphore', 'creating a queue', info);
  }

  private hasReached(value: number): boolean {
    if (value > this.submitted) this.flush();
    if (value <= this.completed) return true;
    const { api, driver, semaphore, counter } = this;
    this.watch(() =>
      check(api.vkGetSemaphoreCounterValue(driver.device, semaphore, counter), RUNNING),
    );
    this.completed = Number(counter[0]);
    // Some drivers tell of a lost device by a counter that is past the end.
    if (this.completed > this.submitted) this.watch(() => check(DEVICE_LOST, RUNNING));
    return value <= this.completed;
  }

  private batch(): Batch {
    if (this.open) return this.open;
    const [oldest] = this.batches;
    const isFree = oldest && this.hasReached(oldest.value);
    const batch = isFree ? this.batches.shift()! : new Batch(this.driver);
    batch.begin();
    return (this.open = batch);
  }

  private submit(batches: Batch[]): void {
    const { waits } = this;
    const values = [waits.size, handles(...waits.values(), 0), 1, handles(++this.submitted)];
    const stages = new Uint32Array(waits.size + 1).fill(ALL_COMMANDS);
    const awaited = handles(...waits.keys(), 0);
    const commands = BigUint64Array.from(batches, (batch) => batch.commands);
    const info = struct(
      'submit',
      [waits.size, awaited, stages, commands.length, commands, 1, handles(this.semaphore)],
      struct('timelineSubmit', values),
    );
    waits.clear();
    this.watch(() => check(this.api.vkQueueSubmit(this.queue, 1, info, 0), RUNNING));
  }

  private flush(): void {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    open.value = this.submitted + 1;
    this.batches.push(open);
    this.watch(() => open.end());
    this.submit([open]);
  }

  /** Submits batches that have been recorded, all at once. */
  replay(batches: Batch[]): void {
    this.flush();
    this.submit(batches);
  }

  mark(timed: boolean): Place {
    const stamp = timed ? this.driver.clock?.stamp(this.batch().commands) : undefined;
    if (!timed) this.flush();
    const value = this.submitted + (this.open ? 1 : 0);
    const block = (): void => {
      if (this.hasReached(value)) return;
      const info = struct('semaphoreWait', [0, 1, handles(this.semaphore), handles(value)]);
      check(this.api.vkWaitSemaphores(this.driver.device, info, FOR_EVER), RUNNING);
    };
    const reached = (): boolean => this.hasReached(value);
    return { queue: this, value, reached, block, release() {}, ...stamp };
  }

  waitFor(mark: Mark): void {
    const { queue, value } = mark as Place;
    if (value > queue.submitted) queue.flush();
    if (this.open?.count) this.flush();
    this.batch();
    this.waits.set(queue.semaphore, Math.max(value, this.waits.get(queue.semaphore) ?? 0));
  }

  clear({ handle, offset }: VulkanBuffer, bytes: number): void {
    this.api.vkCmdFillBuffer(this.batch().next(), handle, offset, bytes, 0);
  }

  copy(to: VulkanBuffer, offset: number, from: VulkanBuffer, bytes: number, skipped = 0): void {
    const region = handles(from.offset + skipped, to.offset + offset, bytes);
    this.api.vkCmdCopyBuffer(this.batch().next(), from.handle, to.handle, 1, region);
  }

  protected move(
    { toDevice, buffer, offset, host }: Transfer<VulkanBuffer>,
    pinned: VulkanBuffer,
    skipped: number,
  ): void {
    if (toDevice) return this.copy(buffer, offset, pinned, host.length, skipped);
    this.copy(pinned, skipped, buffer, host.length, offset);
    this.open!.showToHost();
  }

  protected start(program: VulkanProgram, dispatch: Dispatch<VulkanBuffer>): void {
    if (this.open && !this.open.hasRoomFor(program)) this.flush();
    const batch = this.batch();
    batch.dispatch(program, dispatch);
    if (batch.count < this.batchLength) return;
    this.batchLength *= 4;
    this.flush();
  }

  congested(): boolean {
    const behind = this.submitted - MAX_BATCHES_IN_FLIGHT;
    try {
      return behind > this.completed && !this.hasReached(behind);
    } catch {
      // The device is lost, and the launch will say so.
      return false;
    }
  }

  override fenceNow(): void {
    this.batchLength = FIRST_BATCH_LENGTH;
    super.fenceNow();
  }

  override fence(): Promise<void> {
    this.batchLength = FIRST_BATCH_LENGTH;
    return super.fence();
  }
}
