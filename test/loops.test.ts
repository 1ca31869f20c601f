// Offloaded loops in whole programs: the commands, the cost model, profiles and faults.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from 'superstep/compiler';
import { LOOPS, loopSums } from './support/loops';
import { app, missing, node, root, THOROUGH } from './support/machine';

const AUTO = { 'package.json': '{ "superstep": { "offload": "auto" } }' };
const PROFILED = {
  'package.json': '{ "superstep": { "offload": "auto", "profile": "profile.json" } }',
};
const SUMS = {
  'loops.ts': LOOPS['loops.ts'],
  'main.ts': "import { sums } from './loops';\nsums().then(console.log);",
};
const DEVICES = ['wasm', 'opencl', 'cuda', ...(THOROUGH ? ['native'] : [])].filter(
  (backend) => !(backend in missing),
);

const runWith = (variables, { cwd }, ...args) =>
  node([join(root, 'dist/cli.js'), 'run', ...args], { cwd, env: { ...process.env, ...variables } });
const debugged = (...args) => runWith({ SUPERSTEP_DEBUG: '1', SUPERSTEP_DEVICE: 'wasm' }, ...args);
const forced = (...args) => runWith({ SUPERSTEP_LOOPS: 'always' }, ...args);

describe('the plan', () => {
  test('has an entry for each outermost loop', () => {
    const { status, stdout } = app({ ...SUMS, ...AUTO }).superstep('plan', 'loops.ts', '--json');
    expect([status, JSON.parse(stdout)]).toMatchObject([
      0,
      [3, 5, 12].map((line) => ({
        file: 'loops.ts',
        line,
        offloaded: line !== 5,
        reason: expect.any(String),
      })),
    ]);
  });

  test('follows the flags', () => {
    const { superstep } = app(SUMS);
    expect(superstep('plan', '.').stdout).toMatch(/loops\.ts:3: not offloaded: it is not marked/);
    expect(superstep('run', '--offload', 'auto', '--dump-gpu-plan', 'main.ts')).toMatchObject({
      stdout: `${loopSums()}\n`,
      stderr: expect.stringMatching(
        /loops\.ts:3: offloaded.*\n +on .*\n +copy +y: from the device/,
      ),
    });
    expect(superstep('plan', '.', '--offload', 'all')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('auto'),
    });
  });

  test("comes with emit's kernels", () => {
    const { stdout } = app(SUMS).superstep(
      'emit',
      'loops.ts',
      '--target',
      'cuda',
      '--offload',
      'auto',
    );
    expect(stdout).toMatch(/__global__[^]*loop3_[^]*loop12_/);
  });
});

test.each(DEVICES)('100 steps of a stencil copy each array once each way, on %s', (device) => {
  const program = app({
    ...AUTO,
    'stencils.ts': readFileSync(join(root, 'bench/polybench/stencils.ts'), 'utf8')
      .match(/^type.*$|^export function jacobi2d[^]*?^}/gm)
      .join('\n'),
    'main.ts': `import { configure, stats } from 'superstep';
      import { jacobi2d } from './stencils';
      const given = [0, 1].map(() => new Float64Array(64 * 64).map(Math.random));
      const [ours, plain] = ['always', 'never'].map((loops) => {
        configure({ loops });
        const arrays = given.map((array) => array.slice());
        jacobi2d(64, ...arrays, 100);
        return arrays.join();
      });
      console.log(JSON.stringify({ ...stats(), agree: ours === plain }));`,
  });
  const totals = JSON.parse(program.superstep('run', '--device', device, 'main.ts').stdout);
  expect(totals).toMatchObject({ agree: true, launches: 200, liveBytes: 0 });
  for (const bytes of [totals.bytesToDevice, totals.bytesToHost])
    expect(bytes / (64 * 64 * 8)).toBeCloseTo(1.96, 1);
});

