// `superstep build`, and the apps that use what it writes.
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { project, shaded } from '../support/apps';
import { bundled, root, testThoroughly, testWith, THOROUGH } from '../support/machine';

const SOURCES = {
  'lib/package.json':
    '{ "name": "lib", "type": "module", "sideEffects": false, "exports": "./dist/index.js" }',
  'lib/tsconfig.json':
    '{ "compilerOptions": { "lib": ["es2022"], "paths": { "#/*": ["./src/*"] } } }',
  'lib/src/types.ts': `import type { i32 } from 'superstep';
    export interface Span { from: i32; to: i32 }
    export enum Side { Low = 2, High = 7 }`,
  'lib/src/index.ts': `import { blockDim, blockIdx, globalIdx, shared, superstep, threadIdx, type i32 } from 'superstep';
    import { Side, type Span } from '#/types';
    export { shade, neverLaunched } from '../../src/kernels';
    export { Side, type Span };

    /** @device */
    export function half(span: Span, side: Side): i32 {
      return Math.trunc((span.to - span.from) / 2) * side;
    }

    /* @kernel */
    export function sums(x: Int32Array, out: Int32Array) {
      const tile = shared(Int32Array, blockDim.x);
      superstep(() => { tile[threadIdx.x] = half({ from: 0, to: x[globalIdx.x] }, Side.Low); });
      if (threadIdx.x === 0) for (let i = 0; i < blockDim.x; i++) out[blockIdx.x] += tile[i];
    }`,
  'use.js': `import { launch } from 'superstep';
    import { shade, sums } from 'lib';
    const [y, out] = [new Int32Array(4), new Int32Array(2)];
    await launch(shade, 4, Int32Array.of(1, 20, -7, 70001), y);
    await launch(sums, { threads: 8, block: Number(process.argv[2] ?? 4) }, Int32Array.of(1, 2, 3, 4, 5, 6, 7, 8), out);
    console.log(y.join(), out.join());`,
  'own.ts': `import { launch } from 'superstep';
    import { half, Side, type Span } from 'lib';
    /* @kernel */
    function own(span: Span, out: Int32Array) { out[0] = half(span, Side.High); }
    const out = new Int32Array(1);
    await launch(own, 1, { from: 1, to: 2 ** 24 + 7 }, out);
    console.log(out[0], half({ from: 0, to: 5 }, Side.Low));`,
};
const USED = `${shaded()} ${0 + 2 + 2 + 4},${4 + 6 + 6 + 8}\n`;
const OWN = `${(2 ** 23 + 3) * 7} 4\n`;
const LIB = 'node_modules/lib/dist';

/** The folder in which the library was built, by the options of that build. */
const builtIn = new Map();

/** An app with the built library installed, and none of its sources. */
function withLibrary(options = '') {
  const app = project(SOURCES);
  if (!builtIn.has(options)) {
    app.sh(`superstep build lib/src/index.ts --out-dir lib/dist ${options}`);
    builtIn.set(options, app.cwd);
  }
  for (const path of ['dist', 'package.json'])
    cpSync(join(builtIn.get(options), 'lib', path), join(app.cwd, 'node_modules/lib', path), {
      recursive: true,
    });
  return app;
}

