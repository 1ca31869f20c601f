// The arrays of records in one run of a loop. Each member that the loop uses is gathered into a column
// of doubles, which is an array like any other until its changes go back into the objects.
import {
  ABSENT,
  EACH,
  FALSY,
  NODES,
  POSITION,
  replacingIn,
  replacingStep,
  type Form,
  type KnownMethods,
  type Readers,
} from './format';
import { Forms } from './forms';
import { iteratesPlainly } from '../memory/iterators';
import { decline, Guards, isPlainMember, typeOfArray } from './guards';
import { MethodTest } from './methods';
import type { Mirror } from './mirrors';
import { Nodes } from './nodes';
import { Rows } from './rows';

type Owner = Record<string, unknown>;

/** Stands for a member that only the original loop may read. */
const UNREADABLE = /* @__PURE__ */ Symbol();

const isObject = (value: unknown): value is Owner => typeof value === 'object' && value !== null;

/** A typed array converts what it is given, and may share its memory. */
const isRecord = (value: unknown): value is Owner => isObject(value) && !ArrayBuffer.isView(value);

const isItem = (name: string): boolean => /^[-\d]/.test(name);

const isPrivate = (step: string): boolean => /^#[\w$]+@\d+$/.test(step);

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
  /** The names by which the loop has reached its array. */
  readonly texts = new Set<string>();
  private gathered?: unknown[];
  private distinct?: Set<unknown>;

  constructor(
    readonly array: unknown[],
    readonly owner?: Member,
    readonly name = '',
    /** Its values are the elements of these, which are its owner's. */
    readonly rows?: Rows,
    /** Its values are what this finds. */
    private readonly test?: MethodTest,
    /** Or what this gives, if it is no member that other code could name. */
    private readonly source?: (owner: unknown) => unknown,
  ) {}

  get length(): number {
    return (this.rows ?? this.owner ?? this.array).length;
  }

  /** Whether the host has taken elements from its owner's values. */
  get readsElements(): boolean {
    return this.rows ? !!this.gathered : isItem(this.name);
  }

  private of(owner: unknown): unknown {
    const { name, test, source } = this;
    if (source) return source(owner);
    // A method may come from a prototype, which may be a record too.
    this.isInherited ||= !!test;
    if (test) return owner === UNREADABLE ? -1 : test.positionOf(owner);
    if (name === 'length' && Array.isArray(owner) && iteratesPlainly(owner)) return owner.length;
    // An item may stand for a part of a destructuring.
    if (
      !isObject(owner) ||
      !isPlainMember(owner, name) ||
      (isItem(name) && !iteratesPlainly(owner))
    )
      return UNREADABLE;
    this.isInherited ||= !Object.hasOwn(owner, name) && name in owner;
    return owner[name];
  }

  at(index: number): unknown {
    if (this.rows) return this.rows.at(index);
    return this.owner ? this.of(this.owner.at(index)) : this.array[index];
  }

  get values(): unknown[] {
    if (!this.owner) return this.array;
    if (this.gathered) return this.gathered;
    if (this.rows) {
      const values = (this.gathered = new Array<unknown>(this.length).fill(UNREADABLE));
      this.rows.eachRun([0, this.length], (row, from, to, start) => {
        for (let i = from; i < to; i++) values[start + i] = row[i];
      });
      return values;
    }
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
  protected readonly roots = new Map<unknown, Member>();
  /** The objects of which the host has read a member, by its name. */
  protected readonly read = new Map<string, Set<unknown>>();
  private readonly tests = new Map<string, MethodTest>();
  /** For each member that objects have gained: whether its column is ranked. */
  private readonly added: boolean[] = [];
  protected built?: Forms;
  private linked?: Nodes;
  private readonly codes = new Map<unknown, number>(FALSY.map((value, i) => [value, -1 - i]));
  private readonly truthy: unknown[] = [undefined];

  /** `rooms` has the length to which a trial found that rows may grow, by their name. */
  constructor(
    readonly rooms: Map<string, number>,
    private readonly readers?: Readers,
  ) {
    super();
  }

  methods(step: string, known: KnownMethods, holders: unknown[]): void {
    const isOwner = (object: unknown): boolean => this.privateOf(object, known.name) !== UNREADABLE;
    this.tests.set(step, new MethodTest(known, holders, isOwner));
  }

  forms(forms: Form[], holders: unknown[]): void {
    this.built = new Forms(forms, holders, (code) => this.valueFor(code, true));
  }

  nodes(starts: [from: unknown, steps: string[]][], links: string[][]): void {
    this.linked = new Nodes(starts, links, (object, step) => {
      if (isPrivate(step)) return this.privateOf(object, step);
      return isPlainMember(object, step) ? (object as Owner)[step] : undefined;
    });
  }

  private privateOf(object: unknown, step: string): unknown {
    try {
      return this.readers!.get(step)!(object);
    } catch {
      // It is of another class, or the class has not been declared yet.
      return UNREADABLE;
    }
  }

  private sourceOf(step: string): ((owner: unknown) => unknown) | undefined {
    if (isPrivate(step)) return (owner) => this.privateOf(owner, step);
    if (step === POSITION) return (owner) => this.linked!.positions.get(owner);
    const [role, , form] = replacingIn(step) ?? [];
    return role && (role === 'fresh' ? () => this.built!.blank(form!) : () => 0);
  }

  override member(object: unknown, step: string): unknown {
    if (step === NODES) return this.linked!.all;
    if (step === POSITION)
      return this.linked!.positions.get(object) ?? decline('a link is no object');
    if (isPrivate(step)) {
      const value = this.privateOf(object, step);
      return value === UNREADABLE ? decline(`an object has no ${step.split('@')[0]}`) : value;
    }
    const test = this.tests.get(step);
    const name = test?.known.name ?? step;
    this.read.set(name, (this.read.get(name) ?? new Set()).add(object));
    return test ? test.positionOf(object) : super.member(object, name);
  }

  protected isMeasured(array: unknown): boolean {
    return !!this.read.get('length')?.has(array);
  }

  /** Whether a column was read from it. Unless it `grows`, being a row is for `checkRows` to judge. */
  protected isGathered(array: unknown, grows = true): boolean {
    const mayBeRead = ({ name, rows }: Member): boolean => grows || (!rows && name !== 'length');
    return (
      this.roots.has(array) ||
      this.members.some((one) => mayBeRead(one) && one.owner!.values.includes(array))
    );
  }

  /** Whether its elements were gathered under this name alone, so that the build has seen each use. */
  protected isGatheredOnlyAs(array: unknown, text: string): boolean {
    const texts = [...(this.roots.get(array)?.texts ?? [])];
    return (
      texts.every((one) => one === text) &&
      ![...this.read].some(([name, owners]) => isItem(name) && owners.has(array)) &&
      !this.members.some((one) => one.owner!.values.includes(array))
    );
  }

  protected numberFor(value: unknown, coded: boolean): number {
    if (!coded) return typeof value === 'number' ? value : ABSENT;
    if (value === UNREADABLE) return ABSENT;
    if (typeof value === 'number' && !value) return value;
    if (!this.codes.has(value)) this.codes.set(value, this.truthy.push(value) - 1);
    return this.codes.get(value)!;
  }

  protected valueFor(number: number, coded: boolean): unknown {
    return !coded || !number ? number : number > 0 ? this.truthy[number] : FALSY[-1 - number];
  }

  /** Whether the host has read this member of an object, by itself or into a column. */
  protected isRead(object: unknown, name: string): boolean {
    return (
      [...(this.read.get(name) ?? [])].flatMap(withPrototypes).includes(object) ||
      this.members.some(
        (one) =>
          [name, replacingStep('chosen', name)].includes(one.name) &&
          (one.isInherited || one.owner!.values.includes(object)),
      )
    );
  }

  code(value: unknown): number {
    return this.numberFor(value, true);
  }

  /** What is no array has no elements, which does no harm if the loop never comes to them. */
  private memberAt(given: unknown, names: string[], text: string): Member {
    const [key, array] = Array.isArray(given) ? [given, given] : [text, []];
    if (!this.roots.has(key)) {
      typeOfArray(array, text);
      this.roots.set(key, new Member(array));
    }
    this.roots.get(key)!.texts.add(text);
    return names.reduce((owner, name, depth) => {
      if (!owner.members.has(name)) {
        const steps = names.slice(0, depth).map((step) => (step === EACH ? step : `.${step}`));
        const path = text + EACH + steps.join('');
        const rows = name === EACH ? new Rows(owner.values, path, this.rooms.get(path)) : undefined;
        const test = this.tests.get(name);
        this.members.push(
          new Member(array, owner, test?.known.name ?? name, rows, test, this.sourceOf(name)),
        );
        owner.members.set(name, this.members.at(-1)!);
      }
      owner.members.get(name)!.texts.add(text);
      return owner.members.get(name)!;
    }, this.roots.get(key)!);
  }

  rows(array: unknown, names: string[], text: string): Rows {
    return this.memberAt(array, [...names, EACH], text).rows!;
  }

  column(array: unknown, names: string[], coded: boolean, text: string): Float64Array {
    if (!Array.isArray(array) && isObject(array)) decline(`${text} is not an array of objects`);
    const member = this.memberAt(array, names, text);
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
  private isAliased(
    member: Member,
    name: string,
    owners: Set<unknown>,
    arrays: unknown[],
  ): boolean {
    const isNamesake = (one: Member): boolean =>
      [name, replacingStep('chosen', name)].includes(one.name) || (!!one.rows && isItem(name));
    // The loop knows that a member and its replacements are one, if it has one name for their array.
    const isKnown = (one: Member): boolean =>
      one.owner === member.owner &&
      !one.rows &&
      [...one.texts].every((text) => member.texts.has(text));
    const namesakes = this.members.filter((one) => isNamesake(one) && !isKnown(one));
    return (
      [member, ...namesakes].some(({ isInherited }) => isInherited) ||
      member.members.size + member.columns.filter(Boolean).length > 1 ||
      [
        [
          ...arrays,
          ...this.roots.keys(),
          ...[...(this.read.get(name) ?? [])].flatMap(withPrototypes),
        ],
        ...namesakes.map(({ owner }) => owner!.values),
      ].some((objects) => objects.some((object) => owners.has(object)))
    );
  }

  private noteAdding(text: string, isRanked: boolean): void {
    if ([...this.tests.values()].some(({ known }) => known.keys))
      decline(`it adds ${text}, and copies the members of an object`);
    if (this.added.push(isRanked) > 1 && this.added.includes(false))
      decline(`it adds ${text} and another member, in an order that the build cannot tell`);
  }

  /** Such a column must be put back after the member's own, which may have an earlier value. */
  protected replaces(column: unknown): boolean {
    return !!replacingIn(this.columns.get(column)![0].name);
  }

  /** Gives the step that cannot fail, which puts a column's changes into its objects. `arrays` are all that the loop used. Columns that are ranked come in the order of their stores. */
  protected scatter(
    { array, changed, name: text }: Mirror,
    arrays: unknown[],
    isRanked: boolean,
  ): () => void {
    const column = array as Float64Array;
    const [member, coded] = this.columns.get(column)!;
    const [role, name] = replacingIn(member.name) ?? [undefined, member.name];
    if (role === 'used') return () => {};
    const before = member.values;
    const owners = member.owner!.values as Owner[];
    const [begin, end] = changed;
    let adds = false;
    for (let i = begin; i < end; i++) {
      if (role ? !column[i] : column[i] === ABSENT && this.numberFor(before[i], coded) === ABSENT)
        continue;
      const isLength = name === 'length' && Array.isArray(owners[i]);
      const owner = owners[i];
      const isOpen = !isLength && isRecord(owner);
      if (isOpen && Object.getOwnPropertyDescriptor(owner, name)?.writable) continue;
      // A stored `undefined` cannot be told from no store.
      const isStored = !!role || this.valueFor(column[i], coded) !== undefined;
      if (!isOpen || !isStored || name in owner || isItem(name) || !Object.isExtensible(owner))
        decline(`element ${i} has no ${text} of its own that can be assigned`);
      adds = true;
    }
    if (adds) this.noteAdding(text, isRanked && !role);
    const distinct = member.owner!.objects ?? decline(`two elements share ${text}`);
    if (this.isAliased(member, name, distinct, arrays))
      decline(`${text} is written, and also used under another name`);
    const fresh: unknown[][] = [];
    for (const [step, other] of role ? member.owner!.members : []) {
      const [kind, of, form] = replacingIn(step) ?? [];
      if (kind === 'fresh' && of === name) fresh[form! + 1] = other.values;
    }
    return () => {
      for (let i = begin; i < end; i++) {
        const value = column[i];
        if (Object.is(value, this.numberFor(before[i], coded))) continue;
        owners[i][name] = role
          ? (fresh[value]?.[i] ?? this.built!.blank(value - 1))
          : this.valueFor(value, coded);
      }
    };
  }
}
