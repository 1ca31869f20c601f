// Bundles the fixtures, the fuzzer and the benchmarks into .bundle/, to run with bare Node on a GPU
// host. Only koffi and webgpu stay outside.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformAsync } from '@babel/core';
import { build } from 'esbuild';
import plain from '../fixtures/harness/plain.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { compile, CompileError } = createRequire(import.meta.url)('../dist/compiler.js');

function readModule(specifier, importer) {
  const filename = join(dirname(importer), `${specifier}.ts`);
  return existsSync(filename) ? { filename, source: readFileSync(filename, 'utf8') } : undefined;
}

/** A module imported with `?plain`, and all that it imports, runs as written. The rest is compiled. */
const kernels = {
  name: 'kernels',
  setup(bundler) {
    bundler.onResolve({ filter: /^superstep$/ }, ({ pluginData }) => ({
      path: resolve(pluginData?.plain ? 'fixtures/harness/reference.ts' : 'runtime/src/index.ts'),
    }));
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir, pluginData }) =>
      pluginData?.plain ? { path: join(resolveDir, `${path}.ts`), suffix: '?plain' } : undefined,
    );
    bundler.onLoad(
      { filter: /(fixtures|bench|examples).*\.(ts|cu|cl|ptx|wgsl|py)$/ },
      async ({ path, suffix }) => {
        const source = readFileSync(path, 'utf8');
        if (suffix === '?text') return { contents: source, loader: 'text' };
        if (suffix === '?plain') {
          const options = {
            filename: path,
            configFile: false,
            plugins: [plain],
            parserOpts: { plugins: ['typescript'] },
          };
          return {
            contents: (await transformAsync(source, options)).code,
            loader: 'ts',
            pluginData: { plain: true },
          };
        }
        const { code, diagnostics } = compile(source, { filename: path, readModule, verify: true });
        if (diagnostics.length > 0)
          return { errors: [{ text: new CompileError(diagnostics).message }] };
        return { contents: code, loader: 'ts' };
      },
    );
  },
};

function fixturesEntry() {
  const files = readdirSync('fixtures', { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts') && !/^harness\/|\/imported\//.test(file))
    .sort();
  const listed = files.map((file) => {
    const compared = /^export const cases\b/m.test(readFileSync(join('fixtures', file), 'utf8'));
    const reference = compared ? `require('./${file}?plain')` : 'undefined';
    return `{ file: '${file.slice(0, -3)}', compiled: require('./${file}'), plain: ${reference} }`;
  });
  return {
    contents: `require('./harness/runner').main([${listed.join(',\n')}]);`,
    resolveDir: 'fixtures',
  };
}

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['koffi', 'webgpu'],
  plugins: [kernels],
  tsconfigRaw: {},
  logLevel: 'error',
};
try {
  await build({ ...common, stdin: fixturesEntry(), outfile: '.bundle/fixtures.cjs' });

  const entryPoints = {
    bench: 'bench/main.ts',
    fuzz: 'fuzz/main.ts',
    mutate: 'fuzz/mutate.ts',
    nvrtc: 'test/support/nvrtc.ts',
  };
  await build({ ...common, entryPoints, outdir: '.bundle', outExtension: { '.js': '.cjs' } });
} catch {
  // esbuild has printed the errors.
  process.exitCode = 1;
}
