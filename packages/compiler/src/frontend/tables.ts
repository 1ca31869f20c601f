// An escape analysis for constant tables. If a module only ever reads the numbers in one, no code
// can change it, and launches need not compare it with what was compiled in.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { getOrInsert } from '../maps';
import { nameOf } from './imports';
import { markerWords } from './marked';
import { commentHolders, isFunctionPath } from './markers';
import { isWrapper } from './parse';

/** The array and object literals that a value may be. With none, it is no part of the table. */
type Parts = Literal[];
type Literal = t.ArrayExpression | t.ObjectExpression;

/** The variables that it follows before it gives up. */
const MOST_VARIABLES = 200;
const PRIMITIVES = /^(Numeric|String|Boolean|BigInt)Literal$|^(Unary|Binary)Expression$/;
/** These only look at their operand. */
const LOOKERS = /^(Binary|Unary)Expression$|^(TemplateLiteral|ForInStatement|TSTypeQuery)$/;
/** These give a table's members away, but not the table. */
const COPIERS = /^(at|concat|entries|includes|indexOf|join|keys|lastIndexOf|slice|values)$/;
const COPYING_GLOBALS = /^(\w+\d+(Clamped)?Array(\.from)?|Array\.from)$/;

const bare = (node: t.Node): t.Node =>
  isWrapper(node) ? bare((node as t.TSAsExpression).expression) : node;
const isLiteral = (node: t.Node): node is Literal => /^(Array|Object)Expression$/.test(node.type);

const membersOf = (part: Literal, name?: string): t.Node[] =>
  part.type === 'ArrayExpression'
    ? (name === 'length' ? [] : part.elements).flatMap((item) => (item ? bare(item) : []))
    : part.properties.flatMap((member) => {
        if (member.type !== 'ObjectProperty') return member;
        const own = member.computed ? undefined : nameOf(member.key);
        return name && own && own !== name ? [] : bare(member.value);
      });

const inside = (parts: Parts, name?: string): Parts =>
  parts.flatMap((part) => membersOf(part, name).filter(isLiteral));

/** Whether it makes all its objects itself, so that nothing else refers to them. */
function isFresh(node: t.Node, binding: Binding): boolean {
  if (isLiteral(node)) return membersOf(node).every((member) => isFresh(member, binding));
  if (node.type !== 'Identifier') return PRIMITIVES.test(node.type);
  const other = binding.scope.getBinding(node.name);
  if (!other) return /^(Infinity|NaN)$/.test(node.name);
  const { id, init } = other.path.node as t.VariableDeclarator;
  return other.constant && id?.type === 'Identifier' && PRIMITIVES.test(init?.type ?? '');
}

export const isKernel = (path: NodePath): boolean =>
  isFunctionPath(path) &&
  commentHolders(path).some(({ leadingComments }) => leadingComments?.some(markerWords));

const isAssigned = ({ parent, parentPath, key }: NodePath): boolean =>
  (key === 'left' && /^(Assignment|For)/.test(parent.type)) ||
  /^(UpdateExpression|ArrayPattern|RestElement)$/.test(parent.type) ||
  (key === 'value' && parentPath!.parent.type === 'ObjectPattern') ||
  (parent.type === 'UnaryExpression' && parent.operator === 'delete');

class Escapes {
  private variables = 0;

  /** Whether the variables that a pattern declares let nothing be written. */
  holds(pattern: NodePath, parts: Parts): boolean {
    if (parts.length === 0) return true;
    if (pattern.isArrayPattern())
      return pattern
        .get('elements')
        .every((item) => !item.node || this.holds(item as NodePath, inside(parts)));
    if (pattern.isObjectPattern())
      return pattern.get('properties').every((member) => {
        if (!member.isObjectProperty()) return false;
        const name = member.node.computed ? undefined : nameOf(member.node.key);
        return this.holds(member.get('value'), inside(parts, name));
      });
    const binding = pattern.isIdentifier() && pattern.scope.getBinding(pattern.node.name);
    if (!binding || ++this.variables > MOST_VARIABLES) return false;
    if (binding.path.parentPath!.key === 'declaration') return false;
    // A kernel has the table itself compiled in, but may capture and write another variable.
    const isTable = this.variables === 1;
    return binding.referencePaths.every(
      (use) => (isTable && use.findParent(isKernel)) || this.isOnlyRead(use, parts),
    );
  }

  private passes(
    call: NodePath<t.CallExpression | t.NewExpression>,
    at: number,
    parts: Parts,
  ): boolean {
    const { callee, arguments: args } = call.node;
    const owner = callee.type === 'MemberExpression' ? callee.object : callee;
    if (owner.type !== 'Identifier' || args.some(({ type }) => type === 'SpreadElement'))
      return false;
    const binding = call.scope.getBinding(owner.name);
    const name =
      owner === callee ? owner.name : `${owner.name}.${staticName(callee as t.MemberExpression)}`;
    if (!binding) return COPYING_GLOBALS.test(name) && inside(parts).length === 0;
    const fn = binding.path.isVariableDeclarator() ? binding.path.get('init') : binding.path;
    if (owner !== callee || !binding.constant || !isFunctionPath(fn as NodePath)) return false;
    const params = fn.get('params') as NodePath[];
    // TypeScript's `this` would shift the others.
    if (params.some((param) => param.isIdentifier({ name: 'this' }))) return false;
    return at < params.length && this.holds(params[at], parts);
  }

  private isOnlyRead(path: NodePath, parts: Parts): boolean {
    if (parts.length === 0) return true;
    const [outer, { key, listKey }] = [path.parentPath!, path];
    if (isWrapper(outer.node)) return this.isOnlyRead(outer, parts);
    if (key === 'object' && /MemberExpression$/.test(outer.type)) {
      let use = outer;
      while (isWrapper(use.parent)) use = use.parentPath!;
      const name = staticName(outer.node as t.MemberExpression);
      if (use.key === 'callee' || use.key === 'tag')
        return COPIERS.test(name ?? '') && inside(parts).length === 0;
      return !isAssigned(use) && this.isOnlyRead(outer, inside(parts, name));
    }
    if (outer.isVariableDeclarator()) return this.holds(outer.get('id'), parts);
    if (outer.isForOfStatement() && key === 'right') {
      const left = outer.get('left');
      const declared = left.isVariableDeclaration()
        ? left.get('declarations')[0].get('id')
        : undefined;
      return declared ? this.holds(declared, inside(parts)) : inside(parts).length === 0;
    }
    if (listKey === 'arguments' && (outer.isCallExpression() || outer.isNewExpression()))
      return this.passes(outer, key as number, parts);
    if (outer.isSpreadElement()) return inside(parts).length === 0;
    if (outer.isBinaryExpression({ operator: 'instanceof' })) return false;
    if (outer.parent.type === 'TaggedTemplateExpression') return false;
    return key === 'test' || LOOKERS.test(outer.type);
  }
}

const staticName = ({ computed, property }: t.MemberExpression): string | undefined =>
  computed ? undefined : nameOf(property);

const known = new WeakMap<Binding, boolean>();

export function isImmutableTable(binding: Binding): boolean {
  const { path, scope } = binding;
  if (!binding.constant || !path.isVariableDeclarator() || !path.node.init) return false;
  const table = bare(path.node.init);
  // Both reach a variable without naming it.
  if (!isLiteral(table) || scope.hasGlobal('eval') || scope.hasGlobal('arguments')) return false;
  return getOrInsert(
    known,
    binding,
    () => isFresh(table, binding) && new Escapes().holds(path.get('id'), [table]),
  );
}
