// Specialises the expressions of the dynamic IR. What is known at build time folds away.
import { problem } from '../../diagnostics/reporter';
import { bool, builtin, constant, not, op, read } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import { isComparison, type OpName } from '../../ir/ops';
import { elementOf } from '../arrays';
import { intrinsicMember } from '../builtins/intrinsics';
import { memberSource } from '../captures';
import type { Lowering } from '../context';
import { arrayLiteral } from '../objects/collections';
import { elementAt, elementOr, indexable, sizeOf } from '../objects/elements';
import { iterated } from '../objects/iteration';
import { chooseValue } from '../objects/joins';
import { codeOf, isNothing, isTruthy, sameObject } from '../objects/presence';
import {
  addMembers,
  getMember,
  itemsOf,
  maybeAbsent,
  newRecord,
  tupleOf,
} from '../objects/records';
import {
  hostMember,
  hostNumber,
  isHostValue,
  looseEquality,
  pinned,
  refuseCopy,
} from '../region/host-values';
import { asScalar, PLACEHOLDER, power, present, toNumber, truthy } from '../scalars';
import { ABSENCE, describe, NEVER, VOID, type Place, type Value } from '../values';
import { valueOfName } from './names';
import { namespaceMember, outerValue } from './outer';
import { heldBy } from './temporaries';
import type * as js from '../../ir/dynamic';

/** Stands in for a condition that had an error, so that both branches are still checked. */
const UNDECIDED = op('truthy', [builtin('globalDim', 0)], 'bool');

export const valueOf = (cx: Lowering, expr: js.Expr): Value => cx.enter(expr, specialiseExpression);

export const scalarOf = (cx: Lowering, expr: js.Expr): Expr =>
  cx.reporter.recover(() => asScalar(cx, valueOf(cx, expr), expr.at), PLACEHOLDER);

/** Arguments, or the elements of an array literal. */
export function valuesOf(cx: Lowering, elements: js.Element[]): Value[] {
  return elements.flatMap((element) => {
    if (element.kind !== 'spread') return valueOf(cx, element);
    const { at } = element;
    const list = iterated(cx, valueOf(cx, element.list));
    if (list.kind === 'record' && list.tuple) return itemsOf(cx, list, at);
    const size = (list.kind === 'array' || list.kind === 'collection') && sizeOf(list);
    if (!size || size.kind !== 'const') {
      const what = 'A spread of an array whose length is not constant';
      throw problem('unsupported-syntax', at, what, ONE_BY_ONE);
    }
    return Array.from({ length: size.value }, (_, i) => {
      cx.spend(at);
      return elementAt(cx, list, constant(i, 'any'), at);
    });
  });
}

const ONE_BY_ONE = 'List the elements one by one.';

const constantKey = (key: Expr): string | undefined =>
  key.kind === 'const' && key.type !== 'bool' ? (key.text ?? String(key.value)) : undefined;

export function memberName(cx: Lowering, key: js.Key): string {
  if (typeof key === 'string') return key;
  const name = constantKey(scalarOf(cx, key));
  if (name !== undefined) return name;
  const what = 'A name that is computed at run time';
  throw problem('unsupported-syntax', key.at, what, 'Use a constant name, or an array.');
}

/** The two parts of an access. The key is a name wherever the build can tell it. */
export function partsOf(cx: Lowering, access: js.Member | js.Index): [Value, string | Expr] {
  const given = valueOf(cx, access.object);
  const object = access.chained ? given : present(cx, given);
  if (access.kind === 'member') return [object, memberName(cx, access.name)];
  const key = { ...scalarOf(cx, access.index), at: access.index.at };
  const name = constantKey(key);
  const named =
    object.kind === 'record'
      ? !object.tuple || object.members.has(name!)
      : key.kind === 'const' && key.text !== undefined;
  return [object, named && name !== undefined ? name : key];
}

export function memberOf(cx: Lowering, object: Value, name: string, at: Span): Value {
  if (object.kind === 'intrinsic') return intrinsicMember(cx, object, name, at);
  if (object.kind === 'record') return getMember(cx, object, name, at);
  if (object.kind === 'namespace') return namespaceMember(cx, object, name, at);
  if (present(cx, object).kind === 'never') return NEVER;
  if (object.kind === 'undeclared') return { ...object, ...memberSource(object, name) };
  if (isHostValue(cx, object)) return hostMember(object, name, at);
  if (name === 'length') return sizeOf(indexable(cx, object, at));
  const fix =
    object.kind === 'array' || object.kind === 'collection'
      ? 'An array has only elements and a length. Write a loop.'
      : 'Only an object has members.';
  throw problem('unsupported-syntax', at, `The property \`${name}\` of ${describe(object)}`, fix);
}

/** Gives `finish` the value, unless that is undefined or null, or is read outside an array. */
export function coalesce(
  cx: Lowering,
  expr: js.Expr,
  fallback: () => Value,
  finish = (value: Value): Value => value,
  code?: Expr,
): Value {
  const { at } = expr;
  const orElse = (value: Value): Value => {
    const mayBeNothing =
      value.kind === 'void' ||
      isHostValue(cx, value) ||
      (value.kind === 'record' && (!code || value.members.has(ABSENCE)));
    if (!mayBeNothing) return finish(value);
    return chooseValue(cx, isNothing(cx, value, at, code), fallback, () => finish(value), at);
  };
  if (expr.kind === 'item') {
    const list = iterated(cx, valueOf(cx, expr.list));
    if (list.kind === 'record' && list.tuple) return orElse(valueOf(cx, expr));
    return elementOr(cx, indexable(cx, list, at), constant(expr.position, 'any'), fallback, at);
  }
  if (expr.kind !== 'member' && expr.kind !== 'index') return orElse(valueOf(cx, expr));
  if (expr.kind === 'member' && expr.optional)
    return cx.enter(expr, () => followChain(cx, expr, fallback, orElse));
  const [object, key] = partsOf(cx, expr);
  if (typeof key !== 'string')
    return elementOr(cx, indexable(cx, object, at), key, fallback, at, finish);
  if (object.kind === 'record' && object.partial?.has(key)) throw maybeAbsent(key, at);
  return orElse(memberOf(cx, object, key, at));
}

