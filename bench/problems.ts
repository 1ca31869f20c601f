// Each benchmark's inputs, and how its result is judged.
import { launch, Vector } from 'superstep';
import { WrongResult } from './errors';
import * as kernels from './kernels';
import { looped, type Timed } from './measure';
import * as loops from './peers/loops';
import { random } from './random';
import type { Work } from './results';
import type { Trial } from './run';

export type Data = Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;
export type Argument = Data | { type: 'i32' | 'f32'; value: number };

export interface Problem {
  name: string;
  kernel: (...args: never[]) => void;
  makeArguments(): Argument[];
  work?: Work;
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

/** A problem with its data. */
export interface Posed extends Problem {
  args: Argument[];
}

export const pose = (problem: Problem): Posed => ({ ...problem, args: problem.makeArguments() });

export const powerOf = (n: number): string => `2^${Math.log2(n)}`;

const int = (value: number): Argument => ({ type: 'i32', value });
const float = (value: number): Argument => ({ type: 'f32', value: Math.fround(value) });

export const saxpy = (n: number): Problem => ({
  name: `saxpy, ${powerOf(n)}`,
  kernel: kernels.saxpy,
  makeArguments: () => [float(0.5), random(n), random(n)],
  work: { bytes: 12 * n },
  threads: [n, 1],
  peerBlock: [256, 1],
  output: 2,
  loop: loops.saxpy,
  rows: n,
});

export const matmul = (kind: 'naive' | 'tiled', n: number): Problem => ({
  name: `${kind} matmul, ${n}`,
  kernel: kind === 'naive' ? kernels.naiveMatmul : kernels.tiledMatmul,
  makeArguments: () => [random(n * n), random(n * n), new Float32Array(n * n), int(n)],
  work: { flops: 2 * n ** 3 },
  threads: [n, n],
  peerBlock: kind === 'naive' ? [32, 8] : [16, 16],
  output: 2,
  loop: loops.matmul,
  rows: n,
});

export const stencil = (n: number): Problem => ({
  name: `2-D stencil, ${n}²`,
  kernel: kernels.stencil,
  makeArguments: () => [random(n * n), new Float32Array(n * n), int(n), int(n)],
  work: { bytes: 8 * n * n },
  threads: [n, n],
  peerBlock: [32, 8],
  output: 1,
  loop: loops.stencil,
  rows: n,
});

export const mandelbrot = (n: number): Problem => ({
  name: `Mandelbrot, ${n}²`,
  kernel: kernels.mandelbrot,
  makeArguments: () => [
    new Int32Array(n * n),
    int(n),
    int(256),
    float(-2 - Math.random() / 10),
    float(3 / n),
  ],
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
  makeArguments: () => [random(4 * n), new Float32Array(3 * n), int(n)],
  threads: [n, 1],
  peerBlock: [256, 1],
  output: 1,
  loop: loops.nBody,
  rows: n,
});

export const blackScholes = (n: number): Problem => ({
  name: `Black-Scholes, ${powerOf(n)}`,
  kernel: kernels.blackScholes,
  makeArguments: () => [
    ...[100, 100, 2].map((middle) => random(n).map((share) => middle * (1 + share / 2))),
    new Float32Array(n),
    float(0.02),
    float(0.3),
  ],
  threads: [n, 1],
  peerBlock: [256, 1],
  output: 3,
  loop: loops.blackScholes,
  rows: n,
});

export const blockSums = (n: number): Problem => ({
  name: `block reduction, ${powerOf(n)}`,
  kernel: kernels.blockSums,
  makeArguments: () => [random(n), new Float32Array(n / 256)],
  work: { bytes: 4 * n },
  threads: [n, 1],
  block: 256,
  peerBlock: [256, 1],
  output: 1,
  loop: loops.blockSums,
  rows: n / 256,
});

export const plainArguments = ({ args }: Posed): never[] =>
  args.map((arg) => ('type' in arg ? arg.value : arg)) as never[];

const SAMPLED_ROWS = 24;

/** Throws unless the result of one launch agrees with the plain loop on rows spread over it. */
export function judge(problem: Posed, result: ArrayLike<number>): void {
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
    throw new WrongResult(`It gives ${wrong[0].join(' for ')}.`);
}

/** Puts a problem's arrays in Vectors on a device, judges a first launch, and gives the launch. */
export async function prepareOurs(
  trial: Trial,
  problem: Posed,
  device: string,
): Promise<() => Promise<void>> {
  const args = problem.args.map((arg) => ('type' in arg ? arg.value : trial.own(Vector.from(arg))));
  const shape = { threads: problem.threads, block: problem.block, device };
  const start = (): Promise<void> =>
    launch(problem.kernel as (...params: unknown[]) => void, shape, ...args);
  await start();
  judge(problem, (await (args[problem.output] as Vector).read()) as Data);
  return start;
}

export function timePlain(problem: Posed): Timed {
  const args = plainArguments(problem);
  return looped(() => problem.loop(0, problem.rows, ...args));
}
