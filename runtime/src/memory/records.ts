// From the bytes of a buffer of records back to JavaScript objects. pack.ts goes the other way.
import {
  MISSING,
  OWN,
  type Copier,
  type FieldLayout,
  type ObjectLayout,
  type RecordLayout,
} from '../artifact';
import { SuperstepError } from '../errors';
import { readMember, writeMember } from './privates';
import { decode } from './scalars';

export type Item = Record<string, unknown>;

export const isObject = (value: unknown): value is Item =>
  typeof value === 'object' && value !== null;

/** Of an own member or an inherited one. */
export function descriptorOf(item: unknown, name: string): PropertyDescriptor | undefined {
  for (let owner = item; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const found = Object.getOwnPropertyDescriptor(owner, name);
    if (found) return found;
  }
  return undefined;
}

export const isField = (member: FieldLayout | ObjectLayout): member is FieldLayout =>
  'offset' in member;

/** The members that an object with this tag has. */
export function membersOf(
  { members, variants }: ObjectLayout,
  tag: unknown,
): ObjectLayout['members'] {
  const own = variants?.find(([value]) => value === tag)?.[1];
  return own
    ? members.filter(([name, { onlyIn = tag }]) => own.includes(name) && onlyIn === tag)
    : members;
}

/** What finds the prototype of each class, by its tag. */
export type Prototypes = Map<unknown, () => object>;

/** The mark of a place whose object is a new one. */
export const MADE = -1;

/** How objects are brought up to date. */
export interface Updating {
  /** The paths at which a kernel may have put in a new object. The old one must not change there. */
  replaced: string[];
  /** Those within them at which it may be one from an argument, of a class that the type does not name. */
  moved: string[];
  /** By path, a word for each record: 0 if the object there stays, `MADE`, or 1 more than its position in `arrived`. Without them, only its values tell. */
  marks?: Map<string, Int32Array>;
  arrived?: object[];
  prototypes: Prototypes;
  /** The values that stay on the host, in lists with numbers. A record has a list's number, and a position in it. */
  carried: Map<number, unknown[]>;
  updater?: Copier;
  /** They are a plain array's, which each launch brings up to date. */
  isFresh?: boolean;
  /** Gives an array for a new object, in place of the row that starts there in a pool. */
  renewRow?(pool: number, start: number, length: number): unknown;
}

export function prototypeFor(tag: unknown, { prototypes }: Pick<Updating, 'prototypes'>): object {
  const find = prototypes.get(tag);
  if (find) return find();
  const [name] = String(tag).split('@');
  throw new SuperstepError(
    'invalid-argument',
    `The kernel stores an instance of ${name}, but the launch cannot find that class. Import ${name} by name in the file of the kernel, and not as a type.`,
  );
}

export const absenceOf = ({ members }: ObjectLayout): FieldLayout | undefined => {
  const [name, field] = members[members.length - 1] ?? [];
  return name === OWN.absence ? (field as FieldLayout) : undefined;
};

/** The last word of a number that its array lacks. As that of a float, it makes a NaN. */
export const HOLE = 0x7ff5a3c1;

/** A number that the kernel left alone keeps the digits that an f32 lacks. */
function changed(field: FieldLayout, old: unknown, memory: DataView, at: number): unknown {
  const value = decode(field, memory, at + field.offset);
  return field.type === 'f32' && typeof old === 'number' && Object.is(value, Math.fround(old))
    ? old
    : value;
}

const isOwn = (name: string): boolean => name === OWN.kind || name === OWN.absence;

/** Reads the records of one buffer. */
class Reader {
  constructor(
    private readonly memory: DataView,
    private readonly updating: Updating,
    private readonly size: number,
  ) {}

  /** Undefined where there are no marks. */
  private markAt({ holds }: ObjectLayout, path: string, at: number): number | undefined {
    const marks = holds ? undefined : this.updating.marks?.get(path);
    return marks?.[(this.memory.byteOffset + at) / this.size];
  }

