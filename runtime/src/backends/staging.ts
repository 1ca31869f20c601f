// Copies for the drivers that are called directly. They copy without blocking only from pinned
// memory, so an ordinary array passes through a ring of pinned stages, or is pinned for the copy.
import type { Dispatch, Mark, ProgramSpec } from '../backend';
import { settings } from '../config';
import { asSuperstepError, type SuperstepError } from '../errors';
import { koffi } from './ffi';
import { Spill, type Allocator } from './spill';
import { nextTurn, oneAtATime, poll } from '../waiting';

const SMALL_STAGE_BYTES = 64 << 10;
const STAGE_BYTES = 4 << 20;
const USUAL_RING_SIZE = 3;
/** From this size, pinning an array is quicker than copying it. */
const PIN_BYTES = 32 << 20;
const PINNED_PART_BYTES = 128 << 20;

/** A timer's delay would be a tenth of a long copy. */
const EAGER_COPY_MS = 40;

const ringSize = (): number => settings().ringSize ?? USUAL_RING_SIZE;

export interface Signal extends Mark {
  /** Throws if the device has failed. */
  reached(): boolean;
  block(): void;
  release(): void;
}

/** Pinned memory, each piece of which is freed when its ArrayBuffer is collected. */
export class PinnedMemory<Handle> {
  private readonly handles = new WeakMap<ArrayBufferLike, Handle>();
  private readonly forgotten: FinalizationRegistry<Handle>;

  constructor(
    private readonly obtain: (bytes: number) => [handle: Handle, address: number | bigint],
    free: (handle: Handle) => void,
  ) {
    this.forgotten = new FinalizationRegistry(free);
  }

  allocate(bytes: number, zeroed = false): ArrayBuffer {
    const [handle, address] = this.obtain(bytes);
    const memory: ArrayBuffer = koffi.view(BigInt(address), bytes);
    this.handles.set(memory, handle);
    this.forgotten.register(memory, handle);
    if (zeroed) new Int8Array(memory).fill(0);
    return memory;
  }

  handleOf({ buffer }: Uint8Array): Handle | undefined {
    return this.handles.get(buffer);
  }
}

export interface Transfer<Buffer> {
  toDevice: boolean;
  buffer: Buffer;
  offset: number;
  host: Uint8Array;
}

interface Stage {
  bytes: Uint8Array;
  /** The end of the last copy that used it. */
  busy?: Signal;
  /** Where that copy's data belongs, if it was a download. */
  owed?: Uint8Array;
}

/** It yields each signal that it must wait for, and nothing where the event loop is due a turn. */
type Waits<Result = void> = Generator<Signal | undefined, Result, void>;

export abstract class StagedQueue<Buffer, Handle, Program extends { spec: ProgramSpec }> {
  private readonly ring: Stage[];
  private next = 0;
  private readonly inOrder = oneAtATime();
  private readonly spill: Spill<Buffer>;

  constructor(
    private readonly owner: Allocator<Buffer> & {
      lost?: SuperstepError;
      pinned: PinnedMemory<Handle>;
    },
  ) {
    this.spill = new Spill(owner);
    // Pinning takes milliseconds whatever the size, so the small stages are one piece.
    const memory = owner.pinned.allocate(ringSize() * SMALL_STAGE_BYTES);
    this.ring = Array.from({ length: ringSize() }, (_, i) => ({
      bytes: new Uint8Array(memory, i * SMALL_STAGE_BYTES, SMALL_STAGE_BYTES),
    }));
  }

  abstract mark(timed: boolean): Signal;

  protected abstract start(program: Program, dispatch: Dispatch<Buffer>): void;

  /** Queues a copy. The host's side is pinned, and starts `skipped` bytes into `handle`. */
  protected abstract move(transfer: Transfer<Buffer>, handle: Handle, skipped: number): void;

  /** Undefined if the driver cannot pin this memory now. `busy` says that this queue has an earlier part. */
  protected pin?(memory: Uint8Array, busy: boolean): Handle | undefined;
  protected unpin?(handle: Handle): void;

