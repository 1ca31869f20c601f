// A program under `superstep run` gets each signal once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { app, root } from '../../../test/support/machine';

/** It leads a process group, as a terminal's job does. */
function start(source, ...options) {
  const parent = spawn(process.execPath, [join(root, 'dist/cli.js'), 'run', ...options, 'app.js'], {
    cwd: app({ 'app.js': `${source}; console.log('ready'); setTimeout(() => {}, 30_000);` }).cwd,
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const lines = createInterface({ input: parent.stdout })[Symbol.asyncIterator]();
  return {
    pid: parent.pid,
    next: async () => (await lines.next()).value,
    exit: once(parent, 'exit'),
  };
}

test('whether it is sent to the group or to the parent alone', async () => {
  const { pid, next, exit } = start(`
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR2']) process.on(signal, () => console.log(signal));
    process.on('SIGQUIT', () => process.exit(7))`);
  expect(await next()).toBe('ready');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.kill(-pid, signal);
    expect(await next()).toBe(signal);
    // A second copy would come before this one.
    process.kill(pid, 'SIGUSR2');
    expect(await next()).toBe('SIGUSR2');
    process.kill(pid, signal);
    expect(await next()).toBe(signal);
  }
  process.kill(pid, 'SIGQUIT');
  expect([await next(), await exit]).toEqual([undefined, [7, null]]);
});

test.each([
  ['SIGINT', -1, []],
  ['SIGTERM', 1, ['--profile']],
])('%s, unhandled, ends both', async (signal, sign, options) => {
  const { pid, next, exit } = start('', ...options);
  await next();
  process.kill(sign * pid, signal);
  expect([await next(), await exit]).toEqual([undefined, [null, signal]]);
});
