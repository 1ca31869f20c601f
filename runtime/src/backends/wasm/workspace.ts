// The memory that a launch needs besides its arrays: its values, and scratch memory for each thread.
import { WASM_MARGIN, WASM_SLOT_BYTES, type Artifact, type WasmEntry } from '../../artifact';
import type { Dispatch } from '../../backend';
import { sizeOf } from '../../memory/elements';
import type { WasmPlace } from '../cpu/boxes';
import type { HostBuffer } from '../cpu/buffers';
import type { Arguments } from '../cpu/orders';
import { aligned, type Heap } from './heap';

export class Workspace {
  /** The values, and after them the calling thread's scratch memory. */
  private own = new DataView<ArrayBufferLike>(new ArrayBuffer(0));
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

  fill(artifact: Artifact, entry: WasmEntry, dispatch: Dispatch<HostBuffer>): WasmPlace {
    const { own } = this;
    const { values, buffers, offsets } = dispatch;
    const head = aligned(values.length * WASM_SLOT_BYTES);
    this.room = 0;
    if (head <= own.byteLength) {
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
      this.room = entry(own.byteOffset, 0) >>> 0;
    }
    if (head + this.room > own.byteLength) {
      this.last = undefined;
      const { buffer, byteOffset, length } = this.enlarge(own, head + this.room);
      this.own = new DataView(buffer, byteOffset, length);
      return this.fill(artifact, entry, dispatch);
    }
    if (this.last?.entry !== entry)
      this.last = { entry, values: own.byteOffset, scratch: own.byteOffset + head };
    return this.last;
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
