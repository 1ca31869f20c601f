// Prebuilds superstep/std with the command that users' libraries are built with.
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

async function prebuild(folder, targets) {
  const options = ['--out-dir', folder, '--targets', targets];
  await run(process.execPath, ['dist/cli.js', 'build', 'packages/std/src/index.ts', ...options]);
  // Maps of generated code would add a megabyte, and each module ends in its source anyway.
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (/\.map$|manifest/.test(name)) rmSync(path);
    else
      writeFileSync(path, readFileSync(path, 'utf8').replace(/^\/\/# sourceMappingURL.*\n/m, ''));
  }
}

export async function buildStd() {
  // Both builds name their modules alike, so that a helper has one digest.
  mkdirSync('dist/std-browser', { recursive: true });
  writeFileSync('dist/std-browser/package.json', '{ "type": "module", "sideEffects": false }\n');
  await Promise.all([
    prebuild('dist/std', 'cuda,opencl,spirv,wgsl,js,check'),
    prebuild('dist/std-browser', 'wgsl,js'),
  ]);
}
