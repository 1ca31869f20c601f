// Installs the dependencies and builds dist/, each only if it is out of date. It needs only Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function lastChange(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.mtimeMs;
  const entries = readdirSync(path).filter((name) => name !== 'node_modules' && name !== 'test');
  return Math.max(stats.mtimeMs, ...entries.map((name) => lastChange(join(path, name))));
}

function refresh(stamp, inputs, doing, command) {
  if (existsSync(stamp) && inputs.every((input) => lastChange(input) <= statSync(stamp).mtimeMs))
    return;
  console.error(`${doing}...`);
  // CI=true lets pnpm replace a node_modules that npm made without asking.
  const { status } = spawnSync(command, {
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, CI: 'true' },
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, '');
}

// npm runs `prepare` twice for a git dependency, with the dependencies in place.
const installed = process.argv.includes('--installed');
if (!installed)
  refresh(
    'node_modules/.installed',
    ['pnpm-lock.yaml'],
    'Installing dependencies',
    'npx --yes pnpm@10 install --frozen-lockfile --ignore-scripts --prod=false --reporter=append-only --loglevel=warn',
  );
refresh(
  'dist/.built',
  [
    installed ? 'pnpm-lock.yaml' : 'node_modules/.installed',
    'package.json',
    // Whole folders, so that no new file can be missed.
    ...readdirSync('.').filter((name) => name.startsWith('tsconfig')),
    'scripts',
    'runtime',
    'babel-plugin-kernel',
    'swc-plugin-kernel',
    'packages',
  ],
  'Building',
  `"${process.execPath}" scripts/build.mjs`,
);
