import { ARTIFACT_FORMAT, type Artifact } from './artifact';
import { SETUP_HINT, show, SuperstepError } from './errors';

/** A kernel's specialisations, in the order in which a launch tries them. */
export type Kernel = readonly Artifact[];

const kernels = new WeakMap<object, Kernel>();

/** What compiled code calls in place of a kernel's function. It is not for hand-written code. */
export function defineKernel(...versions: Artifact[]): () => never {
  const [{ name }] = versions;
  const stand = (): never => {
    throw new SuperstepError(
      'kernel-called',
      `${name} is a kernel, so it cannot be called. Use \`await launch(${name}, threads, ...arguments)\`.`,
    );
  };
  kernels.set(Object.defineProperty(stand, 'name', { value: name }), versions);
  return stand;
}

export function kernelOf(fn: unknown): Kernel {
  const kernel = kernels.get(fn as object);
  if (!kernel)
    throw new SuperstepError(
      'not-a-kernel',
      `Expected a compiled kernel, but got ${show(fn)}. ${SETUP_HINT}`,
    );
  const { format, name } = kernel[0];
  if (format !== ARTIFACT_FORMAT) {
    throw new SuperstepError(
      'artifact-version',
      `${name} was compiled to format ${format}, and this runtime reads format ${ARTIFACT_FORMAT}. Update superstep.`,
    );
  }
  return kernel;
}