test.each(DEVICES.filter((device) => !/wasm|native/.test(device)))(
  'a reduction brings back a few words, with the same bits each time, on %s',
  (device) => {
    const program = app({
      'main.ts': `import { stats } from 'superstep';
        function total(x: Float64Array) {
          let sum = 0;
          /* @force_gpu */ for (let i = 0; i < x.length; i++) sum += x[i];
          return sum;
        }
        const x = new Float64Array(1e6).map((_, i) => Math.sin(i));
        const [first, second, plain] = [total(x), total(x), x.reduce((a, b) => a + b)];
        console.log(first === second, Math.abs(first - plain) < 1e-9, stats().bytesToHost <= 128);`,
    });
    expect(program.superstep('run', '--device', device, 'main.ts').stdout).toBe('true true true\n');
  },
);

test('only the range that a loop uses is copied', () => {
  const program = app({
    'main.ts': `import { stats } from 'superstep';
      const x = new Int32Array(1e6), y = new Int32Array(1e6);
      /* @force_gpu */ for (let i = 1000; i < 1100; i++) y[i] = x[i - 1] + x[i + 1];
      console.log(stats().bytesToDevice, stats().bytesToHost);`,
  });
  expect(runWith({ SUPERSTEP_DEVICE: 'wasm' }, program, 'main.ts').stdout).toBe(
    `${4 * 102} ${4 * 100}\n`,
  );
});

test('the debug variable says where each loop ran, and why', () => {
  const program = app({
    'main.js': `function wave(x, y, n) {
        /* @gpu */ for (let i = 0; i < n; i++) for (let k = 0; k < 300; k++) y[i] += Math.sin(x[i] * k);
      }
      const [x, y] = [0, 1].map(() => new Float32Array(300_000).fill(0.5));
      wave(x, y, 2);
      wave(x.subarray(0, 5), y, 20_000);
      wave(x, y, x.length);`,
  });
  expect(debugged(program, 'main.js').stderr.match(/(?<=main\.js:2 runs ).*/g)).toEqual([
    expect.stringMatching(/^as written: \d+ operations are too few/),
    'as written: x may be used from 0 to 19999, and its length is 5.',
    expect.stringMatching(/^on wasm: the estimates are wasm .*original/),
  ]);
});

test("--profile has a loop's kernels", () =>
  expect(app(SUMS).superstep('run', '--profile', 'main.ts').stderr).toMatch(
    /^loops\.ts:12 +\S+ +1 /m,
  ));

