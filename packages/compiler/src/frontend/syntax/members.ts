// `object.name` and `array[index]`, with or without `?.`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type * as js from '../../ir/dynamic';
import { privateName } from '../classes';
import { nameOf } from '../imports';
import { child, spanOf } from '../parse';
import type { Builder } from './builder';
import { superclass, thisValue } from './classes';

export const isMember = (path: NodePath): boolean =>
  path.isMemberExpression() || path.isOptionalMemberExpression();

export function member(b: Builder, path: NodePath): js.Member | js.Index {
  const { property, computed, optional } = path.node as t.MemberExpression;
  const access = {
    optional: !!optional,
    chained: path.isOptionalMemberExpression(),
    at: spanOf(path.node),
  };
  const owner = child(path, 'object');
  const name =
    property.type === 'PrivateName'
      ? privateName(path, property)
      : computed
        ? undefined
        : nameOf(property);
  if (name !== undefined && owner.isSuper())
    return {
      kind: 'member',
      object: thisValue(b, owner),
      name,
      home: superclass(b, owner),
      ...access,
    };
  if (name !== undefined) return { kind: 'member', object: b.value(owner), name, ...access };
  const [object, index] = b.values([owner, child(path, 'property')]);
  return { kind: 'index', object, index, ...access };
}
