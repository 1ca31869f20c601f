// A stretch of an array: a subarray, a row of an argument, or what a growable array holds.
//
//   m[y][x]        if (!within(x, m[y].length)) fail; pool[m[y].start + x]
import { problem } from '../../diagnostics/reporter';
import { bool, constant, fail, load, not, op, read, when } from '../../ir/build';
import { literal } from '../../ir/formulas';
import type { Expr, Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import { bounded } from '../lists/bounds';
import { callLibrary } from '../lists/methods';
import { truthy } from '../scalars';
import {
  isView,
  LENGTH,
  START,
  VOID,
  type Backing,
  type Brand,
  type Growable,
  type Pool,
  type RecordValue,
  type Swap,
  type Value,
  type Window,
} from '../values';
import { branded, brandOf, dispatch, hasBrand, numberOf } from './brands';
import { touch } from './cells';
import { chooseValue } from './joins';
import { requireObject } from './presence';
import { countIn, plus } from './rooms';
import { storeRow, swapRows } from './stored-rows';

/** It is good for one access. A value that lasts is a record with a brand. */
export interface Slice extends Window {
  kind: 'slice';
  store: Backing;
  start: Expr;
  length: Expr;
  growable?: Growable;
}

/** One of several arrays, chosen at run time. The last needs no test. */
export interface Switched {
  kind: 'switched';
  options: [test: Expr, list: Backing | Slice][];
}

const ZERO = constant(0, 'any');

export const windowOf = (cx: Lowering, brand: Brand, start: Expr, length: Expr): RecordValue =>
  branded(brand, { [START]: cx.keep(start, 'start'), [LENGTH]: cx.keep(length, 'length') });

function growingSlice(cx: Lowering, growable: Growable, at: Span): Slice {
  const { store, start, count, capacity } = growable;
  const length =
    count.kind === 'variable'
      ? read(count, at)
      : bounded(cx, load(count.array, count.index, true, at), literal(capacity));
  return { kind: 'slice', store, start, length, growable };
}

function slotAt(cx: Lowering, pool: Pool, start: Expr, at: Span): Slice {
  const { store, capacity } = pool;
  if (!pool.counts) return { kind: 'slice', store, start, length: constant(capacity, 'any') };
  const count = countIn(pool, start);
  return growingSlice(cx, { kind: 'growable', store, start, count, capacity, at: pool.at }, at);
}

/** The array that a record stands for, as it is now. Undefined if there can be none yet. */
export function opened(
  cx: Lowering,
  view: RecordValue,
  at: Span,
): Backing | Slice | Switched | undefined {
  requireObject(cx, view, at);
  touch(cx, view, 'read', at, START);
  // A holder that has no room for a start yet will get it in the next attempt.
  const number = (name: string): Expr =>
    view.members.has(name) ? cx.keep(numberOf(cx, view, name, at), name.slice(2)) : ZERO;
  function open(
    brand: Brand,
    found: Backing | Growable | Pool,
    test: Expr = bool(true),
  ): Backing | Slice {
    if (found.kind === 'growable') return growingSlice(cx, found, at);
    // Among several arrays, the start may be in another pool.
    if (found.kind === 'pool')
      return slotAt(
        cx,
        found,
        found.counts ? op('select', [truthy(test), number(START), ZERO], 'any') : number(START),
        at,
      );
    if (brand.kind !== 'window') return found;
    const { inner, holder, frozen, key } = brand;
    const [start, held] = [number(START), number(LENGTH)];
    const length = key ? bounded(cx, held, cx.made.capacityOf(key)) : held;
    return { kind: 'slice', store: found, start, length, inner, holder, frozen };
  }
  const live = view.brands!.flatMap((brand) => {
    const found = 'find' in brand && brand.find();
    return found ? { brand, found } : [];
  });
  if (live.length <= 1) return live[0] && open(live[0].brand, live[0].found);
  const options = live.map(({ brand, found }): Switched['options'][number] => {
    const test = cx.keep(hasBrand(cx, view, brand, at), 'is_chosen');
    return [test, open(brand, found, test)];
  });
  return { kind: 'switched', options };
}

export function eitherOf(
  cx: Lowering,
  { options }: Switched,
  at: Span,
  action: (list: Backing | Slice) => Value,
): Value {
  const from = (position: number): Value => {
    const [test, list] = options[position];
    const run = (): Value => cx.apart(position, () => action(list));
    return position === options.length - 1
      ? run()
      : chooseValue(cx, truthy(test), run, () => from(position + 1), at);
  };
  return from(0);
}

/** Rejects the launch unless an index is below a length. */
export function requireWithin(cx: Lowering, index: Expr, length: Expr, at: Span): void {
  if (cx.options.unchecked) return;
  cx.emit(
    when(
      not(op('within', [index, length], 'bool', at)),
      [{ ...fail(at, [index, length]), guard: 'needed' }],
      [],
      at,
    ),
  );
}

/** Where an element is in the store. */
export function positionIn(cx: Lowering, slice: Slice, given: Expr, at: Span): Expr {
  const index = cx.keep(given, 'index');
  requireWithin(cx, index, slice.length, at);
  return plus(
    slice.start,
    (slice.inner ?? []).reduce((a, b) => op('mul', [a, b], 'any', at), index),
  );
}

/** The brand of the rows with these axes inside them, in a block of equal rows. */
export function rowBrand(cx: Lowering, store: Backing, inner: Expr[]): Brand & Window {
  const tag = `${brandOf(cx, 'array', store).tag} with ${inner.length} axes`;
  const holder = { name: 'a row of an argument', many: true, outlives: true };
  return getOrInsert(cx.outside.brands, tag, (): Brand => ({
    kind: 'window',
    tag,
    find: () => store,
    inner,
    holder,
  }));
}

/** One of a block's equal rows, as a place. */
export function rowAt(cx: Lowering, { store, inner }: Slice, position: Expr): RecordValue {
  const [length, ...rest] = inner!;
  const brand = rowBrand(cx, store, rest);
  const row = windowOf(cx, brand, position, length);
  return { ...row, holder: brand.holder!, frozen: undefined, replaceable: true };
}

/** An inner array of an argument stays where it is, and takes the elements of the one that replaces it. */
export function replaceRow(
  cx: Lowering,
  row: RecordValue,
  source: Value,
  at: Span,
  swap?: Swap,
): void {
  if (source.kind === 'never') return;
  const isRow = (brand: Brand): boolean => row.brands!.includes(brand);
  // A helper may give back the row that it was given, or else an array of its own.
  if (isView(source) && source.brands.some(isRow) && !source.brands.every(isRow))
    return void dispatch(cx, source, at, (one, brand) => {
      if (!isRow(brand)) return (replaceRow(cx, row, one, at), VOID);
      const starts = [one, row].map((view) => numberOf(cx, view, START, at));
      return (cx.emit(when(op('ne', starts, 'bool', at), [fail(at, [], 'fixed')], [], at)), VOID);
    });
  const isMoved = isView(source) && source.brands.some(isRow);
  if (isMoved && swap === 'second') return;
  if (isMoved && !swap) {
    const fix = 'Swap two rows with `[m[i], m[j]] = [m[j], m[i]]`, or copy their elements.';
    throw problem(
      'unsupported-syntax',
      at,
      'Moving a row of an argument to another place in it',
      fix,
    );
  }
  const place = { ...row, replaceable: false };
  if (isMoved) swapRows(cx, place, at, () => callLibrary(cx, 'exchange', [place, source], at));
  else storeRow(cx, place, source, at, () => callLibrary(cx, 'replace', [place, source], at));
  // Whatever still refers to the old row would now see the new one.
  touch(cx, row, 'write', at, START);
  const holder = { name: 'a row' };
  cx.emit({ kind: 'object', event: 'create', holder, at });
  cx.emit({ kind: 'object', event: 'copy', pairs: [[holder, row.holder]], at });
}
