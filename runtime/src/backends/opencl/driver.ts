import type { Driver, ProgramSpec } from '../../backend';
import type { SuperstepError } from '../../errors';
import { PinnedMemory } from '../staging';
import { Teardown } from '../teardown';
import {
  check,
  create,
  MAP_READ_WRITE,
  MEM_ALLOC_HOST_PTR,
  MEM_READ_WRITE,
  opencl,
} from './bindings';
import { Programs, type OpenClDevice, type OpenClProgram } from './programs';
import { OpenClQueue, type Mapped } from './queue';
import { awaiting, blocking } from '../work';

export class OpenClDriver implements Driver<number, OpenClProgram> {
  lost?: SuperstepError;
  readonly programs: Programs;
  readonly pinned: PinnedMemory<Mapped>;
  readonly teardown = new Teardown();
  private readonly api = opencl();
  /** For mapping and first touches, which must never wait behind a kernel. */
  private readonly service: number;

  constructor(
    readonly device: OpenClDevice,
    readonly context: number,
  ) {
    const { api, teardown } = this;
    teardown.add(api.clReleaseContext, context);
    this.programs = new Programs(device, context, teardown);
    this.service = this.commandQueue(0);
    teardown.add(api.clFinish, this.service);
    this.pinned = new PinnedMemory<Mapped>(
      (bytes) => {
        const mapped = this.map(bytes);
        teardown.add(
          api.clEnqueueUnmapMemObject,
          this.service,
          mapped.buffer,
          mapped.address,
          0,
          0,
          0,
        );
        return [mapped, mapped.address];
      },
      ({ buffer, address }) => {
        teardown.run(api.clEnqueueUnmapMemObject, this.service, buffer, address, 0, 0, 0);
        api.clFlush(this.service);
        this.free(buffer);
      },
    );
  }

  commandQueue(properties: number): number {
    const { api, context, device, teardown } = this;
    const queue = create(
      api.clCreateCommandQueue,
      'creating a queue',
      context,
      device.handle,
      properties,
    );
    teardown.prepare(api.clFinish, queue);
    teardown.add(api.clReleaseCommandQueue, queue);
    return queue;
  }

  private withBuffer<Result>(
    flags: number,
    bytes: number,
    doing: string,
    use: (buffer: number) => Result,
  ): Result {
    const buffer = create(this.api.clCreateBuffer, doing, this.context, flags, bytes, 0);
    this.teardown.add(this.api.clReleaseMemObject, buffer);
    try {
      return use(buffer);
    } catch (error) {
      this.free(buffer);
      throw error;
    }
  }

  private map(bytes: number): Mapped {
    const doing = `pinning ${bytes} bytes`;
    return this.withBuffer(MEM_READ_WRITE | MEM_ALLOC_HOST_PTR, bytes, doing, (buffer) => {
      const args = [this.service, buffer, 1, MAP_READ_WRITE, 0, bytes, 0, 0, 0];
      return { buffer, address: create(this.api.clEnqueueMapBuffer, doing, ...args) };
    });
  }

  get ownMemory(): number {
    return this.device.ownMemory;
  }

  createQueue(): OpenClQueue {
    return new OpenClQueue(this);
  }

  /** A driver may take the memory only at the first use, which is too late to make room. */
  allocate(bytes: number): number {
    const { api, service } = this;
    const doing = `allocating ${bytes} bytes`;
    return this.withBuffer(MEM_READ_WRITE, bytes, doing, (buffer) => {
      if (!this.ownMemory) return buffer;
      check(api.clEnqueueWriteBuffer(service, buffer, 1, 0, 4, new Uint8Array(4), 0, 0, 0), doing);
      check(api.clFinish(service), doing);
      return buffer;
    });
  }

  free(buffer: number): void {
    this.teardown.run(this.api.clReleaseMemObject, buffer);
  }

  allocatePinned(bytes: number): ArrayBuffer {
    return this.pinned.allocate(bytes, true);
  }

  compile(spec: ProgramSpec): Promise<OpenClProgram> {
    return awaiting(this.programs.make(spec));
  }

  compileNow(spec: ProgramSpec): OpenClProgram {
    return blocking(this.programs.make(spec));
  }

  release({ kernel, release }: OpenClProgram): void {
    this.teardown.run(this.api.clReleaseKernel, kernel);
    release();
  }
}
