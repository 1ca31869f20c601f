// `superstep/swc/transform`: @swc/core's `transform`, with kernels compiled first.
import { transform as swc, transformSync as swcSync, type Options, type Output } from '@swc/core';
import { checkOptions, forEnvironment, type PluginOptions } from '@superstep/compiler';
import { compileFile, isProduction, needsCompiling, succeeded } from '@superstep/unplugin-kernel';

/** SWC's options, and Superstep's under `superstep`. Imports are found from `filename`. */
export type TransformOptions = Options & { superstep?: PluginOptions };

function compiled(
  source: string,
  { superstep = {}, ...options }: TransformOptions,
): [string, Options] {
  const own = checkOptions(superstep, 'the call of transform()');
  const { filename = 'input.ts', envName } = options;
  if (!needsCompiling(source, filename, own)) return [source, options];
  const production = envName ? envName === 'production' : isProduction();
  const { code, map } = succeeded(
    compileFile(source, filename, forEnvironment(own, { production })),
  );
  return [code, map ? { ...options, inputSourceMap: JSON.stringify(map) } : options];
}

/** Compiles a module's kernels, and then gives it to SWC. */
export const transform = async (source: string, options: TransformOptions = {}): Promise<Output> =>
  swc(...compiled(source, options));

/** The same as `transform`, but synchronous. */
export const transformSync = (source: string, options: TransformOptions = {}): Output =>
  swcSync(...compiled(source, options));
