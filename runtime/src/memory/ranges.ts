import type { Extent } from './elements';
import { IntervalMap } from './intervals';

/** A set of bytes, as extents that are in order and do not touch. */
export class Ranges extends IntervalMap<true> {
  constructor(parts: readonly Extent[] = []) {
    super();
    for (const part of parts) this.add(part);
  }

  get parts(): readonly Extent[] {
    return this.pieces;
  }

  covers(extent: Extent): boolean {
    const part = this.find(extent);
    return part ? part.begin <= extent.begin && part.end >= extent.end : extent.begin >= extent.end;
  }

  /** What it lacks of an extent. */
  gapsIn(extent: Extent): Extent[] {
    const gaps: Extent[] = [];
    let { begin } = extent;
    for (const part of [...this.within(extent), { begin: extent.end, end: 0 }]) {
      if (begin < part.begin) gaps.push({ begin, end: part.begin });
      begin = part.end;
    }
    return gaps;
  }

  add(extent: Extent): void {
    if (this.covers(extent)) return;
    const { begin, end } = extent;
    const before = this.find({ begin: begin - 1, end: begin });
    const after = this.find({ begin: end, end: end + 1 });
    this.set({ begin: before?.begin ?? begin, end: after?.end ?? end }, true);
  }

  remove(extent: Extent): void {
    if (this.find(extent)) this.set(extent);
  }
}
