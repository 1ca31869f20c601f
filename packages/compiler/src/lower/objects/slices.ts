// A stretch of an array: a subarray, a row of an argument, or what a growable array holds.
//
//   m[y][x]        if (!within(x, m[y].length)) fail; pool[m[y].start + x]
import { problem } from '../../diagnostics/reporter';
import { constant, fail, isConst, not, op, read, when } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import { callLibrary } from '../lists/methods';
import { truthy } from '../scalars';
import {
  isView,
  LENGTH,
  START,
  type Backing,
  type Brand,
  type Growable,
  type RecordValue,
  type Value,
  type Window,
} from '../values';
import { branded, brandOf, hasBrand, numberOf } from './brands';
import { touch } from './cells';
import { chooseValue } from './joins';
import { requireObject } from './presence';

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

const plus = (a: Expr, b: Expr): Expr => (isConst(a, 0) ? b : op('add', [a, b], 'any', b.at));

export const windowOf = (cx: Lowering, brand: Brand, start: Expr, length: Expr): RecordValue =>
  branded(brand, { [START]: cx.keep(start, 'start'), [LENGTH]: cx.keep(length, 'length') });

/** The array that a record stands for, as it is now. Undefined if there can be none yet. */
export function opened(
  cx: Lowering,
  view: RecordValue,
  at: Span,
): Backing | Slice | Switched | undefined {
  requireObject(cx, view, at);
  touch(cx, view, 'read', at, START);
  const number = (name: string): Expr => cx.keep(numberOf(cx, view, name, at), name.slice(2));
  const options = view.brands!.flatMap((brand): Switched['options'] => {
    const found = 'find' in brand && brand.find();
    if (!found) return [];
    const test = cx.keep(hasBrand(cx, view, brand, at), 'is_chosen');
    if (found.kind === 'growable')
      return [
        [
          test,
          {
            kind: 'slice',
            store: found.store,
            start: ZERO,
            length: read(found.count, at),
            growable: found,
          },
        ],
      ];
    if (brand.kind !== 'window') return [[test, found]];
    const { inner, holder, frozen } = brand;
    return [
      [
        test,
        {
          kind: 'slice',
          store: found,
          start: number(START),
          length: number(LENGTH),
          inner,
          holder,
          frozen,
        },
      ],
    ];
  });
  return options.length > 1 ? { kind: 'switched', options } : options[0]?.[1];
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
export function rowBrand(cx: Lowering, store: Backing, inner: Expr[]): Brand {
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
  const brand = rowBrand(cx, store, rest) as Brand & Window;
  const row = windowOf(cx, brand, position, length);
  return { ...row, holder: brand.holder!, frozen: undefined, replaceable: true };
}

/** An inner array of an argument stays where it is, and takes the elements of the one that replaces it. */
export function replaceRow(cx: Lowering, row: RecordValue, source: Value, at: Span): void {
  if (source.kind === 'never') return;
  if (isView(source) && source.brands.some((brand) => row.brands!.includes(brand))) {
    const fix = 'Swap or copy their elements.';
    throw problem(
      'unsupported-syntax',
      at,
      'Moving a row of an argument to another place in it',
      fix,
    );
  }
  callLibrary(cx, 'replace', [{ ...row, replaceable: false }, source], at);
  // Whatever still refers to the old row would now see the new one.
  touch(cx, row, 'write', at, START);
  cx.emit({ kind: 'object', event: 'copy', pairs: [[{ name: 'a row' }, row.holder]], at });
}
