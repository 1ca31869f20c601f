// Which classes extend or implement which, as far as the build sees: in the file that declares the base, in
// the file of the kernel, and among what those two import by name.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Problem } from '../diagnostics/reporter';
import { getOrInsert } from '../maps';
import {
  assignedMember,
  constructorOf,
  fieldsOf,
  methodsOf,
  nameOfMember,
  type ClassPath,
} from './classes';
import { findTypeDeclaration } from './declarations';
import { importOf, nameOf } from './imports';
import { findImport, moduleOf } from './modules';
import { child, children, isProperty } from './parse';

/** The class or the interface that a name means. */
function declarationOf(from: NodePath, name: t.Node): NodePath | undefined {
  if (name.type !== 'Identifier') return undefined;
  const binding = from.scope.getBinding(name.name);
  if (binding?.path.isClassDeclaration()) return binding.path;
  const imported = binding && importOf(binding);
  const module = moduleOf(from);
  if (!imported || !module) return findTypeDeclaration(from, name.name);
  const origin = findImport(module, imported, 'types');
  return origin?.kind === 'local'
    ? declarationOf(origin.module.program, { type: 'Identifier', name: origin.name })
    : undefined;
}

/** A class, and those that it extends. */
export function lineOf(path: ClassPath): ClassPath[] {
  const line = new Set([path]);
  for (const { node, parentPath } of line) {
    const parent = node.superClass && declarationOf(parentPath, node.superClass);
    if (parent?.isClass()) line.add(parent);
  }
  return [...line];
}

function isUnder(path: NodePath, base: NodePath, seen = new Set<t.Node>()): boolean {
  if (path.node === base.node) return true;
  if (seen.has(path.node)) return false;
  seen.add(path.node);
  const {
    superClass,
    implements: implemented,
    extends: extended,
  } = path.node as t.ClassDeclaration & t.TSInterfaceDeclaration;
  const interfaces = [
    ...(implemented ?? []),
    ...(extended ?? []),
  ] as t.TSExpressionWithTypeArguments[];
  return [superClass ?? [], interfaces.map(({ expression }) => expression)].flat().some((name) => {
    const above = declarationOf(path.parentPath!, name);
    return !!above && isUnder(above, base, seen);
  });
}

const visible = new WeakMap<t.Node, Map<string, ClassPath>>();

/** By the names that they have at a place. */
export function classesSeenFrom({ scope }: NodePath): Map<string, ClassPath> {
  return getOrInsert(visible, scope.block, () => {
    const found = Object.entries(scope.getAllBindings()).flatMap(
      ([name, binding]): [string, ClassPath][] => {
        // To follow an import is to parse its file.
        const isLikely =
          binding.path.isClassDeclaration() || (importOf(binding) && /^[A-Z].*[a-z\d]/.test(name));
        try {
          const declaration = isLikely && declarationOf(scope.path, binding.identifier);
          return declaration && declaration.isClass() ? [[name, declaration]] : [];
        } catch (error) {
          if (error instanceof Problem) return [];
          throw error;
        }
      },
    );
    return new Map(found);
  });
}

/** Those that can have instances. */
export function classesUnder(base: NodePath, site: NodePath): ClassPath[] {
  const all = [base.parentPath!, site].flatMap((from) => [...classesSeenFrom(from).values()]);
  return [...new Set(base.isClass() ? [base, ...all] : all)].filter(
    (one) => !(one.node as t.ClassDeclaration).abstract && isUnder(one, base),
  );
}

export interface WrittenField {
  annotation?: t.Node | null;
  optional?: boolean | null;
  value?: NodePath;
}

/** A class's own fields: those that it declares, and those that its constructor assigns. */
export function fieldsWritten(path: ClassPath): Map<string, WrittenField> {
  const fields = new Map<string, WrittenField>();
  const own = constructorOf(path);
  const ofParameter = (param: NodePath): WrittenField => {
    const hasDefault = param.isAssignmentPattern();
    const { typeAnnotation, optional } = (hasDefault ? child(param, 'left') : param)
      .node as t.Identifier;
    return {
      annotation: typeAnnotation,
      optional,
      value: hasDefault ? child(param, 'right') : undefined,
    };
  };
  for (const param of own ? children(own, 'params') : [])
    if (isProperty(param.node))
      fields.set(Object.keys(param.getBindingIdentifiers())[0], ofParameter(param));
  for (const field of fieldsOf(path)) {
    const { static: isStatic, typeAnnotation, optional, value } = field.node as t.ClassProperty;
    const name = nameOfMember(field);
    if (isStatic || name === undefined) continue;
    fields.set(name, {
      annotation: typeAnnotation,
      optional,
      value: value ? child(field, 'value') : undefined,
    });
  }
  const accessors = methodsOf(path).map(nameOfMember);
  own?.traverse({
    AssignmentExpression(assignment) {
      const target = assignedMember(assignment.node);
      const name =
        target?.object.type === 'ThisExpression' && !target.computed && nameOf(target.property);
      if (
        !name ||
        accessors.includes(name) ||
        fields.get(name)?.annotation ||
        fields.get(name)?.value
      )
        return;
      const isInherited = lineOf(path)
        .slice(1)
        .some((parent) => fieldsWritten(parent).has(name));
      if (!isInherited) fields.set(name, { value: child(assignment, 'right') });
    },
  });
  return fields;
}
