// Prints the seconds of a process's first launch on the device that is named, from when the context exists.
import { launch } from 'superstep';
import { findAdapter } from '../runtime/src/devices';
import { Context } from '../runtime/src/context';
import { saxpy } from './kernels';
import * as problems from './problems';

async function main(): Promise<void> {
  const problem = problems.saxpy(4096);
  const [x, y] = problem.args.slice(1).map((data) => (data as problems.Data).slice());
  const device = process.argv[2];
  await Context.of(await findAdapter(device));
  const start = performance.now();
  await launch(saxpy, { threads: x.length, device }, 0.5, x as never, y as never);
  const seconds = (performance.now() - start) / 1000;
  problems.judge(problem, 'Superstep', y);
  console.log(seconds);
}

void main();
