import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { compile, formatPlan } from '../src/index';

const inFunction = (body: string) =>
  `function f(x: Float32Array, out: Float32Array, rows: { a: number }[], s: number) {\n${body}\nreturn s;\n}`;
const compiled = (body: string, offload?: 'auto') =>
  compile(inFunction(body), { filename: 'f.ts', offload, targets: ['js'], verify: true });

test.each([
  ['s = x.length;', 'misplaced-loop-marker', /not in front of a loop or a call/],
  ['s = x?.map((v) => v);', 'misplaced-loop-marker', /no `\?\.`/],
  ['const g = () => x.map((v) => v);', 'misplaced-loop-marker', /statement that calls/],
  ['x.forEach((v, i) => { x[i + 1] = v; });', 'loop-dependence', /`forEach`.*`x\[i \+ 1]`.*`v`/],
  ['out = x.map((v) => (s += v));', 'loop-dependence', /`map`.*assigns `s`/],
  ['s = x.reduce((t, v) => t / 2 + v, 0);', 'loop-dependence', /`reduce`.*more with the total/],
  ['s = x.reduce((t, v, i) => (out[i] = t) + v);', 'loop-dependence', /more with the total/],
  ['s = x.reduce(Math.max);', 'loop-unsupported', /`\(a, b\) => Math.max\(a, b\)`/],
  ['s = x.reduce((t, v) => [t[0] + v], [0]);', 'loop-unsupported', /total is an object/],
  ['out = x.filter((v, i) => (x[i] = -v));', 'loop-unsupported', /its test writes to `x`/],
  ['x.forEach((v) => console.log(v));', 'loop-unsupported', /`console.log`/],
  ['out = x.map(...s);', 'loop-unsupported', /a spread/],
])('%s is a build error', (statement, code, words) => {
  const [first] = compiled(`/* @gpu */ ${statement}`).diagnostics;
  expect([first.code, first.line]).toEqual([code, 2]);
  expect(`${first.message} ${first.fix}`).toMatch(words);
});

test.each([
  '(t, v) => (v > 0 ? t + v : t)',
  '(t, v) => { t += v; return t; }',
  '(t, v, i) => { if (v < 0) { if (i % 2) return t; v = -v; } return t - v; }',
  '(a, b) => (a < b ? a : b)',
  '(at, v, i, all) => (v > all[at] ? i : at)',
  'function (this: void, t, v) { return Math.max(t, v); }',
])('%s is a reduction', (callback) => {
  const { plan, diagnostics } = compiled(`/* @gpu */ s = x.reduce(${callback}, 0);`);
  expect(diagnostics).toEqual([]);
  expect(plan).toMatchObject([{ method: 'reduce', offloaded: true }]);
  expect(plan[0].copies![0]).toMatch(/^x: to the device/);
});

test('the plan has each call of a chain, with the loops of its callback', () => {
  const { plan } = compiled(`while (s < 9)
    /* @force_gpu */
    s = x
      .filter((v) => v > s)
      .map((v) => { for (let k = 0; k < s; k++) v *= v; return v; })
      .reduce((sum, v) => sum + v);`);
  expect(plan).toMatchObject([
    {
      offloaded: false,
      inner: [
        { line: 5, method: 'filter', offloaded: true, inner: [] },
        { line: 6, method: 'map', offloaded: true, inner: [{ offloaded: false }] },
        { line: 7, method: 'reduce', offloaded: true },
      ],
    },
  ]);
  const text = formatPlan(plan);
  expect(text).toContain('f.ts:7: reduce offloaded: it is marked @force_gpu; it reduces into sum');
  expect(text).toContain('copy  x.filter(…): to the device');
  expect(text).toContain("guard `map` is JavaScript's own");
});

test('a call with no marker stays as it is, and so does what is built already', () => {
  const body = 'for (let i = 0; i < s; i++) out[i] = i;\nout = x.map((v) => v);';
  expect(compiled(body, 'auto').code).toContain('\nout = x.map((v) => v);');
  const { code } = compiled('/* @gpu */ out = x.map((v) => v);');
  expect(code).toContain('defineCall');
  expect(compile(code, { filename: 'f.ts' })).toMatchObject({ code, diagnostics: [] });
});

test('the source map leads back to the receiver and the callback', () => {
  const { code, map } = compiled(
    '/* @gpu */ s = out.subarray(1)\n  .map((value) => -value).at(0);',
  );
  const lines = code.split('\n');
  const origin = (text: string) => {
    const line = lines.findLastIndex((one) => one.includes(text));
    const place = { line: line + 1, column: lines[line].lastIndexOf(text) };
    const found = originalPositionFor(new TraceMap(map as never), place);
    return [found.line, found.column];
  };
  expect(['out.subarray', 'map((value', '-value', 'at(0)'].map(origin)).toEqual([
    [2, 15],
    [3, 3],
    [3, 18],
    [3, 26],
  ]);
});

test.each([
  ['if (x[i] > 0) out[s++] = x[i];', true],
  ['if (x[i] > 0) x[s++] = x[i];', true],
  ['if (x[i] > 0) { out[s] = i; s += 2; }', false],
  ['if (x[i] > 0) { out[s + 1] = i; out[s] = 0; s += 2; }', false],
  ['{ out[s] = i; if (x[i] > 0) s++; }', false],
  ['if (x[i] > 0) out[s++] = s;', false],
  ['if (x[i] > x[i - 1]) x[s++] = x[i];', false],
  ['{ if (x[i] > 0) x[s++] = 1; out[i] = x[i]; }', false],
])('whether %s compacts on a device: %s', (body, offloaded) => {
  const { plan } = compiled(`for (let i = 1; i < x.length; i++) ${body}`, 'auto');
  expect(plan).toMatchObject([{ offloaded }]);
});
