// Finds `[a[i], a[j]] = [a[j], a[i]]`. The rows of an argument stay in their places, so both halves must be done as one.
import type { NodePath } from '@babel/traverse';
import { isNodesEquivalent } from '@babel/types';
import type * as t from '@babel/types';
import type * as js from '../../ir/dynamic';

/** It has no effect, and reads no element, which the swap could change. */
function isSteady(node: t.Node): boolean {
  if (node.type === 'BinaryExpression') return isSteady(node.left) && isSteady(node.right);
  if (node.type === 'MemberExpression') return !node.computed && isSteady(node.object);
  return /^(Identifier|NumericLiteral|ThisExpression)$/.test(node.type);
}

const bare = (node?: t.Node | null): t.Node | null | undefined =>
  node?.type === 'TSNonNullExpression' ? bare(node.expression) : node;

function isPath(given: t.Node): boolean {
  const node = bare(given)!;
  return node.type === 'MemberExpression' && node.computed
    ? isPath(node.object) && isSteady(node.property)
    : isSteady(node);
}

/** Marks the two assignments among the statements of a pattern, if it swaps two elements of one array. */
export function markSwap(left: NodePath, right: NodePath, statements: js.Stmt[]): void {
  if (!left.isArrayPattern() || !right.isArrayExpression()) return;
  const [targets, values] = [left.node.elements.map(bare), right.node.elements.map(bare)];
  const [a, b] = targets;
  const isElement = (node: typeof a): node is t.MemberExpression =>
    node?.type === 'MemberExpression' && node.computed && isPath(node);
  const isSwap =
    targets.length === 2 &&
    values.length === 2 &&
    isElement(a) &&
    isElement(b) &&
    isNodesEquivalent(a.object, b.object) &&
    isNodesEquivalent(a, values[1]) &&
    isNodesEquivalent(b, values[0]);
  const halves = statements.filter((stmt) => stmt.kind === 'assign');
  if (isSwap && halves.length === 2) [halves[0].swap, halves[1].swap] = ['first', 'second'];
}
