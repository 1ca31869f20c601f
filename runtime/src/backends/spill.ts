// The buffer in which the dispatches of one queue keep their large private arrays.
import { volume } from '../artifact';
import type { Dispatch, ProgramSpec } from '../backend';
import { MOST_SPILLED_BYTES, partsOf } from './parts';

const IDLE_MS = 1000;
/** An index of 4-byte elements must fit an `i32`, and some drivers allocate less than 4 GiB. */
const MOST_ROOM = 2 ** 31;

export interface Allocator<Buffer> {
  /** The bytes that the device has, or 0 if they are the host's. */
  ownMemory: number;
  allocate(bytes: number): Buffer;
  free(buffer: Buffer): void;
}

export class Spill<Buffer> {
  /** Counts the dispatches that have used it. */
  uses = 0;
  /** The last is the largest. Commands may still be using the others. */
  private readonly buffers: Buffer[] = [];
  private bytes = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly allocator: Allocator<Buffer>) {}

  /** The dispatches, which must run one after another. */
  *partsOf({ artifact, block }: ProgramSpec, whole: Dispatch<Buffer>): Generator<Dispatch<Buffer>> {
    const { allocator, buffers } = this;
    const room = Math.min(Math.max(allocator.ownMemory / 16, MOST_SPILLED_BYTES), MOST_ROOM);
    const blockBytes = artifact.spilledBytes! * volume(block);
    for (const part of partsOf(whole, room / blockBytes)) {
      const bytes = blockBytes * volume(part.groups);
      if (bytes > this.bytes) {
        const size = Math.max(bytes, Math.min(2 * this.bytes, Math.floor(room)));
        buffers.push(allocator.allocate(size));
        this.bytes = size;
      }
      clearTimeout(this.timer);
      this.timer = undefined;
      this.uses++;
      yield { ...whole, ...part, spilled: buffers.at(-1) };
    }
  }

  /** A fence that began at `uses` has ended. If no use has come since, and none comes for a while, the memory is freed. */
  complete(uses: number): void {
    if (uses !== this.uses || this.bytes === 0) return;
    this.timer ??= setTimeout(() => {
      for (const buffer of this.buffers.splice(0)) this.allocator.free(buffer);
      this.bytes = 0;
    }, IDLE_MS).unref();
  }
}