test('a library works with no plugin, and lends its helpers to an app that has one', () => {
  const app = withLibrary();
  expect(readdirSync(join(app.cwd, LIB))).toEqual(
    expect.arrayContaining(['index.js', 'index.d.ts', 'index.js.map', 'superstep-manifest.json']),
  );
  expect(app.sh('node use.js')).toBe(USED);
  expect(app.sh('superstep run use.js')).toBe(USED);
  expect(app.sh('superstep run own.ts')).toBe(OWN);
  app.write('own.ts', `${app.read('own.ts')}\n// @ts-expect-error\nhalf(1, 2);`);
  expect(app.sh('tsc --ignoreConfig --strict --noEmit --module nodenext own.ts')).toBe('');

  const lines = app.read(`${LIB}/imported/kernels.js`).split('\n');
  const index = lines.findLastIndex((line) => /^ +y\[.*54321/.test(line));
  const map = new TraceMap(app.read(`${LIB}/imported/kernels.js.map`));
  expect(
    originalPositionFor(map, { line: index + 1, column: lines[index].indexOf('54321') }),
  ).toMatchObject({ source: '../../../src/kernels.ts', line: 7 });
  for (const name of readdirSync(join(app.cwd, LIB), { recursive: true }).filter((one) =>
    one.includes('.'),
  ))
    expect(app.read(`${LIB}/${name}`)).not.toContain(builtIn.get(''));
});

test('a bundler keeps only the kernels in use, and minifying leaves them whole', () => {
  const app = withLibrary();
  app.sh(
    'esbuild use.js --bundle --minify --format=esm --platform=node --outfile=out.js --log-level=error',
  );
  expect(app.read('out.js')).not.toMatch(/98765|superstepSource/);
  expect(app.sh('node out.js')).toBe(USED);
});

testThoroughly("SWC's plugin reads a library's helpers through links", () => {
  const app = project({ ...SOURCES, 'src/own.ts': SOURCES['own.ts'] });
  app.sh('superstep build lib/src/index.ts --out-dir lib/dist');
  mkdirSync(join(app.cwd, 'node_modules'));
  symlinkSync('../lib', join(app.cwd, 'node_modules/lib'));
  app.sh('node swc.build.js @swc/core');
  expect(app.sh('node out/own.js')).toBe(OWN);
});

test('a CommonJS package gets CommonJS', () => {
  const app = project({ 'package.json': '{ "type": "commonjs" }' });
  app.sh('superstep build src --out-dir out');
  expect(app.sh('node out/main.js')).toBe(`${shaded()}\n`);
});

test('what is damaged or newer is refused by name', () => {
  const app = withLibrary();
  const whole = app.read(`${LIB}/index.js`);
  const refusal = (from, to, command) => {
    app.write(`${LIB}/index.js`, whole.replace(from, to));
    const { status, output } = app.run(command);
    expect(status).toBe(1);
    return output;
  };
  expect(app.sh(`superstep check ${LIB}`)).toMatch(/^3 kernels/);
  expect(refusal('format: 4', 'format: 5', 'node use.js')).toMatch(
    /sums of index\.ts was compiled to format 5[^]*artifact-version/,
  );
  expect(refusal('__global__', '__gl0bal__', 'node use.js')).toMatch(
    /sums of index\.ts has been changed[^]*artifact-damaged/,
  );
  expect(refusal('writes: true', 'writes: false', 'node use.js')).toContain('artifact-damaged');
  expect(refusal('ss_values[0]', 'ss_values[1]', `superstep check ${LIB}`)).toMatch(
    /index\.js: error \[artifact-damaged\]/,
  );
  expect(refusal('Source=1', 'Source=2', 'superstep check own.ts')).toMatch(
    /\[artifact-version\] .*index\.js/,
  );
  expect(refusal(/(Source=.*)\/ 2/, '$1/ 3', 'superstep check own.ts')).toMatch(
    /\[artifact-damaged\] .*index\.js/,
  );
  app.edit(`${LIB}/superstep-manifest.json`, '"format": 1', '"format": 2');
  expect(app.run(`superstep check ${LIB}`).output).toMatch(
    /\[artifact-version\] .*superstep-manifest\.json/,
  );
});

test.each([1, 2, 3, 4])('a library of format %d still works', (format) => {
  const app = project(SOURCES);
  const stored = JSON.parse(
    readFileSync(join(root, `test/formats/library-${format}.json`), 'utf8'),
  );
  app.write('node_modules/lib/package.json', SOURCES['lib/package.json']);
  for (const [name, text] of Object.entries(stored)) app.write(`${LIB}/${name}`, text);
  expect(app.sh('node use.js')).toBe(USED);
  expect(app.sh('superstep run own.ts')).toBe(OWN);
  expect(app.sh(`superstep check ${LIB}`)).toMatch(/^3 kernels/);
});

testWith('vulkan')('schedules of format 3 still run', () => {
  const stored = JSON.parse(readFileSync(join(root, 'test/formats/schedules-3.json'), 'utf8'));
  const app = project({
    'rows.mjs': stored['rows.js'],
    'use.mjs': `import { launch } from 'superstep';
      import { rowSums } from './rows.mjs';
      const sums = new Int32Array(2);
      await launch(rowSums, 2, Int32Array.from({ length: 12000 }, (_, i) => i), sums, 6000);
      console.log(sums.join());`,
  });
  const output = app.sh('node use.mjs', {
    SUPERSTEP_DEVICE: 'vulkan',
    SUPERSTEP_SCHEDULE: 'always',
    SUPERSTEP_DEBUG: '1',
  });
  expect(output).toContain('rowSums_schedule1');
  expect(output).toContain(`${3000 * 5999},${3000 * 17999}\n`);
});

test.each([
  ['src/kernels.ts', 2, '--out-dir'],
  ['src/absent.ts --out-dir out', 2, 'does not exist'],
  ['src/kernels.ts other/kernels.ts --out-dir out', 2, 'would both be written as kernels.js'],
  ['plain.js --out-dir .', 2, 'would be overwritten'],
  ['src --out-dir out --block 3000', 2, '--block 3000'],
  ['src --out-dir out --targets metal', 2, '"metal" is unknown'],
  ['src other/broken.ts --out-dir out', 1, 'broken.ts:1:'],
  ['other/styled.ts --out-dir out', 1, "imports './look.css'"],
  ['old/assigns.ts --out-dir out', 1, '`export =`, which an ES module cannot'],
  ['old/requires.ts --out-dir out', 1, '`import = require()`'],
  ['old/reads.ts --out-dir out', 1, 'imports JSON without'],
  ['old/aliased.ts --out-dir out', 1, "imports JSON as '~size'"],
])('build %s is refused, and writes nothing', (args, status, message) => {
  const app = project({
    'plain.js': 'export const a = 1;',
    'other/kernels.ts': '',
    'other/broken.ts': '/* @kernel */ export function k(o: Int32Array) { o[0] = Math.chance(); }',
    'other/styled.ts': "import './look.css';",
    'old/tsconfig.json':
      '{ "compilerOptions": { "module": "CommonJS", "paths": { "~size": ["./size.json"] } } }',
    'old/size.json': '6',
    'old/assigns.ts': 'export = 1;',
    'old/requires.ts': "import path = require('node:path'); export const { sep } = path;",
    'old/reads.ts': "import size from './size.json'; console.log(size);",
    'old/aliased.ts': "import size from '~size'; console.log(size);",
  });
  expect(app.run(`superstep build ${args}`)).toEqual({
    status,
    output: expect.stringContaining(message),
  });
  expect([existsSync(join(app.cwd, 'out')), app.read('plain.js')]).toEqual([
    false,
    'export const a = 1;',
  ]);
});

testWith('nvrtc')('--cuda-arch adds cubins and PTX', () => {
  const app = withLibrary('--cuda-arch sm_80,9.0');
  const { kernels } = JSON.parse(app.read(`${LIB}/superstep-manifest.json`)).modules['index.js'];
  expect(kernels).toMatchObject([
    { name: 'sums', binaries: ['cuda sm_80', 'cuda sm_90', 'cuda compute_80'] },
  ]);
  const images = [...app.read(`${LIB}/index.js`).matchAll(/"([\w+/]{999,})=*"/g)].map(([, data]) =>
    atob(data.slice(0, data.length & ~3)),
  );
  expect(images.filter((image) => image.startsWith('\x7fELF')).length).toBeGreaterThanOrEqual(2);
  expect(
    images.some((image) => image.includes('.target sm_80') && image.includes('.extern .shared')),
  ).toBe(true);
  expect(app.sh('node use.js')).toBe(USED);
  expect(app.run('superstep build src --out-dir out --cuda-arch sm_12').output).toMatch(
    /sm_12 is not one .* sm_90/,
  );
});

const ON_OPENCL = { SUPERSTEP_DEVICE: 'opencl' };

testWith('opencl')("a device's OpenCL binaries run with no source", () => {
  const app = withLibrary('--targets js --opencl-device opencl --block 4');
  expect(app.read(`${LIB}/index.js`)).not.toContain('__kernel');
  expect(app.sh('node use.js', ON_OPENCL)).toBe(USED);
  expect(app.run('node use.js 8', ON_OPENCL).output).toMatch(
    /No prebuilt code of sums .* None was built for this block/,
  );
  expect(app.run('superstep build lib/src --out-dir out --opencl-device opencl').output).toContain(
    'pass --block 256',
  );
});

(THOROUGH ? testWith('opencl') : test.skip)(
  "a vendor's OpenCL binary runs, unless it is of another source",
  () => {
    const app = project();
    const compile = () =>
      app.sh(
        `superstep emit src/kernels.ts --target opencl > unit.cl && node ${bundled('opencl')} unit.cl unit.bin`,
      );
    const run = () => {
      app.sh('superstep build src --out-dir out --targets js --opencl-binary unit.bin');
      return app.run('node out/main.js', ON_OPENCL).output;
    };
    compile();
    expect(run()).toBe(`${shaded()}\n`);
    app.edit('src/curve.ts', '= 3', '= 5');
    expect(run()).toContain('The binary was not compiled from this version of kernels.ts');
    compile();
    expect(run()).toBe(`${shaded(5)}\n`);
  },
);

test.each(['esm', 'cjs'])(
  'a library in %s takes its JSON and its external sources along',
  (format) => {
    const app = project({
      'lib/a.ts': `import { readFileSync } from 'node:fs';
      import data from './data/n.json' with { type: 'json' };
      console.log(data.n, readFileSync(new URL('data/k.cl', import.meta.url), 'utf8'));`,
      'lib/data/n.json': '{ "n": 4 }',
      'lib/data/k.cl': 'source',
    });
    app.sh(`superstep build lib --out-dir out --format ${format} && rm -r lib`);
    expect(app.sh('node --no-warnings out/a.*js && superstep check out')).toMatch(
      /^4 source\n.*no errors/,
    );
  },
);

test('the manifest forgets a module that was deleted, and is itself missed', () => {
  const app = project({ 'lib/a.ts': 'export const a = 1;', 'lib/b.ts': 'export const b = 2;' });
  const build = 'superstep build lib --out-dir out';
  expect(app.sh(`${build} && rm lib/b.ts out/b.* && ${build} && superstep check out`)).toMatch(
    /no errors/,
  );
  expect(app.sh('rm out/*manifest.json; superstep check out 2>&1 || true')).toMatch(
    /manifest.json is missing/,
  );
});
