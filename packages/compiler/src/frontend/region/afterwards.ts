// Whether the code around a loop can see what the loop left in a variable.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';

const ownerOf = (path: NodePath): t.Node | undefined => path.getFunctionParent()?.node;

/** Whether running this always gives the variable a new value. */
function resets(node: t.Node | null | undefined, binding: Binding): boolean {
  const isOwn = (target: t.Node): boolean =>
    target.type === 'Identifier' && target.name === binding.identifier.name;
  switch (node?.type) {
    case 'ExpressionStatement':
      return resets(node.expression, binding);
    case 'ForStatement':
      return resets(node.init, binding);
    case 'SequenceExpression':
      return node.expressions.some((part) => resets(part, binding));
    case 'AssignmentExpression':
      return node.operator === '=' && (isOwn(node.left) || resets(node.right, binding));
    case 'VariableDeclaration':
      return node.kind === 'var' && node.declarations.some(({ id, init }) => init && isOwn(id));
    default:
      return false;
  }
}

/** Whether every way from the loops between these offsets to this use resets the variable. */
function isResetBefore(use: NodePath, binding: Binding, [first, last]: number[]): boolean {
  for (let path = use; path.parentPath && !path.isFunction(); path = path.parentPath) {
    const { parent, container, key, node } = path;
    const isInOrder =
      Array.isArray(container) && (path.isStatement() || path.isVariableDeclarator());
    const earlier = isInOrder
      ? (container.slice(0, key as number) as t.Node[])
      : parent.type === 'ForStatement' && key !== 'init' && parent.init
        ? [parent.init]
        : [];
    const end = parent.type === 'ForStatement' ? parent.end! : node.end!;
    if (
      earlier.some((before) => resets(before, binding) && (last <= before.start! || first >= end))
    )
      return true;
  }
  return false;
}

export function isUsedAfterwards(binding: Binding, statements: NodePath[]): boolean {
  const [start, end] = [statements[0].node.start!, statements.at(-1)!.node.end!];
  const owner = ownerOf(statements[0]);
  if (ownerOf(binding.path) !== owner) return true;
  const updates = binding.constantViolations.filter(
    (path) =>
      path.isUpdateExpression() || (path.isAssignmentExpression() && path.node.operator !== '='),
  );
  return [...binding.referencePaths, ...updates].some(
    (use) =>
      (use.node.start! < start || use.node.start! >= end) &&
      (ownerOf(use) !== owner || !isResetBefore(use, binding, [start, end])),
  );
}

/** Whether it outlives a call of the loop's function, or a function outside the loop assigns it. */
export const isShared = (binding: Binding, loop: NodePath): boolean =>
  [binding.path, ...binding.constantViolations].some(
    (path) => ownerOf(path) !== ownerOf(loop) && !path.isDescendant(loop),
  );
