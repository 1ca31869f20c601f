import type { ScalarType } from '../artifact';

/** A block of kernel arguments, written by 4-byte word. */
export class ArgumentBlock {
  readonly words: Int32Array<ArrayBuffer>;
  private readonly singles: Float32Array;
  private readonly doubles: Float64Array;
  private readonly bigints: BigInt64Array;

  /** Takes a count of words, or the memory to write to. */
  constructor(room: number | ArrayBuffer) {
    const memory = typeof room === 'number' ? new ArrayBuffer(Math.ceil(room / 2) * 8) : room;
    this.words = new Int32Array(memory);
    this.singles = new Float32Array(memory);
    this.doubles = new Float64Array(memory);
    this.bigints = new BigInt64Array(memory);
  }

  /** A 64-bit value must start on an even word. */
  scalar(word: number, type: ScalarType, value: number | bigint): void {
    if (typeof value === 'bigint') this.bigints[word >> 1] = value;
    else if (type === 'f32') this.singles[word] = value;
    else if (type === 'f64') this.doubles[word >> 1] = value;
    else this.words[word] = value;
  }

  address(word: number, value: number): void {
    this.words[word] = value;
    this.words[word + 1] = value / 2 ** 32;
  }
}
