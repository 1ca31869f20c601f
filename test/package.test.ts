// The package as a user gets it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { app, folderWith, node, root } from './support/machine';

const example = /```ts\n([^]*?)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'))[1];

test("it installs from a git URL, and the README's example runs", () => {
  const run = (command, cwd) =>
    execFileSync(command, { cwd, shell: true, encoding: 'utf8', stdio: 'pipe' });
  const files = run('git ls-files --cached --others --exclude-standard', root).trim().split('\n');
  const deleted = run('git ls-files --deleted', root).split('\n');
  const repository = folderWith(
    Object.fromEntries(
      files
        .filter((file) => !deleted.includes(file))
        .map((file) => [file, readFileSync(join(root, file))]),
    ),
  );
  run(
    'git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm test',
    repository,
  );

  const cwd = folderWith({ 'package.json': '{}', 'app.ts': example });
  run(`npm install --no-audit --no-fund --prefer-offline git+file://${repository}`, cwd);
  expect(run('npx superstep run app.ts', cwd)).toBe('Float32Array(3) [ 12, 24, 36 ]\n');
  expect(run('npx superstep devices', cwd)).toMatch(/webgpu is unavailable.*npm install webgpu/);
}, 600_000);

test('import and require share one runtime, and loading it touches no driver', () => {
  const { stdout, stderr } = app({
    'main.mjs': `
      import { createRequire } from 'node:module';
      import { launch } from 'superstep';
      const require = createRequire(import.meta.url);
      console.log(require('superstep').launch === launch, Object.keys(require.cache).length);`,
  }).node('main.mjs');
  expect(stderr + stdout).toBe('true 1\n');
});

test('a browser bundle holds no Node module', () => {
  const { cwd } = app({ 'main.js': "export * from 'superstep';" });
  const { outputFiles } = buildSync({
    absWorkingDir: cwd,
    entryPoints: ['main.js'],
    bundle: true,
    platform: 'browser',
    format: 'esm',
    write: false,
    logLevel: 'error',
  });
  expect(outputFiles[0].text).toContain('createComputePipelineAsync');
  expect(outputFiles[0].text).not.toMatch(/koffi|node:/);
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
