import { build } from 'esbuild';
import superstep from 'superstep/esbuild';
import { browser, options } from './settings.js';

await build({
  entryPoints: ['src/main.ts'],
  outdir: 'out',
  bundle: true,
  minify: true,
  sourcemap: true,
  format: 'esm',
  platform: browser ? 'browser' : 'node',
  plugins: [superstep(options)],
});
