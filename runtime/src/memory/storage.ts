// The memory behind a Vector and its subarrays. Each byte is valid on the host, on some devices, or both.
// Methods that change a part need a turn on it.
import type { ElementType, RecordLayout } from '../artifact';
import type { Context } from '../context';
import { asSuperstepError, SuperstepError } from '../errors';
import type { Executor } from '../executor';
import { IN_NODE } from '../platform';
import { recorders, type Writer } from '../recorder';
import { eagerly, isPromise, type Steps } from '../steps';
import { linger } from './collector';
import { sizeOf, type Extent } from './elements';
import { drainAll, Hazards } from './hazards';
import { Poison } from './poison';
import { padded, type Block } from './pool';
import { Ranges } from './ranges';
import { inTurn, Turns, type Region } from './turns';

/** Some elements of a storage. */
export interface View extends Extent {
  storage: Storage;
  type: ElementType | RecordLayout;
  offset: number;
  length: number;
}

export function makeView(
  storage: Storage,
  type: View['type'],
  offset: number,
  length: number,
): View {
  const size = sizeOf(type);
  return { storage, type, offset, length, begin: offset * size, end: (offset + length) * size };
}

/** Data as it was at a call: on the host, or already on a device. */
export type Taken = Uint8Array | { context: Context; block: Block };

interface Copy {
  context: Context;
  block: Block;
  valid: Ranges;
  /** The buffer is the app's own, or the caller's array. */
  foreign?: boolean;
}

const extentAt = (begin: number, length: number): Extent => ({ begin, end: begin + length });

export class Storage {
  /** Where it was last used. */
  home?: Executor;
  readonly turns = new Turns();
  disposed = false;
  /** Its user writes each byte before reading it, so it need not start as zeros. */
  blank = false;
  /** The app has its buffer, so it stays on its device. A `borrowed` buffer is the app's to free. */
  shared?: 'lent' | 'borrowed';
  /** Resolves when the app can no longer reach its memory, which is reused only then. */
  unreachable?: Promise<unknown>;
  /** How often it has been written. */
  changes = 0;
  readonly poison = new Poison();
  private readonly hazards = new Hazards();
  private copies: Copy[] = [];
  /** Absent while all that is valid on the host is zeros. */
  private host?: Uint8Array;
  private onHost = new Ranges();
  private allocating?: Promise<unknown>;

  constructor(
    readonly byteLength: number,
    data?: Taken,
  ) {
    const all = extentAt(0, byteLength);
    if (data && 'block' in data) {
      this.copies = [{ ...data, valid: new Ranges([all]) }];
    } else {
      this.host = data;
      this.onHost.add(all);
    }
  }

  /** Uses a buffer that is not its own to free. */
  static over(executor: Executor, buffer: unknown, bytes: number): Storage {
    const storage = new Storage(bytes, { context: executor.context, block: { buffer, bytes } });
    storage.copies[0].foreign = true;
    storage.home = executor;
    return storage;
  }

  get whole(): Region & { storage: Storage } {
    return { storage: this, begin: 0, end: Infinity };
  }

  private copyOn(context: Context): Copy | undefined {
    const { copies } = this;
    for (let i = 0; i < copies.length; i++) if (copies[i].context === context) return copies[i];
    return undefined;
  }

  /** Whether a device has a buffer for it, and with `extent`, whether that part is valid there. */
  isOn(context: Context, extent?: Extent): boolean {
    const copy = this.copyOn(context);
    return !!copy && (!extent || copy.valid.covers(extent));
  }

  /** Waits for the commands that write a part, so that `poison` is up to date there, or for all that use it. */
  settle(extent: Extent, all = false): Promise<unknown> | undefined {
    return drainAll(this.hazards.busy(extent, !all));
  }

  /** Whether no command in flight can still poison a part. */
  isSure(extent: Extent, context: Context): boolean {
    const writers = this.hazards.busy(extent, true);
    return writers.every((executor) => executor.context === context && context.doubts === 0);
  }

  /** Gives the buffer for a command that the queue will track next. The part must be in place. */
  use(executor: Executor, extent: Extent, writes: boolean, by?: Writer): unknown {
    const buffer = this.bufferFor(executor, extent, writes);
    this.used(executor, extent, writes, by);
    return buffer;
  }

  /** The first half of `use`, which changes no data, for a command that the driver may yet refuse. */
  bufferFor(executor: Executor, extent: Extent, writes: boolean): unknown {
    this.hazards.order(executor, extent, writes);
    return this.copyOn(executor.context)!.block.buffer;
  }

