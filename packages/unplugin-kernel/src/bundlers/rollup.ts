import { existsSync } from 'node:fs';
import { createRollupPlugin, type UnpluginOptions } from 'unplugin';
import type { PluginOptions } from '@superstep/compiler';
import { isTypeScript } from '../file';
import { isProduction, readSource } from '../project';
import { optionsOf, pluginFor, rollupResolver } from './plugin';
import { stripTypes } from '../typescript/strip';
import { tsconfigOf } from '../typescript/tsconfig';
import { needsCompiling } from '../wanted';

/**
 * @rollup/plugin-typescript reads a file itself, and strips its types before any transform. So a
 * file with kernels is taken from it, and stripped after they are compiled.
 */
function takingOver(compiling: UnpluginOptions, options: PluginOptions): UnpluginOptions[] {
  const taken = new Set<string>();
  let isNeeded = false;
  const loading: UnpluginOptions['rollup'] = {
    buildStart({ plugins }: { plugins: { name: string }[] }) {
      isNeeded = plugins.some(({ name }) => name === 'typescript');
    },
    load: {
      order: 'pre',
      filter: { id: /\.[cm]?tsx?$/ },
      handler(id: string) {
        const source = isNeeded && isTypeScript(id) && existsSync(id) && readSource(id);
        if (!source || !needsCompiling(source, id, options)) return void taken.delete(id);
        taken.add(id);
        return source;
      },
    },
  };
  const stripping: UnpluginOptions = {
    name: 'superstep:types',
    transform(code, id) {
      if (!taken.has(id)) return undefined;
      const script = { code, filename: id, tsconfig: tsconfigOf(id) };
      return stripTypes(script, {
        target: 'es2022',
        supported: { 'import-attributes': true },
        sourcemap: true,
      });
    },
  };
  return [{ ...compiling, rollup: loading }, stripping];
}

/** The Rollup plugin: `plugins: [superstep()]`, anywhere in the list. */
export default function superstep(options?: PluginOptions): { name: string }[] {
  const compiling = pluginFor(optionsOf(options), {
    environment: () => ({ production: isProduction() }),
    resolver: rollupResolver,
  });
  Object.assign(compiling.transform!, { order: 'pre' });
  return createRollupPlugin<undefined, true>(() => takingOver(compiling, optionsOf(options)))();
}
