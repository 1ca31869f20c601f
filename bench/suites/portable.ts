import type { Device } from 'superstep';
import { race, timeOurs, timeRaw, type Report } from '../measure';
import { rawOpenClSaxpy } from '../peers/opencl';
import { rawWebGpuSaxpy } from '../peers/webgpu';
import * as problems from '../problems';

/** saxpy on OpenCL or WebGPU, against the faster of a scalar and a four-wide hand-written kernel. */
export async function portableSaxpy({ id, backend, kind }: Device, report: Report): Promise<void> {
  const problem = problems.saxpy(
    kind === 'software' ? 2 ** 22 : backend === 'opencl' ? 2 ** 28 : 2 ** 26,
  );
  const args = problems.plainArguments(problem) as unknown as [
    number,
    Float32Array<ArrayBuffer>,
    Float32Array<ArrayBuffer>,
  ];
  const mine = await problems.prepareOurs(problem, id);
  const contenders = [timeOurs(mine)];
  const peers = [];
  for (const lanes of [1, 4] as const) {
    peers.push(
      backend === 'opencl'
        ? rawOpenClSaxpy(id, lanes, ...args)
        : await rawWebGpuSaxpy(lanes, ...args),
    );
    contenders.push(await timeRaw(problem, peers.at(-1)!));
  }
  const [ours, ...theirs] = await race(contenders);
  for (const one of [mine, ...peers]) one.free();
  const peer = backend === 'opencl' ? 'OpenCL C' : 'WGSL';
  report({
    benchmark: `${problem.name}, ${id}`,
    peer,
    ours,
    theirs: Math.min(...theirs),
    target: '0.95',
  });
}
