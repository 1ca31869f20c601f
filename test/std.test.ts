// superstep/std as a user gets it. The fixtures check its results.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { app, node, root } from './support/machine';

describe('autotune', () => {
  const program = (variants, more = '') => `
    import { globalIdx, launch, shared, Vector } from 'superstep';
    import { autotune } from 'superstep/std';
    /* @kernel */
    function quick(x: Int32Array) { x[globalIdx.x] = 3 * globalIdx.x; }
    /* @kernel */
    function slow(x: Int32Array) { for (let i = 0; i < globalIdx.x; i++) x[globalIdx.x] += 3; }
    /* @kernel */
    function idle(x: Int32Array) { if (globalIdx.x < 7) x[globalIdx.x] = 3 * globalIdx.x; }
    /* @kernel block=1 targets=cuda */
    function elsewhere(x: Int32Array) { x[0] = shared(Int32Array, 1)[0]; }
    const x = new Int32Array(4000);
    let runs = 0;
    const best = await autotune({
      name: 'triple', device: 'native', variants: { ${variants} },
      reset: () => x.fill(0),
      run: (kernel, device) => (runs++, launch(kernel, { threads: x.length, device }, x)),
      result: () => x, ${more}
    }).catch((error) => ({ name: error.code + ': ' + error.message }));
    console.log(best.name, runs > 0);`;

  function tuner() {
    const { cwd } = app({});
    const env = { ...process.env, SUPERSTEP_CACHE_DIR: join(cwd, 'cache') };
    const run = (source) => {
      writeFileSync(join(cwd, 'a.mts'), source);
      const { stdout, stderr } = node([join(root, 'dist/cli.js'), 'run', 'a.mts'], { cwd, env });
      return stderr + stdout;
    };
    return { run, cache: env.SUPERSTEP_CACHE_DIR };
  }

  test('the choice is remembered until the code changes, or its entry is damaged', () => {
    const { run, cache } = tuner();
    const source = program('slow, elsewhere, quick');
    expect([run(source), run(source)]).toEqual(['quick true\n', 'quick false\n']);
    for (const name of readdirSync(cache)) writeFileSync(join(cache, name), 'slow');
    expect(run(source)).toBe('quick true\n');
    expect(run(source.replace('+= 3', '+= 6 >> 1 | i & 1'))).toBe('quick true\n');
  });

  test.each([
    [
      'quick, idle',
      '',
      /^variants-disagree: The variants quick and idle of triple give 21 and 0 at index 7/,
    ],
    ['quick, idle', 'result: () => Uint32Array.of(4e9, x[7])', /^variants-disagree: .* 21 and 0/],
    ['quick', 'result: () => Vector.from(x)', /^invalid-argument: .*but gave a Vector/],
    ['elsewhere', '', /^feature-unsupported: elsewhere cannot run/],
    ['', '', /^invalid-argument: .*variants must be an object with at least one member/],
    ['quick', 'rounds: 3', /^invalid-argument: .*"rounds" is unknown/],
  ])('it rejects for the variants {%s} %s', (variants, more, message) =>
    expect(tuner().run(program(variants, more))).toMatch(message),
  );
});

test('import and require share the library, and a function loads only its own kernels', () => {
  const { stdout, stderr } = app({
    'main.mjs': `
      import { createRequire } from 'node:module';
      import { sum } from 'superstep/std';
      const require = createRequire(import.meta.url);
      console.log(await sum(Int32Array.of(1, 2), { device: 'native' }), require('superstep/std').sum === sum);
      console.log(Object.keys(require.cache).some((path) => path.endsWith('radix.js')));`,
  }).node('main.mjs');
  expect(stderr + stdout).toBe('3 true\nfalse\n');
});

