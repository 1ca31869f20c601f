// Destructuring: a pattern becomes one read for each of its leaves.
//
//   const { x, y = 1 } = p;        %0 = p
//                                  const x = %0.x
//                                  %1 = %0.y ?? 1
//                                  const y = %1
import type { NodePath } from '@babel/traverse';
import type * as js from '../../ir/dynamic';
import { declaredType } from '../annotations';
import { child, children, spanOf, unwrap } from '../parse';
import type { Builder } from './builder';
import { arrayLiteral, keyOf } from './literals';
import { unsupported } from './unsupported';

type Leaf = (b: Builder, leaf: NodePath, value: js.Expr) => void;

export function orDefault(
  b: Builder,
  value: js.Expr,
  fallback: js.Arm,
  at: js.Expr['at'],
): js.Expr {
  return b.define({ kind: 'coalesce', value, fallback, keepsNull: true, at });
}

/** Calls `leaf` with each leaf of a pattern and the value that it takes. */
export function destructure(b: Builder, pattern: NodePath, value: js.Expr, leaf: Leaf): void {
  if (!pattern.isPattern()) return leaf(b, pattern, value);
  if (pattern.isAssignmentPattern()) {
    const fallback = b.arm(() => b.value(child(pattern, 'right')));
    const chosen = orDefault(b, value, fallback, spanOf(pattern.node));
    return destructure(b, child(pattern, 'left'), chosen, leaf);
  }
  const whole = b.define(value, { type: declaredType(pattern) });
  const except: js.Key[] = [];
  const isArray = pattern.isArrayPattern();
  children(pattern, isArray ? 'elements' : 'properties').forEach((part, position) => {
    if (!part.node) return;
    const at = spanOf(part.node);
    if (part.isRestElement()) {
      const rest: js.Expr = isArray
        ? { kind: 'items', list: whole, position, at }
        : { kind: 'members', object: whole, except, at };
      destructure(b, child(part, 'argument'), rest, leaf);
    } else if (isArray) {
      destructure(b, part, { kind: 'item', list: whole, position, at }, leaf);
    } else {
      const name = keyOf(b, part);
      except.push(name);
      destructure(b, child(part, 'value'), { kind: 'member', object: whole, name, at }, leaf);
    }
  });
}

/** Gives `left` the value of `right`. `[a, b] = [b, a]` needs no array. */
export function match(b: Builder, left: NodePath, right: NodePath, leaf: Leaf): void {
  const literal = unwrap(right);
  const targets = left.isArrayPattern() ? children(left, 'elements') : undefined;
  const pairs =
    targets &&
    literal.isArrayExpression() &&
    targets.length <= literal.node.elements.length &&
    !targets.some((target) => target.isRestElement()) &&
    literal.node.elements.every((one) => one && one.type !== 'SpreadElement');
  if (!pairs) return destructure(b, left, b.value(right), leaf);
  const values = arrayLiteral(b, literal).elements.map((value, i) => {
    const variable = targets[i]?.isIdentifier() ? `new_${targets[i].node.name}` : 'value';
    return b.define(value as js.Expr, { variable });
  });
  targets.forEach((target, i) => target.node && destructure(b, target, values[i], leaf));
}

/** The leaf of a declaration or a parameter. */
export function bind(b: Builder, leaf: NodePath, value?: js.Expr): void {
  if (!leaf.isIdentifier()) throw unsupported(leaf.node);
  const name = b.name(leaf.scope.getBinding(leaf.node.name)!);
  b.emit({ kind: 'bind', name, type: declaredType(leaf), value, at: spanOf(leaf.node) });
}
