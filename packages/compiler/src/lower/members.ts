import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { lengthOf } from '../ir/build';
import type { ArrayVariable, Expr, Span } from '../ir/nodes';
import { spanOf } from '../parse/parse';
import { asArray, elementOf } from './arrays';
import { child, describe, type Lowering, type Value } from './context';
import { lowerScalar, lowerValue } from './expressions';
import { intrinsicMember } from './intrinsics';

export const isMember = (path: NodePath): boolean =>
  path.isMemberExpression() || path.isOptionalMemberExpression();

export function propertyName(key: t.Node, computed: boolean): string | undefined {
  if (key.type === 'StringLiteral') return key.value;
  return !computed && key.type === 'Identifier' ? key.name : undefined;
}

export function memberName(path: NodePath): string | undefined {
  const { property, computed } = path.node as t.MemberExpression;
  return propertyName(property, computed);
}

export function memberOf(cx: Lowering, object: Value, name: string, at: Span): Value {
  if (object.kind === 'intrinsic') return intrinsicMember(cx, object, name, at);
  if (name === 'length') {
    const array = asArray(object, at);
    array.growthVisible = array.literal;
    return lengthOf(array);
  }
  const owner =
    object.kind === 'undeclared' ? `\`${object.binding.identifier.name}\`` : describe(object);
  const fix =
    object.kind === 'array'
      ? 'An array has only elements and a length. Write a loop.'
      : 'Copy the value into a variable outside the kernel, or pass it as an argument.';
  throw problem('unsupported-syntax', at, `The property \`${name}\` of ${owner}`, fix);
}

/** The two parts of `array[index]`. */
export function lowerElement(cx: Lowering, path: NodePath): [ArrayVariable, Expr] {
  const object = child(path, 'object');
  const array = asArray(lowerValue(cx, object), spanOf(object.node));
  const property = child(path, 'property');
  return [array, { ...lowerScalar(cx, property), at: spanOf(property.node) }];
}

export function lowerMember(cx: Lowering, path: NodePath): Value {
  const at = spanOf(path.node);
  const name = memberName(path);
  if (name === undefined) return elementOf(...lowerElement(cx, path), at);
  return memberOf(cx, lowerValue(cx, child(path, 'object')), name, at);
}
