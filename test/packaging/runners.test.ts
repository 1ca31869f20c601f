// Kernels under Jest and Vitest, with coverage.
import { project, shaded } from '../support/apps';
import { THOROUGH } from '../support/machine';

const spec = (head = '') => `${head}
import { run } from './src/run';
test('shades', async () => expect(await run()).toBe(process.env.EXPECTED));`;

const jestWith = (transformer, files) =>
  project({
    'package.json': JSON.stringify({
      jest: {
        transform: { '\\.ts$': transformer },
        moduleNameMapper: { '^(\\..*)\\.js$': '$1' },
        cacheDirectory: '.jest',
        collectCoverageFrom: ['src/*'],
      },
    }),
    'run.test.ts': spec(),
    ...files,
  });

test('superstep/jest compiles a kernel again when its helper changes', () => {
  const app = jestWith('superstep/jest');
  expect(app.sh('jest --coverage', { EXPECTED: shaded() })).toMatch(/kernels\.ts +\| +\d/);
  app.edit('src/curve.ts', '= 3', '= 5');
  expect(app.sh('jest --coverage', { EXPECTED: shaded(5) })).toContain('1 passed');
});

test('superstep/jest takes options, and hoists mocks', () => {
  const app = jestWith(['superstep/jest', { targets: ['wgsl'] }], {
    'mock.test.ts': `import { run } from './src/run';
      jest.mock('./src/run', () => ({ run: () => 'mocked' }));
      test('mocks', () => expect(run()).toBe('mocked'));`,
  });
  expect(app.sh('jest mock')).toContain('1 passed');
  expect(app.run('jest run').output).toContain('built without the target "js"');
});

test('@swc/jest runs the plugin, and a stale kernel is reported', () => {
  const jsc = {
    parser: { syntax: 'typescript' },
    experimental: { plugins: [['superstep/swc', {}]] },
  };
  const app = jestWith(['@swc/jest', { jsc }]);
  expect(app.sh('jest --coverage', { EXPECTED: shaded() })).toContain('1 passed');
  app.edit('src/curve.ts', '= 3', '= 5');
  expect(app.run('jest --coverage', { EXPECTED: shaded(5) }).output).toContain(
    'curve has changed since shade was compiled',
  );
});

test.each(['istanbul', ...(THOROUGH ? ['v8'] : [])])('Vitest, with coverage by %s', (provider) => {
  const app = project({ 'run.test.ts': spec("import { expect, test } from 'vitest';") });
  app.edit('vite.config.js', 'ssr: { noExternal: true },', '');
  const output = app.sh(`vitest run --coverage --coverage.provider=${provider}`, {
    EXPECTED: shaded(),
  });
  expect(output).toMatch(/1 passed[^]*kernels\.ts +\| +\d/);
});
