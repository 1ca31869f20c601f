import { IntervalMap, type Extent } from 'superstep/internal';

/** A value for each of some parts of one memory. */
export class Segments<Value> extends IntervalMap<Value> {
  /** Until they are set, all places have the value `initial`, if it is given. */
  constructor(initial?: Value) {
    super();
    this.set({ begin: 0, end: Infinity }, initial);
  }

  first(extent: Extent): Value | undefined {
    return this.find(extent)?.value;
  }

  covers(extent: Extent): boolean {
    const size = this.within(extent).reduce((sum, { begin, end }) => sum + end - begin, 0);
    return size === extent.end - extent.begin;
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
