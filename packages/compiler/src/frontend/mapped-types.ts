// The types that TypeScript derives from an object's.
import { maybe, other, scalar, unionOf, type Declared } from './declared';

/** `T['name']`. An index that lists no names means all of the members. */
export function memberType(object: Declared, index: Declared, key: object): Declared {
  if (object.kind === 'records' || object.kind === 'list') return object.element ?? other();
  if (object.kind !== 'record') return other();
  const names = (index.kind === 'scalar' && index.literals?.map(String)) || [
    ...object.members.keys(),
  ];
  return unionOf(
    names.map((name) => object.members.get(name) ?? other()),
    key,
  );
}

export function picked(object: Declared, keys: Declared, keeps: boolean): Declared {
  if (object.kind !== 'record' || object.variants || keys.kind !== 'scalar' || !keys.literals)
    return other();
  return {
    kind: 'record',
    members: new Map(
      [...object.members].filter(([name]) => keys.literals!.includes(name) === keeps),
    ),
  };
}

export const partial = (object: Declared): Declared =>
  object.kind === 'record' && !object.variants && !object.tuple
    ? {
        kind: 'record',
        members: new Map([...object.members].map(([name, type]) => [name, maybe(type)])),
      }
    : other();

/** The key `1` is a number to TypeScript, and `'1'` is not, which a member's name no longer shows. */
export function keysOf(object: Declared): Declared {
  const names = object.kind === 'record' && !object.variants ? [...object.members.keys()] : [];
  return names.length > 0 && !names.some((name) => /^\d/.test(name))
    ? scalar('text', names)
    : other();
}
