import type { Extent } from '../../../runtime/src/memory/elements';

export interface Segment<Value> extends Extent {
  value: Value;
}

/** An interval map: a value for each of some parts of one memory. */
export class Segments<Value> {
  /** In order, and disjoint. */
  private readonly all: Segment<Value>[] = [];

  /** Until they are set, all places have the value `initial`, if it is given. */
  constructor(initial?: Value) {
    if (initial !== undefined) this.set({ begin: 0, end: Infinity }, initial);
  }

  /** The position of the first that ends after `place`. */
  private find(place: number): number {
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.all[middle].end <= place) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The first `most` that overlap an extent, each cut down to it. */
  within({ begin, end }: Extent, most = Infinity): Segment<Value>[] {
    const found: Segment<Value>[] = [];
    for (let at = this.find(begin); begin < end && found.length < most; at++) {
      const one = this.all[at];
      if (!one || one.begin >= end) break;
      const { value } = one;
      found.push({ begin: Math.max(one.begin, begin), end: Math.min(one.end, end), value });
    }
    return found;
  }

  first(extent: Extent): Value | undefined {
    return this.within(extent, 1)[0]?.value;
  }

  covers(extent: Extent): boolean {
    const size = this.within(extent).reduce((sum, { begin, end }) => sum + end - begin, 0);
    return size === extent.end - extent.begin;
  }

  /** With no value, it clears the extent. */
  set({ begin, end }: Extent, value?: Value): void {
    if (begin >= end) return;
    const { all } = this;
    const first = this.find(begin);
    let last = first;
    while (all[last]?.begin < end) last++;
    const parts: Segment<Value>[] = value === undefined ? [] : [{ begin, end, value }];
    if (last > first && all[first].begin < begin) parts.unshift({ ...all[first], end: begin });
    if (last > first && all[last - 1].end > end) parts.push({ ...all[last - 1], begin: end });
    all.splice(first, last - first, ...parts);
  }
}

/** The same for many memories. */
export class MemoryMap<Value> {
  private readonly all = new Map<unknown, Segments<Value>>();

  constructor(private readonly initial?: () => Value) {}

  of(memory: unknown): Segments<Value> {
    if (!this.all.has(memory)) this.all.set(memory, new Segments(this.initial?.()));
    return this.all.get(memory)!;
  }
}
