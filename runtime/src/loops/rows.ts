// The rows at one level of an array of arrays. It stands for the flat array that a device gets, and holds no elements.
// Rows start a width apart, unless they are so uneven that this would mostly be padding.
import { elementOf, MAX_LENGTH } from '../memory/elements';
import { iteratesPlainly } from '../memory/iterators';
import type { ArrayType, FlatRows } from './format';
import { decline, Gathered, type Numbers, type RunVisitor } from './guards';
import { hullOf, NOTHING, type Stretch } from './stretches';

/** Padding may make the flat array so many times as long. Any short one may have more. */
const MOST_PADDING = 4;
export const SHORT = 1 << 16;

const typeOfRow = (row: unknown): ArrayType | undefined =>
  Array.isArray(row) ? 'array' : elementOf(row);

export class Rows extends Gathered implements FlatRows {
  readonly table: Int32Array;
  readonly length: number;
  readonly longest: number;
  /** The cells that the host has read. */
  seen = NOTHING;
  private readonly shortest: number;
  private readonly isPadded: boolean;
  private readonly types = new Set<ArrayType>();

  /** What is no array counts as an empty row, so any use of it fails. An ordinary row gets `room` for so many elements. */
  constructor(
    readonly all: unknown[],
    readonly name: string,
    readonly room = 0,
  ) {
    super();
    const count = all.length;
    const table = (this.table = new Int32Array(2 * count));
    let [total, shortest, longest] = [0, Infinity, 0];
    let lastType: ArrayType | undefined;
    for (let r = 0; r < count; r++) {
      const row = all[r] as Numbers;
      const type = typeOfRow(row);
      if (type && type !== lastType) this.types.add((lastType = type));
      if (type && !iteratesPlainly(row)) decline(`a row of ${name} has an iterator of its own`);
      const length = !type ? 0 : type === 'array' ? Math.max(row.length, room) : row.length;
      total += table[r] = Math.min(length, MAX_LENGTH);
      shortest = Math.min(shortest, length);
      longest = Math.max(longest, length);
    }
    [this.shortest, this.longest] = [shortest, longest];
    this.isPadded = count * longest <= Math.max(MOST_PADDING * total, SHORT);
    this.length = this.isPadded ? count * longest : total;
    if (this.length >= MAX_LENGTH) decline(`${name} has too many elements`);
    for (let r = 0, start = 0; r < count; start += this.isPadded ? longest : table[r], r++)
      table[count + r] = start;
  }

  get type(): ArrayType {
    const [type = 'f64', other] = this.types;
    return other ? decline(`the rows ${this.name} are of several types`) : type;
  }

  width(): number {
    return this.isPadded ? this.longest : decline(`the rows ${this.name} are too uneven`);
  }

  /** As it is, with no room. */
  lengthOf(row: number): number {
    return typeOfRow(this.all[row])
      ? (this.all[row] as Numbers).length
      : decline(`row ${row} of ${this.name} is no array`);
  }

  indexOf(row: unknown, column: unknown): number {
    const has = (index: unknown, length: number): index is number =>
      Number.isInteger(index) && (index as number) >= 0 && (index as number) < length;
    const { table, all } = this;
    return has(row, all.length) && has(column, table[row]) ? table[all.length + row] + column : -1;
  }

  cover(firstRow: number, lastRow: number, first: number, last: number): void {
    if (firstRow > lastRow || first > last) return;
    const { name, table, all } = this;
    if (firstRow < 0 || lastRow >= all.length)
      decline(
        `${name} may be used from row ${firstRow} to ${lastRow}, and there are ${all.length}`,
      );
    if (first >= 0 && last < this.shortest) return;
    for (let r = firstRow; r <= lastRow; r++)
      if (first < 0 || last >= table[r])
        decline(
          `row ${r} of ${name} may be used from ${first} to ${last}, and its length is ${table[r]}`,
        );
  }

  /** The last row that starts at or before a cell. */
  private rowAt(index: number): number {
    const { table, all } = this;
    let [low, high] = [0, all.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (table[all.length + middle] <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  at(index: number): unknown {
    const r = this.rowAt(index);
    const column = index - this.table[this.all.length + r];
    if (this.indexOf(r, column) < 0) return undefined;
    this.seen = hullOf(this.seen, [index, index + 1]);
    return (this.all[r] as Numbers)[column];
  }

  eachRun([begin, end]: Stretch, visit: RunVisitor): void {
    const { table, all } = this;
    for (let r = this.rowAt(begin); r < all.length && table[all.length + r] < end; r++) {
      const start = table[all.length + r];
      const from = Math.max(begin - start, 0);
      const to = Math.min(end - start, table[r]);
      if (from < to) visit(all[r] as Numbers, from, to, start);
    }
  }
}
