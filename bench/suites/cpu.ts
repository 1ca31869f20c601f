// The devices on the CPU, beside plain loops.
import { availableParallelism } from 'node:os';
import { configure, launch, Vector } from 'superstep';
import { saxpy } from '../kernels';
import { oneByOne, pipelined, race, type Timed } from '../measure';
import { npmPeer } from '../peers/npm';
import { POCL_MATRIX, poclOnOneThread } from '../peers/pocl';
import * as problems from '../problems';
import type { Peer, Run, Trial } from '../run';

const FULL = {
  length: 2 ** 22,
  options: 2 ** 20,
  matrix: 256,
  grid: 2048,
  picture: 512,
  bodies: 2048,
};
const SMALL = {
  length: 2 ** 14,
  options: 2 ** 10,
  matrix: 32,
  grid: 128,
  picture: 32,
  bodies: 256,
};

interface Row {
  problem: problems.Problem;
  /** As the libraries know it. */
  task: string;
  size: number;
  /** The speed that one thread of `wasm` should have. */
  simd?: number;
}

function rowsOf(run: Run): Row[] {
  const { length, options, matrix, grid, picture, bodies } = run.small ? SMALL : FULL;
  return [
    { problem: problems.saxpy(length), task: 'saxpy', size: length },
    { problem: problems.matmul('naive', matrix), task: 'matmul', size: matrix },
    { problem: problems.matmul('tiled', matrix), task: 'matmul', size: matrix },
    { problem: problems.stencil(grid), task: 'stencil', size: grid, simd: 3 },
    { problem: problems.mandelbrot(picture), task: 'mandelbrot', size: picture, simd: 3 },
    { problem: problems.nBody(bodies), task: 'nBody', size: bodies, simd: 6 },
    { problem: problems.blackScholes(options), task: 'blackScholes', size: options, simd: 4 },
    { problem: problems.blockSums(length), task: 'blockSums', size: length },
  ];
}

const onOneThread =
  (timed: Timed): Timed =>
  async (repeats) => {
    configure({ threads: 1 });
    try {
      // After a change of settings, the first launch finds its device anew.
      await timed(1);
      const start = performance.now();
      await timed(repeats);
      return (performance.now() - start) / 1000;
    } finally {
      configure({ threads: undefined });
    }
  };

const plainLoop = (posed: problems.Posed, target?: number): Peer => ({
  name: 'plain loop',
  target,
  prepare: () => problems.timePlain(posed),
});

function compare(
  run: Run,
  problem: problems.Problem,
  contest: (ours: Timed, posed: problems.Posed, trial: Trial) => Parameters<Trial['compare']>[0],
  name = problem.name,
): Promise<void> {
  return run.benchmark(name, async (trial) => {
    const posed = problems.pose(problem);
    const ours = pipelined(await problems.prepareOurs(trial, posed, run.device.id));
    await trial.compare({ work: problem.work, ...contest(ours, posed, trial) });
  });
}

export async function sequentialKernels(run: Run): Promise<void> {
  for (const { problem } of rowsOf(run))
    await compare(run, problem, (ours, posed) => ({ ours, peers: [plainLoop(posed, 0.9)] }));
}

export async function wasmKernels(run: Run): Promise<void> {
  const inCache = { problem: problems.saxpy(2 ** 15), simd: 3 };
  for (const { problem, simd = 1 } of [inCache, ...rowsOf(run)])
    await compare(run, problem, (ours, posed) => ({
      ours: onOneThread(ours),
      peers: [plainLoop(posed, simd)],
    }));
  if (run.small) return;
  const tiled = problems.matmul('tiled', POCL_MATRIX);
  await compare(run, tiled, (ours) => ({ ours: onOneThread(ours), peers: [poclOnOneThread] }));
}

async function shortLaunch(trial: Trial, device: string, small: boolean): Promise<void> {
  const posed = problems.pose(problems.saxpy(64));
  const [x, y] = posed.args.slice(1).map((data) => trial.own(Vector.from(data as Float32Array)));
  const shape = { threads: 64, device };
  const start = (): Promise<void> => launch(saxpy, shape, 0.5, x, y);
  await start();
  problems.judge(posed, await y.read());
  const [ours] = await race([oneByOne(start)], undefined, small);
  trial.report({ ours, target: { under: 5e-6 } });
}

export async function onEveryCore(run: Run): Promise<void> {
  const cores = availableParallelism();
  for (const { problem, task, size } of rowsOf(run)) {
    const gpuJs = (['GPU.js', 'GPU.js, JavaScript'] as const).map((name) =>
      npmPeer(name, run, task, size, 1),
    );
    await compare(run, problem, (ours, posed) => ({
      ours,
      peers: [plainLoop(posed, 1), ...gpuJs],
    }));
  }
  const share = Math.ceil(Math.sqrt(cores)) / (run.small ? 16 : 1);
  const target = cores <= 2 ? 0.9 * cores : 0.75 * cores;
  for (const problem of [problems.mandelbrot(512 * share), problems.nBody(2048 * share)]) {
    const alone = (ours: Timed): Peer => ({
      name: 'one thread',
      target,
      prepare: () => onOneThread(ours),
    });
    await compare(
      run,
      problem,
      (ours) => ({ ours, peers: [alone(ours)] }),
      `${problem.name}, on ${cores} cores`,
    );
  }
  await run.benchmark('a launch of 64 threads, awaited', (trial) =>
    shortLaunch(trial, run.device.id, run.small),
  );
}

export async function checkedKernels(run: Run): Promise<void> {
  const name = 'native:sequential';
  for (const { problem } of rowsOf(run)) {
    await compare(run, problem, (ours, posed, trial) => ({
      ours,
      peers: [
        {
          name,
          target: 0.033,
          prepare: async () => pipelined(await problems.prepareOurs(trial, posed, name)),
        },
      ],
      rounds: { repeats: 1, rounds: 3 },
    }));
  }
}
