import type { Extent } from './elements';

export interface Piece<Value> extends Extent {
  value: Value;
}

/** A longer chunk is halved, so that a change moves few pieces however many there are. */
const CHUNK_LENGTH = 256;

/** The first position at which `isPast` holds. */
function search<Item>(items: Item[], isPast: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A value for some of the bytes, as pieces that are in order and do not overlap. */
export class IntervalMap<Value> {
  /** None is empty. */
  private chunks: Piece<Value>[][] = [];

  get isEmpty(): boolean {
    return this.chunks.length === 0;
  }

  get pieces(): Piece<Value>[] {
    return ([] as Piece<Value>[]).concat(...this.chunks);
  }

  /** The chunk, and the position in it, of the first piece that ends after a byte. */
  private locate(byte: number): [number, number] {
    const { chunks } = this;
    const isPast = ({ end }: Extent): boolean => end > byte;
    const chunk = Math.min(
      search(chunks, (pieces) => isPast(pieces.at(-1)!)),
      chunks.length - 1,
    );
    return [chunk, search(chunks[chunk], isPast)];
  }

  /** The first piece that overlaps an extent and passes a test. */
  find({ begin, end }: Extent, test?: (piece: Piece<Value>) => unknown): Piece<Value> | undefined {
    const { chunks } = this;
    if (chunks.length === 0 || begin >= end) return undefined;
    // Nearly every launch finds its answer here.
    const first = chunks[0][0];
    if (!test && first.end > begin) return first.begin < end ? first : undefined;
    for (let [chunk, at] = this.locate(begin); chunk < chunks.length; chunk++, at = 0) {
      for (const pieces = chunks[chunk]; at < pieces.length; at++) {
        if (pieces[at].begin >= end) return undefined;
        if (!test || test(pieces[at])) return pieces[at];
      }
    }
    return undefined;
  }

  /** What it has of an extent, cut to that. */
  within(extent: Extent): Piece<Value>[] {
    const found: Piece<Value>[] = [];
    if (this.isEmpty) return found;
    this.find(extent, ({ begin, end, value }) => {
      found.push({ begin: Math.max(begin, extent.begin), end: Math.min(end, extent.end), value });
    });
    return found;
  }

  /** With no value, the extent is left without one. */
  set({ begin, end }: Extent, value?: Value): void {
    const { chunks } = this;
    if (begin >= end) return;
    // Most buffers are used whole.
    if (chunks.length === 0 || (chunks[0][0].begin >= begin && chunks.at(-1)!.at(-1)!.end <= end)) {
      this.chunks = value === undefined ? [] : [[{ begin, end, value }]];
      return;
    }
    const [first, at] = this.locate(begin);
    const [last, past] = this.locate(end);
    const [head, tail] = [chunks[first], chunks[last]];
    const [before, after] = [head[at], tail[past]];
    const middle: Piece<Value>[] = value === undefined ? [] : [{ begin, end, value }];
    if (before?.begin < begin) middle.unshift({ ...before, end: begin });
    if (after) middle.push({ ...after, begin: Math.max(after.begin, end) });
    const pieces = head.slice(0, at).concat(middle, tail.slice(past + 1));
    const half = pieces.length > CHUNK_LENGTH ? pieces.splice(pieces.length >> 1) : [];
    chunks.splice(first, last - first + 1, ...[pieces, half].filter(({ length }) => length > 0));
  }

  /** Takes a value out of an extent, where no other has replaced it. */
  delete(extent: Extent, value: Value): void {
    for (const piece of this.within(extent)) if (piece.value === value) this.set(piece);
  }
}

/** Something that is under way on an extent. */
export interface Pending extends Extent {
  covered?: boolean;
}

/** For each byte, the latest of what is under way on it. That must end last, so that it can stand for the rest. */
export class Latest<Item extends Pending> extends IntervalMap<Item> {
  add(item: Item): void {
    for (const { value } of this.within(item))
      value.covered ||= value.begin >= item.begin && value.end <= item.end;
    this.set(item, item);
  }

  remove(item: Item): void {
    if (!item.covered) this.delete(item, item);
  }
}
