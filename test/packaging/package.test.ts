// The package as a user gets it.
import { execSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import * as entry from 'superstep';
import { tarball } from '../support/apps';
import { app, folderWith, node, OTHER_NODES, root, THOROUGH } from '../support/machine';

const example = /```ts\n([^]*?)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'))[1];

const run = (command, cwd, env) =>
  execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe', env: { ...process.env, ...env } });

/** Prebuilding all of the library would take a minute more, and show nothing new. */
const SHORTENED = {
  'packages/std/src/index.ts': "export { random } from './random';\n",
};

function repository() {
  const files = run('git ls-files --cached --others --exclude-standard', root).trim().split('\n');
  const deleted = run('git ls-files --deleted', root).split('\n');
  const folder = folderWith(
    Object.fromEntries(
      files
        .filter((file) => !deleted.includes(file))
        .map((file) => [file, SHORTENED[file] ?? readFileSync(join(root, file))]),
    ),
  );
  run(
    'git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm test',
    folder,
  );
  return `git+file://${folder}#${run('git rev-parse HEAD', folder).trim()}`;
}

const NPM = (from) => `npm install --no-audit --no-fund --prefer-offline ${from}`;
const PNPM = (from) =>
  `npx --yes pnpm@10 add --prefer-offline ${from.startsWith('git') ? `--allow-build=superstep@${from}` : ''} ${from}`;

const [imports, ...rest] = example.split('\n');
const commonJs = `${imports.replace(/import (.*), type f32 } from (.*);/, 'const $1 } = require($2);')}
  ${rest
    .join('\n')
    .replace('a: f32', 'a: number')
    .replace(/await (.*);\n(.*;)/, '$1.then(() => { $2 });')}`;

test.each([
  ['pnpm', 'a tarball', PNPM, tarball],
  ...(THOROUGH
    ? [
        ['npm', 'a git URL', NPM, repository],
        ['npm', 'a tarball', NPM, tarball],
        ['pnpm', 'a git URL', PNPM, repository],
      ]
    : []),
])(
  "%s installs it from %s, and the README's example runs",
  (_, __, install, source) => {
    const cwd = folderWith({ 'package.json': '{}', 'app.ts': example, 'app.cts': commonJs });
    // No compiler can be used.
    run(install(source()), cwd, { CC: 'false', CXX: 'false' });
    // Either source installs the same files, so one is enough for the other releases.
    for (const folder of source === tarball ? ['', ...OTHER_NODES] : ['']) {
      const env = { PATH: folder + delimiter + process.env.PATH };
      for (const file of ['app.ts', ...(THOROUGH || !folder ? ['app.cts'] : [])])
        expect(run(`node_modules/.bin/superstep run ${file}`, cwd, env)).toBe(
          'Float32Array(3) [ 12, 24, 36 ]\n',
        );
    }
    const devices = run('npx superstep devices', cwd);
    expect(devices).toMatch(/webgpu is unavailable.*npm install webgpu/);
    expect(devices).not.toContain('koffi');
  },
  600_000,
);

test('publint and arethetypeswrong find nothing', () => {
  expect(run(`npx publint --strict ${tarball()}`, root)).toContain('All good');
  expect(run(`npx attw ${tarball()}`, root)).toContain('No problems found');
});

test('import and require share one runtime, and loading it touches no driver', () => {
  const { stdout, stderr } = app({
    'main.mjs': `
      import { createRequire } from 'node:module';
      import { launch } from 'superstep';
      const require = createRequire(import.meta.url);
      console.log(require('superstep').launch === launch, Object.keys(require.cache).length);`,
  }).node('main.mjs');
  expect(stderr + stdout).toBe('true 2\n');
});

test('the entry exports only the names of the manual, and those that built code uses', () => {
  const pages = readdirSync(join(root, 'docs')).filter(
    (name) => name.endsWith('.md') && name !== 'architecture.md',
  );
  const manual = pages.map((name) => readFileSync(join(root, 'docs', name), 'utf8')).join();
  expect(
    Object.keys(entry)
      .filter((name) => !manual.match(`\\b${name}\\b`))
      .sort(),
  ).toEqual([
    'defineCall',
    'defineField',
    'defineHelper',
    'defineKernel',
    'defineLoop',
    'definePlainKernel',
    'forStd',
  ]);
});

