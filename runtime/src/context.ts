// An open device: its queues and its memory.
import { FAULT_BYTES, type Adapter, type Driver, type Queue } from './backend';
import { nextTurn } from './waiting';
import { changed, debug, onChange } from './config';
import { asSuperstepError, messageOf, SuperstepError } from './errors';
import { Executor, FAULT_SLOTS } from './executor';
import { Pool, type Block } from './memory/pool';
import { mustWait, regionOfItsOwn } from './memory/turns';
import { IN_NODE } from './platform';
import { measure } from './profile/spans';
import { recordIfAsked } from './profile/sink';
import { eagerly, valueOf, type Steps } from './steps';

/** Streams past this many share queues, so that none needs to be closed. */
const MAX_QUEUES = 16;

const opened = new WeakMap<Adapter, Promise<Context>>();
const ready = new WeakMap<Adapter, Context>();
const refused = new WeakSet<Adapter>();

export class Context {
  /** That of the last launch. */
  static latest: Context | undefined;

  /** For work that names no stream. */
  main!: Executor;
  readonly pool: Pool;
  /** The memory of its pinned arrays. */
  readonly pinned = new WeakSet<ArrayBufferLike>();
  /** The commands in flight that may yet poison something. */
  doubts = 0;
  /** Launches take turns to get their buffers, or each might hold some and wait for the rest. */
  readonly reserving = regionOfItsOwn();
  /** Copies and compilations. */
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly executors: Executor[] = [];
  private readonly forStreams: Promise<Executor>[] = [];
  private readonly ofStreams: Executor[] = [];
  private streams = 0;
  private loss?: SuperstepError;
  /** For the uploads that happen at a call. They wait behind nothing. */
  private express?: Queue;
  private readonly trim = (): void => this.pool.trim();

  private constructor(
    readonly adapter: Adapter,
    readonly driver: Driver,
  ) {
    this.pool = new Pool(adapter, driver, () => this.outwait());
  }

  static of(adapter: Adapter): Promise<Context> {
    if (!opened.has(adapter))
      opened.set(
        adapter,
        eagerly(Context.open(adapter, async () => adapter.open())) as Promise<Context>,
      );
    return opened.get(adapter)!;
  }

  /** Blocks. Undefined if the device cannot, or is being opened already. */
  static now(adapter: Adapter): Context | undefined {
    if (!opened.has(adapter) && adapter.openNow)
      opened.set(adapter, Promise.resolve(eagerly(Context.open(adapter, adapter.openNow))));
    return ready.get(adapter);
  }

  static ifOpen(adapter: Adapter): Context | undefined {
    return ready.get(adapter);
  }

  static lossOf(adapter: Adapter): SuperstepError | undefined {
    return ready.get(adapter)?.lost;
  }

  /** Whether the device is lost, or did not open the last time. */
  static hasFailed(adapter: Adapter): boolean {
    return ready.has(adapter) ? !!Context.lossOf(adapter) : refused.has(adapter);
  }

  /** Forgets a device that is lost, so that the next to ask opens it anew. */
  static retire(adapter: Adapter): void {
    const context = ready.get(adapter);
    if (!context?.lost) return;
    debug(`${adapter.device.id} will be opened again. ${context.lost.message}`);
    for (const known of [opened, ready, refused]) known.delete(adapter);
    onChange.delete(context.trim);
    context.pool.trim(0);
    changed();
  }

  private static *open(adapter: Adapter, open: () => Driver | Promise<Driver>): Steps<Context> {
    try {
      const context = new Context(adapter, yield* valueOf(open()));
      context.main = yield* context.addExecutor();
      if (IN_NODE) recordIfAsked();
      onChange.add(context.trim);
      ready.set(adapter, context);
      debug(`opened ${adapter.device.id}.`);
      return context;
    } catch (cause) {
      opened.delete(adapter);
      refused.add(adapter);
      const message = `The device "${adapter.device.id}" could not be opened. ${messageOf(cause)}`;
      throw new SuperstepError('device-unavailable', message, { cause });
    }
  }

  private *addExecutor(): Steps<Executor> {
    const queue = this.driver.createQueue();
    if (queue === this.main?.queue) return this.main;
    const faults = yield* valueOf(this.driver.allocate(FAULT_SLOTS * FAULT_BYTES));
    queue.clear(faults, FAULT_SLOTS * FAULT_BYTES);
    const executor = new Executor(this, queue, faults, this.executors.length);
    this.executors.push(executor);
    return executor;
  }

  executorForStream(): Promise<Executor> {
    let turn = this.streams++ % MAX_QUEUES;
    // A new stream takes an idle queue if there is one, since a busy one may stay so for ever.
    for (let i = 1; i < MAX_QUEUES && this.ofStreams[turn]?.quiet === false; i++)
      turn = this.streams++ % MAX_QUEUES;
    const add = async (): Promise<Executor> =>
      (this.ofStreams[turn] = await eagerly(this.addExecutor()));
    // A device that can make no more queues still keeps the order.
    return (this.forStreams[turn] ??= add().catch(() => this.main));
  }

  /** Resolves when all that has been submitted, on any queue, has settled. */
  drain(): Promise<unknown> {
    return Promise.all(this.executors.map((executor) => executor.drain()));
  }

  /** Whether nothing is in flight on any of its queues. */
  get quiet(): boolean {
    return this.executors.every(({ quiet }) => quiet);
  }

  get lost(): SuperstepError | undefined {
    const { lost } = this.driver;
    return lost && (this.loss ??= asSuperstepError(lost));
  }

  /** Notes work after which memory may be freed. */
  async during<Result>(work: Promise<Result>): Promise<Result> {
    this.underWay.add(work);
    try {
      return await work;
    } finally {
      this.underWay.delete(work);
    }
  }

  private async outwait(): Promise<boolean> {
    await nextTurn();
    const wasBusy = !this.quiet || this.underWay.size > 0;
    await Promise.allSettled([this.drain(), ...this.underWay]);
    await nextTurn();
    return wasBusy;
  }

  /** A new buffer that holds the data. Undefined unless that can be done without waiting for a kernel. */
  uploadNow(data: Uint8Array): Block | undefined {
    if (!IN_NODE) return undefined;
    const { driver, pool } = this;
    const isFree = (driver.copiesAlongside || this.quiet) && !mustWait(this.reserving);
    // Calls that wait must leave room for the one that runs.
    const fits = pool.liveBytes + data.length <= (this.adapter.device.memory || Infinity) / 2;
    if (!this.main.queue.uploadNow || !isFree || !fits || this.lost) return undefined;
    let block: Block | undefined;
    try {
      block = pool.takeNow(data.length);
      const finish = measure(this, 'upload', data.length);
      (this.express ??= driver.createQueue()).uploadNow!(block.buffer, 0, data);
      finish();
      return block;
    } catch {
      // The usual way makes room, or reports the failure in its place.
      if (block) pool.give(block);
      return undefined;
    }
  }
}
