// One CUDA stream: its events, and copies that never block.
import { koffi } from '../ffi';
import { oneAtATime, poll } from '../waiting';
import {
  check,
  cuda,
  ERROR_NOT_READY,
  EVENT_DISABLE_TIMING,
  produce,
  STREAM_NON_BLOCKING,
} from './bindings';

const STAGE_BYTES = 4 << 20;
const STAGES = 2;

/** Pinned memory that a copy passes through. A copy from pageable memory would block. */
interface Stage {
  address: number;
  bytes: Uint8Array;
  /** Marks the end of the last copy that used it. */
  event?: number;
}

/** A context is current per thread, and this module is loaded once in each. */
let current = 0;

export class Stream {
  readonly handle: number;
  private readonly api = cuda();
  private readonly spareEvents: number[] = [];
  private readonly stages: Stage[] = [];
  private readonly inOrder = oneAtATime();

  constructor(private readonly context: number) {
    this.enter();
    this.handle = produce(this.api.cuStreamCreate, 'creating a stream', STREAM_NON_BLOCKING);
  }

  enter(): void {
    if (current === this.context) return;
    check(this.api.cuCtxSetCurrent(this.context), 'selecting a device');
    current = this.context;
  }

  record(): number {
    this.enter();
    const event =
      this.spareEvents.pop() ??
      produce(this.api.cuEventCreate, 'creating an event', EVENT_DISABLE_TIMING);
    check(this.api.cuEventRecord(event, this.handle), 'running earlier work');
    return event;
  }

  /** Once it says yes, the event must not be used again. */
  reached(event: number): boolean {
    const status = this.api.cuEventQuery(event);
    if (status === ERROR_NOT_READY) return false;
    check(status, 'running earlier work');
    this.spareEvents.push(event);
    return true;
  }

  async fence(): Promise<void> {
    const event = this.record();
    await poll(() => this.reached(event));
  }

  private async freeStage(turn: number): Promise<Stage> {
    if (!this.stages[turn % STAGES]) {
      this.enter();
      const address = produce(this.api.cuMemHostAlloc, 'allocating pinned memory', STAGE_BYTES, 0);
      this.stages[turn % STAGES] = {
        address,
        bytes: new Uint8Array(koffi.view(BigInt(address), STAGE_BYTES)),
      };
    }
    const stage = this.stages[turn % STAGES];
    const { event } = stage;
    stage.event = undefined;
    if (event) await poll(() => this.reached(event));
    return stage;
  }

  upload(address: number, data: Uint8Array): Promise<void> {
    return this.inOrder(async () => {
      for (let done = 0; done < data.length; done += STAGE_BYTES) {
        const part = data.subarray(done, done + STAGE_BYTES);
        const stage = await this.freeStage(done / STAGE_BYTES);
        stage.bytes.set(part);
        this.enter();
        check(
          this.api.cuMemcpyHtoDAsync_v2(address + done, stage.address, part.length, this.handle),
          'copying to the device',
        );
        stage.event = this.record();
      }
    });
  }

  download(address: number, into: Uint8Array): Promise<void> {
    const part = (turn: number): Uint8Array =>
      into.subarray(turn * STAGE_BYTES, (turn + 1) * STAGE_BYTES);
    const parts = Math.ceil(into.length / STAGE_BYTES);
    return this.inOrder(async () => {
      // The device fills one stage while the host empties the other.
      for (let turn = 0; turn <= parts; turn++) {
        if (turn < parts) {
          const stage = await this.freeStage(turn);
          this.enter();
          const status = this.api.cuMemcpyDtoHAsync_v2(
            stage.address,
            address + turn * STAGE_BYTES,
            part(turn).length,
            this.handle,
          );
          check(status, 'copying from the device');
          stage.event = this.record();
        }
        if (turn === 0) continue;
        const { bytes } = await this.freeStage(turn - 1);
        part(turn - 1).set(bytes.subarray(0, part(turn - 1).length));
      }
    });
  }
}
