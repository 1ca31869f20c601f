// Gives each pool of private arrays (objects/rooms.ts) its size, its place and its search for a free slot.
//
// An array in a pool is known by where it starts. A variable or an element that may hold a start, and is
// still to be read, is a root, and can keep one slot in use. So a pool has a slot more than it has roots.
// It hands the slots out in turn, and when it comes to the end it marks those that the roots point into.
import { problem } from '../diagnostics/reporter';
import { assign, BLANK, countedLoop, declare, jump, load, read, store, when } from '../ir/build';
import { add, and, apply, div, eq, ge, lt, min, mul } from '../ir/builder';
import { literal, local } from '../ir/formulas';
import type { ArrayVariable, Const, Expr, Span, Stmt } from '../ir/nodes';
import {
  bodiesOf,
  isLoop,
  mapBodies,
  mentionedIn,
  operands,
  readIn,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  type Slot,
} from '../ir/walk';
import { LIMITS } from '../limits';
import type { Outside } from './context';
import { wantLessRoom } from './lists/bounds';
import type { Backing, Columns, Pool } from './values';

export function arraysIn(held: Backing | Columns): ArrayVariable[] {
  if (held.kind === 'array') return [held];
  if (held.kind === 'collection') return arraysIn(held.columns);
  return [...held.members.values()].flatMap((one) => (one.kind === 'broken' ? [] : arraysIn(one)));
}

/** All that may hold a start in the pool, or a position after one. */
function pointersOf({ taken }: Pool, values: Map<Slot, Expr[]>): Set<Slot> {
  const pointers = new Set<Slot>([taken]);
  const points = (expr: Expr): boolean =>
    expr.kind === 'op'
      ? expr.type !== 'bool' && operands(expr).some(points)
      : pointers.has(slotRead(expr)!);
  for (let count = 0; count < pointers.size;) {
    count = pointers.size;
    for (const [slot, given] of values) if (given.some(points)) pointers.add(slot);
  }
  pointers.delete(taken);
  return pointers;
}

const declaredBy = (stmt: Stmt): Slot | undefined =>
  stmt.kind === 'declare' ? stmt.variable : stmt.kind === 'allocate' ? stmt.array : undefined;

const takes = (stmt: Stmt, { taken }: Pool): boolean =>
  stmt.kind === 'assign' && stmt.variable === taken;

/** What is in scope where a slot is taken, and can be read later. Undefined if none is taken. */
function liveAt(body: Stmt[], pool: Pool): { declared: Slot[]; later: Stmt[] } | undefined {
  for (const [position, stmt] of body.entries()) {
    const inner = takes(stmt, pool)
      ? { declared: [], later: [] }
      : bodiesOf(stmt)
          .map((list) => liveAt(list, pool))
          .find(Boolean);
    if (!inner) continue;
    const later = [...(isLoop(stmt) ? [stmt] : inner.later), ...body.slice(position + 1)];
    const used = readIn(later);
    const own = body.slice(0, position).flatMap((one) => declaredBy(one) ?? []);
    return { declared: [...inner.declared, ...own.filter((slot) => used.has(slot))], later };
  }
  return undefined;
}

const sizeOf = (slot: Slot): number => (slot.kind === 'array' ? (slot.length as Const).value : 1);

function each(count: number, round: (index: Expr) => Stmt[]): Stmt[] {
  const index = local('slot');
  return countedLoop(index, [literal(0), literal(count), literal(1)], round(read(index)));
}

/** The declarations of the search, and the statements that set `taken`. */
function searchFor({ capacity, taken }: Pool, roots: Slot[], slots: number): [Stmt[], Stmt[]] {
  if (roots.length === 0) return [[], [assign(taken, literal(0))]];
  const [next, label] = [local('next_slot'), { name: 'search' }];
  const used: ArrayVariable = {
    kind: 'array',
    name: 'slots_used',
    space: 'private',
    element: 'i32',
    length: literal(slots),
  };
  const mark = (start: Expr): Stmt[] => {
    const slot = local('slot');
    return [
      declare(slot, apply('bitOr', div(start, capacity), 0)),
      when(and(ge(read(slot), 0), lt(read(slot), slots)), [store(used, read(slot), literal(1))]),
    ];
  };
  const collect = [
    ...each(slots, (index) => [store(used, index, literal(0))]),
    ...roots.flatMap((root) =>
      root.kind === 'array' ? each(sizeOf(root), (i) => mark(load(root, i))) : mark(read(root)),
    ),
    assign(next, literal(0)),
  ];
  const slot = local('slot');
  const round = [
    when(ge(read(next), slots), collect),
    declare(slot, min(read(next), slots - 1)),
    assign(next, add(read(slot), 1)),
    assign(taken, mul(read(slot), capacity)),
    when(eq(load(used, read(slot)), 0), [jump(label)]),
  ];
  return [
    [{ kind: 'allocate', array: used, zeroed: true }, declare(next, literal(0))],
    [{ kind: 'loop', label, body: round }],
  ];
}

