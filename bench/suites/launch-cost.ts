import { launch, Vector } from 'superstep';
import { saxpy } from '../kernels';
import { looped, oneByOne, type Timed } from '../measure';
import { rawCuda } from '../peers/cuda';
import { pythonPeer } from '../peers/python';
import { timeRaw } from '../peers/raw';
import { rawEmptyLaunch } from '../peers/transfers';
import * as problems from '../problems';
import type { Run, Trial } from '../run';

const LENGTH = 256;

/* @kernel */
function empty(): void {}

function latency(trial: Trial, device: string): Promise<unknown> {
  const shape = { threads: 1, device };
  const name = 'cuLaunchKernel and cuStreamSynchronize';
  return trial.compare({
    ours: oneByOne(() => launch(empty, shape)),
    peers: [{ name, target: 0.5, prepare: async () => looped(await rawEmptyLaunch(device)) }],
    rounds: { repeats: 500, rounds: 101 },
  });
}

/** The time that a call takes to return, in bursts too short to fill the driver's queue. */
async function hostCost(trial: Trial, device: string): Promise<void> {
  const problem = problems.pose(problems.saxpy(LENGTH));
  const [x, y] = problem.args.slice(1).map((data) => trial.own(Vector.from(data as Float32Array)));
  await launch(saxpy, { threads: LENGTH, device }, 0.5, x, y);
  problems.judge(problem, await y.read());

  async function prepare(): Promise<Timed> {
    const raw = trial.own(await (await rawCuda())(problem));
    await timeRaw(problem, raw);
    return async (repeats) => {
      const start = performance.now();
      for (let i = 0; i < repeats; i++) raw.launch();
      const issued = performance.now();
      await raw.finish();
      return (issued - start) / 1000;
    };
  }
  await trial.compare({
    async ours(repeats) {
      const start = performance.now();
      let last;
      for (let i = 0; i < repeats; i++) last = launch(saxpy, LENGTH, 0.5, x, y);
      const issued = performance.now();
      await last;
      return (issued - start) / 1000;
    },
    peers: [
      { name: 'cuLaunchKernel', target: 0.83, prepare },
      pythonPeer('CuPy', 'launch', [LENGTH], 1),
    ],
    rounds: { repeats: 200, rounds: 501 },
  });
}

export async function launchCost(run: Run): Promise<void> {
  await run.benchmark('host cost of a launch', (trial) => hostCost(trial, run.device.id));
  await run.benchmark('an empty launch, awaited', (trial) => latency(trial, run.device.id));
}
