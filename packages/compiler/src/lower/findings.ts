// How to hold a value can depend on code that comes later. Lowering starts with the cheapest way,
// notes here what it should have done, and runs again until it notes nothing new.

import { ABSENCE } from './values';

/** The members of an object. A null stands for a number. */
export interface Shape {
  tuple?: boolean;
  members: Map<string, Shape | null>;
  partial: Set<string>;
}

/** A shape that holds both. It is `a` itself if that does. */
export function widen(a: Shape, b: Shape): Shape {
  // `undefined` has no members to compare.
  const isNothing = ({ members }: Shape): boolean => members.size === 1 && members.has(ABSENCE);
  const members = new Map(a.members);
  const partial = new Set([...a.partial, ...b.partial]);
  let changed = false;
  for (const name of a.members.keys()) if (!b.members.has(name) && !isNothing(b)) partial.add(name);
  for (const [name, member] of b.members) {
    const own = a.members.get(name);
    if (own === undefined && !isNothing(a)) partial.add(name);
    members.set(name, own === undefined ? member : own && member ? widen(own, member) : own);
    changed ||= members.get(name) !== own;
  }
  return changed || partial.size > a.partial.size ? { ...a, members, partial } : a;
}

/** Everything is found by a key: see `Lowering.keyOf`. */
export class Findings {
  changed = false;
  /** The variables and members that are assigned objects, with the shape that holds them all. */
  readonly shapes = new Map<string, Shape>();
  /** An array literal is a tuple until it gets a varying index, and again if it is then copied. */
  readonly literals = new Map<string, 'array' | 'tuple'>();
  /** The references that are used after their object was replaced, and so must be copies. */
  readonly snapshots = new Set<string>();
  /** The calls whose function calls itself. */
  readonly recursive = new Set<string>();
  private readonly short = new Map<string, string>();

  /** Keeps keys from growing with the depth of calls. */
  shorten(key: string): string {
    if (!this.short.has(key)) this.short.set(key, String(this.short.size));
    return this.short.get(key)!;
  }

  grow(key: string, shape: Shape): void {
    const before = this.shapes.get(key);
    this.shapes.set(key, before ? widen(before, shape) : shape);
    this.changed ||= this.shapes.get(key) !== before;
  }

  holdLiteral(key: string, form: 'array' | 'tuple'): void {
    if (this.literals.get(key) === 'tuple' || this.literals.get(key) === form) return;
    this.literals.set(key, form);
    this.changed = true;
  }

  note(set: 'snapshots' | 'recursive', key: string): void {
    this.changed ||= !this[set].has(key);
    this[set].add(key);
  }
}
