import { transformSync } from '@babel/core';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { app } from '../../test/support/machine';

const build = (source, { filename = 'k.ts', options = {}, plugins = [] } = {}) =>
  transformSync(source, {
    filename,
    configFile: false,
    sourceMaps: true,
    sourceType: 'unambiguous',
    presets: ['@babel/preset-typescript'],
    plugins: [[require.resolve('../../dist/babel.js'), options], ...plugins],
  });

const KERNELS = `import { globalIdx } from 'superstep';
/* @kernel */ export default function one(o: Int32Array) { o[globalIdx.x] += 1; }
/* @kernel */
export function ten(o: Int32Array) {
  o[globalIdx.x] += 10;
}
export const hundred = /* @kernel */ ((o: Int32Array) => { o[globalIdx.x] += 100; }) satisfies unknown;
`;
const MAIN =
  'const o = new Int32Array(1); for (const k of Object.values(kernels)) launch(k, 1, o); Vector.from(o).read().then(([n]) => console.log(n));';

test('ES modules', () => {
  const main = `import { launch, Vector } from 'superstep'; import * as kernels from './k.mjs'; ${MAIN}`;
  expect(app({ 'k.mjs': build(KERNELS).code, 'main.mjs': main }).node('main.mjs').stdout).toBe(
    '111\n',
  );
});

test('modules that become CommonJS', () => {
  const { code } = build(KERNELS, { plugins: ['@babel/plugin-transform-modules-commonjs'] });
  const main = `const { launch, Vector } = require('superstep'), kernels = require('./k.js'); ${MAIN}`;
  expect(app({ 'k.js': code, 'main.js': main }).node('main.js').stdout).toBe('111\n');
});

test('CommonJS with JSDoc', () => {
  const source = `'use strict';
    const { globalIdx: id, launch, Vector } = require('superstep');
    const kernels = { five };
    /** @kernel
     * @param {Int32Array} o */
    function five(o) { o[id.x] += 5; }
    ${MAIN}`;
  expect(app({ 'main.js': build(source, { filename: 'k.js' }).code }).node('main.js').stdout).toBe(
    '5\n',
  );
});

test('the closure maps to the source', () => {
  const { code, map } = build(KERNELS);
  const lines = code.split('\n');
  const line = lines.findIndex((text) => /^ +o\[.*\+ 10\b/.test(text));
  expect(
    originalPositionFor(new TraceMap(map), { line: line + 1, column: lines[line].indexOf('o[') }),
  ).toMatchObject({ line: 5, column: 2 });
});

test('a second build changes nothing', () => {
  const { code } = build(KERNELS);
  expect(build(code).code).toBe(code);
});

test('errors and wrong options fail the build', () => {
  expect(() => build('/* @kernel */ function k(a, b) {}')).toThrow(
    /k\.ts:1:26: error \[missing-type\][^]*k\.ts:1:29/,
  );
  expect(() => build(KERNELS, { options: { targets: 'cuda' } })).toThrow(
    /Babel configuration: "targets" must be a list/,
  );
});
