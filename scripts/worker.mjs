// The pool's worker is a string in the runtime, so that no app's bundler has to find a file, or can rewrite the code.
import { join } from 'node:path';
import { build } from 'esbuild';

export const workerAsText = {
  name: 'worker as text',
  setup(bundler) {
    bundler.onLoad({ filter: /cpu[\\/]worker-text\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        entryPoints: [join(path, '../worker.ts')],
        bundle: true,
        minify: true,
        target: 'es2022',
        write: false,
      });
      return { contents: `export const WORKER_TEXT = ${JSON.stringify(outputFiles[0].text)};` };
    });
  },
};
