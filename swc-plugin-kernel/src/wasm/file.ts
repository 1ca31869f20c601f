// The file that SWC is working on. SWC counts bytes of UTF-8, from a start of its own for each file.
import { reader, Tagged } from './cbor';
import { ask } from './host';
import { UnknownTree, type Span } from './tree';

/** The heads of a location, of an option, and of the file in it. */
const HEAD_BYTES = 3;

export class SourceFile {
  readonly source: string;
  private readonly start: number;
  private readonly lines = [0];
  /** For each offset, the bytes before it. Absent if all is ASCII. */
  private readonly bytes?: Uint32Array;

  constructor(position: number) {
    // The file's array claims more fields than it has, so they are read one by one.
    const next = reader(ask('locate', position)!, HEAD_BYTES);
    const [, , , , source, hash, start] = Array.from({ length: 7 }, next);
    if (typeof source !== 'string' || !(hash instanceof Tagged) || typeof start !== 'number')
      throw new UnknownTree('a source file has other fields than in SWC 1.15 and 1.16');
    this.source = source;
    this.start = start;
    for (const { 0: end, index } of source.matchAll(/\r\n|[\n\r\u2028\u2029]/g))
      this.lines.push(index + end.length);
    if (!/[\u0080-\uffff]/.test(source)) return;
    this.bytes = new Uint32Array(source.length + 1);
    for (let i = 0; i < source.length; i++) {
      const unit = source.charCodeAt(i);
      const isSurrogate = unit >> 11 === 0xd800 >> 11;
      this.bytes[i + 1] = this.bytes[i] + (unit < 0x80 ? 1 : unit < 0x800 || isSurrogate ? 2 : 3);
    }
  }

  positionOf(offset: number): number {
    return this.start + (this.bytes ? this.bytes[offset] : offset);
  }

  /** Lines count from 1, and columns from 0. */
  spanAt(line: number, column: number): Span {
    const position = this.positionOf(Math.min(this.lines[line - 1] + column, this.source.length));
    return [position, position];
  }
}