test.each(DEVICES.filter((device) => device !== 'native'))(
  'if %s fails midway, the original runs on untouched arrays, with one warning',
  (device) => {
    const source = `function steps(x: Int32Array, y: Int32Array) {
      /* @force_gpu */ for (let i = 0; i < 4; i++) x[i] += i;
      /* @force_gpu */ for (let i = 0; i < 4; i++) y[i] += x[3 - i];
    }
    const [x, y] = [new Int32Array(4), new Int32Array(4)];
    steps(x, y);
    steps(x, y);
    const { launches, liveBytes } = require('superstep').stats();
    console.log(x.join(), y.join(), launches, liveBytes);`;
    const { code } = compile(source, { filename: 'main.ts' });
    // The driver will not find the second kernel, once the first has run.
    const program = app({ 'main.ts': code.replace(/(entry"?: ?["'])loop3_/g, '$1absent_') });
    expect(program.superstep('run', '--device', device, 'main.ts')).toMatchObject({
      stdout: expect.stringMatching(/^0,2,4,6 9,6,3,0 [24] 0\n$/),
      stderr: expect.stringMatching(
        /^superstep: the loop at main\.ts:2 could not be offloaded.*\n$/,
      ),
    });
  },
);

test('a device that is absent gives one warning, and the right result', () => {
  expect(forced(app({ ...SUMS, ...AUTO }), '--device', 'cuda:99', 'main.ts')).toMatchObject({
    stdout: `${loopSums()}\n`,
    stderr: expect.stringMatching(/^superstep: the loop .*cuda:99.*\n$/),
  });
});

test('a helper that has changed since the build is not used', () => {
  const helper = (gain) => `/* @device */ export const boost = (x: number) => ${gain} * x;`;
  const program = app({
    'package.json': '{ "type": "module" }',
    'helper.ts': helper(2),
    'main.ts': `import { boost } from './helper';
      const x = Float32Array.of(1, 2);
      /* @force_gpu */ for (let i = 0; i < 2; i++) x[i] = boost(x[i]);
      console.log(x.join());`,
  });
  expect(program.superstep('build', 'main.ts', '--out-dir', 'out').stdout).toMatch(
    /^0 kernels and 1 offloaded loop in 2 modules/,
  );
  writeFileSync(join(program.cwd, 'helper.ts'), helper(3));
  program.superstep('build', 'helper.ts', '--out-dir', 'out');
  expect(program.node('out/main.js').stdout).toBe('3,6\n');
});

describe('a profile', () => {
  const stored = (change = (text) => text, files = {}) =>
    app({ ...SUMS, ...PROFILED, 'profile.json': change(LOOPS['profile.json']), ...files });
  const asWindowsSavesIt = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

  test('is recorded, and then decides', () => {
    const program = app({ ...SUMS, ...PROFILED });
    expect(program.superstep('run', '--record', 'profile.json', 'main.ts')).toMatchObject({
      status: 0,
      stdout: `${loopSums()}\n`,
    });
    const path = join(program.cwd, 'profile.json');
    const profile = JSON.parse(readFileSync(path, 'utf8'));
    const [{ line, types, sizes }] = profile.files['loops.ts'].loops;
    expect({ line, types, sizes }).toMatchObject({
      line: 3,
      types: { y: 'i32' },
      sizes: [{ calls: 1, ms: { original: expect.any(Number), cpu: expect.any(Number) } }],
    });
    sizes[0].ms.original = 0;
    writeFileSync(path, JSON.stringify(profile));
    expect(program.superstep('plan', 'loops.ts').stdout).toContain(
      'loops.ts:3: not offloaded: in the profile',
    );
  });

  test('names the method and the function that the build cannot see', () => {
    const sample = JSON.parse(readFileSync(join(root, 'test/formats/profile-2.json'), 'utf8'));
    const program = app({ ...sample, ...PROFILED });
    const offloaded = {
      stdout: '6,4,2\n',
      stderr: expect.stringContaining('shade.mjs:2 runs on wasm'),
    };
    const variables = { SUPERSTEP_DEBUG: '1', SUPERSTEP_DEVICE: 'wasm', SUPERSTEP_LOOPS: 'always' };
    const run = () => runWith(variables, program, 'main.mjs');
    expect(run()).toMatchObject(offloaded);
    writeFileSync(join(program.cwd, 'profile.json'), '{ "format": 1, "files": {} }');
    expect(run().stderr).not.toContain('runs on wasm');
    program.superstep('run', '--record', 'profile.json', 'main.mjs');
    expect(run()).toMatchObject(offloaded);
  });

  test.each(['--record', '--trace'])('%s does not overwrite a program', (flag) => {
    const { cwd, superstep } = app(SUMS);
    expect(superstep('run', flag, 'loops.ts', 'main.ts')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would be overwritten'),
    });
    expect(readFileSync(join(cwd, 'loops.ts'), 'utf8')).toBe(SUMS['loops.ts']);
  });

  test('is not written by a program that fails', () => {
    const { cwd, superstep } = app({ 'main.js': 'process.exit(3);' });
    expect(superstep('run', '--record', 'profile.json', 'main.js').status).toBe(3);
    expect(existsSync(join(cwd, 'profile.json'))).toBe(false);
  });

  test.each([
    ['of format 1', stored],
    [
      'saved on Windows, as its source is',
      () => stored(asWindowsSavesIt, { 'loops.ts': asWindowsSavesIt(SUMS['loops.ts']) }),
    ],
  ])('%s is followed', (_, make) =>
    expect(debugged(make(), 'main.ts').stderr).toContain(
      'loops.ts:3 runs on wasm: the profile says so',
    ),
  );

  test('that no longer matches its source is ignored, with a warning', () => {
    const { stdout, stderr } = debugged(
      stored(undefined, { 'loops.ts': `${SUMS['loops.ts']}// more` }),
      'main.ts',
    );
    expect(stdout).toBe(`${loopSums()}\n`);
    expect(stderr).toMatch(/loops\.ts has changed since the profile .*profile\.json was recorded/);
    expect(stderr).not.toContain('the profile says so');
  });

  test.each([
    ['cut', (text) => text.slice(0, 99), 'it is not JSON'],
    ['newer', (text) => text.replace('"format": 1', '"format": 99'), 'it has format 99'],
    ['of something else', () => '{ "traceEvents": [] }', 'it is not a profile of loops'],
  ])('that is %s is refused', (_, change, message) =>
    expect(stored(change).superstep('plan', 'loops.ts')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    }),
  );
});

describe('a prebuilt loop', () => {
  const built = (code, device) =>
    runWith(
      { SUPERSTEP_DEBUG: '1', SUPERSTEP_DEVICE: device },
      app({ 'loops.mjs': code, 'main.mjs': SUMS['main.ts'].replace('./loops', './loops.mjs') }),
      'main.mjs',
    );

  test.each(DEVICES)('of format 1 still runs on %s', (device) =>
    expect(built(LOOPS['loops.js'], device)).toMatchObject({
      stdout: `${loopSums()}\n`,
      stderr: expect.stringMatching(
        `loops.ts:3 runs on ${device}[^]*loops.ts:12 runs on ${device}`,
      ),
    }),
  );

  test.each(DEVICES)('of format 2 still runs on %s', (device) => {
    const stored = JSON.parse(readFileSync(join(root, 'test/formats/loops-2.json'), 'utf8'));
    // The numbers below 100, with the multiples of 3 counted twice.
    const total = BigInt(4950 + 1683) << 40n;
    expect(built(stored['loops.js'], device)).toMatchObject({
      stdout: `198 ${total}\n`,
      stderr: expect.stringMatching(`loops.ts:4 runs on ${device}[^]*loops.ts:7 runs on ${device}`),
    });
  });

  test.each(DEVICES)('of format 3 still runs on %s', (device) => {
    const stored = JSON.parse(readFileSync(join(root, 'test/formats/loops-3.json'), 'utf8'));
    expect(built(stored['loops.js'], device)).toMatchObject({
      stdout: '1,2,0 2,1,0\n',
      stderr: expect.stringMatching(`loops.ts:4 runs on ${device}[^]*loops.ts:4 runs as written`),
    });
  });

  test.each(DEVICES)('of format 4 still runs on %s', (device) => {
    const stored = JSON.parse(readFileSync(join(root, 'test/formats/loops-4.json'), 'utf8'));
    expect(built(stored['loops.js'], device)).toMatchObject({
      stdout: `${(99_999 * 100_000) / 2}\n`,
      stderr: expect.stringContaining(`loops.ts:4 runs on ${device}`),
    });
  });

  test.each(DEVICES)('of format 5 still runs on %s', (device) => {
    const stored = JSON.parse(readFileSync(join(root, 'test/formats/loops-5.json'), 'utf8'));
    expect(built(stored['loops.js'], device)).toMatchObject({
      stdout: '6,4,2,12,10,8 2,4,6 3,4,5 1,3,2,4\n',
      stderr: expect.stringMatching(
        `loops.ts:7 runs on ${device}[^]*loops.ts:12 runs on ${device}[^]*loops.ts:23 runs on ${device}`,
      ),
    });
  });

  test('of a newer format runs as it is written, with a warning', () =>
    expect(
      built(LOOPS['loops.js'].replace(/(defineLoop\({\s*format: )1/g, '$199'), 'wasm'),
    ).toMatchObject({
      stdout: `${loopSums()}\n`,
      stderr: expect.stringContaining('compiled to format 99'),
    }));
});
