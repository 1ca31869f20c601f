// A file does what `tsc`'s output of it does, in each tool that strips its types.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { app, OTHER_NODES, root, testThoroughly } from '../support/machine';
import { filesOf, PROJECTS, resultsOf } from '../support/tsconfigs';

const ALL = Object.keys(PROJECTS);
const PRINT = 'results().then((all) => console.log(JSON.stringify(all)));';
const printing = (names) => ({ stdout: `${JSON.stringify(resultsOf(names))}\n`, stderr: '' });
const hooked = (cwd, file, folder) =>
  spawnSync(
    folder ? join(folder, 'node') : process.execPath,
    ['--import', 'superstep/register', file],
    {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, SUPERSTEP_DEVICE: 'native' },
    },
  );

test('under the Node hook', () => {
  const { cwd } = app({ ...filesOf(ALL), 'main.ts': `import { results } from './all'; ${PRINT}` });
  expect(hooked(cwd, 'main.ts')).toMatchObject(printing(ALL));
});

test('after superstep build', () => {
  const { superstep, node } = app({
    ...filesOf(ALL),
    'package.json': '{ "type": "module" }',
    'main.js': `import { results } from './out/all.js'; ${PRINT}`,
  });
  expect(superstep('build', 'all.ts', '--out-dir', 'out', '--targets', 'js').stderr).toBe('');
  expect(node('main.js')).toMatchObject(printing(ALL));
});

test('under superstep/jest', () => {
  const { node } = app({
    ...filesOf(ALL),
    'node_modules/babel-jest/index.js': `module.exports = require(${JSON.stringify(require.resolve('babel-jest'))});`,
    'package.json': JSON.stringify({
      jest: {
        transform: { '\\.tsx?$': 'superstep/jest' },
        moduleNameMapper: { '^(\\..*)\\.js$': '$1' },
        cacheDirectory: '.jest',
      },
    }),
    'all.test.ts': `import { results } from './all';
      test('all', async () => expect(await results()).toEqual(${JSON.stringify(resultsOf(ALL))}));`,
  });
  expect(node(join(root, 'node_modules/jest/bin/jest.js')).stderr).toContain('1 passed, 1 total');
});

testThoroughly('tsc agrees', () => {
  const { node } = app({
    ...filesOf(ALL),
    'package.json': '{ "type": "module" }',
    'using/tsconfig.json': '{}',
    'main.js': `import { results } from './all.js'; ${PRINT}`,
  });
  const tsc = (...args) =>
    node(join(root, 'node_modules/typescript/bin/tsc'), '--noCheck', ...args);
  tsc('--noResolve', 'all.ts');
  for (const name of ALL) tsc('-p', name === 'referenced' ? `${name}/tsconfig.app.json` : name);
  expect(node('main.js')).toMatchObject(printing(ALL));
});

const LAUNCH = `const o = new Int32Array(1);
/* @kernel */ function k(o: Int32Array) { o[0] = twice(2); }
launch(k, 1, o).then(() => console.log(o[0]));`;
const VITE = {
  'tsconfig.json':
    '{ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "./tsconfig.app.json" }] }',
  'tsconfig.node.json':
    '{ "include": ["vite.config.ts"], "compilerOptions": { "paths": { "@/*": ["./wrong/*"] } } }',
  'tsconfig.app.json':
    '{ "include": ["src"], "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  'src/twice.ts': '/* @device */ export const twice = (x: number) => 2 * x;',
  'src/one.cts': 'export const one: number = 1;',
  'src/twice.js': 'export const twice = () => "an old output of tsc";',
  'src/main.ts': `import { launch } from 'superstep'; import { twice } from '@/twice';
    import { twice as again } from './twice.js'; import { one } from './one.cjs';
    console.log(again(one)); ${LAUNCH}`,
};

describe.each([undefined, ...OTHER_NODES])('on Node in %s', (folder) => {
  test("paths are found in Vite's layout, with no warning", () => {
    expect(hooked(app(VITE).cwd, 'src/main.ts', folder)).toMatchObject({
      stdout: '2\n4\n',
      stderr: '',
    });
  });

  test('a CommonJS project is CommonJS', () => {
    const { cwd } = app({
      'tsconfig.json': '{ "compilerOptions": { "module": "nodenext" } }',
      'data.json': '{ "size": 6 }',
      'state.ts': 'export const state = { size: 0 };',
      'late.ts': "import { state } from './state'; export const { size } = state;",
      'twice.mjs': '/* @device */ export const twice = (x) => 2 * x;',
      'main.ts': `import { launch } from 'superstep'; import { twice } from './twice.mjs';
        import path = require('node:path'); import data from './data.json'; import { state } from './state';
        state.size = data.size;
        import { size } from './late';
        import('./state.js').then((again) => {
          console.log(path.basename(__filename), require.main === module, again.state.size, size, (function (this: unknown) { return this; })());
          ${LAUNCH}
        });`,
    });
    expect(hooked(cwd, 'main.ts', folder)).toMatchObject({
      stdout: 'main.ts true 6 6 undefined\n4\n',
      stderr: '',
    });
  });
});

test('a path may lead to JSON, and with no esModuleInterop a namespace is the module itself', () => {
  const compilerOptions = {
    module: 'commonjs',
    esModuleInterop: false,
    paths: { '~size': ['./size.json'] },
  };
  const { cwd } = app({
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'size.json': '{ "size": 6 }',
    'twice.js': 'module.exports = (x) => 2 * x;',
    'main.ts':
      "import { size } from '~size'; import * as twice from './twice'; console.log(twice(size));",
  });
  expect(hooked(cwd, 'main.ts')).toMatchObject({ stdout: '12\n', stderr: '' });
});

test('a CommonJS project may still await at the top, and an error has its line', () => {
  const { cwd } = app({
    'tsconfig.json': '{ "compilerOptions": { "module": "commonjs" } }',
    'main.ts': `await 0;
      /* @kernel */ export function k(o: Int32Array) { o[0] = 1; }
      @((job: unknown) => job) class Job {}
      throw new Error('here');`,
  });
  expect(hooked(cwd, 'main.ts').stderr).toMatch(/Error: here\n.*main\.ts:4:13/);
});

describe('a tsconfig that cannot be read is named', () => {
  const MISSING = '{ "extends": "@tsconfig/absent/tsconfig.json" }';
  const fails = (text, ...args) => {
    const { status, stderr } = app({ ...VITE, 'tsconfig.app.json': text }).superstep(...args);
    expect([status, stderr]).toEqual([1, expect.not.stringMatching(/internal|\n +at /)]);
    return stderr;
  };

  test.each([['check'], ['plan'], ['emit', '--target', 'js'], ['build', '--out-dir', 'out']])(
    'by %s',
    (...args) =>
      expect(fails(MISSING, ...args, 'src/main.ts')).toMatch(
        /tsconfig\.app\.json: It extends '@tsconfig\/absent\/tsconfig\.json', which was not found/,
      ),
  );

  test.each([
    [MISSING, /It extends/],
    ['{\n"include": ["src"]\n"compilerOptions": {} }', /tsconfig\.app\.json:3 is not valid JSON/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /tsconfig\.app\.json is not UTF-8/],
    ['{ "extends": "./tsconfig.app.json" }', /Circularity/],
  ])('by run: %#', (text, message) => expect(fails(text, 'run', 'src/main.ts')).toMatch(message));
});
