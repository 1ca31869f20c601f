// The operators that skip an operand: `?:`, `&&`, `||` and `??`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { bool, load, not, op, when } from '../ir/build';
import type { Expr, Span, Stmt } from '../ir/nodes';
import { contains } from '../ir/walk';
import { spanOf, unwrap } from '../parse/parse';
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
import { truthy } from './operators';
import { maybeAbsent } from './records';
import { isExpr, VOID, type Value } from './values';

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
  const arms = [yes, no].map((lower): Arm => {
    const [statements, value] = cx.aside(lower);
    return { statements, value: value.kind === 'undeclared' ? asScalar(cx, value, at) : value, at };
  });
  const [{ statements: then, value: a }, { statements: otherwise, value: b }] = arms;
  if (isExpr(a) && isExpr(b) && then.every(isReading) && otherwise.every(isReading)) {
    cx.emit(...then, ...otherwise);
    return op('select', [test, a, b], a.type === 'bool' && b.type === 'bool' ? 'bool' : 'any', at);
  }
  if (test.kind === 'const') {
    cx.emit(...(test.value ? then : otherwise));
    return test.value ? a : b;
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
      return truthy(lowerScalar(cx, path));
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

/** `left ?? fallback`. Only an omitted argument or member, or a read outside an array, is undefined. */
function lowerNullish(
  cx: Lowering,
  wrapped: NodePath,
  fallback: () => Value,
  finish = (value: Value): Value => value,
): Value {
  const left = unwrap(wrapped);
  if (left.isLogicalExpression({ operator: '??' })) {
    const rest = (): Value => lowerNullish(cx, child(left, 'right'), fallback);
    return cx.enter(left, () => lowerNullish(cx, child(left, 'left'), rest));
  }
  const at = spanOf(left.node);
  const orElse = (value: Value): Value => (value.kind === 'void' ? fallback() : finish(value));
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

export function lowerLogical(cx: Lowering, path: NodePath<t.LogicalExpression>): Value {
  const { operator } = path.node;
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  if (operator === '??') return lowerNullish(cx, left, () => lowerValue(cx, right));
  return shortCircuit(
    cx,
    operator,
    lowerScalar(cx, left),
    () => lowerScalar(cx, right),
    spanOf(path.node),
  );
}

/** `a && f()` and `a ? f() : g()` as statements, which is how a minifier writes an `if`. */
export function lowerChoiceEffect(
  cx: Lowering,
  path: NodePath<t.ConditionalExpression | t.LogicalExpression>,
): void {
  const { node } = path;
  const arm = (key: string): Stmt[] => cx.aside(() => lowerEffect(cx, child(path, key)))[0];
  if (node.type === 'ConditionalExpression') {
    const test = lowerCondition(cx, child(path, 'test'));
    cx.emit(when(test, arm('consequent'), arm('alternate'), spanOf(node)));
  } else if (node.operator === '??') {
    lowerNullish(cx, child(path, 'left'), () => {
      lowerEffect(cx, child(path, 'right'));
      return VOID;
    });
  } else {
    const test = lowerCondition(cx, child(path, 'left'));
    cx.emit(when(node.operator === '&&' ? test : not(test), arm('right'), [], spanOf(node)));
  }
}
