// The launch of a loop's kernel, from the arguments that format.ts lists.
import { GEOMETRY_VALUES, type Artifact, type Size3 } from '../artifact';
import type { Adapter } from '../backend';
import type { Call } from '../launch/call';
import { inputsOf, isFor } from '../launch/versions';
import { encode } from '../memory/scalars';

/** So few would leave most of a GPU's cores idle, in blocks of the usual size. */
const FEW_THREADS = 2 ** 14;

/** Threads that each have a long loop are spread over the cores in blocks of one warp. */
function blockFor(
  { block, unbounded }: Artifact,
  threads: Size3,
  { target, device }: Adapter,
): Size3 | undefined {
  const isSparse = unbounded && threads[0] <= FEW_THREADS && threads[1] * threads[2] === 1;
  if (block || !isSparse || device.kind === 'cpu') return block;
  return [target === 'cuda' ? 32 : 64, 1, 1];
}

/** Of an array, only the length counts. Undefined if the kernel assumes something else of its arguments. */
export function callFor(
  artifact: Artifact,
  threads: Size3,
  args: unknown[],
  adapter: Adapter,
): Call | undefined {
  const { params } = artifact;
  const inputs = inputsOf(artifact, args);
  const values: number[] = [];
  for (let i = 0; i < params.length; i++) {
    const param = params[i];
    const value = param.array ? (inputs[i] as unknown[]).length : encode(param, inputs[i]);
    if (value === undefined) return undefined;
    // A launch's values hold a 64-bit integer as a bigint.
    values.push(value as number);
  }
  if (!isFor(artifact, inputs, threads)) return undefined;
  for (let i = 0; i < GEOMETRY_VALUES; i++) values.push(0);
  return {
    artifact,
    geometry: { threads, block: blockFor(artifact, threads, adapter) },
    values,
    operands: [],
  };
}
