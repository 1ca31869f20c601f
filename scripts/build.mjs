// Builds dist/. It is the `prepare` script, so it must work after a plain `npm install`.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);
process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const common = { bundle: true, packages: 'external', target: 'es2022', logLevel: 'warning' };

/** Redirects the imports that match, by their path as written. */
const redirect = (filter, result) => ({
  name: 'redirect',
  setup: (bundler) =>
    bundler.onResolve({ filter }, ({ kind }) => (kind === 'entry-point' ? undefined : result)),
});

await build({
  ...common,
  entryPoints: {
    index: 'runtime/src/index.ts',
    compiler: 'packages/compiler/src/index.ts',
    babel: 'babel-plugin-kernel/src/index.ts',
    register: 'packages/unplugin-kernel/src/register.ts',
    hooks: 'packages/unplugin-kernel/src/hooks.ts',
    cli: 'packages/cli/src/main.ts',
    probe: 'runtime/src/backends/check/probe.ts',
  },
  outdir: 'dist',
  platform: 'node',
  format: 'cjs',
  plugins: [
    redirect(/compiler\/src\/index$/, { path: './compiler.js', external: true }),
    redirect(/^\.\/probe$/, { path: './probe.js', external: true }),
  ],
});
chmodSync('dist/cli.js', 0o755);

// Jest cannot run `import()` without a flag.
writeFileSync(
  'dist/index.js',
  readFileSync('dist/index.js', 'utf8').replace('import("./probe.js")', 'require("./probe.js")'),
);

// `import` and `require` must share one runtime, so the ES module only forwards.
const names = Object.keys(require('../dist/index.js')).join(', ');
writeFileSync('dist/index.mjs', `export { ${names} } from './index.js';\n`);

await build({
  ...common,
  entryPoints: { index: 'runtime/src/index.ts' },
  outdir: 'dist/browser',
  outExtension: { '.js': '.mjs' },
  platform: 'browser',
  format: 'esm',
  splitting: true,
  // It is for the app's bundler to say.
  define: { 'process.env.NODE_ENV': 'process.env.NODE_ENV' },
  plugins: [
    redirect(/backends\/list$/, { path: resolve('runtime/src/backends/list.browser.ts') }),
    redirect(/^\.\/files$/, { path: resolve('runtime/src/files.browser.ts') }),
  ],
});

if (!process.argv.includes('--no-types')) {
  execFileSync(
    process.execPath,
    [require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.types.json'],
    { stdio: 'inherit' },
  );
}
