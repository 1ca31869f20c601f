// From the bytes of a buffer of records back to JavaScript objects. pack.ts goes the other way.
import {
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

/** How objects are brought up to date. */
export interface Updating {
  /** The paths at which a kernel may have put in a new object. The old one must not change there. */
  replaced: string[];
  /** Those within them at which it may be one from an argument, of a class that the type does not name. */
  moved: string[];
  /** By path, a word for each record: whether the object there was replaced. Without them, only its values tell. */
  marks?: Map<string, Int32Array>;
  /** The marked paths at which the new object may be the old one. */
  restored?: string[];
  prototypes: Prototypes;
  /** The values that stay on the host, in lists with numbers. A record has a list's number, and a position in it. */
  carried: Map<number, unknown[]>;
  updater?: Copier;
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
  isMarked(path: string, at: number): boolean | undefined {
    const marks = this.updating.marks?.get(path);
    return marks && marks[(this.memory.byteOffset + at) / this.size] !== 0;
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
    if (layout.holds === 'carried') {
      const [list, position] = layout.members.map(([, field]) =>
        this.memory.getInt32(at + (field as FieldLayout).offset, true),
      );
      return this.updating.carried.get(list)?.[position];
    }
    const absence = absenceOf(layout);
    const code = absence && this.memory.getInt32(at + absence.offset, true);
    if (code) return code === 1 ? undefined : null;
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
              : this.isCurrent(member, old[name], at)),
        );
      return isSame ? old : this;
    });
    return Object.is(now, old);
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
        const value = isField(member)
          ? decode(member, this.memory, at + member.offset)
          : this.renew(member, before?.[name], at, `${path}.${name}`);
        if (value !== undefined) item[name] = value;
      }
      return item;
    });
  }

  /** The same, unless the kernel may have put the old one back. */
  private renew(layout: ObjectLayout, old: unknown, at: number, path: string): unknown {
    const stays = this.updating.restored?.includes(path) && this.isCurrent(layout, old, at);
    return stays ? old : this.make(layout, old, at, path);
  }

  update(layout: ObjectLayout, old: unknown, at: number, path: string): unknown {
    const { replaced } = this.updating;
    const isMarked = this.isMarked(path, at);
    if (!layout.holds) {
      if (isMarked) return this.renew(layout, old, at, path);
      if (isMarked === undefined && (!isObject(old) || replaced.includes(path)))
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
        const inner = isField(member) || replaced.length === 0 ? '' : `${path}.${name}`;
        const value = isField(member)
          ? changed(member, was, this.memory, at)
          : this.update(member, was, at, inner);
        // To assign `undefined` makes the key.
        if (!Object.is(value, was) || (value === undefined && inner && this.isMarked(inner, at)))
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

/** Brings objects up to date with their bytes. Members that the layout lacks are kept. */
export function unpack(
  layout: RecordLayout,
  bytes: Uint8Array,
  items: unknown[],
  updating: Updating,
): void {
  const memory = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const reader = new Reader(memory, updating, layout.size);
  const { size } = layout;
  const marks = [...(updating.marks?.values() ?? [])];
  const field = numberOf(layout);
  const count = Math.min(items.length, Math.floor(bytes.length / size));
  const update = updating.updater;
  const classOf = (tag: unknown): object => prototypeFor(tag, updating);
  const [views, start] = [viewsOf(bytes.buffer), bytes.byteOffset / size];
  for (let i = 0; i < count; i++) {
    if (update && (i = update(items, i, count, start, ...views, classOf, marks)) === count) break;
    const old = items[i];
    if (field && old === undefined && memory.getInt32((i + 1) * size - 4, true) === HOLE) continue;
    const item = field
      ? changed(field, old, memory, i * size)
      : reader.update(layout, old, i * size, '');
    if (!Object.is(item, old) || (item === undefined && reader.isMarked('', i * size)))
      items[i] = item;
  }
}

export const shallowCopy = (item: Item): Item =>
  Array.isArray(item)
    ? (item.slice() as object as Item)
    : Object.assign(Object.create(Object.getPrototypeOf(item)), item);
