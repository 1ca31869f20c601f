import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildGraph, compileGraph, quantiseGraph } from 'superstep/graph/compiler';
import { readBinary } from '../packages/graph/src/format/binary';
import { folderWith, node, root, testWith, THOROUGH } from './support/machine';
import { emit, filesWithKernels, readImport as readModule } from './support/sources';

/** A new GPU takes all that the oldest does, so it is needed only where the code tells them apart. */
function architecturesFor(code) {
  if (!code.includes('__CUDA_ARCH__')) return ['75'];
  return THOROUGH || /mma|cp\.async/.test(code) ? ['75', '90'] : ['90'];
}

const compile = (code) =>
  node([
    '.bundle/nvrtc.cjs',
    join(folderWith({ 'unit.cu': code }), 'unit.cu'),
    ...architecturesFor(code),
  ]);

const files = filesWithKernels.filter((file) => THOROUGH || /^fixtures.(?!processes)/.test(file));

testWith('nvrtc').each(files)('NVRTC compiles %s', (filename) => {
  const { code } = emit(readFileSync(join(root, filename), 'utf8'), 'cuda', {
    filename: join(root, filename),
    readModule,
    offload: 'auto',
  });
  expect(code).toContain('__global__');
  expect(compile(code)).toMatchObject({
    stderr: '',
    stdout: 'ELF\n'.repeat(architecturesFor(code).length),
  });
});

// NVRTC 13 starts at sm_75, so the branch for sm_50 is chosen by hand.
testWith('nvrtc')('a GPU with no instruction for it adds doubles by compare-and-swap', () => {
  const source = `import { atomic } from 'superstep';
    /* @kernel */
    export function add(x: Float64Array) { x[1] = atomic.add(x, 0, 0.1); atomic.sub(x, 2, 0.1); }`;
  const { code } = emit(source, 'cuda');
  const old = `#define atomicAdd absent\n${code.replaceAll('__CUDA_ARCH__', '500')}`;
  expect(compile(old)).toMatchObject({ stderr: '', stdout: 'ELF\n' });
});

testWith('nvrtc')("NVRTC's log reaches the error", () => {
  expect(compile('__global__ void k() { nowhere = 1; }').stderr).toMatch(
    /could not compile[^]*"nowhere" is undefined/,
  );
});

testWith('nvrtc')("NVRTC compiles each kind of a graph's kernels", async () => {
  const model = buildGraph((g) => {
    const x = g.input('x', [1024, 1, 16]);
    const h = g.conv1d(x, g.param('taps', [1, 1, 1], [2]));
    const y = g.gelu(g.matmul(h, g.param('w', [16, 512], new Float32Array(16 * 512))));
    g.output('slope', g.grad(g.crossEntropy(y, g.input('labels', [1024, 1])), x));
  });
  const { plan } = await readBinary(
    await compileGraph(quantiseGraph(model), { targets: ['cuda'], spare: false }),
  );
  for (const { cuda } of plan.kernels)
    expect(compile(cuda)).toMatchObject({ stderr: '', stdout: expect.stringMatching(/^ELF/) });
});
