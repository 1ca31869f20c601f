// The operators that skip an operand: `?:`, `&&`, `||` and `??`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { bool, builtin, load, not, op, when } from '../ir/build';
import type { Expr, Span, Stmt } from '../ir/nodes';
import { contains } from '../ir/walk';
import { spanOf, unwrap } from '../frontend/parse';
import { child, type Lowering } from './context';
import { meet, type Arm } from './copies';
import { asScalar, lowerEffect, lowerScalar, lowerValue } from './expressions';
import {
  elementAt,
  indexable,
  isMember,
  lowerAccess,
  memberOf,
  sizeOf,
  type Indexable,
} from './members';
import { PLACEHOLDER, truthy } from './operators';
import { isNothing, isTruthy } from './presence';
import { maybeAbsent } from './records';
import { ABSENCE, isExpr, isScalar, VOID, type Value } from './values';

/** Stands in for a condition that had an error, so that both branches are still checked. */
const UNDECIDED = op('truthy', [builtin('globalDim', 0)], 'bool');

/** It leaves no code, and may as well come before the choice. */
const isReading = (stmt: Stmt): boolean =>
  stmt.kind === 'object' && (stmt.event === 'read' || stmt.event === 'refer');

/** An expression if neither arm has side effects, and an `if` around a variable if one does. */
export function chooseValue(
  cx: Lowering,
  test: Expr,
  yes: () => Value,
  no: () => Value,
  at: Span,
): Value {
  if (test.kind === 'const') {
    cx.unreachable(test.value ? no : yes);
    return (test.value ? yes : no)();
  }
  const arms = [yes, no].map((lower): Arm => {
    const [statements, value] = cx.aside(lower);
    return { statements, value: value.kind === 'undeclared' ? asScalar(cx, value, at) : value, at };
  });
  const [{ statements: then, value: a }, { statements: otherwise, value: b }] = arms;
  if (isExpr(a) && isExpr(b) && then.every(isReading) && otherwise.every(isReading)) {
    cx.emit(...then, ...otherwise);
    return op('select', [test, a, b], a.type === 'bool' && b.type === 'bool' ? 'bool' : 'any', at);
  }

  const result = meet(cx, arms, 'choice', at);
  cx.emit(when(test, then, otherwise, at));
  return result;
}

const choose = (cx: Lowering, test: Expr, yes: () => Expr, no: () => Expr, at: Span): Expr =>
  asScalar(cx, chooseValue(cx, test, yes, no, at), at);

/** Lowers an expression of which only the truth matters. */
export function lowerCondition(cx: Lowering, wrapped: NodePath): Expr {
  const path = unwrap(wrapped);
  return cx.enter(path, () => {
    if (path.isUnaryExpression({ operator: '!' })) {
      return not(lowerCondition(cx, child(path, 'argument')));
    }
    if (!path.isLogicalExpression() || path.node.operator === '??') {
      return cx.reporter.recover(
        () => isTruthy(cx, lowerValue(cx, path), spanOf(path.node)),
        UNDECIDED,
      );
    }
    const left = lowerCondition(cx, child(path, 'left'));
    const right = (): Expr => lowerCondition(cx, child(path, 'right'));
    const at = spanOf(path.node);
    return truthy(
      path.node.operator === '&&'
        ? choose(cx, left, right, () => bool(false), at)
        : choose(cx, left, () => bool(true), right, at),
    );
  });
}

export function lowerConditional(cx: Lowering, path: NodePath): Value {
  const arm = (key: string) => (): Value => lowerValue(cx, child(path, key));
  const test = lowerCondition(cx, child(path, 'test'));
  return chooseValue(cx, test, arm('consequent'), arm('alternate'), spanOf(path.node));
}

export function shortCircuit(
  cx: Lowering,
  operator: '&&' | '||',
  given: Expr,
  right: () => Expr,
  at: Span,
): Expr {
  const left = given.type === 'bool' ? given : cx.reusable(given, 'left');
  const same = (): Expr => (left.type === 'bool' ? bool(operator === '||') : left);
  return operator === '&&'
    ? choose(cx, truthy(left), right, same, at)
    : choose(cx, truthy(left), same, right, at);
}

