// The launch of a loop's kernel, from the arguments that format.ts lists.
import { GEOMETRY_VALUES, type Artifact, type Size3 } from '../artifact';
import type { Call } from '../launch/call';
import { inputsOf, isFor } from '../launch/versions';
import { encode } from '../memory/scalars';
import { decline } from './guards';

/** Of an array, only the length counts. */
export function callFor(
  versions: (Artifact | null | undefined)[],
  threads: Size3,
  args: unknown[],
): Call {
  for (const artifact of versions.filter((version) => !!version)) {
    const inputs = inputsOf(artifact, args);
    const values = artifact.params.map((param, i) =>
      param.array ? (inputs[i] as unknown[]).length : encode(param, inputs[i]),
    );
    if (values.includes(undefined) || !isFor(artifact, inputs, threads)) continue;
    // A launch's values hold a 64-bit integer as a bigint.
    const all = [...(values as number[]), ...new Array<number>(GEOMETRY_VALUES).fill(0)];
    return { artifact, geometry: { threads, block: artifact.block }, values: all, operands: [] };
  }
  return decline('it is given a whole number that a single would round');
}
