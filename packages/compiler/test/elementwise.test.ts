import { defineKernel, launch } from 'superstep';
import { isElementwise, spliceElementwise } from '../src/artifact/elementwise';
import { compileIr } from '../src/compile-ir';
import { globalIdx, KernelBuilder } from '../src/ir/builder';
import { artifactOf } from './artifacts';

const X = Float32Array.of(-2.5, -1, -0, 0.75, 3, 6, 100, NaN, Infinity);
const [N, FLAG] = [-7, true];

const artifactWith = (body) =>
  artifactOf(
    `function k(x: Float32Array, n: i32, flag: boolean, o: Float32Array) { const i = globalIdx.x; ${body} }`,
    // The format has no doubles, and no integers past 32 bits.
    'wraps',
  );

function spliced(artifact) {
  const builder = new KernelBuilder();
  const [x, o] = [builder.buffer('x', 'f32'), builder.buffer('o', 'f32')];
  const values = [x.load(globalIdx.x), N, FLAG, 0];
  const index = globalIdx.x;
  o.store([index], spliceElementwise(builder, artifact, { index, count: X.length, values }));
  return compileIr(builder.finish('spliced'), { targets: ['wasm'], verify: true });
}

const NESTED =
  'let y = x[i]; a: for (let j = 0; j < 3; j++) { for (let k = 0; k < 3; k++) { const big = y > 5; if (big === flag) continue a; if (k > i) break a; y += 1.5; } } o[i] = y;';

test.each([
  NESTED,
  'switch (i % 4) { case 0: case 3: o[i] = 1; break; case 1: o[i] = x[i]; break; default: o[i] = n; }',
  'const f = (j) => { let y = x[j]; for (let k = 4; k > j; k--) y += k; return y; }; o[i] = f(i) * f(i);',
  'if (x[i] < 1 || i === x.length - 1) return; o[i] += x[i]; o[i] *= 2;',
  'o[i] = x[i] > 50 ? -Infinity : x[i] < 0 ? NaN : i === 3 ? -0 : 1e21;',
  'o[i] = (Math.imul(i + n, 0x7fffffff) ^ ~(i << 30)) >> 20;',
  'o[i] = ((i + n) % 4) * 0.5 + Math.floor((i + n) / 3) + (Math.abs(n) | 0) + Math.max(i, 2);',
  'o[i] = +(x[i] ? 0.25 : 0.5) + (x[i] | 0) + +flag;',
  'o[i] = Number.isInteger(x[i]) && !Number.isNaN(x[i]) ? Math.round(x[i] / 4) : x[i] ?? 1;',
])('a spliced kernel computes what JavaScript does: %s', async (body) => {
  const [actual, expected] = [X, X].map(({ length }) => new Float32Array(length));
  const plain = new Function('x', 'n', 'flag', 'o', 'i', body);
  X.forEach((_, i) => plain(X, N, FLAG, expected, i));
  const kernel = defineKernel(spliced(artifactWith(body)));
  await launch(kernel, { threads: X.length, device: 'wasm' }, X, actual);
  expect(actual).toEqual(expected);
});

test.each([
  'o[i] = x[i + 1] ?? 0;',
  'o[i] = x[i] = 1;',
  'o[i] = x[i] + globalIdx.y;',
  'const a = new Float32Array(2); a[i & 1] = 1; o[i] = a[0];',
])('this is not element-wise: %s', (body) => {
  expect(artifactWith(body).elementwise).toBeUndefined();
});

describe('stored tokens', () => {
  const artifact = artifactWith(NESTED);
  const withTokens = (elementwise) => ({ ...artifact, elementwise });

  test.each([
    ['no string', ['set', '$3', '1f']],
    ['an unknown operation', 'set $3 constructor $0'],
    ['a missing operand', 'set $3 add $0'],
    ['an operand too many', 'set $3 $0 $0'],
    ['mixed types', 'set $3 add $0 $1'],
    ['a fraction as an integer', 'set $1 0.5'],
    ['a variable out of scope', 'block let f32 1f end set $3 $4'],
    ['a jump out of nothing', 'leave 1'],
    ['an open block', 'loop'],
    ['an early end', 'end set $3 1f'],
    ['endless nesting', `set $3 ${'neg '.repeat(1e5)}$0`],
  ])('are refused for %s', (_, tokens) => {
    expect(isElementwise(withTokens(tokens))).toBe(false);
  });

  test('with one token changed, are refused or else compile', () => {
    const tokens = artifact.elementwise.split(' ');
    const accepted = tokens
      .flatMap((_, i) => [tokens.toSpliced(i, 1), tokens.with(i, tokens.at(-1 - i))])
      .map((changed) => withTokens(changed.join(' ')))
      .filter(isElementwise);
    expect(accepted.length).toBeGreaterThan(0);
    for (const one of accepted) expect(spliced(one).wasm).toBeDefined();
  });
});
