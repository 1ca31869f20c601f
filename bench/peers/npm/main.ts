// The worker that checks and times the peers from npm.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { findPackage } from '../../../runtime/src/backends/packages';
import { loadGpu } from '../../../runtime/src/backends/webgpu/dawn';
import { reasonOf, Unavailable, WrongResult } from '../../errors';
import { race } from '../../measure';
import * as problems from '../../problems';
import { sharedRandom } from '../../random';
import { once } from '../../run';
import * as judges from '../../std/judges';
import { dependencies } from '../package.json';
import type { Reply, Timing } from '../worker';
import { gpuJsTasks } from './gpu-js';
import { jaxTasks } from './jax-js';
import type { Request } from './library';
import { typeGpuTasks } from './typegpu';

interface Case {
  args: unknown[];
  judge(result: Float32Array): void;
}

const LIBRARIES = {
  'GPU.js': { tasksOf: gpuJsTasks, version: dependencies['gpu.js'] },
  'GPU.js, JavaScript': {
    tasksOf: () => gpuJsTasks(false, 'cpu'),
    version: dependencies['gpu.js'],
  },
  TypeGPU: { tasksOf: typeGpuTasks, version: dependencies.typegpu },
  'jax-js': { tasksOf: jaxTasks, version: dependencies['@jax-js/jax'] },
};

function caseOf(problem: problems.Problem): Case {
  const posed = problems.pose(problem);
  return { args: problems.plainArguments(posed), judge: (result) => problems.judge(posed, result) };
}

const CASES: Record<string, (size: number) => Case> = {
  saxpy: (n) => caseOf(problems.saxpy(n)),
  matmul: (n) => caseOf(problems.matmul('naive', n)),
  mandelbrot: (n) => caseOf(problems.mandelbrot(n)),
  stencil: (n) => caseOf(problems.stencil(n)),
  nBody: (n) => caseOf(problems.nBody(n)),
  blackScholes: (n) => caseOf(problems.blackScholes(n)),
  blockSums: (n) => caseOf(problems.blockSums(n)),
  'std sum'(n) {
    const x = sharedRandom(n);
    return { args: [x], judge: ([total]) => judges.judgeSum(x, total) };
  },
  'std scan'(n) {
    const x = sharedRandom(n);
    return { args: [x], judge: (out) => judges.judgeScan(x, out) };
  },
  'std matmul'(n) {
    const data = sharedRandom(2 * n * n);
    const [a, b] = [data.subarray(0, n * n), data.subarray(n * n)];
    return { args: [a, b, undefined, n], judge: (c) => judges.judgeMatmul(a, b, c, 'f32') };
  },
};

/** The libraries expect WebGPU where a browser has it. */
const exposeWebGpu = once(async () => {
  const gpu = await loadGpu();
  Object.assign(globalThis, (await import(pathToFileURL(findPackage('webgpu').path).href)).globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: 'Node.js' } });
});

async function time({ peer, task, size, onGpu, brief }: Request): Promise<Timing> {
  if (onGpu) await exposeWebGpu();
  const { tasksOf, version } = LIBRARIES[peer];
  const tasks = await tasksOf(onGpu);
  const { args, judge } = CASES[task](size);
  const prepared = await tasks[task.replace('std ', '')](...(args as never[]));
  try {
    judge((await prepared.result()) as Float32Array);
    const [seconds] = await race([prepared.timed], undefined, brief);
    return { seconds, versions: { [peer]: version } };
  } finally {
    await prepared.free();
  }
}

function replyFor(error: unknown): Reply {
  if (error instanceof Unavailable) return { unavailable: error.message };
  return error instanceof WrongResult ? { wrong: error.message } : { error: reasonOf(error) };
}

createInterface(process.stdin)
  .on('line', async (line) => {
    const reply = await time(JSON.parse(line)).then((answer) => ({ answer }), replyFor);
    console.log(`reply ${JSON.stringify(reply)}`);
  })
  .on('close', () => process.exit());
