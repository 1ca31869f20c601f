// Room for a private array. Mostly each place in the source that makes one has storage of its own. If
// its arrays outlast the round of a loop, or are the rows of another, it has a pool with a slot for each.
//
//   for (...) { const next = new Int32Array(8); ...; last = next; }
//
//   private pool: i32[16];  for (...) { const start = take a slot; ...; last_start = start; }
import type { ElementType } from '@superstep/runtime';
import { assign, BLANK, constant, declare, isConst, op, read } from '../../ir/build';
import { literal, local } from '../../ir/formulas';
import type { Const, Expr, Span } from '../../ir/nodes';
import { LIMITS } from '../../limits';
import { checkLength, privateArray } from '../arrays';
import type { Lowering } from '../context';
import { knownBounds } from '../lists/bounds';
import { repeat } from '../loops';
import { asScalar } from '../scalars';
import { holdsNothing, MAYBE_NUMBER, type Shape } from '../shapes';
import {
  isBox,
  LENGTH,
  mayBeNarrowed,
  START,
  type Backing,
  type ElementCell,
  type Growable,
  type Plan,
  type Pool,
  type Value,
} from '../values';
import { branded, brandOf, storable, wholeArray } from './brands';
import { setCell } from './cells';
import { declareCollection, recordAt } from './collections';
import { copyInto, shapeOf } from './copies';
import { isDemoted } from './literals';

const ZERO = constant(0, 'any');

export interface Room {
  store: Backing;
  start: Expr;
  /** A pool may have another than was asked for. */
  capacity: number;
  /** The array, unless its length is `varying`. */
  array: Value;
}

export const plus = (a: Expr, b: Expr): Expr =>
  isConst(a, 0) ? b : op('add', [a, b], 'any', b.at);

/** For numbers, or for the objects that have turned out to go into it. */
function storeFor(
  cx: Lowering,
  key: string,
  { type, at }: Plan,
  length: Expr,
  known?: Shape,
): Backing {
  const shape =
    known ??
    (!type &&
      (cx.decisions.shape(`${key}[]`) ??
        (cx.decisions.is('optional', `${key}[]`) && MAYBE_NUMBER)));
  return shape ? declareCollection(cx, key, shape, length, at) : privateArray(cx, length, at, type);
}

/** Its arrays get their lengths and their declarations in pools.ts. */
export function declarePool(cx: Lowering, key: string, plan: Plan): Pool {
  const most = literal(LIMITS.private);
  const [, pool] = cx.aside((): Pool => ({
    kind: 'pool',
    ...plan,
    store: storeFor(cx, key, plan, most),
    counts:
      plan.length === 'growing'
        ? Object.assign(privateArray(cx, most, plan.at), { name: 'counts' })
        : undefined,
    taken: local('taken'),
  }));
  return pool;
}

/** Where a pool keeps the length of the growing array at a start. */
export function countIn({ counts, capacity }: Pool, start: Expr): ElementCell {
  const index = op('bitOr', [op('div', [start, literal(capacity)], 'any'), ZERO], 'any');
  return { kind: 'element', array: counts!, index };
}

function slotIn(cx: Lowering, pool: Pool, plan: Plan): Room {
  const { store: elements, capacity, taken } = pool;
  const { at } = plan;
  cx.emit(assign(taken, ZERO, at));
  const start = cx.keep(read(taken, at), 'start');
  if (pool.counts) setCell(cx, countIn(pool, start), ZERO, at);
  const array =
    pool.length === 'varying'
      ? branded(brandOf(cx, 'window', elements), {
          [START]: start,
          [LENGTH]: literal(plan.capacity),
        })
      : branded(brandOf(cx, 'array', pool), { [START]: start });
  return { store: elements, start, capacity, array };
}

