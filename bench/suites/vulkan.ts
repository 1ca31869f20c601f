import { devices, type Device } from 'superstep';
import { race, timeOurs, type Report } from '../measure';
import * as problems from '../problems';

/** The same kernels on Vulkan and on CUDA. */
export async function vulkanKernels({ id, name }: Device, report: Report): Promise<void> {
  const cuda = (await devices()).find((other) => other.backend === 'cuda' && other.name === name);
  if (!cuda) return console.error(`Skipped the suite vulkan: CUDA does not see ${name}.`);
  for (const make of [() => problems.saxpy(2 ** 28), () => problems.matmul('tiled', 4096)]) {
    const problem = make();
    const both = [
      await problems.prepareOurs(problem, id),
      await problems.prepareOurs(problem, cuda.id),
    ];
    const [ours, theirs] = await race(both.map(timeOurs));
    for (const one of both) one.free();
    const benchmark = `${problem.name}, Vulkan`;
    report({ benchmark, peer: 'Superstep on CUDA', ours, theirs, target: '0.9' });
  }
}
