// Reading `list[index]`, whatever the list is.
import { block, constant, fail, jump, lengthOf, load, op, text, when } from '../../ir/build';
import type { ArrayVariable, Expr, Span } from '../../ir/nodes';
import { hasLoad } from '../../ir/walk';
import { asArray, elementOf } from '../arrays';
import type { Lowering } from '../context';
import { hostElements, isHostValue } from '../region/host-values';
import { present } from '../scalars';
import { isHidden, NEVER, type Collection, type RecordValue, type Value } from '../values';
import { CONSTANT } from './cells';
import { isUniform, recordAt, tableOf } from './collections';
import { chooseValue, meet, type Arm } from './joins';
import { getMember, refer, tupleOf } from './records';

export type Indexable = ArrayVariable | Collection | RecordValue;

/** Readies a value for an index that is not known at build time. If `keyed`, any object will do. */
export function indexable(cx: Lowering, value: Value, at: Span, keyed = false): Indexable {
  if (value.kind === 'collection') return value;
  if (isHostValue(cx, value)) return hostElements(cx, value);
  if (present(cx, value).kind === 'never') return tupleOf(cx, [], at);
  if (value.kind === 'record' && keyed && !value.tuple) return value;
  if (value.kind !== 'record' || !value.tuple) return asArray(value, at);
  if (!isUniform(value)) return value;
  if (value.frozen === CONSTANT && !value.element) return tableOf(cx, value, at) as Indexable;
  if (value.literal) cx.decisions.holdLiteral(value.key, 'array');
  return value;
}

export function sizeOf(list: Indexable): Expr {
  if (list.kind === 'record') return constant(list.members.size, 'any');
  if (list.kind === 'collection') return list.length;
  list.growthVisible = list.literal;
  return lengthOf(list);
}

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
  const names = [...tuple.members.keys()].filter((name) => !isHidden(name, tuple));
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
  if (list.kind === 'array') return elementOf(list, index, at);
  if (list.kind === 'collection') return refer(cx, recordAt(cx, list, index), at);
  return forElement(cx, list, index, at, (name) => getMember(cx, list, name, at));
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
  const element = (): Value =>
    finish(list.kind === 'array' ? load(list, index, false, at) : elementAt(cx, list, index, at));
  return chooseValue(cx, inside, element, fallback, at);
}
