// Reading and assigning `list[index]`, whatever the list is.
import { problem } from '../../diagnostics/reporter';
import { isPrivate } from '../../frontend/classes';
import {
  block,
  constant,
  fail,
  isConst,
  jump,
  lengthOf,
  load,
  op,
  text,
  when,
} from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { numberIn } from '../../ir/formulas';
import type { Expr, Span } from '../../ir/nodes';
import { hasLoad } from '../../ir/walk';
import { asArray, elementOf } from '../arrays';
import type { Lowering } from '../context';
import { asTable } from '../inputs/tables';
import { holdsBooleans, hostElements, isHostValue } from '../region/host-values';
import { asScalar, present, settled, truthy } from '../scalars';
import {
  isHidden,
  isView,
  mayBeNarrowed,
  NEVER,
  VOID,
  type Backing,
  type Place,
  type RecordValue,
  type Swap,
  type Value,
} from '../values';
import { CONSTANT } from './cells';
import { isUniform, recordAt, tableOf } from './collections';
import { copyInto, setVariable } from './copies';
import { makeGrowable, pushOnto, wantSpareRoom } from './growable';
import { chooseValue, meet, type Arm } from './joins';
import { asRead } from './presence';
import { getMember, refer, setMember, tupleOf } from './records';
import { fillElement, isUndecided } from './rooms';
import {
  eitherOf,
  opened,
  positionIn,
  replaceRow,
  rowAt,
  type Slice,
  type Switched,
} from './slices';

export type Indexable = Backing | RecordValue | Slice | Switched;

export const optionsOf = (list: Indexable): Indexable[] =>
  list.kind === 'switched' ? list.options.map(([, option]) => option) : [list];

export const storeOf = <List extends Indexable>(list: List | Slice): List | Backing =>
  list.kind === 'slice' ? list.store : list;

export const startOf = (list: Indexable): Expr =>
  list.kind === 'slice' ? list.start : constant(0, 'any');

/** Readies a value for an index that is not known at build time. If `keyed`, any object will do. */
export function indexable(cx: Lowering, given: Value, at: Span, keyed = false): Indexable {
  const value = asTable(cx, given, at);
  if (value.kind === 'collection') return value;
  if (isHostValue(cx, value)) return hostElements(cx, value);
  const held: Value = mayBeNarrowed(value) ? { kind: 'void', absent: at } : value;
  if (present(cx, held).kind === 'never') return tupleOf(cx, [], at);
  if (isView(value)) return opened(cx, value, at) ?? tupleOf(cx, [], at);
  if (value.kind === 'record' && keyed && !value.tuple) return value;
  if (value.kind !== 'record' || !value.tuple) return asArray(value, at);
  if (!isUniform(value) || cx.setting.interprets) return value;
  if (value.frozen === CONSTANT && !value.element) return tableOf(cx, value, at) as Indexable;
  if (value.literal) cx.decisions.holdLiteral(value.key, 'array');
  return value;
}

export const isList = (value: Value): boolean =>
  value.kind === 'array' ||
  value.kind === 'collection' ||
  isView(value) ||
  (value.kind === 'record' && !!value.tuple);

export const namesIn = (record: RecordValue): string[] =>
  [...record.members.keys()].filter((name) => !isHidden(name, record));

export function sizeOf(list: Indexable): Expr {
  if (list.kind === 'record') return constant(namesIn(list).length, 'any');
  if (list.kind === 'collection' || list.kind === 'slice') return list.length;
  if (list.kind === 'switched')
    return list.options
      .map(([, option]) => sizeOf(option))
      .reduceRight((rest, size, i) =>
        sameExpression(size, rest)
          ? size
          : op('select', [truthy(list.options[i][0]), size, rest], 'any'),
      );
  list.growthVisible = list.literal;
  return lengthOf(list);
}

/** The length of any list. A tuple stays one. */
export const sizeOfValue = (cx: Lowering, value: Value, at: Span): Expr =>
  sizeOf(value.kind === 'record' && value.tuple ? value : indexable(cx, value, at));

/** Runs `action` for the member of a tuple or an object that an index picks, and gives its value. */
export function forElement(
  cx: Lowering,
  tuple: RecordValue,
  given: Expr,
  at: Span,
  action: (name: string) => Value,
): Value {
  const index = cx.keep(given, 'index');
  const label = { name: 'element' };
  const names = namesIn(tuple).filter((name) => !(tuple.brands && isPrivate(name)));
  const keyOf = (name: string): Expr =>
    String(Number(name)) === name ? constant(Number(name), 'any') : text(name);
  const arms = names.map((name): Arm => {
    cx.spend(at);
    const [statements, value] = cx.aside(() => action(name));
    return { statements, value, at };
  });
  const result = meet(cx, [...arms, { statements: [], value: NEVER, at }], 'element', at);
  const tests = arms.map(({ statements }, i) =>
    when(op('eq', [index, keyOf(names[i])], 'bool', at), [...statements, jump(label)], [], at),
  );
  cx.emit(
    block(
      label,
      [...tests, tuple.tuple ? fail(at, [index, sizeOf(tuple)]) : fail(at, [], 'absent')],
      at,
    ),
  );
  return result;
}

