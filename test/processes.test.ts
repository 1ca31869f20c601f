// What shows only in a process of its own: collection, growth, workers and a lost device.
import { devices, node, testWith, THOROUGH } from './support/machine';

const run = (...args) =>
  node(['--expose-gc', '.bundle/processes.cjs', ...args], { timeout: 280_000 });
const passes = { status: 0, stdout: '"ok"\n' };

describe.each(devices.filter(({ id }) => id !== 'check'))('$id', ({ id, kind }) => {
  test('a forgotten Vector is freed', () => expect(run('collection', id)).toMatchObject(passes));

  test('the runtime works in workers', () => expect(run('workers', id)).toMatchObject(passes));

  // So many would take a software driver a minute.
  const launches = kind === 'software' ? '50000' : THOROUGH ? '1000000' : '400000';
  if (!THOROUGH && /^(webgpu|native|opencl)/.test(id) && kind !== 'discrete') return;
  test(`${launches} launches of changing sizes leave memory flat`, () => {
    const { status, stderr } = run('flat', id, launches);
    expect(status && stderr).toBe(0);
  }, 300_000);
});

describe.each(['wasm', 'native:parallel'])('the pool of %s', (id) => {
  test.each([
    ['a long thread lets the event loop turn', 'turns'],
    ['workers start only for long work, as many as are configured', 'threads'],
    ['a worker that dies rejects the launch, and is replaced', 'death'],
    ['the queue can block', 'blocking'],
    ['freed memory is given back or reused', 'freed'],
    ['forgotten Vectors, and lent ones, do not pile up', 'forgotten'],
  ])('%s', (_, name) => expect(run(name, id)).toMatchObject(passes));
});

test('a forgotten Vector makes way when memory runs out', () =>
  expect(run('crowded', 'wasm')).toMatchObject(passes));

test('work that outgrows Wasm goes to native, unless wasm is named', () =>
  expect(run('outgrown', 'wasm')).toMatchObject(passes));

for (const backend of ['webgpu', 'cuda']) {
  testWith(backend)(`a lost ${backend} device rejects all pending work`, () =>
    expect(run('loss', backend)).toMatchObject(passes),
  );
}

for (const backend of ['cuda', 'vulkan', 'opencl']) {
  testWith(backend)(`a worker's end frees all that it held of ${backend}, however it ends`, () =>
    expect(run('ended', backend)).toMatchObject({ status: 0, stderr: '' }),
  );
  testWith(backend)(`forgotten pinned arrays of ${backend} do not pile up`, () =>
    expect(run('pinned', backend)).toMatchObject(passes),
  );
  testWith(backend)(`signals reach the app's listeners after ${backend} has compiled`, () =>
    expect(run('listeners', backend)).toMatchObject(passes),
  );
}

for (const backend of ['cuda', 'vulkan', 'opencl', 'webgpu']) {
  testWith(backend)(`a long launch on ${backend} goes in parts, and an abort spares the rest`, () =>
    expect(run('long', backend, '300000', '50')).toMatchObject({ status: 0, stderr: '' }),
  );
}

testWith('nvrtc')('NVRTC swallows no signal', () =>
  expect(run('nvrtc', 'native')).toMatchObject({ signal: 'SIGTERM', stdout: '', stderr: '' }),
);

testWith('nvrtc')('an exit during a compilation runs the listeners, and keeps its code', () =>
  expect(run('exit', 'native')).toMatchObject({ status: 7, stdout: 'saved 7' }),
);

testWith('vulkan')('thousands of Vectors share a few allocations on Vulkan', () =>
  expect(run('many', 'vulkan')).toMatchObject({ status: 0, stderr: '' }),
);

testWith('vulkan')("host memory takes what Vulkan's local heap cannot", () =>
  expect(run('overflow', 'vulkan')).toMatchObject(passes),
);
