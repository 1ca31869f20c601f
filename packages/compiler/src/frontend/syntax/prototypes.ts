// The methods of a class that is written as a function, with statements such as `Vec.prototype.add = function …`.
import type { NodePath } from '@babel/traverse';
import type * as js from '../../ir/dynamic';
import { nameOf } from '../imports';
import { isFunctionPath, type FunctionPath } from '../markers';
import { child, children, unwrap } from '../parse';
import type { Rules } from './builder';
import { unsupported } from './unsupported';

const staticName = (path: NodePath): string | undefined =>
  'computed' in path.node && path.node.computed
    ? undefined
    : nameOf(child(path, path.isMemberExpression() ? 'property' : 'key').node);

/** Each name that a use of the function gives a value on its prototype. */
function definedBy(use: NodePath): [string | undefined, NodePath][] {
  const prototype = use.parentPath!;
  if (use.key !== 'object' || staticName(prototype) !== 'prototype') return [];
  const target = prototype.key === 'object' ? prototype.parentPath! : prototype;
  if (target.key !== 'left') return [];
  const value = unwrap(child(target.parentPath!, 'right'));
  if (target !== prototype) return [[staticName(target), value]];
  if (!value.isObjectExpression()) return [[undefined, value]];
  return children(value, 'properties').map((one) => [
    one.isSpreadElement() ? undefined : staticName(one),
    one.isObjectProperty() ? unwrap(child(one, 'value')) : one,
  ]);
}

export function prototypeOf(path: FunctionPath, rules: Rules): Map<string, js.Property> {
  const owner = path.isFunctionDeclaration() ? path : path.parentPath;
  const name = 'id' in owner.node ? nameOf(owner.node.id!) : undefined;
  const binding = name === undefined ? undefined : owner.parentPath!.scope.getBinding(name);
  const properties = new Map<string, js.Property>();
  for (const use of binding?.referencePaths ?? [])
    for (const [member, value] of definedBy(use)) {
      if (member === 'constructor') continue;
      const kind = value.isObjectMethod() ? value.node.kind : 'method';
      const { scope, parentPath } = use.getStatementParent()!;
      const isCertain = scope === binding!.scope && parentPath!.isBlock();
      if (
        member === undefined ||
        !isCertain ||
        !isFunctionPath(value) ||
        properties.get(member)?.[kind]
      )
        throw unsupported(use.parent, 'A prototype that is built in this way', 'Write a `class`.');
      properties.set(member, { ...properties.get(member), [kind]: rules.functionOf(value) });
    }
  return properties;
}
