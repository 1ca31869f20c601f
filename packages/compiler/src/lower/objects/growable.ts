// Private arrays whose length is known only at run time. Each has room for its capacity, and a launch that
// needs more is rejected.
import type { ElementType } from '@superstep/runtime';
import { problem } from '../../diagnostics/reporter';
import { assign, constant, declare, fail, op, read, variable, when } from '../../ir/build';
import type { Expr, Span, Stmt } from '../../ir/nodes';
import { privateArray, privateLength } from '../arrays';
import type { Lowering } from '../context';
import { knownBounds } from '../lists/bounds';
import { asScalar, settled } from '../scalars';
import { isBox, isView, type Backing, type Growable, type Value } from '../values';
import { storable } from './brands';
import { declareCollection, recordAt } from './collections';
import { copyInto, isDemoted, shapeOf } from './copies';

export const USUAL_CAPACITY = 64;

const ONE = constant(1, 'any');

/** Room for numbers, or for the objects that have turned out to go into it. A `type` makes it a typed array. */
export function declareStore(
  cx: Lowering,
  capacity: number,
  at: Span,
  type?: ElementType,
  zeroed = false,
): Backing {
  const key = cx.keyOf(at);
  const length = privateLength(cx, constant(capacity, 'any'), at);
  const shape = !type && cx.decisions.shape(`${key}[]`);
  if (!shape) return privateArray(cx, length, at, type, zeroed);
  return cx.made.add(key, () => declareCollection(cx, key, shape, length, at));
}

/** Puts a value where nothing has been, or what has been there is no longer in use. */
export function fillElement(
  cx: Lowering,
  store: Backing,
  index: Expr,
  value: Value,
  at: Span,
): void {
  if (store.kind === 'collection') return copyInto(cx, recordAt(cx, store, index), value, at);
  const held = storable(cx, value);
  if (store.literal && held.kind === 'record' && !isBox(held))
    return cx.decisions.grow(`${cx.made.keyOf(store)}[]`, shapeOf(cx, held, at));
  if (isDemoted(cx, value)) return undefined;
  return cx.emit({
    kind: 'store',
    array: store,
    index,
    value: asScalar(cx, value, at),
    guarded: true,
    at,
  });
}

export const failIfOver = (length: Expr, capacity: Expr, at: Span, otherwise: Stmt[] = []): Stmt =>
  when(
    op('gt', [length, capacity], 'bool', at),
    [fail(at, [length, capacity], 'capacity')],
    otherwise,
    at,
  );

export function growable(cx: Lowering, capacity: number, at: Span, type?: ElementType): Growable {
  const store = declareStore(cx, capacity, at, type);
  const key = cx.keyOf(at);
  // Its brand is the only way to it, so the two must be in the same scope.
  if (cx.decisions.is('hoisted', `${key}#`)) cx.decisions.set('hoisted', key);
  return cx.made.add(`${key}#`, (): Growable => {
    const count = { ...variable('count', 'any'), at };
    cx.emit(declare(count, constant(0, 'any'), at));
    knownBounds.set(count, capacity);
    return { kind: 'growable', store, count };
  });
}

export function push(cx: Lowering, { store, count }: Growable, given: Value, at: Span): void {
  const value = settled(cx, given);
  const next = op('add', [read(count, at), ONE], 'any', at);
  const [adding] = cx.aside(() => {
    fillElement(cx, store, read(count, at), value, at);
    cx.emit(assign(count, next, at));
  });
  cx.emit(failIfOver(next, store.length!, at, adding));
}

/** Makes it no longer than it is. */
export function shorten(cx: Lowering, { count }: Growable, given: Expr, at: Span): void {
  const length = cx.keep(given, 'length');
  const most = op('add', [read(count, at), ONE], 'any', at);
  const isShorter = op('within', [length, most], 'bool', at);
  cx.emit(when(isShorter, [assign(count, length, at)], [fail(at, [length, read(count, at)])], at));
}

/** The array whose length is to change. If it was made as any other, the next attempt makes it growable. */
export function asGrowable(cx: Lowering, value: Value, at: Span): Growable {
  const [brand] = isView(value) ? value.brands : [];
  const found = brand && 'find' in brand ? brand.find() : value;
  if (found?.kind === 'growable') return found;
  const isTuple = found?.kind === 'record' && found.born && !found.frozen;
  const isPlain = found?.kind === 'collection' || (found?.kind === 'array' && found.literal);
  const key = isTuple ? found.key : isPlain ? cx.made.keyOf(found) : undefined;
  if (key !== undefined) cx.decisions.holdLiteral(key, 'growable');
  const fix =
    'Only a plain array that the kernel makes, and keeps in a `const` or a member, can. For results, store at an index from atomic.add.';
  throw problem('unsupported-syntax', at, 'A change to the length of this array', fix);
}
