// The fixtures and the fuzzer show that schedules are right. These tests show which a kernel gets, and why it gets none.
import { analyse } from '../src/compile';
import { marked } from './artifacts';

const PARAMS = `a: Float32Array, b: Float32Array, c: Float32Array, at: Int32Array, out: Int32Array,
  bytes: Uint8Array, pixels: Uint8Array, m: i32, n: i32`;

function schedulesOf(body, options = '') {
  const placed = body.replace(/(?<!\.)\b[xy]\b/g, 'globalIdx.$&');
  const source = marked(`function k(${PARAMS}) { ${placed} }`, options);
  const { kernels, reporter } = analyse(source, { filename: 'k.ts', verify: true });
  expect(reporter.diagnostics()).toEqual([]);
  const { forms, obstacles } = kernels[0].versions[0].schedules();
  return { steps: forms.flatMap(({ form }) => form.steps), obstacles };
}

const each = (round) => `for (let k = 0; k < n; k++) { ${round} }`;
const folding = (round, first = 0) => `let s = ${first}; ${each(round)} c[x] = s;`;
const product = (round) => `let s = 0; ${each(round)} c[y * m + x] = s;`;
const ROW = 'a[x * n + k]';
const TERM = 'a[y * n + k] * b[k * m + x]';

test.each([
  [product(`s += ${TERM};`), { of: ['a', 'b'] }],
  [product('s = Math.min(s, a[y * n + k] + b[x * n + k]);'), { of: ['a', 'b'] }],
  [product(`if (a[y * n + k] > 0) s += ${TERM};`), { of: ['a', 'b'] }],
  [each(`c[y * m + x] += ${TERM};`), { of: ['a', 'b'] }],
  [
    `if (x >= m * m) return; let s = 0; ${each('s += a[Math.floor(x / m) * n + k] * b[k * m + (x % m)];')} c[x] = s;`,
    { of: ['a', 'b'] },
  ],
  [`let s = 0; for (let k = 0; k < x; k++) s += ${TERM}; c[y * m + x] = s;`, { of: ['a', 'b'] }],
  [folding(`s += ${ROW};`), { over: 'grid', to: 'coalesce' }],
  [`if (x & 1) { ${folding(`s += ${ROW};`)} } else c[x] = 1;`, { to: 'coalesce' }],
  [folding(`const d = (a[x] - a[k]) ** 2; if (d < s) s = d;`, 'Infinity'), { to: 'fill' }],
  [`let s = 0; ${each(`s = 0.9 * s + ${ROW};`)} a[x * n] = s;`, { stage: ['a'] }],
  [
    'let s = 0; for (let k = x; k < n; k++) s = 0.9 * s + a[k * m + x]; c[x] = s;',
    { ahead: [expect.any(Number)] },
  ],
  [each(`b[x * n + k + 1] = b[x * n + k] * ${ROW};`), { stage: ['a', 'b'] }],
  [`if (x & 1) { ${folding(`s += ${ROW};`)} } b[x] = 1;`, { to: 'coalesce' }],
  ['atomic.add(c, y, a[y * n + x]);', { to: 'coalesce' }],
  [folding('s += a[k * m + x];'), { over: 'grid', to: 'fill' }],
  [each(`c[x] += ${ROW};`), { to: 'coalesce' }],
  [
    `let best = 0, s = 0; ${each(`if (${ROW} > best) { best = ${ROW}; s = k; }`)} out[x] = s;`,
    { to: 'coalesce' },
  ],
  [
    'let s = 0; for (let k = at[x]; k < at[x + 1]; k++) s += a[k]; c[x] = s;',
    { over: 'block', to: 'coalesce' },
  ],
  [`let s = 0; ${each(`s += ${ROW};`)} ${each(`b[x * n + k] = ${ROW} / s;`)}`, { hold: ['a'] }],
  ['atomic.add(c, 0, a[x]);', { gather: ['c'], in: 'registers' }],
  ['atomic.max(out, at[x], x);', { gather: ['out'], in: 'shared memory' }],
  ['b[x * m + y] = a[y * n + x];', { of: ['a'] }],
  ['b[x * m + y] = a[x * m + y];', { reorder: 'globalIdx.y' }],
  ['b[x] = a[Math.max(x - 1, 0)] + a[Math.min(x + 1, n - 1)];', { interior: 2 }],
  ['pixels[4 * x + 1] = bytes[4 * x] + bytes[4 * x + 2];', { words: ['pixels', 'bytes'] }],
])('%s gets %j', (body, step) => {
  expect(schedulesOf(body).steps).toContainEqual(expect.objectContaining(step));
});

