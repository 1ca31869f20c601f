import { compile, emit } from '../src/index';
import { artifactOf, marked } from './artifacts';

const KERNEL = 'function k(o: Int32Array) { o[threadIdx.x] = 1; }';

test('occupancy reaches the launch bounds', () => {
  expect(artifactOf(KERNEL, 'block=64 occupancy=3').cuda).toContain('bounds__(64 * 1 * 1, 3)');
});

test('targets leaves the others out of the artifact, and of a listing', () => {
  const { cuda, js, opencl, wgsl } = artifactOf(KERNEL, 'targets=cuda+js');
  expect([cuda, js, opencl, wgsl].map(Boolean)).toEqual([true, true, false, false]);
  const source = marked(KERNEL, 'targets=cuda+js');
  expect(emit(source, 'cuda').kernels).toEqual(['k']);
  expect(emit(source, 'wgsl')).toMatchObject({ code: '', kernels: [], skipped: [{ name: 'k' }] });
});

test.each([
  'occupancy=2',
  'block=32 occupancy',
  'block=32 occupancy=0',
  'block=32 occupancy=17',
  'targets',
  'targets=',
  'targets=cuda+metal',
])('%s is refused', (options) => {
  const { diagnostics } = compile(marked(KERNEL, options), { filename: 'k.ts' });
  expect(diagnostics).toMatchObject([{ code: 'invalid-option' }]);
});
