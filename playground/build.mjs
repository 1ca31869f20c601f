// Bundles the playground, from the package as it ships.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const STD = here('../dist/std-browser');

/** A kernel's imports need only the source that ends each module of the library. */
function stdSources() {
  const ending = (text) => text.slice(text.lastIndexOf('\n//# superstepSource='));
  return Object.fromEntries(
    readdirSync(STD)
      .filter((name) => name.endsWith('.js'))
      .map((name) => [name, ending(readFileSync(join(STD, name), 'utf8'))]),
  );
}

const texts = {
  name: 'texts',
  setup(bundler) {
    bundler.onResolve({ filter: /^std-sources$/ }, ({ path }) => ({ path, namespace: 'std' }));
    bundler.onLoad({ filter: /./, namespace: 'std' }, () => ({
      contents: `export default ${JSON.stringify(stdSources())};`,
    }));
    bundler.onLoad({ filter: /samples[\\/][\w-]+\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path),
      loader: 'text',
    }));
  },
};

export async function buildPlayground(folder) {
  await build({
    entryPoints: {
      page: here('src/page/main.ts'),
      compile: here('src/compile/worker.ts'),
      run: here('src/run/worker.ts'),
    },
    outdir: folder,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    tsconfigRaw: {},
    alias: {
      superstep: here('../dist/browser/index.mjs'),
      'superstep/compiler': here('../dist/compiler.js'),
      'superstep/std': join(STD, 'index.js'),
    },
    // Babel's packages look at these.
    define: { 'process.env': '{}', 'process.env.NODE_ENV': '"production"' },
    plugins: [texts],
    logLevel: 'error',
  });
  for (const name of ['index.html', 'style.css']) cpSync(here(name), join(folder, name));
}
