// Compiles one file for an adapter. The compiler loads when the first file needs it.
import { writeSync } from 'node:fs';
import { resolve as resolvePath } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import type { CompileOptions, CompileResult, PluginOptions, ReadModule } from '@superstep/compiler';
import { readProfile } from './project';
import { optionsFor } from './wanted';

// A CommonJS hook cannot await.
/* eslint-disable @typescript-eslint/no-require-imports */
const compiler = (): typeof import('superstep/compiler') => require('superstep/compiler');
export const modules = (): typeof import('./modules') => require('./modules');
export const esbuild = (): typeof import('esbuild') => require('esbuild');
/* eslint-enable @typescript-eslint/no-require-imports */

export const SCRIPT = /\.[cm]?[jt]sx?$/;
export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

export const readModule: ReadModule = (...args) => modules().readModule(...args);

/** Throws what reading a module threw, such as a broken tsconfig, which the compiler would take for a bug of its own. */
export function reading<Result>(work: (read: ReadModule) => Result, read = readModule): Result {
  let failure: unknown;
  const result = work((...args) => {
    try {
      return read(...args);
    } catch (error) {
      failure ??= error;
      return undefined;
    }
  });
  if (failure) throw failure;
  return result;
}

export const compileQuietly = (
  source: string,
  filename: string,
  options: CompileOptions,
  read = readModule,
): CompileResult =>
  reading(
    (readModule) =>
      compiler().compile(source, {
        ...optionsFor(filename, options),
        filename,
        readModule,
        readFile: readProfile,
      }),
    read,
  );

/** Prints a result's warnings, and its plan if that is asked for. */
export function announced(result: CompileResult, { dumpGpuPlan }: PluginOptions): CompileResult {
  // Node's hooks run on a thread whose console may never be flushed.
  const tell = (text: string): unknown =>
    isMainThread ? console.warn(text) : writeSync(2, `${text}\n`);
  for (const warning of result.warnings) tell(`superstep: ${warning}`);
  if (dumpGpuPlan && result.plan.length > 0) tell(compiler().formatPlan(result.plan));
  return result;
}

export const compileFile = (
  source: string,
  filename: string,
  options: CompileOptions,
): CompileResult => announced(compileQuietly(source, filename, options), options);

/** The files whose change makes a module's code stale. */
export const watchedBy = ({ dependencies }: CompileResult, { profile }: PluginOptions): string[] =>
  profile ? [...dependencies, resolvePath(profile)] : dependencies;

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
    const result = compileQuietly(source, filename, options, (specifier, importer, wanted) => {
      const own = readModule(specifier, importer, wanted);
      const key = `${importer}\0${specifier}`;
      if (!own && !answers.has(key)) questions.set(key, [specifier, importer]);
      const answer = answers.get(key);
      return own ?? (answer ? readModule(answer, importer, wanted) : undefined);
    });
    for (const [key, question] of questions)
      answers.set(key, await resolve(...question).catch(() => undefined));
    if (![...questions.keys()].some((key) => answers.get(key))) return announced(result, options);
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

export const INLINE_MAP = '\n//# sourceMappingURL=data:application/json;base64,';

export const withInlineMap = ({ code, map }: { code: string; map?: object | null }): string =>
  map ? `${code}${INLINE_MAP}${Buffer.from(JSON.stringify(map)).toString('base64')}\n` : code;
