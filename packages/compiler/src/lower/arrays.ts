// Creating private and shared arrays, and reading elements.
import type { ElementType } from '@superstep/runtime';
import { problem } from '../diagnostics/reporter';
import { TYPED_ARRAYS } from '../frontend/declared';
import { constant, load } from '../ir/build';
import { elementsOf, type ArrayVariable, type Expr, type Span } from '../ir/nodes';
import { contains, rewrite } from '../ir/walk';
import { LIMITS } from '../limits';
import type { Lowering } from './context';
import { describe, isView, type Value } from './values';

export const elementOf = (array: ArrayVariable, index: Expr, at: Span): Expr =>
  load(array, index, true, at);

export function asArray(value: Value, at: Span): ArrayVariable {
  if (value.kind === 'array') return value;
  if (value.kind === 'undeclared') throw value.problem ?? problem('missing-type', at, value.name);
  if (isView(value)) {
    const [brand, ...others] = value.brands;
    const array = others.length === 0 && brand.kind === 'array' && brand.find();
    if (array && array.kind === 'array') return array;
    throw problem(
      'type-mismatch',
      at,
      'a whole typed array that the build knows',
      'a part of one, or one that is chosen at run time',
    );
  }
  throw problem('type-mismatch', at, 'an array', describe(value));
}

function allocate(cx: Lowering, array: ArrayVariable, zeroed: boolean): ArrayVariable {
  cx.emit({ kind: 'allocate', array, zeroed, at: array.at });
  return array;
}

export function checkLength(length: Expr, space: 'private' | 'shared', at: Span): Expr {
  const limit = LIMITS[space];
  const varies = (expr: Expr): boolean =>
    expr.kind !== 'const' &&
    expr.kind !== 'op' &&
    !(expr.kind === 'builtin' && expr.name === 'blockDim');
  const valid =
    length.kind === 'const'
      ? length.big === undefined &&
        length.text === undefined &&
        Number.isInteger(length.value) &&
        length.value >= 1 &&
        length.value <= limit
      : space === 'shared' && !contains(length, varies);
  if (!valid) throw problem('array-length', at, space);
  return length.kind === 'const' ? constant(length.value, 'any') : length;
}

export const privateLength = (cx: Lowering, length: Expr, at: Span): Expr =>
  checkLength(cx.setting.region?.asConstant(cx, length, at) ?? length, 'private', at);

export function elementType(constructor: Value, at: Span): ElementType {
  const isArray = constructor.kind === 'intrinsic' && /Array$/.test(constructor.name);
  if (!isArray) {
    throw problem('type-mismatch', at, 'a typed array class', describe(constructor));
  }
  const element = TYPED_ARRAYS.get(constructor.name);
  if (!element) throw problem('unsupported-type', at, constructor.name);
  return element;
}

/** A typed array stands for its class. */
export const elementTypeLike = (value: Value, at: Span): ElementType =>
  value.kind === 'array' && !value.literal && value.space !== 'constant'
    ? (value.narrow ?? (value.element as ElementType))
    : elementType(value, at);

/** With no element type it is an array literal, whose stores convert nothing. */
export function privateArray(
  cx: Lowering,
  length: Expr,
  at: Span,
  type?: ElementType,
): ArrayVariable {
  const elements = type ? elementsOf(type) : { element: 'any' as const, literal: true };
  return allocate(
    cx,
    { kind: 'array', name: '', space: 'private', ...elements, length, at },
    false,
  );
}

export function sharedLength(cx: Lowering, size: Expr, at: Span): Expr {
  if (cx.loopDepth > 0) throw problem('shared-in-loop', at);
  const expand = (expr: Expr): Expr =>
    rewrite(expr, (leaf) => {
      const definition = leaf.kind === 'read' && cx.fixed.get(leaf.variable);
      return definition ? expand(definition) : leaf;
    });
  cx.wholeBlocks = true;
  return checkLength(expand(size), 'shared', at);
}

export function sharedArray(cx: Lowering, type: ElementType, size: Expr, at: Span): ArrayVariable {
  const length = sharedLength(cx, size, at);
  const array: ArrayVariable = {
    kind: 'array',
    name: '',
    space: 'shared',
    ...elementsOf(type),
    length,
    at,
  };
  return cx.made.add(cx.keyOf(at), () => allocate(cx, array, true));
}
