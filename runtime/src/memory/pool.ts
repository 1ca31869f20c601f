// A device's buffers. Freed ones wait here for a request of their size.
import type { Adapter, Driver } from '../backend';
import { debug, settings } from '../config';
import { asSuperstepError, messageOf, SuperstepError } from '../errors';
import { totals } from '../stats';
import { valueOf, type Steps } from '../steps';
import { collection, noteGrowth } from './collector';

export interface Block {
  buffer: unknown;
  /** What was asked for. */
  bytes: number;
  /** Absent for memory that no pool can reuse. */
  capacity?: number;
}

const LEAST_CAPACITY = 256;
/** Some drivers allow only a few thousand allocations. */
const MAX_SPARE_BLOCKS = 1024;
/** Other launches give memory back only after several steps, but on a busy device they never end. */
const MAX_RETRIES = 32;
const USUAL_LIMIT = 2 ** 28;
const LARGEST_LIMIT = 2 ** 32;

export const padded = (bytes: number): number => Math.max(Math.ceil(bytes / 16), 1) * 16;

export class Pool {
  liveBytes = 0;
  private spareBytes = 0;
  /** Both have the oldest first. */
  private readonly spare = new Set<Block>();
  private readonly byCapacity = new Map<number, Block[]>();

  constructor(
    private readonly adapter: Adapter,
    private readonly driver: Driver,
    /** Waits for the work that is under way, and tells whether there was any. */
    private readonly outwait: () => Promise<boolean>,
  ) {}

  private get limit(): number {
    const { kind, memory } = this.adapter.device;
    const usual = kind === 'discrete' && memory ? Math.min(memory / 8, LARGEST_LIMIT) : USUAL_LIMIT;
    return settings().poolLimit ?? usual;
  }

  /** Eight sizes to each doubling, so that sizes which change still meet. */
  private capacityFor(bytes: number): number {
    const step = Math.max(2 ** (Math.floor(Math.log2(bytes)) - 3), LEAST_CAPACITY);
    const rounded = Math.ceil(padded(bytes) / step) * step;
    return rounded > Math.min(this.adapter.limits.arrayBytes, this.limit) ? padded(bytes) : rounded;
  }

  private count(live: number, spare: number): void {
    this.liveBytes += live;
    this.spareBytes += spare;
    totals.liveBytes += live;
    totals.pooledBytes += spare;
  }

  /** Counts a block as live. */
  adopt(block: Block): Block {
    this.count(block.bytes, 0);
    noteGrowth();
    return block;
  }

  /** Takes the newest or the oldest spare block of a capacity. */
  private remove(capacity: number, end: 'pop' | 'shift'): Block | undefined {
    const alike = this.byCapacity.get(capacity);
    const block = alike?.[end]();
    if (!block) return undefined;
    if (alike!.length === 0) this.byCapacity.delete(capacity);
    this.spare.delete(block);
    this.count(0, -capacity);
    return block;
  }

  /** For a driver that allocates at once. It throws if there is no room. */
  takeNow(bytes: number): Block {
    const capacity = this.capacityFor(bytes);
    const buffer = this.remove(capacity, 'pop')?.buffer ?? this.driver.allocate(capacity);
    return this.adopt({ buffer, bytes, capacity });
  }

  *take(bytes: number): Steps<Block> {
    let capacity = this.capacityFor(bytes);
    for (let [round, wasBusy, collected] = [0, true, false]; ; round++) {
      try {
        const spare = this.remove(capacity, 'pop');
        const buffer = spare ? spare.buffer : yield* valueOf(this.driver.allocate(capacity));
        return this.adopt({ buffer, bytes, capacity });
      } catch (error) {
        const cause = asSuperstepError(error);
        if (cause.code !== 'out-of-memory') throw cause;
        if ((!wasBusy && collected) || round === MAX_RETRIES) throw this.noRoom(bytes, cause);
      }
      // Forgotten Vectors may be holding the room.
      if (!wasBusy) {
        yield collection();
        collected = true;
      }
      wasBusy = yield* valueOf(this.outwait());
      debug(
        `${this.adapter.device.id} is out of memory, and frees ${this.spareBytes} pooled bytes.`,
      );
      this.trim(0);
      capacity = padded(bytes);
    }
  }

  /** A failure here spoils no data, and has no call to reject. */
  private free(buffer: unknown): void {
    try {
      this.driver.free(buffer);
    } catch (error) {
      debug(`${this.adapter.device.id} could not free a buffer. ${messageOf(error)}`);
    }
  }

  private noRoom(bytes: number, cause: SuperstepError): SuperstepError {
    const { id, memory } = this.adapter.device;
    return new SuperstepError(
      'out-of-memory',
      `"${id}" has no room for ${bytes} bytes. Superstep holds ${this.liveBytes}${memory ? ` of its ${memory}` : ''} bytes. ${cause.message}`,
      { cause },
    );
  }

  /** The block is reused once `unused` has resolved. */
  give(block: Block, unused?: Promise<unknown>): void {
    this.count(-block.bytes, 0);
    const keep = (): void => {
      const { capacity, buffer } = block;
      if (!capacity || capacity > this.limit || this.driver.adopt || this.driver.lost)
        return this.free(buffer);
      if (!this.byCapacity.get(capacity)?.push(block)) this.byCapacity.set(capacity, [block]);
      this.spare.add(block);
      this.count(0, capacity);
      this.trim();
    };
    if (unused) void unused.then(keep);
    else keep();
  }

  trim(limit = this.limit): void {
    while (this.spareBytes > limit || this.spare.size > MAX_SPARE_BLOCKS) {
      const [oldest] = this.spare;
      this.free(this.remove(oldest.capacity!, 'shift')!.buffer);
    }
  }
}
