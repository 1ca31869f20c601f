// The fixtures show that widened loops are right. These tests show when they are chosen, and where CUDA waits.
import { artifactOf, entry } from './artifacts';

const PARAMS = 'x: Float32Array, y: Float32Array, bytes: Uint8Array, n: i32';
const kernel = (body) => artifactOf(`function k(${PARAMS}) { const i = globalIdx.x; ${body} }`);
const four = (body) => `for (let k = 0; k < 4; k++) { ${body} }`;

// The width, the arrays that must be aligned, and the parameters that must be multiples.
test.each([
  [four('y[4 * i + k] = x[4 * i + k];'), 4, [0, 1], []],
  [four('y[4 * i + k] += x[4 * i + k + 1];'), 4, [1], []],
  [four('y[i] += x[n * i + k] ?? 0;'), 4, [0], [[3, 4]]],
  [four('y[i] += x[2 * n + k];'), 4, [0], [[3, 2]]],
  [four('if (4 * i + k < n) y[4 * i + k] = 1;'), 4, [1], []],
  ['for (let k = -4; k <= 3; k++) y[8 * i + k] = 1;', 4, [1], []],
  ['for (let k = 0; k < 6; k++) y[6 * i + k] = 1;', 2, [1], []],
  ['for (let k = 0; k < 8; k++) bytes[8 * i + k] = 1;', 8, [2], []],
])('%s is widened', (body, width, aligned, multiples) => {
  expect(kernel(body).variants.packed).toMatchObject({ width, aligned, multiples });
});

test.each([
  'for (let k = 0; k < n; k++) y[4 * i + k] = 1;',
  'for (let k = 1; k < 5; k++) y[4 * i + k] = 1;',
  'for (let k = 0; k < 3; k++) y[4 * i + k] = 1;',
  four('y[4 * i - k] = 1;'),
  four('y[4 * i + k] = y[0];'),
  four('y[4 * i + k] = 1; atomic.add(y, 4 * i + k, 1);'),
  four('if (4 * i + k > n) y[4 * i + k] = 1;'),
  four('if (k < n) y[4 * i + k] = 1; else y[4 * i + k] = 2;'),
  four('if (k === n) break; y[4 * i + k] = 1;'),
  four('y[4 * i + k] = 1; barrier();'),
])('%s is not', (body) => {
  expect(kernel(body).variants.packed?.width).toBeUndefined();
});

const copy = (to = 't', array = 's') => four(`${array}[4 * (${to}) + k] = x[4 * i + k];`);
const EVENTS = { ss_start_copy: 'copy', ss_await_copies: 'wait', __syncthreads: 'barrier' };

test.each([
  [`${copy()} y[i] = 1;`, 'copy y wait barrier'],
  [`${copy()} y[i] = s[4 * t];`, 'copy wait y barrier'],
  [`${copy()} s[4 * t] = 1; y[i] = 1;`, 'copy wait y barrier'],
  [`${copy()} atomic.add(s, 4 * t, 1); y[i] = 1;`, 'copy wait y barrier'],
  [`${copy()} ${copy()}`, 'copy wait copy wait barrier'],
  [`${copy()} ${copy('t', 'other')} y[i] = s[0];`, 'copy copy wait y barrier'],
  [`${copy()} if (n > 0) return;`, 'copy wait return wait barrier'],
  [`if (t > n) ${copy()} y[i] = s[4 * t];`, 'copy wait y barrier'],
  [`for (let j = 0; j < n; j++) { y[i] = s[4 * t]; ${copy()} }`, 'wait y copy wait barrier'],
  [`for (let j = 0; j < 2; j++) ${copy()}`, 'wait copy wait barrier'],
  [`for (let j = 0; j < 2; j++) ${copy('t + 32 * j')}`, 'copy wait barrier'],
  [`${copy()} x[4 * i] = 0;`, 'barrier'],
])('CUDA runs %s as: %s', (body, expected) => {
  const artifact = artifactOf(
    `function k(${PARAMS}) {
      const i = globalIdx.x, t = threadIdx.x, s = shared(x, 256), other = shared(x, 128);
      ${body} barrier(); bytes[i] = s[t] + other[t];
    }`,
    'block=32',
  );
  const events = entry(artifact, artifact.variants.packed)
    .match(/ss_start_copy|ss_await_copies|__syncthreads|return|\by(?=\[)/g)
    .map((word) => EVENTS[word] ?? word);
  // The first barrier follows the clearing.
  expect(events.join(' ')).toBe(`barrier ${expected}`);
});
