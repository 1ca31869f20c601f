// GPU.js, in its WebGPU or its WebAssembly mode. On WebGPU, `pipeline` keeps data on the device.
import { looped } from '../../measure';
import type { Prepared, Tasks } from './library';
import { loadGpuJs } from './load';

interface Thread {
  thread: { x: number; y: number };
  constants: { n: number; limit: number };
}

function copyRow(this: Thread, data: number[]): number {
  return data[this.thread.x];
}

function copyMatrix(this: Thread, data: number[][]): number {
  return data[this.thread.y][this.thread.x];
}

function saxpy(this: Thread, a: number, x: number[], y: number[]): number {
  return a * x[this.thread.x] + y[this.thread.x];
}

function matmul(this: Thread, a: number[][], b: number[][]): number {
  let sum = 0;
  for (let k = 0; k < this.constants.n; k++) sum += a[this.thread.y][k] * b[k][this.thread.x];
  return sum;
}

function mandelbrot(this: Thread, left: number, step: number): number {
  const cr = left + step * this.thread.x;
  const ci = -1.5 + step * this.thread.y;
  let zr = 0;
  let zi = 0;
  let count = 0;
  for (let i = 0; i < this.constants.limit; i++) {
    if (zr * zr + zi * zi > 4) break;
    const next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    count += 1;
  }
  return count;
}

function flatten(output: Float32Array | Float32Array[]): Float32Array {
  if (!Array.isArray(output)) return output;
  const flat = new Float32Array(output.length * output[0].length);
  output.forEach((row, i) => flat.set(row, i * row.length));
  return flat;
}

export async function gpuJsTasks(onGpu: boolean): Promise<Tasks> {
  const { GPU, input, WebGPUContext } = await loadGpuJs();
  const gpu = new GPU({ mode: onGpu ? 'webgpu' : 'webasm' });
  const queue: GPUQueue | undefined = onGpu
    ? (await WebGPUContext.acquire()).device.queue
    : undefined;

  async function resident(data: Float32Array, output: number[]): Promise<unknown> {
    const shaped = output.length === 1 ? data : input(data, output);
    if (!onGpu) return shaped;
    return gpu.createKernel(output.length === 1 ? copyRow : copyMatrix, { output, pipeline: true })(
      shaped,
    );
  }

  function prepare(source: unknown, settings: object, args: unknown[]): Prepared {
    const kernel = gpu.createKernel(source, { ...settings, pipeline: onGpu });
    return {
      async result() {
        const output = await kernel(...args);
        return flatten(onGpu ? await output.toArray() : output);
      },
      timed: looped(
        () => kernel(...args),
        () => queue?.onSubmittedWorkDone(),
      ),
      free: () => gpu.destroy(),
    };
  }

  return {
    async saxpy(a: number, x: Float32Array, y: Float32Array) {
      const output = [x.length];
      return prepare(saxpy, { output }, [a, await resident(x, output), await resident(y, output)]);
    },
    async matmul(a: Float32Array, b: Float32Array, _: unknown, n: number) {
      const output = [n, n];
      const settings = { output, constants: { n }, loopMaxIterations: n };
      return prepare(matmul, settings, [await resident(a, output), await resident(b, output)]);
    },
    mandelbrot: (_: unknown, size: number, limit: number, left: number, step: number) =>
      prepare(mandelbrot, { output: [size, size], constants: { limit } }, [left, step]),
  };
}
