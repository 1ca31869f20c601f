import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { unwrap } from './parse';

export const RUNTIME_MODULE = 'superstep';

const nameOf = (node: t.Node): string | undefined =>
  node.type === 'Identifier' ? node.name : node.type === 'StringLiteral' ? node.value : undefined;

/** Whether an expression is `require('superstep')` or `await import('superstep')`. */
function loadsRuntime(path: NodePath): boolean {
  const { node } = unwrap(path);
  const call = node.type === 'AwaitExpression' ? node.argument : node;
  if (call.type !== 'CallExpression' || call.arguments[0]?.type !== 'StringLiteral') return false;
  const loads = call.callee.type === 'Import' || nameOf(call.callee) === 'require';
  return loads && call.arguments[0].value === RUNTIME_MODULE;
}

/** The runtime's export that a binding stands for, or `*` for the whole module. */
export function runtimeImport(binding: Binding): string | undefined {
  const { node, parent } = binding.path;
  if (parent.type === 'ImportDeclaration') {
    if (parent.source.value !== RUNTIME_MODULE) return undefined;
    return node.type === 'ImportSpecifier' ? nameOf(node.imported) : '*';
  }
  if (node.type !== 'VariableDeclarator' || !node.init || !binding.constant) return undefined;
  if (!loadsRuntime(binding.path.get('init') as NodePath)) return undefined;
  if (node.id.type !== 'ObjectPattern') return '*';
  for (const property of node.id.properties) {
    if (property.type === 'ObjectProperty' && property.value === binding.identifier) {
      return nameOf(property.key);
    }
  }
  return undefined;
}
