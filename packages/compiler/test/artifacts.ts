// Compiles sources to the artifacts that the runtime would get.
import { compile } from '../src/index';

export function artifacts(source) {
  const { kernels, diagnostics } = compile(source, { filename: 'k.ts', verify: true });
  expect(diagnostics).toEqual([]);
  return kernels.map(({ expression }) =>
    new Function('define', `return ${expression.text.replace(/__define\w+/, 'define')}`)(
      (...versions) => versions.at(-1),
    ),
  );
}

export const marked = (declaration, options = '') =>
  `import { atomic, barrier, cooperativeMatrix, globalIdx, shared, threadIdx, warp, type i32 } from 'superstep';
  /* @kernel ${options} */ ${declaration}`;

export const artifactOf = (declaration, options) => artifacts(marked(declaration, options))[0];

/** A variant's CUDA. */
export const entry = (artifact, variant) =>
  artifact.cuda.slice(artifact.cuda.indexOf(`${variant.entry}(`)).split('\n}\n')[0];
