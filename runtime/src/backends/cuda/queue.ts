// One CUDA stream.
import type { ScalarType, Size3 } from '../../artifact';
import { writeGeometry, type Dispatch, type Mark, type Queue } from '../../backend';
import { koffi } from '../ffi';
import { StagedQueue, type Transfer } from '../staging';
import { check, CONFIG, cuda, enter, produce, STREAM_NON_BLOCKING } from './bindings';
import type { CudaDriver } from './driver';
import type { Event } from './events';
import { GEOMETRY_SLOTS, type CudaProgram } from './programs';

/** The driver blocks when about a thousand launches are waiting. Marks tell how far the device is. */
const LAUNCHES_PER_MARK = 256;
const MARKS_IN_FLIGHT = 3;

export const createStream = (context: number): number =>
  produce(enter(context).cuStreamCreate, 'creating a stream', STREAM_NON_BLOCKING);

/** Fills what the program's `table` points at. */
export function writeArguments(program: CudaProgram, dispatch: Dispatch<number>): void {
  const { values, buffers, offsets } = dispatch;
  const { block, elementBytes } = program;
  const { params, external } = program.spec.artifact;
  let word = 0;
  for (let position = 0; position < params.length; position++, word += 2) {
    if (elementBytes[position] > 0) {
      block.address(word, buffers[position]! + offsets[position] * elementBytes[position]);
      if (!external) block.words[(word += 2)] = values[position];
    } else {
      block.scalar(word, params[position].type as ScalarType, values[position]);
    }
  }
  block.address(word, dispatch.faults);
  writeGeometry(block.words, word + 2, dispatch);
  if (dispatch.spilled) block.address(word + 2 + 2 * GEOMETRY_SLOTS, dispatch.spilled);
}

export class CudaQueue
  extends StagedQueue<number, number, CudaProgram>
  implements Queue<number, CudaProgram>
{
  readonly handle: number;
  private readonly context: number;
  private readonly marks: Event[] = [];
  private readonly launchKernel = cuda().cuLaunchKernelEx;
  private launches = 0;

  constructor(private readonly driver: CudaDriver) {
    super(driver);
    this.context = driver.context;
    this.handle = driver.createStream();
  }

  mark(timed: boolean): Event {
    return this.driver.events.record(this.handle, timed);
  }

  waitFor(mark: Mark): void {
    const status = enter(this.context).cuStreamWaitEvent(this.handle, (mark as Event).handle, 0);
    this.watch(() => check(status, 'running earlier work'));
  }

  clear(address: number, bytes: number): void {
    const status = enter(this.context).cuMemsetD32Async(address, 0, bytes / 4, this.handle);
    check(status, `clearing ${bytes} bytes`);
  }

  copy(to: number, offset: number, from: number, bytes: number): void {
    const status = enter(this.context).cuMemcpyDtoDAsync_v2(to + offset, from, bytes, this.handle);
    check(status, 'copying within the device');
  }

  protected move(
    { toDevice, buffer, offset, host }: Transfer<number>,
    pinned: number,
    skipped: number,
  ): void {
    const api = enter(this.context);
    const [onDevice, onHost] = [buffer + offset, pinned + skipped];
    const status = toDevice
      ? api.cuMemcpyHtoDAsync_v2(onDevice, onHost, host.length, this.handle)
      : api.cuMemcpyDtoHAsync_v2(onHost, onDevice, host.length, this.handle);
    check(status, `copying ${toDevice ? 'to' : 'from'} the device`);
  }

  /** Unpinning blocks until every kernel has ended, so it is only for a device that runs none. */
  protected override pin(memory: Uint8Array, busy: boolean): number | undefined {
    const isIdle = ({ handle }: CudaQueue): boolean =>
      (busy && handle === this.handle) || enter(this.context).cuStreamQuery(handle) === 0;
    if (!this.driver.queues.every(isIdle)) return undefined;
    const address = Number(koffi.address(memory));
    const api = enter(this.context);
    if (api.cuMemHostRegister_v2(address, memory.length, 0) !== 0) return undefined;
    this.driver.teardown.add(api.cuMemHostUnregister, address);
    return address;
  }

  protected override unpin(address: number): void {
    this.driver.teardown.run(enter(this.context).cuMemHostUnregister, address);
  }

  /** Each argument of a native call costs time, so the sizes go through memory. */
  private launch(
    { function: fn, table, block, configWord, config }: CudaProgram,
    groups: Size3,
  ): number {
    for (let axis = 0; axis < 3; axis++) block.words[configWord + axis] = groups[axis];
    block.address(configWord + CONFIG.stream, this.handle);
    return this.launchKernel(config, fn, table, 0);
  }

  protected start(program: CudaProgram, dispatch: Dispatch<number>): void {
    writeArguments(program, dispatch);
    // The function and the stream name their context. If another is current, the driver at worst refuses.
    if (this.launch(program, dispatch.groups) !== 0) {
      enter(this.context);
      check(this.launch(program, dispatch.groups), `launching ${program.spec.artifact.name}`);
    }
    if (++this.launches % LAUNCHES_PER_MARK === 0) this.marks.push(this.mark(false));
  }

  /** On Windows the driver gathers commands until it is asked about them, and the watchdog times them as one. */
  override fence(): Promise<void> {
    const done = super.fence();
    if (this.driver.device.watchdog) cuda().cuStreamQuery(this.handle);
    return done;
  }

  congested(): boolean {
    const { marks } = this;
    try {
      while (marks.length >= MARKS_IN_FLIGHT && marks[0].reached()) marks.shift()!.release();
    } catch {
      // The device is lost, and the launch will say so.
      marks.length = 0;
    }
    return marks.length >= MARKS_IN_FLIGHT;
  }
}
