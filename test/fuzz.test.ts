import { missing, node, optionsFor, THOROUGH } from './support/machine';

const scaled = (runs) => String(THOROUGH ? runs : Math.max(4, Math.ceil(runs / 12)));

const RUNS = {
  wasm: 150,
  'native:parallel': 80,
  'native:sequential': 40,
  check: 100,
  webgpu: 20,
  vulkan: 20,
  opencl: 15,
  cuda: 40,
};

/** The fixtures cover the slowest devices. */
const isWanted = ([backend]) =>
  !(backend in missing) && (THOROUGH || !/^(opencl|vulkan|native:sequential)$/.test(backend));

test.each(Object.entries(RUNS).filter(isWanted))(
  'generated kernels agree with JavaScript on %s',
  (backend, runs) => {
    const { stdout, stderr } = node(
      [...optionsFor(backend), '.bundle/fuzz.cjs', backend, '--runs', scaled(runs)],
      {
        timeout: 300_000,
      },
    );
    expect(stdout + stderr).toMatch(/: [1-9]\d* programs agreed, 0 mismatches/);
  },
  300_000,
);

const WIDENING = ['webgpu', 'cuda', ...(THOROUGH ? ['opencl', 'vulkan'] : [])];

test.each(WIDENING.filter((backend) => !(backend in missing)))(
  'widened loops agree with JavaScript on %s',
  (backend) => {
    const options = ['--profile', 'packets', '--runs', backend === 'cuda' ? '40' : '5'];
    const { stdout, stderr } = node([
      ...optionsFor(backend),
      '.bundle/fuzz.cjs',
      backend,
      ...options,
    ]);
    expect(stdout + stderr).toMatch(/: \d+ programs agreed, 0 mismatches/);
    expect(Number(/(\d+)% of launches had widened/.exec(stdout)[1])).toBeGreaterThan(30);
  },
  300_000,
);

/** A device gets seeds of its own. Software compiles a tile in seconds. */
const SCHEDULE_RUNS = [
  ['wasm', 1, 400],
  ['vulkan', 1, 96],
  ['webgpu', 14, 32],
  ['opencl', 2001, 48],
  ['cuda', 1, 200],
];

test.each(
  SCHEDULE_RUNS.filter(
    ([backend]) => !(backend in missing) && (THOROUGH || !/opencl|webgpu/.test(backend)),
  ),
)(
  'every schedule agrees with JavaScript on %s',
  (backend, seed, runs) => {
    const options = ['--seed', String(seed), '--runs', scaled(runs), '--launches', '3'];
    const { stdout, stderr } = node(['.bundle/fuzz-schedules.cjs', backend, ...options], {
      timeout: 600_000,
    });
    expect(stdout + stderr).toMatch(
      / launches: (?!no schedule)[^]*: [1-9]\d* programs agreed, 0 mismatches\n$/,
    );
  },
  600_000,
);

test('damaged kernels compile or get a diagnostic', () => {
  const { stdout, stderr } = node(['.bundle/mutate.cjs', '--runs', THOROUGH ? '600' : '150'], {
    timeout: 200_000,
  });
  expect(stdout + stderr).toMatch(/^\d{2,} compiled, .* \d{2,} refused, 0 crashed\n$/);
}, 200_000);

const LOOP_RUNS = { wasm: 80, native: 20, opencl: 10, cuda: 40 };

test.each(Object.entries(LOOP_RUNS).filter(isWanted))(
  'generated loops agree with the originals on %s',
  (backend, runs) => {
    const { stdout, stderr } = node(['.bundle/fuzz-loops.cjs', backend, '--runs', scaled(runs)], {
      timeout: 300_000,
    });
    expect(stdout + stderr).toMatch(
      /: \d+ programs agreed, of which [1-9]\d* were offloaded; 0 mismatches\n$/,
    );
  },
  300_000,
);

const GRAPH_RUNS = [
  ['graphs', 'wasm', 60],
  ['graphs', 'check', 25],
  ['gradients', 'wasm', 20],
  ['gradients', 'check', 10],
  ['readers', 'wasm', 600],
  ['graphs', 'cuda', 30],
  ['gradients', 'cuda', 30],
];

test.each(GRAPH_RUNS.filter(([, backend]) => !(backend in missing)))(
  'generated cases for %s pass on %s',
  (kind, backend, runs) => {
    const { stdout, stderr } = node(
      ['.bundle/fuzz-graphs.cjs', kind, backend, '--runs', scaled(runs)],
      { timeout: 300_000 },
    );
    expect(stdout + stderr).toMatch(/^\S+: [1-9]\d* passed, 0 failed\n$/);
  },
  300_000,
);
