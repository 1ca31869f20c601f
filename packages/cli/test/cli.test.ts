import { app, missing, testWith } from '../../../test/support/machine';

const KERNEL = `import { globalIdx } from 'superstep';
/* @kernel */
export function count(o: Int32Array) {
  o[globalIdx.x] = globalIdx.x;
}
`;
const USE =
  'const o = new Int32Array(3); launch(count, 3, o).then(() => console.log(o.join(), ...process.argv.slice(2)));';
const MAIN = `import { launch } from 'superstep'; import { count } from './count.js'; ${USE}`;
const BAD = '/* @kernel */ function k(o: Int32Array) { o[0] = Math.chance(); }';

describe('run', () => {
  test.each([
    ['TypeScript', { 'main.ts': MAIN, 'count.ts': KERNEL }],
    [
      'a byte order mark and CRLF',
      {
        'main.ts': MAIN,
        'count.ts': `\uFEFF${KERNEL.replaceAll('\n', '\r\n')}`,
        'package.json': '\uFEFF{}',
      },
    ],
    [
      'CommonJS',
      {
        'main.cts': `const { launch } = require('superstep'), { count } = require('./count'); ${USE}`,
        'count.ts': KERNEL,
      },
    ],
    [
      'JavaScript',
      {
        'main.js': MAIN,
        'count.js': KERNEL.replace('o: Int32Array', '/** @type {Int32Array} */ o'),
        'package.json': '{"type":"module"}',
      },
    ],
  ])('%s', (_, files) => {
    const { stdout, stderr } = app(files).superstep(
      'run',
      '--device',
      'native',
      Object.keys(files)[0],
      '--own',
      'word',
    );
    expect(stderr + stdout).toBe('0,1,2 --own word\n');
  });

  test('is the same as the Node hook, which reads its options from package.json', () => {
    const files = { 'main.ts': MAIN, 'count.ts': KERNEL };
    expect(app(files).node('--import', 'superstep/register', 'main.ts').stdout).toBe('0,1,2\n');
    const limited = app({ ...files, 'package.json': '{"superstep":{"targets":["wgsl"]}}' });
    expect(limited.superstep('run', '--device=native', 'main.ts').stderr).toContain(
      'built without the target "js"',
    );
    expect(
      app({ ...files, 'package.json': '{"superstep":{"target":1}}' }).superstep('run', 'main.ts')
        .stderr,
    ).toMatch(/package\.json: "target" is unknown/);
  });

  test('passes on the exit code, and shows errors at their own line', () => {
    const project = app({
      'exit.ts': 'process.exitCode = 7;',
      'bad.ts': BAD,
      'throws.ts': `${KERNEL}throw new Error('here');`,
    });
    expect(project.superstep('run', 'exit.ts').status).toBe(7);
    expect(project.superstep('run', 'bad.ts')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('bad.ts:1:50: error [unsupported-call]'),
    });
    expect(project.superstep('run', 'throws.ts').stderr).toContain('throws.ts:6:7');
  });
});

test('check reports on files and folders', () => {
  const project = app({
    'good/count.ts': KERNEL,
    'good/deep/plain.js': '',
    'a.ts': BAD,
    'b.ts': BAD,
  });
  expect(project.superstep('check', 'good')).toMatchObject({
    status: 0,
    stdout: '1 kernel in 2 files, no errors.\n',
  });
  expect(project.superstep('check', '.')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/a\.ts:1:50[^]*b\.ts:1:50[^]*2 errors/),
  });
});

describe('emit', () => {
  const TWO = `${KERNEL}\nimport { atomic } from 'superstep';\n/* @kernel */ function double(o: Float64Array) { atomic.add(o, 0, 1); }`;

  test('leaves out what the target cannot run, and says so', () => {
    const { stdout, stderr } = app({ 'k.ts': TWO }).superstep('emit', 'k.ts', '--target', 'wgsl');
    expect(stdout).toContain('fn count_general');
    expect(stderr).toMatch(/double is left out: wgsl has no atomics64/);
  });

  testWith('webgpu')('prints WGSL that Dawn accepts, for many kernels at once', () => {
    const project = app({
      'check.mjs': `
        import { execFileSync } from 'node:child_process';
        import { create } from './node_modules/superstep/node_modules/webgpu/index.js';
        globalThis.gpu = create([]);
        const device = await (await gpu.requestAdapter()).requestDevice();
        for (const file of ['blocks/supersteps', 'arrays/packets', 'numbers/wide']) {
          const args = ['dist/cli.js', 'emit', \`fixtures/\${file}.ts\`, '--target=wgsl'];
          const code = execFileSync(process.execPath, args, { cwd: 'node_modules/superstep', encoding: 'utf8', stdio: 'pipe' });
          console.log(code.includes('@compute'), (await device.createShaderModule({ code }).getCompilationInfo()).messages.map((m) => m.message));
        }`,
    });
    expect(project.node('check.mjs').stdout).toBe('true []\n'.repeat(3));
  });
});

test('devices says why a backend is unavailable', () => {
  const { stdout } = app({}).superstep('devices');
  expect(stdout).toMatch(/^native:sequential +cpu/m);
  for (const backend of Object.keys(missing).filter((name) => name !== 'nvrtc'))
    expect(stdout).toContain(`${backend} is unavailable. `);
});

test.each([
  [[], /Name a command/],
  [['fly'], /"fly" is not a command/],
  [['check'], /at least one file/],
  [['run', 'absent.ts'], /absent\.ts does not exist/],
  [['emit', 'package.json', '--target', 'metal'], /one of cuda, opencl/],
  [['devices', '--xml'], /--xml/],
])('misuse: %j', (args, message) => {
  expect(app({}).superstep(...args)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
