import { devices, node } from './machine';

/** Declares a test for each fixture on each device of a backend. A device gets its own process. */
export function testFixtures(backend) {
  const ids = devices.filter((device) => device.backend === backend).map(({ id }) => id);
  if (ids.length === 0) return test.skip(`the fixtures on ${backend}`, () => {});
  const names = JSON.parse(node(['.bundle/fixtures.cjs', '--list']).stdout);
  return describe.each(ids)('%s', (id) => {
    let run;
    let problems;
    beforeAll(() => {
      run = node(['.bundle/fixtures.cjs', '--json', id], { timeout: 900_000 });
      const results = run.stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      problems = new Map(results.map(({ name, problem }) => [name, problem]));
    }, 900_000);
    test.each(names)('%s', (name) =>
      expect(problems.has(name) ? problems.get(name) : run.stderr).toBeNull(),
    );
    test('the process exits by itself', () => expect(run.signal).toBeNull());
  });
}
