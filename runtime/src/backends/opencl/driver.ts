import type { Artifact } from '../../artifact';
import {
  defines,
  GEOMETRY_WORDS,
  writeGeometry,
  type Dispatch,
  type Driver,
  type ProgramSpec,
} from '../../backend';
import { SuperstepError } from '../../errors';
import { checkSignature, refuseOffsets } from '../external';
import { cStringArray, koffi, offThread, outWord, runCompiler, type Native } from '../ffi';
import { ArgumentBlock } from '../scalars';
import { oneAtATime, poll, remember } from '../waiting';
import {
  check,
  create,
  EVENT_COMMAND_EXECUTION_STATUS,
  info,
  infoText,
  INVALID_KERNEL_NAME,
  KERNEL_ARG_TYPE_NAME,
  KERNEL_NUM_ARGS,
  MEM_READ_WRITE,
  opencl,
  PROGRAM_BUILD_LOG,
} from './bindings';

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
  private readonly programs = new Map<string, Promise<number>>();
  private readonly scratch = new ArgumentBlock(GEOMETRY_WORDS);
  private readonly scratchAddress = Number(koffi.address(this.scratch.words.buffer));
  private readonly sizes = [new BigUint64Array(3), new BigUint64Array(3)];
  private enqueued = 0;
  private completed = 0;

  constructor(
    private readonly device: number,
    private readonly context: number,
    private readonly buildFlags: string[],
  ) {
    const queue = (): number =>
      create(this.api.clCreateCommandQueue, 'creating a queue', context, device, 0);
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

  private async build({ opencl: source, name }: Artifact, flags: string): Promise<number> {
    const { api, device } = this;
    const program = create(
      api.clCreateProgramWithSource,
      `loading ${name}`,
      this.context,
      1,
      cStringArray([source!]),
      0,
    );
    const status = await runCompiler(
      api.clBuildProgram,
      program,
      1,
      BigUint64Array.of(BigInt(device)),
      flags,
      0,
      0,
    );
    if (status === 0) return program;
    const log = infoText(api.clGetProgramBuildInfo, program, device, PROGRAM_BUILD_LOG);
    api.clReleaseProgram(program);
    throw new SuperstepError(
      'compile-failed',
      `The OpenCL driver could not compile ${name} (${status}).\n${log}`,
    );
  }

  async compile(spec: ProgramSpec): Promise<Program> {
    const { artifact, variant } = spec;
    const flags = [
      ...this.buildFlags,
      ...defines(spec),
      ...(artifact.external ? ['-cl-kernel-arg-info'] : []),
    ].join(' ');
    const program = await remember(this.programs, flags + artifact.opencl, () =>
      this.build(artifact, flags),
    );
    const status = new Int32Array(1);
    const kernel = this.api.clCreateKernel(program, variant.entry, status);
    if (status[0] === INVALID_KERNEL_NAME)
      throw new SuperstepError(
        'compile-failed',
        `The OpenCL source has no kernel ${variant.entry}.`,
      );
    check(status[0], `loading ${artifact.name}`);
    if (artifact.external) this.checkExternal(artifact, kernel);
    return { spec, kernel };
  }

  private checkExternal(artifact: Artifact, kernel: number): void {
    const [count] = new Uint32Array(info(this.api.clGetKernelInfo, kernel, KERNEL_NUM_ARGS).buffer);
    const isPointer = (i: number): boolean =>
      infoText(this.api.clGetKernelArgInfo, kernel, i, KERNEL_ARG_TYPE_NAME).includes('*');
    checkSignature(
      artifact,
      count,
      artifact.params.findIndex((param, i) => i < count && isPointer(i) !== !!param.array),
    );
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