  /** A driver that cannot say how its work ended will do no more. */
  protected watch<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw (this.owner.lost ??= asSuperstepError(error));
    }
  }

  private signal(): Signal {
    return this.watch(() => this.mark(false));
  }

  private async wait(signal: Signal, eagerMs?: number): Promise<void> {
    try {
      await poll(() => this.watch(() => signal.reached()), eagerMs);
    } finally {
      signal.release();
    }
  }

  dispatch(program: Program, dispatch: Dispatch<Buffer>): void {
    if (!program.spec.artifact.spilledBytes) return this.start(program, dispatch);
    for (const part of this.spill.partsOf(program.spec, dispatch)) this.start(program, part);
  }

  async fence(): Promise<void> {
    const { uses } = this.spill;
    await this.wait(this.signal());
    this.spill.complete(uses);
  }

  fenceNow(): void {
    this.blockOn(this.signal());
    this.spill.complete(this.spill.uses);
  }

  private blockOn(signal?: Signal): void {
    if (!signal) return;
    this.watch(() => signal.block());
    signal.release();
  }

  /** Waits until a stage is free, and hands on what it holds. */
  private *empty(stage: Stage): Waits {
    const { busy, owed } = stage;
    stage.busy = stage.owed = undefined;
    if (busy) yield busy;
    owed?.set(stage.bytes.subarray(0, owed.length));
  }

  private *nextStage(bytes: number): Waits<Stage> {
    this.next = (this.next + 1) % ringSize();
    const stage = (this.ring[this.next] ??= { bytes: new Uint8Array(0) });
    yield* this.empty(stage);
    const size = bytes > SMALL_STAGE_BYTES ? STAGE_BYTES : SMALL_STAGE_BYTES;
    if (stage.bytes.length < size) stage.bytes = new Uint8Array(this.owner.pinned.allocate(size));
    return stage;
  }

  /** The device works on one stage while the host fills or empties the others. */
  private *throughRing(transfer: Transfer<Buffer>, from: number): Waits {
    const { toDevice, offset, host } = transfer;
    /** The oldest first. */
    const used = new Set<Stage>();
    try {
      for (let done = from; done < host.length; done += STAGE_BYTES) {
        const part = host.subarray(done, done + STAGE_BYTES);
        const stage = yield* this.nextStage(part.length);
        const staged = stage.bytes.subarray(0, part.length);
        if (toDevice) staged.set(part);
        const handle = this.owner.pinned.handleOf(staged)!;
        this.move({ ...transfer, offset: offset + done, host: staged }, handle, staged.byteOffset);
        stage.busy = this.signal();
        if (toDevice) continue;
        stage.owed = part;
        used.delete(stage);
        used.add(stage);
      }
      for (const stage of used) yield* this.empty(stage);
    } finally {
      for (const stage of used) stage.owed = undefined;
    }
  }

  /** Pins one part while the last is on its way. Gives how many bytes it could copy. */
  private *pinning(transfer: Transfer<Buffer>): Waits<number> {
    const { offset, host } = transfer;
    const start = Number(koffi.address(host));
    const held: Handle[] = [];
    let done = 0;
    try {
      while (done < host.length) {
        // No page may be in two parts.
        const part = host.subarray(
          done,
          done + PINNED_PART_BYTES - ((start + done) % PINNED_PART_BYTES),
        );
        const handle = this.pin!(part, done > 0);
        if (handle === undefined) break;
        held.push(handle);
        this.move({ ...transfer, offset: offset + done, host: part }, handle, 0);
        done += part.length;
        yield undefined;
      }
      if (done > 0) yield this.signal();
      return done;
    } finally {
      // Unpinning waits for the device, so it would hold up the parts after it.
      for (const handle of held) this.unpin!(handle);
    }
  }

  private *steps(transfer: Transfer<Buffer>): Waits {
    const { host } = transfer;
    const handle = this.owner.pinned.handleOf(host);
    if (handle === undefined) {
      const pinned = this.pin && host.length >= PIN_BYTES ? yield* this.pinning(transfer) : 0;
      return yield* this.throughRing(transfer, pinned);
    }
    this.move(transfer, handle, host.byteOffset);
    yield this.signal();
  }

  private async drive(steps: Waits): Promise<void> {
    for (const signal of steps) await (signal ? this.wait(signal, EAGER_COPY_MS) : nextTurn());
  }

  private transfer(transfer: Transfer<Buffer>): Promise<void> {
    const run = (): Promise<void> => this.drive(this.steps(transfer));
    return this.owner.pinned.handleOf(transfer.host) === undefined ? this.inOrder(run) : run();
  }

  private transferNow(transfer: Transfer<Buffer>): void {
    for (const signal of this.steps(transfer)) this.blockOn(signal);
    for (const stage of this.ring)
      for (const signal of stage ? this.empty(stage) : []) this.blockOn(signal);
  }

  upload(buffer: Buffer, offset: number, host: Uint8Array): Promise<void> {
    return this.transfer({ toDevice: true, buffer, offset, host });
  }

  download(buffer: Buffer, offset: number, host: Uint8Array): Promise<void> {
    return this.transfer({ toDevice: false, buffer, offset, host });
  }

  uploadNow(buffer: Buffer, offset: number, host: Uint8Array): void {
    this.transferNow({ toDevice: true, buffer, offset, host });
  }

  downloadNow(buffer: Buffer, offset: number, host: Uint8Array): void {
    this.transferNow({ toDevice: false, buffer, offset, host });
  }
}
