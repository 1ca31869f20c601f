// Gives names their values: declarations, parameters and destructuring.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Problem, problem } from '../diagnostics/reporter';
import { bigConstant } from '../ir/bigints';
import { constant } from '../ir/build';
import { isBig, type Annotation, type Expr, type Span, type Variable } from '../ir/nodes';
import { declaredType } from '../frontend/annotations';
import type { Declared } from '../frontend/declared';
import { spanOf } from '../frontend/parse';
import { resolved } from './captures';
import { elementOr, orIfNothing } from './choices';
import { child, children, type Lowering } from './context';
import { declareVariable, setVariable } from './copies';
import { asScalar, lowerValue } from './expressions';
import { elementAt, indexable, keyName, memberOf } from './members';
import { codeOf } from './presence';
import { adopt, getMember, maybeAbsent, membersOf, RecordBuilder, tupleOf } from './records';
import { unsupported } from './unsupported';
import { isScalar, VOID, type Meaning, type RecordValue, type Value } from './values';

/** The annotation that converts what a variable is given. A list of values only describes it. */
export function annotationOf(type?: Declared): Annotation | undefined {
  if (type?.kind !== 'scalar' || type.literals) return undefined;
  return ['number', 'boolean', 'bigint'].includes(type.annotation) ? undefined : type.annotation;
}

/** Declares a variable for a binding. With no value, it must be assigned before it is read. */
export function declareBinding(
  cx: Lowering,
  binding: Binding,
  type?: Declared,
  value?: Value,
): Variable | RecordValue {
  const at = spanOf(binding.identifier);
  const declared = declareVariable(
    cx,
    cx.keyOf(at),
    binding.identifier.name,
    at,
    value ?? (type?.kind === 'other' && type.maybeRecord ? VOID : undefined),
    annotationOf(type),
  );
  if (declared.kind === 'record') adopt(declared, '', type);
  cx.frame.meanings.set(binding, declared);
  return declared;
}

/** A constant as an annotated name holds it, unless that takes a conversion. */
function annotatedConstant(value: Expr, annotation?: Annotation): Expr | undefined {
  if (value.kind !== 'const') return undefined;
  if (!annotation || value.neutral) return value;
  if (isBig(annotation) && value.big !== undefined)
    return bigConstant(value.big, annotation).big === value.big ? value : undefined;
  if (isBig(annotation) || value.big !== undefined || value.text !== undefined) return undefined;
  if (annotation === 'f32' || annotation === 'f64') return constant(value.value, annotation);
  if (annotation !== 'i32' && annotation !== 'u32') return value;
  return constant(value.value, annotation).value === value.value ? value : undefined;
}

function bindName(cx: Lowering, id: NodePath<t.Identifier>, given: Value): void {
  const { name } = id.node;
  const binding = id.scope.getBinding(name)!;
  const at = spanOf(id.node);
  const hoisted = cx.frame.meanings.get(binding);
  if (hoisted?.kind === 'variable' || (hoisted?.kind === 'record' && hoisted.replaceable))
    return setVariable(cx, hoisted, given, at);

  const type = declaredType(id);
  const value = resolved(cx, given, type, at);
  const bind = (meaning: Meaning): void => void cx.frame.meanings.set(binding, meaning);
  const isLiteral = value.kind === 'record' ? value.tuple : 'literal' in value && value.literal;
  // A real array would have one type for all its elements.
  if (value.kind === 'record' && value.literal && type?.kind === 'record')
    cx.findings.literals.set(value.key, 'tuple');
  if (isLiteral && type?.kind === 'array')
    throw problem('type-mismatch', at, 'a typed array', 'an array literal');
  if (!binding.constant) {
    if (!isLiteral && !isScalar(value) && !['record', 'void', 'never'].includes(value.kind)) {
      const fix =
        'Declare it with `const`. To pick between arrays, branch where they are used. To swap two, keep both in one array and swap their offsets.';
      throw unsupported(id.node, 'A variable that is set to different arrays or functions', fix);
    }
    return void declareBinding(cx, binding, type, value);
  }
  if (value.kind === 'array' && value.name === '') value.name = name;
  if (value.kind === 'record') adopt(value, name, type);
  if (value.kind === 'undeclared' || !isScalar(value)) return bind(value);

  const scalar = asScalar(cx, value, at);
  const annotation = annotationOf(type);
  const folded = annotatedConstant(scalar, annotation);
  if (folded) return bind(folded);
  if (binding.kind === 'param' && !annotation && cx.isAtom(scalar)) return bind(scalar);
  const declared = declareBinding(cx, binding, type, scalar);
  if (declared.kind === 'variable') cx.fixed.set(declared, scalar);
}

type Bind = (leaf: NodePath, value: Value) => void;

function destructureObject(cx: Lowering, pattern: NodePath, value: Value, bind: Bind): void {
  const taken = new Set<string>();
  for (const property of children(pattern, 'properties')) {
    const at = spanOf(property.node);
    if (property.isRestElement()) {
      if (value.kind !== 'record') throw unsupported(property.node);
      const rest = new RecordBuilder(cx, at, false);
      rest.spread(value, at, taken);
      return bind(child(property, 'argument'), rest.record);
    }
    const name = keyName(cx, property);
    const target = child(property, 'value');
    if (target.isAssignmentPattern() && value.kind === 'record' && value.partial?.has(name))
      throw maybeAbsent(name, at);
    taken.add(name);
    destructure(cx, target, memberOf(cx, value, name, at), bind);
  }
  return undefined;
}

function destructureArray(cx: Lowering, pattern: NodePath, value: Value, bind: Bind): void {
  const tuple = value.kind === 'record' && value.tuple ? value : undefined;
  children(pattern, 'elements').forEach((element, position) => {
    if (!element.node) return;
    const at: Span = spanOf(element.node);
    const index = constant(position, 'any');
    if (element.isRestElement()) {
      if (!tuple) throw unsupported(element.node);
      const rest = membersOf(cx, tuple, at).slice(position);
      destructure(
        cx,
        child(element, 'argument'),
        tupleOf(
          cx,
          rest.map(([, member]) => member),
          at,
        ),
        bind,
      );
    } else if (tuple) {
      destructure(cx, element, getMember(cx, tuple, String(position), at), bind);
    } else if (element.isAssignmentPattern()) {
      const chosen = elementOr(
        cx,
        indexable(cx, value, at),
        index,
        () => lowerValue(cx, child(element, 'right')),
        at,
      );
      destructure(cx, child(element, 'left'), chosen, bind);
    } else {
      destructure(cx, element, elementAt(cx, indexable(cx, value, at), index, at), bind);
    }
  });
}

/** Calls `bind` with each leaf of a destructuring pattern and the value that it takes. */
export function destructure(cx: Lowering, pattern: NodePath, given: Value, bind: Bind): void {
  if (!pattern.isPattern()) return bind(pattern, given);
  const value = resolved(cx, given, declaredType(pattern), spanOf(pattern.node));
  if (pattern.isObjectPattern()) return destructureObject(cx, pattern, value, bind);
  if (pattern.isArrayPattern()) return destructureArray(cx, pattern, value, bind);
  const chosen = orIfNothing(
    cx,
    value,
    () => lowerValue(cx, child(pattern, 'right')),
    spanOf(pattern.node),
    codeOf({ kind: 'void' }),
  );
  return destructure(cx, child(pattern, 'left'), chosen, bind);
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
