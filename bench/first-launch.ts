// Prints the seconds of two kernels' first launches on the device that is named, once its context exists.
// The first is also the runtime's own first launch, and loads the compiler if it needs one.
import { launch } from 'superstep';
import { Context } from '../runtime/src/context';
import { findAdapter } from '../runtime/src/devices';
import * as problems from './problems';

async function secondsOf(problem: problems.Posed, device: string): Promise<number> {
  const args = problems.plainArguments(problem);
  const { kernel, threads, output } = problem;
  const result = ((args as unknown[])[output] = (args[output] as problems.Data).slice());
  const start = performance.now();
  await launch(kernel, { threads, device }, ...(args as []));
  const seconds = (performance.now() - start) / 1000;
  problems.judge(problem, result);
  return seconds;
}

async function main(device: string): Promise<void> {
  const [first, next] = [problems.saxpy(4096), problems.stencil(64)].map(problems.pose);
  await Context.of(await findAdapter(device));
  console.log(JSON.stringify([await secondsOf(first, device), await secondsOf(next, device)]));
}

void main(process.argv[2]);
