// Kernels that import, in an app that is laid out as users' are.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { app, root } from '../support/machine';
import requireOutside from '../support/outside';

const { transformSync } = requireOutside('@babel/core');
const { transpileModule } = requireOutside('typescript');

const main = (imports, value, params = '', args = '') => `import { launch } from 'superstep';
${imports}
/* @kernel */
function k(o: Float32Array${params}) { o[0] = ${value}; }
const o = new Float32Array(1);
launch(k, 1, o${args}).then(() => console.log(o[0]), (error) => console.log(error.code, error.message));`;

const printed = (files, entry = 'main.ts') => {
  const { stdout, stderr } = app(files).superstep('run', entry);
  return stderr + stdout;
};

test('tsconfig paths, through `extends` and re-exports', () => {
  const files = {
    'tsconfig.json': '{ "extends": "./config/base.json" /* a comment */, }',
    'config/base.json': '{ "compilerOptions": { "paths": { "@lib/*": ["../src/lib/*"] } } }',
    'src/lib/index.ts':
      "export * as shapes from './shapes.js'; export type { Box } from './shapes';",
    'src/lib/shapes.ts':
      'export interface Box { side: number }\n/* @device */ export const area = (box: Box) => box.side ** 2;',
    'main.ts': main(
      "import { shapes, type Box } from '@lib/index';",
      'shapes.area(all[0])',
      ', all: Box[]',
      ', [{ side: 3 }]',
    ),
  };
  expect(printed(files)).toBe('9\n');
});

const LIBRARY = `export const GAIN = 3;
const offset = () => 1;
/*! @device */ export const scaled = (x: number) => GAIN * x + offset();
/*! @device */ export function twice(x: number) { return scaled(scaled(x)); }`;

const bundled = (format) =>
  buildSync({
    stdin: { contents: LIBRARY, loader: 'ts' },
    bundle: true,
    format,
    platform: 'node',
    legalComments: 'inline',
    write: false,
  }).outputFiles[0].text;

test.each([
  ['as an ES module', { 'index.mjs': bundled('esm') }, 'index.mjs'],
  ['as CommonJS from esbuild', { 'index.js': bundled('cjs') }, 'index.js'],
  [
    'as CommonJS from tsc',
    Object.fromEntries(
      Object.entries({ 'index.js': "export * from './inner';", 'inner.js': LIBRARY }).map(
        ([name, source]) => [
          name,
          transpileModule(source, { compilerOptions: { module: 'commonjs', target: 'es2022' } })
            .outputText,
        ],
      ),
    ),
    'index.js',
  ],
])('an installed package, %s', (_, sources, entry) => {
  const files = {
    ...sources,
    'package.json': JSON.stringify({
      name: 'maths',
      exports: { types: './index.d.ts', default: `./${entry}` },
    }),
    'index.d.ts':
      "import type { i32 } from 'superstep'; export interface Item { count: i32 } export declare function twice(x: number): number;",
  };
  const installed = Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`node_modules/maths/${name}`, text]),
  );
  const source = main(
    "import { twice, type Item } from 'maths';",
    'twice(all[0].count)',
    ', all: Item[]',
    ', [{ count: 2 }]',
  );
  expect(printed({ ...installed, 'main.ts': source })).toBe('22\n');
});

test('an error in a helper names its own file', () => {
  const files = {
    'helper.ts': '/* @device */\nexport const f = () => Math.chance();',
    'main.ts': main("import { f } from './helper';", 'f()'),
  };
  expect(printed(files)).toMatch(/helper\.ts:2:24: error \[unsupported-call\][^]*Math\.chance\(\)/);
});

describe('a kernel that a cache has kept', () => {
  const SOURCES = {
    'inner.ts': 'export const SIZE = 2;\n/* @device */ export const inner = (x: number) => x + 1;',
    'outer.ts': `import { i32 as cast } from 'superstep'; import { inner, SIZE } from './inner';
const local = (x: number) => cast(x * 10);
export const unrelated = 1;
/* @device */ export const outer = (x: number) => local(inner(x)) + SIZE;`,
    'main.ts': main(
      "import { outer } from './outer'; import { five } from 'five';",
      'outer(five())',
    ),
    'node_modules/five/index.js':
      '/* @device */ function five() { return 5; }\nexports.five = five;',
  };

  /** Builds everything, then changes one file and builds only that. */
  function afterChanging(file, from, to) {
    const { cwd, node } = app(SOURCES);
    const write = (name, text) => {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    };
    const build = (name, source) => {
      const plugins = [join(root, 'dist/babel.js'), '@babel/plugin-transform-modules-commonjs'];
      const options = {
        filename: join(cwd, name),
        configFile: false,
        presets: ['@babel/preset-typescript'],
        plugins,
      };
      write(
        name.replace(/\.ts$/, '.js'),
        name.endsWith('.ts') ? transformSync(source, options).code : source,
      );
    };
    for (const [name, source] of Object.entries(SOURCES)) build(name, source);
    expect(SOURCES[file]).toContain(from);
    build(file, SOURCES[file].replace(from, to));
    const { stdout, stderr } = node('main.js');
    return stderr + stdout;
  }

  test('runs after a change that it does not depend on', () =>
    expect(afterChanging('outer.ts', 'unrelated = 1', 'unrelated = 2')).toBe('62\n'));

  test.each([
    ['the helper', 'outer.ts', '+ SIZE', '- SIZE', 'outer'],
    ['a function that it calls', 'outer.ts', '* 10', '* 11', 'outer'],
    ['what it imports from the runtime', 'outer.ts', 'i32 as', 'f32 as', 'outer'],
    [
      'its marker',
      'outer.ts',
      '/* @device */ export const outer = (x: number) => ',
      'export const outer = (x: number) => 1 + ',
      'outer',
    ],
    ["another module's helper", 'inner.ts', 'x + 1', 'x + 2', 'inner'],
    ["another module's constant", 'inner.ts', '= 2', '= 3', 'SIZE'],
    ['a package that is never built', 'node_modules/five/index.js', '5', '6', 'five'],
  ])('is refused after a change to %s', (_, file, from, to, name) => {
    expect(afterChanging(file, from, to)).toMatch(
      new RegExp(`^stale-kernel ${name} has changed since k was compiled`),
    );
  });
});
