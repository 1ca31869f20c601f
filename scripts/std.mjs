// Prebuilds superstep/std with the command that users' libraries are built with.
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const INDEX = 'packages/std/src/index.ts';
const MANIFEST = 'superstep-manifest.json';

/** For `offload: 'auto'`, where the package is linked from outside node_modules. */
const LEFT_ALONE = '// @never_gpu\n\n';

const run = promisify(execFile);
const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

/** Gives the manifest's modules. */
async function prebuild(folder, targets) {
  await run(process.execPath, [
    'dist/cli.js',
    'build',
    INDEX,
    '--out-dir',
    folder,
    '--targets',
    targets,
  ]);
  const { modules } = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
  // Maps of generated code would add megabytes, and each module ends in its source anyway.
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (name.endsWith('.map') || name === MANIFEST) rmSync(path);
    else if (name.endsWith('.js'))
      edit(path, (text) => LEFT_ALONE + text.replace(/^\/\/# sourceMappingURL.*\n/m, ''));
  }
  return modules;
}

/** Node takes a tenth of a second over all the kernels, so a function loads its own when it is first called. */
function lazyIndex(modules) {
  const exported = readFileSync(INDEX, 'utf8').matchAll(/^export {([^}]*)} from '\.\/(.*)';/gm);
  return [...exported].flatMap(([, names, module]) => {
    const isLazy = modules[`${module}.js`].helpers.length === 0;
    const values = names.match(/(?<!type )\b(?!type\b)\w+/g);
    return values.map((name) => {
      const value = `require('./${module}.js').${name}`;
      return `exports.${name} = ${isLazy ? `function ${name}(...args) { return ${value}(...args); }` : value};`;
    });
  });
}

/**
 * Its own package.json hides the package's, so where Superstep is linked and not copied into an app,
 * nothing here would find 'superstep' by name.
 */
function detachFromPackageName(folder) {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (name.endsWith('.d.ts')) rmSync(path);
    else if (name.endsWith('.js'))
      edit(path, (text) =>
        text.replace(
          /^((?:import .*|export .*|}) from )"superstep(\/internal)?";$/gm,
          '$1"../browser/internal.mjs";',
        ),
      );
  }
  writeFileSync(join(folder, 'index.d.ts'), "export * from '../std/index.js';\n");
}

export async function buildStd() {
  // Both builds name their modules alike, so that a helper has one digest.
  mkdirSync('dist/std-browser', { recursive: true });
  writeFileSync('dist/std-browser/package.json', '{ "type": "module", "sideEffects": false }\n');
  const [modules] = await Promise.all([
    prebuild('dist/std', 'cuda,opencl,spirv,wgsl,wasm,js,check'),
    prebuild('dist/std-browser', 'wgsl,wasm,js'),
  ]);
  detachFromPackageName('dist/std-browser');
  const head = ["'use strict';", "Object.defineProperty(exports, '__esModule', { value: true });"];
  edit('dist/std/index.js', (text) =>
    [...head, ...lazyIndex(modules), text.slice(text.lastIndexOf('//# superstepSource='))].join(
      '\n',
    ),
  );
}
