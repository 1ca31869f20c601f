import { devices, missing, node } from './machine';

/** The layers print what they find to standard output. */
const VALIDATED = {
  VK_INSTANCE_LAYERS: 'VK_LAYER_KHRONOS_validation',
  VK_LOADER_DEBUG: 'layer',
};

/** Declares a test for each fixture on each device of a backend. A device gets its own process. */
export function testFixtures(backend) {
  const ids = devices.filter((device) => device.backend === backend).map(({ id }) => id);
  if (ids.length === 0) return test.skip(`the fixtures on ${backend}`, () => {});
  const names = JSON.parse(node(['.bundle/fixtures.cjs', '--list']).stdout);
  const validates = backend === 'vulkan' && !('validation' in missing);
  return describe.each(ids)('%s', (id) => {
    let run;
    let problems;
    let noise;
    beforeAll(() => {
      const env = { ...process.env, ...(validates && VALIDATED) };
      run = node(['.bundle/fixtures.cjs', '--json', id], { timeout: 900_000, env });
      const lines = run.stdout.split('\n').filter(Boolean);
      const isResult = (line) => line.startsWith('{"name"');
      const results = lines.filter(isResult).map((line) => JSON.parse(line));
      noise = lines.filter((line) => !isResult(line));
      problems = new Map(results.map(({ name, problem }) => [name, problem]));
    }, 900_000);
    test.each(names)('%s', (name) =>
      expect(problems.has(name) ? problems.get(name) : run.stderr).toBeNull(),
    );
    test('the process exits by itself', () => expect(run.signal).toBeNull());
    if (!validates) return;
    test('the validation layers are loaded, and silent', () => {
      expect(run.stderr).toMatch(/Insert.* layer .*VK_LAYER_KHRONOS_validation/);
      expect(noise).toEqual([]);
    });
  });
}
