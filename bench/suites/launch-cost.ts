import { launch, Vector, type Device } from 'superstep';
import { saxpy } from '../kernels';
import { race, type Report } from '../measure';
import { rawCuda } from '../peers/cuda';
import { timePython } from '../peers/python';
import { rawEmptyLaunch } from '../peers/transfers';
import * as problems from '../problems';

const LENGTH = 256;

/* @kernel */
function empty(): void {}

async function latency(device: string, report: Report): Promise<void> {
  const raw = await rawEmptyLaunch(device);
  const shape = { threads: 1, device };
  const [ours, theirs] = await race(
    [
      async (repeats) => {
        for (let i = 0; i < repeats; i++) await launch(empty, shape);
      },
      (repeats) => {
        for (let i = 0; i < repeats; i++) raw();
      },
    ],
    { repeats: 500, rounds: 101 },
  );
  const peer = 'cuLaunchKernel and cuStreamSynchronize';
  report({ benchmark: 'an empty launch, awaited', peer, ours, theirs, target: '0.5' });
}

/** The time that a call takes to return, in bursts too short to fill the driver's queue. */
export async function launchCost({ id }: Device, report: Report): Promise<void> {
  const problem = problems.saxpy(LENGTH);
  const raw = await (await rawCuda())(problem);
  const [x, y] = problem.args.slice(1).map((data) => Vector.from(data as Float32Array));
  await launch(saxpy, { threads: LENGTH, device: id }, 0.5, x, y);
  problems.judge(problem, 'Superstep', await y.read());

  const [ours, theirs] = await race(
    [
      async (repeats) => {
        const start = performance.now();
        let last;
        for (let i = 0; i < repeats; i++) last = launch(saxpy, LENGTH, 0.5, x, y);
        const issued = performance.now();
        await last;
        return (issued - start) / 1000;
      },
      async (repeats) => {
        const start = performance.now();
        for (let i = 0; i < repeats; i++) raw.launch();
        const issued = performance.now();
        await raw.finish();
        return (issued - start) / 1000;
      },
    ],
    { repeats: 200, rounds: 501 },
  );
  raw.free();
  const benchmark = 'host cost of a launch';
  report({ benchmark, peer: 'cuLaunchKernel', ours, theirs, target: (1 / 1.4).toFixed(2) });
  const cupy = timePython('cupy_launch', LENGTH);
  if (cupy) report({ benchmark, peer: 'CuPy', ours, theirs: cupy, target: '1' });
  await latency(id, report);
}
