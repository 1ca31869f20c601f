import type { Command, Driver, ProgramSpec, Recording } from '../../backend';
import type { SuperstepError } from '../../errors';
import { PinnedMemory } from '../staging';
import { check, enter, HOST_PORTABLE, produce } from './bindings';
import { Events } from './events';
import { recordGraph } from './graphs';
import { Programs, type CudaDevice, type Program } from './programs';
import { createStream, CudaQueue } from './queue';
import { awaiting, blocking } from '../work';

export class CudaDriver implements Driver<number, Program> {
  lost?: SuperstepError;
  readonly copiesAlongside = true;
  readonly events: Events;
  readonly queues: CudaQueue[] = [];
  readonly pinned: PinnedMemory<number>;
  private readonly programs: Programs;
  /** `cuMemFree` waits for every kernel. Freeing on a stream that runs none does not. */
  private readonly allocator?: number;

  constructor(
    device: CudaDevice,
    readonly context: number,
    hasPools: boolean,
  ) {
    this.events = new Events(context);
    this.programs = new Programs(device, context);
    if (hasPools) this.allocator = createStream(context);
    this.pinned = new PinnedMemory(
      (bytes) => {
        const doing = `pinning ${bytes} bytes`;
        const address = produce(enter(context).cuMemHostAlloc, doing, bytes, HOST_PORTABLE);
        return [address, address];
      },
      (address) => enter(context).cuMemFreeHost(address),
    );
  }

  createQueue(): CudaQueue {
    this.queues.push(new CudaQueue(this));
    return this.queues.at(-1)!;
  }

  allocate(bytes: number): number {
    const api = enter(this.context);
    const doing = `allocating ${bytes} bytes`;
    if (!this.allocator) return produce(api.cuMemAlloc_v2, doing, bytes);
    const address = produce(api.cuMemAllocAsync, doing, bytes, this.allocator);
    check(api.cuStreamSynchronize(this.allocator), doing);
    return address;
  }

  /** It fails only on a lost device, which the next fence reports. */
  free(address: number): void {
    const api = enter(this.context);
    if (!this.allocator) return void api.cuMemFree_v2(address);
    api.cuMemFreeAsync(address, this.allocator);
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

  compile(spec: ProgramSpec): Promise<Program> {
    return awaiting(this.programs.make(spec));
  }

  compileNow(spec: ProgramSpec): Program {
    return blocking(this.programs.make(spec));
  }

  record(commands: Command<number, Program>[]): Recording {
    return recordGraph(this.context, commands);
  }

  release(program: Program): void {
    program.release();
  }
}
