import type { Device } from 'superstep';
import { race, timeOurs, type Report } from '../measure';
import * as problems from '../problems';

const PROBLEMS = [
  () => problems.saxpy(2 ** 22),
  () => problems.matmul('naive', 256),
  () => problems.matmul('tiled', 256),
  () => problems.stencil(2048),
  () => problems.mandelbrot(512),
  () => problems.nBody(2048),
  () => problems.blockSums(2 ** 22),
];

export async function nativeKernels({ id }: Device, report: Report): Promise<void> {
  for (const make of PROBLEMS) {
    const problem = make();
    const mine = await problems.prepareOurs(problem, id);
    const args = problems.plainArguments(problem);
    const plain = (repeats: number): void => {
      for (let i = 0; i < repeats; i++) problem.loop(0, problem.rows, ...args);
    };
    const [ours, theirs] = await race([timeOurs(mine), plain]);
    mine.free();
    report({
      benchmark: `${problem.name}, ${id}`,
      peer: 'plain loop',
      ours,
      theirs,
      target: '0.9',
    });
  }
}

export async function checkedKernels({ id }: Device, report: Report): Promise<void> {
  for (const make of PROBLEMS) {
    const problem = make();
    const both = [
      await problems.prepareOurs(problem, id),
      await problems.prepareOurs(problem, 'native:sequential'),
    ];
    const [ours, theirs] = await race(both.map(timeOurs), { repeats: 1, rounds: 5 });
    for (const one of both) one.free();
    report({
      benchmark: `${problem.name}, ${id}`,
      peer: 'native:sequential',
      ours,
      theirs,
      target: '0.033',
    });
  }
}
