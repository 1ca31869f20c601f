// Calls the library of array methods, which is specialised as any helper is.
import { problem } from '../../diagnostics/reporter';
import { excerpt, lastDeclaration } from '../../frontend/library';
import { functionOf } from '../../frontend/syntax/index';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { literal, numberIn } from '../../ir/formulas';
import type { Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import { arrayLiteral } from '../objects/collections';
import { elementAt, indexable, optionsOf, sizeOf, sizeOfValue, storeOf } from '../objects/elements';
import { growable, push, wantSpareRoom, whileGrowable } from '../objects/growable';
import { iterated } from '../objects/iteration';
import { itemsOf, tupleOf } from '../objects/records';
import { asScalar, settled } from '../scalars';
import { valueOf } from '../specialise/expressions';
import { ABSENCE, isView, VOID, type Intrinsic, type Value } from '../values';
import { boundOf, capacityFor, sumOf } from './bounds';
import { elementTypeOf, MOST_UNROLLED } from './primitives';
import { LISTS, METHODS } from './source';

/** Methods that go by other names in the library. */
const RENAMED = new Map([
  ['push', 'append'],
  ['with', 'withElement'],
]);

/** By the place of the call. */
const parsed = new WeakMap<Span, Map<string, js.Func>>();

export function callLibrary(
  cx: Lowering,
  name: string,
  args: Value[],
  at: Span,
  capacity?: number,
): Value {
  const source = getOrInsert(
    getOrInsert(parsed, at, () => new Map<string, js.Func>()),
    name,
    () => functionOf(lastDeclaration(excerpt(LISTS, RENAMED.get(name) ?? name), at)),
  );
  // JavaScript lets any argument be left out.
  const all = source
    .code()
    .params.flatMap(({ rest }, i) => (rest ? args.slice(i) : (args[i] ?? VOID)));
  return cx.inline({
    callee: { kind: 'function', name, function: source },
    args: all,
    at,
    capacity,
  });
}

const ONLY_TYPED = /^(set|subarray)$/;
/** They treat a hole as any other element that is undefined. */
const BLIND_TO_HOLES = /^(at|entries|fill|find\w*|includes|keys|pop|push|values|with)$/;
/** These take their last arguments as one list, from this position on. */
const LIST_FROM: Record<string, number> = { push: 0, unshift: 0, splice: 2 };

function mayHaveHoles(cx: Lowering, list: Value): boolean {
  const keys = isView(list)
    ? list.brands.map((brand) => ('key' in brand ? brand.key : undefined))
    : [list.kind === 'array' || list.kind === 'collection' ? cx.made.keyOf(list) : undefined];
  return keys.some((key) => cx.made.sparse.has(key!));
}

/** A method's arguments. Those of `push` and its like may spread an array of any length. */
export function argumentsFor(cx: Lowering, name: string, { args, at }: js.Call): Value[] {
  const from = Object.hasOwn(LIST_FROM, name) ? LIST_FROM[name] : Infinity;
  if (from === Infinity) return valuesOf(cx, args);
  if (args.slice(0, from).some(({ kind }) => kind === 'spread'))
    throw problem(
      'unsupported-syntax',
      at,
      'A spread that gives the start or the count',
      'Write those out.',
    );
  const first = valuesOf(cx, args.slice(0, from)).map((value) => settled(cx, value));
  const omitted = [[0, 0], [Infinity]][name === 'splice' ? args.length : 2] ?? [];
  first.push(...omitted.map(literal));
  return [
    ...first,
    cx.apart(-1, () => listLiteral(cx, { kind: 'array', elements: args.slice(from), at })),
  ];
}

/** A device cannot tell a hole of an argument from `undefined`, so the launch looks for one. */
function forbidHoles(cx: Lowering, list: Value, at: Span): void {
  if (list.kind !== 'collection' && !isView(list)) return;
  for (const store of optionsOf(cx.aside(() => indexable(cx, list, at))[1]).map(storeOf))
    if (store.kind === 'collection' && store.columns.buffer && store.columns.members.has(ABSENCE))
      store.columns.buffer.record.isDense = true;
}

const DEEPEST = 8;

function flattened(cx: Lowering, list: Value, given: Value, at: Span, capacity?: number): Value {
  const depth = numberIn(asScalar(cx, given, at)) ?? NaN;
  if (!Number.isInteger(depth) || depth < 1 || depth > DEEPEST)
    throw problem(
      'unsupported-syntax',
      at,
      'This depth for `flat`',
      `Write a number from 1 to ${DEEPEST}.`,
    );
  return Array.from({ length: depth }).reduce<Value>(
    (outer, _, i) => cx.apart(i, () => callListMethod(cx, outer, 'flat', [], at, capacity)),
    list,
  );
}

export function callListMethod(
  cx: Lowering,
  list: Value,
  name: string,
  args: Value[],
  at: Span,
  capacity?: number,
): Value {
  if (!METHODS.includes(name))
    throw problem(
      'unsupported-syntax',
      at,
      `The method \`${name}\` of an array`,
      `Arrays have ${METHODS.join(', ')}.`,
    );
  if (ONLY_TYPED.test(name) && !elementTypeOf(cx, list, at))
    throw problem('type-mismatch', at, `a typed array, which has \`${name}\``, 'a plain array');
  if (name === 'flat' && args.length > 0) return flattened(cx, list, args[0], at, capacity);
  if (!BLIND_TO_HOLES.test(name) && !at.library) forbidHoles(cx, list, at);
  for (const [i, one] of (name === 'concat' ? [list, ...args] : [list]).entries())
    if (!BLIND_TO_HOLES.test(name) && mayHaveHoles(cx, one))
      cx.apart(-2 - i, () => callLibrary(cx, 'requireElements', [one], at));
  if (name === 'concat' && args.length !== 1)
    return (args.length === 0 ? [tupleOf(cx, [], at)] : args).reduce(
      (joined, other, i) => cx.apart(i, () => callLibrary(cx, name, [joined, other], at, capacity)),
      list,
    );
  if (Object.hasOwn(LIST_FROM, name))
    whileGrowable(cx, list, at, ({ store }) => wantSpareRoom(cx, store));
  const result = callLibrary(cx, name, [list, ...args], at, capacity);
  // A part of a row ends when the row is replaced.
  if (name !== 'subarray' || !isView(list) || !isView(result)) return result;
  return { ...result, holder: list.holder, reference: list.reference, frozen: list.frozen };
}

/** `Array.from`, and its like for typed arrays. */
export function listFrom(
  cx: Lowering,
  type: Value,
  [source = VOID, change = VOID]: Value[],
  at: Span,
  capacity?: number,
): Value {
  // A new `{ length }` holds its number in a variable, of which the build knows nothing.
  const isNew = source.kind === 'record' && source.holder.name === 'an object literal';
  const cell = isNew ? source.members.get('length') : undefined;
  const first =
    cell?.kind === 'variable' && !cx.assigned.includes(cell) && cx.firstValues.get(cell);
  const known = first ? (first.kind === 'const' ? [first] : [VOID, first]) : [];
  return callLibrary(cx, 'from', [type, source, change, ...known], at, capacity);
}

/** `Math.max(a, ...list)` and its like, for lists of any length. */
export function foldSpreads(cx: Lowering, join: Intrinsic, { args, at }: js.Call): Value[] {
  return args.flatMap((element, i) => {
    const list = element.kind === 'spread' && iterated(cx, valueOf(cx, element.list));
    if (!list) return settled(cx, valueOf(cx, element as js.Expr));
    const folded = (): Value[] => [cx.apart(i, () => callLibrary(cx, 'fold', [list, join], at))];
    // With no infinity to start from, whole numbers stay whole.
    const size = numberIn(sizeOfValue(cx, list, at));
    const items = size !== undefined && size <= MOST_UNROLLED ? spreadOut(cx, list, at)! : folded();
    return items.map((item) => settled(cx, item));
  });
}

/** The values of elements and spreads. Undefined for a spread whose length the build cannot tell. */
function spreadOut(cx: Lowering, list: Value, at: Span): Value[] | undefined {
  if (list.kind === 'record' && list.tuple) return itemsOf(cx, list, at);
  const opened = indexable(cx, list, at);
  const size = sizeOf(opened);
  if (size.kind !== 'const') return undefined;
  return Array.from({ length: size.value }, (_, i) => {
    cx.spend(at);
    return elementAt(cx, opened, constant(i, 'any'), at);
  });
}

/** Arguments. */
export function valuesOf(cx: Lowering, elements: js.Element[]): Value[] {
  return elements.flatMap((element) => {
    if (element.kind !== 'spread') return valueOf(cx, element);
    const { at } = element;
    const values = spreadOut(cx, iterated(cx, valueOf(cx, element.list)), at);
    if (values) return values;
    const what = 'A spread into a call, of an array whose length is not constant,';
    throw problem('unsupported-syntax', at, what, 'Use `reduce` or a loop.');
  });
}

export function listLiteral(
  cx: Lowering,
  { elements, capacity, at }: js.Expr & { kind: 'array' },
): Value {
  const parts = elements.map((element): Value[] | Value => {
    if (element.kind !== 'spread') return [valueOf(cx, element)];
    const list = iterated(cx, valueOf(cx, element.list));
    return spreadOut(cx, list, element.at) ?? list;
  });
  if (parts.every(Array.isArray))
    return arrayLiteral(cx, (parts as Value[][]).flat(), at, capacity);
  if (parts.length === 1) return callLibrary(cx, 'copy', [parts[0] as Value], at, capacity);
  const most = parts.map((part) =>
    Array.isArray(part) ? literal(part.length) : boundOf(cx, sizeOfValue(cx, part, at)),
  );
  const list = growable(cx, capacityFor(cx, sumOf(most), capacity, at), at);
  parts.forEach((part, i) => {
    if (Array.isArray(part)) for (const value of part) push(cx, list, value, at);
    else cx.apart(i, () => callLibrary(cx, 'append', [list, part], at));
  });
  return list;
}
