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

/** Past this many, an idle stream hands its queue on, so that none needs to be closed. */
const KEPT_QUEUES = 16;
/** Busy streams share those, unless queues are cheap. Each still has its fault slots. */
const MOST_CHEAP_QUEUES = 1024;

interface Tenant {
  /** Gives its queue up unless it has work there, and says whether it did. */
  leave(): boolean;
}

interface Lease {
  executor: Promise<Executor>;
  tenants: Tenant[];
}

function isVacated({ tenants }: Lease): boolean {
  while (tenants.at(-1)?.leave()) tenants.pop();
  return tenants.length === 0;
}

const opened = new WeakMap<Adapter, Promise<Context>>();
const ready = new WeakMap<Adapter, Context>();
const refused = new WeakSet<Adapter>();

/** Whether the device is lost, or did not open the last time. */
export const hasFailed = (adapter: Adapter): boolean =>
  ready.has(adapter) ? !!Context.lossOf(adapter) : refused.has(adapter);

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
  private readonly leases: Lease[] = [];
  private shares = 0;
  private side?: Promise<Executor>;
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

  /** A device that can make no more queues still keeps the order. */
  private async anotherExecutor(): Promise<Executor> {
    try {
      return await eagerly(this.addExecutor());
    } catch {
      return this.main;
    }
  }

  /** For uploads that overlap the main queue's work. */
  sideExecutor(): Promise<Executor> {
    return (this.side ??= this.anotherExecutor());
  }

  /** A queue that no other stream has, if possible, since a busy one may stay so for ever. */
  executorFor(tenant: Tenant): Promise<Executor> {
    const { leases } = this;
    const most = this.main.queue.isCheap ? MOST_CHEAP_QUEUES : KEPT_QUEUES;
    let lease = leases.length < KEPT_QUEUES ? undefined : leases.find(isVacated);
    if (!lease && leases.length < most)
      leases.push((lease = { executor: this.anotherExecutor(), tenants: [] }));
    lease ??= leases[this.shares++ % most];
    lease.tenants.push(tenant);
    return lease.executor;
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
