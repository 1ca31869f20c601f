// Plain kernels, beside themselves without the optimiser, and beside PyTorch, CUDA or our library.
import { cudaTwinOf } from '../machine';
import { race, type Timed } from '../measure';
import { PlainPyTorch } from '../peers/plain';
import { PROBLEMS } from '../plain/index';
import { inBursts, probeContention, ROUNDS, stage, withoutOptimiser } from '../plain/launches';
import type { Posed, Problem, Scale } from '../plain/problem';
import type { Peer, Run, Times, Trial } from '../run';
import * as operations from '../std/operations';

const [UNOPTIMISED, PYTORCH, ON_CUDA] = ['schedule=off', 'PyTorch', 'Superstep on CUDA'];
const UNOPTIMISED_TARGET = 0.95;
const SHARE_OF_CUDA: Record<string, number> = { vulkan: 0.7, opencl: 0.7, webgpu: 0.6 };

/** By task. */
const LIBRARY: Record<
  string,
  (trial: Trial, id: string, size: number) => Promise<operations.Call>
> = {
  square_product: (trial, id, n) => operations.matmul(trial, id, n, 'f32'),
  total: operations.sum,
};

/** Both are by benchmark, and serve the devices that come later. */
const posedBefore = new Map<string, Posed>();
const secondsOnCuda = new Map<string, number>();

interface Benchmark {
  name: string;
  problem: Problem;
  sizes: number[];
}

function benchmarksOf({ small, device }: Run): Benchmark[] {
  const scale: Scale = small ? 'small' : device.kind === 'cpu' ? 'cpu' : 'gpu';
  return PROBLEMS.map((problem) => {
    const sizes = problem.sizes[scale];
    return { name: `${problem.title}, ${sizes.join('×')}`, problem, sizes };
  });
}

function pose({ name, problem, sizes }: Benchmark): Posed {
  if (!posedBefore.has(name)) posedBefore.set(name, problem.pose(...sizes));
  return posedBefore.get(name)!;
}

/** It is timed here only if this run has not been on CUDA. */
function cudaPeer(run: Run, trial: Trial, benchmark: Benchmark, cuda: string): Peer {
  const measure = async (): Promise<number> => {
    const call = await stage(trial, benchmark.problem, pose(benchmark), cuda)();
    const [seconds] = await race([inBursts(call, run.small)], ROUNDS);
    secondsOnCuda.set(benchmark.name, seconds);
    return seconds;
  };
  return {
    name: ON_CUDA,
    ask: async () => ({
      seconds: secondsOnCuda.get(benchmark.name) ?? (await measure()),
      versions: {},
    }),
  };
}

function libraryPeers(run: Run, trial: Trial, { problem, sizes }: Benchmark): Peer[] {
  const operation = LIBRARY[problem.task];
  if (!operation) return [];
  const prepare = async (): Promise<Timed> =>
    inBursts(await operation(trial, run.device.id, sizes[0]), run.small);
  return [{ name: 'superstep/std', target: 0.7, prepare }];
}

async function compare(
  run: Run,
  trial: Trial,
  benchmark: Benchmark,
  others: Peer[],
): Promise<Times> {
  const { problem } = benchmark;
  const { id, backend } = run.device;
  const mayStall = problem.contended && !run.small && backend in SHARE_OF_CUDA;
  const posed = pose(benchmark);
  const checkedLaunch = stage(trial, problem, posed, id);
  const prepare = async (): Promise<() => Promise<number>> => {
    if (mayStall) await probeContention(trial, problem, id);
    return inBursts(await checkedLaunch(), run.small);
  };
  const unoptimised: Peer = {
    name: UNOPTIMISED,
    target: UNOPTIMISED_TARGET,
    async prepare() {
      const burst = await withoutOptimiser(prepare);
      return () => withoutOptimiser(burst);
    },
  };
  const peers = [unoptimised, ...others];
  return trial.compare({ ours: await prepare(), peers, work: posed.work, rounds: ROUNDS });
}

const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** A row says how many kernels it covers, since some may have been left out or have failed. */
async function reportMeans(run: Run, all: Times[]): Promise<void> {
  const targets: Record<string, number> = {
    [UNOPTIMISED]: UNOPTIMISED_TARGET,
    [PYTORCH]: 0.8,
    [ON_CUDA]: SHARE_OF_CUDA[run.device.backend],
  };
  for (const [peer, speed] of Object.entries(targets)) {
    const shared = all.filter(({ theirs }) => theirs.has(peer));
    if (shared.length === 0) continue;
    await run.benchmark(`geometric mean of ${shared.length}`, async (trial) =>
      trial.report({
        ours: geometricMean(shared.map(({ ours }) => ours)),
        peer,
        theirs: geometricMean(shared.map(({ theirs }) => theirs.get(peer)!)),
        target: { speed },
      }),
    );
  }
}

export async function plainKernels(run: Run): Promise<void> {
  const { backend } = run.device;
  const benchmarks = benchmarksOf(run).filter(({ name }) => run.includes(name));
  const cuda = backend in SHARE_OF_CUDA ? await cudaTwinOf(run.device) : undefined;
  const pyTorch = new PlainPyTorch(
    benchmarks.map(({ problem, sizes }) => ({ task: problem.task, sizes })),
  );
  const othersOf = (trial: Trial, benchmark: Benchmark): Peer[] => {
    const { task } = benchmark.problem;
    if (backend === 'wasm') return libraryPeers(run, trial, benchmark);
    if (backend !== 'cuda') return cuda ? [cudaPeer(run, trial, benchmark, cuda.id)] : [];
    const target = task === 'square_product' ? 0.8 : 0.4;
    return [{ name: PYTORCH, target, ask: () => pyTorch.time(task) }];
  };

  const all: Times[] = [];
  for (const benchmark of benchmarks) {
    await run.benchmark(benchmark.name, async (trial) => {
      const times = await compare(run, trial, benchmark, othersOf(trial, benchmark));
      if (backend === 'cuda') secondsOnCuda.set(benchmark.name, times.ours);
      all.push(times);
    });
  }
  pyTorch.stop();
  await reportMeans(run, all);
}
