// Which schedule a kernel gets on `wasm`. fixtures/schedules/cpu.ts checks the results.
import { analyse } from '../src/compile';

function compiled(body, marker = '') {
  const source = `import { atomic, globalIdx } from 'superstep';
    /* @kernel ${marker} */
    function k(a: Float32Array, b: Float32Array, c: Float32Array, keys: Int32Array, n: number) {
      const { x, y } = globalIdx;
      ${body}
    }`;
  return analyse(source, { verify: true }).kernels[0].versions[0];
}

const PRODUCT =
  'let s = 0; for (let k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x]; c[y * n + x] = s;';
const ROW_SUM = 'let s = 0; for (let k = 0; k < n; k++) s += a[x * n + k]; c[x] = s;';

test.each([
  [PRODUCT, /in tiles: 4 rows .* of `b`, from a copy/],
  ['for (let k = 0; k < n; k++) c[x * n + y] += a[x * n + k] * b[k * n + y];', /in tiles.* of `b`/],
  [
    'for (let k = 0; k < n; k++) c[x] += a[Math.floor(x / n) * n + k] * b[k * n + (x % n)];',
    /in tiles/,
  ],
  [ROW_SUM, /loops run in the lanes/],
  [
    'let s = 0; for (let k = 0; k < n; k++) s = s * 0.5 + a[x * n + k]; c[x] = s;',
    /needs the `s` of the one before/,
  ],
  [
    'let s = 0; for (let j = 0; j < n; j++) for (let k = 0; k < 9; k++) s += a[x * 9 + k] * b[j * 9 + k]; c[x] = s;',
    /copies its part of `a`/,
  ],
  ['c[x * n + y] = a[x * n + y] + b[y];', /regrouped/],
  ['c[x] = a[Math.max(x - 1, 0)] + a[Math.min(x + 1, n - 1)];', /Away from the edges/],
  ['atomic.add(c, 0, a[x]);', /`c` in a register/],
  ['atomic.add(c, keys[x], a[x]);', /`c` in a table/],
  ['b[x] = atomic.add(c, 0, a[x]);', /stays atomic: their results are used/],
])('%s', (body, expected) => {
  const kernel = compiled(body);
  expect(kernel.cpuSchedule().join(' ')).toMatch(expected);
  expect(() => kernel.inLanes()).not.toThrow();
});

test.each([ROW_SUM, 'atomic.add(c, 0, a[x]);'])('`strict` keeps the order of %s', (body) =>
  expect(compiled(body, 'strict').cpuSchedule().join(' ')).toMatch(/strict sum.* keeps its order/),
);

const entriesOf = (...args) =>
  compiled(...args)
    .inLanes()
    .map(([name]) => name);

test('only a kernel with a schedule gets more entries', () => {
  expect(entriesOf(PRODUCT)).toContain('k_proved_scheduled');
  expect(entriesOf(PRODUCT, 'schedule=off')).toEqual(['k_general', 'k_proved']);
  expect(entriesOf('c[x] = a[x] + b[x];')).toEqual(['k_general', 'k_proved']);
});