/** The value, or the fallback if it is undefined or null. With a `code`, only if it is that one. */
export function orIfNothing(
  cx: Lowering,
  value: Value,
  fallback: () => Value,
  at: Span,
  code?: Expr,
  finish = (same: Value): Value => same,
): Value {
  const mayBeNothing =
    value.kind === 'void' || (value.kind === 'record' && (!code || value.members.has(ABSENCE)));
  return mayBeNothing
    ? chooseValue(cx, isNothing(cx, value, at, code), fallback, () => finish(value), at)
    : finish(value);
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
  const repeats = list.kind === 'array' && !contains(given, (expr) => expr.kind === 'load');
  const index = repeats ? given : cx.keep(given, 'index');
  const inside = op('within', [index, sizeOf(list)], 'bool', at);
  const element = (): Value =>
    finish(list.kind === 'array' ? load(list, index, false, at) : elementAt(cx, list, index, at));
  return chooseValue(cx, inside, element, fallback, at);
}

/** `left ?? fallback`. A number is undefined only if it is omitted, or is read outside an array. */
function lowerNullish(
  cx: Lowering,
  wrapped: NodePath,
  fallback: () => Value,
  finish = (value: Value): Value => value,
): Value {
  const left = unwrap(wrapped);
  if (left.isLogicalExpression({ operator: '??' })) {
    const rest = (): Value => lowerNullish(cx, child(left, 'right'), fallback, finish);
    return cx.enter(left, () => lowerNullish(cx, child(left, 'left'), rest, finish));
  }
  const at = spanOf(left.node);
  const orElse = (value: Value): Value => orIfNothing(cx, value, fallback, at, undefined, finish);
  if (!isMember(left)) return orElse(lowerValue(cx, left));
  const { optional, computed, property } = left.node as t.OptionalMemberExpression;
  if (optional && !computed && property.type === 'Identifier') {
    const member = (object: Value): Value => orElse(memberOf(cx, object, property.name, at));
    return cx.enter(left, () => lowerNullish(cx, child(left, 'object'), fallback, member));
  }
  const [object, key] = lowerAccess(cx, left);
  if (typeof key === 'string') {
    if (object.kind === 'record' && object.partial?.has(key)) throw maybeAbsent(key, at);
    return orElse(memberOf(cx, object, key, at));
  }
  return elementOr(cx, indexable(cx, object, at), key, fallback, at, finish);
}

/** What `test` gives for `object?.member`, which elsewhere is read as if the object were there. */
export function testOptional(
  cx: Lowering,
  path: NodePath<t.OptionalMemberExpression>,
  test: (value: Value) => Expr,
): Expr {
  const { optional, computed, property } = path.node;
  const at = spanOf(path.node);
  if (!optional || computed || property.type !== 'Identifier')
    throw problem(
      'unsupported-syntax',
      at,
      'A test of this chain for undefined',
      'Test the object itself, or write `?.` before each name.',
    );
  const member = (object: Value): Value => test(memberOf(cx, object, property.name, at));
  const outcome = lowerNullish(cx, child(path, 'object'), () => test(VOID), member);
  return truthy(asScalar(cx, outcome, at));
}

export function lowerLogical(cx: Lowering, path: NodePath<t.LogicalExpression>): Value {
  const { operator } = path.node;
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  if (operator === '??') return lowerNullish(cx, left, () => lowerValue(cx, right));
  const at = spanOf(path.node);
  const first = cx.reporter.recover(() => lowerValue(cx, left), PLACEHOLDER);
  if (isScalar(first))
    return shortCircuit(cx, operator, asScalar(cx, first, at), () => lowerScalar(cx, right), at);
  const arms = [(): Value => lowerValue(cx, right), (): Value => first];
  return chooseValue(
    cx,
    isTruthy(cx, first, at),
    arms[operator === '&&' ? 0 : 1],
    arms[operator === '&&' ? 1 : 0],
    at,
  );
}

/** `a && f()` and `a ? f() : g()` as statements, which is how a minifier writes an `if`. */
export function lowerChoiceEffect(
  cx: Lowering,
  path: NodePath<t.ConditionalExpression | t.LogicalExpression>,
): void {
  const { node } = path;

  if (node.type === 'ConditionalExpression') {
    const test = lowerCondition(cx, child(path, 'test'));
    cx.branch(
      test,
      () => lowerEffect(cx, child(path, 'consequent')),
      () => lowerEffect(cx, child(path, 'alternate')),
      spanOf(node),
    );
  } else if (node.operator === '??') {
    lowerNullish(cx, child(path, 'left'), () => {
      lowerEffect(cx, child(path, 'right'));
      return VOID;
    });
  } else {
    const test = lowerCondition(cx, child(path, 'left'));
    cx.branch(
      node.operator === '&&' ? test : not(test),
      () => lowerEffect(cx, child(path, 'right')),
      () => {},
      spanOf(node),
    );
  }
}
