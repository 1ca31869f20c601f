// Specialises the expressions of the dynamic IR. What is known at build time folds away.
import { problem } from '../../diagnostics/reporter';
import { bool, builtin, constant, not, op, read } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Expr, Op, Span } from '../../ir/nodes';
import { isComparison, type OpName } from '../../ir/ops';
import { elementOf } from '../arrays';
import type { Lowering } from '../context';
import { asTable, undeclaredElement } from '../inputs/tables';
import { callLibrary, listLiteral } from '../lists/methods';
import { dispatch, followed } from '../objects/brands';
import { touch } from '../objects/cells';
import { elementAt, elementOr, indexable, isList } from '../objects/elements';
import { iterated } from '../objects/iteration';
import { chooseValue } from '../objects/joins';
import { allowUndefined, readOrMiss } from '../objects/lacking';
import { codeOf, isNothing, isTruthy, requireObject, sameObject } from '../objects/presence';
import { getMember, itemsOf, newRecord, takeMember, tupleOf } from '../objects/records';
import { addMembers } from '../objects/spreads';
import { lacks } from '../objects/variants';
import {
  checkNotText,
  hostNumber,
  numberOfFlag,
  isHostValue,
  looseEquality,
  optionalReads,
  pinned,
  refuseCopy,
} from '../region/host-values';
import { keyedPlace, listOfNames } from '../region/keys';
import { spreadOfHost } from '../region/spreads';
import { asScalar, PLACEHOLDER, power, present, toNumber, truthy } from '../scalars';
import { ABSENCE, isCarried, isExpr, isView, VOID, type Place, type Value } from '../values';
import { isInstance } from './classes';
import { valueOfName } from './names';
import { outerValue } from './outer';
import { hasMember, memberOf } from './properties';
import { isNeverOfType, typeOf } from './reflection';
import { isUnrolled } from './statements';
import { heldBy } from './temporaries';

/** Stands in for a condition that had an error, so that both branches are still checked. */
export const UNDECIDED = op('truthy', [builtin('globalDim', 0)], 'bool') as Op;

export const valueOf = (cx: Lowering, expr: js.Expr): Value => cx.enter(expr, specialiseExpression);

export const scalarOf = (cx: Lowering, expr: js.Expr): Expr =>
  cx.reporter.recover(() => asScalar(cx, valueOf(cx, expr), expr.at), PLACEHOLDER);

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
export function partsOf(
  cx: Lowering,
  access: js.Member | js.Index,
  given = valueOf(cx, access.object),
): [Value, string | Expr] {
  const object = access.chained ? given : present(cx, given);
  if (access.optional && isHostValue(cx, object)) optionalReads.add(access.at);
  if (access.kind === 'member') return [object, memberName(cx, access.name)];
  const key = { ...scalarOf(cx, access.index), at: access.index.at };
  const name = constantKey(key);
  const named =
    object.kind === 'record'
      ? object.tuple
        ? object.members.has(name!) || !!cx.setting.interprets
        : !isView(object) || (key.kind === 'const' && key.text !== undefined)
      : key.kind === 'const' && key.text !== undefined;
  return [object, named && name !== undefined ? name : key];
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
    allowUndefined(cx, value);
    const mayBeNothing =
      value.kind === 'void' ||
      (value.kind === 'read' && cx.unset.has(value.variable)) ||
      isHostValue(cx, value) ||
      (value.kind === 'record' && (!code || value.members.has(ABSENCE)));
    if (!mayBeNothing) return finish(value);
    return chooseValue(cx, isNothing(cx, value, at, code), fallback, () => finish(value), at);
  };
  // A number that has just been read from an array is there.
  const found = (value: Value): Value => (isExpr(value) ? finish(value) : orElse(value));
  if (expr.kind === 'item') {
    const list = iterated(cx, valueOf(cx, expr.list));
    if (list.kind === 'record' && list.tuple) return orElse(valueOf(cx, expr));
    return elementOr(
      cx,
      indexable(cx, list, at),
      constant(expr.position, 'any'),
      fallback,
      at,
      found,
    );
  }
  if (expr.kind !== 'member' && expr.kind !== 'index') return orElse(valueOf(cx, expr));
  if (expr.kind === 'member' && expr.home) return orElse(valueOf(cx, expr));
  const access = (given: Value): Value => {
    const [object, key] = partsOf(cx, expr, given);
    if (typeof key !== 'string') {
      const keyed = keyedPlace(cx, object, key, at);
      if (keyed) return orElse(valueAt(keyed));
      const list = indexable(cx, object, at, true);
      if (list.kind === 'record' && !list.tuple) return orElse(elementAt(cx, list, key, at));
      return elementOr(cx, list, key, fallback, at, found);
    }
    const member = (): Value => orElse(memberOf(cx, object, key, at));
    if (object.kind !== 'record' || !object.partial?.has(key)) return member();
    requireObject(cx, object, at);
    touch(cx, object, 'read', at, key);
    return chooseValue(cx, lacks(object, key, at), fallback, member, at);
  };
  if (!expr.chained) return access(valueOf(cx, expr.object));
  return cx.enter(expr, () =>
    (expr.optional ? coalesce : followChain)(cx, expr.object, fallback, access),
  );
}

