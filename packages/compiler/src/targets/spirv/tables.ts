// Long constant tables go in a buffer. Mesa would compile each element into a store, for minutes.
import { bytesOf } from '../../ir/layout';
import type { ArrayVariable, Const } from '../../ir/nodes';
import { wordsOf } from './module';

const MAX_INLINE = 256;

export class Tables {
  private readonly words: number[] = [];
  private readonly starts = new Map<ArrayVariable, number>();

  /** The index of a table's first element, among elements of its type. Undefined if it stays in the module. */
  place(table: ArrayVariable): number | undefined {
    const { words, starts } = this;
    const { element, values } = table;
    if (values!.length <= MAX_INLINE || element === 'bool') return undefined;
    if (!starts.has(table)) {
      if (words.length % 2) words.push(0);
      starts.set(table, (4 * words.length) / bytesOf(element));
      for (const { big, value } of values as Const[]) words.push(...wordsOf(big ?? value, element));
    }
    return starts.get(table);
  }

  /** Undefined if there are none. */
  get bytes(): Uint8Array | undefined {
    return this.words.length > 0 ? new Uint8Array(Uint32Array.from(this.words).buffer) : undefined;
  }
}
