import {
  GEOMETRY_WORDS,
  writeGeometry,
  type Dispatch,
  type Driver,
  type ProgramSpec,
} from '../../backend';
import { refuseOffsets } from '../external';
import { koffi, offThread, outWord, type Native } from '../ffi';
import { ArgumentBlock } from '../scalars';
import { oneAtATime, poll } from '../waiting';
import { check, create, EVENT_COMMAND_EXECUTION_STATUS, MEM_READ_WRITE, opencl } from './bindings';
import { Programs, type OpenClDevice } from './programs';

interface Program {
  spec: ProgramSpec;
  kernel: number;
}

/** Smaller copies take less time than a hop to the thread pool. */
const SMALL_COPY_BYTES = 64 << 10;
/** Some drivers block when too many launches are waiting. */
const MAX_UNFENCED = 512;

export class OpenClDriver implements Driver<number, Program> {
  private readonly api = opencl();
  private readonly queue: number;
  /** Copies have their own queue, so that one never waits behind an unrelated kernel. */
  private readonly copyQueue: number;
  private readonly inOrder = oneAtATime();
  readonly programs: Programs;
  private readonly scratch = new ArgumentBlock(GEOMETRY_WORDS);
  private readonly scratchAddress = Number(koffi.address(this.scratch.words.buffer));
  private readonly sizes = [new BigUint64Array(3), new BigUint64Array(3)];
  private enqueued = 0;
  private completed = 0;

  constructor(
    device: OpenClDevice,
    private readonly context: number,
  ) {
    this.programs = new Programs(device, context);
    const queue = (): number =>
      create(this.api.clCreateCommandQueue, 'creating a queue', context, device.handle, 0);
    this.queue = queue();
    this.copyQueue = queue();
  }

  async allocate(bytes: number, zeroed: boolean): Promise<number> {
    const doing = `allocating ${bytes} bytes`;
    const buffer = create(this.api.clCreateBuffer, doing, this.context, MEM_READ_WRITE, bytes, 0);
    if (!zeroed) return buffer;
    const status = this.api.clEnqueueFillBuffer(
      this.queue,
      buffer,
      new Uint8Array(16),
      16,
      0,
      bytes,
      0,
      0,
      0,
    );
    this.enqueued++;
    if (status !== 0) this.free(buffer);
    check(status, doing);
    return buffer;
  }

  free(buffer: number): void {
    this.api.clReleaseMemObject(buffer);
  }

  private async copy(
    fn: Native,
    doing: string,
    buffer: number,
    offset: number,
    host: Uint8Array,
  ): Promise<void> {
    await this.fence();
    const args = [this.copyQueue, buffer, 1, offset, host.length, host, 0, 0, 0];
    await this.inOrder(async () =>
      check(host.length <= SMALL_COPY_BYTES ? fn(...args) : await offThread(fn, ...args), doing),
    );
    // A blocking write may return before the device has the data.
    if (fn === this.api.clEnqueueWriteBuffer) await this.marker(this.copyQueue);
  }

  upload(buffer: number, offset: number, data: Uint8Array): Promise<void> {
    return this.copy(
      this.api.clEnqueueWriteBuffer,
      `copying ${data.length} bytes to the device`,
      buffer,
      offset,
      data,
    );
  }

  download(buffer: number, offset: number, into: Uint8Array): Promise<void> {
    return this.copy(this.api.clEnqueueReadBuffer, 'copying from the device', buffer, offset, into);
  }

  async compile(spec: ProgramSpec): Promise<Program> {
    return { spec, kernel: await this.programs.kernelFor(spec) };
  }

  dispatch({ spec, kernel }: Program, dispatch: Dispatch<number>): void {
    const { api, scratch, sizes } = this;
    const { values, buffers, offsets, groups } = dispatch;
    const doing = `launching ${spec.artifact.name}`;
    let index = 0;
    const pass = (bytes: number): void =>
      check(api.clSetKernelArg(kernel, index++, bytes, this.scratchAddress), doing);
    const passBuffer = (buffer: number): void => {
      scratch.address(0, buffer);
      pass(8);
    };
    const { params, external } = spec.artifact;
    if (external) refuseOffsets(spec.artifact, dispatch);
    params.forEach((param, position) => {
      if (param.array) {
        passBuffer(buffers[position]!);
        if (external) return;
        scratch.words[0] = offsets[position];
        pass(4);
      }
      const type = param.array ? 'i32' : param.type;
      scratch.scalar(0, type, values[position]);
      pass(type.endsWith('64') ? 8 : 4);
    });
    if (!external) {
      passBuffer(dispatch.faults);
      writeGeometry(scratch.words, 0, dispatch);
      pass(4 * GEOMETRY_WORDS);
    }

    spec.block.forEach((size, axis) => {
      sizes[0][axis] = BigInt(size * groups[axis]);
      sizes[1][axis] = BigInt(size);
    });
    check(api.clEnqueueNDRangeKernel(this.queue, kernel, 3, 0, sizes[0], sizes[1], 0, 0, 0), doing);
    this.enqueued++;
  }

  congested(): boolean {
    return this.enqueued - this.completed >= MAX_UNFENCED;
  }

  private async marker(queue: number): Promise<void> {
    const { api } = this;
    const doing = 'running earlier work';
    const handle = outWord();
    check(api.clEnqueueMarkerWithWaitList(queue, 0, 0, handle), doing);
    const event = Number(handle[0]);
    const status = new Int32Array(1);
    try {
      check(api.clFlush(queue), doing);
      await poll(() => {
        check(api.clGetEventInfo(event, EVENT_COMMAND_EXECUTION_STATUS, 4, status, null), doing);
        // Positive while it waits or runs, and an error code if it failed.
        check(Math.min(status[0], 0), doing);
        return status[0] === 0;
      });
    } finally {
      api.clReleaseEvent(event);
    }
  }

  async fence(): Promise<void> {
    const { enqueued } = this;
    if (enqueued === this.completed) return;
    try {
      await this.marker(this.queue);
    } finally {
      this.completed = Math.max(this.completed, enqueued);
    }
  }
}
