// From the bytes of a buffer of records back to JavaScript objects. pack.ts goes the other way.
import { OWN, type FieldLayout, type ObjectLayout, type RecordLayout } from '../artifact';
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
  return own ? members.filter(([name]) => own.includes(name)) : members;
}

/** Where a kernel put in a new object, the old one must not change. */
type Replaced = readonly string[] | 'all';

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

function merge(
  layout: ObjectLayout,
  old: unknown,
  memory: DataView,
  at: number,
  replaced: Replaced,
  path: string,
): unknown {
  // A kernel changes what is in a row, and never where that is.
  if (layout.holds === 'row' || layout.holds === 'link') return old;
  const absence = absenceOf(layout);
  const code = absence && memory.getInt32(at + absence.offset, true);
  if (code) return code === 1 ? undefined : null;
  if (layout.holds) return changed(layout.members[0][1] as FieldLayout, old, memory, at);
  if (replaced !== 'all' && replaced.includes(path)) {
    if (merge(layout, old, memory, at, 'all', '') === old) return old;
    // It may be another record altogether, so it takes none of the old one's digits.
    const fresh = merge(layout, undefined, memory, at, 'all', '') as Item;
    return isObject(old) ? Object.setPrototypeOf(fresh, Object.getPrototypeOf(old)) : fresh;
  }

  const before = isObject(old) ? old : undefined;
  const tagField = layout.members.find(([name]) => name === layout.tag)?.[1] as
    FieldLayout | undefined;
  const tag = tagField && decode(tagField, memory, at + tagField.offset);
  if (tagField && tag === undefined) return old;

  let item = before;
  const changing = (): Item => {
    if (!item || (item === before && replaced === 'all'))
      item = before ? shallowCopy(before) : ((layout.tuple ? [] : {}) as Item);
    return item;
  };
  if (tagField && before && layout.tag !== OWN.kind && before[layout.tag!] !== tag)
    for (const [name] of layout.members) delete changing()[name];
  for (const [name, member] of membersOf(layout, tag)) {
    if (name === OWN.kind || name === OWN.absence) continue;
    const was = item?.[name];
    const value = isField(member)
      ? changed(member, was, memory, at)
      : merge(
          member,
          was,
          memory,
          at,
          replaced,
          replaced === 'all' || replaced.length === 0 ? '' : `${path}.${name}`,
        );
    if (!Object.is(value, was)) changing()[name] = value;
  }
  return item;
}

/** The one field of a plain array of numbers or booleans. */
export const numberOf = ({ holds, members }: ObjectLayout): FieldLayout | undefined =>
  holds === 'number' && members.length === 1 ? (members[0][1] as FieldLayout) : undefined;

/** Brings objects up to date with their bytes. Members that the layout lacks are kept. */
export function unpack(
  layout: RecordLayout,
  bytes: Uint8Array,
  items: unknown[],
  replaced: readonly string[] = [],
): void {
  const memory = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { size } = layout;
  const field = numberOf(layout);
  for (let i = 0; i < items.length && (i + 1) * size <= bytes.length; i++) {
    const old = items[i];
    if (field && old === undefined && memory.getInt32((i + 1) * size - 4, true) === HOLE) continue;
    const item = field
      ? changed(field, old, memory, i * size)
      : merge(layout, old, memory, i * size, replaced, '');
    if (!Object.is(item, old)) items[i] = item;
  }
}

export const shallowCopy = (item: Item): Item =>
  Array.isArray(item)
    ? (item.slice() as object as Item)
    : Object.assign(Object.create(Object.getPrototypeOf(item)), item);
