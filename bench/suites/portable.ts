// OpenCL and WebGPU. Hand-written saxpy counts with the faster of a scalar and a four-wide kernel.
import { pipelined } from '../measure';
import { npmPeer } from '../peers/npm';
import { rawOpenClSaxpy } from '../peers/opencl';
import { POCL_MATRIX } from '../peers/pocl';
import { timeRaw, type RawLaunch } from '../peers/raw';
import { rawWebGpuSaxpy } from '../peers/webgpu';
import * as problems from '../problems';
import type { Peer, Run, Trial } from '../run';
import { doublesInSoftware } from './doubles';

type SaxpyArguments = [number, Float32Array<ArrayBuffer>, Float32Array<ArrayBuffer>];
type RawSaxpy = (lanes: 1 | 4, ...args: SaxpyArguments) => RawLaunch | Promise<RawLaunch>;

/** The least that the hand-written WGSL can run. */
const SMALL_LENGTH = 2 ** 20;

const byHand = (name: string, raw: RawSaxpy, posed: problems.Posed, trial: Trial): Peer => ({
  name,
  target: 0.95,
  async prepare() {
    const args = problems.plainArguments(posed) as unknown as SaxpyArguments;
    const forms = [];
    for (const lanes of [1, 4] as const)
      forms.push(await timeRaw(posed, trial.own(await raw(lanes, ...args))));
    return forms;
  },
});

function compare(
  run: Run,
  problem: problems.Problem,
  peersOf: (posed: problems.Posed, trial: Trial) => Peer[],
): Promise<void> {
  return run.benchmark(problem.name, async (trial) => {
    const posed = problems.pose(problem);
    const ours = pipelined(await problems.prepareOurs(trial, posed, run.device.id));
    await trial.compare({ ours, peers: peersOf(posed, trial), work: problem.work });
  });
}

export async function openClKernels(run: Run): Promise<void> {
  const raw: RawSaxpy = (...args) => rawOpenClSaxpy(run.device.id, ...args);
  const problem = problems.saxpy(run.small ? SMALL_LENGTH : 2 ** 28);
  await compare(run, problem, (posed, trial) => [byHand('OpenCL C', raw, posed, trial)]);
  await compare(run, problems.matmul('tiled', run.small ? POCL_MATRIX : 4096), () => []);
}

export async function webGpuKernels(run: Run): Promise<void> {
  const [length, matrix, picture] = run.small ? [SMALL_LENGTH, 128, 128] : [2 ** 26, 2048, 4096];
  const libraries = (task: string, size: number): Peer[] =>
    (['TypeGPU', 'GPU.js', 'jax-js'] as const).map((name) => npmPeer(name, run, task, size));
  await compare(run, problems.saxpy(length), (posed, trial) => [
    byHand('WGSL', rawWebGpuSaxpy, posed, trial),
    ...libraries('saxpy', length),
  ]);
  await compare(run, problems.matmul('naive', matrix), () => libraries('matmul', matrix));
  await compare(run, problems.mandelbrot(picture), () =>
    (['TypeGPU', 'GPU.js'] as const).map((name) => npmPeer(name, run, 'mandelbrot', picture)),
  );
  await doublesInSoftware(run);
}
