// Only code inside a class can read its private members. So a class of the loop's own file gets a block that hands the
// runtime a reader for each one that a loop needs. For a kernel of its file, the block hands over a writer too.
//
//   class Field { #data; }      =>      class Field { static { loop.expose("#data@14", (o) => o.#data); } #data; }
import type { NodePath } from '@babel/traverse';
import type { Span } from '../../ir/nodes';
import {
  fieldsOf,
  methodsOf,
  nameOfMember,
  type ClassPath,
  type FieldPath,
  type MethodPath,
} from '../classes';
import { lineOf } from '../families';
import { spanOf } from '../parse';

export type PrivateMember = FieldPath | MethodPath;

export const bareName = (name: string): string => name.replace(/^(#[\w$]+)@\d+$/, '$1');

/** The field or the method that a private name means at a place, if that is in this file. */
export function declarationAt(from: NodePath, name: string, at: Span): PrivateMember | undefined {
  let found: PrivateMember | undefined;
  if (at.filename) return undefined;
  from.scope.getProgramParent().path.traverse({
    Class(path) {
      if (at.start.index < path.node.start! || path.node.end! < at.end.index) return path.skip();
      const all = [...fieldsOf(path), ...methodsOf(path)];
      found = all.find((one) => nameOfMember(one) === name) ?? found;
      return undefined;
    },
  });
  return found?.isClassPrivateProperty() || found?.isClassPrivateMethod({ kind: 'method' })
    ? found
    : undefined;
}

/** Those of a class's instances that this file declares. */
export const privateFieldsOf = (path: ClassPath): FieldPath[] =>
  lineOf(path)
    .filter(({ node }) => !spanOf(node).filename)
    .flatMap(fieldsOf)
    .filter((field) => field.isClassPrivateProperty() && !field.node.static);

/** Each time that a class is declared, it has private members of its own. */
export const isDeclaredOnce = (member: PrivateMember): boolean =>
  !member.findParent((outer) => outer.isFunction() || outer.isLoop());

/** The step of a path that reads it. It differs between classes. */
export const stepFor = (member: PrivateMember): string =>
  `${bareName(nameOfMember(member)!)}@${member.node.start}`;