/** Puts declarations before the first statement that mentions any of `slots`, in the innermost list that has them all. */
export function declareAround(body: Stmt[], slots: Set<Slot>, declarations: Stmt[]): Stmt[] {
  const mentions = (list: Stmt[]): boolean => [...mentionedIn(list)].some((one) => slots.has(one));
  const [first, ...others] = body.filter((stmt) => mentions([stmt]));
  if (!first) return body;
  const isInOneBody =
    others.length === 0 &&
    bodiesOf(first).filter(mentions).length === 1 &&
    !mentions([mapBodies(first, () => [])]);
  return body.flatMap((stmt) => {
    if (stmt !== first) return stmt;
    return isInOneBody
      ? mapBodies(stmt, (list) => declareAround(list, slots, declarations))
      : [...declarations, stmt];
  });
}

/** `places` has, for the arrays of each pool, those in the source whose capacities multiply to their length. */
function place(
  body: Stmt[],
  pool: Pool,
  pointers: Set<Slot>,
  places: Map<Slot, Span[]>,
  outside: Outside,
): Stmt[] {
  const roots = liveAt(body, pool)?.declared.filter((slot) => pointers.has(slot)) ?? [];
  const slots = roots.reduce((sum, root) => sum + sizeOf(root), 1);
  const own = [
    pool.at,
    ...roots.flatMap((root) => (root.kind === 'array' ? (places.get(root) ?? root.at ?? []) : [])),
  ];
  const excess = (slots * pool.capacity) / LIMITS.private;
  if (excess > 1) {
    wantLessRoom(outside, own, excess);
    throw problem('private-memory', pool.at, slots, pool.capacity);
  }
  const arrays = arraysIn(pool.store);
  for (const array of arrays) places.set(array, own);
  for (const array of arrays) array.length = literal(slots * pool.capacity);
  if (pool.counts) arrays.push(Object.assign(pool.counts, { length: literal(slots) }));
  const [state, search] = searchFor(pool, roots, slots);
  const allocations = arrays.map((array): Stmt => ({ kind: 'allocate', array, zeroed: false }));
  const searching = rewriteStatements(body, (stmt) => {
    if (takes(stmt, pool)) return search;
    // The search reads each root, whether or not the code has set it.
    if (!roots.includes(declaredBy(stmt)!)) return stmt;
    if (stmt.kind === 'declare') return { ...stmt, value: stmt.value ?? BLANK };
    return stmt.kind === 'allocate' ? { ...stmt, zeroed: true } : stmt;
  });
  const all = new Set([...pointers, ...arrays, pool.taken]);
  return declareAround(searching, all, [...allocations, declare(pool.taken, BLANK), ...state]);
}

export function placePools(given: Stmt[], pools: Pool[], outside: Outside): Stmt[] {
  if (pools.length === 0) return given;
  const values = valuesBySlot(given);
  const waiting = new Map(pools.map((pool) => [pool, pointersOf(pool, values)]));
  const places = new Map<Slot, Span[]>();
  let body = given;
  while (waiting.size > 0) {
    // The rows of a pool are roots in another, so that one comes later.
    const unplaced = [...waiting.keys()].flatMap((pool) => arraysIn(pool.store));
    const [pool, pointers] =
      [...waiting].find(([, own]) => unplaced.every((array) => !own.has(array))) ?? [];
    if (!pool) {
      const what = 'An array that holds others from the same place in the source';
      const fix = 'Keep the nodes in one array, and link them by their indexes.';
      throw problem('unsupported-syntax', [...waiting.keys()][0].at, what, fix);
    }
    body = place(body, pool, pointers!, places, outside);
    waiting.delete(pool);
  }
  return body;
}
