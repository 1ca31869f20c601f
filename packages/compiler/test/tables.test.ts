import { compile } from '../src/compile';

const KERNEL = '/* @kernel */ function k(x: Float32Array) { x[0] = T[x[0] | 0].at[1]; }';
const TABLE = 'const T = [{ n: 1, at: [1, -2] }, { n: 2, at: [3, 4] }];';

function isImmutable(source) {
  const { code, diagnostics } = compile(`${source}\n${KERNEL}`, { targets: ['js'] });
  expect([diagnostics, code]).toEqual([[], expect.stringContaining('assumptions')]);
  return code.includes('immutable: true');
}

test.each([
  '',
  'use(T.length, T[0].n, T[i]!.at[j], typeof T, ...T[0].at);',
  'for (const { n, at: [a] } of T) use(n, a);',
  'const { at } = T[0]; use(at.slice(), new Float32Array(at), at.indexOf(3));',
  'const first = (list) => list[0]; use(first(T[1].at));',
])('a table that is only read is checked once: %s', (use) =>
  expect(isImmutable(`${TABLE} ${use}`)).toBe(true),
);

test.each([
  'export { T };',
  'export default T;',
  'export const row = T[0];',
  'use(T);',
  'use(T[0].at);',
  'use(T[i][name]);',
  'use(...T);',
  'use({ T });',
  'use(() => T[0]);',
  'use(c ? T : 0);',
  'use`${T}`;',
  'use(T.slice());',
  'use(Array.from(T));',
  'kept = T[0];',
  'T.forEach(use);',
  'T[0].at[name](1);',
  'delete T[0].n;',
  '({ a: T[0].n } = other);',
  '[T[0].n = 1] = other;',
  'for (T[0].n of other);',
  'for (kept of T);',
  'for (const row of T) row.n++;',
  'const [{ at }] = T; (at[0] as number) = 1;',
  'const [...rows] = T; rows[0].n = 1;',
  'const { at = [] } = T[0]; at.pop();',
  'function set(a, list) { list[0] = a; } set(1, T[0].at);',
  'function set(list) { arguments[0][0] = 1; } set(T[0].at);',
  'function down(list) { down(list); } down(T);',
  'let rows: { n: number }[] = T; /* @kernel */ function w() { rows[0].n = 5; }',
  'eval(text);',
])('one that might change is checked at each launch: %s', (use) =>
  expect(isImmutable(`${TABLE} ${use}`)).toBe(false),
);

test('so is one that is exported, or shares an object', () => {
  expect(isImmutable(`export ${TABLE}`)).toBe(false);
  expect(isImmutable(`const ROW = [1, 2]; const T = [{ at: ROW }];`)).toBe(false);
});

test("a helper's module tells the runtime which of its tables cannot change", () =>
  expect(
    compile(
      'const A = [1]; export const B = [2]; /* @device */ export const f = (i) => A[i] + B[i];',
    ).epilogue,
  ).toContain('}, [A]);'));
