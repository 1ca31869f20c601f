// Travels to a GPU host as .gpu-host/run.mjs. It unpacks .bundle/ beside that folder, and runs the
// fixtures on several devices at once. It needs only Node, tar and xz.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, openSync, readFileSync } from 'node:fs';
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

/** Gives why the process ended, unless it passed. */
function runFixtures(device, log) {
  const file = openSync(log, 'w');
  const args = [join(root, '.bundle/fixtures.cjs'), device, '--verbose', '--filter', values.filter];
  const child = spawn(process.execPath, args, { stdio: ['ignore', file, file] });
  process.on('exit', () => child.kill('SIGKILL'));
  // A process that is stuck in a driver may outlive even SIGKILL, so its end is not awaited.
  child.unref();
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      resolve('killed at the time limit');
    }, 1000 * values.limit);
    child.on('exit', (status, signal) => {
      clearTimeout(timer);
      resolve(status === 0 ? undefined : `ended with ${signal ?? `status ${status}`}`);
    });
  });
}

async function summaryOf(device) {
  const log = join(folder, `${device.replace(/[^\w.]/g, '-')}.log`);
  const start = performance.now();
  const trouble = await runFixtures(device, log);
  const seconds = Math.round((performance.now() - start) / 1000);
  const lines = readFileSync(log, 'utf8').trim().split('\n');
  const totals = lines.findLast((line) => / passed, \d+ failed$/.test(line));
  if (!trouble) return `${totals}, in ${seconds} s`;
  process.exitCode = 1;
  const lastWords =
    lines.findLast((line) => line.startsWith('RUN ')) ??
    lines.find((line) => /^\w*Error\b/.test(line));
  return [
    `${totals ?? device}, ${trouble} after ${seconds} s. See ${log}`,
    ...lines.filter((line) => line.startsWith('FAIL ')).slice(0, SHOWN_FAILURES),
    ...(totals || !lastWords ? [] : [lastWords.replace(/^RUN/, 'It had reached')]),
  ]
    .map((line) => line.slice(0, 300))
    .join('\n  ');
}

process.on('SIGTERM', () => process.exit(143));
execFileSync('tar', ['-xJf', '.gpu-host/bundles.tar.xz'], { cwd: root, stdio: 'inherit' });
mkdirSync(folder, { recursive: true });
console.log((await Promise.all(devices.map(summaryOf))).join('\n'));
