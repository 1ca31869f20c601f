// Installs the peers of package.json, unless they are there. If it cannot, the benchmarks skip them.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('.', import.meta.url));

function manifestIn(...folder) {
  const path = join(cwd, ...folder, 'package.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
}

const isInstalled = ([name, version]) => manifestIn('node_modules', name).version === version;

if (!Object.entries(manifestIn().dependencies).every(isInstalled)) {
  console.error('Installing the peers...');
  // GPU.js's optional `gl` needs a C++ build.
  const { status } = spawnSync(
    'npm install --prefix . --ignore-scripts --omit=optional --no-package-lock --no-audit --no-fund --fetch-retries=0 --loglevel=error',
    { cwd, shell: true, stdio: ['ignore', 2, 2], timeout: 120_000 },
  );
  if (status !== 0) console.error('The peers could not be installed, and will be skipped.');
}