  used(executor: Executor, extent: Extent, writes: boolean, by?: Writer): void {
    this.hazards.note(executor, extent, writes);
    this.home = executor;
    if (writes) this.changed(extent, this.copyOn(executor.context)!.valid, by);
  }

  /** A part is now valid in one place only. */
  private changed(extent: Extent, valid: Ranges, by?: Writer): void {
    recorders.observer?.wrote(this, extent, by);
    this.changes++;
    valid.add(extent);
    if (this.copies.length === 1 && this.onHost.isEmpty) return;
    for (const other of [this.onHost, ...this.copies.map((copy) => copy.valid)])
      if (other !== valid) other.remove(extent);
    if (this.onHost.isEmpty) this.host = undefined;
    if (this.turns.isEmpty) this.idle();
  }

  /** Frees the copies that are stale throughout. A call that has a turn may be filling one. */
  idle(): void {
    for (const copy of this.copies)
      if (copy.valid.isEmpty && copy.context !== this.home?.context) this.drop(copy);
  }

  private drop(copy: Copy): void {
    this.copies = this.copies.filter((other) => other !== copy);
    if (copy.foreign) return;
    const block = this.shared ? { ...copy.block, capacity: undefined } : copy.block;
    const unused = drainAll(this.hazards.busy(this.whole));
    copy.context.pool.give(
      block,
      this.unreachable ? Promise.all([unused, linger(block.bytes, this.unreachable)]) : unused,
    );
  }

  private *allocate(executor: Executor, overwritten: boolean): Steps {
    const { context } = executor;
    const { device, limits } = context.adapter;
    const bytes = this.byteLength;
    if (this.shared) {
      throw new SuperstepError(
        'invalid-argument',
        `A Vector whose memory the app shares, as after sharedArrayOf or gpuBufferOf, stays on "${this.home!.context.adapter.device.id}" and cannot move to ${device.id === this.home!.context.adapter.device.id ? 'another GPUDevice' : `"${device.id}"`}. Pass a copy of it.`,
      );
    }
    if (bytes > limits.arrayBytes) {
      const sizes = `An array of ${bytes} bytes is larger than the ${limits.arrayBytes} that "${device.id}" can hold.`;
      throw new SuperstepError('out-of-memory', sizes);
    }
    if (context.driver.adopt) {
      const buffer = context.driver.adopt(this.host ?? new Uint8Array(padded(bytes)), false);
      const block = context.pool.adopt({ buffer, bytes });
      this.copies.push({ context, valid: this.onHost, block });
      [this.onHost, this.host] = [new Ranges(), undefined];
      return;
    }
    const block = yield* context.pool.take(bytes);
    // A read out of range falls back on element 0, so even an empty buffer gets a value there.
    const isZeros = bytes === 0 || !(this.host || this.onHost.isEmpty || overwritten);
    this.copies.push({ context, valid: new Ranges(isZeros ? this.onHost.parts : []), block });
    if (!isZeros) return;
    if (this.blank) return;
    executor.queue.clear(block.buffer, padded(bytes));
    this.hazards.note(executor, this.whole, true);
    executor.track();
  }

  /** Gives a device a buffer for it. `needed` is false if the part will be overwritten. */
  *reserve(executor: Executor, extent: Extent, needed: boolean): Steps {
    const { context } = executor;
    while (!this.isOn(context) && this.allocating) yield this.allocating;
    if (!this.isOn(context)) {
      const overwritten = !needed && extent.end - extent.begin >= this.byteLength;
      const allocated = eagerly(this.allocate(executor, overwritten));
      const end = (): void => (this.allocating = undefined);
      if (isPromise(allocated)) this.allocating = allocated.then(end, end);
      yield allocated;
    }
  }

  /** The same, and brings the part up to date there if it is needed. */
  *place(executor: Executor, extent: Extent, needed: boolean): Steps {
    yield* this.reserve(executor, extent, needed);
    const copy = this.copyOn(executor.context)!;
    for (const gap of needed ? copy.valid.gapsIn(extent) : []) {
      let data = this.onHost.covers(gap) && this.host?.subarray(gap.begin, gap.end);
      if (!data) {
        data = new Uint8Array(gap.end - gap.begin);
        yield this.settle(gap);
        // If its device is lost, the part can still be overwritten here.
        yield this.read(gap.begin, data).catch((error) => {
          if (!this.copies.some(({ context }) => context.lost)) throw error;
          this.poison.spoiled.set(gap, error);
        });
      }
      yield* this.upload(executor, gap, data);
      copy.valid.add(gap);
    }
  }

