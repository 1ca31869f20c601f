// Builds superstep/graph, whose own few kernels are compiled by the adapter that users get.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { redirect } from './browser.mjs';
import { workspace } from './workspace.mjs';

const require = createRequire(import.meta.url);

const GRAPH = {
  index: 'packages/graph/src/index.ts',
  compiler: 'packages/graph/src/compiler/index.ts',
};

/** What the disk cache holds of one build must not serve another. */
function digestOfCompilers() {
  const hash = createHash('sha256').update(readFileSync('dist/compiler.js'));
  for (const folder of ['packages/compiler/src', 'packages/graph/src'])
    for (const name of readdirSync(folder, { recursive: true }).sort())
      if (name.endsWith('.ts')) hash.update(readFileSync(`${folder}/${name}`));
  return hash.digest('hex');
}

export async function buildGraph(common) {
  const superstep = require('../dist/esbuild.js');
  const options = {
    ...common,
    tsconfigRaw: {},
    define: { COMPILER_DIGEST: JSON.stringify(digestOfCompilers()) },
  };
  const compiling = (...targets) => [
    superstep({ targets: [...targets, 'wgsl', 'wasm', 'js'] }),
    workspace,
  ];
  await Promise.all([
    build({
      ...options,
      entryPoints: GRAPH,
      outdir: 'dist/graph',
      platform: 'node',
      plugins: compiling('cuda', 'opencl', 'spirv', 'check'),
    }),
    build({
      ...options,
      entryPoints: [GRAPH.index],
      outfile: 'dist/graph/browser.mjs',
      format: 'esm',
      // Not every bundler lets a linked package import itself by name.
      plugins: [
        ...compiling(),
        redirect(/^superstep(\/internal)?$/, { path: '../browser/internal.mjs', external: true }),
      ],
    }),
  ]);
}
