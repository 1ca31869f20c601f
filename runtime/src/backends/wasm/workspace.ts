// The memory that a launch needs besides its arrays: its values, and scratch memory for each thread.
import { WASM_MARGIN, WASM_SLOT_BYTES, type Artifact, type WasmEntry } from '../../artifact';
import type { Dispatch } from '../../backend';
import { sizeOf } from '../../memory/elements';
import type { WasmPlace } from '../cpu/boxes';
import type { HostBuffer } from '../cpu/buffers';
import type { Arguments } from '../cpu/orders';
import { aligned, type Heap } from './heap';

/** Every entry clears the start of its scratch memory, and may use what follows for the lanes of a vector. */
const LEAST_ROOM = 512;

export class Workspace {
  /** The values, and after them the calling thread's scratch memory. */
  private own = new DataView<ArrayBufferLike>(new ArrayBuffer(0));
  /** The bytes that the values take. */
  private head = 0;
  private workers?: Uint8Array;
  /** The scratch memory that one thread needs. */
  private room = 0;
  private last?: WasmPlace & { entry: WasmEntry };

  constructor(private readonly heap: Heap) {}

  private free(old?: ArrayBufferView): void {
    if (old?.byteLength) this.heap.release({ byteOffset: old.byteOffset, length: old.byteLength });
  }

  /** Gives `old` back for one of at least so many bytes. */
  private enlarge(old: ArrayBufferView | undefined, bytes: number): Uint8Array {
    const larger = this.heap.allocate(Math.max(bytes, WASM_MARGIN));
    this.free(old);
    return larger;
  }

  /** Makes `own` hold at least so many bytes after the values, which it keeps. */
  private reserve(room: number): void {
    const { own, head } = this;
    if (head + room <= own.byteLength) return;
    const values = new Uint8Array(
      own.buffer,
      own.byteOffset,
      Math.min(head, own.byteLength),
    ).slice();
    const larger = this.enlarge(own, head + room);
    larger.set(values);
    this.own = new DataView(larger.buffer, larger.byteOffset, larger.length);
    this.last = undefined;
  }

  fill(artifact: Artifact, { values, buffers, offsets }: Dispatch<HostBuffer>): void {
    const head = aligned(values.length * WASM_SLOT_BYTES);
    if (head !== this.head) this.last = undefined;
    this.head = head;
    this.reserve(0);
    const { own } = this;
    for (let i = 0; i < values.length; i++) {
      const [at, value, buffer] = [i * WASM_SLOT_BYTES, values[i], buffers[i]];
      if (typeof value === 'bigint') own.setBigInt64(at, value, true);
      else own.setFloat64(at, value, true);
      if (buffer)
        own.setUint32(
          at + 8,
          buffer.bytes.byteOffset + offsets[i] * sizeOf(artifact.params[i].type as 'i8'),
          true,
        );
    }
  }

  placeFor(entry: WasmEntry): WasmPlace {
    this.room = entry(this.own.byteOffset, 0) >>> 0;
    this.reserve(this.room);
    const { byteOffset } = this.own;
    if (this.last?.entry !== entry)
      this.last = { entry, values: byteOffset, scratch: byteOffset + this.head };
    return this.last;
  }

  /** Calls an entry that only works out a number from the values, and so needs no tables. */
  ask(entry: WasmEntry, question: number): number {
    this.reserve(LEAST_ROOM);
    const { byteOffset } = this.own;
    return entry(byteOffset, byteOffset + this.head, question, 0, 0, 0, 0, 0, 0, 1);
  }

  share(count: number): Arguments {
    const { room } = this;
    if (!this.workers || this.workers.length < count * room)
      this.workers = this.enlarge(this.workers, count * room);
    return { values: this.own.byteOffset, scratch: this.workers.byteOffset, room };
  }

  release(): void {
    this.free(this.own);
    this.free(this.workers);
  }
}
