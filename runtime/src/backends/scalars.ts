import type { ScalarType } from '../artifact';

/** A block of kernel arguments, written by 4-byte word. */
export class ArgumentBlock {
  readonly words: Int32Array<ArrayBuffer>;
  private readonly singles: Float32Array;
  private readonly doubles: Float64Array;

  constructor(wordCount: number) {
    const memory = new ArrayBuffer(Math.ceil(wordCount / 2) * 8);
    this.words = new Int32Array(memory);
    this.singles = new Float32Array(memory);
    this.doubles = new Float64Array(memory);
  }

  /** A double must start on an even word. */
  scalar(word: number, type: ScalarType, value: number): void {
    if (type === 'f32') this.singles[word] = value;
    else if (type === 'f64') this.doubles[word >> 1] = value;
    else this.words[word] = value;
  }

  address(word: number, value: number): void {
    this.words[word] = value;
    this.words[word + 1] = value / 2 ** 32;
  }
}
