// Every module that the fixtures' kernels compile to, under Khronos's validator.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { app, root, testWith, THOROUGH } from './support/machine';
import { compile, emit, filesWithKernels, readImport as readModule } from './support/sources';

function complaintsAbout(input) {
  const { status, stderr } = spawnSync('spirv-val', ['--target-env', 'vulkan1.2', '-'], { input });
  return `${status} ${stderr}`.replace(/^0 $/, '');
}

/** Vulkan's validation layers see the modules of the other fixtures. */
const files = filesWithKernels.filter(
  (file) => THOROUGH || !/^fixtures.(?!std|graph|schedules)/.test(file),
);

testWith('spirv-val').each(files)('spirv-val accepts %s', (file) => {
  const filename = join(root, file);
  const source = readFileSync(filename, 'utf8');
  const { code, kernels } = compile(source, { filename, readModule, targets: ['spirv'] });
  // The base 64 of a module's magic number.
  const modules = code.match(/AwIjB[\w+/=]+/g).map((text) => Buffer.from(text, 'base64'));
  const schedules = kernels.flatMap(({ artifacts }) =>
    artifacts.flatMap((one) => one.schedules ?? []),
  );
  const packed = schedules.flatMap((one) => one.code.spirv);
  modules.push(...packed.map(({ data }) => inflateRawSync(Buffer.from(data, 'base64'))));
  if (THOROUGH || /examples|bench/.test(file))
    modules.push(emit(source, 'spirv', { filename, readModule, offload: 'marked' }).binary);
  expect(modules.map(complaintsAbout).filter(Boolean)).toEqual([]);
});

testWith('spirv-val')('a table that is too long for one instruction', () => {
  const table = Array.from({ length: 70_000 }, (_, i) => (i * i) % 1009);
  const source = `import { globalIdx, launch } from 'superstep';
    const TABLE = [${table}];
    /* @kernel */
    function look(x: Int32Array) { x[globalIdx.x] = TABLE[x[globalIdx.x]]; }`;
  const { binary, diagnostics } = emit(source, 'spirv');
  expect([diagnostics, complaintsAbout(binary)]).toEqual([[], '']);
});

testWith('vulkan')('long tables of several types are read from their buffer', () => {
  const list = (length, element) => `[${Array.from({ length }, (_, i) => element(i))}]`;
  const source = `import { globalIdx, launch } from 'superstep';
    const WHOLES = ${list(5001, (i) => (i * i) % 1009)};
    const REALS = ${list(300, (i) => (i === 7 ? 'NaN' : i / 7))};
    const BIG = ${list(300, (i) => `${i * 1e12 + 1}n`)};
    /* @kernel */
    function look(x: Int32Array, out: Float64Array) {
      const i = x[globalIdx.x];
      out[globalIdx.x] = WHOLES[i] + REALS[i % 300] + Number(BIG[i % 300] % 1000003n);
    }
    const [x, out] = [Int32Array.of(0, 7, 299, 5000), new Float64Array(4)];
    await launch(look, 4, x, out);
    console.log(out.join());
    console.log(Array.from(x, (i) => WHOLES[i] + REALS[i % 300] + Number(BIG[i % 300] % 1000003n)).join());`;
  const { stdout } = app({ 'a.mts': source }).superstep('run', '--device', 'vulkan', 'a.mts');
  expect(stdout).toMatch(/^(1,NaN,.+\n)\1$/);
});

testWith('vulkan')('a driver that ends a loop early gives an error, or else the right sum', () => {
  const source = `import { launch } from 'superstep';
    /* @kernel */
    function total(n: number, x: Int32Array) { for (let i = 0; i < n; i++) x[i & 1] += i & 3; }
    for (const n of [40_000, 400_000]) {
      const x = new Int32Array(2);
      console.log(await launch(total, 1, n, x).then(() => x[0] + x[1], (error) => error.code));
    }`;
  expect(app({ 'a.mts': source }).superstep('run', '--device', 'vulkan', 'a.mts').stdout).toMatch(
    /^60000\n(600000|feature-unsupported)\n$/,
  );
});

testWith('vulkan')(
  'branches deeper than a driver can hold give an error, or else the right values',
  () => {
    const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('\n');
    // No function is deep, but a driver inlines them, and nests what follows each return.
    const helper = (k) => `function f${k}(o, x) {
    ${times(10, (i) => `if (x === ${10 * k + i}) return o[x] + ${i}; o[x] += ${i};`)}
    const rest = ${k < 8 ? `f${k + 1}(o, x)` : 7};
    o[x] += rest;
    return (rest * 3) & 65535;
  }`;
    const source = `import { globalIdx, launch } from 'superstep';
    ${times(9, helper)}
    /* @kernel */
    function six(o: Int32Array) { f3(o, globalIdx.x); }
    /* @kernel */
    function nine(o: Int32Array) { f0(o, globalIdx.x); }
    for (const [kernel, plain] of [[six, f3], [nine, f0]]) {
      const [ours, expected] = [new Int32Array(128), new Int32Array(128)];
      expected.forEach((_, x) => plain(expected, x));
      const isRight = () => ours.join() === expected.join();
      console.log(await launch(kernel, 128, ours).then(isRight, (error) => error.message));
    }`;
    expect(app({ 'a.mts': source }).superstep('run', '--device', 'vulkan', 'a.mts').stdout).toMatch(
      /^true\n(true|nine cannot run on .* levels of nesting.*)\n$/,
    );
  },
);
