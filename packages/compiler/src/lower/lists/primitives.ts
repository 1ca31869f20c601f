// What the library of array methods cannot say in its own language.
import type { ElementType } from '@superstep/runtime';
import { problem } from '../../diagnostics/reporter';
import { bool, constant, fail, op, when } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import { elementType, elementTypeLike } from '../arrays';
import type { Lowering } from '../context';
import { repeat } from '../loops';
import { brandOf, wholeArray } from '../objects/brands';
import { arrayLiteral } from '../objects/collections';
import { indexable, isList, sizeOf, type Indexable } from '../objects/elements';
import {
  asGrowable,
  declareStore,
  failIfOver,
  fillElement,
  growable,
  push,
  USUAL_CAPACITY,
} from '../objects/growable';
import { setMember, tupleOf } from '../objects/records';
import { requireWithin, windowOf, type Slice } from '../objects/slices';
import { asScalar, settled, truthy } from '../scalars';
import {
  isView,
  VOID,
  type Backing,
  type FunctionValue,
  type Signature,
  type Value,
} from '../values';
import { bounded, boundOf, capacityFor } from './bounds';

/** Up to this length an array literal is gone through at build time. */
export const MOST_UNROLLED = 32;
const MOST_COPIED = 1024;

const ZERO = constant(0, 'any');

const optionsOf = (list: Indexable): Indexable[] =>
  list.kind === 'switched' ? list.options.map(([, option]) => option) : [list];

const storeOf = (list: Indexable): Indexable => (list.kind === 'slice' ? list.store : list);

/** Undefined for a plain array. A class of typed arrays stands for itself. */
export function elementTypeOf(cx: Lowering, like: Value, at: Span): ElementType | undefined {
  if (like.kind === 'intrinsic') return like.name === 'Array' ? undefined : elementType(like, at);
  if (like.kind !== 'array' && !isView(like)) return undefined;
  const [list] = optionsOf(indexable(cx, like, at));
  const store = storeOf(list);
  const isTyped =
    store.kind === 'array' &&
    !store.literal &&
    !store.annotation &&
    !(list.kind === 'slice' && list.inner?.length);
  return isTyped ? elementTypeLike(store, at) : undefined;
}

/** A private array with room for a length that may vary. Gives its store, and the array itself. */
export function roomFor(
  cx: Lowering,
  given: Expr,
  capacity: number,
  at: Span,
  type?: ElementType,
  zeroed = false,
): [Backing, Expr, Value] {
  if (given.kind === 'const' && given.value > 0) {
    const store = declareStore(cx, given.value, at, type, zeroed);
    if (store.kind === 'array' && !type) cx.keys.set(store, cx.keyOf(at));
    return [store, given, store];
  }
  const store = declareStore(cx, capacity, at, type, zeroed);
  const wanted = cx.keep(given, 'wanted');
  cx.emit(failIfOver(wanted, store.length!, at));
  const fitting = op('min', [wanted, store.length!], 'any', at);
  requireWithin(cx, fitting, constant(capacity + 1, 'any'), at);
  // After a failure too, loops over it must stay short.
  const whole = op('max', [op('bitOr', [fitting, ZERO], 'any', at), ZERO], 'any', at);
  const length = bounded(cx, whole, capacity);
  return [store, length, windowOf(cx, brandOf(cx, 'window', store), ZERO, length)];
}

/** `$make(like, length, element, ...bounds)` gives a new array of the same kind as `like`. */
function make(cx: Lowering, [like, count, element, ...bounds]: Value[], at: Span): Value {
  const type = elementTypeOf(cx, like, at);
  const length = asScalar(cx, count, at);
  const valueAt = (index: Expr): Value =>
    cx.inline({ callee: element as FunctionValue, args: [index], at });
  const form = type ? undefined : cx.decisions.form(cx.keyOf(at));
  const most = cx.setting.interprets ? Infinity : form === 'tuple' ? MOST_COPIED : MOST_UNROLLED;
  const bound = Math.min(...[length, ...bounds].map((one) => boundOf(cx, asScalar(cx, one, at))));
  if (!type && length.kind === 'const' && length.value <= most) {
    const values = Array.from({ length: length.value }, (_, i) =>
      cx.apart(i, () => settled(cx, valueAt(constant(i, 'any')))),
    );
    return arrayLiteral(
      cx,
      values,
      at,
      form === 'growable' ? capacityFor(cx, Infinity, undefined, at) : undefined,
    );
  }
  if (form === 'growable') {
    const list = growable(cx, capacityFor(cx, Math.max(bound, USUAL_CAPACITY), undefined, at), at);
    repeat(cx, cx.keep(length), at, false, (index) => push(cx, list, valueAt(index), at));
    return wholeArray(cx, list);
  }
  const [store, size, array] = roomFor(cx, length, capacityFor(cx, bound, undefined, at), at, type);
  const isShort = size.kind === 'const' && size.value <= MOST_UNROLLED;
  repeat(cx, size, at, isShort, (index) => fillElement(cx, store, index, valueAt(index), at));
  return array;
}