/** Gives `use` the value, unless a `?.` ends its chain. Only tests and `??` follow one; elsewhere the object must be there. */
function followChain(
  cx: Lowering,
  expr: js.Expr,
  ended: () => Value,
  use: (value: Value) => Value,
): Value {
  if (expr.kind !== 'member' || !expr.chained) return use(valueOf(cx, expr));
  const member = (object: Value): Value =>
    use(memberOf(cx, object, memberName(cx, expr.name), expr.at));
  return (expr.optional ? coalesce : followChain)(cx, expr.object, ended, member);
}

function isTrue(cx: Lowering, expr: js.Expr, at: Span): Expr {
  const test = (value: Value): Expr => isTruthy(cx, value, at);
  return truthy(
    asScalar(
      cx,
      followChain(cx, expr, () => bool(false), test),
      at,
    ),
  );
}

function isEqual(
  cx: Lowering,
  { left, right, strict, negated, at }: js.Expr & { kind: 'equal' },
): Expr {
  function compare(a: Value, b: Value): Expr {
    const same = sameObject(cx, a, b, strict, at);
    if (same) return negated ? not(same) : same;
    const args = [asScalar(cx, a, left.at), asScalar(cx, b, right.at)];
    if (!strict && cx.setting.region) return looseEquality(args, negated, at);
    return op(negated ? 'ne' : 'eq', strict ? args : args.map(toNumber), 'bool', at);
  }
  const code = strict ? codeOf({ kind: 'void' }) : undefined;
  const isUndefined = (other: js.Expr) => (): Value =>
    coalesce(
      cx,
      other,
      () => bool(!negated),
      () => bool(negated),
      code,
    );
  const result = followChain(cx, left, isUndefined(right), (a) =>
    followChain(cx, right, isUndefined(left), (b) => compare(a, b)),
  );
  return truthy(asScalar(cx, result, at));
}

function operate(cx: Lowering, name: OpName, operands: js.Expr[], at: Span): Expr {
  const args = operands.map((operand) => scalarOf(cx, operand));
  if (name === 'not') return not(args[0]);
  if (name === 'toNumber') return cx.setting.region ? hostNumber(args[0]) : toNumber(args[0]);
  if (name === 'pow') return power(cx, args[0], args[1], at);
  return op(name, args, isComparison(name) ? 'bool' : 'any', at);
}

function restOf(cx: Lowering, expr: js.Expr & { kind: 'items' | 'members' }): Value {
  const { at } = expr;
  const whole =
    expr.kind === 'items' ? iterated(cx, valueOf(cx, expr.list)) : valueOf(cx, expr.object);
  if (isHostValue(cx, whole)) refuseCopy(at);
  if (whole.kind !== 'record' || (expr.kind === 'items' && !whole.tuple))
    throw problem('unsupported-syntax', at, 'This rest element', ONE_BY_ONE);
  if (expr.kind === 'items') return tupleOf(cx, itemsOf(cx, whole, at).slice(expr.position), at);
  const rest = newRecord(cx, at);
  addMembers(
    cx,
    rest,
    whole,
    at,
    expr.except.map((key) => memberName(cx, key)),
  );
  return rest;
}

function specialiseExpression(cx: Lowering, expr: js.Expr): Value {
  const { at } = expr;
  switch (expr.kind) {
    case 'const':
      return expr;
    case 'nothing':
      return expr.isNull ? { kind: 'void', isNull: true } : VOID;
    case 'temp': {
      const held = heldBy(cx, expr);
      return held.kind === 'place' ? valueAt(held) : held;
    }
    case 'name':
      return valueOfName(cx, expr);
    case 'outer':
      return outerValue(cx, expr);
    case 'member':
    case 'index': {
      const [object, key] = partsOf(cx, expr);
      if (typeof key === 'string') return memberOf(cx, object, key, at);
      return elementAt(cx, indexable(cx, object, expr.object.at, true), key, at);
    }
    case 'op':
      return operate(cx, expr.op, expr.args, at);
    case 'truth':
      return cx.reporter.recover(() => isTrue(cx, expr.value, at), UNDECIDED);
    case 'equal':
      return isEqual(cx, expr);
    case 'join':
      if (expr.template) throw expr.template;
      return operate(cx, 'add', expr.parts, at);
    case 'array':
      return arrayLiteral(cx, valuesOf(cx, expr.elements), at);
    case 'closure': {
      const { frame } = cx;
      return {
        kind: 'function',
        name: expr.function.name,
        function: expr.function,
        frame,
        via: frame.via,
      };
    }
    case 'iterable':
      return pinned(cx, indexable(cx, iterated(cx, valueOf(cx, expr.value)), at));
    case 'item': {
      const list = iterated(cx, valueOf(cx, expr.list));
      if (list.kind === 'record' && list.tuple)
        return getMember(cx, list, String(expr.position), at);
      return elementAt(cx, indexable(cx, list, at), constant(expr.position, 'any'), at);
    }
    case 'items':
    case 'members':
      return restOf(cx, expr);
    case 'refused':
      throw expr.problem;
  }
}

export function valueAt(place: Place): Value {
  if ('get' in place) return place.get();
  return 'variable' in place
    ? read(place.variable, place.at)
    : elementOf(place.array, place.index, place.at);
}
