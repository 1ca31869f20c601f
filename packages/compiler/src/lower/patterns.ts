// Gives names their values: declarations, parameters and destructuring.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Problem, problem } from '../diagnostics/reporter';
import { assign, constant, declare, variable } from '../ir/build';
import type { Annotation, Expr, Variable } from '../ir/nodes';
import { declaredType, type Declared } from '../parse/annotations';
import { spanOf } from '../parse/parse';
import { elementOf } from './arrays';
import { captureAs } from './captures';
import { child, children, isExpr, type Lowering, type Meaning, type Value } from './context';
import { asScalar, lowerValue } from './expressions';
import { memberOf, propertyName } from './members';
import { unsupported } from './unsupported';

const annotationOf = (type?: Declared): Annotation | undefined =>
  type?.kind === 'scalar' ? type.annotation : undefined;

/** Declares a variable for a binding. With no value, it must be assigned before it is read. */
export function declareBinding(
  cx: Lowering,
  binding: Binding,
  type?: Declared,
  value?: Expr,
): Variable {
  const at = spanOf(binding.identifier);
  const declared = {
    ...variable(binding.identifier.name, 'any'),
    annotation: annotationOf(type),
    at,
  };
  cx.emit(declare(declared, value, at));
  cx.frame.meanings.set(binding, declared);
  return declared;
}

/** A constant as an annotated name holds it, unless that takes a conversion. */
function annotatedConstant(value: Expr, annotation?: Annotation): Expr | undefined {
  if (value.kind !== 'const') return undefined;
  if (annotation === 'f32' || annotation === 'f64') return constant(value.value, annotation);
  if (annotation !== 'i32' && annotation !== 'u32') return value;
  return constant(value.value, annotation).value === value.value ? value : undefined;
}

function bindName(cx: Lowering, id: NodePath<t.Identifier>, given: Value): void {
  const binding = id.scope.getBinding(id.node.name)!;
  const at = spanOf(id.node);
  const hoisted = cx.frame.meanings.get(binding);
  if (hoisted?.kind === 'variable') return cx.emit(assign(hoisted, asScalar(cx, given, at), at));

  const type = declaredType(id);
  const resolves = given.kind === 'undeclared' && type && type.kind !== 'other';
  const value = resolves ? captureAs(cx, given.binding, type, at) : given;
  const bind = (meaning: Meaning): void => void cx.frame.meanings.set(binding, meaning);
  if (!isExpr(value) && value.kind !== 'undeclared' && value.kind !== 'void') {
    if (!binding.constant) {
      const fix = 'Declare it with `const`. To pick between arrays, branch where they are used.';
      throw unsupported(id.node, 'A variable that is set to different arrays or functions', fix);
    }
    if (value.kind === 'array' && value.name === '') value.name = id.node.name;
    if (value.kind === 'array' && value.literal && type?.kind === 'array') {
      throw problem('type-mismatch', at, 'a typed array', 'an array literal');
    }
    return bind(value);
  }
  const omitted = value.kind === 'void' && id.node.optional;
  if ((value.kind === 'undeclared' || omitted) && binding.constant) return bind(value);

  const scalar = asScalar(cx, value, at);
  if (!binding.constant) return void declareBinding(cx, binding, type, scalar);
  const annotation = annotationOf(type);
  const folded = annotatedConstant(scalar, annotation);
  if (folded) return bind(folded);
  const converts = annotation !== undefined && annotation !== 'number' && annotation !== 'boolean';
  if (binding.kind === 'param' && !converts && cx.isAtom(scalar)) return bind(scalar);
  cx.fixed.set(declareBinding(cx, binding, type, scalar), scalar);
}

/** Calls `bind` with each leaf of a destructuring pattern and the value that it takes. */
export function destructure(
  cx: Lowering,
  pattern: NodePath,
  value: Value,
  bind: (leaf: NodePath, value: Value) => void,
): void {
  const { node } = pattern;
  const at = spanOf(node);
  if (node.type === 'AssignmentPattern') {
    const chosen = value.kind === 'void' ? lowerValue(cx, child(pattern, 'right')) : value;
    return destructure(cx, child(pattern, 'left'), chosen, bind);
  }
  if (node.type === 'ObjectPattern') {
    for (const property of children(pattern, 'properties')) {
      if (!property.isObjectProperty()) throw unsupported(property.node);
      const name = propertyName(property.node.key, property.node.computed);
      if (name === undefined) throw unsupported(node);
      const member = memberOf(cx, value, name, spanOf(property.node));
      destructure(cx, child(property, 'value'), member, bind);
    }
  } else if (node.type === 'ArrayPattern') {
    if (value.kind !== 'array') throw unsupported(node);
    children(pattern, 'elements').forEach((element, position) => {
      if (!element.node) return;
      if (element.isRestElement() || element.isAssignmentPattern()) throw unsupported(node);
      destructure(cx, element, elementOf(value, constant(position, 'any'), at), bind);
    });
  } else {
    bind(pattern, value);
  }
}

export function bindPattern(cx: Lowering, pattern: NodePath, value: Value): void {
  destructure(cx, pattern, value, (leaf, leafValue) => {
    if (!leaf.isIdentifier()) throw unsupported(leaf.node);
    bindName(cx, leaf, leafValue);
  });
}

/** Runs `bind`. If it fails, reports that once instead of at every use of the pattern's names. */
export function bindOrPoison(cx: Lowering, pattern: NodePath, bind: () => void): void {
  try {
    bind();
  } catch (error) {
    if (!(error instanceof Problem) || error.code === 'too-complex') throw error;
    cx.reporter.report(error);
    for (const name of Object.keys(pattern.getBindingIdentifiers())) {
      const binding = pattern.scope.getBinding(name);
      if (binding) cx.frame.meanings.set(binding, { kind: 'broken', problem: error });
    }
  }
}
