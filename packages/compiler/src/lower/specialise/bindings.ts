// Gives names their meanings. A constant, an array, an object or a function needs no variable.
import { problem } from '../../diagnostics/reporter';
import type { Declared } from '../../frontend/declared';
import { bigConstant } from '../../ir/bigints';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { isBig, type Annotation, type Expr, type Variable } from '../../ir/nodes';
import { resolved } from '../captures';
import type { Lowering } from '../context';
import { declareVariable, setVariable } from '../objects/copies';
import { adopt } from '../objects/records';
import { asScalar } from '../scalars';
import { isBox, isScalar, VOID, type Meaning, type RecordValue, type Value } from '../values';

/** The annotation that converts what a variable is given. A list of values only describes it. */
export function annotationOf(type?: Declared): Annotation | undefined {
  if (type?.kind !== 'scalar' || type.literals) return undefined;
  return ['number', 'boolean', 'bigint'].includes(type.annotation) ? undefined : type.annotation;
}

/** Declares a variable for a name. With no value, it must be assigned before it is read. */
export function declareName(
  cx: Lowering,
  name: js.Name,
  type?: Declared,
  value?: Value,
): Variable | RecordValue {
  const { at } = name;
  const first = value ?? (type?.kind === 'maybe' ? VOID : undefined);
  const declared = declareVariable(cx, cx.keyOf(at), name.name, at, first, annotationOf(type));
  if (declared.kind === 'record') adopt(declared, '', type);
  cx.frame.meanings.set(name, declared);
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

/** `given` is absent for a declaration with no value. */
export function bindName(cx: Lowering, { name, type, at }: js.Bind, given?: Value): void {
  const hoisted = cx.frame.meanings.get(name);
  if (!given) return void (hoisted ?? declareName(cx, name, type));
  if (hoisted?.kind === 'variable' || (hoisted?.kind === 'record' && hoisted.replaceable))
    return setVariable(cx, hoisted, given, at);

  const value = resolved(cx, given, type, at);
  const bind = (meaning: Meaning): void => void cx.frame.meanings.set(name, meaning);
  const isLiteral = value.kind === 'record' ? value.tuple : 'literal' in value && value.literal;
  // A real array would have one type for all its elements.
  if (value.kind === 'record' && value.literal && type?.kind === 'record')
    cx.decisions.holdLiteral(value.key, 'tuple');
  if (isLiteral && type?.kind === 'array')
    throw problem('type-mismatch', at, 'a typed array', 'an array literal');
  if (name.reassigned) return void declareName(cx, name, type, value);
  if (value.kind === 'array' && value.name === '') value.name = name.name;
  if (value.kind === 'record') adopt(value, name.name, type);
  if (isBox(value) && annotationOf(type))
    return bindName(cx, { kind: 'bind', name, type, at }, asScalar(cx, value, at));
  if (value.kind === 'undeclared' || !isScalar(value)) return bind(value);

  const scalar = asScalar(cx, value, at);
  const annotation = annotationOf(type);
  const folded = annotatedConstant(scalar, annotation);
  if (folded) return bind(folded);
  if (name.declaration === 'param' && !annotation && cx.isAtom(scalar)) return bind(scalar);
  const declared = declareName(cx, name, type, scalar);
  if (declared.kind === 'variable') cx.fixed.set(declared, scalar);
}