export function elementAt(cx: Lowering, list: Indexable, index: Expr, at: Span): Value {
  switch (list.kind) {
    case 'array':
      return list.annotation === 'boolean' || holdsBooleans(cx, list)
        ? truthy(elementOf(list, index, at))
        : elementOf(list, index, at);
    case 'collection':
      return asRead(refer(cx, recordAt(cx, list, index), at));
    case 'slice': {
      const position = positionIn(cx, list, index, at);
      return list.inner?.length
        ? refer(cx, rowAt(cx, list, position), at)
        : elementAt(cx, list.store, position, at);
    }
    case 'switched': {
      const kept = cx.keep(index, 'index');
      const holdsObjects = list.options.some(([, option]) => storeOf(option).kind === 'collection');
      return eitherOf(cx, list, at, (option) => {
        if (!holdsObjects || !isUndecided(cx, storeOf(option)))
          return elementAt(cx, option, kept, at);
        cx.emit(fail(at, [kept, constant(0, 'any')]));
        return NEVER;
      });
    }
    default:
      return forElement(cx, list, index, at, (name) => getMember(cx, list, name, at));
  }
}

export const placeOf = (
  get: () => Value,
  set: (value: Value, swap?: Swap) => void,
  at: Span,
): Place => ({
  kind: 'place',
  at,
  get,
  set,
});

export function setPlace(cx: Lowering, place: Place, value: Value, swap?: Swap): void {
  const { at } = place;
  if ('set' in place) return place.set(value, swap);
  if ('variable' in place) return setVariable(cx, place.variable, value, at);
  if (place.array.source)
    return cx.setting.region!.objects.assign(cx, place.array, place.index, value, at);
  return cx.emit({
    kind: 'store',
    array: place.array,
    index: place.index,
    value: asScalar(cx, value, at),
    guarded: true,
    at,
  });
}

/** Whether a store is plainly the first past the end of a literal, as in `for (let k = 2; ...) fib[k] = ...`. */
function isAppended(cx: Lowering, list: Indexable, key: Expr): boolean {
  const isLiteral =
    list.kind === 'record'
      ? list.tuple && list.born
      : list.kind === 'array'
        ? list.literal
        : list.kind === 'collection' && !list.columns.holder.outlives;
  const first = key.kind === 'read' ? cx.firstValues.get(key.variable) : key;
  const isCountedUp =
    key.kind === 'const' || (key.kind === 'read' && !cx.assigned.includes(key.variable));
  const length =
    list.kind === 'record'
      ? namesIn(list).length
      : list.kind === 'switched'
        ? NaN
        : numberIn(list.length ?? key);
  return !!isLiteral && !!first && isCountedUp && isConst(first, length!);
}

export function elementPlace(cx: Lowering, list: Indexable, key: Expr, at: Span): Place {
  const frozen =
    list.kind === 'array'
      ? list.space === 'constant' && CONSTANT
      : list.kind !== 'switched' && list.frozen;
  if (frozen) throw problem('read-only', at, cx.reporter.text(at), frozen);
  if (isAppended(cx, list, key)) makeGrowable(cx, list as Value, at);
  if (list.kind === 'array') return { kind: 'place', array: list, index: key, at };
  if (list.kind === 'collection') {
    const record = recordAt(cx, list, key);
    const isRow = isView(record) && !!list.columns.buffer;
    return placeOf(
      () => asRead(refer(cx, record, at)),
      (value, swap) =>
        isRow ? replaceRow(cx, record, value, at, swap) : copyInto(cx, record, value, at),
      at,
    );
  }
  if (list.kind === 'slice' && !list.growable && !list.inner?.length)
    return elementPlace(cx, list.store, positionIn(cx, list, key, at), at);
  const index = cx.keep(key, 'index');
  const setIn = (option: Indexable, value: Value): Value => (
    setPlace(cx, elementPlace(cx, option, index, at), value),
    VOID
  );
  const set = (given: Value, swap?: Swap): void => {
    const value = settled(cx, given);
    if (list.kind === 'switched') eitherOf(cx, list, at, (option) => setIn(option, value));
    else if (list.kind === 'slice' && !list.growable)
      replaceRow(cx, rowAt(cx, list, positionIn(cx, list, index, at)), value, at, swap);
    else if (list.kind === 'slice') {
      if (list.store.kind === 'collection' || list.store.literal) wantSpareRoom(cx, list.store);
      const [adding] = cx.aside(() => pushOnto(cx, list.growable!, value, at));
      const [replacing] = cx.aside(() =>
        fillElement(cx, list.store, positionIn(cx, list, index, at), value, at),
      );
      cx.emit(when(op('eq', [index, list.length], 'bool', at), adding, replacing, at));
    } else if (list.tuple && list.members.size === 0) makeGrowable(cx, list, at);
    else forElement(cx, list, index, at, (name) => (setMember(cx, list, name, value, at), VOID));
  };
  return placeOf(() => elementAt(cx, list, index, at), set, at);
}

/** `list[index] ?? fallback`. */
export function elementOr(
  cx: Lowering,
  list: Indexable,
  given: Expr,
  fallback: () => Value,
  at: Span,
  finish = (value: Value): Value => value,
): Value {
  const repeats = list.kind === 'array' && !hasLoad(given);
  const index = repeats ? given : cx.keep(given, 'index');
  const inside = op('within', [index, sizeOf(list)], 'bool', at);
  const isPlain =
    list.kind === 'array' && list.annotation !== 'boolean' && !holdsBooleans(cx, list);
  const element = (): Value =>
    finish(isPlain ? load(list, index, false, at) : elementAt(cx, list, index, at));
  return chooseValue(cx, inside, element, fallback, at);
}
