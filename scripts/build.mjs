// Builds dist/. The `prepare` script runs it, so it must work after a plain `npm install`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';

import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { browserVersions, redirect, withoutDebugging } from './browser.mjs';
import { buildForRequire } from './drivers.mjs';
import { buildGraph } from './graph.mjs';
import { writeNotices } from './notices.mjs';
import { buildStd } from './std.mjs';
import { buildSwcPlugin } from './swc-plugin.mjs';
import { workerAsText } from './worker.mjs';
import { exportsOf, relinkDeclarations, workspace } from './workspace.mjs';

const require = createRequire(import.meta.url);
process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const PUBLIC = 'runtime/src/index.ts';
const RUNTIME = {
  internal: 'runtime/src/internal.ts',
  probe: 'runtime/src/backends/check/probe.ts',
};
const BUNDLERS = ['vite', 'rollup', 'webpack', 'rspack', 'esbuild', 'loader'];
/** Their default export is the whole module, for `require` and `import` alike. */
const ADAPTERS = {
  babel: 'babel-plugin-kernel/src/index.ts',
  jest: 'packages/unplugin-kernel/src/jest.ts',
  ...Object.fromEntries(
    BUNDLERS.map((name) => [name, `packages/unplugin-kernel/src/bundlers/${name}.ts`]),
  ),
};
const TOOLS = {
  compiler: 'packages/compiler/src/index.ts',
  register: 'packages/unplugin-kernel/src/register.ts',
  hooks: 'packages/unplugin-kernel/src/hooks.ts',
  cli: 'packages/cli/src/main.ts',
  'swc-transform': 'swc-plugin-kernel/src/transform.ts',
};

/** The `check` device's probe is a file of its own, which a production bundle drops. */
const probeAt = (path) => redirect(/^\.\/probe$/, { path, external: true, sideEffects: false });

const common = {
  bundle: true,
  packages: 'external',
  external: ['superstep'],
  target: 'es2022',
  logLevel: 'warning',
};
const forNode = {
  ...common,
  outdir: 'dist',
  platform: 'node',
  format: 'cjs',
  plugins: [
    redirect(/^superstep\/compiler$/, { path: './compiler.js', external: true }),
    probeAt('./probe.js'),
    workerAsText,
    workspace,
  ],
};
const forBundlers = {
  ...common,
  entryPoints: RUNTIME,
  outExtension: { '.js': '.mjs' },
  format: 'esm',
  // It is for the app's bundler to say.
  define: { 'process.env.NODE_ENV': 'process.env.NODE_ENV' },
};

const forAdapters = {
  ...forNode,
  footer: {
    js: 'module.exports = Object.assign(module.exports.default, { default: module.exports.default });',
  },
};
/** Loading unplugin takes 25 ms, so these hold the part that they use. The others need its loaders' files. */
const { vite, rollup, esbuild, ...otherAdapters } = ADAPTERS;

const [{ metafile }] = await Promise.all([
  build({
    ...forAdapters,
    entryPoints: { vite, rollup, esbuild },
    packages: undefined,
    external: [
      'esbuild',
      'enhanced-resolve',
      'get-tsconfig',
      'typescript',
      '@jridgewell/gen-mapping',
      '@jridgewell/trace-mapping',
    ],
    define: { 'import.meta.url': '__filename', 'import.meta.dirname': '__dirname' },
    metafile: true,
  }),
  build({ ...forAdapters, entryPoints: otherAdapters }),
  build({ ...forNode, entryPoints: TOOLS }),
  ...buildForRequire(forNode, RUNTIME),
  build({
    ...forBundlers,
    outdir: 'dist/server',
    platform: 'node',
    plugins: [probeAt('./probe.mjs'), workerAsText],
  }),
  build({
    ...forBundlers,
    outdir: 'dist/browser',
    platform: 'browser',
    // This puts the value of `IN_NODE` in its places.
    minifySyntax: true,
    plugins: [probeAt('./probe.mjs'), workerAsText, ...browserVersions(), withoutDebugging],
  }),
]);
chmodSync('dist/cli.js', 0o755);
await buildGraph(common);

// In a linked checkout, a bundler would otherwise follow the `paths` that are meant for the source.
writeFileSync('dist/tsconfig.json', '{}\n');

// Node finds a CommonJS module's names by reading it.
appendFileSync('dist/jest.js', '0 && (module.exports = { createTransformer });\n');

// The runtime's messages speak of the markers. Spelt so, they make no plugin compile the runtime.
// Nor may `offload: 'auto'` touch it, where it is linked from outside node_modules.
for (const file of readdirSync('dist', { recursive: true }).filter((name) =>
  /\b(internal|probe|drivers|graph.\w+)\.m?js$/.test(name),
))
  writeFileSync(
    `dist/${file}`,
    `// @never_gpu\n\n${readFileSync(`dist/${file}`, 'utf8').replace(/@(?=kernel|device|gpu)/g, '\\x40')}`,
  );

// The entry `superstep` forwards the public names, so that it, superstep/std and superstep/graph share one
// runtime, as do `import` and `require`. Node would scan all of a CommonJS module that it imports, which
// takes longer than running it.
const names = [...exportsOf(PUBLIC).keys()].join(', ');
writeFileSync(
  'dist/index.js',
  `const { ${names} } = require('./internal.js');\nmodule.exports = { ${names} };\nObject.defineProperty(module.exports, '__esModule', { value: true });\n`,
);
writeFileSync('dist/index.mjs', `export { ${names} } from './index.js';\n`);
for (const folder of ['server', 'browser'])
  writeFileSync(`dist/${folder}/index.mjs`, `export { ${names} } from './internal.mjs';\n`);

async function buildTypes() {
  const tsc = [require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.types.json'];
  const [status] = await once(spawn(process.execPath, tsc, { stdio: 'inherit' }), 'exit');
  if (status !== 0) throw new Error('tsc could not write the declarations.');
  relinkDeclarations('dist/types');
  const typesOf = (source) => `./types/${source.replace(/\.ts$/, '.js')}`;
  writeFileSync('dist/index.d.mts', `export * from '${typesOf(PUBLIC)}';\n`);
  writeFileSync(
    'dist/graph/browser.d.mts',
    "export * from '../types/packages/graph/src/index.js';\n",
  );
  writeFileSync('dist/empty.d.ts', 'export {};\n');
  for (const [name, source] of Object.entries(ADAPTERS))
    writeFileSync(
      `dist/${name}.d.ts`,
      `import adapter from '${typesOf(source)}';\n/** The adapter, as the module itself and as its default export. */\ndeclare const whole: typeof adapter & { default: typeof adapter };\nexport = whole;\n`,
    );
}

// The first two work in other processes, beside the third.
const [, , inPlugin] = await Promise.all([
  process.argv.includes('--no-std') || buildStd(),
  process.argv.includes('--no-types') || buildTypes(),
  process.argv.includes('--no-swc') ? [] : buildSwcPlugin(),
]);
writeNotices([...Object.keys(metafile.inputs), ...inPlugin]);