test.each([
  ['random', 15_000],
  ['sum', 230_000],
])('a browser bundle of %s has no other kernels', (name, most) => {
  const { cwd } = app({ 'main.js': `export { ${name} } from 'superstep/std';` });
  const options = { bundle: true, platform: 'browser', minify: true, format: 'esm', write: false };
  const [file] = buildSync({
    absWorkingDir: cwd,
    entryPoints: ['main.js'],
    // The repository's own settings would lead to the runtime's source.
    preserveSymlinks: true,
    ...options,
  }).outputFiles;
  expect(file.text).not.toMatch(/koffi|node:|__global__|moveAnyKeys/);
  expect(gzipSync(file.contents).length).toBeLessThan(most);
});

test('tsc checks its calls, with no Float16Array in its library', () => {
  const { cwd } = app({
    'package.json': '{ "type": "module" }',
    'main.ts': `
      import { cooperativeMatrix, getDevice, launch, shared, Vector } from 'superstep';
      import { autotune, blockReduce, combine, matmul, reduce, scan, sort, sum, type Pass } from 'superstep/std';
      const [x, v] = [new Float32Array(4), new Vector(Float32Array, 4)];
      const product = (pass: Pass<Float32Array>) => combine(pass, (a, b) => a * b, 1);
      const total: number = (await sum(v, { device: await getDevice() })) + (await reduce(x, product));
      await scan(x, Vector.from(x), { operator: product, exclusive: true });
      await sort(new BigInt64Array(4), { values: v });
      await matmul(x, v, x, { m: 2, n: 2, k: total });
      function kernel(a: Int32Array) {
        a[0] = blockReduce(shared(a, 64), a[1], Math.max);
        cooperativeMatrix(16, 16).multiplyAdd(a, 0, 16, x, 0, 16, 16);
      }
      const best: typeof kernel = await autotune({
        name: 'a', variants: { kernel }, reset() {}, result: () => v.read(),
        run: (one, device) => launch(one, { threads: 1, device }, new Int32Array(2)),
      });
      const loose: Float32Array = x;
      await scan(x, loose, { operator: product });
      await scan(loose, x);
      const generic = <T extends Float32Array | Float64Array>(a: Vector<T>, b: T) => matmul(a, b, a, { m: 1, n: 1, k: 1 });
      // @ts-expect-error two types
      await scan(x, new Int32Array(4));
      // @ts-expect-error two types
      await matmul(v, v, new Vector(Float64Array, 4), { m: 2, n: 2, k: 2 });
      // @ts-expect-error two types
      await matmul(new Float64Array(4), new Float64Array(4), x, { m: 2, n: 2, k: 2 });
      // @ts-expect-error the operator has another type
      await reduce(new Int32Array(4), product);
      // @ts-expect-error no sizes
      await matmul(x, x, x);
      // @ts-expect-error a plain array
      await sum([1, 2]);
      // @ts-expect-error a plain function
      await reduce(x, (a: number, b: number) => a + b);`,
  });
  const options = '--strict --noEmit --module nodenext --target es2022 main.ts';
  expect(
    node([join(root, 'node_modules/typescript/bin/tsc'), ...options.split(' ')], { cwd }).stdout,
  ).toBe('');
});

test.each([
  ['blockReduce(new Int32Array(4), o[0])', /Expected an array from shared\(\)/],
  ['blockReduce(shared(o, 4), x[0])', /may be a fraction/],
  ['blockReduce(shared(Uint8Array, 4), o[0])', /32 or 64 bits, but this is one of u8/],
  ['blockScan(shared(o, 2), o[0]).total', /each of 4 threads, but this is an array of 2/],
  ['blockScan(shared(o, 4), o[0], Math.min, 1e30).total', /an identity that is a whole number/],
])('the build refuses %s, at the line of the call', (call, message) => {
  const { stderr } = app({
    'a.mts': `import { shared } from 'superstep';
      import { blockReduce, blockScan } from 'superstep/std';
      /* @kernel block=4 */
      function k(x: Float32Array, o: Int32Array) { o[0] = ${call}; }`,
  }).node(join(root, 'dist/cli.js'), 'run', 'a.mts');
  expect(stderr).toMatch(message);
  expect(stderr).toMatch('a.mts:4');
});
