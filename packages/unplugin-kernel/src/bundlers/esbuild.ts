import { dirname } from 'node:path';
import type { PluginBuild } from 'esbuild';
import { createEsbuildPlugin } from 'unplugin';
import type { Environment, PluginOptions } from '@superstep/compiler';
import { SCRIPT } from '../file';
import { isProduction } from '../project';
import { looksMarked, optionsOf, pluginFor, type Context } from './plugin';

const buildOf = (context: Context): PluginBuild =>
  (context.getNativeBuildContext!() as { build: PluginBuild }).build;

function environment(context: Context): Environment {
  const {
    platform = 'browser',
    bundle,
    external = [],
    packages,
    define,
    minify,
  } = buildOf(context).initialOptions;
  const mode = define?.['process.env.NODE_ENV'];
  // The platform is the browser by default, so it counts only if it picks the runtime.
  const takesRuntime = bundle && packages !== 'external' && !external.includes('superstep');
  const browser = platform === 'browser' && takesRuntime;
  return {
    browser,
    production: mode ? mode.includes('production') : isProduction() || (browser && minify),
  };
}

/** The esbuild plugin: `plugins: [superstep()]`, before any other that loads scripts. */
export default function superstep(options?: PluginOptions): {
  name: string;
  setup(build: object): void;
} {
  const plugin = pluginFor(optionsOf(options), {
    environment,
    resolver: (context) => async (specifier, importer) =>
      (
        await buildOf(context).resolve(specifier, {
          importer,
          resolveDir: dirname(importer),
          kind: 'import-statement',
        })
      ).path,
  });
  return createEsbuildPlugin(() => ({
    ...plugin,
    transformInclude: (id) => looksMarked(id, options ?? {}),
    esbuild: { onLoadFilter: SCRIPT },
  }))();
}
