import traverse, { type NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { MAX_BLOCK_THREADS } from '@superstep/runtime';
import { problem, type Problem, type Reporter } from '../diagnostics/reporter';
import { MARKED_OFF, type KernelOptions, type Size3, type Span } from '../ir/nodes';
import { TARGETS, type Target } from '../options';
import { markerWords } from './marked';
import { isWrapper, spanOf } from './parse';

export type FunctionPath = NodePath<
  t.FunctionDeclaration | t.FunctionExpression | t.ArrowFunctionExpression
>;

export interface MarkedFunction {
  path: FunctionPath;
  name: string;
  options: KernelOptions;
  /** It counts as marked `f32`, unless it takes or captures a double. */
  prefersSingles?: boolean;
}

function parseBlock(word: string, at: Span): Size3 {
  if (!/^block=[1-9]\d*(x[1-9]\d*){0,2}$/.test(word)) {
    throw problem('invalid-option', at, word, 'needs one to three positive whole sizes');
  }
  const [x, y = 1, z = 1] = word.slice('block='.length).split('x').map(Number);
  if (x * y * z > MAX_BLOCK_THREADS) {
    throw problem('invalid-option', at, word, `asks for more than ${MAX_BLOCK_THREADS} threads`);
  }
  return [x, y, z];
}

export const bothPrecisions = (at: Span): Problem =>
  problem('invalid-option', at, 'f32', 'contradicts `f64`', 'Keep one of the two.');

function parseOptions(words: string[], at: Span, reporter: Reporter): KernelOptions {
  const options: KernelOptions = { f64: false, unchecked: false, fastmath: false, strict: false };
  for (const word of words) {
    if (
      word === 'f32' ||
      word === 'f64' ||
      word === 'unchecked' ||
      word === 'wraps' ||
      word === 'fastmath' ||
      word === 'strict' ||
      word === 'grad'
    ) {
      options[word] = true;
    } else if (/^schedule(=|$)/.test(word)) {
      options.unscheduled = MARKED_OFF;
      if (word !== 'schedule=off')
        reporter.report(problem('invalid-option', at, word, 'can only be `schedule=off`'));
    } else if (/^block(=|$)/.test(word)) {
      options.block = reporter.recover(() => parseBlock(word, at), undefined);
    } else if (/^targets(=|$)/.test(word)) {
      const [, sign, list] = /^targets=?(-?)(.*)/.exec(word)!;
      const named = list.split(sign || '+');
      options.targets = sign ? TARGETS.filter((target) => !named.includes(target)) : named;
      if (!named.every((target) => TARGETS.includes(target as Target)))
        reporter.report(problem('invalid-option', at, word, `needs some of ${TARGETS.join('+')}`));
    } else if (/^occupancy(=|$)/.test(word)) {
      options.occupancy = Number(/^occupancy=([1-9]|1[0-6])$/.exec(word)?.[1]);
      if (!options.occupancy || !words.some((other) => other.startsWith('block=')))
        reporter.report(
          problem('invalid-option', at, word, 'needs a count from 1 to 16, and a block'),
        );
    } else {
      reporter.report(problem('invalid-option', at, word, 'is unknown'));
    }
  }
  if (options.strict && options.fastmath) {
    reporter.report(problem('invalid-option', at, 'fastmath', 'contradicts `strict`'));
  }
  if (options.f32 && options.f64) reporter.report(bothPrecisions(at));
  return options;
}

/** The function, and each node around it whose leading comments speak of it. */
export function commentHolders(path: NodePath): t.Node[] {
  const holders = [path.node];
  for (let inner = path; inner.parentPath; inner = inner.parentPath) {
    const { parent, key } = inner;
    const describesChild =
      isWrapper(parent) ||
      key === 'declaration' ||
      (key === 'init' && parent.type === 'VariableDeclarator') ||
      (key === 0 && parent.type === 'VariableDeclaration') ||
      (key === 'value' && /Property$/.test(parent.type)) ||
      (key === 'right' && parent.type === 'AssignmentExpression') ||
      (key === 'argument' && parent.type === 'ReturnStatement') ||
      parent.type === 'ExpressionStatement';
    if (!describesChild) break;
    holders.push(parent);
  }
  return holders;
}

export function functionName(path: FunctionPath): string {
  for (const node of commentHolders(path)) {
    let name: t.Node | null | undefined;
    if ('id' in node && node.id) name = node.id;
    else if ('key' in node) name = node.key;
    else if (node.type === 'AssignmentExpression') name = node.left;
    if (name?.type === 'MemberExpression') name = name.property;
    if (name?.type === 'PrivateName') return `#${name.id.name}`;
    if (name?.type === 'Identifier') return name.name;
  }
  return 'anonymous';
}

export function isFunctionPath(path: NodePath): path is FunctionPath {
  return (
    path.isFunctionDeclaration() || path.isFunctionExpression() || path.isArrowFunctionExpression()
  );
}

/** The outermost marked functions of a file, in source order. */
export function findKernels(ast: t.File, reporter: Reporter, precision?: 'f32'): MarkedFunction[] {
  const unclaimed = new Set((ast.comments ?? []).filter((comment) => markerWords(comment)));
  const kernels: MarkedFunction[] = [];
  if (unclaimed.size === 0) return kernels;
  traverse(ast, {
    Function(path: NodePath) {
      if (!isFunctionPath(path)) return;
      const markers = commentHolders(path)
        .flatMap((node) => node.leadingComments ?? [])
        .filter((comment) => unclaimed.delete(comment));
      if (markers.length === 0) return;
      const words = markers.flatMap((marker) => markerWords(marker)!);
      const options = parseOptions(words, markers[0].loc!, reporter);
      const prefersSingles = !options.f64 && (options.fastmath || precision === 'f32');
      const outer = kernels.at(-1)?.path.node;
      if (outer && path.node.end! <= outer.end!) {
        const fix = 'Remove the inner marker: a helper needs none.';
        reporter.report(problem('unsupported-syntax', spanOf(path.node), 'Another kernel', fix));
      } else {
        kernels.push({ path, name: functionName(path), options, prefersSingles });
      }
    },
  });
  for (const comment of unclaimed) reporter.report(problem('misplaced-marker', comment.loc!));
  return kernels;
}
