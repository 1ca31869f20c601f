// Which of CUDA's ways to multiply each fixture takes, and what is refused.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '../src/index';
import { artifacts, entry, marked } from './artifacts';

test('the fixtures reach each way', () => {
  const source = readFileSync(join(__dirname, '../../../fixtures/threads/matrices.ts'), 'utf8');
  const ways = artifacts(source).map((artifact) => {
    const calls = entry(artifact, artifact.variants.packed).matchAll(
      /ss_multiply(_strips)?<ss_tile<(\d+), \d+>, ss_tile<(\d+)/g,
    );
    const named = [...calls].map(([, strips, a, b]) => `${strips ? 'wgmma' : 'mma'} ${a} ${b}`);
    return [artifact.name, [...named, ...(artifact.dynamicShared ? ['dynamic'] : [])]];
  });
  // The numbers are the strides of swizzled operands.
  expect(Object.fromEntries(ways)).toEqual({
    padded: ['mma 0 0'],
    swizzled: ['mma 64 128'],
    moving: ['mma 0 64'],
    portable: [],
    pair: ['mma 64 0', 'mma 0 0'],
    strips: ['wgmma 64 64'],
    wideStrips: ['wgmma 64 192', 'wgmma 64 192'],
    deepStrips: ['wgmma 128 128', 'dynamic'],
    quarters: ['mma 64 0'],
    tight: ['mma 64 64', 'dynamic'],
  });
});

const product = (args, array = 's') =>
  `const m = cooperativeMatrix(16, 16); m.multiplyAdd(${array}, ${args}); m.forEach((v, r, c) => { o[16 * r + c] = v; });`;

test.each([
  ['matrix-shape', 'cooperativeMatrix(16, 16);', ''],
  ['matrix-shape', 'cooperativeMatrix(16, 16);', 'block=48'],
  ['matrix-shape', 'cooperativeMatrix(16, 16);', 'block=64'],
  ['matrix-shape', 'cooperativeMatrix(16, 24);'],
  ['matrix-shape', 'cooperativeMatrix(0, 16);'],
  ['matrix-shape', 'cooperativeMatrix(n, 16);'],
  ['matrix-shape', 'cooperativeMatrix(256, 256);'],
  ['matrix-shape', product('0, 16, s, 0, 16, 8')],
  ['matrix-shape', product('0, 16, s, 0, 16, n')],
  ['argument-count', product('0, 16, s, 0, 16')],
  ['type-mismatch', product('0, 16, s, 0, 16, 16', 'n')],
  ['type-mismatch', 'cooperativeMatrix(16, 16).forEach(1);'],

  ['divergent-barrier', product('8 * threadIdx.x, 16, s, 0, 16, 16')],
  ['divergent-barrier', product('0, 16, s, 0, threadIdx.x, 16')],
  ['divergent-barrier', `if (threadIdx.x > 0) { ${product('0, 16, s, 0, 16, 16')} }`],
])('%s: %s', (...[code, body, options = 'block=32']) => {
  const source = marked(
    `function k(o: Float32Array, n: i32) { const s = shared(Float16Array, 1024); ${body} }`,
    options,
  );
  const { diagnostics } = compile(source, { filename: 'k.ts', verify: true });
  expect([...new Set(diagnostics.map((one) => one.code))]).toEqual([code]);
});

test('a tile may start where memory says, on every target', () => {
  const source = marked(
    `function k(o: Float32Array) { const s = shared(Float16Array, 1024); ${product('o[0], 16, s, 0, 16, 16')} }`,
    'block=32',
  );
  expect(compile(source, { filename: 'k.ts', verify: true }).diagnostics).toEqual([]);
});
