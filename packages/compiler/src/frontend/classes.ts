// What the syntax of a class says, for its code and for its type.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { Span } from '../ir/nodes';
import { nameOf } from './imports';
import { child, children, someNode } from './parse';

export type ClassPath = NodePath<t.Class>;
export type FieldPath = NodePath<
  t.ClassProperty | t.ClassPrivateProperty | t.ClassAccessorProperty
>;
export type MethodPath = NodePath<t.ClassMethod | t.ClassPrivateMethod>;

const membersOf = (path: ClassPath): NodePath[] => children(child(path, 'body'), 'body');

export const fieldsOf = (path: ClassPath): FieldPath[] =>
  membersOf(path).filter((one): one is FieldPath => /^Class\w*Property$/.test(one.type));

export const methodsOf = (path: ClassPath): MethodPath[] =>
  membersOf(path).filter((one): one is MethodPath => /^Class\w*Method$/.test(one.type));

export const constructorOf = (path: ClassPath): MethodPath | undefined =>
  methodsOf(path).find(({ node }) => node.kind === 'constructor');

/** A subclass may use the same private name for another member, so the class's place is part of it. */
export function privateName(from: NodePath, { id }: t.PrivateName): string {
  const declares = ({ node }: FieldPath | MethodPath): boolean =>
    node.key.type === 'PrivateName' && node.key.id.name === id.name;
  const owner = from.findParent(
    (path) => path.isClass() && [...fieldsOf(path), ...methodsOf(path)].some(declares),
  ) as ClassPath;
  return `#${id.name}${owner.node.superClass ? `@${owner.node.start}` : ''}`;
}

export const isPrivate = (name: string): boolean => /^#[\w$]+(@\d+)?$/.test(name);

/** Undefined if it is computed. */
export function nameOfMember(path: FieldPath | MethodPath): string | undefined {
  const { key } = path.node;
  if (key.type === 'PrivateName') return privateName(path, key);
  if (key.type === 'NumericLiteral') return String(key.value);
  return 'computed' in path.node && path.node.computed && key.type !== 'StringLiteral'
    ? undefined
    : nameOf(key);
}

/** Whether it is a class that decides for itself what `instanceof` gives. */
export const hasInstanceTest = (path: NodePath): boolean =>
  path.isClass() &&
  membersOf(path).some(
    ({ node }) =>
      'key' in node &&
      node.key.type === 'MemberExpression' &&
      nameOf(node.key.property) === 'hasInstance',
  );

/** The methods that change an array. */
export const MUTATORS = new Set([
  'push',
  'pop',
  'shift',
  'unshift',
  'splice',
  'fill',
  'sort',
  'reverse',
  'copyWithin',
]);

/** The member that is assigned, if this is an assignment to one. */
export function assignedMember(node: t.Node): t.MemberExpression | undefined {
  const target =
    node.type === 'AssignmentExpression'
      ? node.left
      : node.type === 'UpdateExpression'
        ? node.argument
        : undefined;
  return target?.type === 'MemberExpression' ? target : undefined;
}

/** Whether a method assigns to `this`, or to what that holds. */
export const changesItself = (path: ClassPath): boolean =>
  methodsOf(path).some(
    ({ node }) =>
      node.kind !== 'constructor' &&
      someNode(node, (inner) => {
        let owner: t.Node | undefined =
          inner.type === 'ArrayPattern' ? (inner.elements[0] ?? undefined) : assignedMember(inner);
        while (owner?.type === 'MemberExpression') owner = owner.object;
        return owner?.type === 'ThisExpression';
      }),
  );

/** It tells classes apart in a kernel and at its launch. */
export const tagOf = (name: string, { start, filename }: Span): string =>
  `${name}@${filename?.replace(/^.*[\\/]/, '') ?? ''}:${start.index}`;
