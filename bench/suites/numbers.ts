// What JavaScript's numbers cost: integers beside CUDA C, and pixels beside the same code in singles.
import { globalDim, globalIdx, launch, Vector } from 'superstep';
import { WrongResult } from '../errors';
import { pipelined, type Timed } from '../measure';
import { rawCuda } from '../peers/cuda';
import { powerOf, type Posed } from '../problems';
import { randomBits } from '../random';
import { once, type Run, type Trial } from '../run';

/* @kernel */
function wideSums(values: Int32Array, sums: Float64Array): void {
  let sum = 0;
  for (let i = globalIdx.x; i < values.length; i += globalDim.x) sum += values[i];
  sums[globalIdx.x] = sum;
}

const ROUNDS = 64;

function hashOf(key: number): number {
  let hash = key;
  for (let round = 0; round < ROUNDS; round++) {
    hash = Math.imul(hash ^ (hash >>> 16), 0x21f0aaad) + round;
    hash ^= hash >>> 15;
  }
  return hash;
}

/* @kernel */
function hashes(keys: Int32Array, out: Int32Array): void {
  out[globalIdx.x] = hashOf(keys[globalIdx.x]);
}

/** Where an element of a cube is, once its rows are shuffled and two axes are swapped. */
function sourceOf(rows: Int32Array, side: number, i: number): number {
  const x = i % side;
  const y = Math.floor(i / side) % side;
  const z = Math.floor(i / (side * side));
  return (rows[y] * side + z) * side + x;
}

/* @kernel */
function shuffledCube(cube: Int32Array, rows: Int32Array, side: number, out: Int32Array): void {
  out[globalIdx.x] = cube[sourceOf(rows, side, globalIdx.x)];
}

type Numbers = Int32Array | Float64Array | Uint8ClampedArray;
const SAMPLES = 64;

function judge(result: Numbers, expected: (i: number) => number, tolerance = 0): void {
  for (let sample = 0; sample < SAMPLES; sample++) {
    const i = Math.floor(Math.random() * result.length);
    if (!(Math.abs(result[i] - expected(i)) <= tolerance))
      throw new WrongResult(`It gives ${result[i]} for ${expected(i)}.`);
  }
}

interface Task {
  kernel: (...args: never[]) => void;
  threads: [number, number];
  /** The last is the output. */
  args: (Numbers | number)[];
  expected(i: number): number;
}

async function ours(trial: Trial, device: string, task: Task, tolerance = 0): Promise<Timed> {
  const args = task.args.map((arg) =>
    typeof arg === 'number' ? arg : trial.own(Vector.from(arg)),
  );
  const start = (): Promise<void> =>
    launch(
      task.kernel as (...params: unknown[]) => void,
      { threads: task.threads, device },
      ...args,
    );
  await start();
  judge((await (args.at(-1) as Vector).read()) as Numbers, task.expected, tolerance);
  return pipelined(start);
}

const integers = (length: number): Int32Array => new Int32Array(randomBits(length).buffer);

function integerTasks(small: boolean): [string, () => Task][] {
  const [length, threads, side] = small ? [2 ** 16, 1024, 32] : [2 ** 28, 2 ** 20, 512];
  const sums = (values = integers(length)): Task => ({
    kernel: wideSums,
    threads: [threads, 1],
    args: [values, new Float64Array(threads)],
    expected(first) {
      let sum = 0;
      for (let i = first; i < length; i += threads) sum += values[i];
      return sum;
    },
  });
  const hashed = (keys = integers(length / 8)): Task => ({
    kernel: hashes,
    threads: [keys.length, 1],
    args: [keys, new Int32Array(keys.length)],
    expected: (i) => hashOf(keys[i]),
  });
  const shuffled = (
    cube = integers(side ** 3),
    rows = integers(side).map((bits) => bits & (side - 1)),
  ): Task => ({
    kernel: shuffledCube,
    threads: [cube.length, 1],
    args: [cube, rows, side, new Int32Array(cube.length)],
    expected: (i) => cube[sourceOf(rows, side, i)],
  });
  return [
    [`sum of integers past 2^31, ${powerOf(length)}`, sums],
    [`hash with Math.imul, ${powerOf(length / 8)}`, hashed],
    [`index arithmetic, ${side}³`, shuffled],
  ];
}

