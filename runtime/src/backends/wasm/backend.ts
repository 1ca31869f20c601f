// Runs kernels' WebAssembly on the pool.
import { WASM_MARGIN, WASM_SLOT_BYTES, type Artifact, type WasmEntry } from '../../artifact';
import type { Adapter, Dispatch, ProgramSpec } from '../../backend';
import { SuperstepError } from '../../errors';
import { sizeOf } from '../../memory/elements';
import { wasmBoxes, type Fail } from '../cpu/boxes';
import type { HostBuffer } from '../cpu/buffers';
import { PoolDriver, programOf, type Program, type Started } from '../cpu/driver';
import { CPU_FEATURES, CPU_LIMITS } from '../cpu/limits';
import { aligned, Heap } from './heap';
import { atOnce, awaiting, blocking, opening, slowly, type Work } from '../work';

interface WasmProgram extends Program {
  entry: WasmEntry;
}

const decoded = (base64: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

class WasmDriver extends PoolDriver<WasmProgram> {
  private readonly modules = new WeakMap<object, WebAssembly.WebAssemblyInstantiatedSource>();
  /** The values of the launch that is running, and after them the calling thread's scratch memory. */
  private own = new DataView<ArrayBufferLike>(new ArrayBuffer(0));
  private workers?: Uint8Array;

  constructor(private readonly heap: Heap) {
    super();
  }

  allocate(bytes: number): HostBuffer {
    return { bytes: this.heap.allocate(bytes) };
  }

  free({ bytes }: HostBuffer): void {
    this.heap.release(bytes);
  }

  compile(spec: ProgramSpec): Promise<WasmProgram> {
    return awaiting(this.make(spec));
  }

  compileNow(spec: ProgramSpec): WasmProgram {
    return blocking(this.make(spec));
  }

  private *instantiate(artifact: Artifact): Work<WebAssembly.WebAssemblyInstantiatedSource> {
    const [bytes, imports] = [decoded(artifact.wasm!), { host: { memory: this.heap.memory } }];
    try {
      return yield* slowly(
        () => {
          const module = new WebAssembly.Module(bytes);
          return { module, instance: new WebAssembly.Instance(module, imports) };
        },
        () => WebAssembly.instantiate(bytes, imports),
      );
    } catch (cause) {
      const message = `${artifact.name} does not compile. ${(cause as Error).message}`;
      throw new SuperstepError('compile-failed', message, { cause });
    }
  }

  private *make({ artifact, variant }: ProgramSpec): Work<WasmProgram> {
    const { memory } = this.heap;
    if (!this.modules.has(artifact)) this.modules.set(artifact, yield* this.instantiate(artifact));
    const { module, instance } = this.modules.get(artifact)!;
    const { general, proved = general } = artifact.variants;
    const { entry } = variant === general ? general : proved;
    return {
      ...programOf(artifact, { module, entry, memory }),
      entry: instance.exports[entry] as WasmEntry,
    };
  }

  /** Gives `old` back for one of at least so many bytes. */
  private enlarge(old: ArrayBufferView | undefined, bytes: number): Uint8Array {
    const larger = this.heap.allocate(Math.max(bytes, WASM_MARGIN));
    if (old?.byteLength) this.heap.release({ byteOffset: old.byteOffset, length: old.byteLength });
    return larger;
  }

  start(program: WasmProgram, dispatch: Dispatch<HostBuffer>, fail: Fail): Started {
    const { own, heap } = this;
    const { artifact, entry } = program;
    const { values, buffers, offsets } = dispatch;
    const head = aligned(values.length * WASM_SLOT_BYTES);
    let room = 0;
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
      room = entry(own.byteOffset, 0) >>> 0;
    }
    if (head + room > own.byteLength) {
      const { buffer, byteOffset, length } = this.enlarge(own, head + room);
      this.own = new DataView(buffer, byteOffset, length);
      return this.start(program, dispatch, fail);
    }
    return {
      run: wasmBoxes(entry, heap.memory, own.byteOffset, own.byteOffset + head, fail),
      share: (count) => {
        if (!this.workers || this.workers.length < count * room)
          this.workers = this.enlarge(this.workers, count * room);
        return { values: own.byteOffset, scratch: this.workers.byteOffset, room };
      },
    };
  }
}

/** A module with a shared memory, and a function that gives a vector. */
const SAMPLE = 'AGFzbQEAAAABBQFgAAF7AwIBAAUEAQMBAQoIAQYAQQD9EQs=';

export function probeNow(): Adapter[] {
  // It throws if the engine lacks these, or the page's policy forbids WebAssembly.
  new WebAssembly.Module(decoded(SAMPLE));
  // The address space of a phone may have no room for more.
  const heap = new Heap(/Mobi/.test(globalThis.navigator?.userAgent) ? 2 ** 30 : 2 ** 32);
  return [
    {
      device: {
        id: 'wasm',
        backend: 'wasm',
        name: 'WebAssembly SIMD on every core',
        kind: 'cpu',
        memory: heap.bytes,
        features: CPU_FEATURES,
      },
      target: 'wasm',
      limits: { ...CPU_LIMITS, arrayBytes: heap.bytes - 2 ** 23 },
      hasRoom: (sizes) => heap.hasRoom(sizes),
      ...opening(() => atOnce(() => new WasmDriver(heap))),
    },
  ];
}

export const probe = async (): Promise<Adapter[]> => probeNow();
