// Tells whether a table that is compiled into a kernel is still as a launch once found it.
import { isObject, type Item } from './memory/records';

/** Each of these sees only one kind of object, which keeps it at a nanosecond or two for a member. */
function numbersMatch(lists: unknown[][], kept: Float64Array): boolean {
  let at = 0;
  for (const list of lists) {
    const { length } = list;
    if (length !== kept[at++]) return false;
    for (let i = 0; i < length; i++) if (!Object.is(list[i], kept[at + i])) return false;
    at += length;
  }
  return true;
}

function itemsMatch(lists: unknown[][], kept: unknown[]): boolean {
  let at = 0;
  for (const list of lists) {
    if (list.length !== kept[at++]) return false;
    for (let i = 0; i < list.length; i++) if (!Object.is(list[i], kept[at++])) return false;
  }
  return true;
}

function membersMatch(records: Item[], kept: unknown[]): boolean {
  let at = 0;
  for (const record of records) {
    for (const name in record)
      if (name !== kept[at++] || !Object.is(record[name], kept[at++])) return false;
    if (kept[at++] !== null) return false;
  }
  return true;
}

/** A flat copy of the parts of a table that can change. A frozen part costs nothing to compare. */
export class Snapshot {
  /** The table's arrays and records. */
  readonly objects = new Set<object>();
  private readonly numberLists: unknown[][] = [];
  private readonly otherLists: unknown[][] = [];
  private readonly records: Item[] = [];
  private readonly numbers: Float64Array;
  private readonly items: unknown[] = [];
  private readonly members: unknown[] = [];

  /** `compiled` is what the build saw of it. */
  constructor(
    private readonly table: unknown,
    compiled: unknown,
  ) {
    const numbers: number[] = [];
    this.add(table, compiled, numbers);
    this.numbers = Float64Array.from(numbers);
  }

  private add(part: unknown, compiled: unknown, numbers: number[]): void {
    if (!isObject(part) || !isObject(compiled)) return;
    const canChange = !this.objects.has(part) && !Object.isFrozen(part);
    this.objects.add(part);
    if (canChange && Array.isArray(part)) {
      const isNumeric = part.every((item) => typeof item === 'number');
      const kept: unknown[] = isNumeric ? numbers : this.items;
      (isNumeric ? this.numberLists : this.otherLists).push(part);
      kept.push(part.length);
      for (const item of part) kept.push(item);
    } else if (canChange) {
      this.records.push(part);
      for (const name in part) this.members.push(name, part[name]);
      this.members.push(null);
    }
    for (const [name, inner] of Object.entries(compiled))
      if (isObject(inner)) this.add(part[name], inner, numbers);
  }

  matches(table: unknown): boolean {
    return (
      table === this.table &&
      numbersMatch(this.numberLists, this.numbers) &&
      itemsMatch(this.otherLists, this.items) &&
      membersMatch(this.records, this.members)
    );
  }
}