async function integersOnCuda(run: Run): Promise<void> {
  const compiled = once(rawCuda);
  for (const [name, make] of integerTasks(run.small)) {
    await run.benchmark(name, async (trial) => {
      const task = make();
      async function prepare(): Promise<Timed> {
        // C has no lengths, so the first array's goes last.
        const given = [...task.args, (task.args[0] as Numbers).length];
        const args = given.map((arg) =>
          typeof arg === 'number' ? { type: 'i32', value: arg } : arg,
        );
        const posed = { ...task, args, peerBlock: [256, 1], output: task.args.length - 1 };
        const raw = trial.own(await (await compiled())(posed as unknown as Posed));
        const result = (task.args.at(-1) as Numbers).slice();
        raw.launch();
        await raw.read(result as Int32Array<ArrayBuffer>);
        judge(result, task.expected);
        return async (repeats) => {
          for (let i = 0; i < repeats; i++) raw.launch();
          await raw.finish();
        };
      }
      const peers = [{ name: 'CUDA C', target: 0.9, prepare }];
      await trial.compare({ ours: await ours(trial, run.device.id, task), peers });
    });
  }
}

function makeGrey(from: Uint8ClampedArray, to: Uint8ClampedArray, pixel: number): void {
  const at = 4 * pixel;
  const grey = 0.299 * from[at] + 0.587 * from[at + 1] + 0.114 * from[at + 2];
  to[at] = to[at + 1] = to[at + 2] = grey;
  to[at + 3] = from[at + 3];
}

function blur(
  from: Uint8ClampedArray,
  side: number,
  radius: number,
  to: Uint8ClampedArray,
  x: number,
  y: number,
): void {
  let [red, green, blue, count] = [0, 0, 0, 0];
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) {
      if (x + dx < 0 || y + dy < 0 || x + dx >= side || y + dy >= side) continue;
      const at = 4 * ((y + dy) * side + x + dx);
      red += from[at];
      green += from[at + 1];
      blue += from[at + 2];
      count++;
    }
  }
  const at = 4 * (y * side + x);
  to[at] = red / count;
  to[at + 1] = green / count;
  to[at + 2] = blue / count;
  to[at + 3] = 255;
}

/* @kernel */
const greyExactly = (from: Uint8ClampedArray, to: Uint8ClampedArray): void =>
  makeGrey(from, to, globalIdx.x);
/* @kernel f32 */
const greyInSingles = (from: Uint8ClampedArray, to: Uint8ClampedArray): void =>
  makeGrey(from, to, globalIdx.x);
/* @kernel */
const blurExactly = (
  from: Uint8ClampedArray,
  side: number,
  radius: number,
  to: Uint8ClampedArray,
): void => blur(from, side, radius, to, globalIdx.x, globalIdx.y);
/* @kernel f32 */
const blurInSingles = (
  from: Uint8ClampedArray,
  side: number,
  radius: number,
  to: Uint8ClampedArray,
): void => blur(from, side, radius, to, globalIdx.x, globalIdx.y);

const RADIUS = 2;

async function pixelsOnWebGpu(run: Run): Promise<void> {
  const side = run.small ? 64 : 4096;
  for (const name of ['grey', 'blur']) {
    await run.benchmark(`${name} of RGBA bytes, ${side}²`, async (trial) => {
      const from = new Uint8ClampedArray(randomBits(side * side).buffer);
      const [to, reference] = [from, from].map(({ length }) => new Uint8ClampedArray(length));
      const isGrey = name === 'grey';
      const task = (kernel: Task['kernel']): Task => ({
        kernel,
        threads: isGrey ? [side * side, 1] : [side, side],
        args: isGrey ? [from, to] : [from, side, RADIUS, to],
        expected(i) {
          const pixel = i >> 2;
          if (isGrey) makeGrey(from, reference, pixel);
          else blur(from, side, RADIUS, reference, pixel % side, Math.floor(pixel / side));
          return reference[i];
        },
      });
      const { id } = run.device;
      const prepare = (): Promise<Timed> =>
        ours(trial, id, task(isGrey ? greyInSingles : blurInSingles), 1);
      await trial.compare({
        ours: await ours(trial, id, task(isGrey ? greyExactly : blurExactly)),
        peers: [{ name: 'marked f32', target: 0.5, prepare }],
      });
    });
  }
}

export const numbers = (run: Run): Promise<void> =>
  run.device.backend === 'cuda' ? integersOnCuda(run) : pixelsOnWebGpu(run);
