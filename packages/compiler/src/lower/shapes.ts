import { ABSENCE, flagOf, isHidden } from './values';

/** The members of an object. A null stands for a number. */
export interface Shape {
  tuple?: boolean;
  members: Map<string, Shape | null>;
  partial: Set<string>;
}

/** Adds a flag for each member that may be absent. */
export function withFlags(shape: Shape): Shape {
  const names = shape.tuple ? [] : [...shape.partial].filter((name) => name !== ABSENCE);
  const flags = names.map((name): [string, null] => [flagOf(name), null]);
  return { ...shape, members: new Map([...shape.members, ...flags]) };
}

/** A shape that holds both. It is `a` itself if that does. */
export function joinShapes(a: Shape, b: Shape): Shape {
  // `undefined` has no members to compare.
  const isNothing = ({ members }: Shape): boolean => members.size === 1 && members.has(ABSENCE);
  const members = new Map(a.members);
  const partial = new Set([...a.partial, ...b.partial]);
  let changed = false;
  const isFlag = (name: string): boolean => name !== ABSENCE && isHidden(name, { partial });
  for (const name of a.members.keys())
    if (!b.members.has(name) && !isNothing(b) && !isFlag(name)) partial.add(name);
  for (const [name, member] of b.members) {
    const own = a.members.get(name);
    if (own === undefined && !isNothing(a) && !isFlag(name)) partial.add(name);
    members.set(name, own === undefined ? member : own && member ? joinShapes(own, member) : own);
    changed ||= members.get(name) !== own;
  }
  return changed || partial.size > a.partial.size ? withFlags({ ...a, members, partial }) : a;
}
