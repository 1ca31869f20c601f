import { ABSENCE } from './values';

/** The members of an object. A null stands for a number. */
export interface Shape {
  tuple?: boolean;
  members: Map<string, Shape | null>;
  partial: Set<string>;
}

/** A shape that holds both. It is `a` itself if that does. */
export function joinShapes(a: Shape, b: Shape): Shape {
  // `undefined` has no members to compare.
  const isNothing = ({ members }: Shape): boolean => members.size === 1 && members.has(ABSENCE);
  const members = new Map(a.members);
  const partial = new Set([...a.partial, ...b.partial]);
  let changed = false;
  for (const name of a.members.keys()) if (!b.members.has(name) && !isNothing(b)) partial.add(name);
  for (const [name, member] of b.members) {
    const own = a.members.get(name);
    if (own === undefined && !isNothing(a)) partial.add(name);
    members.set(name, own === undefined ? member : own && member ? joinShapes(own, member) : own);
    changed ||= members.get(name) !== own;
  }
  return changed || partial.size > a.partial.size ? { ...a, members, partial } : a;
}
