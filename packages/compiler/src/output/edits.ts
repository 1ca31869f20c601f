// Where a compiled kernel goes in its module.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { ArtifactData } from '../artifact/index';
import type { Helper } from '../frontend/helpers';
import { RUNTIME_MODULE } from '../frontend/imports';
import type { FunctionPath } from '../frontend/markers';
import { spanOf } from '../frontend/parse';
import { extractMarks, mark, type Mapping } from './marks';

/** Replaces `source.slice(start, end)`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
  mappings: Mapping[];
}

/** One kernel of a file, for adapters that change a syntax tree and not the text. */
export interface KernelOutput {
  name: string;
  line: number;
  /** The offsets of the function in the source. */
  start: number;
  end: number;
  /** The expression that replaces the function. */
  expression: { text: string; mappings: Mapping[] };
  /** What that expression holds: one artifact for each specialisation, in the order in which a launch tries them. */
  artifacts: ArtifactData[];
  /** How its usual launch may be laid on a device, and why not in a better way. One line each. */
  schedules(): string[];
}

/** The runtime's exports that built code calls, each with the name that the module gives it. */
export type RuntimeImports = Partial<
  Record<
    | 'defineKernel'
    | 'definePlainKernel'
    | 'defineHelper'
    | 'defineField'
    | 'defineLoop'
    | 'defineCall',
    string
  >
>;

function edit(start: number, end: number, marked: string): Edit {
  return { start, end, ...extractMarks(marked) };
}

/** Where a statement must go to run before all the others of its list. */
function topOfList(statement: NodePath): number {
  if (!Array.isArray(statement.container)) return statement.node.start!;
  const siblings = statement.container as t.Node[];
  return siblings.find((node) => node.type !== 'ImportDeclaration')!.start!;
}

export function importStatement(imports: RuntimeImports, commonJs: boolean): string {
  const names = Object.entries(imports)
    .map(([name, local]) => `${name}${commonJs ? ':' : ' as'} ${local}`)
    .join(', ');
  return commonJs
    ? `const { ${names} } = require('${RUNTIME_MODULE}');`
    : `import { ${names} } from '${RUNTIME_MODULE}';`;
}

/** Tells the runtime which version of a helper is loaded, and how to read what it uses. */
export const helperStatement = (
  { name, digest, links, immutable }: Helper,
  define: string,
): string =>
  `${define}(${name}, ${digest}, { ${links.map((link) => `${link}: () => ${link}`).join(', ')} }${immutable.length > 0 ? `, [${immutable.join(', ')}]` : ''});`;

export const insertion = (at: number, text: string): Edit => edit(at, at, text);

export function kernelEdits(path: FunctionPath, expression: string): Edit[] {
  const { node, parent } = path;
  const id = node.type === 'FunctionDeclaration' && node.id;
  if (!id) {
    const ends = node.type === 'FunctionDeclaration' ? ';' : '';
    return [edit(node.start!, node.end!, expression + ends)];
  }
  // A function declaration can be used above its line, so its replacement moves to the top.
  const exported =
    parent.type === 'ExportNamedDeclaration' || parent.type === 'ExportDefaultDeclaration';
  const statement = exported ? path.parentPath : path;
  const top = topOfList(statement);
  const keyword = parent.type === 'ExportNamedDeclaration' ? 'export const' : 'const';
  const rest = parent.type === 'ExportDefaultDeclaration' ? `export default ${id.name};` : ';';
  return [
    edit(top, top, `${mark(spanOf(node))}${keyword} ${id.name} = ${expression};\n`),
    edit(statement.node.start!, statement.node.end!, rest),
  ];
}
