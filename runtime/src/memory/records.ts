// Between JavaScript objects and the bytes of a buffer of records.
import type { FieldLayout, ObjectLayout, RecordLayout } from '../artifact';
import { show, SuperstepError } from '../errors';
import { decode, encode, expectedBy, SETTERS } from './scalars';

export type Item = Record<string, unknown>;

export const isObject = (value: unknown): value is Item =>
  typeof value === 'object' && value !== null;

const isField = (member: FieldLayout | ObjectLayout): member is FieldLayout => 'offset' in member;

/** The members that an object with this tag has. */
function membersOf({ members, variants }: ObjectLayout, tag: unknown): ObjectLayout['members'] {
  const own = variants?.find(([value]) => value === tag)?.[1];
  return own ? members.filter(([name]) => own.includes(name)) : members;
}

/** What does not fit, and the path to it from the record. */
export class Misfit {
  path = '';
  constructor(readonly reason: string) {}
}

function put(
  layout: ObjectLayout,
  item: unknown,
  memory: DataView | undefined,
  at: number,
): Misfit | undefined {
  const misfit = (name: string, found: Misfit): Misfit =>
    Object.assign(found, { path: `.${name}${found.path}` });
  if (!isObject(item) || !!layout.tuple !== Array.isArray(item))
    return new Misfit(`must be ${layout.tuple ? 'an array' : 'an object'}, but is ${show(item)}`);
  const { tag, variants } = layout;
  if (variants && !variants.some(([value]) => value === item[tag!])) {
    return misfit(
      tag!,
      new Misfit(
        `must be ${variants.map(([value]) => show(value)).join(' or ')}, but is ${show(item[tag!])}`,
      ),
    );
  }
  for (const [name, member] of membersOf(layout, tag && item[tag])) {
    if (!isField(member)) {
      const found = put(member, item[name], memory, at);
      if (found) return misfit(name, found);
      continue;
    }
    const value = encode(member, item[name]);
    if (value === undefined)
      return misfit(
        name,
        new Misfit(`must be ${expectedBy(member, item[name])}, but is ${show(item[name])}`),
      );
    memory?.[SETTERS[member.type]](at + member.offset, value as never, true);
  }
  return undefined;
}

export const fits = (layout: RecordLayout, item: unknown): boolean =>
  !put(layout, item, undefined, 0);

/** `what` names the array. With `gaps`, an element may be missing. */
export function pack(
  layout: RecordLayout,
  items: readonly unknown[],
  what: string,
  gaps = false,
): Uint8Array {
  // A read out of range falls back on the first record, so there is always one.
  const bytes = new Uint8Array(Math.max(items.length, 1) * layout.size);
  const memory = new DataView(bytes.buffer);
  for (let i = 0; i < items.length; i++) {
    const found =
      !(gaps && items[i] === undefined) && put(layout, items[i], memory, i * layout.size);
    if (found)
      throw new SuperstepError(
        'invalid-argument',
        `${what} does not match its type: [${i}]${found.path} ${found.reason}.`,
      );
  }
  return bytes;
}

/** Where a kernel put in a new object, the old one must not change. */
type Replaced = readonly string[] | 'all';

function merge(
  layout: ObjectLayout,
  old: unknown,
  memory: DataView,
  at: number,
  replaced: Replaced,
  path: string,
): unknown {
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
  if (tagField && before && before[layout.tag!] !== tag)
    for (const [name] of layout.members) delete changing()[name];
  for (const [name, member] of membersOf(layout, tag)) {
    const was = item?.[name];
    const value = isField(member)
      ? decode(member, memory, at + member.offset)
      : merge(
          member,
          was,
          memory,
          at,
          replaced,
          replaced === 'all' || replaced.length === 0 ? '' : `${path}.${name}`,
        );
    // A number that the kernel left alone keeps the digits that an f32 lacks.
    const same = Object.is(
      value,
      isField(member) && member.type === 'f32' && typeof was === 'number' ? Math.fround(was) : was,
    );
    if (!same) changing()[name] = value;
  }
  return item;
}

/** Brings objects up to date with their bytes. Members that the layout lacks are kept. */
export function unpack(
  layout: RecordLayout,
  bytes: Uint8Array,
  items: unknown[],
  replaced: readonly string[] = [],
): void {
  const memory = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let i = 0; i < items.length && (i + 1) * layout.size <= bytes.length; i++) {
    const item = merge(layout, items[i], memory, i * layout.size, replaced, '');
    if (item !== items[i]) items[i] = item;
  }
}

const shallowCopy = (item: Item): Item =>
  Array.isArray(item)
    ? (item.slice() as object as Item)
    : Object.assign(Object.create(Object.getPrototypeOf(item)), item);

const MAX_NESTING = 64;

/** Copies plain objects, arrays and instances of classes. A Map, a Date or a typed array is shared. */
export function deepCopy<Value>(value: Value, depth = 0): Value {
  if (
    !isObject(value) ||
    !(Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]')
  )
    return value;
  if (depth > MAX_NESTING)
    throw new SuperstepError(
      'invalid-argument',
      'A record holds itself, or is nested too deeply to copy.',
    );
  const copy = shallowCopy(value);
  for (const name of Object.keys(copy))
    if (isObject(copy[name])) copy[name] = deepCopy(copy[name], depth + 1);
  return copy as Value;
}
