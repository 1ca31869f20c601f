import type { Device } from 'superstep';
import { race, timeOurs, timeRaw, type Report } from '../measure';
import { rawCuda } from '../peers/cuda';
import { timePython } from '../peers/python';
import * as problems from '../problems';

const SAXPY_LENGTH = 2 ** 28;

const PROBLEMS = [
  () => problems.saxpy(SAXPY_LENGTH),
  () => problems.matmul('naive', 4096),
  () => problems.matmul('tiled', 4096),
  () => problems.stencil(8192),
  () => problems.mandelbrot(8192),
  () => problems.nBody(2 ** 17),
  () => problems.blockSums(2 ** 26),
];

export async function cudaKernels({ id }: Device, report: Report): Promise<void> {
  const prepareRaw = await rawCuda();
  for (const make of PROBLEMS) {
    const problem = make();
    const [mine, raw] = [await problems.prepareOurs(problem, id), await prepareRaw(problem)];
    const [ours, theirs] = await race([timeOurs(mine), await timeRaw(problem, raw)]);
    mine.free();
    raw.free();
    const isSaxpy = make === PROBLEMS[0];
    const benchmark = `${problem.name}, CUDA`;
    report({ benchmark, peer: 'CUDA C', ours, theirs, target: isSaxpy ? undefined : '0.95' });
    const torch = isSaxpy && timePython('torch_saxpy', SAXPY_LENGTH);
    if (torch) report({ benchmark, peer: 'PyTorch', ours, theirs: torch, target: '0.95' });
  }
}
