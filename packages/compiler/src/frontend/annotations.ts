// Finds the type that is written for a name, in TypeScript or in JSDoc.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { parseType, tagsOf, type Tag } from './declarations';
import { maybe, type Declared } from './declared';
import { commentHolders, type FunctionPath } from './markers';
import { moduleOf } from './modules';
import { resolveType } from './types';

const described = (type: Declared, text: string): Declared =>
  type.kind === 'other' ? { ...type, text: type.text ?? text } : type;

function fromAnnotation(
  annotation: t.Node | null | undefined,
  from: NodePath,
): Declared | undefined {
  if (annotation?.type !== 'TSTypeAnnotation') return undefined;
  const { start, end } = annotation.typeAnnotation;
  return described(resolveType(annotation, from), moduleOf(from)?.source.slice(start!, end!) ?? '');
}

function fromDocumentation(
  holders: t.Node[],
  from: NodePath,
  pick: (tags: Tag[]) => Tag | undefined,
): Declared | undefined {
  const tag = pick(holders.flatMap((node) => node.leadingComments ?? []).flatMap(tagsOf));
  return tag && described(resolveType(parseType(tag.type), from), tag.type);
}

const tagged =
  (pattern: RegExp) =>
  (tags: Tag[]): Tag | undefined =>
    tags.find(({ tag }) => pattern.test(tag));

/** `@param {object} box` is followed by `@param {number} box.width`. */
function withMembers({ name, type }: Tag, tags: Tag[]): string {
  if (!/^object$/i.test(type)) return type;
  const members = tags.filter(
    (one) => one.name.replace(/\.[^.]*$/, '') === name && one.name !== name,
  );
  return `{ ${members.map((one) => `${one.name.slice(name.length + 1)}${one.optional ? '?' : ''}: ${withMembers(one, tags)}`).join('; ')} }`;
}

function findDeclaredType(pattern: NodePath): Declared | undefined {
  const written = fromAnnotation((pattern.node as t.Identifier).typeAnnotation, pattern);
  if (written) return pattern.isIdentifier({ optional: true }) ? maybe(written) : written;
  const holder = pattern.key === 'left' ? pattern.parentPath! : pattern;
  if (holder.listKey !== 'params') {
    const declaration = pattern.key === 'id' ? commentHolders(pattern.parentPath!) : [];
    return fromDocumentation([pattern.node, ...declaration], pattern, tagged(/^type$/));
  }
  const own = (tags: Tag[]): Tag | undefined => {
    const params = tags.filter(({ tag, name }) => tag === 'param' && !name.includes('.'));
    const tag = pattern.isIdentifier()
      ? params.find(({ name }) => name === pattern.node.name)
      : params[holder.key as number];
    return tag && { ...tag, type: withMembers(tag, tags) };
  };
  return (
    fromDocumentation([holder.node], pattern, tagged(/^type$/)) ??
    fromDocumentation(commentHolders(holder.parentPath!), pattern, own)
  );
}

/** A helper's types are asked for at each call. */
const known = new WeakMap<t.Node, Declared | undefined>();

function remembered(node: t.Node, find: () => Declared | undefined): Declared | undefined {
  if (!known.has(node)) known.set(node, find());
  return known.get(node);
}

/** The declared type of a variable or parameter, given the identifier or pattern that declares it. */
export const declaredType = (pattern: NodePath): Declared | undefined =>
  remembered(pattern.node, () => findDeclaredType(pattern));

export const returnType = (path: FunctionPath): Declared | undefined =>
  remembered(
    path.node,
    () =>
      fromAnnotation(path.node.returnType, path) ??
      fromDocumentation(commentHolders(path), path, tagged(/^returns?$/)),
  );
