// What a function returns, and which of its calls are the last thing that it does.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { isWrapper } from '../parse';

const NESTED = ['body', 'consequent', 'alternate', 'cases'] as const;

/** Whether a function has a `return` with a value, apart from those of the functions inside it. */
export function returnsValue({ body }: t.Function): boolean {
  if (body.type !== 'BlockStatement') return true;
  const pending: t.Node[] = [body];
  for (const node of pending) {
    if (node.type === 'ReturnStatement' && node.argument) return true;
    if (/Function|Class/.test(node.type)) continue;
    for (const key of NESTED)
      for (const inner of [Reflect.get(node, key) ?? []].flat()) pending.push(inner);
  }
  return false;
}

/** Whether nothing runs between the end of a statement and the return from its function. */
function endsFunction(statement: NodePath): boolean {
  const parent = statement.parentPath!;
  const next = statement.inList ? statement.getNextSibling() : undefined;
  if (next?.node) return next.isReturnStatement({ argument: null });
  return (
    parent.isFunction() ||
    ((parent.isBlockStatement() || parent.isIfStatement()) && endsFunction(parent))
  );
}

export function isTailCall(path: NodePath): boolean {
  const parent = path.parentPath!;
  if (parent.isReturnStatement() || parent.isArrowFunctionExpression())
    return path.key === 'body' || path.key === 'argument';
  if (parent.isExpressionStatement())
    return endsFunction(parent) && !returnsValue(path.getFunctionParent()!.node);
  const passesOn =
    isWrapper(parent.node) ||
    (parent.isConditionalExpression() && path.key !== 'test') ||
    (parent.isLogicalExpression() && path.key === 'right') ||
    (parent.isSequenceExpression() && path.node === parent.node.expressions.at(-1));
  return passesOn && isTailCall(parent);
}
