import { chooseVersion, inputsOf, kernelOf, type Artifact } from 'superstep/internal';

/** The specialisation of a kernel that these arguments fit, and a value for each of its parameters. */
export function resolve(
  kernel: unknown,
  shape: unknown,
  args: unknown[],
): [Artifact, inputs: unknown[]] {
  const versions = kernelOf(kernel);
  const artifact = versions.length > 1 ? chooseVersion(versions, shape, args) : versions[0];
  return [artifact, inputsOf(artifact, args)];
}
