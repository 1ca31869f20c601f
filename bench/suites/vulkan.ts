import { cudaTwinOf } from '../machine';
import { pipelined, type Timed } from '../measure';
import * as problems from '../problems';
import type { Peer, Run } from '../run';

/** The same kernels on Vulkan and on CUDA, or small ones beside plain loops if CUDA lacks the card. */
export async function vulkanKernels(run: Run): Promise<void> {
  const cuda = await cudaTwinOf(run.device);
  const [length, matrix] = cuda && !run.small ? [2 ** 28, 4096] : [2 ** 18, 128];
  for (const problem of [problems.saxpy(length), problems.matmul('tiled', matrix)]) {
    await run.benchmark(problem.name, async (trial) => {
      const posed = problems.pose(problem);
      const on = async (id: string): Promise<Timed> =>
        pipelined(await problems.prepareOurs(trial, posed, id));
      const peer: Peer = cuda
        ? { name: 'Superstep on CUDA', target: 0.9, prepare: () => on(cuda.id) }
        : { name: 'plain loop', prepare: () => problems.timePlain(posed) };
      await trial.compare({ ours: await on(run.device.id), peers: [peer], work: problem.work });
    });
  }
}
