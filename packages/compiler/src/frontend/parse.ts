import { parse, type ParserPlugin } from '@babel/parser';
import type { NodePath } from '@babel/traverse';
import { traverseFast, type File, type Node } from '@babel/types';
import { problem } from '../diagnostics/reporter';
import type { Span } from '../ir/nodes';

export const spanOf = (node: Node): Span => node.loc!;

export const child = (path: NodePath, key: string): NodePath => path.get(key) as NodePath;
export const children = (path: NodePath, key: string): NodePath[] => path.get(key) as NodePath[];

/** Strips what has no effect at run time: `x!`, `as`, `satisfies` and parentheses. */
export function unwrap(path: NodePath): NodePath {
  let inner = path;
  while (isWrapper(inner.node)) inner = inner.get('expression') as NodePath;
  return inner;
}

const WRAPPERS = new Set([
  'TSNonNullExpression',
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
  'ParenthesizedExpression',
]);
export const isWrapper = (node: Node): boolean => WRAPPERS.has(node.type);

/** The syntaxes to try, most likely first. `<T>x` and JSX exclude each other. */
function syntaxes(filename: string): ParserPlugin[][] {
  const name = filename.replace(/\?.*/, '');
  if (/\.d\.[cm]?ts$/.test(name)) return [[['typescript', { dts: true }]]];
  const languages: ParserPlugin[][] = /\.[cm]?ts$/.test(name)
    ? [['typescript']]
    : /\.tsx$/.test(name)
      ? [['typescript', 'jsx']]
      : [['jsx'], ['typescript'], ['typescript', 'jsx']];
  return languages.flatMap((plugins): ParserPlugin[][] => [
    [...plugins, 'decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'],
    [...plugins, 'decorators', 'decoratorAutoAccessors'],
  ]);
}

const properties = new WeakSet<Node>();

/** Whether a parameter is a member too, as in `constructor(public x)`. */
export const isProperty = (parameter: Node): boolean => properties.has(parameter);

/** Babel's scopes would miss such a parameter. */
function unwrapProperties(node: Node): void {
  if (node.type !== 'ClassMethod') return;
  node.params = node.params.map((param) =>
    param.type === 'TSParameterProperty'
      ? (properties.add(param.parameter), param.parameter)
      : param,
  );
}

/** The spans of an `imported` file carry its name. `extension` overrides that name's. */
export function parseFile(
  source: string,
  filename: string,
  imported = false,
  extension?: string,
): File {
  const sourceFilename = imported ? filename : undefined;
  let furthest: { message: string; loc: Span['start'] } | undefined;
  for (const plugins of syntaxes(extension ? `.${extension}` : filename)) {
    try {
      const file = parse(source, {
        sourceType: 'unambiguous',
        sourceFilename,
        allowReturnOutsideFunction: true,
        allowUndeclaredExports: true,
        plugins,
      });
      if (source.includes('constructor')) traverseFast(file, unwrapProperties);
      return file;
    } catch (error) {
      if (!(error instanceof Error) || !('loc' in error)) throw error;
      const loc = error.loc as Span['start'];
      if (!furthest || loc.index > furthest.loc.index) furthest = { message: error.message, loc };
    }
  }
  const { message, loc } = furthest!;
  throw problem(
    'syntax-error',
    { start: loc, end: loc, filename: sourceFilename },
    message.replace(/ \(\d+:\d+\)$/, ''),
  );
}

export function someNode(root: Node, test: (node: Node) => boolean): boolean {
  let isFound = false;
  traverseFast(root, (node) => void (isFound ||= test(node)));
  return isFound;
}
