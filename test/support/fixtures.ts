import { spawnSync } from 'node:child_process';
import {
  bundled,
  DENO,
  devices,
  missing,
  node,
  optionsFor,
  THOROUGH,
  TOOLS,
  VULKAN,
} from './machine';
import once from './once';

/** The layers print what they find to standard output. */
const VALIDATED = {
  VK_INSTANCE_LAYERS: 'VK_LAYER_KHRONOS_validation',
  VK_LOADER_DEBUG: 'layer',
};

/** PoCL would take minutes to optimise all kernels, and the layers one to watch the standard library. */
const FOR_STD = {
  POCL_EXTRA_BUILD_FLAGS: '-cl-opt-disable',
  SUPERSTEP_CACHE_LIMIT: '1000',
  ...(!THOROUGH && { VK_INSTANCE_LAYERS: undefined }),
};
const STD = 'std/|graph/operations';
const PARTS = [
  [`^(?!${STD}|numbers/)`, !THOROUGH && { POCL_EXTRA_BUILD_FLAGS: '-cl-opt-disable' }],
  [`^(${STD})`, FOR_STD],
  // An optimiser is what could change these.
  ['^numbers/'],
];

const timeout = 800_000;

/** Declares a test for each fixture. `run` gives a list of finished processes, which share the fixtures. */
function testResults(run, filter = '') {
  const names = once(TOOLS, 'names', () =>
    JSON.parse(node(['.bundle/fixtures.cjs', '--list']).stdout),
  );
  const output = {};
  let [runs, problems] = [];
  beforeAll(() => {
    runs = run();
    const lines = runs.flatMap(({ stdout }) => stdout.split('\n')).filter(Boolean);
    const isResult = (line) => line.startsWith('{"name"');
    const results = lines.filter(isResult).map((line) => JSON.parse(line));
    problems = new Map(results.map(({ name, problem }) => [name, problem]));
    output.stderr = runs.map(({ stderr }) => stderr).join('');
    output.noise = lines.filter((line) => !isResult(line));
  }, 2 * timeout);
  test.each(names.filter((name) => name.match(filter)))('%s', (name) =>
    expect(problems.has(name) ? problems.get(name) : output.stderr).toBeNull(),
  );
  test('the process exits by itself', () =>
    expect(runs.map(({ signal }) => signal).filter(Boolean)).toEqual([]));
  return output;
}

/** On each device of a backend. A device gets its own process. */
export function testFixtures(backend) {
  const ids = devices.filter((device) => device.backend === backend).map(({ id }) => id);
  if (ids.length === 0) return test.skip(`the fixtures on ${backend}`, () => {});
  const validates = backend === 'vulkan' && !('validation' in missing);
  return describe.each(ids)('%s', (id) => {
    const isEmulated =
      /^(opencl|vulkan|webgpu)$/.test(backend) &&
      /cpu|software/.test(devices.find((device) => device.id === id).kind);
    const env = {
      ...process.env,
      ...(validates && VALIDATED),
      ...(isEmulated &&
        !THOROUGH && { SUPERSTEP_TEST_FEW_TYPES: backend === 'opencl' ? '1' : 'narrow' }),
    };
    const output = testResults(() =>
      PARTS.map(([filter, more]) =>
        node([...optionsFor(id), '.bundle/fixtures.cjs', '--json', id, '--filter', filter], {
          timeout,
          env: { ...env, ...more },
        }),
      ),
    );
    if (!validates) return;
    test('the validation layers are loaded, and silent', () => {
      expect(output.stderr).toMatch(/Insert.* layer .*VK_LAYER_KHRONOS_validation/);
      expect(output.noise).toEqual([]);
    });
  });
}

/** Those with the most kinds of WGSL. Doubles in software take lavapipe minutes, so one case stands for them. */
const FOR_DENO =
  '^((blocks|classes|control|functions|records|threads)/|schedules/(gather|spread)|numbers/double-math: waves)';

/** Deno's WebGPU is Firefox's too: naga and wgpu, where Node has Tint and Dawn. */
export function testFixturesInDeno() {
  if ('deno' in missing) return test.skip('the fixtures in Deno', () => {});
  const flags = ['--allow-all', '--unstable-webgpu', '--no-config', '--no-lock', '--no-code-cache'];
  const env = {
    ...process.env,
    ...VULKAN,
    SUPERSTEP_DISABLE: 'cuda,vulkan,opencl',
    DENO_NO_UPDATE_CHECK: '1',
  };
  const options = { env, timeout, killSignal: 'SIGKILL', encoding: 'utf8', maxBuffer: 2 ** 28 };
  const filter = THOROUGH ? '' : FOR_DENO;
  const args = ['--json', 'webgpu', '--filter', filter];
  return testResults(
    () => [spawnSync(DENO, ['run', ...flags, bundled('fixtures'), ...args], options)],
    filter,
  );
}

const WITH_64_BITS =
  '^(numbers/(rounding|bigints)|loops/awaiting)|strict |8 bytes|64-bit|(on|shared) (doubles|bigints)|packets: doubles|double-math: waves';

/** With the code for a driver that has no doubles or 64-bit integers. */
export function testFixturesInSoftware(backend) {
  const device = devices.find((one) => one.backend === backend);
  if (!device) return test.skip(`the fixtures in software on ${backend}`, () => {});
  const validates = backend === 'vulkan' && !('validation' in missing);
  const env = {
    ...process.env,
    POCL_EXTRA_BUILD_FLAGS: '-cl-opt-disable',
    ...(validates && VALIDATED),
  };
  const args = ['--json', device.id, '--without', 'f64,i64,strict', '--filter', WITH_64_BITS];
  return describe(`${device.id}, in software`, () => {
    const output = testResults(
      () => [node(['.bundle/fixtures.cjs', ...args], { timeout, env })],
      WITH_64_BITS,
    );
    test('nothing else is printed', () => expect(output.noise).toEqual([]));
  });
}
