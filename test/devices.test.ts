// Choosing devices, backends from outside, settings, and `run --profile`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, node, root, testWith, THOROUGH } from './support/machine';

const [, sample] = /^```js\n([^]*?)^```/m.exec(
  readFileSync(join(root, 'docs/backends.md'), 'utf8'),
);
const TOY = sample
  .replace(/^import.*/, '')
  .replace(/registerBackend\(backend\)[^]*/, 'export { adapter };');

const HEAD = `import { configure, devices, getDevice, globalIdx, launch, registerBackend, stats, Vector } from 'superstep';
  import { adapter } from './toy.mjs';
  /* @kernel */
  function mark(x: Int32Array) { x[globalIdx.x] = 7; }
  const add = (name, device, more) => registerBackend({
    name, probe: async () => [{ ...adapter, device: { ...adapter.device, id: name, backend: name, ...device }, ...more }],
  });`;

function run(code, variables = {}, ...options) {
  const { cwd } = app({ 'toy.mjs': TOY, 'a.mts': HEAD + code });
  const env = { ...process.env, SUPERSTEP_DISABLE: 'cuda,vulkan,opencl,webgpu', ...variables };
  return { cwd, ...node([join(root, 'dist/cli.js'), 'run', ...options, 'a.mts'], { cwd, env }) };
}

test('the backend of the manual passes the conformance fixtures', () => {
  const backend = join(app({ 'toy.mjs': TOY }).cwd, 'toy.mjs');
  expect(
    node([
      '.bundle/fixtures.cjs',
      '--backend',
      backend,
      '--filter',
      THOROUGH ? '' : '^(launch|runtime|blocks|records)/|^std/(calls|sort)',
    ]).stdout,
  ).toMatch(/^toy:0 \(A toy\): \d{3} passed, 0 failed\n$/);
});

test('one card keeps the order of its backends, whatever memory each reports', () => {
  const { stdout } = run(`
    add('first', { kind: 'discrete', name: 'by one name', memory: 100 }, { card: 'c' });
    add('second', { kind: 'discrete', name: 'by another', memory: 110 }, { card: 'c' });
    add('small', { kind: 'discrete', name: 'small', memory: 105 });
    add('inside', { kind: 'integrated', name: 'inside', memory: 999 });
    add('large', { kind: 'discrete', name: 'large', memory: 120 });
    console.log((await devices()).map(({ id }) => id).join());`);
  expect(stdout).toBe(
    'large,first,second,small,inside,wasm,native:parallel,native:sequential,check\n',
  );
});

testWith('opencl')("on a Mac, OpenCL's GPUs come after the others", () => {
  const { stdout } = run(
    `import { adapterOf } from 'superstep/internal';
    const opencl = await adapterOf('opencl');
    Object.assign(opencl.device, { kind: 'discrete', memory: 999 });
    add('metal', { kind: 'integrated', name: 'metal', memory: 0 });
    for (const value of ['linux', 'darwin']) {
      Object.defineProperty(process, 'platform', { value });
      console.log((await getDevice()).backend, (await devices()).slice(0, 3).map((one) => one.backend).join());
    }`,
    { SUPERSTEP_DISABLE: 'cuda,vulkan,webgpu' },
  );
  expect(stdout).toMatch(/^opencl opencl,.*\nmetal metal,opencl,/);
});

test('broken and disabled backends stop no other, and the log says what was chosen', () => {
  const { stdout, stderr } = run(
    `registerBackend({ name: 'throws', probe() { throw new Error('no card'); } });
    registerBackend({ name: 'nonsense', probe: async () => [{}] });
    add('stuck', { kind: 'discrete', name: 'a', memory: 9 }, { open: () => Promise.reject(new Error('in use')) });
    add('off', { kind: 'discrete', name: 'b', memory: 8 });
    add('good', { kind: 'discrete', name: 'c', memory: 7 });
    configure({ disable: ['off', 'cuda', 'webgpu'] });
    const v = new Vector(Int32Array, 1);
    await launch(mark, 1, v);
    console.log(v.device.id, (await v.read())[0], await getDevice('off').catch((error) => error.message));
    configure({ disable: ['off', 'good', 'cuda', 'webgpu'] });
    await launch(mark, 1, v);
    console.log(v.device.id);`,
    { SUPERSTEP_DEBUG: '1', SUPERSTEP_VULKAN: process.execPath, SUPERSTEP_OPENCL: 'libm.so.6' },
  );
  expect(stdout).toMatch(/^good 7 .*It is disabled.*\nwasm\n$/);
  for (const line of [
    'throws is unavailable. no card',
    'nonsense is unavailable. Its probe must give',
    'vulkan is unavailable',
    'opencl is unavailable',
    'mark passes over stuck. The device "stuck" could not be opened. in use',
    'mark runs on good, the best device',
  ])
    expect(stderr).toContain(`superstep: ${line}`);
});

