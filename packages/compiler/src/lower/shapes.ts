import { ABSENCE, BOX, flagOf, isHidden, KIND, PLAIN, VALUE, type Brand } from './values';

/** The members of an object. A null stands for a number. */
export interface Shape {
  tuple?: boolean;
  members: Map<string, Shape | null>;
  partial: Set<string>;
  brands?: Brand[];
}

type Shaped = { members: ReadonlyMap<string, unknown>; brands?: Brand[] };

/** Whether it is that of `undefined` and `null`, which have no members to compare. */
export const holdsNothing = ({ members, brands }: Shaped): boolean =>
  members.size === 1 && members.has(ABSENCE) && !brands;

export const brandsOf = (shape: Shaped): Brand[] =>
  shape.brands ?? (holdsNothing(shape) ? [] : [PLAIN]);

/** A number that may be undefined or null. */
export const MAYBE_NUMBER: Shape = {
  members: new Map([
    [ABSENCE, null],
    [VALUE, null],
  ]),
  partial: new Set([ABSENCE]),
  brands: [BOX],
};

/** Adds a flag for each member that may be absent. */
export function withFlags(shape: Shape): Shape {
  const names = shape.tuple ? [] : [...shape.partial].filter((name) => name !== ABSENCE);
  const flags = names.map((name): [string, null] => [flagOf(name), null]);
  return { ...shape, members: new Map([...shape.members, ...flags]) };
}

/** The same for two members. Where a number meets an object, the copy will complain. */
function joinMembers(a: Shape | null, b: Shape | null): Shape | null {
  if (a && b) return joinShapes(a, b);
  const shape = a ?? b;
  return shape && (holdsNothing(shape) || shape.brands?.includes(BOX))
    ? joinShapes(shape, MAYBE_NUMBER)
    : a;
}

/** A shape that holds both. It is `a` itself if that does. */
export function joinShapes(a: Shape, b: Shape): Shape {
  const members = new Map(a.members);
  const partial = new Set([...a.partial, ...b.partial]);
  const brands = [...new Set([...brandsOf(a), ...brandsOf(b)])];
  let changed = brands.length > brandsOf(a).length;
  const isFlag = (name: string): boolean => name !== ABSENCE && isHidden(name, { partial });
  for (const name of a.members.keys())
    if (!b.members.has(name) && !holdsNothing(b) && !isFlag(name)) partial.add(name);
  for (const [name, member] of b.members) {
    const own = a.members.get(name);
    if (own === undefined && !holdsNothing(a) && !isFlag(name)) partial.add(name);
    members.set(name, own === undefined ? member : joinMembers(own, member));
    changed ||= members.get(name) !== own;
  }
  if (!changed && partial.size === a.partial.size) return a;
  if (brands.length > 1) members.set(KIND, null);
  const isPlain = brands.every((brand) => brand === PLAIN);
  const tuple = holdsNothing(a) ? b.tuple : a.tuple;
  return withFlags({ tuple, members, partial, brands: isPlain ? undefined : brands });
}
