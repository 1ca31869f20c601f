// Creating private and shared arrays, and reading elements.
import type { ElementType } from '@superstep/runtime';
import type { NodePath } from '@babel/traverse';
import { problem } from '../diagnostics/reporter';
import { constant, load } from '../ir/build';
import { elementsOf, type ArrayVariable, type Const, type Expr, type Span } from '../ir/nodes';
import { contains, rewrite } from '../ir/walk';
import { LIMITS } from '../limits';
import { TYPED_ARRAYS } from '../frontend/declared';
import { spanOf, unwrap } from '../frontend/parse';
import { child, children, type Lowering } from './context';
import { asScalar, lowerList, lowerValue } from './expressions';
import { repeat } from './loops';
import { membersOf } from './records';
import { unsupported } from './unsupported';
import { describe, type Value } from './values';

/** An array stays in registers only if all its indexes are constants. */
const MAX_UNROLLED_FILL = 256;

export const elementOf = (array: ArrayVariable, index: Expr, at: Span): Expr =>
  load(array, index, true, at);

export function asArray(value: Value, at: Span): ArrayVariable {
  if (value.kind === 'array') return value;
  if (value.kind === 'undeclared') throw value.problem ?? problem('missing-type', at, value.name);
  throw problem('type-mismatch', at, 'an array', describe(value));
}

function allocate(cx: Lowering, array: ArrayVariable, zeroed: boolean): ArrayVariable {
  cx.emit({ kind: 'allocate', array, zeroed, at: array.at });
  return array;
}

function checkLength(length: Expr, space: 'private' | 'shared', at: Span): Expr {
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

/** Lowers `new Array(n).fill(value)`, with or without `new`. Undefined for any other call. */
export function lowerFill(cx: Lowering, path: NodePath): ArrayVariable | undefined {
  const callee = unwrap(child(path, 'callee'));
  if (!callee.isMemberExpression({ computed: false })) return undefined;
  const made = unwrap(child(callee, 'object'));
  const isFill =
    child(callee, 'property').isIdentifier({ name: 'fill' }) &&
    (made.isNewExpression() || made.isCallExpression()) &&
    child(made, 'callee').isIdentifier({ name: 'Array' }) &&
    !path.scope.getBinding('Array');
  if (!isFill) return undefined;
  const at = spanOf(path.node);
  const [size, value] = [made, path].map((call) => {
    const args = lowerList(cx, children(call, 'arguments'));
    if (args.length !== 1)
      throw problem('argument-count', at, call === made ? 'Array' : 'fill', 1, args.length);
    return cx.keep(asScalar(cx, args[0], at));
  });
  const length = checkLength(size, 'private', at);
  const array: ArrayVariable = {
    kind: 'array',
    name: '',
    space: 'private',
    element: 'any',
    literal: true,
    length,
    at,
  };
  allocate(cx, array, false);
  repeat(cx, length, at, (length as Const).value <= MAX_UNROLLED_FILL, (index) =>
    cx.emit({ kind: 'store', array, index, value, guarded: false, at }),
  );
  return array;
}

/** A private array of the given values. With no element type it is an array literal. */
export function arrayOf(
  cx: Lowering,
  values: Value[],
  at: Span,
  type?: ElementType,
): ArrayVariable {
  const scalars = values.map((value) => asScalar(cx, value, at));
  const length = checkLength(constant(values.length, 'any'), 'private', at);
  const array: ArrayVariable = {
    kind: 'array',
    name: '',
    space: 'private',
    ...(type ? elementsOf(type) : { element: 'any', literal: true }),
    length,
    at,
  };
  allocate(cx, array, false);
  scalars.forEach((value, position) => {
    const index = constant(position, 'any');
    cx.emit({ kind: 'store', array, index, value, guarded: false, at });
  });
  return array;
}

export function literalElements(cx: Lowering, literal: NodePath): Value[] {
  const elements = children(literal, 'elements');
  if (elements.some((element) => !element.node)) {
    throw unsupported(literal.node, 'An array with holes', 'Give every element a value.');
  }
  return lowerList(cx, elements);
}

export function lowerNew(cx: Lowering, path: NodePath): Value {
  const at = spanOf(path.node);
  const callee = unwrap(child(path, 'callee'));
  const args = children(path, 'arguments');
  const isArray = callee.isIdentifier() && /.Array$/.test(callee.node.name);
  if (!isArray || args.length !== 1) {
    const fix =
      'A kernel can create only arrays of constant length: new Float32Array(8) or new Array(8).fill(0).';
    throw unsupported(path.node, 'This `new`', fix);
  }
  const element = elementType(lowerValue(cx, callee), spanOf(callee.node));
  const argument = unwrap(args[0]);
  if (argument.isArrayExpression()) return arrayOf(cx, literalElements(cx, argument), at, element);
  const value = lowerValue(cx, argument);
  if (value.kind === 'record' && value.tuple)
    return arrayOf(
      cx,
      membersOf(cx, value, at).map(([, member]) => member),
      at,
      element,
    );
  const length = checkLength(asScalar(cx, value, at), 'private', spanOf(argument.node));
  return allocate(
    cx,
    { kind: 'array', name: '', space: 'private', ...elementsOf(element), length, at },
    true,
  );
}

export function sharedArray(cx: Lowering, type: ElementType, size: Expr, at: Span): ArrayVariable {
  if (cx.loopDepth > 0) throw problem('shared-in-loop', at);
  const expand = (expr: Expr): Expr =>
    rewrite(expr, (leaf) => {
      const definition = leaf.kind === 'read' && cx.fixed.get(leaf.variable);
      return definition ? expand(definition) : leaf;
    });
  cx.wholeBlocks = true;
  const length = checkLength(expand(size), 'shared', at);
  return allocate(
    cx,
    { kind: 'array', name: '', space: 'shared', ...elementsOf(type), length, at },
    true,
  );
}
