// An element that is missing ends a run anyway, so its fallback only hides an update from the analysis.
//
//   bins[k] = (bins[k] ?? 0) + 1        =>        bins[k] += 1
import type { NodePath } from '@babel/traverse';
import { moduleOf } from '../modules';
import { child, someNode, spanOf, unwrap } from '../parse';
import { compound } from '../syntax/assignments';
import type { Builder } from '../syntax/builder';

const textOf = (path: NodePath): string =>
  moduleOf(path)!.source.slice(path.node.start!, path.node.end!);

/** Whether a statement's expression is of that form. It then translates that. */
export function countsInPlace(b: Builder, path: NodePath): boolean {
  if (!path.isAssignmentExpression({ operator: '=' })) return false;
  const [target, sum] = ['left', 'right'].map((key) => unwrap(child(path, key)));
  const old = sum.isBinaryExpression({ operator: '+' }) && unwrap(child(sum, 'left'));
  const isUpdate =
    old &&
    old.isLogicalExpression({ operator: '??' }) &&
    child(old, 'right').isNumericLiteral() &&
    target.isMemberExpression({ computed: true }) &&
    !someNode(target.node, ({ type }) => /^(Call|New|Update|Assignment)Expression$/.test(type)) &&
    textOf(unwrap(child(old, 'left'))) === textOf(target);
  if (isUpdate) compound(b, target, 'add', child(sum, 'right'), spanOf(path.node), false);
  return isUpdate;
}