test('a full device empties its pool and tries again, and then rejects with the sizes', () => {
  const { stdout } = run(`
    let used = 0;
    const open = async () => ({
      ...(await adapter.open()),
      allocate(bytes) {
        if (used + bytes > 1e6) throw new RangeError('full');
        used += bytes;
        return new Uint8Array(bytes);
      },
      free: (buffer) => void (used -= buffer.length),
    });
    add('small', { kind: 'discrete', memory: 1e6 }, { open });
    configure({ poolLimit: 1e6 });
    const [first, second, third] = [150_000, 200_000, 100_000].map((n) => new Vector(Int32Array, n));
    void launch(mark, 1, first);
    first.dispose();
    await launch(mark, 1, second);
    console.log(stats().pooledBytes, await launch(mark, 1, third).catch((e) => e.code + e.message));
    second.dispose();
    /* @kernel */
    function both(x: Int32Array, y: Int32Array) { y[0] += x[0]; }
    const burst = Array.from({ length: 12 }, (_, i) => [0, 1].map(() => new Int32Array(70_000).fill(i)));
    await Promise.all(burst.map(([x, y]) => launch(both, 1, x, y)));
    console.log(burst.every(([, y], i) => y[0] === 2 * i));`);
  expect(stdout).toMatch(
    /^0 out-of-memory"small" has no room for 400000 bytes.* 800000 of its 1000000 .*\ntrue\n$/,
  );
});

test('a driver that is lost fails its launch, with any kind of error', () => {
  const { stdout } = run(`
    const open = async () => {
      const driver = await adapter.open();
      const queue = { ...driver.createQueue(), fence: () => Promise.reject((driver.lost = new Error('gone'))) };
      return Object.assign(driver, { createQueue: () => queue });
    };
    add('frail', { kind: 'discrete' }, { open });
    console.log(await launch(mark, 1, new Vector(Int32Array, 1)).catch((e) => e.code + ' ' + e.message));
    console.log((await getDevice()).id);`);
  expect(stdout).toBe('device-error gone\nwasm\n');
});

test.each([
  [
    { SUPERSTEP_POOL_LIMIT: 'lots' },
    '',
    'SUPERSTEP_POOL_LIMIT must be a whole number of bytes, but is "lots". It may end in K',
  ],
  [{ SUPERSTEP_RING_SIZE: '0' }, '', 'SUPERSTEP_RING_SIZE must be a whole number from 1 to 64'],
  [
    {},
    'configure({ cacheLimit: 1.5 });',
    'cacheLimit must be a whole number from 0 up, but is 1.5',
  ],
  [{}, 'configure({ disable: "cuda" });', 'disable must be a list of names'],
  [{ SUPERSTEP_DISABLE: 'vulcan webgpu' }, '', '"vulcan" cannot be disabled. The backends are'],
  [
    {},
    'const stream = (await getDevice()).stream(); configure({ disable: ["wasm"] }); await launch(mark, { threads: 1, stream }, new Int32Array(1));',
    'It is disabled',
  ],
  [{}, 'add("native");', 'The backend name "native" is taken'],
  [
    { SUPERSTEP_DISABLE: 'cuda vulkan opencl webgpu wasm native' },
    '',
    'Every device that could run mark is disabled',
  ],
])('%j %s is refused', (variables, code, message) => {
  expect(run(`${code} await launch(mark, 1, new Int32Array(1));`, variables).stderr).toContain(
    message,
  );
});

test('run --profile covers child processes, and a program that is killed', () => {
  const { cwd, stderr, status } = run(
    `import { execFileSync } from 'node:child_process';
    await launch(mark, { threads: 1000, device: 'check' }, new Int32Array(250_000));
    if (!process.argv[2]) {
      execFileSync(process.execPath, [...process.execArgv, 'a.mts', 'child']);
      process.kill(process.pid, 'SIGKILL');
    }`,
    {},
    '--profile',
  );
  expect(status).toBe(128 + 9);
  expect(stderr).toMatch(/^mark +check +2 [^]*^upload +check +2 +\S+ +2\.000 /m);
  const { traceEvents, otherData } = JSON.parse(
    readFileSync(join(cwd, 'superstep-trace.json'), 'utf8'),
  );
  expect(otherData).toEqual({ superstepProfile: 1 });
  expect(traceEvents.filter(({ cat }) => cat === 'kernel').map(({ pid }) => pid)).toEqual([1, 2]);
});
