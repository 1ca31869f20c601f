// The type of a variable outside the kernel, from its annotation or else from its initialiser.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { declaredType, returnType } from './annotations';
import type { FieldPath } from './classes';
import { builtinType, other, scalar, TYPED_ARRAYS, type Declared } from './declared';
import { nameOf, runtimeImport } from './imports';
import { isFunctionPath } from './markers';
import { child, children, unwrap } from './parse';
import { resolveType, typeOfNew } from './types';

const ARRAY_PRESERVING_METHODS = new Set([
  'subarray',
  'slice',
  'map',
  'fill',
  'sort',
  'reverse',
  'filter',
  'concat',
  'flat',
  'flatMap',
  'toSorted',
  'toReversed',
]);
const BOOLEAN_OPERATORS = new Set(['!', '<', '<=', '>', '>=', '==', '!=', '===', '!==']);

const PLAIN_ARRAY: Declared = { kind: 'list' };

function arrayNamed(node: t.Node): Declared | undefined {
  const name = nameOf(node) ?? '';
  if (TYPED_ARRAYS.has(name)) return builtinType(name);
  if (name === 'Array') return PLAIN_ARRAY;
  return /Array$|^Vector$/.test(name) ? other(name) : undefined;
}

/** What a function with no written type makes, if that is plainly an array. */
function arrayReturned(made: NodePath, seen: Set<Binding>): Declared | undefined {
  const body = child(made, 'body');
  const last = body.isBlockStatement() ? children(body, 'body').at(-1) : undefined;
  const value = last?.isReturnStatement() ? child(last, 'argument') : body;
  const type = value.node ? typeOfInitialiser(value, seen) : undefined;
  return type && /^(array|records|list)$/.test(type.kind) ? type : undefined;
}

function typeOfCall(callee: NodePath, seen: Set<Binding>): Declared | undefined {
  const { node } = callee;
  if (node.type === 'Identifier') {
    const binding = callee.scope.getBinding(node.name);
    if (!binding) return node.name === 'BigInt' ? scalar('bigint') : arrayNamed(node);
    const made = binding.path.isVariableDeclarator() ? child(binding.path, 'init') : binding.path;
    if (!isFunctionPath(made)) return builtinType(runtimeImport(binding) ?? '');
    return (
      returnType(made) ?? (seen.has(binding) ? undefined : arrayReturned(made, seen.add(binding)))
    );
  }
  if (isFunctionPath(unwrap(callee))) return arrayReturned(unwrap(callee), seen);
  if (node.type !== 'MemberExpression' || node.property.type !== 'Identifier') return undefined;
  const method = node.property.name;
  if (method === 'from' || method === 'of') return arrayNamed(node.object);
  if (!ARRAY_PRESERVING_METHODS.has(method)) return undefined;
  const type = typeOfInitialiser(child(callee, 'object'), seen);
  const isChanged =
    /^(map|flat)/.test(method) && (type?.kind === 'list' || type?.kind === 'records');
  return isChanged ? PLAIN_ARRAY : type;
}

/** A member whose type cannot be told is taken as a number, which the launch checks. */
function typeOfObject(path: NodePath, seen: Set<Binding>): Declared | undefined {
  const members = new Map<string, Declared>();
  for (const property of children(path, 'properties')) {
    const name = property.isObjectProperty({ computed: false })
      ? nameOf(property.node.key)
      : undefined;
    if (name === undefined) return undefined;
    members.set(
      name,
      typeOfInitialiser(child(property, 'value'), new Set(seen)) ?? scalar('number'),
    );
  }
  return { kind: 'record', members };
}

/** The first item does not give the type of the others, but it can show that not all are numbers. */
function typeOfList({ elements: [first] }: t.ArrayExpression): Declared {
  const isMade = first?.type === 'NewExpression';
  if (first?.type === 'ArrayExpression' || (isMade && arrayNamed(first.callee)))
    return { kind: 'list', startsWith: 'row' };
  return isMade || first?.type === 'ObjectExpression'
    ? { kind: 'list', startsWith: 'object' }
    : PLAIN_ARRAY;
}

/** The expressions for the elements of a new plain array, as far as they are plain to see. */
export function itemsMade(array: NodePath): NodePath[] {
  if (array.isArrayExpression())
    return children(array, 'elements').filter((one) => one.node && !one.isSpreadElement());
  const callee = array.isCallExpression() ? array.node.callee : undefined;
  const method = callee?.type === 'MemberExpression' && nameOf(callee.property);
  const args = method ? children(array, 'arguments') : [];
  if (method === 'fill') return args.slice(0, 1);
  const callback = method === 'map' ? args[0] : method === 'from' && args[1];
  const body = callback && callback.isArrowFunctionExpression() && child(callback, 'body');
  return body && body.isExpression() ? [body] : [];
}

export function typeOfInitialiser(
  wrapped: NodePath,
  seen = new Set<Binding>(),
): Declared | undefined {
  const stated = wrapped.isTSAsExpression()
    ? resolveType(wrapped.node.typeAnnotation, wrapped)
    : undefined;
  if (stated && stated.kind !== 'other') return stated;
  const path = unwrap(wrapped);
  const { node } = path;
  switch (node.type) {
    case 'BooleanLiteral':
      return scalar('boolean');
    case 'NumericLiteral':
      return scalar('number');
    case 'BigIntLiteral':
      return scalar('bigint');
    case 'UnaryExpression':
    case 'BinaryExpression': {
      if (BOOLEAN_OPERATORS.has(node.operator)) return scalar('boolean');
      const operand = unwrap(child(path, node.type === 'UnaryExpression' ? 'argument' : 'right'));
      return scalar(operand.isBigIntLiteral() ? 'bigint' : 'number');
    }
    case 'NewExpression':
      return arrayNamed(node.callee) ?? typeOfNew(path as NodePath<t.NewExpression>);
    case 'CallExpression':
      return typeOfCall(child(path, 'callee'), seen);
    case 'ConditionalExpression':
      return typeOfInitialiser(child(path, 'consequent'), seen);
    case 'Identifier': {
      const binding = path.scope.getBinding(node.name);
      return binding && !seen.has(binding) ? typeOfBinding(binding, seen) : undefined;
    }
    case 'ArrayExpression':
      return typeOfList(node);
    case 'ObjectExpression':
      return typeOfObject(path, seen);
    case 'StringLiteral':
    case 'TemplateLiteral':
      return other('string');
    default:
      return undefined;
  }
}

/** Takes a parameter, with or without a default, or a variable's declarator. */
function typeOfDeclaration(path: NodePath, seen = new Set<Binding>()): Declared | undefined {
  if (!path.isVariableDeclarator() && !path.isAssignmentPattern()) return declaredType(path);
  const [id, initialiser] = (path.isVariableDeclarator() ? ['id', 'init'] : ['left', 'right']).map(
    (key) => child(path, key),
  );
  return declaredType(id) ?? (initialiser.node ? typeOfInitialiser(initialiser, seen) : undefined);
}

export function typeOfBinding(binding: Binding, seen = new Set<Binding>()): Declared | undefined {
  const { path, identifier } = binding;
  const { id, left } = path.node as { id?: t.Node; left?: t.Node };
  // The type of a pattern is not that of a name in it.
  return (id ?? left ?? path.node) === identifier
    ? typeOfDeclaration(path, seen.add(binding))
    : undefined;
}

export const typeOfField = (field: FieldPath): Declared | undefined =>
  declaredType(field) ?? (field.node.value ? typeOfInitialiser(child(field, 'value')) : undefined);
