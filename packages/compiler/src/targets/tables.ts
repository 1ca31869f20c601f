// Long constant tables, as the words of a buffer.
import { bytesOf } from '../ir/layout';
import type { ArrayVariable, Const, Type } from '../ir/nodes';

const scratch = new DataView(new ArrayBuffer(8));

export function wordsOf(value: number | bigint, type: Type): number[] {
  if (type === 'i32' || type === 'u32' || type === 'bool') return [Number(value) >>> 0];
  if (type === 'f32') scratch.setFloat32(0, Number(value), true);
  else if (type === 'f64') scratch.setFloat64(0, Number(value), true);
  else scratch.setBigUint64(0, BigInt.asUintN(64, BigInt(value)), true);
  return (type === 'f32' ? [0] : [0, 4]).map((at) => scratch.getUint32(at, true));
}

export class Tables {
  private readonly words: number[] = [];
  private readonly starts = new Map<ArrayVariable, number>();

  constructor(private readonly staysInModule: (table: ArrayVariable) => boolean) {}

  /** The index of a table's first element, among elements of its type. Undefined if it stays in the module. */
  place(table: ArrayVariable): number | undefined {
    const { words, starts } = this;
    const { element, values } = table;
    if (this.staysInModule(table)) return undefined;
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
