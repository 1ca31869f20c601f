// How the runtime recognises a method: by the digest of its text as it runs, with no types, and whatever its
// variables have been renamed to. See runtime/src/loops/methods.ts.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { methodDigest, methodMark, wordsOf, type MethodPrint } from '@superstep/runtime';
import { moduleOf } from '../../modules';
import { isWrapper } from '../../parse';
import { definitionsIn } from './owners';

type Cut = [start: number, end: number];

const OPERATORS = '?? || && | ^ & ==,!=,===,!== <,>,<=,>=,in,instanceof <<,>>,>>> +,- *,/,% **'
  .split(' ')
  .map((level) => level.split(','));
const [ASSIGNING, CHOOSING, FIRST_BINARY] = [1, 2, 3];
const UNARY = FIRST_BINARY + OPERATORS.length;

/** How tightly an expression binds. */
function levelOf(node: t.Node): number {
  if (isWrapper(node)) return levelOf((node as t.TSAsExpression).expression);
  if (node.type === 'BinaryExpression' || node.type === 'LogicalExpression')
    return FIRST_BINARY + OPERATORS.findIndex((level) => level.includes(node.operator));
  if (node.type === 'ConditionalExpression') return CHOOSING;
  if (node.type === 'AssignmentExpression') return ASSIGNING;
  if (/^(Unary|Update)Expression$/.test(node.type)) return UNARY;
  return /^(Identifier|(Member|Call|This)Expression)$/.test(node.type) ? Infinity : 0;
}

function needsBrackets({ node, parent, key }: NodePath): boolean {
  const [own, outer] = [levelOf(node), levelOf(parent)];
  if (parent.type === 'BinaryExpression' || parent.type === 'LogicalExpression') {
    if (parent.operator === '??' && node.type === 'LogicalExpression') return true;
    if (parent.operator === '**' && key === 'left') return own <= UNARY;
    return own < outer || (own === outer && key === 'right' && parent.operator !== '**');
  }
  if (parent.type === 'UnaryExpression') return own < UNARY;
  if (parent.type === 'ConditionalExpression' && key === 'test') return own <= CHOOSING;
  return key === 'object' || key === 'callee' ? own < Infinity : own === 0;
}

function cutsIn(made: NodePath, source: string): { types: Cut[]; brackets: Cut[] } {
  const [types, brackets]: Cut[][] = [[], []];
  made.traverse({
    enter(path) {
      const { node } = path;
      const [start, end] = [node.start!, node.end!];
      const open = node.extra?.parenStart as number | undefined;
      if (open !== undefined && !needsBrackets(path)) {
        const close = source.indexOf(')', end);
        brackets.push([open, open + 1], [close, close + 1]);
      }
      if (node.type === 'Identifier' && node.optional)
        types.push([source.indexOf('?', start), source.indexOf('?', start) + 1]);
      if (node.type === 'Identifier' && node.name === 'this' && path.listKey === 'params')
        types.push([start, end + /^(\s*,)?/.exec(source.slice(end))![0].length]);
      else if (isWrapper(node)) {
        const { end: inner, extra } = (node as t.TSAsExpression).expression;
        types.push([extra?.parenthesized ? source.indexOf(')', inner!) + 1 : inner!, end]);
        return;
      } else if (node.type.startsWith('TS')) types.push([start, end]);
      else return;
      path.skip();
    },
  });
  return { types, brackets };
}

function textWithout(cuts: Cut[], { node }: NodePath<t.Function>, source: string): string {
  let [text, at] = ['', 'key' in node ? node.key.end! : node.start!];
  for (const [start, end] of cuts.toSorted((a, b) => a[0] - b[0])) {
    text += `${source.slice(at, Math.max(at, start))} `;
    at = Math.max(at, end);
  }
  return text + source.slice(at, node.end!);
}

export interface Fingerprint extends MethodPrint {
  /** The variables from around it that it uses. */
  captures: Binding[];
  /** Its text says all that it does, wherever that text stands. */
  isSelfContained: boolean;
}

export function fingerprintOf(made: NodePath<t.Function>): Fingerprint {
  const { source } = moduleOf(made)!;
  const [own, other] = [new Set<string>(), new Set<string>()];
  const captures: Binding[] = [];
  let usesClass = false;
  made.traverse({
    TSType: (path) => path.skip(),
    Super: () => void (usesClass = true),
    PrivateName: () => void (usesClass = true),
    Identifier({ node: { name }, scope, key, parent }) {
      const isComputed = 'computed' in parent && parent.computed;
      if (parent === made.node && key !== 'body' && typeof key === 'string') return;
      if (key === 'property' && !isComputed) return;
      const binding = key === 'key' && !isComputed ? undefined : scope.getBinding(name);
      const home = binding?.scope.path;
      const isOwn = home === made || !!home?.isDescendant(made);
      (isOwn && binding!.path !== made ? own : other).add(name);
      if (binding && !isOwn) captures.push(binding);
    },
  });
  const { types, brackets } = cutsIn(made, source);
  // A bundler leaves out the brackets that change nothing.
  const texts = [types, [...types, ...brackets]].map((cuts) => textWithout(cuts, made, source));
  // And esbuild gives a class another name inside itself.
  const inner = captures.find(({ path }) => path.isClass() && made.isDescendant(path));
  const renamed = (text: string): string =>
    text.replace(/(?<![.\w$#])[\w$]+/g, (word) =>
      word === inner!.identifier.name ? `_${word}` : word,
    );
  if (inner) texts.push(...texts.map(renamed));
  const words = [...new Set([texts[0], texts.at(-1)!].flatMap(wordsOf))].filter(
    (word) => !own.has(word) || other.has(word),
  );
  return {
    words,
    digests: [...new Set(texts.map((text) => methodDigest(text, words)))],
    captures,
    isSelfContained: captures.length === 0 && !usesClass,
  };
}

/** Further arguments for the code at a loop. It changes the text of the methods around it, so it names them. */
export function marksFor(loop: NodePath): string {
  if (!loop.getFunctionParent()) return '';
  const around = definitionsIn(moduleOf(loop)!).all.filter(({ path }) => loop.isDescendant(path));
  return around
    .filter((one) => !around.some(({ name, path }) => name === one.name && path !== one.path))
    .map(({ path }) => `, '${methodMark(fingerprintOf(path).digests[0])}'`)
    .join('');
}
