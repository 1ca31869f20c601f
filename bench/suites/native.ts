import { pipelined, type Timed } from '../measure';
import { npmPeer } from '../peers/npm';
import * as problems from '../problems';
import type { Peer, Run } from '../run';

const FULL = { length: 2 ** 22, matrix: 256, grid: 2048, picture: 512, bodies: 2048 };
const SMALL = { length: 2 ** 14, matrix: 32, grid: 128, picture: 32, bodies: 256 };

/** Each problem, with the libraries that run it as WebAssembly. */
function rowsOf(run: Run): [problems.Problem, ...Peer[]][] {
  const { length, matrix, grid, picture, bodies } = run.small ? SMALL : FULL;
  const libraries = (task: string, size: number): Peer[] =>
    (['GPU.js', 'jax-js'] as const).map((name) => npmPeer(name, run, task, size));
  return [
    [problems.saxpy(length), ...libraries('saxpy', length)],
    [problems.matmul('naive', matrix), ...libraries('matmul', matrix)],
    [problems.matmul('tiled', matrix)],
    [problems.stencil(grid)],
    [problems.mandelbrot(picture), npmPeer('GPU.js', run, 'mandelbrot', picture)],
    [problems.nBody(bodies)],
    [problems.blockSums(length)],
  ];
}

export async function nativeKernels(run: Run): Promise<void> {
  for (const [problem, ...libraries] of rowsOf(run)) {
    await run.benchmark(problem.name, async (trial) => {
      const posed = problems.pose(problem);
      const plain: Peer = {
        name: 'plain loop',
        target: 0.9,
        prepare: () => problems.timePlain(posed),
      };
      const ours = pipelined(await problems.prepareOurs(trial, posed, run.device.id));
      await trial.compare({ ours, peers: [plain, ...libraries], work: problem.work });
    });
  }
}

export async function checkedKernels(run: Run): Promise<void> {
  for (const [problem] of rowsOf(run)) {
    await run.benchmark(problem.name, async (trial) => {
      const posed = problems.pose(problem);
      const on = async (id: string): Promise<Timed> =>
        pipelined(await problems.prepareOurs(trial, posed, id));
      const name = 'native:sequential';
      await trial.compare({
        ours: await on(run.device.id),
        peers: [{ name, target: 0.033, prepare: () => on(name) }],
        rounds: { repeats: 1, rounds: 3 },
      });
    });
  }
}
