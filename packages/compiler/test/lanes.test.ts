// What stays scalar in WebAssembly. The fixtures check the results, which would be the same if nothing did.
import { Lanes } from '../src/analysis/lanes';
import { analyse } from '../src/compile';
import { emit } from '../src/index';
import { declaredIn } from '../src/ir/walk';

const source = (body) => `import { barrier, globalIdx, shared, threadIdx } from 'superstep';
  /* @kernel */
  function k(x: Int32Array, n: number) { const i = globalIdx.x; ${body} }`;

/** How much the variable `v` grows from lane to lane. */
function strideOf(body) {
  const [{ versions }] = analyse(source(body), {}).kernels;
  const [, routine] = versions[0].inLanes().at(-1);
  const v = [...declaredIn(routine.body)].find(({ name }) => name === 'v');
  return new Lanes(routine, false).ofVariable(v);
}

test.each([
  ['const v = (globalIdx.y * n) | 0; x[v + i] = v;', 0],
  ['const v = (globalIdx.y * n + i) | 0; x[v] = v;', 1],
  ['const v = (n - 4 * i) | 0; x[v] = v;', -4],
  ['const v = (i * n) | 0; x[v] = v;', NaN],
  ['const v = x[n]; x[i] = v + v;', 0],
  ['if (x[i]) for (let v = 0; v < n; v++) x[i] += v;', 0],
  ['for (let v = 0; v < n; v++) { if (x[i] === v) break; x[i]++; }', 0],
  ['let v = 0; for (; v < n; v++) if (x[i] === v) break; x[i] = v;', NaN],
  ['let v = 1; if (x[i]) v = 2; x[i] = v;', NaN],
  ['let v = 0; for (let j = 0; j < n; j++) { if (x[i] === j) continue; v++; x[i] = v; }', NaN],
])('%s has the stride %d', (body, stride) => expect(strideOf(body)).toBe(stride));

test('a short array with constant indexes is held in variables', () =>
  expect(
    strideOf(
      'const v = new Int32Array(3); for (let j = 0; j < 3; j++) v[j] = n + j; x[i] = v[0] * v[2];',
    ),
  ).toBe(0));

test('`emit` gives a module with an entry point for each variant', () => {
  const { binary } = emit(
    source('x[i] = n;').replace('n: number', 'n: i32').replace('barrier', 'type i32'),
    'wasm',
  );
  const names = WebAssembly.Module.exports(new WebAssembly.Module(binary)).map(({ name }) => name);
  expect(names).toEqual(['k_general', 'k_proved']);
});