  private absenceAt(layout: FieldLayout | ObjectLayout, at: number): number | undefined {
    const absence = isField(layout) ? undefined : absenceOf(layout);
    return absence && this.memory.getInt32(at + absence.offset, true);
  }

  /** Whether `undefined` has been stored in a member that its object lacks. */
  gainsKey(
    layout: FieldLayout | ObjectLayout,
    item: object,
    key: PropertyKey,
    at: number,
  ): boolean {
    return this.absenceAt(layout, at) === MISSING.undefined && !(key in item);
  }

  /** Undefined for a layout with no variants, and for an element that was never there. */
  private tagAt({ members, tag }: ObjectLayout, at: number): unknown {
    const field = tag && (members.find(([name]) => name === tag)![1] as FieldLayout);
    return field ? decode(field, this.memory, at + field.offset) : undefined;
  }

  /** Gives `action` the members of an object. What is no object has a value of its own, which this gives instead. */
  private object(
    layout: ObjectLayout,
    old: unknown,
    at: number,
    action: (tag: unknown) => unknown,
  ): unknown {
    // A kernel changes what is in a row, and never where that is.
    if (layout.holds === 'row' || layout.holds === 'link') return old;
    const code = this.absenceAt(layout, at);
    if (code) return code === MISSING.null ? null : undefined;
    if (layout.holds === 'carried') {
      const [list, position] = layout.members.map(([, field]) =>
        this.memory.getInt32(at + (field as FieldLayout).offset, true),
      );
      return this.updating.carried.get(list)?.[position];
    }
    if (layout.holds) return changed(layout.members[0][1] as FieldLayout, old, this.memory, at);
    const tag = this.tagAt(layout, at);
    return layout.tag !== undefined && tag === undefined ? old : action(tag);
  }

  /** Whether an object already is what the bytes say. */
  private isCurrent(layout: ObjectLayout, old: unknown, at: number): boolean {
    const now = this.object(layout, old, at, (tag) => {
      const isSame =
        isObject(old) &&
        (layout.tag !== OWN.kind ||
          Object.getPrototypeOf(old) === prototypeFor(tag, this.updating)) &&
        membersOf(layout, tag).every(
          ([name, member]) =>
            isOwn(name) ||
            (isField(member)
              ? Object.is(changed(member, old[name], this.memory, at), old[name])
              : this.isCurrent(member, old[name], at) &&
                (old[name] !== undefined ||
                  name in old === (this.absenceAt(member, at) === MISSING.undefined))),
        );
      return isSame ? old : this;
    });
    return Object.is(now, old);
  }

  /** What a record's object has, if that has not been there all along. */
  private memberOfNew(layout: ObjectLayout, before: unknown, at: number, path: string): unknown {
    const { renewRow } = this.updating;
    if (layout.holds !== 'row' || !renewRow) return this.update(layout, before, at, path);
    const [start, length] = layout.members.map(([, field]) =>
      this.memory.getInt32(at + (field as FieldLayout).offset, true),
    );
    return renewRow(layout.pool!, start, length);
  }

  /** A new object. It may be another record altogether, so it takes none of the old one's digits. */
  private make(layout: ObjectLayout, old: unknown, at: number, path: string): unknown {
    return this.object(layout, undefined, at, (tag) => {
      const before = isObject(old) ? old : undefined;
      // Where the type names no class, the launch has checked that all are of one.
      const prototype =
        layout.tag === OWN.kind
          ? prototypeFor(tag, this.updating)
          : before && this.updating.moved.includes(path)
            ? Object.getPrototypeOf(before)
            : Object.prototype;
      const item: Item = layout.tuple
        ? []
        : prototype === Object.prototype
          ? {}
          : Object.create(prototype);
      for (const [name, member] of membersOf(layout, tag)) {
        if (isOwn(name)) continue;
        const inner = `${path}.${name}`;
        const value = isField(member)
          ? decode(member, this.memory, at + member.offset)
          : member.holds === 'row' || this.markAt(member, inner, at)
            ? this.memberOfNew(member, before?.[name], at, inner)
            : this.make(member, before?.[name], at, inner);
        if (value !== undefined || this.gainsKey(member, item, name, at)) item[name] = value;
      }
      return item;
    });
  }