test.each([
  [folding(`s = 0.9 * s + ${ROW};`), 'each round needs the `s` of the one before'],
  [folding(`s += ${ROW};`), '`s` is a strict sum', 'strict'],
  [folding(`s += ${ROW};`), '`s` is a sum of doubles', 'f64'],
  [each(`atomic.add(c, x, ${ROW});`), 'strict atomic sums keep their order', 'strict'],
  [folding(`if (${ROW} < 0) break; s += ${ROW};`), 'a round may leave it early'],
  [
    `let s = 0; for (let k = n; k > 0; k -= 2) s += ${ROW}; c[x] = s;`,
    'it does not rise by a constant',
  ],
  [
    `let s = 0, k = 0; while (${ROW} > 0) s += a[k++]; c[x] = s;`,
    'it does not count its rounds beforehand',
  ],
  [`if (x & 1) { ${folding(`s += ${ROW};`)} } ${each('b[x * n + k] = 1;')}`, 'it is in a branch'],
  [each('a[x * n + k + 1] += a[x * n + k];'), 'its rounds may meet at an element of `a`'],
  [
    `const own = new Float32Array(4); ${each(`own[k & 3] += ${ROW};`)} c[x] = own[x & 3];`,
    'its rounds change a private array',
  ],
  [`b[x] += 1; ${folding(`s += ${ROW};`)}`, '`b` changes around it'],
  [each(`c[atomic.add(out, 0, 1)] = ${ROW};`), 'the result of an atomic operation is used'],
  ['c[atomic.add(out, 0, 1)] = a[x];', 'atomic updates are not gathered: their results are used'],
  [
    `out[y * m + x] = 1; ${product(`s += ${TERM};`)}`,
    'more than names and early returns come before it',
  ],
  [
    `${product(`s += ${TERM};`)} ${each('out[(y * m + x) * n + k] = s;')}`,
    'another loop follows it',
  ],
  [
    `let s = 0; for (let k = 0; k < at[x]; k++) s += ${TERM}; c[y * m + x] = s;`,
    'the launch cannot work out its bounds',
  ],
  [
    product(`s += ${TERM}; out[(y * m + x) * n + k] = s;`),
    'a round does more than update variables',
  ],
  [product(`if (a[y * n + k] > 0) s += b[at[k] * m + x];`), 'is read only on a condition'],
])('%s is told: %s', (body, reason, ...options) => {
  expect(schedulesOf(body, options[0]).obstacles).toContainEqual(expect.stringContaining(reason));
});

test.each([
  ['an element-wise kernel', 'c[x] = a[x] + b[x];'],
  ['a short loop', 'let s = 0; for (let k = 0; k < 3; k++) s += a[at[x] + k * n]; c[x] = s;'],
  ['a wrapping sum that is compared with its own term', 'b[x] = ((x + n) | 0) > n ? a[x] : 0;'],
  ['a kernel that sees its block', folding(`s += ${ROW} * threadIdx.x;`)],
  ['updates of elements that no two threads share', 'atomic.add(c, x, a[x]);'],
  ['updates of two kinds', 'atomic.add(out, 0, x); atomic.max(out, 0, x);'],
  ['updates of an array that the kernel reads', 'atomic.add(out, 0, out[1]);'],

  [
    'a word that two threads write in',
    'pixels[4 * x + 3] = 255; if (y === 0) pixels[4 * x] = 1; else pixels[4 * x + 1] = 2;',
  ],
  ['a loop that reads where it may have written', each('a[x * n + k] += a[x * n + (k >> 1)];')],
  ['a strict sum into a cell', 'atomic.add(c, 0, a[x]);', 'strict'],
  ['a kernel marked schedule=off', product(`s += ${TERM};`), 'schedule=off'],
])('%s has no schedule', (_, body, ...options) => {
  expect(schedulesOf(body, options[0]).steps).toEqual([]);
});

test('a strict product is tiled, which keeps its order, and not spread', () => {
  const { steps } = schedulesOf(product(`s += ${TERM};`), 'strict');
  expect(new Set(steps.map((step) => Object.keys(step)[0]))).toEqual(new Set(['coarsen', 'tile']));
});
