// What WGSL must avoid for implementations that the tests cannot run.
import { artifactOf } from './artifacts';

test.each([
  ['a + b', 'i32(u32(a) + u32(b))'],
  ['a - -5', /i32\(u32\(a\) (- 4294967291u|\+ 5u)\)/],
  ['-a', 'i32(0u - u32(a))'],
  ['Math.abs(a)', 'max(x, i32(0u - u32(x)))'],
  ['a << 3', 'i32(u32(a) << 3u)'],
  ['(Math.imul(a, 31) ^ b) + 1', 'i32(((u32(a) * 31u) ^ u32(b)) + 1u)'],
  ['(a & 255) + 1', '= (a & 255) + 1;'],
])('%s never overflows an i32', (expression, expected) => {
  const { wgsl } = artifactOf(
    `function k(a: i32, b: i32, o: Int32Array) { o[0] = ${expression}; }`,
  );
  expect(wgsl.split('k_proved')[0]).toMatch(expected);
});

const members = (count) => Array.from({ length: count }, (_, i) => `m${i}`);
const typed = (count) => `{ ${members(count).map((name) => `${name}: i32`)} }`;
const total = (count, of) =>
  members(count)
    .map((name) => `o[0] ^= ${of}.${name};`)
    .join('');

test.each([
  ['numbers in a record', 1023, (n) => `(o: Int32Array, r: ${typed(n)}[]) { o[0] = r[0].m0; }`],
  ['numbers in its arguments', 1010, (n) => `(o: Int32Array, r: ${typed(n)}) { ${total(n, 'r')} }`],
  [
    'levels of nesting',
    61,
    (n) => `(o: Int32Array) { ${'if (o[1] > 0) { o[1]--;'.repeat(n)} ${'} o[0]++;'.repeat(n)} }`,
  ],
])('the limit on %s is noted just past %i', (what, most, rest) => {
  const excess = (n) => artifactOf(`function k${rest(n)}`, 'targets=wgsl').wgslExcess;
  expect([excess(most), excess(most + 1)]).toEqual([undefined, expect.stringContaining(what)]);
});

test.each([
  [
    'threadBytes',
    2048,
    (n) => `(o: Int32Array) { const h = new Int32Array(${n}); h[o[1]] = 1; o[0] = h[o[2]]; }`,
  ],
  [
    'tables',
    2047,
    (n) => `(o: Int32Array) { o[0] = T[o[1]]; } const T = [${members(n).map((_, i) => i)}];`,
  ],
  [
    'kinds',
    6,
    (n) =>
      `(o: Int32Array, ${members(n).map((name) => `${name}: Int32Array`)}) { o[0] = ${members(n)
        .map((name) => `${name}[0]`)
        .join(' ^ ')}; }`,
  ],
])('a kernel has %s only past %i', (what, most, rest) => {
  const [within, past] = [most, most + 1].map((n) =>
    artifactOf(`function k${rest(n)}`, 'targets=wgsl'),
  );
  expect([within.wgslMemory, past.wgslExcess]).toEqual([undefined, undefined]);
  expect(past.wgslMemory[what]).toBeDefined();
});

test('doubles in software are not multiplied by one, or twice alike', () => {
  const { wgsl } = artifactOf(
    `function k(o: Float64Array) {
      const [a, b] = [o[2], o[3]];
      o[0] = (1 * a + b * b) / (-1 * a + b * b);
    }`,
  );
  const [general] = wgsl.split('fn k_general')[1].split('fn k_proved');
  expect(general.match(/soft_mul_f64/g)).toHaveLength(1);
});
