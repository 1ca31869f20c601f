// Compiles sources to their artifacts.
import { compile } from '../src/index';

export function artifacts(source) {
  const { kernels, diagnostics } = compile(source, { filename: 'k.ts', verify: true });
  expect(diagnostics).toEqual([]);
  return kernels.map((kernel) => kernel.artifacts[0]);
}

export const marked = (declaration, options = '') =>
  `import { atomic, barrier, cooperativeMatrix, globalIdx, shared, threadIdx, warp, type i32 } from 'superstep';
  /* @kernel ${options} */ ${declaration}`;

export const artifactOf = (declaration, options) => artifacts(marked(declaration, options))[0];

/** A variant's CUDA. */
export const entry = (artifact, variant) =>
  artifact.cuda.slice(artifact.cuda.indexOf(`${variant.entry}(`)).split('\n}\n')[0];
