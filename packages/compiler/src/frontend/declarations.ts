// Finds the declarations of types, which Babel's scopes do not hold.
import { parseExpression } from '@babel/parser';
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { getOrInsert } from '../maps';

const tables = new WeakMap<t.Node, Map<string, NodePath[]>>();

function declaredIn(block: NodePath): Map<string, NodePath[]> {
  return getOrInsert(tables, block.node, () => {
    const table = new Map<string, NodePath[]>();
    for (const statement of block.get('body') as NodePath[]) {
      const exported =
        statement.isExportNamedDeclaration() || statement.isExportDefaultDeclaration();
      const path = exported ? (statement.get('declaration') as NodePath) : statement;
      if (
        path.isTSTypeAliasDeclaration() ||
        path.isTSEnumDeclaration() ||
        path.isTSInterfaceDeclaration()
      ) {
        table.set(path.node.id.name, [...(table.get(path.node.id.name) ?? []), path]);
      }
    }
    return table;
  });
}

/** An interface or an enum may be declared in several parts. */
export function findTypeDeclarations(from: NodePath, name: string): NodePath[] {
  for (let path: NodePath | null = from; path; path = path.parentPath) {
    const found = path.isBlock() && declaredIn(path).get(name);
    if (found) return found;
  }
  return [];
}

export const findTypeDeclaration = (from: NodePath, name: string): NodePath | undefined =>
  findTypeDeclarations(from, name)[0];

/** Reads the text between a JSDoc tag's braces as a TypeScript type. */
export function parseType(text: string): t.TSType | undefined {
  try {
    const code = `0 as ${text.replaceAll('.<', '<').replace(/=$/, '')}`;
    const expression = parseExpression(code, { plugins: ['typescript'] });
    return expression.type === 'TSAsExpression' ? expression.typeAnnotation : undefined;
  } catch {
    return undefined;
  }
}

export interface Tag {
  tag: string;
  type: string;
  name: string;
  optional: boolean;
}

/** The tags of a comment that have a type: `@param {T} name`. */
export function tagsOf({ type, value }: t.Comment): Tag[] {
  const text = type === 'CommentBlock' ? value.replace(/^[ \t]*\*/gm, '') : '';
  return [...text.matchAll(/@(\w+)\s*\{/g)].map(({ 0: head, 1: tag, index }) => {
    let end = index + head.length;
    for (let depth = 1; end < text.length; end++) {
      depth += text[end] === '{' ? 1 : text[end] === '}' ? -1 : 0;
      if (depth === 0) break;
    }
    const [, bracket, name] = /^\s*(\[?)([\w$.]*)/.exec(text.slice(end + 1))!;
    return { tag, type: text.slice(index + head.length, end).trim(), name, optional: !!bracket };
  });
}

/** The text of the type that a file's `@typedef` gives a name. */
export function findTypedef(from: NodePath, name: string): string | undefined {
  const file = from.scope.getProgramParent().path.parent as t.File;
  for (const tags of (file.comments ?? [])
    .filter(({ value }) => value.includes('@typedef'))
    .map(tagsOf)) {
    const at = tags.findIndex((one) => one.tag === 'typedef' && one.name === name);
    if (at < 0) continue;
    if (!/^object$/i.test(tags[at].type)) return tags[at].type;
    const end = tags.findIndex(({ tag }, i) => i > at && !tag.startsWith('prop'));
    const members = tags.slice(at + 1, end < 0 ? undefined : end);
    return `{ ${members.map((one) => `${one.name}${one.optional ? '?' : ''}: ${one.type}`).join('; ')} }`;
  }
  return undefined;
}
