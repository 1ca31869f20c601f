import type { Extent } from 'superstep/internal';

/** A first-fit allocator of a memory with no end. */
export class FreeList {
  /** In order. None touches the next. */
  private readonly gaps: Extent[] = [{ begin: 0, end: Infinity }];

  /** Gives the offset. */
  take(bytes: number): number {
    const { gaps } = this;
    const at = gaps.findIndex(({ begin, end }) => end - begin >= bytes);
    const { begin, end } = gaps[at];
    if (begin + bytes === end) gaps.splice(at, 1);
    else gaps[at] = { begin: begin + bytes, end };
    return begin;
  }

  give({ begin, end }: Extent): void {
    const { gaps } = this;
    let first = gaps.findIndex((gap) => gap.begin >= end);
    let last = first;
    if (gaps[first - 1]?.end === begin) begin = gaps[--first].begin;
    if (gaps[last].begin === end) end = gaps[last++].end;
    gaps.splice(first, last - first, { begin, end });
  }
}
