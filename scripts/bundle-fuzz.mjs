// Bundles the fuzzer, with the compiler and the runtime from their sources, into .bundle/fuzz.cjs.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

await build({
  entryPoints: ['fuzz/main.ts'],
  outfile: '.bundle/fuzz.cjs',
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['koffi', 'webgpu'],
  alias: { superstep: './runtime/src/index.ts' },
  tsconfigRaw: {},
  logLevel: 'error',
});
