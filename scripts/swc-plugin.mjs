// Builds dist/swc.wasm: the compiler as QuickJS bytecode, QuickJS, and the shim between it and SWC.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import binaryen from 'binaryen';
import { build } from 'esbuild';
import { CompileFlags, QuickJS } from 'quickjs-wasi';
import { workspace } from './workspace.mjs';

const require = createRequire(import.meta.url);
const SOURCES = 'swc-plugin-kernel/src/wasm';
const ENGINE = require.resolve('quickjs-wasi/quickjs.wasm');

/** QuickJS has none of Node's modules. Resolving imports uses two, and only names the others. */
const standIns = {
  name: 'stand-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?fs$/ }, () => ({ path: resolve(SOURCES, 'fs.ts') }));
    bundler.onResolve({ filter: /^(node:)?path$/ }, () => ({ path: require.resolve('pathe') }));
    bundler.onResolve(
      { filter: /^((node:)?(module|os|url)|esbuild|graceful-fs)$/ },
      ({ path }) => ({ path, namespace: 'empty' }),
    );
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({
      contents: 'module.exports = {};',
    }));
  },
};

/** A script whose value is the plugin's main function. */
async function script() {
  const { outputFiles, metafile } = await build({
    entryPoints: [join(SOURCES, 'main.ts')],
    bundle: true,
    write: false,
    metafile: true,
    format: 'iife',
    globalName: 'plugin',
    footer: { js: 'plugin.main' },
    platform: 'browser',
    inject: [resolve(SOURCES, 'globals.ts')],
    plugins: [standIns, workspace],
    target: 'es2022',
    logLevel: 'warning',
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

async function bytecodeOf(text) {
  const engine = await QuickJS.create({ wasm: readFileSync(ENGINE) });
  // In the plugin, a failure to load could only trap.
  engine.evalCode(text);
  return engine.compile(text, 'superstep', 0, CompileFlags.STRIP_SOURCE | CompileFlags.STRIP_DEBUG);
}

function shimWith(bytecode) {
  const text = readFileSync(join(SOURCES, 'shim.wat'), 'utf8')
    .replaceAll('i32.const BYTECODE_LENGTH', `i32.const ${bytecode.length}`)
    .replace('"BYTECODE"', `"${Buffer.from(bytecode).toString('hex').replace(/../g, '\\$&')}"`);
  const shim = binaryen.parseText(text);
  shim.setFeatures(FEATURES);
  return shim.emitBinary();
}

const {
  BulkMemory,
  BulkMemoryOpt,
  MutableGlobals,
  NontrappingFPToInt,
  SignExt,
  Multivalue,
  ReferenceTypes,
  CallIndirectOverlong,
} = binaryen.Features;
const FEATURES =
  BulkMemory |
  BulkMemoryOpt |
  MutableGlobals |
  NontrappingFPToInt |
  SignExt |
  Multivalue |
  ReferenceTypes |
  CallIndirectOverlong;

function merge(shim) {
  const folder = mkdtempSync(join(tmpdir(), 'superstep-'));
  try {
    const [input, output] = [join(folder, 'shim.wasm'), join(folder, 'merged.wasm')];
    writeFileSync(input, shim);
    const tool = join(require.resolve('binaryen/package.json'), '../bin/wasm-merge');
    const features = [
      'bulk-memory',
      'nontrapping-float-to-int',
      'multivalue',
      'reference-types',
    ].map((name) => `--enable-${name}`);
    // QuickJS imports its host from "env", so the shim goes by that name.
    execFileSync(process.execPath, [
      tool,
      ...features,
      input,
      'env',
      ENGINE,
      'quickjs',
      '-o',
      output,
    ]);
    return readFileSync(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** SWC compiles the module on first use, so all that it cannot reach is removed. */
function trimmed(bytes) {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(FEATURES);
  const names = Array.from(
    { length: module.getNumExports() },
    (_, i) => binaryen.getExportInfo(module.getExportByIndex(i)).name,
  );
  for (const name of names)
    if (!/^(memory|__alloc|__free|__\w*transform_plugin\w+)$/.test(name)) module.removeExport(name);
  module.runPasses(['remove-unused-module-elements']);
  return module.emitBinary();
}

/** Gives the files that went into it. */
export async function buildSwcPlugin() {
  const { text, inputs } = await script();
  writeFileSync('dist/swc.wasm', trimmed(merge(shimWith(await bytecodeOf(text)))));
  return [ENGINE, ...inputs.filter((input) => !input.startsWith('(disabled)'))];
}
