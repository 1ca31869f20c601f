// Each benchmark's inputs, and how its result is judged.
import { randomFillSync } from 'node:crypto';
import { launch, Vector } from 'superstep';
import * as kernels from './kernels';
import * as loops from './peers/loops';

export type Data = Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;
export type Argument = Data | { type: 'i32' | 'f32'; value: number };

export interface Problem {
  name: string;
  kernel: (...args: never[]) => void;
  args: Argument[];
  threads: [number, number];
  /** Given to our launch only where the kernel needs one. */
  block?: number;
  peerBlock: [number, number];
  /** The position of the argument that is written. */
  output: number;
  /** The plain loop, and how many rows it has. */
  loop: (first: number, end: number, ...args: never[]) => void;
  rows: number;
  /** The share of outputs that rounding may change altogether. */
  chaotic?: number;
}

export function random(length: number): Float32Array<ArrayBuffer> {
  const bits = randomFillSync(new Uint32Array(length));
  const floats = new Float32Array(bits.buffer);
  for (let i = 0; i < length; i++) floats[i] = (bits[i] >>> 8) / 2 ** 24;
  return floats;
}

const int = (value: number): Argument => ({ type: 'i32', value });
const float = (value: number): Argument => ({ type: 'f32', value: Math.fround(value) });

export const saxpy = (n: number): Problem => ({
  name: `saxpy, 2^${Math.log2(n)}`,
  kernel: kernels.saxpy,
  args: [float(0.5), random(n), random(n)],
  threads: [n, 1],
  peerBlock: [256, 1],
  output: 2,
  loop: loops.saxpy,
  rows: n,
});

export const matmul = (kind: 'naive' | 'tiled', n: number): Problem => ({
  name: `${kind} matmul, ${n}`,
  kernel: kind === 'naive' ? kernels.naiveMatmul : kernels.tiledMatmul,
  args: [random(n * n), random(n * n), new Float32Array(n * n), int(n)],
  threads: [n, n],
  peerBlock: kind === 'naive' ? [32, 8] : [16, 16],
  output: 2,
  loop: loops.matmul,
  rows: n,
});

export const stencil = (n: number): Problem => ({
  name: `2-D stencil, ${n}²`,
  kernel: kernels.stencil,
  args: [random(n * n), new Float32Array(n * n), int(n), int(n)],
  threads: [n, n],
  peerBlock: [32, 8],
  output: 1,
  loop: loops.stencil,
  rows: n,
});

export const mandelbrot = (n: number): Problem => ({
  name: `Mandelbrot, ${n}²`,
  kernel: kernels.mandelbrot,
  args: [new Int32Array(n * n), int(n), int(256), float(-2 - Math.random() / 10), float(3 / n)],
  threads: [n, n],
  peerBlock: [32, 8],
  output: 0,
  loop: loops.mandelbrot,
  rows: n,
  chaotic: 0.02,
});

export const nBody = (n: number): Problem => ({
  name: `n-body, ${n}`,
  kernel: kernels.nBody,
  args: [random(4 * n), new Float32Array(3 * n), int(n)],
  threads: [n, 1],
  peerBlock: [256, 1],
  output: 1,
  loop: loops.nBody,
  rows: n,
});

export const blockSums = (n: number): Problem => ({
  name: `block reduction, 2^${Math.log2(n)}`,
  kernel: kernels.blockSums,
  args: [random(n), new Float32Array(n / 256)],
  threads: [n, 1],
  block: 256,
  peerBlock: [256, 1],
  output: 1,
  loop: loops.blockSums,
  rows: n / 256,
});

export const plainArguments = ({ args }: Problem): never[] =>
  args.map((arg) => ('type' in arg ? arg.value : arg)) as never[];

const SAMPLED_ROWS = 24;

/** Throws unless the result of one launch agrees with the plain loop on rows spread over it. */
export function judge(problem: Problem, who: string, result: Data): void {
  const args: unknown[] = plainArguments(problem);
  const expected = (args[problem.output] as Data).slice();
  args[problem.output] = expected;
  const width = expected.length / problem.rows;
  const pairs = Array.from({ length: SAMPLED_ROWS }, (_, i) =>
    Math.round((i * (problem.rows - 1)) / (SAMPLED_ROWS - 1)),
  ).flatMap((row) => {
    problem.loop(row, row + 1, ...(args as never[]));
    return Array.from({ length: width }, (_, i) => [
      result[row * width + i],
      expected[row * width + i],
    ]);
  });
  const scale = pairs.reduce((sum, [, wanted]) => sum + Math.abs(wanted), 0) / pairs.length;
  const wrong = pairs.filter(([got, wanted]) => !(Math.abs(got - wanted) <= 1e-3 * scale));
  if (wrong.length > pairs.length * (problem.chaotic ?? 0))
    throw new Error(`${who} gets ${problem.name} wrong: ${wrong[0].join(' for ')}`);
}

export interface Ours {
  launch(): Promise<void>;
  free(): void;
}

/** Puts a problem's arrays in Vectors on a device, and judges a first launch. */
export async function prepareOurs(problem: Problem, device: string): Promise<Ours> {
  const args = problem.args.map((arg) => ('type' in arg ? arg.value : Vector.from(arg)));
  const shape = { threads: problem.threads, block: problem.block, device };
  const start = (): Promise<void> =>
    launch(problem.kernel as (...params: unknown[]) => void, shape, ...args);
  await start();
  judge(problem, `Superstep on ${device}`, (await (args[problem.output] as Vector).read()) as Data);
  return {
    launch: start,
    free: () => args.forEach((arg) => arg instanceof Vector && arg.dispose()),
  };
}
