// A device gets a copy of each object. These checks refuse a launch that could tell.
import type { ArrayParam, ObjectLayout } from '../artifact';
import { SuperstepError } from '../errors';
import { extentOf, type TypedArray } from '../memory/elements';
import { privateValuesOf, readMember } from '../memory/privates';
import { absenceOf, isObject, type Item } from '../memory/records';
import type { Operand } from './call';
import { Changed } from './changed';

/** A plain array of records, as one parameter takes it. */
export interface Lent {
  param: ArrayParam;
  items: unknown[];
  what: string;
  /** The argument. For a pool, `items` are the objects in that pool. */
  root: unknown[];
  /** The arrays that hold the items. */
  rows: readonly object[];
  /** The launch learns which of its objects were replaced. */
  hasMarks?: boolean;
}

export function reach(record: unknown, names: string[]): unknown {
  let item = record;
  for (let i = 0; i < names.length; i++)
    item = isObject(item) ? readMember(item, names[i]) : undefined;
  return item;
}

/** Calls `visit` with the object at a path in each record that has one. */
export function eachAt(
  items: readonly unknown[],
  path: string,
  visit: (item: Item, index: number) => void,
): void {
  const names = path.split('.').slice(1);
  for (let index = 0; index < items.length; index++) {
    const item = reach(items[index], names);
    if (isObject(item)) visit(item, index);
  }
}

function pathsOf(layout: ObjectLayout, path = ''): [string, ObjectLayout][] {
  return [
    [path, layout],
    ...layout.members.flatMap(([name, member]) =>
      'members' in member && !member.holds ? pathsOf(member, `${path}.${name}`) : [],
    ),
  ];
}

export const aliased = (what: string): SuperstepError =>
  new SuperstepError(
    'aliased-arguments',
    `${what} is in another place too, and is changed by this launch or by one that has not settled. Give each place its own copy, or await that launch.`,
  );

const compared = (what: string): SuperstepError =>
  new SuperstepError(
    'aliased-arguments',
    `${what} is in another place too. The kernel compares such objects, and can only tell them apart by their places. Give each place its own copy, or compare a member.`,
  );

/** Below this a set costs little. */
export const MANY = 4096;

function objectsAt(items: unknown[], path: string): unknown[] {
  const names = path.split('.').slice(1);
  return names.length === 0 ? items : items.map((record) => reach(record, names));
}

export const objectPathsOf = ({ type }: ArrayParam): [string, ObjectLayout][] =>
  typeof type === 'string' || type.holds ? [] : pathsOf(type);

/** The objects whose members a launch assigns. None may be frozen, or be there twice. */
export function changedIn({ param, items, what, rows }: Lent): Changed {
  const changed = new Set<object>();
  const frozen = (place: string): SuperstepError =>
    new SuperstepError('invalid-argument', `${what} is frozen${place}, and the kernel changes it.`);
  const holdsNumbers = typeof param.type === 'string' || param.type.holds === 'number';
  for (const row of param.replaces?.includes('') || (holdsNumbers && param.writes) ? rows : []) {
    if (Array.isArray(row) && Object.isFrozen(row)) throw frozen(param.pool ? ' in part' : '');
    if (changed.has(row)) throw aliased(`${what} holds an array that`);
    changed.add(row);
  }
  const { mutates = [] } = param;
  const many =
    mutates.length > 0 &&
    items.length >= MANY &&
    Changed.ofDistinct([[...changed], ...mutates.map((path) => objectsAt(items, path))]);
  if (many) return many;
  const shared = param.writes ? aliased : compared;
  for (const [path, { members }] of objectPathsOf(param)) {
    if (!mutates.includes(path)) continue;
    const optional = members.filter(([, member]) => 'members' in member && absenceOf(member));
    eachAt(items, path, (item, index) => {
      if (param.writes && Object.isFrozen(item)) throw frozen(` at [${index}]${path}`);
      if (param.writes && !Object.isExtensible(item))
        for (const [name] of optional)
          if (!(name in item) && name[0] !== '#')
            throw new SuperstepError(
              'invalid-argument',
              `${what} cannot be extended at [${index}]${path}, and the kernel may give it the member ${name}.`,
            );
      if (changed.has(item)) throw shared(`${what} holds an object at [${index}]${path} that`);
      changed.add(item);
    });
  }
  return new Changed(changed);
}

/** With `own`, the changed objects are this array's, and may be where the kernel changes them. */
export function checkUnshared(
  { param, items, what, rows }: Lent,
  changed: Changed,
  own: boolean,
): void {
  if (!own && rows.some((row) => changed.has(row))) throw aliased(`${what}, or an array in it,`);
  for (const [path] of objectPathsOf(param)) {
    if (own && param.mutates?.includes(path)) continue;
    eachAt(items, path, (item, index) => {
      if (changed.has(item)) throw aliased(`${what} holds an object at [${index}]${path} that`);
    });
  }
}

const MAX_NESTING = 8;

/** The same for a single record or a constant table. The arrays in `lent` have been checked. */
export function checkRecord(
  value: unknown,
  changed: Changed,
  lent: Set<unknown>,
  what: string,
  depth = 0,
): void {
  if (!isObject(value) || lent.has(value) || ArrayBuffer.isView(value) || depth > MAX_NESTING)
    return;
  if (changed.has(value)) throw aliased(what);
  lent.add(value);
  for (const member of [...Object.values(value), ...privateValuesOf(value)])
    checkRecord(member, changed, lent, what, depth + 1);
}

/** Rows that are typed arrays may be views of one buffer, as may other arguments. */
export function checkTypedRows(pools: Lent[], operands: Operand[]): void {
  if (pools.length === 0) return;
  const uses = [
    ...pools.flatMap(({ param, rows, what }) =>
      rows.map((row) => ({ array: row as TypedArray, param, what })),
    ),
    ...operands.flatMap(({ array, param }) => (array ? { array, param, what: undefined } : [])),
  ].filter(({ array, param }) => array.length > 0 && (param.reads || param.writes));
  if (!uses.some(({ param }) => param.writes)) return;
  const reached = new Map<ArrayBufferLike, { any: (typeof uses)[0]; written?: (typeof uses)[0] }>();
  const endOf = (use?: (typeof uses)[0]): number => (use ? extentOf(use.array).end : 0);
  for (const use of uses.sort((a, b) => a.array.byteOffset - b.array.byteOffset)) {
    const { any, written } = reached.get(use.array.buffer) ?? {};
    const other = use.param.writes ? any : written;
    const what = use.what ?? other?.what;
    if (what && endOf(other) > use.array.byteOffset)
      throw aliased(`${what} holds a typed array whose memory`);
    reached.set(use.array.buffer, {
      any: endOf(use) > endOf(any) ? use : any!,
      written: use.param.writes && endOf(use) > endOf(written) ? use : written,
    });
  }
}
