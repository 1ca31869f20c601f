import type { RecordedDispatch, Driver, ProgramSpec, Recording } from '../../backend';
import type { SuperstepError } from '../../errors';
import { PinnedMemory } from '../staging';
import type { Teardown } from '../teardown';
import { check, cuda, enter, HOST_PORTABLE, produce } from './bindings';
import { Events } from './events';
import { recordGraph } from './graphs';
import { Programs, type CudaDevice, type CudaProgram } from './programs';
import { createStream, CudaQueue } from './queue';
import { awaiting, blocking } from '../work';

export class CudaDriver implements Driver<number, CudaProgram> {
  lost?: SuperstepError;
  readonly copiesAlongside = true;
  readonly events: Events;
  readonly queues: CudaQueue[] = [];
  readonly pinned: PinnedMemory<number>;
  private readonly programs: Programs;
  /** `cuMemFree` waits for every kernel. Freeing on a stream that runs none does not. */
  private readonly allocator?: number;

  constructor(
    readonly device: CudaDevice,
    readonly context: number,
    hasPools: boolean,
    readonly teardown: Teardown,
  ) {
    this.events = new Events(context, teardown);
    this.programs = new Programs(device, context, teardown);
    if (hasPools) {
      this.allocator = this.createStream();
      teardown.add(cuda().cuStreamSynchronize, this.allocator);
    }
    this.pinned = new PinnedMemory(
      (bytes) => {
        const doing = `pinning ${bytes} bytes`;
        const address = produce(enter(context).cuMemHostAlloc, doing, bytes, HOST_PORTABLE);
        teardown.add(cuda().cuMemFreeHost, address);
        return [address, address];
      },
      (address) => teardown.run(enter(context).cuMemFreeHost, address),
    );
  }

  get ownMemory(): number {
    return this.device.memory;
  }

  createStream(): number {
    const stream = createStream(this.context);
    this.teardown.prepare(cuda().cuStreamSynchronize, stream);
    this.teardown.add(cuda().cuStreamDestroy_v2, stream);
    return stream;
  }

  createQueue(): CudaQueue {
    this.queues.push(new CudaQueue(this));
    return this.queues.at(-1)!;
  }

  allocate(bytes: number): number {
    const api = enter(this.context);
    const doing = `allocating ${bytes} bytes`;
    if (!this.allocator) {
      const address = produce(api.cuMemAlloc_v2, doing, bytes);
      this.teardown.add(api.cuMemFree_v2, address);
      return address;
    }
    const address = produce(api.cuMemAllocAsync, doing, bytes, this.allocator);
    this.teardown.add(api.cuMemFreeAsync, address, this.allocator);
    check(api.cuStreamSynchronize(this.allocator), doing);
    return address;
  }

  /** It fails only on a lost device, which the next fence reports. */
  free(address: number): void {
    const api = enter(this.context);
    if (!this.allocator) return void this.teardown.run(api.cuMemFree_v2, address);
    this.teardown.run(api.cuMemFreeAsync, address, this.allocator);
    // Only this gives the memory back to other processes.
    api.cuStreamSynchronize(this.allocator);
  }

  allocatePinned(bytes: number): ArrayBuffer {
    return this.pinned.allocate(bytes, true);
  }

  /** With unified addressing, which every 64-bit process has, a device reaches it by its own address. */
  mapPinned(bytes: Uint8Array): number {
    return this.pinned.handleOf(bytes)! + bytes.byteOffset;
  }

  compile(spec: ProgramSpec): Promise<CudaProgram> {
    return awaiting(this.programs.make(spec));
  }

  compileNow(spec: ProgramSpec): CudaProgram {
    return blocking(this.programs.make(spec));
  }

  record(commands: RecordedDispatch<number, CudaProgram>[]): Recording {
    return recordGraph(this, commands);
  }

  release(program: CudaProgram): void {
    program.release();
  }
}
