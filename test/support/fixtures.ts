import { devices, missing, node, THOROUGH } from './machine';

/** The layers print what they find to standard output. */
const VALIDATED = {
  VK_INSTANCE_LAYERS: 'VK_LAYER_KHRONOS_validation',
  VK_LOADER_DEBUG: 'layer',
};

/** PoCL would take minutes to optimise the standard library, and the layers one to watch it. */
const FOR_STD = {
  POCL_EXTRA_BUILD_FLAGS: '-cl-opt-disable',
  SUPERSTEP_CACHE_LIMIT: '1000',
  ...(!THOROUGH && { VK_INSTANCE_LAYERS: undefined }),
};
const PARTS = [['^(?!std/|graph/operations)'], ['^(std/|graph/operations)', FOR_STD]];

/** Declares a test for each fixture on each device of a backend. A device gets its own process. */
export function testFixtures(backend) {
  const ids = devices.filter((device) => device.backend === backend).map(({ id }) => id);
  if (ids.length === 0) return test.skip(`the fixtures on ${backend}`, () => {});
  const names = JSON.parse(node(['.bundle/fixtures.cjs', '--list']).stdout);
  const validates = backend === 'vulkan' && !('validation' in missing);
  return describe.each(ids)('%s', (id) => {
    let runs;
    let stderr;
    let problems;
    let noise;
    beforeAll(() => {
      const env = { ...process.env, ...(validates && VALIDATED) };
      runs = PARTS.map(([filter, more]) =>
        node(['.bundle/fixtures.cjs', '--json', id, '--filter', filter], {
          timeout: 400_000,
          env: { ...env, ...more },
        }),
      );
      stderr = runs.map((run) => run.stderr).join('');
      const lines = runs.flatMap(({ stdout }) => stdout.split('\n')).filter(Boolean);
      const isResult = (line) => line.startsWith('{"name"');
      const results = lines.filter(isResult).map((line) => JSON.parse(line));
      noise = lines.filter((line) => !isResult(line));
      problems = new Map(results.map(({ name, problem }) => [name, problem]));
    }, 900_000);
    test.each(names)('%s', (name) =>
      expect(problems.has(name) ? problems.get(name) : stderr).toBeNull(),
    );
    test('the process exits by itself', () =>
      expect(runs.map(({ signal }) => signal)).toEqual([null, null]));
    if (!validates) return;
    test('the validation layers are loaded, and silent', () => {
      expect(stderr).toMatch(/Insert.* layer .*VK_LAYER_KHRONOS_validation/);
      expect(noise).toEqual([]);
    });
  });
}
