// The arrays of records in one run of a loop. Each member that the loop uses is gathered into a column
// of doubles, which is an array like any other until its changes go back into the objects.
import { ABSENT, FALSY } from './format';
import { iteratesPlainly } from '../memory/iterators';
import { decline, Guards, isPlainMember, typeOfArray } from './guards';
import type { Mirror } from './mirrors';

type Owner = Record<string, unknown>;

/** Stands for a member that only the original loop may read. */
const UNREADABLE = /* @__PURE__ */ Symbol();

/** A typed array converts what it is given, and may share its memory. */
const isRecord = (value: unknown): value is Owner =>
  typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);

const withPrototypes = (object: unknown): unknown[] =>
  object ? [object, ...withPrototypes(Object.getPrototypeOf(object))] : [];

/** An empty array that claims a length, and so takes no memory. */
export const withLength = <Empty extends object>(empty: Empty, length: number): Empty =>
  Object.defineProperty(empty, 'length', { value: length });

/** What each element of an array has at one path of members. */
export class Member {
  readonly members = new Map<string, Member>();
  /** Of numbers, and of codes. */
  readonly columns: Float64Array[] = [];
  /** Some element has it from its prototype, which may be a record too. */
  isInherited = false;
  private gathered?: unknown[];
  private distinct?: Set<unknown>;

  constructor(
    readonly array: unknown[],
    readonly owner?: Member,
    readonly name = '',
  ) {}

  private of(owner: unknown): unknown {
    const { name } = this;
    // An item may stand for a part of a destructuring.
    const isItem = name[0] <= '9';
    if (!isRecord(owner) || !isPlainMember(owner, name) || (isItem && !iteratesPlainly(owner)))
      return UNREADABLE;
    this.isInherited ||= !Object.hasOwn(owner, name) && name in owner;
    return owner[name];
  }

  at(index: number): unknown {
    return this.owner ? this.of(this.owner.at(index)) : this.array[index];
  }

  get values(): unknown[] {
    if (!this.owner) return this.array;
    if (this.gathered) return this.gathered;
    const owners = this.owner.values;
    const values = (this.gathered = new Array<unknown>(owners.length));
    for (let i = 0; i < values.length; i++) values[i] = this.of(owners[i]);
    return values;
  }

  /** The objects among its values. Undefined if one of them comes twice. */
  get objects(): Set<unknown> | undefined {
    if (this.distinct) return this.distinct;
    const distinct = new Set<unknown>();
    for (const value of this.values)
      if (isRecord(value) && distinct.size === distinct.add(value).size) return undefined;
    return (this.distinct = distinct);
  }
}

export class Records extends Guards {
  /** The members of all arrays, but not the arrays themselves. */
  readonly members: Member[] = [];
  protected readonly columns = new Map<unknown, [member: Member, coded: boolean]>();
  private readonly roots = new Map<unknown, Member>();
  /** The objects of which the host has read a member, by its name. */
  private readonly read = new Map<string, Set<unknown>>();
  private readonly codes = new Map<unknown, number>(FALSY.map((value, i) => [value, -1 - i]));
  private readonly truthy: unknown[] = [undefined];

  override member(object: unknown, name: string): unknown {
    this.read.set(name, (this.read.get(name) ?? new Set()).add(object));
    return super.member(object, name);
  }

  protected isMeasured(array: unknown): boolean {
    return !!this.read.get('length')?.has(array);
  }

  /** Whether a column was read from it. */
  protected isGathered(array: unknown): boolean {
    return this.roots.has(array) || this.members.some(({ owner }) => owner!.values.includes(array));
  }

  protected numberFor(value: unknown, coded: boolean): number {
    if (!coded) return typeof value === 'number' ? value : ABSENT;
    if (value === UNREADABLE) return ABSENT;
    if (typeof value === 'number' && !value) return value;
    if (!this.codes.has(value)) this.codes.set(value, this.truthy.push(value) - 1);
    return this.codes.get(value)!;
  }

  code(value: unknown): number {
    return this.numberFor(value, true);
  }

  column(array: unknown, names: string[], coded: boolean, text: string): Float64Array {
    if (!Array.isArray(array)) decline(`${text} is not an array of objects`);
    typeOfArray(array, text);
    if (!this.roots.has(array)) this.roots.set(array, new Member(array));
    const member = names.reduce((owner, name) => {
      if (!owner.members.has(name)) {
        this.members.push(new Member(array, owner, name));
        owner.members.set(name, this.members.at(-1)!);
      }
      return owner.members.get(name)!;
    }, this.roots.get(array)!);
    const column = (member.columns[+coded] ??= this.gather(member, coded));
    this.columns.set(column, [member, coded]);
    return column;
  }

  protected gather({ values }: Member, coded: boolean): Float64Array {
    const column = new Float64Array(values.length);
    for (let i = 0; i < values.length; i++) column[i] = this.numberFor(values[i], coded);
    return column;
  }

  /** Whether the loop has reached this member of one of these objects in any other way than through one column. */
  private isAliased(member: Member, owners: Set<unknown>, arrays: unknown[]): boolean {
    const namesakes = this.members.filter((one) => one !== member && one.name === member.name);
    return (
      [member, ...namesakes].some(({ isInherited }) => isInherited) ||
      member.members.size + member.columns.filter(Boolean).length > 1 ||
      [
        [
          ...arrays,
          ...this.roots.keys(),
          ...[...(this.read.get(member.name) ?? [])].flatMap(withPrototypes),
        ],
        ...namesakes.map(({ owner }) => owner!.values),
      ].some((objects) => objects.some((object) => owners.has(object)))
    );
  }

  /** Gives the step that cannot fail, which puts a column's changes into its objects. `arrays` are all that the loop used. */
  protected scatter({ array: column, changed, name: text }: Mirror, arrays: unknown[]): () => void {
    const [member, coded] = this.columns.get(column)!;
    const { name, values: before } = member;
    const owners = member.owner!.values as Owner[];
    const [begin, end] = changed;
    for (let i = begin; i < end; i++) {
      if (column[i] === ABSENT && this.numberFor(before[i], coded) === ABSENT) continue;
      const isLength = name === 'length' && Array.isArray(owners[i]);
      if (
        isLength ||
        !isRecord(owners[i]) ||
        !Object.getOwnPropertyDescriptor(owners[i], name)?.writable
      )
        decline(`element ${i} has no ${text} of its own that can be assigned`);
    }
    const distinct = member.owner!.objects ?? decline(`two elements share ${text}`);
    if (this.isAliased(member, distinct, arrays))
      decline(`${text} is written, and also used under another name`);
    return () => {
      for (let i = begin; i < end; i++) {
        const value = column[i];
        if (Object.is(value, this.numberFor(before[i], coded))) continue;
        owners[i][name] =
          !coded || !value ? value : value > 0 ? this.truthy[value] : FALSY[-1 - value];
      }
    };
  }
}
