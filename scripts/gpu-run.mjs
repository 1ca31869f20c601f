// Travels to a GPU host as .gpu-host/run.mjs. It unpacks .bundle/ beside that folder, and runs the
// fixtures on several devices at once. It needs only Node, tar and xz.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const USAGE = 'Usage: node .gpu-host/run.mjs LOGS [DEVICE...] [--filter REGEXP] [--limit SECONDS]';
const BACKENDS = ['cuda', 'vulkan', 'opencl', 'webgpu'];
const MOST_DEVICES = 8;
const SHOWN_FAILURES = 5;

const root = fileURLToPath(new URL('..', import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { filter: { type: 'string', default: '' }, limit: { type: 'string', default: '420' } },
});
const [folder, ...named] = positionals;
const devices = named.length > 0 ? [...new Set(named)] : BACKENDS;
if (!folder || !(values.limit > 0) || devices.length > MOST_DEVICES) {
  console.error(`${USAGE}\nIt takes up to ${MOST_DEVICES} devices.`);
  process.exit(2);
}

// Most of the time goes to the drivers' compilers, so each core takes a share of one device's files.
const shards = Math.max(Math.floor(availableParallelism() / devices.length), 1);

/** Gives why the process ended, unless it passed. */
function runFixtures(device, shard, log) {
  const file = openSync(log, 'w');
  const options = ['--verbose', '--filter', values.filter, '--shard', `${shard}/${shards}`];
  const args = [join(root, '.bundle/fixtures.cjs'), device, ...options];
  const child = spawn(process.execPath, args, { stdio: ['ignore', file, file] });
  process.on('exit', () => child.kill('SIGKILL'));
  // A process that is stuck in a driver may outlive even SIGKILL, so its end is not awaited.
  child.unref();
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      resolve('was killed at the time limit');
    }, 1000 * values.limit);
    child.on('exit', (status, signal) => {
      clearTimeout(timer);
      resolve(status === 0 ? undefined : `ended with ${signal ?? `status ${status}`}`);
    });
  });
}

async function runShard(device, shard, log) {
  const trouble = await runFixtures(device, shard, log);
  const text = readFileSync(log, 'utf8');
  rmSync(log);
  const lines = text.trim().split('\n');
  const [, passed = 0, failed = 0] = /(\d+) passed, (\d+) failed$/m.exec(text) ?? [];
  const lastWords =
    lines.findLast((line) => line.startsWith('RUN '))?.replace(/^RUN/, 'It had reached') ??
    lines.find((line) => /^\w*Error\b/.test(line)) ??
    '';
  const problems = lines.filter((line) => line.startsWith('FAIL '));
  if (trouble && !(failed > 0)) problems.unshift(`A process ${trouble}. ${lastWords}`);
  return { text, passed: Number(passed), failed: Number(failed), problems };
}

async function summaryOf(device) {
  const log = join(folder, `${device.replace(/[^\w.]/g, '-')}.log`);
  const start = performance.now();
  const parts = await Promise.all(
    Array.from({ length: shards }, (_, i) => runShard(device, i + 1, `${log}.${i + 1}`)),
  );
  const seconds = Math.round((performance.now() - start) / 1000);
  writeFileSync(log, parts.map(({ text }) => text).join(''));
  const count = (key) => parts.reduce((sum, part) => sum + part[key], 0);
  const totals = `${device}: ${count('passed')} passed, ${count('failed')} failed, in ${seconds} s`;
  const problems = parts.flatMap((part) => part.problems);
  if (problems.length === 0) return totals;
  process.exitCode = 1;
  return [`${totals}. See ${log}`, ...problems.slice(0, SHOWN_FAILURES)]
    .map((line) => line.slice(0, 300))
    .join('\n  ');
}

process.setMaxListeners(shards * devices.length + 1);
process.on('SIGTERM', () => process.exit(143));
execFileSync('tar', ['-xJf', '.gpu-host/bundles.tar.xz'], { cwd: root, stdio: 'inherit' });
mkdirSync(folder, { recursive: true });
console.log((await Promise.all(devices.map(summaryOf))).join('\n'));
