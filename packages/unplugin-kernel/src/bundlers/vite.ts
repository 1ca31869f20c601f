import { createVitePlugin, type UnpluginOptions } from 'unplugin';
import type { PluginOptions } from '@superstep/compiler';
import { isInstalled } from '../wanted';
import { optionsOf, pathOf, pluginFor, rollupResolver } from './plugin';

// Vite is no dependency, so these name the little that is used of it.
interface Config {
  isProduction: boolean;
  build: { lib?: unknown };
}
interface Server {
  ws: { send(message: { type: 'full-reload' }): void };
  moduleGraph: {
    getModulesByFile(file: string): Set<unknown> | undefined;
    invalidateModule(module: unknown): void;
  };
}

function plugin(options: PluginOptions): UnpluginOptions {
  let config: Config;
  let server: Server | undefined;
  /** For each file with kernels, the files that are compiled into them. */
  const dependencies = new Map<string, string[]>();
  /** The files whose kernels import one that does not exist yet. */
  const unresolved = new Set<string>();
  return {
    ...pluginFor(options, {
      environment: (_, details) => ({
        production: config.isProduction,
        // A library may end up in Node, and Vitest's simulated browsers are there.
        browser: !(details as { ssr?: boolean })?.ssr && !config.build.lib && !process.env.VITEST,
      }),
      resolver: rollupResolver,
      compiled(id, result) {
        const file = pathOf(id);
        dependencies.set(
          file,
          result.dependencies.map((read) => read.replaceAll('\\', '/')),
        );
        unresolved[
          result.diagnostics.some(({ code }) => code === 'unresolved-import') ? 'add' : 'delete'
        ](file);
      },
    }),
    // For a change in an import, Vite would keep a module's code and only renew its timestamps.
    watchChange(changed, { event }) {
      if (event === 'create' && unresolved.size > 0) server?.ws.send({ type: 'full-reload' });
      for (const [file, read] of dependencies) {
        const stale = read.includes(changed) && server?.moduleGraph.getModulesByFile(file);
        for (const module of stale || []) server!.moduleGraph.invalidateModule(module);
      }
    },
    vite: {
      config: (_: unknown, { command }: { command: string }) => ({
        // A build bundles workers apart, with none of the app's plugins.
        worker: { plugins: () => [superstep(options)] },
        // The server would run a linked package itself, and cannot run CommonJS.
        ...(command === 'serve' &&
          !isInstalled(__filename) && { ssr: { external: ['superstep'] } }),
      }),
      configResolved: (resolved: Config) => void (config = resolved),
      configureServer: (started: Server) => void (server = started),
    },
  };
}

/** The Vite plugin: `plugins: [superstep()]`. It serves Vitest too. */
export default function superstep(options?: PluginOptions): { name: string } {
  return createVitePlugin(() => plugin(optionsOf(options)))();
}
