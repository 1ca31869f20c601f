// What the library of array methods cannot say in its own language.
import type { ElementType } from '@superstep/runtime';
import { problem } from '../../diagnostics/reporter';
import { bool, constant, fail, op, when } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import { elementType, elementTypeLike } from '../arrays';
import type { Lowering } from '../context';
import { repeat } from '../loops';
import { brandOf, dispatch } from '../objects/brands';
import { noteShuffle } from '../objects/cells';
import { arrayLiteral } from '../objects/collections';
import {
  elementAt,
  indexable,
  isList,
  optionsOf,
  sizeOf,
  startOf,
  storeOf,
  type Indexable,
} from '../objects/elements';
import { failIfOver, growable, push, whileGrowable } from '../objects/growable';
import { formAt } from '../objects/literals';
import { codeOf, isNothing } from '../objects/presence';
import { setMember, tupleOf } from '../objects/records';
import { fillElement, newRoom, plus, type Room } from '../objects/rooms';
import { requireWithin, windowOf, type Slice } from '../objects/slices';
import { hostElementType } from '../region/host-calls';
import { asScalar, settled, truthy } from '../scalars';
import {
  ABSENCE,
  isView,
  VOID,
  type Backing,
  type Brand,
  type FunctionValue,
  type RecordValue,
  type Signature,
  type Value,
} from '../values';
import { bounded, boundOf, capacityFor, leastOf, numberOfBound, USUAL_CAPACITY } from './bounds';

/** Up to this length an array literal is gone through at build time. */
export const MOST_UNROLLED = 32;
/** An array stays in registers only if all its indexes are constants. */
const MOST_UNROLLED_FILL = 256;

const ZERO = constant(0, 'any');

function typeOfList(list: Indexable, at: Span): ElementType | undefined {
  const store = storeOf(list);
  const isTyped =
    store.kind === 'array' &&
    !store.literal &&
    !store.annotation &&
    !(list.kind === 'slice' && list.inner?.length);
  return isTyped ? elementTypeLike(store, at) : undefined;
}

const typesOf = (cx: Lowering, list: Value, at: Span): (ElementType | undefined)[] =>
  optionsOf(cx.aside(() => indexable(cx, list, at))[1]).map((one) => typeOfList(one, at));

/** Undefined for a plain array. A class of typed arrays stands for itself. */
export function elementTypeOf(cx: Lowering, like: Value, at: Span): ElementType | undefined {
  if (like.kind === 'intrinsic') return like.name === 'Array' ? undefined : elementType(like, at);
  const ofHost = cx.setting.region && cx.aside(() => hostElementType(cx, like, at))[1];
  if (ofHost) return ofHost;
  return like.kind === 'array' || isView(like) ? typesOf(cx, like, at)[0] : undefined;
}

/** Whether all that a record may stand for are arrays of one class. */
export const isOfOneKind = (cx: Lowering, view: RecordValue, at: Span): boolean =>
  view.brands!.every((brand) => 'find' in brand) && new Set(typesOf(cx, view, at)).size === 1;

/** A private array with room for a length that may vary. */
export function roomFor(
  cx: Lowering,
  given: Expr,
  capacity: number,
  at: Span,
  type?: ElementType,
): Room & { length: Expr } {
  if (given.kind === 'const' && given.value > 0)
    return { ...newRoom(cx, { capacity: given.value, length: 'fixed', type, at }), length: given };
  const room = newRoom(cx, { capacity, length: 'varying', type, at });
  const wanted = cx.keep(given, 'wanted');
  cx.emit(failIfOver(wanted, room.capacity, at));
  const fitting = op('min', [wanted, constant(room.capacity, 'any')], 'any', at);
  requireWithin(cx, fitting, constant(room.capacity + 1, 'any'), at);
  // After a failure too, loops over it must stay short.
  const whole = op('max', [op('bitOr', [fitting, ZERO], 'any', at), ZERO], 'any', at);
  // In a loop a failure ends the thread, and a row that is made from this array needs the plain length.
  const length = bounded(cx, cx.setting.region ? wanted : whole, constant(room.capacity, 'any'));
  const array = windowOf(cx, brandOf(cx, 'window', room.store), room.start, length);
  return { ...room, length, array };
}

