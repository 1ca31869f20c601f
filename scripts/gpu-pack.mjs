// Packs the bundled programs, and the script that runs them, into .gpu-host/. Its options are bundle.mjs's.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const ARCHIVE = '.gpu-host/bundles.tar.xz';
const run = (command, args, env) =>
  execFileSync(command, args, { stdio: 'inherit', env: { ...process.env, ...env } });

// Nothing stale may travel.
for (const folder of ['.bundle', '.gpu-host']) rmSync(folder, { recursive: true, force: true });
run(process.execPath, ['scripts/bundle.mjs', ...process.argv.slice(2)]);
mkdirSync('.gpu-host');
const programs = readdirSync('.bundle').map((name) => `.bundle/${name}`);
// The programs repeat each other, which only a dictionary of their size can see.
run('tar', ['-cJf', ARCHIVE, ...programs], { XZ_OPT: '--lzma2=preset=2,dict=192MiB' });
copyFileSync('scripts/gpu-run.mjs', '.gpu-host/run.mjs');
console.log(`.gpu-host has ${(statSync(ARCHIVE).size / 2 ** 20).toFixed(1)} MiB. On the host:
  node .gpu-host/run.mjs LOGS [DEVICE...]`);
