// Bundles the fixtures, the fuzzer and the benchmarks into .bundle/, to run with bare Node on a GPU
// host. Only koffi and webgpu stay outside. `--only NAME` writes one program.
//
// With `--route NAME [--files REGEXP] [-- OPTIONS]` it writes only the fixtures, as fixtures-NAME.cjs,
// compiled by one of the routes of fixtures/harness/routes.mjs. `--cuda-arch sm_90` adds what the
// benchmark of a prebuilt kernel needs. `--page` writes only the fixtures and the fuzzer, for a browser's CPU.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { transformAsync } from '@babel/core';
import { build } from 'esbuild';
import plain from '../fixtures/harness/plain.mjs';
import { ROUTES } from '../fixtures/harness/routes.mjs';
import { browserVersions, redirect } from './browser.mjs';
import { workerAsText } from './worker.mjs';
import { entryOf, workspace } from './workspace.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { values, positionals } = parseArgs({
  options: {
    only: { type: 'string' },
    route: { type: 'string' },
    files: { type: 'string', default: '' },
    'cuda-arch': { type: 'string' },
    page: { type: 'boolean' },
  },
  allowPositionals: true,
});
const files = readdirSync('fixtures', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter(
    (file) =>
      file.endsWith('.ts') &&
      !/^(harness|processes)\/|\/imported\//.test(file) &&
      file.match(values.files) &&
      // It writes files.
      !(values.page && file === 'launch/external.ts'),
  )
  .sort();
const compile = ROUTES[values.route ?? 'direct'](files, positionals);

/** A module imported with `?plain`, and all that it imports, runs as written. The rest is compiled. */
const kernels = {
  name: 'kernels',
  setup(bundler) {
    bundler.onResolve({ filter: /^superstep$/ }, ({ pluginData }) => ({
      path: resolve(pluginData?.plain ? 'fixtures/harness/reference.ts' : 'runtime/src/index.ts'),
    }));
    bundler.onResolve({ filter: /^superstep\/internal$/ }, () => ({
      path: entryOf('superstep/internal'),
    }));
    // The library is taken as it ships. Its inner modules are for testing each variant.
    bundler.onResolve({ filter: /^superstep\/std\b/ }, ({ path }) => ({
      path: resolve('dist/std', `${path.split('/')[2] ?? 'index'}.js`),
    }));
    bundler.onResolve({ filter: /^superstep\/(graph|compiler)\b/ }, ({ path }) => ({
      path: createRequire(import.meta.url).resolve(path),
    }));
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir, pluginData }) =>
      pluginData?.plain ? { path: join(resolveDir, `${path}.ts`), suffix: '?plain' } : undefined,
    );
    bundler.onLoad(
      { filter: /(fixtures|bench|examples).*\.(ts|cu|cl|ptx|spv|wgsl|py)$/ },
      async ({ path, suffix }) => {
        if (suffix === '?bytes') return { contents: readFileSync(path), loader: 'binary' };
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
        return {
          contents: path.includes('harness') ? source : await compile(source, path),
          loader: 'ts',
        };
      },
    );
  },
};

function fixturesEntry() {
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
  plugins: [workerAsText, workspace, kernels],
  tsconfigRaw: {},
  logLevel: 'error',
};

async function bundlePrebuilt(architecture) {
  const folder = resolve('.cache/prebuilt');
  const options = ['--out-dir', folder, '--format', 'esm', '--cuda-arch', architecture];
  execFileSync(process.execPath, ['dist/cli.js', 'build', 'bench/kernels.ts', ...options], {
    stdio: 'inherit',
  });
  const prebuilt = {
    name: 'prebuilt',
    setup: (bundler) =>
      bundler.onResolve({ filter: /^\.\/kernels$/ }, () => ({ path: join(folder, 'kernels.mjs') })),
  };
  await build({
    ...common,
    plugins: [prebuilt, ...common.plugins],
    entryPoints: ['bench/first-launch.ts'],
    outfile: '.bundle/first-launch-prebuilt.cjs',
  });
}

async function bundleForPage() {
  const standIn = (name) => ({ path: resolve(`fixtures/harness/page/${name}.js`) });
  const options = {
    ...common,
    platform: 'browser',
    target: 'es2022',
    define: { global: 'globalThis' },
    inject: [standIn('globals').path],
    alias: {
      'node:assert': 'assert',
      'node:path': 'path-browserify',
      path: 'path-browserify',
    },
    plugins: [
      redirect(/^node:(util|url)$/, standIn('node')),
      ...browserVersions(),
      ...common.plugins,
    ],
  };
  await build({ ...options, stdin: fixturesEntry(), outfile: '.bundle/page-fixtures.js' });
  await build({ ...options, entryPoints: ['fuzz/main.ts'], outfile: '.bundle/page-fuzz.js' });
}

const PROGRAMS = {
  bench: 'bench/main.ts',
  'bench-peers': 'bench/peers/npm/main.ts',
  'first-launch': 'bench/first-launch.ts',
  fuzz: 'fuzz/main.ts',
  'fuzz-loops': 'fuzz/loops/main.ts',
  'fuzz-graphs': 'fuzz/graphs/main.ts',
  'fuzz-schedules': 'fuzz/schedules/main.ts',
  mutate: 'fuzz/mutate.ts',
  processes: 'fixtures/processes/main.ts',
  nvrtc: 'test/support/nvrtc.ts',
  opencl: 'test/support/opencl.ts',
};

async function bundleForNode() {
  const only = values.route ? 'fixtures' : values.only;
  if (!only || only === 'fixtures')
    await build({
      ...common,
      stdin: fixturesEntry(),
      outfile: `.bundle/fixtures${values.route ? `-${values.route}` : ''}.cjs`,
    });
  // The benchmark starts the two programs that follow it.
  const wanted = only === 'bench' ? ['bench', 'bench-peers', 'first-launch'] : [only];
  const entryPoints = Object.fromEntries(
    Object.entries(PROGRAMS).filter(([name]) => !only || wanted.includes(name)),
  );
  await build({ ...common, entryPoints, outdir: '.bundle', outExtension: { '.js': '.cjs' } });
  if (values['cuda-arch']) await bundlePrebuilt(values['cuda-arch']);
}

try {
  await (values.page ? bundleForPage() : bundleForNode());
} catch {
  // esbuild has printed the errors.
  process.exitCode = 1;
}
