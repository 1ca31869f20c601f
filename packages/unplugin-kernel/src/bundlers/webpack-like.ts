// What webpack, Rspack and their loaders have in common.

import { dirname } from 'node:path';
import type { UnpluginOptions } from 'unplugin';
import type { Environment, PluginOptions } from '@superstep/compiler';
import type { Resolve } from '../file';
import { isProduction } from '../project';
import { looksMarked, optionsOf, pluginFor, type Context } from './plugin';

/** The part of a loader's context that is used. Turbopack has less than the others. */
export interface LoaderContext {
  resourcePath: string;
  mode?: string;
  target?: string;
  _compiler?: { platform?: { web?: boolean | null; node?: boolean | null } };
  getOptions(): unknown;
  getResolve(
    options: object,
  ): (folder: string, specifier: string) => Promise<string | false | undefined>;
  addDependency(file: string): void;
  async(): (error: Error | null, code?: string, map?: unknown) => void;
}

export function environmentOf({ mode, _compiler }: LoaderContext): Environment {
  const { web, node } = _compiler?.platform ?? {};
  return {
    production: mode ? mode === 'production' : isProduction(),
    browser: web === true && !node,
  };
}

export const resolverOf =
  (loader: LoaderContext): Resolve =>
  async (specifier, importer) =>
    (await loader.getResolve({ dependencyType: 'esm' })(dirname(importer), specifier)) || undefined;

const loaderOf = (context: Context): LoaderContext =>
  (context.getNativeBuildContext!() as { loaderContext?: unknown }).loaderContext as LoaderContext;

export const webpackLike = (options?: PluginOptions): UnpluginOptions => ({
  ...pluginFor(optionsOf(options), {
    environment: (context) => environmentOf(loaderOf(context)),
    resolver: (context) => resolverOf(loaderOf(context)),
  }),
  transformInclude: (id) => looksMarked(id, options ?? {}),
});
