// The markers other than `@kernel`: `@device`, `@recursive` and `@unroll`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import type { Loop } from '../ir/nodes';
import { LIMITS } from '../limits';
import { commentHolders } from './markers';

/** The comment that holds the marker, and what follows the marker on its line. */
function findMarker(nodes: t.Node[], name: string): [t.Comment, string] | undefined {
  const pattern = new RegExp(`(?:^|[\\s*!])@${name}(?![\\w/-])([^@*\\n]*)`);
  for (const comment of nodes.flatMap((node) => node.leadingComments ?? [])) {
    const match = pattern.exec(comment.value);
    if (match) return [comment, match[1].trim()];
  }
  return undefined;
}

/** The marker of a function or of a variable's declarator, if it has one. */
export function deviceMarker(declaration: NodePath): t.Comment | undefined {
  const init = declaration.isVariableDeclarator() && declaration.node.init;
  const holders = [...(init ? [init] : []), ...commentHolders(declaration)];
  // It may stand before the first of a function's overloads.
  const statement = declaration.getStatementParent()!;
  const isOverload = (path: NodePath): boolean =>
    ((path.node as t.ExportNamedDeclaration | undefined)?.declaration ?? path.node)?.type ===
    'TSDeclareFunction';
  const first = statement.parentPath.isExportDeclaration() ? statement.parentPath : statement;
  for (
    let path = first.getPrevSibling();
    declaration.isFunctionDeclaration() && isOverload(path);
    path = path.getPrevSibling()
  )
    holders.push(path.node);
  return findMarker(holders, 'device')?.[0];
}

/** The most calls of a function that can be under way at once, if its source says. */
export function statedDepth(path: NodePath): number | undefined {
  const marker = findMarker(commentHolders(path), 'recursive');
  if (!marker) return undefined;
  const depth = Number(/^depth\s*=\s*(\d+)$/.exec(marker[1])?.[1]);
  if (depth >= 1 && depth <= LIMITS.depth) return depth;
  const reason = `must give a depth from 1 to ${LIMITS.depth}`;
  throw problem(
    'invalid-option',
    marker[0].loc!,
    marker[1] || '@recursive',
    reason,
    'Write /* @recursive depth=32 */.',
  );
}

export function unrollHint(loop: NodePath): Loop['unroll'] {
  const labels: t.Node[] = [];
  for (let outer = loop.parentPath; outer?.isLabeledStatement(); outer = outer.parentPath)
    labels.push(outer.node);
  const marker = findMarker([loop.node, ...labels], 'unroll');
  if (!marker || marker[1] === '') return marker && 'all';
  if (/^[1-9]\d{0,2}$/.test(marker[1])) return Number(marker[1]);
  const fix = 'Write /* @unroll */ for all rounds, or /* @unroll 4 */.';
  throw problem('invalid-option', marker[0].loc!, marker[1], 'is not a count from 1 to 999', fix);
}

/** The most elements of an array that an expression makes, if a marker before it or its statement says. */
export function statedCapacity(path: NodePath): number | undefined {
  const holders: t.Node[] = [];
  for (let outer: NodePath | null = path; outer && !outer.isBlock(); outer = outer.parentPath) {
    holders.push(outer.node);
    if (outer.isStatement() || outer.parentPath?.isClassBody()) break;
  }
  const marker = findMarker(holders, 'capacity');
  if (!marker) return undefined;
  const capacity = Number(marker[1]);
  if (Number.isInteger(capacity) && capacity >= 1 && capacity <= LIMITS.private) return capacity;
  const reason = `is not a count from 1 to ${LIMITS.private}`;
  const fix = 'Write /* @capacity 256 */.';
  throw problem('invalid-option', marker[0].loc!, marker[1] || '@capacity', reason, fix);
}
