// The operators that skip an operand: `?:`, `&&`, `||` and `??`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { assign, bool, declare, lengthOf, load, not, op, read, variable, when } from '../ir/build';
import type { Expr, Span, Stmt } from '../ir/nodes';
import { contains } from '../ir/walk';
import { spanOf, unwrap } from '../parse/parse';
import { child, type Lowering } from './context';
import { asScalar, lowerEffect, lowerScalar, lowerValue } from './expressions';
import { isMember, lowerElement, memberName } from './members';
import { truthy } from './operators';

/** An expression if neither arm has side effects, and an `if` around a variable if one does. */
function choose(cx: Lowering, test: Expr, yes: () => Expr, no: () => Expr, at: Span): Expr {
  const [then, a] = cx.aside(yes);
  const [otherwise, b] = cx.aside(no);
  if (then.length === 0 && otherwise.length === 0) {
    return op('select', [test, a, b], a.type === 'bool' && b.type === 'bool' ? 'bool' : 'any', at);
  }
  const result = { ...variable('choice', 'any'), at };
  cx.emit(
    declare(result, undefined, at),
    when(test, [...then, assign(result, a, at)], [...otherwise, assign(result, b, at)], at),
  );
  cx.fixed.set(result, undefined);
  return read(result, at);
}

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

export function lowerConditional(cx: Lowering, path: NodePath): Expr {
  const arm = (key: string) => (): Expr => lowerScalar(cx, child(path, key));
  const test = lowerCondition(cx, child(path, 'test'));
  return choose(cx, test, arm('consequent'), arm('alternate'), spanOf(path.node));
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

/** `left ?? fallback`. Only an omitted argument or a read outside an array is undefined. */
function lowerNullish(cx: Lowering, wrapped: NodePath, fallback: () => Expr): Expr {
  const left = unwrap(wrapped);
  if (left.isLogicalExpression({ operator: '??' })) {
    const rest = (): Expr => lowerNullish(cx, child(left, 'right'), fallback);
    return cx.enter(left, () => lowerNullish(cx, child(left, 'left'), rest));
  }
  const at = spanOf(left.node);
  if (!isMember(left) || memberName(left) !== undefined) {
    const value = lowerValue(cx, left);
    return value.kind === 'void' ? fallback() : asScalar(cx, value, at);
  }
  const [array, given] = lowerElement(cx, left);
  array.growthVisible = array.literal;
  const index = contains(given, (expr) => expr.kind === 'load') ? cx.keep(given, 'index') : given;
  const inside = op('within', [index, lengthOf(array)], 'bool', at);
  return choose(cx, inside, () => load(array, index, false, at), fallback, at);
}

export function lowerLogical(cx: Lowering, path: NodePath<t.LogicalExpression>): Expr {
  const { operator } = path.node;
  const right = (): Expr => lowerScalar(cx, child(path, 'right'));
  if (operator === '??') return lowerNullish(cx, child(path, 'left'), right);
  return shortCircuit(cx, operator, lowerScalar(cx, child(path, 'left')), right, spanOf(path.node));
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
      return bool(false);
    });
  } else {
    const test = lowerCondition(cx, child(path, 'left'));
    cx.emit(when(node.operator === '&&' ? test : not(test), arm('right'), [], spanOf(node)));
  }
}
