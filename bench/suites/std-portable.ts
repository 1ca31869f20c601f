// The library away from CUDA: beside itself on CUDA if that sees the card, or else beside plain loops.
import { findAdapter } from '../../runtime/src/devices';
import { cudaTwinOf } from '../machine';
import { looped, oneByOne, pipelined, type Timed } from '../measure';
import * as loops from '../peers/loops';
import { npmPeer } from '../peers/npm';
import { powerOf } from '../problems';
import { sharedRandom } from '../random';
import type { Work } from '../results';
import type { Peer, Run, Trial } from '../run';
import * as operations from '../std/operations';

interface Operation {
  task: 'sum' | 'scan' | 'matmul';
  size: number;
  work: Work;
  ours(trial: Trial, device: string): Promise<Timed>;
  plain(): Timed;
}

/** jax-js sums in one block and scans in quadratic time, so a longer array can trip a driver's watchdog. */
const JAX_LENGTH = 2 ** 24;

const sum = (size: number): Operation => ({
  task: 'sum',
  size,
  work: { bytes: 4 * size },
  ours: async (trial, device) => oneByOne(await operations.sum(trial, device, size)),
  plain() {
    const [x, total] = [sharedRandom(size), new Float64Array(1)];
    return looped(() => loops.sum(x, total));
  },
});

const scan = (size: number): Operation => ({
  task: 'scan',
  size,
  work: { bytes: 8 * size },
  ours: async (trial, device) => pipelined(await operations.scan(trial, device, size)),
  plain() {
    const [x, out] = [sharedRandom(size), new Float32Array(size)];
    return looped(() => loops.scan(x, out));
  },
});

const matmul = (n: number): Operation => ({
  task: 'matmul',
  size: n,
  work: { flops: 2 * n ** 3 },
  ours: async (trial, device) => pipelined(await operations.matmul(trial, device, n, 'f32')),
  plain() {
    const data = sharedRandom(2 * n * n);
    const [a, b, c] = [data.subarray(0, n * n), data.subarray(n * n), new Float32Array(n * n)];
    return looped(() => loops.matmul(0, n, a, b, c, n));
  },
});

export async function stdElsewhere(run: Run): Promise<void> {
  const { id, backend } = run.device;
  const isWebGpu = backend === 'webgpu';
  const cuda = await cudaTwinOf(run.device);
  const { arrayBytes } = (await findAdapter(id)).limits;
  const longest = Math.min(2 ** 28, 2 ** Math.floor(Math.log2(arrayBytes / 4)));
  const [length, n] = run.small ? [2 ** 18, 128] : cuda ? [longest, 4096] : [2 ** 22, 1024];

  const baseline = (operation: Operation, trial: Trial): Peer =>
    cuda
      ? {
          name: 'Superstep on CUDA',
          target: isWebGpu ? 0.6 : undefined,
          prepare: () => operation.ours(trial, cuda.id),
        }
      : { name: 'plain loop', prepare: operation.plain };
  const jax = ({ task, size }: Operation): Peer[] =>
    (isWebGpu ? size <= JAX_LENGTH : backend === 'wasm' && task === 'matmul')
      ? [npmPeer('jax-js', run, `std ${task}`, size, 1)]
      : [];
  const compare = (operation: Operation, peersOf: (trial: Trial) => Peer[]): Promise<void> => {
    const { task, size, work, ours } = operation;
    return run.benchmark(
      `${task}, ${task === 'matmul' ? size : powerOf(size)} f32`,
      async (trial) => trial.compare({ ours: await ours(trial, id), peers: peersOf(trial), work }),
    );
  };

  for (const operation of [sum(length), scan(length), matmul(n)])
    await compare(operation, (trial) => [baseline(operation, trial), ...jax(operation)]);
  if (isWebGpu && length > JAX_LENGTH) {
    for (const operation of [sum(JAX_LENGTH), scan(JAX_LENGTH)])
      await compare(operation, () => jax(operation));
  }
}
