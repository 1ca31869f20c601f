// The fixtures show that the tuned variants are right. These tests show that they are chosen.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { artifacts, entry } from './artifacts';

const IMPORTS =
  "import { blockDim, blockIdx, globalDim, globalIdx, gridDim, shared, threadIdx, type i32, type u32 } from 'superstep';";

const artifactOf = (params, body) =>
  artifacts(`${IMPORTS} /* @kernel */ function k(${params}) { const i = globalIdx.x; ${body} }`)[0];
const proofOf = ({ proof }) => new Function(`return ${proof}`)();
const fastest = ({ variants }) => variants.proved ?? variants.general;

test.each(['bench/kernels.ts', 'examples/edges/filters.ts'])(
  'no guard and no widening is left in %s',
  (file) => {
    for (const artifact of artifacts(readFileSync(join(__dirname, '../../..', file), 'utf8'))) {
      // A check of no index is a test of the range of f32.
      expect(entry(artifact, fastest(artifact))).not.toMatch(/ss_check\((?!0, 0,)|double/);
    }
  },
);

// x has the first length, and y the second. The last launch that fits has exactly that many threads.
test.each([
  ['y[i] = x[i];', [100, 200, 0], 100],
  ['y[i] = x[i + 1];', [100, 200, 0], 99],
  ['y[i] = x[2 * i + 1];', [101, 200, 0], 50],
  ['if (i > 0) y[i] = x[i - 1];', [100, 200, 0], 101],
  ['y[i] = x[x.length - 1 - i];', [100, 200, 0], 100],
  ['y[i] = x[i >> 2];', [10, 200, 0], 40],
  ['y[i] = x[Math.floor(i / n)];', [10, 200, 7], 70],
  ['y[i] = x[i % n];', [7, 200, 7], 200],
  ['y[i] = x[i & (n - 1)];', [8, 200, 8], 200],
  ['y[i] = x[Math.min(i + 1, n - 1)];', [7, 200, 7], 200],
  ['y[i] = x[i === 0 ? n - 1 : i - 1];', [100, 200, 100], 101],
  ['for (let k = 0; k < n; k++) y[i] += x[i * n + k];', [70, 200, 7], 10],
  ['for (let k = n - 1; k >= 0; k--) y[i] += x[i + k];', [70, 200, 7], 64],
  ['for (let k = 0; k < n; k += 4) y[i] += x[k + 3];', [8, 200, 8], 200],
  ['const inside = i < n && i < 150; if (inside) y[0] = x[i]; y[i] = 0;', [7, 200, 7], 200],
])('the launch check is exact for %s', (body, values, most) => {
  const artifact = artifactOf('x: Float32Array, y: Float32Array, n: i32', body);
  const allows = (threads) => proofOf(artifact)([...values, threads, 1, 1, 1, 1, 1, 256, 1, 1]);
  expect([fastest(artifact).faults, allows(most), allows(most + 1)]).toEqual([false, true, false]);
});

test.each([
  'if (i < x.length) x[i] = 2 * x[i];',
  'x[0] = x[i - 1] ?? 0;',
  'for (let k = i; k < x.length; k += globalDim.x) x[k] += 1;',
  'const a = new Float32Array(8); for (let k = 0; k < 8; k++) a[k] = a[7 - k] + 1; x[0] = a[i & 7];',
])('no read needs a guard, whatever the arguments: %s', (body) => {
  const artifact = artifactOf('x: Float32Array', body);
  expect(fastest(artifact).faults).toBe(false);
});

test('a shared array that its threads fill is not cleared first', () => {
  const body =
    'const tile = shared(Float32Array, blockDim.x), t = threadIdx.x; tile[t] = x[i]; x[i] = tile[t];';
  const { cuda } = artifactOf('x: Float32Array', body);
  expect(cuda).not.toContain('__syncthreads');
});

test('an index from memory keeps its guard', () => {
  expect(fastest(artifactOf('x: Float32Array, at: Int32Array', 'x[i] = x[at[i]];')).faults).toBe(
    true,
  );
});

test('a hash asks nothing of its seed, and is not widened', () => {
  const artifact = artifactOf(
    'o: Uint32Array, seed: u32',
    'let h = seed * 31 + i; h ^= h >>> 15; o[i] = h * 7;',
  );
  expect(proofOf(artifact)([10, 4e9, 10, 1, 1, 1, 1, 1, 256, 1, 1])).toBe(true);
  expect(artifact.cuda).not.toContain('double');
});

test.each([
  'if (i < n) x[i] = 1;',
  'if (2 * i + 1 > n - 1) return; x[i] = 1;',
  'x[i] = x[i] >= n ? 255 : 0;',
  'for (let k = 0; k <= n; k++) x[i] ^= k;',
])('the bound of %s needs no second version, and no doubles', (body) => {
  const artifact = artifactOf('x: Uint8Array, n: number', body);
  expect([artifact.suits, artifact.fits, artifact.features]).toEqual([undefined, undefined, []]);
});

test('a single that a loop clamps by arguments stays single', () => {
  const { features } = artifactOf(
    'x: Float32Array, most: number',
    'let v = 0; for (const step of x) v = Math.min(Math.max(v + step, -most), most); x[i] = v;',
  );
  expect(features).toEqual([]);
});

test('a loop to a bound of any size still counts in an int, with no test', () => {
  const artifact = artifactOf(
    'x: Int32Array, y: Int32Array, n: number',
    'for (let k = 0; k < n; k++) y[i] ^= x[k];',
  );
  expect(entry(artifact, fastest(artifact))).toMatch(/for \(int k = 0; k < \S+; k \+= 1\)/);
  expect(fastest(artifact).faults).toBe(false);
});

test.each([
  ['y[i] = 2 * x[i] + y[i];', [0, 1]],
  ['if (i < n) y[i] = x[0];', [1]],
  ['y[i] = x[i + 1];', undefined],
  ['y[2 * i] = x[i];', undefined],
  ['for (let k = 0; k < n; k++) y[i] += x[i];', undefined],
])('the arrays of %s that move in packets: %j', (body, positions) => {
  const { packed } = artifactOf('x: Float32Array, y: Float32Array, n: i32', body).variants;
  expect(packed?.aligned.toSorted()).toEqual(positions);
});

test('buffers are marked as read-only and distinct', () => {
  const { cuda, opencl, wgsl } = artifactOf('x: Float32Array, y: Float32Array', 'y[i] = x[i];');
  expect(cuda).toMatch(/const float\* SS_RESTRICT x,.*\n +float\* SS_RESTRICT y/);
  expect(opencl).toContain('__global const float* SS_RESTRICT x');
  expect(wgsl).toMatch(/<storage, read> x:[^]*<storage, read_write> y:/);
});

test.each([
  'x[n] = 1;',
  'x[i * n + 1] = 1;',
  'if (i < n - 1) x[i] = 1;',
  'x[i] = ((n + i) ^ 5) & 255;',
  'x[Math.floor(n)] = 1;',
  'if (i < n * x.length) x[i] = 1;',
  'if (x[i] > n) x[i] = 1;',
  'x[i] *= Math.exp(-n / 3);',
  'x[i] /= x.length;',
])('for usual values of the number n, %s needs no doubles', (body) => {
  expect(artifactOf('x: Float32Array, n: number', body).features).not.toContain('f64');
});

test("a thread's own record moves at once, and only if no other is touched", () => {
  const packed = (body) => artifactOf('all: { x: number; y: number }[]', body).variants.packed;
  expect(packed('all[i].x += all[i].y;')).toBeDefined();
  expect(packed('all[i].x += all[0].y;')).toBeUndefined();
});
