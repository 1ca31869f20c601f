import type { Extent } from './elements';

/** Extents that may overlap, in order of their starts, so that thousands of small ones stay cheap. */
export class Intervals<Item extends Extent> {
  private readonly items: Item[] = [];
  private longest = 0;

  get size(): number {
    return this.items.length;
  }

  /** The position of the first that starts at or after `begin`. */
  private find(begin: number): number {
    let [low, high] = [0, this.items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.items[middle].begin < begin) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  overlapping({ begin, end }: Extent): Item[] {
    const near = this.items.slice(this.find(begin - this.longest), this.find(end));
    return near.filter((item) => Math.max(item.begin, begin) < Math.min(item.end, end));
  }

  /** The new one replaces those that it covers. */
  add(item: Item): void {
    const { items } = this;
    const [first, last] = [this.find(item.begin), this.find(item.end)];
    const longer = items.slice(first, last).filter(({ end }) => end > item.end);
    items.splice(first, last - first, item, ...longer);
    this.longest = Math.max(this.longest, item.end - item.begin);
  }

  delete(item: Item): void {
    const { items } = this;
    let at = this.find(item.begin);
    while (items[at]?.begin === item.begin && items[at] !== item) at++;
    if (items[at] === item) items.splice(at, 1);
    if (items.length === 0) this.longest = 0;
  }
}
