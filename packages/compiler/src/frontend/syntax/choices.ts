// The operators that skip an operand: `?:`, `&&`, `||` and `??`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { bool } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { child, spanOf, unwrap } from '../parse';
import { negation, undefinedAt, type Builder } from './builder';

export function conditional(b: Builder, path: NodePath): js.Expr {
  const test = b.condition(child(path, 'test'));
  const [then, otherwise] = ['consequent', 'alternate'].map((key) =>
    b.arm(() => b.value(child(path, key))),
  );
  return b.define({ kind: 'choose', test, then, otherwise, at: spanOf(path.node) });
}

/** `(a ?? b) ?? c` becomes `a ?? (b ?? c)`, so that each read that may fail has its own fallback. */
function coalesce(b: Builder, wrapped: NodePath, fallback: () => js.Expr): js.Expr {
  const left = unwrap(wrapped);
  if (left.isLogicalExpression({ operator: '??' })) {
    const rest = (): js.Expr => coalesce(b, child(left, 'right'), fallback);
    return b.attempt(left, () => coalesce(b, child(left, 'left'), rest));
  }
  const value = b.value(left);
  return b.define({ kind: 'coalesce', value, fallback: b.arm(fallback), at: value.at });
}

export function logical(b: Builder, path: NodePath<t.LogicalExpression>): js.Expr {
  const { operator } = path.node;
  const at = spanOf(path.node);
  const second = (): js.Expr => b.value(child(path, 'right'));
  if (operator === '??') return coalesce(b, child(path, 'left'), second);
  const left = b.value(child(path, 'left'));
  return b.define({ kind: 'logical', operator, left, right: b.arm(second), at });
}

export function condition(b: Builder, path: NodePath): js.Expr {
  const at = spanOf(path.node);
  if (path.isUnaryExpression({ operator: '!' })) return b.value(path);
  if (!path.isLogicalExpression() || path.node.operator === '??')
    return { kind: 'truth', value: b.value(path), at };
  const isAnd = path.node.operator === '&&';
  const test = b.condition(child(path, 'left'));
  const right = b.arm(() => b.condition(child(path, 'right')));
  const settled = { body: [], value: { ...bool(!isAnd), at } };
  const [then, otherwise] = isAnd ? [right, settled] : [settled, right];
  return { kind: 'truth', value: b.define({ kind: 'choose', test, then, otherwise, at }), at };
}

/** `a && f()` and `a ? f() : g()` as statements, which is how a minifier writes an `if`. */
export function choiceEffect(
  b: Builder,
  path: NodePath<t.ConditionalExpression | t.LogicalExpression>,
): void {
  const { node } = path;
  const at = spanOf(node);
  const arm = (key: string): js.Stmt[] => b.body(() => b.effect(child(path, key)));
  if (node.type === 'ConditionalExpression') {
    const test = b.condition(child(path, 'test'));
    b.emit({ kind: 'if', test, then: arm('consequent'), otherwise: arm('alternate'), at });
  } else if (node.operator === '??') {
    coalesce(b, child(path, 'left'), () => {
      b.effect(child(path, 'right'));
      return undefinedAt(at);
    });
  } else {
    const left = b.condition(child(path, 'left'));
    const test = node.operator === '&&' ? left : negation(left);
    b.emit({ kind: 'if', test, then: arm('right'), otherwise: [], at });
  }
}
