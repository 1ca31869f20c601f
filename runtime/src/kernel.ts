import { ARTIFACT_FORMAT, checksumOf, type Artifact } from './artifact';
import { SETUP_HINT, show, SuperstepError } from './errors';

/** A kernel's specialisations, in the order in which a launch tries them. */
export type KernelVersions = readonly Artifact[];

/** A library may bring its own copy of Superstep, and the app's copy must know its kernels. */
const VERSIONS = /* @__PURE__ */ Symbol.for('superstep.kernel');

const accepted = new WeakMap<object, KernelVersions>();

/** What compiled code calls in place of a kernel that needs no extras. It is not for hand-written code. */
// A type checker that sees the compiled code must accept any launch.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export function definePlainKernel(...versions: Artifact[]): (...args: any[]) => never {
  const name = versions[0]?.name;
  const stand = (): never => {
    throw new SuperstepError(
      'kernel-called',
      `${name} is a kernel, so it cannot be called. Use \`await launch(${name}, threads, ...arguments)\`.`,
    );
  };
  return Object.defineProperties(stand, { name: { value: name }, [VERSIONS]: { value: versions } });
}

function verify(artifact: Artifact): void {
  const { format, name, file, checksum } = artifact;
  if (format > ARTIFACT_FORMAT) {
    throw new SuperstepError(
      'artifact-version',
      `${name} of ${file} was compiled to format ${format}, and this runtime reads format ${ARTIFACT_FORMAT}. Update superstep.`,
    );
  }
  if (!(format >= 1) || (checksum !== undefined && checksum !== checksumOf(artifact))) {
    throw new SuperstepError(
      'artifact-damaged',
      `${name} of ${file} has been changed or damaged since it was built. Build or install it again.`,
    );
  }
}

export function kernelOf(fn: unknown): KernelVersions {
  const known = accepted.get(fn as object);
  if (known) return known;
  const kernel: KernelVersions | undefined = typeof fn === 'function' && Reflect.get(fn, VERSIONS);
  if (!kernel)
    throw new SuperstepError(
      'not-a-kernel',
      `Expected a compiled kernel, but got ${show(fn)}. ${SETUP_HINT}`,
    );
  kernel.forEach(verify);
  accepted.set(fn as object, kernel);
  return kernel;
}
