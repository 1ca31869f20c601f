// One OpenCL command queue.
import { GEOMETRY_WORDS, writeGeometry, type Dispatch, type Mark, type Queue } from '../../backend';
import { SuperstepError } from '../../errors';
import { refuseOffsets } from '../external';
import { koffi, outWord } from '../ffi';
import { ArgumentBlock } from '../scalars';
import { StagedQueue, type Signal, type Transfer } from '../staging';
import {
  check,
  EVENT_COMMAND_EXECUTION_STATUS,
  INVALID_WORK_GROUP_SIZE,
  opencl,
  PROFILING_COMMAND_END,
  QUEUE_PROFILING_ENABLE,
} from './bindings';
import type { OpenClDriver } from './driver';
import type { OpenClProgram } from './programs';

/** Pinned memory: a buffer that stays mapped. */
export interface Mapped {
  buffer: number;
  address: number;
}

const RUNNING = 'running earlier work';
/** Some drivers block when too many launches are waiting. */
const MAX_UNFENCED = 512;

/** It is never freed, in case a driver reads a pattern only when it fills. */
const ZEROS = new Uint8Array(new ArrayBuffer(16));

class Marker implements Signal {
  readonly event = outWord();
  private readonly api = opencl();
  private readonly status = new Int32Array(1);

  constructor(
    private readonly driver: OpenClDriver,
    queue: number,
  ) {
    check(this.api.clEnqueueMarkerWithWaitList(queue, 0, 0, this.event), RUNNING);
    driver.teardown.add(this.api.clReleaseEvent, this.event[0]);
    check(this.api.clFlush(queue), RUNNING);
  }

  reached(): boolean {
    const { api, event, status } = this;
    check(api.clGetEventInfo(event[0], EVENT_COMMAND_EXECUTION_STATUS, 4, status, null), RUNNING);
    // Positive while it waits or runs, and an error code if it failed.
    check(Math.min(status[0], 0), RUNNING);
    return status[0] === 0;
  }

  block(): void {
    check(this.api.clWaitForEvents(1, this.event), RUNNING);
  }

  time(): number {
    const { api, driver, event } = this;
    const end = outWord();
    check(api.clGetEventProfilingInfo(event[0], PROFILING_COMMAND_END, 8, end, null), RUNNING);
    return driver.device.clock(end[0]);
  }

  release(): void {
    this.driver.teardown.run(this.api.clReleaseEvent, this.event[0]);
  }
}

export class OpenClQueue
  extends StagedQueue<number, Mapped, OpenClProgram>
  implements Queue<number, OpenClProgram>
{
  private readonly api = opencl();
  private readonly queue: number;
  private readonly scratch = new ArgumentBlock(GEOMETRY_WORDS);
  private readonly scratchAddress = Number(koffi.address(this.scratch.words.buffer));
  private readonly sizes = [new BigUint64Array(3), new BigUint64Array(3)];
  private enqueued = 0;
  private completed = 0;

  constructor(private readonly driver: OpenClDriver) {
    super(driver);
    this.queue = driver.commandQueue(QUEUE_PROFILING_ENABLE);
  }

  mark(): Marker {
    return new Marker(this.driver, this.queue);
  }

  waitFor(mark: Mark): void {
    const status = this.api.clEnqueueBarrierWithWaitList(this.queue, 1, (mark as Marker).event, 0);
    this.watch(() => check(status, RUNNING));
  }

  clear(buffer: number, bytes: number): void {
    const status = this.api.clEnqueueFillBuffer(this.queue, buffer, ZEROS, 16, 0, bytes, 0, 0, 0);
    check(status, `clearing ${bytes} bytes`);
  }

  copy(to: number, offset: number, from: number, bytes: number): void {
    const status = this.api.clEnqueueCopyBuffer(this.queue, from, to, 0, offset, bytes, 0, 0, 0);
    check(status, 'copying within the device');
  }

  protected move(
    { toDevice, buffer, offset, host }: Transfer<number>,
    { address }: Mapped,
    skipped: number,
  ): void {
    const enqueue = toDevice ? this.api.clEnqueueWriteBuffer : this.api.clEnqueueReadBuffer;
    check(
      enqueue(this.queue, buffer, 0, offset, host.length, BigInt(address + skipped), 0, 0, 0),
      `copying ${host.length} bytes ${toDevice ? 'to' : 'from'} the device`,
    );
  }

  protected start({ spec, kernel }: OpenClProgram, dispatch: Dispatch<number>): void {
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
      if (dispatch.spilled) passBuffer(dispatch.spilled);
    }

    spec.block.forEach((size, axis) => {
      sizes[0][axis] = BigInt(size * groups[axis]);
      sizes[1][axis] = BigInt(size);
    });
    const status = api.clEnqueueNDRangeKernel(
      this.queue,
      kernel,
      3,
      0,
      sizes[0],
      sizes[1],
      0,
      0,
      0,
    );
    // A kernel's own limit can be below the device's.
    if (status === INVALID_WORK_GROUP_SIZE)
      throw new SuperstepError(
        'invalid-shape',
        `The OpenCL driver cannot run ${spec.artifact.name} in blocks of ${spec.block.join('x')}. Give it a smaller block.`,
      );
    check(status, doing);
    this.enqueued++;
  }

  congested(): boolean {
    return this.enqueued - this.completed >= MAX_UNFENCED;
  }

  override fenceNow(): void {
    super.fenceNow();
    this.completed = this.enqueued;
  }

  override async fence(): Promise<void> {
    const { enqueued } = this;
    try {
      await super.fence();
    } finally {
      this.completed = Math.max(this.completed, enqueued);
    }
  }
}