function part(cx: Lowering, [given, ...numbers]: Value[], at: Span): Value {
  const [from, length, gap] = numbers.map((number) => asScalar(cx, number, at));
  const list = indexable(cx, given, at) as Backing | Slice;
  const store = storeOf(list) as Backing;
  const start = list.kind === 'slice' ? op('add', [list.start, from], 'any', at) : from;
  const bound = Math.min(boundOf(cx, gap), boundOf(cx, sizeOf(list)));
  const own = isView(given) && given.brands[0].kind === 'window' && given.brands[0];
  return windowOf(cx, own || brandOf(cx, 'window', store), start, bounded(cx, length, bound));
}

/** How far each array that `source` may be starts before `list`, with its test, if they share a store. */
function leads(cx: Lowering, [list, source]: Value[], at: Span): [Expr, Expr][] {
  if (source.kind === 'record' && source.tuple) return [];
  const [own, other] = [list, source].map((one) => indexable(cx, one, at));
  const startOf = (one: Indexable): Expr => (one.kind === 'slice' ? one.start : ZERO);
  const options: [Expr, Indexable][] =
    other.kind === 'switched' ? other.options : [[bool(true), other]];
  return options
    .filter(([, option]) => storeOf(option) === storeOf(own))
    .map(([test, option]) => [truthy(test), op('sub', [startOf(own), startOf(option)], 'any', at)]);
}

const PRIMITIVES: Record<string, Signature['lower']> = {
  $make: make,
  $part: part,
  $isList: (_, [value]) => bool(isList(value)),
  $grows: (_, [list]) =>
    bool(
      isView(list) &&
        list.brands.some((brand) => 'find' in brand && brand.find()?.kind === 'growable'),
    ),
  $growing(cx, [list], at) {
    if (!cx.setting.interprets) asGrowable(cx, list, at);
    return VOID;
  },
  $growable(cx, [like, length], at) {
    if (cx.setting.interprets) return tupleOf(cx, [], at);
    const capacity = capacityFor(cx, boundOf(cx, asScalar(cx, length, at)), undefined, at);
    return wholeArray(cx, growable(cx, capacity, at, elementTypeOf(cx, like, at)));
  },
  $push(cx, [list, value], at) {
    if (cx.setting.interprets && list.kind === 'record')
      setMember(cx, list, String(list.members.size), value, at);
    else push(cx, asGrowable(cx, list, at), value, at);
    return VOID;
  },
  $inside(cx, [given, length], at) {
    const index = cx.keep(asScalar(cx, given, at), 'index');
    requireWithin(cx, index, asScalar(cx, length, at), at);
    return index;
  },
  $requireLength(cx, values, at) {
    const [wanted, given] = values.map((value) => asScalar(cx, value, at));
    // A fault's index is never below its length.
    cx.emit(
      when(op('ne', [given, wanted], 'bool', at), [fail(at, [wanted, wanted], 'length')], [], at),
    );
    return VOID;
  },
  $mayOverlap: (cx, args, at) => bool(leads(cx, args, at).length > 0),
  $lead: (cx, args, at) =>
    leads(cx, args, at).reduce(
      (rest: Expr, [test, lead]) => op('select', [test, lead, rest], 'any', at),
      ZERO,
    ),
  $sortsFloats(cx, [list], at) {
    const type = elementTypeOf(cx, list, at);
    if (type) return bool(type[0] === 'f');
    const fix =
      'JavaScript then sorts numbers as text, so that 10 comes before 9. Write sort((a, b) => a - b).';
    throw problem('unsupported-syntax', at, 'Sorting a plain array with no function', fix);
  },
};

export const listPrimitive = (name: string): Value | undefined =>
  Object.hasOwn(PRIMITIVES, name)
    ? { kind: 'intrinsic', name, signature: { lower: PRIMITIVES[name] } }
    : undefined;
