// Looking for a WebGPU adapter, where Dawn complains of a driver: it refuses Debian's lavapipe.
import { app, node, root, testWith, VULKAN } from './support/machine';

const headless = { XDG_RUNTIME_DIR: undefined, NODEVICE_SELECT: undefined };
const env = { ...process.env, ...headless, ...VULKAN, SUPERSTEP_DISABLE: 'cuda,vulkan,opencl' };

testWith('vulkan')("is silent in every thread, and loses none of the app's output", () => {
  const { cwd } = app({
    'a.cjs': `const { isMainThread, Worker } = require('node:worker_threads');
      const probe = () => require('superstep').devices();
      if (!isMainThread) return probe();
      let [running, lines] = [3, 0];
      for (let i = 0; i < running; i++) new Worker(__filename).on('exit', () => running--);
      probe();
      const timer = setInterval(() => {
        process.stderr.write('own\\n');
        // It writes through C's stream, as Dawn does.
        process._rawDebug('own');
        lines += 2;
        if (running === 0) clearInterval(timer), console.log(lines);
      }, 2);`,
  });
  const { stdout, stderr, status } = node(['a.cjs'], { cwd, env });
  expect([status, stderr]).toEqual([0, 'own\n'.repeat(Number(stdout))]);
});

testWith('vulkan')('keeps what Dawn says for `superstep devices` and the debug log', () => {
  const raw = node(['-e', 'import("webgpu").then((m) => m.create([]).requestAdapter())'], { env });
  const [warning = 'webgpu'] = /^Warning.*/m.exec(raw.stderr) ?? [];
  const { stdout, stderr } = node([`${root}/dist/cli.js`, 'devices'], {
    env: { ...env, SUPERSTEP_DEBUG: '1' },
  });
  expect(stdout.replace(/\s+/g, ' ')).toContain(warning);
  expect(stderr).toContain(warning);
  expect(stderr).not.toMatch(/^(?!superstep: )./m);
});
