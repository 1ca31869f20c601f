import { pipelined } from '../measure';
import { rawCuda } from '../peers/cuda';
import { pythonPeer } from '../peers/python';
import { timeRaw } from '../peers/raw';
import * as problems from '../problems';
import { once, type Peer, type Run } from '../run';

const FULL = { length: 2 ** 28, matrix: 4096, picture: 8192, bodies: 2 ** 17, summed: 2 ** 26 };
const SMALL = { length: 2 ** 18, matrix: 128, picture: 256, bodies: 1024, summed: 2 ** 16 };

export async function cudaKernels(run: Run): Promise<void> {
  const { length, matrix, picture, bodies, summed } = run.small ? SMALL : FULL;
  const compiled = once(rawCuda);
  const rows: [problems.Problem, targetBesideC: number | undefined, ...Peer[]][] = [
    [
      problems.saxpy(length),
      undefined,
      pythonPeer('PyTorch', 'saxpy', [length], 0.95),
      pythonPeer('Numba', 'saxpy', [length]),
    ],
    [problems.matmul('naive', matrix), 0.95],
    [problems.matmul('tiled', matrix), 0.95, pythonPeer('Numba', 'tiled_matmul', [matrix])],
    [problems.stencil(picture), 0.95],
    [problems.mandelbrot(picture), 0.95],
    [problems.nBody(bodies), 0.95],
    [problems.blockSums(summed), 0.95],
  ];
  for (const [problem, target, ...others] of rows) {
    await run.benchmark(problem.name, async (trial) => {
      const posed = problems.pose(problem);
      const byHand: Peer = {
        name: 'CUDA C',
        target,
        prepare: async () => timeRaw(posed, trial.own(await (await compiled())(posed))),
      };
      const ours = pipelined(await problems.prepareOurs(trial, posed, run.device.id));
      await trial.compare({ ours, peers: [byHand, ...others], work: problem.work });
    });
  }
}
