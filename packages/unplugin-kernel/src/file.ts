// Compiles one file for an adapter. The compiler loads when the first file needs it.
import type { CompileResult, PluginOptions, ReadModule } from '../../compiler/src/index';
import { mayHoldKernels } from '../../compiler/src/parse/marked';

// A CommonJS hook cannot await.
/* eslint-disable @typescript-eslint/no-require-imports */
const compiler = (): typeof import('../../compiler/src/index') =>
  require('../../compiler/src/index');
export const modules = (): typeof import('./modules') => require('./modules');
export const esbuild = (): typeof import('esbuild') => require('esbuild');
/* eslint-enable @typescript-eslint/no-require-imports */

export const SCRIPT = /\.[cm]?[jt]sx?$/;
export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

/** In another's package, the markers' words may mean anything. */
export const needsCompiling = (source: string, filename: string): boolean =>
  mayHoldKernels(source) &&
  (!/[\\/]node_modules[\\/]/.test(filename) || source.includes('superstep'));

export const readModule: ReadModule = (...args) => modules().readModule(...args);

export const compileFile = (
  source: string,
  filename: string,
  options: PluginOptions,
  read = readModule,
): CompileResult => compiler().compile(source, { ...options, filename, readModule: read });

/** Asks a bundler for the file that an import means. */
export type Resolve = (specifier: string, importer: string) => Promise<string | undefined>;

/** What the compiler's own search does not find, such as an alias, the bundler is asked for. */
export async function compileResolving(
  source: string,
  filename: string,
  options: PluginOptions,
  resolve: Resolve,
): Promise<CompileResult> {
  const answers = new Map<string, string | undefined>();
  for (;;) {
    const questions = new Map<string, Parameters<Resolve>>();
    const result = compileFile(source, filename, options, (specifier, importer, wanted) => {
      const own = readModule(specifier, importer, wanted);
      const key = `${importer}\0${specifier}`;
      if (!own && !answers.has(key)) questions.set(key, [specifier, importer]);
      const answer = answers.get(key);
      return own ?? (answer ? readModule(answer, importer, wanted) : undefined);
    });
    for (const [key, question] of questions)
      answers.set(key, await resolve(...question).catch(() => undefined));
    if (![...questions.keys()].some((key) => answers.get(key))) return result;
  }
}

/** The error for a result's diagnostics, if it has any. Bundlers read `loc`. */
export function errorOf({ diagnostics }: CompileResult): Error | undefined {
  if (diagnostics.length === 0) return undefined;
  const [{ file, line, column }] = diagnostics;
  const error = new (compiler().CompileError)(diagnostics);
  return Object.defineProperties(error, {
    loc: { value: { file, line, column: column - 1 }, writable: true, configurable: true },
    // The message holds the frames already.
    frame: { value: '', writable: true, configurable: true },
  });
}

export function succeeded(result: CompileResult): CompileResult {
  const error = errorOf(result);
  if (error) throw error;
  return result;
}

export const withInlineMap = ({ code, map }: CompileResult): string =>
  map
    ? `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}\n`
    : code;