function ownRoom(cx: Lowering, key: string, plan: Plan, shape?: Shape): Room {
  const { capacity, at } = plan;
  const make = (): Backing | Growable => {
    const elements = storeFor(cx, key, plan, literal(capacity), shape);
    if (plan.length !== 'growing') return elements;
    const count = { ...local('count'), at };
    cx.emit(declare(count, ZERO, at));
    knownBounds.set(count, literal(capacity));
    return { kind: 'growable', store: elements, count, start: ZERO, capacity, at };
  };
  const made = cx.made.add(key, make, plan);
  return made.kind === 'growable'
    ? { store: made.store, start: ZERO, capacity, array: wholeArray(cx, made) }
    : { store: made, start: ZERO, capacity, array: made };
}

/** With no `type` it is a plain array, whose stores convert nothing. It holds objects of `shape`, if that is given. */
export function newRoom(cx: Lowering, plan: Plan, shape?: Shape): Room {
  const key = cx.keyOf(plan.at);
  checkLength(literal(plan.capacity), 'private', plan.at);
  if (!cx.decisions.pool(key)) return ownRoom(cx, key, plan, shape);
  cx.decisions.usePool(key, plan);
  if (shape) cx.decisions.grow(`${key}[]`, shape);
  return slotIn(cx, cx.made.pool(key)!, plan);
}

/** Puts a value where nothing has been, or what has been there is no longer in use. */
export function fillElement(
  cx: Lowering,
  elements: Backing,
  index: Expr,
  value: Value,
  at: Span,
  guarded = true,
): void {
  const held = storable(cx, value);
  const key = `${cx.made.keyOf(elements)}[]`;
  const isObject = held.kind === 'record' && !isBox(held);
  // What is taken from an array before any object is put in looks like a number, so that is only a guess.
  const isGuessed =
    elements.kind === 'collection' && cx.decisions.is('optional', key) && !cx.decisions.shape(key);
  if (isObject && (isGuessed ? !holdsNothing(held) : elements.kind === 'array' && elements.literal))
    return cx.decisions.grow(key, shapeOf(cx, held, at));
  if (elements.kind === 'collection') return copyInto(cx, recordAt(cx, elements, index), value, at);
  if (elements.literal && mayBeNarrowed(held)) return void cx.decisions.set('optional', key);
  if (isDemoted(cx, value)) return undefined;
  const number = asScalar(cx, value, at);
  // An attempt that will be repeated may have read the number from an array that is to hold objects.
  if (elements.literal && value.kind !== 'never' && !cx.decisions.isStale)
    cx.decisions.set('numbers', `${cx.made.keyOf(elements)} filled`);
  return cx.emit({ kind: 'store', array: elements, index, value: number, guarded, at });
}

/** Whether nothing has been put into a plain array, so that it may yet turn out to hold objects. */
export const isUndecided = (cx: Lowering, elements: Backing): boolean =>
  elements.kind === 'array' &&
  !!elements.literal &&
  elements.space === 'private' &&
  !cx.decisions.is('numbers', `${cx.made.keyOf(elements)} filled`);

/** Gives a new typed array its zeros. */
export function clear(cx: Lowering, room: Room, length: Expr, at: Span): void {
  const own = cx.made.allocationOf(room.store);
  if (own) return void (own.zeroed = true);
  return repeat(cx, length, at, false, (index) =>
    fillElement(cx, room.store, plus(room.start, index), BLANK, at),
  );
}

export function zeroedArray(cx: Lowering, length: Expr, type: ElementType, at: Span): Value {
  const room = newRoom(cx, { capacity: (length as Const).value, length: 'fixed', type, at });
  clear(cx, room, length, at);
  return room.array;
}

/** A private array of the given numbers. */
export function arrayOf(cx: Lowering, values: Value[], at: Span, type?: ElementType): Value {
  const numbers = values.map((value) => asScalar(cx, value, at));
  const room = newRoom(cx, { capacity: values.length, length: 'fixed', type, at });
  numbers.forEach((value, i) =>
    fillElement(cx, room.store, plus(room.start, literal(i)), value, at, false),
  );
  return room.array;
}
