// A device gets a copy of each object. These checks refuse a launch that could tell.
import type { ArrayParam, ObjectLayout, RecordLayout } from '../artifact';
import { SuperstepError } from '../errors';
import { isObject, type Item } from '../memory/records';

/** A plain array of records, as one parameter takes it. */
export interface Lent {
  param: ArrayParam;
  items: unknown[];
  what: string;
}

/** Calls `visit` with the object at a path in each record that has one. */
function eachAt(
  items: readonly unknown[],
  path: string,
  visit: (item: Item, index: number) => void,
): void {
  const names = path.split('.').slice(1);
  items.forEach((record, index) => {
    const item = names.reduce((outer, name) => (isObject(outer) ? outer[name] : undefined), record);
    if (isObject(item)) visit(item, index);
  });
}

function pathsOf({ members }: ObjectLayout, path = ''): [string, ObjectLayout['members']][] {
  return [
    [path, members],
    ...members.flatMap(([name, member]) =>
      'members' in member ? pathsOf(member, `${path}.${name}`) : [],
    ),
  ];
}

/** A device moves only the members that it knows. */
export function checkWhole({ param: { type, replaces = [] }, items, what }: Lent): void {
  for (const [path, members] of pathsOf(type as RecordLayout)) {
    if (!replaces.some((replaced) => `${path}.`.startsWith(`${replaced}.`))) continue;
    const known = new Set(members.map(([name]) => name));
    eachAt(items, path, (item, index) => {
      const extra = Object.keys(item).find((name) => !known.has(name));
      if (extra === undefined) return;
      throw new SuperstepError(
        'invalid-argument',
        `${what} has the member [${index}]${path}.${extra}, which its type lacks. The kernel replaces such objects, and would leave that behind.`,
      );
    });
  }
}

const aliased = (what: string): SuperstepError =>
  new SuperstepError(
    'aliased-arguments',
    `${what} is in another place too, and is changed by this launch or by one that has not settled. Give each place its own copy, or await that launch.`,
  );

/** The objects whose members a launch assigns. None may be frozen, or be there twice. */
export function changedIn({ param, items, what }: Lent): Set<object> {
  const changed = new Set<object>();
  const frozen = (place: string): SuperstepError =>
    new SuperstepError('invalid-argument', `${what} is frozen${place}, and the kernel changes it.`);
  if (param.replaces?.includes('') && Object.isFrozen(items)) throw frozen('');
  for (const path of param.mutates ?? []) {
    eachAt(items, path, (item, index) => {
      if (param.writes && Object.isFrozen(item)) throw frozen(` at [${index}]${path}`);
      if (changed.has(item)) throw aliased(`${what} holds an object at [${index}]${path} that`);
      changed.add(item);
    });
  }
  return changed;
}

/** With `own`, the changed objects are this array's, and may be where the kernel changes them. */
export function checkUnshared(
  { param, items, what }: Lent,
  changed: Set<object>,
  own: boolean,
): void {
  for (const [path] of pathsOf(param.type as RecordLayout).filter(
    ([path]) => !own || !param.mutates?.includes(path),
  )) {
    eachAt(items, path, (item, index) => {
      if (changed.has(item)) throw aliased(`${what} holds an object at [${index}]${path} that`);
    });
  }
}

const MAX_NESTING = 8;

/** The same for a single record or a constant table. The arrays in `lent` have been checked. */
export function checkRecord(
  value: unknown,
  changed: Set<object>,
  lent: Set<unknown>,
  what: string,
  depth = 0,
): void {
  if (!isObject(value) || lent.has(value) || ArrayBuffer.isView(value) || depth > MAX_NESTING)
    return;
  if (changed.has(value)) throw aliased(what);
  for (const member of Object.values(value)) checkRecord(member, changed, lent, what, depth + 1);
}
