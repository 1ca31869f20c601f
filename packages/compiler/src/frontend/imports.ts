import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { unwrap } from './parse';

export const RUNTIME_MODULE = 'superstep';

export interface Import {
  specifier: string;
  /** The export's name, or `*` for the whole module. */
  name: string;
}

export const nameOf = (node: t.Node): string | undefined =>
  node.type === 'Identifier' ? node.name : node.type === 'StringLiteral' ? node.value : undefined;

/** The `x` of `require('x')` or `await import('x')`. */
export function loadedBy(path: NodePath): string | undefined {
  const { node } = unwrap(path);
  const call = node.type === 'AwaitExpression' ? node.argument : node;
  if (call.type !== 'CallExpression' || call.arguments[0]?.type !== 'StringLiteral')
    return undefined;
  const loads = call.callee.type === 'Import' || nameOf(call.callee) === 'require';
  return loads ? call.arguments[0].value : undefined;
}

/** What a binding imports, if it does. */
export function importOf(binding: Binding): Import | undefined {
  const { node, parent } = binding.path;
  if (parent.type === 'ImportDeclaration') {
    const whole = node.type === 'ImportDefaultSpecifier' ? 'default' : '*';
    return {
      specifier: parent.source.value,
      name: node.type === 'ImportSpecifier' ? nameOf(node.imported)! : whole,
    };
  }
  if (node.type !== 'VariableDeclarator' || !node.init || !binding.constant) return undefined;
  const specifier = loadedBy(binding.path.get('init') as NodePath);
  if (specifier === undefined) return undefined;
  if (node.id.type !== 'ObjectPattern') return { specifier, name: '*' };
  for (const property of node.id.properties) {
    const name =
      property.type === 'ObjectProperty' &&
      property.value === binding.identifier &&
      nameOf(property.key);
    if (name) return { specifier, name };
  }
  return undefined;
}

/** The runtime's export that a binding stands for, or `*` for the whole module. */
export function runtimeImport(binding: Binding): string | undefined {
  const imported = importOf(binding);
  if (imported?.specifier !== RUNTIME_MODULE) return undefined;
  return imported.name === 'default' ? '*' : imported.name;
}
