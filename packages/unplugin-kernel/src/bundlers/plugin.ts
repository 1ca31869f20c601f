// The plugin that all bundlers share. Each says what its build is for, and how it resolves an import.
import { readFileSync } from 'node:fs';
import type { UnpluginBuildContext, UnpluginContext, UnpluginOptions } from 'unplugin';
import {
  checkOptions,
  forEnvironment,
  type CompileResult,
  type Environment,
  type PluginOptions,
} from '@superstep/compiler';
import { compileResolving, errorOf, watchedBy, type Resolve } from '../file';
import { needsCompiling } from '../wanted';

export type Context = UnpluginBuildContext & UnpluginContext;

export interface Bundler {
  /** `details` is the transform hook's last argument. */
  environment(context: Context, details: unknown): Environment;
  resolver(context: Context): Resolve;
  /** Is told of each compiled module, even one with errors. */
  compiled?(id: string, result: CompileResult): void;
}

/** A script, with any query but those that ask for its text or its address. */
const IDS = {
  include: /\.[cm]?[jt]sx?(\?|$)/,
  exclude: /[?&](raw|url|worker|sharedworker)(&|$)|\.d\.[cm]?ts$/,
};

const MARKERS = /@kernel|@device|@(force_)?gpu/;
const ANY_LOOP = /@kernel|@device|for|while/;

export const pathOf = (id: string): string => id.replace(/\?.*/, '');

/** Where the bundler has no filter on code, transforming every script costs far more than this look at each. */
export function looksMarked(id: string, options: PluginOptions): boolean {
  if (!IDS.include.test(id)) return false;
  try {
    return needsCompiling(readFileSync(pathOf(id), 'latin1'), id, options);
  } catch {
    // It may be virtual.
    return true;
  }
}

export const optionsOf = (given: unknown): PluginOptions =>
  checkOptions(given ?? {}, 'the call of the plugin');

export function pluginFor(options: PluginOptions, bundler: Bundler): UnpluginOptions {
  return {
    name: 'superstep',
    // Later, the types and the markers would be gone.
    enforce: 'pre',
    transform: {
      filter: {
        id: IDS,
        code: options.offload === 'auto' || options.dumpGpuPlan ? ANY_LOOP : MARKERS,
      },
      async handler(source, id, ...details: unknown[]) {
        const filename = pathOf(id);
        if (!needsCompiling(source, filename, options)) return undefined;
        const settings = forEnvironment(options, bundler.environment(this, details[0]));
        const result = await compileResolving(source, filename, settings, bundler.resolver(this));
        for (const file of watchedBy(result, options)) this.addWatchFile(file);
        bundler.compiled?.(id, result);
        const error = errorOf(result);
        if (!error) return result.map ? { code: result.code, map: result.map } : undefined;
        // esbuild would forget the files to watch if this threw.
        if (this.getNativeBuildContext?.().framework !== 'esbuild') throw error;
        this.error(error);
        return source;
      },
    },
  };
}

/** Rollup's way, which is Vite's too. */
export function rollupResolver(context: Context): Resolve {
  const rollup = context as unknown as {
    resolve(...args: Parameters<Resolve>): Promise<{ id: string } | null>;
  };
  return async (specifier, importer) => {
    const found = await rollup.resolve(specifier, importer);
    return found ? pathOf(found.id) : undefined;
  };
}
