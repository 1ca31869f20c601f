// Where a run's results wait until all of them have arrived. A device's pinned memory is kept for that, since fresh
// memory would cost a second copy, and a page fault for every few kilobytes.
import { settings } from '../config';
import type { Context } from '../context';
import { padded } from '../memory/pool';

/** Less passes through the queue's own pinned memory as quickly. */
const LEAST_BYTES = 1 << 18;
const MOST_BYTES = 64 << 20;

const spare = /* @__PURE__ */ new WeakMap<Context, ArrayBuffer>();

function pinnedFor(context: Context, bytes: number): ArrayBuffer | undefined {
  const most = Math.min(MOST_BYTES, settings().poolLimit ?? Infinity);
  const wanted = Math.min(2 ** Math.ceil(Math.log2(bytes)), most);
  if (wanted < LEAST_BYTES) return undefined;
  const kept = spare.get(context);
  spare.delete(context);
  try {
    return kept && kept.byteLength >= wanted ? kept : context.driver.allocatePinned?.(wanted);
  } catch {
    return kept;
  }
}

export class Landing {
  private readonly pinned?: ArrayBuffer;
  private used = 0;

  /** `sizes` are those that it will be asked for. */
  constructor(
    private readonly context: Context,
    sizes: number[],
  ) {
    const fitting = sizes.filter((bytes) => bytes <= MOST_BYTES);
    this.pinned = pinnedFor(
      context,
      fitting.reduce((sum, bytes) => sum + padded(bytes), 0),
    );
  }

  take(bytes: number): Uint8Array {
    const { pinned, used } = this;
    if (!pinned || used + bytes > pinned.byteLength) return new Uint8Array(bytes);
    this.used += padded(bytes);
    return new Uint8Array(pinned, used, bytes);
  }

  /** No copy may be under way. */
  release(): void {
    if (this.pinned) spare.set(this.context, this.pinned);
  }
}