  update(layout: ObjectLayout, before: unknown, at: number, path: string): unknown {
    const { replaced, marks, arrived } = this.updating;
    const mark = this.markAt(layout, path, at);
    if (mark === MADE) return this.make(layout, before, at, path);
    const old = mark ? arrived![mark - 1] : before;
    if (!layout.holds) {
      if (mark === undefined && (!isObject(old) || replaced.includes(path)))
        return this.isCurrent(layout, old, at) ? old : this.make(layout, old, at, path);
      if (!isObject(old)) return old;
    }
    return this.object(layout, old, at, (tag) => {
      const item = old as Item;
      if (layout.tag !== undefined && layout.tag !== OWN.kind && item[layout.tag] !== tag)
        for (const [name] of layout.members) delete item[name];
      for (const [name, member] of membersOf(layout, tag)) {
        if (isOwn(name)) continue;
        const was = readMember(item, name);
        const inner = isField(member) || (replaced.length === 0 && !marks) ? '' : `${path}.${name}`;
        const value = isField(member)
          ? changed(member, was, this.memory, at)
          : this[mark ? 'memberOfNew' : 'update'](member, was, at, inner);
        if (
          !Object.is(value, was) ||
          (value === undefined && this.gainsKey(member, item, name, at))
        )
          writeMember(item, name, value);
      }
      return item;
    });
  }
}

/** The one field of a plain array of numbers or booleans. */
export const numberOf = ({ holds, members }: ObjectLayout): FieldLayout | undefined =>
  holds === 'number' && members.length === 1 ? (members[0][1] as FieldLayout) : undefined;

export const viewsOf = (buffer: ArrayBufferLike): [Float32Array, Float64Array, Int32Array] => [
  new Float32Array(buffer, 0, Math.floor(buffer.byteLength / 4)),
  new Float64Array(buffer, 0, Math.floor(buffer.byteLength / 8)),
  new Int32Array(buffer, 0, Math.floor(buffer.byteLength / 4)),
];

/** Brings objects up to date with their bytes. Members that the layout lacks are kept. It can take `only` some, which were at a `path` in their records. */
export function unpack(
  layout: RecordLayout,
  bytes: Uint8Array,
  items: unknown[],
  updating: Updating,
  { path = '', only }: { path?: string; only?: (index: number) => boolean } = {},
): void {
  const memory = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const reader = new Reader(memory, updating, layout.size);
  const { size } = layout;
  const marks = [...(updating.marks?.values() ?? [])];
  const field = numberOf(layout);
  const count = Math.min(items.length, Math.floor(bytes.length / size));
  const { updater: update, arrived, isFresh } = updating;
  const classOf = (tag: unknown): object => prototypeFor(tag, updating);
  const [views, start] = [viewsOf(bytes.buffer), bytes.byteOffset / size];
  for (let i = 0; i < count; i++) {
    if (
      update &&
      (i = update(items, i, count, start, ...views, classOf, marks, arrived, isFresh)) === count
    )
      break;
    if (only?.(i) === false) continue;
    const old = items[i];
    if (field && old === undefined && memory.getInt32((i + 1) * size - 4, true) === HOLE) continue;
    const item = field
      ? changed(field, old, memory, i * size)
      : reader.update(layout, old, i * size, path);
    if (
      !Object.is(item, old) ||
      (item === undefined && reader.gainsKey(layout, items, i, i * size))
    )
      items[i] = item;
  }
}

export const shallowCopy = (item: Item): Item =>
  Array.isArray(item)
    ? (item.slice() as object as Item)
    : Object.assign(Object.create(Object.getPrototypeOf(item)), item);
