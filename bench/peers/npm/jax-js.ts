// jax-js, with every function under `jit`. Its matmul is its own tuned one, not the naive loop.
// It has no Mandelbrot: with no loop inside a kernel, each step would be a pass over the picture.
import { oneByOne, type Timed } from '../../measure';
import type { Prepared, Tasks } from './library';
import { loadJax } from './load';

/** An operation consumes its arguments, unless it is given `ref`. */
interface JaxArray {
  ref: JaxArray;
  add(other: JaxArray | number): JaxArray;
  mul(other: JaxArray | number): JaxArray;
  data(): Promise<Float32Array>;
  blockUntilReady(): Promise<unknown>;
  dispose(): void;
}

/** Each call has an output of its own, so this bounds the memory. */
const IN_FLIGHT = 16;

export async function jaxTasks(onGpu: boolean): Promise<Tasks> {
  const jax = await loadJax();
  const np = jax.numpy;
  const backend = onGpu ? 'webgpu' : 'wasm';
  await jax.init(backend);
  jax.defaultDevice(backend);

  const timeOf =
    (call: () => JaxArray): Timed =>
    async (repeats) => {
      for (let left = repeats; left > 0; left -= IN_FLIGHT) {
        const outputs = Array.from({ length: Math.min(left, IN_FLIGHT) }, call);
        await Promise.all(outputs.map((output) => output.blockUntilReady()));
        // That waits by reading no bytes, which Dawn may answer before the work is done.
        if (onGpu) await jax.getWebGPUDevice().queue.onSubmittedWorkDone();
        for (const output of outputs) output.dispose();
      }
    };

  function prepare(compute: (...inputs: JaxArray[]) => JaxArray, inputs: JaxArray[]): Prepared {
    const call = (): JaxArray => compute(...inputs.map((input) => input.ref));
    return {
      result: () => call().data(),
      timed: timeOf(call),
      free: () => inputs.forEach((input) => input.dispose()),
    };
  }

  return {
    saxpy: (a: number, x: Float32Array, y: Float32Array) =>
      prepare(
        jax.jit((xs: JaxArray, ys: JaxArray) => xs.mul(a).add(ys)),
        [np.array(x), np.array(y)],
      ),
    matmul: (a: Float32Array, b: Float32Array, _: unknown, n: number) =>
      prepare(
        jax.jit((left: JaxArray, right: JaxArray) => np.matmul(left, right)),
        [a, b].map((data) => np.array(data, { shape: [n, n] })),
      ),
    sum(x: Float32Array) {
      const prepared = prepare(
        jax.jit((xs: JaxArray) => np.sum(xs)),
        [np.array(x)],
      );
      return { ...prepared, timed: oneByOne(prepared.result) };
    },
    scan: (x: Float32Array) =>
      prepare(
        jax.jit((xs: JaxArray) => np.cumsum(xs)),
        [np.array(x)],
      ),
  };
}
