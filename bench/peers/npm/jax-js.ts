// jax-js, with every function under `jit`. Its matmul is its own tuned one, not the naive loop.
import { oneByOne, type Timed } from '../../measure';
import type { Prepared, Tasks } from './library';
import { loadJax } from './load';

/** An operation consumes its arguments, unless it is given `ref`. */
interface JaxArray {
  ref: JaxArray;
  add(other: JaxArray | number): JaxArray;
  sub(other: JaxArray): JaxArray;
  mul(other: JaxArray | number): JaxArray;
  lessEqual(other: number): JaxArray;
  astype(type: unknown): JaxArray;
  data(): Promise<Float32Array>;
  blockUntilReady(): Promise<unknown>;
  dispose(): void;
}

/** Each call has an output of its own, so this bounds the memory. */
const IN_FLIGHT = 16;
/** It has no loop that ends early, so Mandelbrot's steps are fused in runs of this many. */
const FUSED_STEPS = 16;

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

  function mandelbrotSteps(state: JaxArray[], cr: JaxArray, ci: JaxArray): JaxArray[] {
    let [zr, zi, count] = state;
    for (let step = 0; step < FUSED_STEPS; step++) {
      const [rr, ii] = [zr.ref.mul(zr.ref), zi.ref.mul(zi.ref)];
      count = count.add(rr.ref.add(ii.ref).lessEqual(4).astype(np.float32));
      // An escaped point is held in range, where it stays escaped.
      zi = np.clip(zr.mul(zi).mul(2).add(ci.ref), -100, 100);
      zr = np.clip(rr.sub(ii).add(cr.ref), -100, 100);
    }
    return [zr, zi, count];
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
    mandelbrot(_: unknown, size: number, limit: number, left: number, step: number) {
      const steps = jax.jit(mandelbrotSteps);
      const axis = (start: number, shape: number[]): JaxArray =>
        np.array(
          Float32Array.from({ length: size }, (_, i) => start + i * step),
          { shape },
        );
      const all = (cr: JaxArray, ci: JaxArray): JaxArray => {
        let state = [0, 1, 2].map(() => np.zeros([size, size]));
        for (let done = 0; done < limit; done += FUSED_STEPS) state = steps(state, cr.ref, ci.ref);
        for (const spent of [cr, ci, state[0], state[1]]) spent.dispose();
        return state[2];
      };
      return prepare(all, [axis(left, [1, size]), axis(-1.5, [size, 1])]);
    },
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
