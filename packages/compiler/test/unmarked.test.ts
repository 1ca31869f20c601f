// Imported helpers with no marker: what may be compiled in, and how a cached build is found to be stale.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import * as runtime from 'superstep';
import { compile } from '../src/index';

const MAIN = `const { globalIdx, launch } = require('superstep');
const { scale } = require('./scale.js');
/** @kernel
 * @param {Int32Array} x */
function kernel(x) { x[globalIdx.x] = scale(x[globalIdx.x]); }
exports.inKernel = async (x) => (await launch(kernel, x.length, x), x[0]);
exports.inLoop = (x) => { /* @gpu */ for (let i = 0; i < x.length; i++) x[i] = scale(x[i]); return x[0]; };`;
const SCALE = "const { GAIN } = require('./gain.js');\nexports.scale = (x) => GAIN * x;";

let folder;
const write = (name, text) => writeFileSync(join(folder, name), text);
const ones = () => new Int32Array(9).fill(1);

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'unmarked (1)-'));
  write('main.js', MAIN);
  write('scale.js', SCALE);
  runtime.configure({ loops: 'always', device: 'native:sequential' });
});
afterEach(() => rmSync(folder, { recursive: true }));

function build() {
  const readModule = (specifier, importer) => {
    const filename = join(dirname(importer), specifier);
    return { filename, source: readFileSync(filename, 'utf8') };
  };
  return compile(MAIN, { filename: join(folder, 'main.js'), readModule, targets: ['js'] });
}

/** As a loader does: under the file's own name, with its imports from their files. */
function load(name, code = readFileSync(join(folder, name), 'utf8')) {
  const exports = {};
  const run = compileFunction(code, ['exports', 'require'], { filename: join(folder, name) });
  run(exports, (specifier) => (specifier === 'superstep' ? runtime : load(specifier)));
  return exports;
}

test('they run on a device', async () => {
  write('gain.js', 'exports.GAIN = 2;');
  const { inKernel, inLoop } = load('main.js', build().code);
  const { launches } = runtime.stats();
  expect([await inKernel(ones()), inLoop(ones())]).toEqual([2, 2]);
  expect(runtime.stats().launches - launches).toBe(2);
});

test('a cached build notices a change in what they import', async () => {
  write('gain.js', 'exports.GAIN = 3;');
  const { code } = build();
  write('gain.js', 'exports.GAIN = 4;');
  const { inKernel, inLoop } = load('main.js', code);
  await expect(inKernel(ones())).rejects.toMatchObject({
    code: 'stale-kernel',
    message: expect.stringContaining('gain.js has changed'),
  });
  expect(inLoop(ones())).toBe(4);
});

test('a file that was built ahead, with its helpers, is not stale', async () => {
  write('gain.js', 'exports.GAIN = 5;');
  write('main.js', build().code);
  write('gain.js', '"use strict"; exports.GAIN = 5;');
  expect(await load('main.js').inKernel(ones())).toBe(5);
});

test.each([
  'let gain = 1; exports.set = (x) => (gain = x); exports.scale = (x) => gain * x;',
  'const gain = [1, 2]; exports.table = gain; exports.scale = (x) => gain[x];',
])('one that uses what can change needs a marker: %s', (source) => {
  write('scale.js', source);
  expect(build().diagnostics).toContainEqual(
    expect.objectContaining({
      code: 'unmarked-helper',
      message: expect.stringMatching(/`gain` can change/),
    }),
  );
});
