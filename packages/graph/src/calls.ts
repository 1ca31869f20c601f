import { forGraph } from 'superstep';
import type { Artifact } from '../../../runtime/src/artifact';

/** The specialisation of a kernel that these arguments fit, and a value for each of its parameters. */
export function resolve(kernel: unknown, args: unknown[]): [Artifact, inputs: unknown[]] {
  const versions = forGraph.kernelOf(kernel);
  const artifact = versions.length > 1 ? forGraph.chooseVersion(versions, args) : versions[0];
  return [artifact, forGraph.inputsOf(artifact, args)];
}
