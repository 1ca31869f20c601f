// Shares blocks of memory out in spans. Free spans are listed by size and merge with their neighbours,
// so taking and giving back cost the same however many there are.

/** The most that Vulkan may ask of a buffer's offset. Every span starts on a multiple of it. */
export const ALIGNMENT = 256;
const CLASSES_PER_DOUBLING = 8;

export interface Span<Block> {
  block: Block;
  offset: number;
  bytes: number;
  /** Its neighbours in the block. */
  below?: Span<Block>;
  above?: Span<Block>;
  /** Its place among the free spans of its size class. Absent while it is in use. */
  place?: number;
}

const classOf = (bytes: number): number =>
  Math.max(Math.floor(CLASSES_PER_DOUBLING * Math.log2(bytes / ALIGNMENT)), 0);

export class Spans<Block> {
  private readonly free: Span<Block>[][] = [];

  private list(span: Span<Block>): void {
    span.place = (this.free[classOf(span.bytes)] ??= []).push(span) - 1;
  }

  private unlist(span: Span<Block>): void {
    const alike = this.free[classOf(span.bytes)];
    const last = alike.pop()!;
    if (last !== span) alike[(last.place = span.place!)] = last;
    span.place = undefined;
  }

  /** Frees what `bytes` leaves of a span. */
  private trim(span: Span<Block>, bytes: number): Span<Block> {
    const kept = Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    if (kept >= span.bytes) return span;
    const { block, offset, above } = span;
    const rest = { block, offset: offset + kept, bytes: span.bytes - kept, below: span, above };
    if (above) above.below = rest;
    [span.bytes, span.above] = [kept, rest];
    this.list(rest);
    return span;
  }

  private merge(lower: Span<Block>, upper: Span<Block>): Span<Block> {
    lower.bytes += upper.bytes;
    lower.above = upper.above;
    if (upper.above) upper.above.below = lower;
    return lower;
  }

  /** Undefined if no block has room. */
  take(bytes: number): Span<Block> | undefined {
    for (let size = classOf(bytes); size < this.free.length; size++) {
      const span = this.free[size]?.at(-1);
      if (!span || span.bytes < bytes) continue;
      this.unlist(span);
      return this.trim(span, bytes);
    }
    return undefined;
  }

  /** Adds a block, and takes its first bytes. */
  takeFrom(block: Block, blockBytes: number, bytes: number): Span<Block> {
    return this.trim({ block, offset: 0, bytes: blockBytes }, bytes);
  }

  /** Tells whether that left its block empty. Such a block is forgotten. */
  give(span: Span<Block>): boolean {
    const { below, above } = span;
    for (const neighbour of [above, below]) {
      if (neighbour?.place === undefined) continue;
      this.unlist(neighbour);
      span = neighbour === above ? this.merge(span, neighbour) : this.merge(neighbour, span);
    }
    if (!span.below && !span.above) return true;
    this.list(span);
    return false;
  }
}
