import { overlaps, type Extent } from './elements';

/** A set of bytes, as extents that are in order and do not touch. */
export class Ranges {
  constructor(public parts: readonly Extent[] = []) {}

  get isEmpty(): boolean {
    return this.parts.length === 0;
  }

  covers({ begin, end }: Extent): boolean {
    for (const part of this.parts) if (part.begin <= begin && part.end >= end) return true;
    return begin >= end;
  }

  /** What it has of an extent. */
  within(extent: Extent): Extent[] {
    return this.parts
      .filter((part) => overlaps(part, extent))
      .map(({ begin, end }) => ({
        begin: Math.max(begin, extent.begin),
        end: Math.min(end, extent.end),
      }));
  }

  /** What it lacks of an extent. */
  gapsIn({ begin, end }: Extent): Extent[] {
    const gaps = new Ranges(begin < end ? [{ begin, end }] : []);
    for (const part of this.within({ begin, end })) gaps.remove(part);
    return [...gaps.parts];
  }

  add(extent: Extent): void {
    if (this.covers(extent)) return;
    const before = this.parts.filter(({ end }) => end < extent.begin);
    const after = this.parts.filter(({ begin }) => begin > extent.end);
    const met = this.parts.slice(before.length, this.parts.length - after.length);
    const begin = Math.min(extent.begin, met[0]?.begin ?? Infinity);
    this.parts = [...before, { begin, end: Math.max(extent.end, met.at(-1)?.end ?? 0) }, ...after];
  }

  remove(extent: Extent): void {
    if (this.isEmpty || extent.begin >= extent.end) return;
    this.parts = this.parts.flatMap((part) =>
      overlaps(part, extent)
        ? [
            { begin: part.begin, end: extent.begin },
            { begin: extent.end, end: part.end },
          ].filter(({ begin, end }) => begin < end)
        : part,
    );
  }
}
