import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { app, folderWith, root } from '../../test/support/machine';

const PLUGIN = join(root, 'dist/swc.wasm');

/** Compiles main.ts to main.mjs, or to main.cjs. Each build has a process, for its working directory. */
function build(files, { type = 'es6', prepare = () => {} } = {}) {
  const experimental = { plugins: [[PLUGIN, {}]], cacheRoot: join(root, '.cache/swc') };
  const options = {
    module: { type },
    isModule: 'unknown',
    jsc: { target: 'es2022', parser: { syntax: 'typescript' }, experimental },
  };
  const output = type === 'es6' ? 'main.mjs' : 'main.cjs';
  const made = app({
    ...files,
    'build.cjs': `const { code } = require(${JSON.stringify(require.resolve('@swc/core'))}).transformFileSync('main.ts', ${JSON.stringify(options)});
      require('fs').writeFileSync('${output}', code);`,
  });
  prepare(made.cwd);
  const { status, stderr } = made.node('build.cjs');
  const run = () => made.node(output).output.join('');
  return { ...made, status, stderr, run, code: () => readFileSync(join(made.cwd, output), 'utf8') };
}

const FORMS = `\uFEFF'use strict';
import { launch, type i32 } from 'superstep'; // ünïcödé 😀
const results = [];
const run = async (kernel) => {
  const o = new Int32Array(1);
  await launch(kernel, { threads: 1, device: 'native' }, o);
  results.push(o[0]);
};
const early = run(hoisted);
/* @kernel */ export function hoisted(o: Int32Array) { o[0] = 1; }
/* @kernel */ export default function named(o: Int32Array) { o[0] = 2; }
const arrow = /* @kernel */ (o: Int32Array) => { o[0] = 3; };
const holder = { /* @kernel */ own: function (o: Int32Array) { o[0] = 4; } };
const gain = 100;
function make(gain: i32) {
  // A comment that stays.
  // @kernel
  function inner(o: Int32Array) { o[0] = gain; }
  return inner;
}
void early.then(async () => {
  for (const kernel of [named, arrow, holder.own, make(5), make(6)]) await run(kernel);
  console.log(results.join(), gain);
});`;

test.each(['es6', 'commonjs'])('every form of kernel compiles, to a module of type %s', (type) => {
  const built = build({ 'main.ts': FORMS.replaceAll('\n', '\r\n') }, { type });
  expect(built.stderr + built.run()).toBe('1,2,3,4,5,6 100\n');
  expect(built.code()).not.toContain('@kernel');
  expect(built.code()).toContain('A comment that stays.');
});

test('a script gets `require`, and a kernel that is one expression compiles', () => {
  const source = `const { launch } = require('superstep');
    const one = /* @kernel */ (o: Int32Array) => (o[0] = 7);
    const o = new Int32Array(1);`;
  const built = build(
    {
      'main.ts': `${source} launch(one, { threads: 1, device: 'native' }, o).then(console.log.bind(0, o));`,
    },
    { type: 'commonjs' },
  );
  expect(built.stderr + built.run()).toBe('Int32Array(1) [ 7 ] undefined\n');
});

test.each(['', '// only a comment about a @kernel', 'export const a = 1;'])(
  'the file %j passes',
  (source) => {
    expect(build({ 'main.ts': source })).toMatchObject({ status: 0 });
  },
);

const IMPORTING =
  "import { twice } from './link/helper';\n/* @kernel */ export function k(o: Int32Array) { o[0] = twice(2); }";
const HELPER = '/* @device */ export function twice(x: number) { return 2 * x; }';

test.each([
  ['leaves the working directory', () => folderWith({ 'helper.ts': HELPER })],
  ['leads to itself', () => 'link'],
  ['lies directly in the working directory', () => 'real'],
])('an import through a link that %s points to the loader', (_, target) => {
  const { status, stderr } = build(
    { 'main.ts': IMPORTING, 'real/helper.ts': HELPER },
    { prepare: (cwd) => symlinkSync(target(), join(cwd, 'link')) },
  );
  expect(stderr).toMatch(/main\.ts:2:\d+: error \[unresolved-import\][^]*superstep\/loader/);
  expect(status).toBe(1);
});

test('an import of a pipe does not hang', () => {
  const prepare = (cwd) => execFileSync('mkfifo', [join(cwd, 'link/helper.ts')]);
  expect(build({ 'main.ts': IMPORTING, 'link/other.ts': '' }, { prepare }).stderr).toContain(
    'superstep/loader',
  );
});

const sumOf = (terms) => `import { launch } from 'superstep';
  /* @kernel */ function k(o: Int32Array) { o[0] = o[1]${' + o[1]'.repeat(terms - 1)}; }
  for (const device of ['native', 'check']) {
    const o = Int32Array.of(0, 3);
    await launch(k, { threads: 1, device }, o);
    console.log(o[0]);
  }`;

test("a long sum fits the plugin's stack, and a longer one points to the loader", () => {
  expect(build({ 'main.ts': sumOf(100) }).run()).toBe('300\n300\n');
  expect(build({ 'main.ts': sumOf(390) }).stderr).toMatch(/small stack.*superstep\/loader/);
});

// No release of SWC has such a tree, so this plays its part.
test.each([
  ['is no CBOR', [0xff, 0xff, 0xff, 0xff]],
  ['has another root', [0xc1, 0x82, 0x00, 0x80]],
])('a tree that %s points to the loader', (_, tree) => {
  const module = new WebAssembly.Module(readFileSync(PLUGIN));
  const imports = { env: {}, wasi_snapshot_preview1: {} };
  for (const { module: from, name } of WebAssembly.Module.imports(module))
    imports[from][name] = () => 0;
  let reported;
  imports.env.__emit_diagnostics = (at, length) =>
    (reported = Buffer.from(plugin.memory.buffer, at, length).toString());
  const plugin = new WebAssembly.Instance(module, imports).exports;
  const at = plugin.__alloc(tree.length);
  new Uint8Array(plugin.memory.buffer).set(tree, at);
  plugin.__transform_plugin_process_impl(at, tree.length, 1, 1);
  expect(reported).toMatch(/does not know this SWC's syntax tree.*superstep\/loader/);
});
