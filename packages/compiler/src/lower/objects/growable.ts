// Private arrays that `push` makes longer. Each has room for its capacity, and a launch that needs more is rejected.
import type { ElementType } from '@superstep/runtime';
import { problem } from '../../diagnostics/reporter';
import { fail, isConst, op, when } from '../../ir/build';
import { literal } from '../../ir/formulas';
import type { Expr, Span, Stmt } from '../../ir/nodes';
import type { Lowering } from '../context';
import { settled } from '../scalars';
import { wantOwn } from '../scratch';
import { isView, VOID, type Backing, type Growable, type Value } from '../values';
import { dispatch } from './brands';
import { setCell, valueIn } from './cells';
import { fillElement, newRoom, plus } from './rooms';
import { opened } from './slices';

const ONE = literal(1);

export const failIfOver = (
  length: Expr,
  capacity: number,
  at: Span,
  otherwise: Stmt[] = [],
): Stmt =>
  when(
    op('gt', [length, literal(capacity)], 'bool', at),
    [fail(at, [length, literal(capacity)], 'capacity')],
    otherwise,
    at,
  );

export const growable = (cx: Lowering, capacity: number, at: Span, type?: ElementType): Value =>
  newRoom(cx, { capacity, length: 'growing', type, at }).array;

export function pushOnto(cx: Lowering, list: Growable, value: Value, at: Span): void {
  const { store, count, start, capacity } = list;
  const length = valueIn(count, at) as Expr;
  const next = op('add', [length, ONE], 'any', at);
  const [adding] = cx.aside(() => {
    fillElement(cx, store, plus(start, length), value, at);
    setCell(cx, count, next, at);
  });
  cx.emit(failIfOver(next, capacity, at, adding));
}

export function push(cx: Lowering, list: Value, given: Value, at: Span): void {
  const value = settled(cx, given);
  whileGrowable(cx, list, at, (one) => pushOnto(cx, one, value, at));
}

/** Makes it no longer than it is. */
export function shorten(cx: Lowering, list: Value, given: Expr, at: Span): void {
  const length = cx.keep(given, 'length');
  whileGrowable(cx, list, at, ({ count }) => {
    if (isConst(length, 0)) return setCell(cx, count, length, at);
    const old = valueIn(count, at) as Expr;
    const isShorter = op('within', [length, op('add', [old, ONE], 'any', at)], 'bool', at);
    const [cut] = cx.aside(() => setCell(cx, count, length, at));
    return cx.emit(when(isShorter, cut, [fail(at, [length, old])], at));
  });
}

/** Has the next attempt make a plain array of the kernel's own growable. */
export function makeGrowable(cx: Lowering, list: Value, at: Span): never {
  const [brand] = isView(list) ? list.brands : [];
  const made = brand && 'find' in brand ? brand.find() : list;
  const found = made && 'store' in made ? made.store : made;
  const isTuple = found?.kind === 'record' && !!found.tuple && !found.frozen;
  const isPlain = found?.kind === 'collection' || (found?.kind === 'array' && found.literal);
  const key = isTuple ? found.key : isPlain ? cx.made.keyOf(found) : undefined;
  if (isTuple && !found.born) cx.literals.wantArrays(found.holder);
  else if (key !== undefined) cx.decisions.holdLiteral(key, 'growable');
  wantOwn(cx, list);
  const fix =
    'Only a plain array that the kernel makes can. For results, store at an index from atomic.add.';
  throw problem('unsupported-syntax', at, 'A change to the length of this array', fix);
}

/** For an array that the source makes longer. It may be growable already, but only as far as making it took. */
export function wantSpareRoom(cx: Lowering, store: Backing): void {
  const key = cx.made.keyOf(store);
  if (key !== undefined) cx.decisions.holdLiteral(key, 'growable');
}

/** Runs `action` on whichever array a value turns out to be, whose length is to change. */
export function whileGrowable(
  cx: Lowering,
  list: Value,
  at: Span,
  action: (list: Growable) => void,
): void {
  if (!isView(list)) return makeGrowable(cx, list, at);
  return void dispatch(cx, list, at, (one, brand) => {
    const found = opened(cx, one, at);
    // The variable may have started as an argument.
    if (!brand.isLocal && list.brands.some(({ isLocal }) => isLocal))
      return (cx.emit(fail(at, [], 'fixed')), VOID);
    action((found?.kind === 'slice' && found.growable) || makeGrowable(cx, one, at));
    return VOID;
  });
}
