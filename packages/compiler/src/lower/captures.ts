// Variables of the surrounding code become extra parameters, read at each launch.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { read } from '../ir/build';
import type { Annotation, ArrayVariable, Expr, Parameter, Span } from '../ir/nodes';
import { declaredType, returnType, TYPED_ARRAYS, type Declared } from '../parse/annotations';
import { runtimeImport } from '../parse/imports';
import { isFunctionPath } from '../parse/markers';
import { spanOf, unwrap } from '../parse/parse';
import { child, type Lowering, type Value } from './context';

export type ParameterType = Exclude<Declared, { kind: 'other' }>;

const ARRAY_PRESERVING_METHODS = new Set(['subarray', 'slice', 'map', 'fill', 'sort', 'reverse']);
const BOOLEAN_OPERATORS = new Set(['!', '<', '<=', '>', '>=', '==', '!=', '===', '!==']);
const CASTS = new Set(['i32', 'u32', 'f32', 'f64']);

export function makeParameter(name: string, type: ParameterType, at: Span): Parameter {
  return type.kind === 'array'
    ? { kind: 'array', name, space: 'buffer', element: type.element, at }
    : { kind: 'variable', name, type: 'any', annotation: type.annotation, at };
}

function arrayNamed(node: t.Node): Declared | undefined {
  const element = node.type === 'Identifier' ? TYPED_ARRAYS.get(node.name) : undefined;
  if (element) return { kind: 'array', element };
  const unsupported = node.type === 'Identifier' && /Array$|^Vector$/.test(node.name);
  return unsupported ? { kind: 'other', node } : undefined;
}

function typeOfCall(callee: NodePath, seen: Set<Binding>): Declared | undefined {
  const { node } = callee;
  if (node.type === 'Identifier') {
    const binding = callee.scope.getBinding(node.name);
    const made = binding?.path.isVariableDeclarator() ? child(binding.path, 'init') : binding?.path;
    if (made && isFunctionPath(made)) return returnType(made);
    const cast = binding && runtimeImport(binding);
    return cast && CASTS.has(cast) ? { kind: 'scalar', annotation: cast as Annotation } : undefined;
  }
  if (node.type !== 'MemberExpression' || node.property.type !== 'Identifier') return undefined;
  const method = node.property.name;
  if (method === 'from' || method === 'of') return arrayNamed(node.object);
  if (!ARRAY_PRESERVING_METHODS.has(method)) return undefined;
  return typeOfInitialiser(child(callee, 'object'), seen);
}

function typeOfInitialiser(wrapped: NodePath, seen: Set<Binding>): Declared | undefined {
  const path = unwrap(wrapped);
  const { node } = path;
  switch (node.type) {
    case 'BooleanLiteral':
      return { kind: 'scalar', annotation: 'boolean' };
    case 'NumericLiteral':
      return { kind: 'scalar', annotation: 'number' };
    case 'UnaryExpression':
    case 'BinaryExpression': {
      const annotation = BOOLEAN_OPERATORS.has(node.operator) ? 'boolean' : 'number';
      return { kind: 'scalar', annotation };
    }
    case 'NewExpression':
      return arrayNamed(node.callee);
    case 'CallExpression':
      return typeOfCall(child(path, 'callee'), seen);
    case 'ConditionalExpression':
      return typeOfInitialiser(child(path, 'consequent'), seen);
    case 'Identifier': {
      const binding = path.scope.getBinding(node.name);
      return binding && !seen.has(binding) ? typeOfBinding(binding, seen) : undefined;
    }
    case 'ArrayExpression':
      return { kind: 'other', node, text: 'number[]' };
    case 'ObjectExpression':
      return { kind: 'other', node, text: 'object' };
    case 'StringLiteral':
    case 'TemplateLiteral':
      return { kind: 'other', node, text: 'string' };
    default:
      return undefined;
  }
}

/** A variable's or parameter's type, from its annotation or else from its initialiser. */
export function typeOfBinding(binding: Binding, seen = new Set<Binding>()): Declared | undefined {
  seen.add(binding);
  const { path } = binding;
  if (path.isIdentifier()) return declaredType(path);
  const keys = path.isVariableDeclarator() ? ['id', 'init'] : ['left', 'right'];
  const [id, initialiser] = keys.map((key) => child(path, key));
  if (!id.isIdentifier()) return undefined;
  return declaredType(id) ?? (initialiser.node ? typeOfInitialiser(initialiser, seen) : undefined);
}

export function supported(cx: Lowering, type: Declared, at: Span): ParameterType {
  if (type.kind !== 'other') return type;
  throw problem('unsupported-type', at, type.text ?? cx.reporter.text(spanOf(type.node)));
}

export function captureAs(
  cx: Lowering,
  binding: Binding,
  type: ParameterType,
  at: Span,
): Expr | ArrayVariable {
  const { name } = binding.identifier;
  if (cx.site?.scope.getBinding(name) !== binding) throw problem('shadowed-capture', at, name);
  let parameter = cx.captures.get(binding);
  if (!parameter) {
    parameter = makeParameter(name, type, spanOf(binding.identifier));
    cx.captures.set(binding, parameter);
    if (parameter.kind === 'variable') cx.fixed.set(parameter, undefined);
  }
  return parameter.kind === 'variable' ? read(parameter, at) : parameter;
}

export function captureOf(cx: Lowering, binding: Binding, at: Span): Value {
  const type = typeOfBinding(binding);
  return type
    ? captureAs(cx, binding, supported(cx, type, at), at)
    : { kind: 'undeclared', binding };
}