/** Gives `use` the value, unless a `?.` ends its chain. Only tests and `??` follow one; elsewhere the object must be there. */
function followChain(
  cx: Lowering,
  expr: js.Expr,
  ended: () => Value,
  use: (value: Value) => Value,
): Value {
  if ((expr.kind !== 'member' && expr.kind !== 'index') || !expr.chained)
    return use(valueOf(cx, expr));
  if (expr.kind === 'index') return coalesce(cx, expr, ended, use, codeOf({ kind: 'void' }));
  const access = (object: Value): Value => use(accessed(cx, expr, object));
  return (expr.optional ? coalesce : followChain)(cx, expr.object, ended, access);
}

function accessed(cx: Lowering, expr: js.Member | js.Index, given?: Value): Value {
  const [object, key] = partsOf(cx, expr, given);
  const home = expr.kind === 'member' && expr.home ? valueOf(cx, expr.home) : undefined;
  if (typeof key === 'string') return memberOf(cx, object, key, expr.at, home);
  if (object.kind === 'undeclared') return undeclaredElement(cx, object, key, expr.at);
  const keyed = keyedPlace(cx, object, key, expr.at);
  if (keyed) return valueAt(keyed);
  return withKeys(cx, object, expr.at, (one) =>
    elementAt(cx, indexable(cx, one, expr.object.at, true), key, expr.at),
  );
}

/** The value for a member of a literal, which can take over a string that the host keeps, as a spread does. */
export function movedValue(cx: Lowering, expr: js.Expr): Value {
  if (expr.kind !== 'member' || expr.chained || cx.setting.region || cx.setting.interprets)
    return valueOf(cx, expr);
  const object = valueOf(cx, expr.object);
  const name = memberName(cx, expr.name);
  const cell = object.kind === 'record' && object.members.get(name);
  return cell && isCarried(cell)
    ? takeMember(cx, object, name, expr.at)
    : accessed(cx, expr, object);
}

/** A link has no members of its own for a key to choose among. */
function withKeys(cx: Lowering, object: Value, at: Span, action: (object: Value) => Value): Value {
  if (object.kind !== 'record' || !object.brands?.some(({ kind }) => kind === 'link'))
    return action(object);
  return dispatch(cx, object, at, (one, brand) =>
    action(brand.kind === 'link' ? followed(cx, one, brand, at) : one),
  );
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
    if (isNeverOfType(a, b) || isNeverOfType(b, a)) return bool(negated);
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
  if (/^[lg][te]$/.test(name)) for (const arg of args) checkNotText(cx, arg, 'orders', at);
  if (name === 'toNumber')
    return cx.setting.region
      ? (numberOfFlag(cx, args[0], at) ?? hostNumber(args[0]))
      : toNumber(args[0]);
  if (name === 'pow') return power(cx, args[0], args[1], at);
  return op(name, args, isComparison(name) ? 'bool' : 'any', at);
}

function restOf(cx: Lowering, expr: js.Expr & { kind: 'items' | 'members' }): Value {
  const { at } = expr;
  const given =
    expr.kind === 'items' ? iterated(cx, valueOf(cx, expr.list)) : valueOf(cx, expr.object);
  const whole =
    expr.kind === 'members' && isHostValue(cx, given) ? spreadOfHost(cx, given, at) : given;
  if (isHostValue(cx, whole)) refuseCopy(at);
  if (expr.kind === 'items' && isList(whole) && !('tuple' in whole && whole.tuple))
    return callLibrary(cx, 'rest', [whole, constant(expr.position, 'any')], at);
  if (whole.kind !== 'record' || (expr.kind === 'items' && !whole.tuple))
    throw problem('unsupported-syntax', at, 'This rest element', 'List the members one by one.');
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
      return { kind: 'void', isNull: expr.isNull || undefined, implicit: expr.implicit };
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
      if (!expr.chained) return accessed(cx, expr);
      const lenient = (): Value =>
        followChain(
          cx,
          expr,
          () => VOID,
          (value) => value,
        );
      return readOrMiss(cx, `${cx.keyOf(at)}?.`, () => accessed(cx, expr), lenient);
    }
    case 'instanceof':
      return isInstance(cx, valueOf(cx, expr.left), valueOf(cx, expr.right), at);
    case 'typeof':
      return typeOf(cx, valueOf(cx, expr.value), at);
    case 'in':
      return hasMember(cx, valueOf(cx, expr.right), memberName(cx, expr.left), at);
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
      return listLiteral(cx, expr);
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
    case 'iterable': {
      const given = listOfNames(cx, expr.value) ?? valueOf(cx, expr.value);
      const list = iterated(cx, asTable(cx, given, at));
      if (isView(list) || isUnrolled(cx, list, at)) return list;
      return pinned(cx, indexable(cx, list, at) as Value);
    }
    case 'item': {
      const list = iterated(cx, valueOf(cx, expr.list));
      if (list.kind === 'record' && list.tuple)
        return getMember(cx, list, String(expr.position), at);
      const [opened, index] = [indexable(cx, list, at), constant(expr.position, 'any')];
      return readOrMiss(
        cx,
        `${cx.keyOf(at)}[]`,
        () => elementAt(cx, opened, index, at),
        () => elementOr(cx, opened, index, () => VOID, at),
      );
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
