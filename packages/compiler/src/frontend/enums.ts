// The values of an enum's members, by TypeScript's rules for constant members.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { getOrInsert } from '../maps';
import { findTypeDeclarations } from './declarations';
import { nameOf } from './imports';

type Value = string | number | undefined;

const OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

/** A member that is computed at run time has no value here. */
export function enumMembers(declaration: NodePath<t.TSEnumDeclaration>): Map<string, Value> {
  const members = new Map<string, Value>();
  const { name } = declaration.node.id;

  function evaluate(node: t.Node): Value {
    switch (node.type) {
      case 'NumericLiteral':
      case 'StringLiteral':
        return node.value;
      case 'Identifier':
        return members.get(node.name);
      case 'MemberExpression':
        return nameOf(node.object) === name ? members.get(nameOf(node.property)!) : undefined;
      case 'UnaryExpression': {
        const value = evaluate(node.argument);
        return typeof value === 'number'
          ? { '-': -value, '+': value, '~': ~value }[node.operator as string]
          : undefined;
      }
      case 'BinaryExpression': {
        const [a, b] = [evaluate(node.left), evaluate(node.right)];
        return typeof a === 'number' && typeof b === 'number'
          ? OPERATORS[node.operator]?.(a, b)
          : undefined;
      }
      default:
        return undefined;
    }
  }

  for (const part of findTypeDeclarations(declaration, name)) {
    let next: Value = 0;
    for (const { id, initializer } of part.isTSEnumDeclaration() ? part.node.members : []) {
      const value: Value = initializer ? evaluate(initializer) : next;
      members.set(nameOf(id)!, value);
      next = typeof value === 'number' ? value + 1 : undefined;
    }
  }
  return members;
}

export interface EnumDefinition {
  kind: 'enum';
  name: string;
  members: Map<string, Value>;
  /** It may leave nothing at run time, as a `const enum` does. */
  erased: boolean;
}

const definitions = new WeakMap<t.Node, EnumDefinition>();

export function enumDefinition(declaration: NodePath<t.TSEnumDeclaration>): EnumDefinition {
  const { node } = declaration;
  return getOrInsert(definitions, node, () => {
    const [members, erased] = [enumMembers(declaration), !!(node.const || node.declare)];
    return { kind: 'enum', name: node.id.name, members, erased };
  });
}
