// Which loop, function or file a loop marker speaks of.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { loopMarker, type LoopMarker } from '../marked';
import { commentHolders } from '../markers';

/** The loop with its labels. */
export function statementOf(loop: NodePath): NodePath {
  return loop.parentPath?.isLabeledStatement() ? statementOf(loop.parentPath) : loop;
}

export const markersOn = (nodes: t.Node[]): LoopMarker[] =>
  nodes
    .flatMap((node) => node.leadingComments ?? [])
    .flatMap((comment) => loopMarker(comment) ?? []);

export function markersOf(loop: NodePath): LoopMarker[] {
  const inner = markersOn([loop.node]);
  return loop.parentPath?.isLabeledStatement() ? [...markersOf(loop.parentPath), ...inner] : inner;
}

/** The one that counts. */
export const markerAmong = (all: LoopMarker[]): LoopMarker | undefined =>
  all.find(({ kind }) => kind === 'never_gpu') ?? all.at(-1);

export const markerOf = (loop: NodePath): LoopMarker | undefined => markerAmong(markersOf(loop));

export const isLeftAlone = (holder: NodePath): boolean =>
  markersOn(commentHolders(holder)).some(({ kind }) => kind === 'never_gpu');

/** The marker is then before the first statement, and either apart from it or before one that it cannot mean. */
export function isFileLeftAlone(program: NodePath<t.Program>, source: string): boolean {
  const { directives, body } = program.node;
  const holdsCode = (node: t.Node): boolean =>
    /Function|Class|=>|\bfunction\b|^(For|While|DoWhile|Labeled)/.test(
      node.type === 'VariableDeclaration' || /^Export/.test(node.type)
        ? source.slice(node.start!, node.end!).replace(/\bclass\b/, 'Class')
        : node.type,
    );
  return [...directives, ...body.slice(0, 1)].some((first) =>
    markersOn([first]).some(
      ({ kind, comment }) =>
        kind === 'never_gpu' &&
        (!holdsCode(first) || /^[^\n]*\n\s*?\n/.test(source.slice(comment.end!, first.start!))),
    ),
  );
}

/** Whether a loop or a function inside this node is marked @never_gpu. */
export function holdsNeverMarker({ node, scope }: NodePath): boolean {
  const { comments } = scope.getProgramParent().path.parent as t.File;
  return !!comments?.some(
    (comment) =>
      node.start! < comment.start! &&
      comment.end! < node.end! &&
      loopMarker(comment)?.kind === 'never_gpu',
  );
}