/** `$make(like, length, element, ...bounds)` gives a new array of the same kind as `like`. */
function make(cx: Lowering, [like, count, element, ...bounds]: Value[], at: Span): Value {
  const type = elementTypeOf(cx, like, at);
  const length = asScalar(cx, count, at);
  const valueAt = (index: Expr): Value =>
    cx.inline({ callee: element as FunctionValue, args: [index], at });
  const form = type ? undefined : formAt(cx, at);
  const most = cx.setting.interprets ? Infinity : !form || form === 'tuple' ? MOST_UNROLLED : 0;
  const bound = leastOf([length, ...bounds].map((one) => boundOf(cx, asScalar(cx, one, at))));
  if (!type && length.kind === 'const' && length.value <= most && form !== 'growable') {
    const values = Array.from({ length: length.value }, (_, i) =>
      cx.apart(i, () => settled(cx, valueAt(constant(i, 'any')))),
    );
    return arrayLiteral(cx, values, at);
  }
  if (form === 'growable') {
    const list = growable(cx, capacityFor(cx, bound, undefined, at), at);
    repeat(cx, cx.keep(length), at, false, (index) => push(cx, list, valueAt(index), at));
    return list;
  }
  const room = roomFor(cx, length, capacityFor(cx, bound, undefined, at), at, type);
  const isFill = (element as FunctionValue).function.code().params.length === 0;
  const longest = isFill ? MOST_UNROLLED_FILL : MOST_UNROLLED;
  const isShort = room.length.kind === 'const' && room.length.value <= longest;
  repeat(cx, room.length, at, isShort, (index) =>
    fillElement(cx, room.store, plus(room.start, index), valueAt(index), at, false),
  );
  return room.array;
}

function part(cx: Lowering, [whole, ...numbers]: Value[], at: Span): Value {
  const [from, length, gap] = numbers.map((number) => asScalar(cx, number, at));
  function partOf(given: Value): Value {
    const list = indexable(cx, given, at) as Backing | Slice;
    const store = storeOf(list) as Backing;
    const start = list.kind === 'slice' ? plus(list.start, from) : from;
    const bound = leastOf([boundOf(cx, gap), boundOf(cx, sizeOf(list))]);
    const own = isView(given) && given.brands[0].kind === 'window' && given.brands[0];
    return windowOf(cx, own || brandOf(cx, 'window', store), start, bounded(cx, length, bound));
  }
  return isView(whole) ? dispatch(cx, whole, at, partOf) : partOf(whole);
}

/** How far each array that `source` may be starts before `list`, with its test, if they share a store. */
function leads(cx: Lowering, [list, source]: Value[], at: Span): [Expr, Expr][] {
  if (source.kind === 'record' && source.tuple) return [];
  const [own, other] = [list, source].map((one): [Expr, Indexable][] => {
    const found = indexable(cx, one, at);
    return found.kind === 'switched' ? found.options : [[bool(true), found]];
  });
  return own.flatMap(([isOwn, target]) =>
    other
      .filter(([, option]) => storeOf(option) === storeOf(target))
      .map(([test, option]): [Expr, Expr] => [
        op('and', [truthy(isOwn), truthy(test)], 'bool', at),
        op('sub', [startOf(target), startOf(option)], 'any', at),
      ]),
  );
}

const grows = (brand: Brand): boolean => {
  const found = 'find' in brand && brand.find();
  return !!found && (found.kind === 'growable' || (found.kind === 'pool' && !!found.counts));
};

const PRIMITIVES: Record<string, Signature['lower']> = {
  $make: make,
  $holes(cx, [count], at) {
    cx.made.sparse.add(cx.keyOf(at));
    const length = asScalar(cx, count, at);
    const room = roomFor(cx, length, capacityFor(cx, boundOf(cx, length), undefined, at), at);
    repeat(cx, room.length, at, false, (index) =>
      fillElement(cx, room.store, plus(room.start, index), VOID, at),
    );
    return room.array;
  },
  $requireElement(cx, [item], at) {
    if (item.kind !== 'record') return VOID;
    const isHole = isNothing(cx, item, at, codeOf({ kind: 'void' }));
    cx.emit(when(isHole, [fail(at, [], 'hole')], [], at));
    return VOID;
  },
  $isUndefined: (cx, [item], at) =>
    item.kind === 'void' || (item.kind === 'record' && item.members.has(ABSENCE))
      ? isNothing(cx, item, at, codeOf({ kind: 'void' }))
      : bool(false),
  $isShort: (cx, [length], at) =>
    bool(numberOfBound(boundOf(cx, asScalar(cx, length, at))) <= USUAL_CAPACITY),
  $shuffle(cx, [list, isDone], at) {
    const first = (): Value => elementAt(cx, indexable(cx, list, at), constant(0, 'any'), at);
    noteShuffle(cx, first, !!isDone, at);
    return VOID;
  },
  $part: part,
  $isList: (_, [value]) => bool(isList(value)),
  $grows: (_, [list]) => bool(isView(list) && list.brands.some(grows)),
  $growing(cx, [list], at) {
    if (!cx.setting.interprets) whileGrowable(cx, list, at, () => {});
    return VOID;
  },
  $growable(cx, [like, length], at) {
    if (cx.setting.interprets) return tupleOf(cx, [], at);
    const capacity = capacityFor(
      cx,
      length && boundOf(cx, asScalar(cx, length, at)),
      undefined,
      at,
    );
    return growable(cx, capacity, at, elementTypeOf(cx, like, at));
  },
  $push(cx, [list, value], at) {
    if (cx.setting.interprets && list.kind === 'record')
      setMember(cx, list, String(list.members.size), value, at);
    else push(cx, list, value, at);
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
