// Reads the types that users write, in TypeScript or in JSDoc.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { Annotation, Type } from '../ir/nodes';
import { runtimeImport } from './imports';
import { commentHolders, type FunctionPath } from './markers';

export type Declared =
  | { kind: 'scalar'; annotation: Annotation }
  | { kind: 'array'; element: Type }
  | { kind: 'other'; node: t.Node; text?: string };

export const TYPED_ARRAYS = new Map<string, Type>([
  ['Int32Array', 'i32'],
  ['Uint32Array', 'u32'],
  ['Float32Array', 'f32'],
  ['Float64Array', 'f64'],
]);

const SCALARS = new Set(['boolean', 'number', 'i32', 'u32', 'f32', 'f64']);

function named(name: string): Declared | undefined {
  if (SCALARS.has(name)) return { kind: 'scalar', annotation: name as Annotation };
  const element = TYPED_ARRAYS.get(name);
  return element && { kind: 'array', element };
}

/** Babel's scopes do not hold types, so they are looked up in the enclosing statement lists. */
export function findTypeDeclaration(from: NodePath, name: string): NodePath | undefined {
  for (const ancestor of from.getAncestry()) {
    if (!ancestor.isBlock()) continue;
    for (const statement of ancestor.get('body') as NodePath[]) {
      const exported = statement.isExportNamedDeclaration();
      const declaration = exported ? (statement.get('declaration') as NodePath) : statement;
      const isType = declaration.isTSTypeAliasDeclaration() || declaration.isTSEnumDeclaration();
      if (isType && declaration.node.id.name === name) {
        return declaration;
      }
    }
  }
  return undefined;
}

function fromReference(path: NodePath<t.TSTypeReference>, seen: Set<t.Node>): Declared | undefined {
  const { typeName } = path.node;
  if (typeName.type === 'TSQualifiedName') return named(typeName.right.name);
  const alias = findTypeDeclaration(path, typeName.name);
  if (alias?.isTSTypeAliasDeclaration()) return fromType(alias.get('typeAnnotation'), seen);
  if (typeName.name === 'Readonly' && path.node.typeParameters) {
    return fromType(path.get('typeParameters.params.0') as NodePath, seen);
  }
  const binding = path.scope.getBinding(typeName.name);
  return named((binding && runtimeImport(binding)) ?? typeName.name);
}

function fromType(path: NodePath, seen = new Set<t.Node>()): Declared | undefined {
  const { node } = path;
  if (seen.has(node)) return undefined;
  seen.add(node);
  switch (node.type) {
    case 'TSNumberKeyword':
      return named('number');
    case 'TSBooleanKeyword':
      return named('boolean');
    case 'TSLiteralType':
      if (node.literal.type === 'BooleanLiteral') return named('boolean');
      return /Numeric|Unary/.test(node.literal.type) ? named('number') : undefined;
    case 'TSParenthesizedType':
      return fromType(path.get('typeAnnotation') as NodePath, seen);
    case 'TSImportType':
      return node.qualifier?.type === 'Identifier' ? named(node.qualifier.name) : undefined;
    case 'TSTypeReference':
      return fromReference(path as NodePath<t.TSTypeReference>, seen);
    case 'TSUnionType': {
      const members = (path.get('types') as NodePath[]).map((type) =>
        fromType(type, new Set(seen)),
      );
      return new Set(members.map((type) => JSON.stringify(type))).size === 1
        ? members[0]
        : undefined;
    }
    default:
      return undefined;
  }
}

function fromAnnotation(annotation: NodePath): Declared | undefined {
  if (annotation.node?.type !== 'TSTypeAnnotation') return undefined;
  const type = annotation.get('typeAnnotation') as NodePath;
  return fromType(type) ?? { kind: 'other', node: type.node };
}

function fromDocumentation(holders: t.Node[], tag: RegExp): Declared | undefined {
  for (const comment of holders.flatMap((node) => node.leadingComments ?? [])) {
    const text = comment.type === 'CommentBlock' ? tag.exec(comment.value)?.[1].trim() : undefined;
    if (text === undefined) continue;
    const name = text.replace(/^(import\(.*\)|\w+)\.|<.*>$/g, '');
    return named(name) ?? { kind: 'other', node: holders[0], text };
  }
  return undefined;
}

/** The declared type of a variable or parameter, given the identifier that declares it. */
export function declaredType(id: NodePath<t.Identifier>): Declared | undefined {
  const written = fromAnnotation(id.get('typeAnnotation') as NodePath);
  if (written) return written;
  const holder = id.key === 'left' ? id.parentPath : id;
  const inline = /@type\s*\{([^}]*)\}/;
  if (holder.listKey !== 'params') {
    const declaration = id.key === 'id' ? commentHolders(id.parentPath) : [];
    return fromDocumentation([id.node, ...declaration], inline);
  }
  const name = id.node.name.replaceAll('$', '\\$');
  const tag = new RegExp(`@param\\s*\\{([^}]*)\\}\\s*\\[?${name}(?![\\w$])`);
  return (
    fromDocumentation([holder.node], inline) ??
    fromDocumentation(commentHolders(holder.parentPath!), tag)
  );
}

export function returnType(path: FunctionPath): Declared | undefined {
  return (
    fromAnnotation(path.get('returnType') as NodePath) ??
    fromDocumentation(commentHolders(path), /@returns?\s*\{([^}]*)\}/)
  );
}
