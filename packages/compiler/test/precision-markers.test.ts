// The words that pick a precision, and the build option that stands for one of them.
import { analyse } from '../src/compile';
import { compile } from '../src/index';

const kernel = (words, type = 'Float32Array') => `import type { f64 } from 'superstep';
/* @kernel ${words} */ function k(o: Float32Array, a: ${type}) { o[0] = 1; }`;
const isSingle = (source, precision) =>
  !!analyse(source, { precision }).kernels[0].versions[0].kernel.options.f32;
const loop = (words) =>
  `function f(a: Float32Array) { /* ${words} */ for (let i = 0; i < a.length; i++) a[i] *= 0.3; }`;
const messages = (source) =>
  compile(source, { targets: ['js'] }).diagnostics.map(({ message }) => message);

test.each([
  ['', undefined, false],
  ['f32', undefined, true],
  ['fastmath', undefined, true],
  ['fastmath f64', undefined, false],
  ['', 'f32', true],
  ['f64', 'f32', false],
])('@kernel %s, with the precision %s', (words, precision, expected) => {
  expect(isSingle(kernel(words), precision)).toBe(expected);
});

test.each(['f64', 'Float64Array', '{ x: f64 }', '{ x: f64 }[]'])(
  'the option leaves a kernel that takes %s in doubles',
  (type) => {
    expect(isSingle(kernel('', type), 'f32')).toBe(false);
  },
);

test.each(['@gpu f32', '@force_gpu f32', '@gpu f64'])('%s marks a loop', (words) =>
  expect(compile(loop(words), { targets: ['js'] }).loops).toHaveLength(1),
);

test.each([kernel('f32 f64'), loop('@gpu f64 f32')])('%s is refused', (source) =>
  expect(messages(source)).toEqual(['The marker option `f32` contradicts `f64`.']),
);

test('another precision is refused', () =>
  expect(() => compile('', { precision: 'f16' })).toThrow('"precision" must be "f32"'));