test('a browser bundle is small, and holds no Node module', () => {
  const { cwd } = app({ 'main.js': "export { launch, Vector } from 'superstep';" });
  const { outputFiles } = buildSync({
    absWorkingDir: cwd,
    entryPoints: ['main.js'],
    bundle: true,
    platform: 'browser',
    minify: true,
    format: 'esm',
    write: false,
    logLevel: 'error',
  });
  expect(outputFiles[0].text).toContain('createComputePipelineAsync');
  expect(outputFiles[0].text).not.toMatch(/koffi|node:/);
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(38_900);
});

test('tsc checks a launch against its kernel', () => {
  const { cwd } = app({
    'package.json': '{ "type": "module" }',
    'main.ts': `${example}
      import { atomic, external, shared, superstep, Vector, type Device, type i32 } from 'superstep';
      type Shape = { kind: 'dot' } | { kind: 'line'; ends: [i32, i32] };
      function draw(shapes: Shape[], { mode }: { mode: 'ink' | 'erase' }, { pixels }: { pixels: Uint8Array }, gain = 1) {
        if (mode === 'ink' && shapes[0].kind === 'line') atomic.add(pixels, shapes[0].ends[0], gain);
      }
      const shapes = Vector.from<Shape>([{ kind: 'dot' }]);
      const [first]: Shape[] = await shapes.read();
      await launch(draw, 1, shapes, { mode: 'ink' }, { pixels: new Vector(Uint8Array, 1) });
      await launch(draw, 1, [first, { kind: 'line', ends: [0, 1] }], { mode: 'erase' }, { pixels: new Uint8Array(1) }, 2);
      // @ts-expect-error a record that lacks a member
      await launch(draw, 1, [{ kind: 'line' }], { mode: 'ink' }, { pixels: new Uint8Array(1) });
      const picture = Vector.from({ pixels: new Uint8Array(1) });
      await launch(draw, 1, shapes, { mode: 'ink' }, picture);
      const { pixels }: { pixels: Uint8Array } = await picture.read();
      function copy<T extends Float32Array | Int32Array>(from: T, to: T) { to[0] = from[0]; }
      await launch(copy, 1, x, Vector.from(y));
      // @ts-expect-error two types for one parameter
      await launch(copy, 1, x, new Int32Array(1));
      const byHand = external({ wgsl: '', entry: 'main', params: ['u32', 'readonly f32[]', 'u64'] });
      await launch(byHand, 1, 1, x, 1n);
      // @ts-expect-error not the declared array
      await launch(byHand, 1, 1, new Int32Array(1), 1n);
      using vector = Vector.from(x);
      const back: Float32Array<ArrayBuffer> = await vector.read();
      const device: Device | undefined = vector.device;
      vector.write(new Float32Array(new SharedArrayBuffer(4)));
      await launch(saxpy, { threads: [3, 1], device }, 2, vector.subarray(1), new Vector(Float32Array, back.length));
      superstep(() => void shared(Int32Array, 4).fill(1));
      // @ts-expect-error a wrong element type
      await launch(saxpy, 3, 2, x, new Vector(Int32Array, 3));
      // @ts-expect-error a string
      await launch(saxpy, 3, '2', x, y);
      // @ts-expect-error too few
      await launch(saxpy, 3, 2, x);
      // @ts-expect-error too many
      await launch(saxpy, 3, 2, x, y, y);
      // @ts-expect-error no size
      await launch(saxpy, { block: 4 }, 2, x, y);`,
  });
  const options =
    '--strict --noEmit --noUncheckedIndexedAccess false --module nodenext --target es2022 main.ts';
  expect(
    node([join(root, 'node_modules/typescript/bin/tsc'), ...options.split(' ')], { cwd }).stdout,
  ).toBe('');
});