  private *upload(executor: Executor, extent: Extent, data: Uint8Array): Steps {
    const { buffer } = this.copyOn(executor.context)!.block;
    this.hazards.order(executor, extent, true);
    try {
      yield executor.transfer('upload', buffer, extent.begin, data);
    } finally {
      this.hazards.note(executor, extent, true);
      executor.track();
    }
  }

  /** Every download has been asked for when it returns. `preferred` serves its own device. */
  async read(begin: number, into: Uint8Array, preferred?: Executor): Promise<void> {
    const wanted = extentAt(begin, into.length);
    const target = (part: Extent): Uint8Array =>
      into.subarray(part.begin - begin, part.end - begin);
    for (const part of this.onHost.within(wanted)) {
      if (this.host) target(part).set(this.host.subarray(part.begin, part.end));
      else target(part).fill(0);
    }
    const missing = new Ranges(this.onHost.gapsIn(wanted));
    const downloads: Promise<void>[] = [];
    const rank = ({ context }: Copy): number =>
      context.lost ? 2 : context === preferred?.context ? 0 : 1;
    for (const { context, block, valid } of this.copies.toSorted((a, b) => rank(a) - rank(b))) {
      for (const part of missing.parts.flatMap((gap) => valid.within(gap))) {
        missing.remove(part);
        const executor = [
          preferred,
          ...this.hazards.busy(part, true),
          this.home,
          context.main,
        ].find((candidate) => candidate?.context === context)!;
        this.hazards.order(executor, part, false);
        downloads.push(executor.transfer('download', block.buffer, part.begin, target(part)));
        if (!IN_NODE || !context.pinned.has(into.buffer)) continue;
        // Nothing holds a turn for this one.
        this.hazards.note(executor, part, false);
        executor.track();
      }
    }
    for (const outcome of await Promise.allSettled(downloads))
      if (outcome.status === 'rejected') throw asSuperstepError(outcome.reason);
  }

  /** The device that a write goes to. Undefined for the host. */
  get writable(): Executor | undefined {
    return this.home?.context.lost && !this.shared ? undefined : this.home;
  }

  /** It keeps or frees `data`. */
  *write(begin: number, data: Taken, executor = this.writable): Steps {
    if ('block' in data) return yield* this.takeOver(begin, data, executor);
    const extent = extentAt(begin, data.length);
    if (data.length === 0) return;
    if (executor) {
      yield* this.reserve(executor, extent, false);
      yield* this.upload(executor, extent, data);
      this.home = executor;
      return this.changed(extent, this.copyOn(executor.context)!.valid);
    }
    if (data.length === this.byteLength) this.host = data;
    else (this.host ??= new Uint8Array(this.byteLength)).set(data, begin);
    this.changed(extent, this.onHost);
  }

  private *takeOver(
    begin: number,
    { context, block }: Exclude<Taken, Uint8Array>,
    preferred?: Executor,
  ): Steps {
    if (!IN_NODE) return;
    const extent = extentAt(begin, block.bytes);
    const executor = preferred?.context === context ? preferred : context.main;
    if (block.bytes === this.byteLength && !this.shared) {
      recorders.observer?.wrote(this, extent);
      for (const copy of this.copies) this.drop(copy);
      this.copies = [{ context, block, valid: new Ranges([extent]) }];
      [this.onHost, this.host] = [new Ranges(), undefined];
      this.home = preferred && executor;
      return;
    }
    try {
      yield* this.reserve(executor, extent, false);
      executor.queue.copy!(this.use(executor, extent, true), begin, block.buffer, block.bytes);
    } finally {
      context.pool.give(block, executor.catchUp());
    }
  }

  /** Records the outcome of a command, in order with the launches that are in flight. */
  record(extent: Extent, failure?: SuperstepError): void {
    const settle = (): void => this.poison.spoiled.set(extent, failure);
    this.poison.refused.set(extent);
    const busy = this.hazards.busy(extent);
    if (busy.length === 0) return settle();
    const executor = busy.includes(this.home!) ? this.home! : busy[0];
    this.hazards.order(executor, extent, true);
    this.hazards.note(executor, extent, true);
    executor.track({ settle, failure });
  }

  /** Frees it once the earlier calls are done with it. */
  release(): void {
    void inTurn([this.whole], () => {
      for (const copy of this.copies) this.drop(copy);
      [this.onHost, this.host, this.home] = [new Ranges(), undefined, undefined];
    });
  }
}
