// Calls the library of array methods, which is specialised as any helper is.
import { problem } from '../../diagnostics/reporter';
import { excerpt, lastDeclaration } from '../../frontend/library';
import { functionOf } from '../../frontend/syntax/index';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import { wholeArray } from '../objects/brands';
import { arrayLiteral } from '../objects/collections';
import { elementAt, indexable, sizeOf, sizeOfValue } from '../objects/elements';
import { growable, push } from '../objects/growable';
import { iterated } from '../objects/iteration';
import { itemsOf } from '../objects/records';
import { valueOf } from '../specialise/expressions';
import { VOID, type Value } from '../values';
import { boundOf, capacityFor } from './bounds';
import { elementTypeOf } from './primitives';
import { LISTS, METHODS } from './source';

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
    () => functionOf(lastDeclaration(excerpt(LISTS, name), at)),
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

const ONLY_TYPED = new Set(['set', 'subarray']);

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
  if (ONLY_TYPED.has(name) && !elementTypeOf(cx, list, at))
    throw problem('type-mismatch', at, `a typed array, which has \`${name}\``, 'a plain array');
  if (name === 'concat' && args.length !== 1)
    throw problem('argument-count', at, name, 1, args.length);
  return callLibrary(cx, name, [list, ...args], at, capacity);
}

/** `Array.from`, and its like for typed arrays. */
export function listFrom(
  cx: Lowering,
  type: Value,
  [source = VOID, change = VOID]: Value[],
  at: Span,
  capacity?: number,
): Value {
  return callLibrary(cx, 'from', [type, source, change], at, capacity);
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
  const most = parts.map((part) =>
    Array.isArray(part) ? part.length : boundOf(cx, sizeOfValue(cx, part, at)),
  );
  const list = growable(
    cx,
    capacityFor(
      cx,
      most.reduce((a, b) => a + b),
      capacity,
      at,
    ),
    at,
  );
  parts.forEach((part, i) => {
    if (Array.isArray(part)) for (const value of part) push(cx, list, value, at);
    else cx.apart(i, () => callLibrary(cx, 'append', [wholeArray(cx, list), part], at));
  });
  return wholeArray(cx, list);
}
