// Constants, names, and array and object literals.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../../diagnostics/reporter';
import { constant, text } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { findTypeDeclaration } from '../declarations';
import { enumDefinition } from '../enums';
import { statedCapacity } from '../hints';
import type { FunctionPath } from '../markers';
import { moduleOf } from '../modules';
import { child, children, spanOf, unwrap } from '../parse';
import { undefinedAt, type Builder } from './builder';
import { unsupported } from './unsupported';

export function identifier(b: Builder, path: NodePath<t.Identifier>): js.Expr {
  const { name } = path.node;
  const at = spanOf(path.node);
  const outer = (definition: js.Outer['definition']): js.Expr => ({
    kind: 'outer',
    definition,
    at,
  });
  const binding = path.scope.getBinding(name);
  if (binding && !binding.path.isTSEnumDeclaration())
    return { kind: 'name', name: b.name(binding), at };
  const declaration = findTypeDeclaration(path, name);
  if (declaration?.isTSEnumDeclaration()) return outer(enumDefinition(declaration));
  if (name === 'undefined') return undefinedAt(at);
  if (name === 'Infinity' || name === 'NaN') return { ...constant(Number(name), 'any'), at };
  const module = name === 'exports' && moduleOf(path);
  return outer(module ? { kind: 'namespace', module } : { kind: 'global', name });
}

export function template(b: Builder, path: NodePath<t.TemplateLiteral>): js.Expr {
  const at = spanOf(path.node);
  const pieces = path.node.quasis.map(({ value }) => ({ ...text(value.cooked!), at }));
  if (pieces.length === 1) return pieces[0];
  const inserts = b.values(children(path, 'expressions'));
  const parts = pieces.flatMap((piece, i) => (inserts[i] ? [piece, inserts[i]] : [piece]));
  return { kind: 'join', parts, template: unsupported(path.node), at };
}

export function arrayLiteral(b: Builder, path: NodePath): js.Expr & { kind: 'array' } {
  const paths = children(path, 'elements');
  const at = spanOf(path.node);
  if (paths.some((element) => !element.node))
    throw problem('unsupported-syntax', at, 'An array with holes', 'Give every element a value.');
  const elements = b.inOrder(paths.map((one) => () => b.element(one)));
  return { kind: 'array', elements, capacity: statedCapacity(path), at };
}

/** The name of a property in an object literal or pattern. */
export function keyOf(b: Builder, property: NodePath): js.Key {
  const { key, computed } = property.node as t.ObjectProperty;
  return !computed && key.type === 'Identifier' ? key.name : b.pin(b.value(child(property, 'key')));
}

/** In `...(test && object)`, all that fails the test has no members. */
function spreadSource(b: Builder, wrapped: NodePath): js.Expr {
  const path = unwrap(wrapped);
  if (!path.isLogicalExpression({ operator: '&&' })) return b.value(wrapped);
  const at = spanOf(path.node);
  return b.define({
    kind: 'choose',
    test: { kind: 'truth', value: b.value(child(path, 'left')), at },
    then: b.arm(() => b.value(child(path, 'right'))),
    otherwise: b.arm(() => b.define({ kind: 'object', at })),
    at,
  });
}

export function objectLiteral(b: Builder, path: NodePath): js.Expr {
  const object = b.define({ kind: 'object', at: spanOf(path.node) });
  for (const property of children(path, 'properties')) {
    const at = spanOf(property.node);
    if (property.isSpreadElement()) {
      b.emit({ kind: 'extend', object, source: spreadSource(b, child(property, 'argument')), at });
    } else if (property.isObjectProperty()) {
      const name = keyOf(b, property);
      b.emit({ kind: 'init', object, name, value: b.value(child(property, 'value')), at });
    } else if (property.isObjectMethod({ kind: 'method' })) {
      const value = b.closure(property as NodePath as FunctionPath);
      b.emit({ kind: 'init', object, name: keyOf(b, property), value, at });
    } else {
      throw unsupported(property.node, 'A getter or a setter', 'Use a plain member or a function.');
    }
  }
  return object;
}
