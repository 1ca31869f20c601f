// `object.name` and `array[index]`, with or without `?.`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type * as js from '../../ir/dynamic';
import { child, spanOf } from '../parse';
import type { Builder } from './builder';

export const isMember = (path: NodePath): boolean =>
  path.isMemberExpression() || path.isOptionalMemberExpression();

export function member(b: Builder, path: NodePath): js.Member | js.Index {
  const { property, computed, optional } = path.node as t.OptionalMemberExpression;
  const access = { optional, chained: path.isOptionalMemberExpression(), at: spanOf(path.node) };
  const owner = child(path, 'object');
  if (!computed && property.type === 'Identifier')
    return { kind: 'member', object: b.value(owner), name: property.name, ...access };
  const [object, index] = b.values([owner, child(path, 'property')]);
  return { kind: 'index', object, index, ...access };
}
