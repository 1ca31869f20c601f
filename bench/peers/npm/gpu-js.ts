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

function stencil(this: Thread, from: number[][]): number {
  const x = this.thread.x;
  const y = this.thread.y;
  if (x < 1 || y < 1 || x >= this.constants.n - 1 || y >= this.constants.n - 1) return 0;
  return 0.2 * (from[y][x] + from[y][x - 1] + from[y][x + 1] + from[y - 1][x] + from[y + 1][x]);
}

/** A thread gives a body's three forces. */
function nBody(this: Thread, bodies: number[]): number[] {
  const x = bodies[4 * this.thread.x];
  const y = bodies[4 * this.thread.x + 1];
  const z = bodies[4 * this.thread.x + 2];
  let fx = 0;
  let fy = 0;
  let fz = 0;
  for (let j = 0; j < this.constants.n; j++) {
    const dx = bodies[4 * j] - x;
    const dy = bodies[4 * j + 1] - y;
    const dz = bodies[4 * j + 2] - z;
    const inverse = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01);
    const pull = bodies[4 * j + 3] * inverse * inverse * inverse;
    fx += dx * pull;
    fy += dy * pull;
    fz += dz * pull;
  }
  return [fx, fy, fz];
}

function blackScholes(
  this: Thread,
  spots: number[],
  strikes: number[],
  years: number[],
  rate: number,
  volatility: number,
): number {
  const i = this.thread.x;
  const spread = volatility * Math.sqrt(years[i]);
  let d =
    (Math.log(spots[i] / strikes[i]) + (rate + 0.5 * volatility * volatility) * years[i]) / spread;
  let weight = spots[i];
  let call = 0;
  for (let term = 0; term < 2; term++) {
    const k = 1 / (1 + 0.2316419 * Math.abs(d));
    const series =
      0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)));
    const tail = 0.3989422804 * Math.exp(-0.5 * d * d) * k * series;
    call += weight * (d > 0 ? 1 - tail : tail);
    if (term === 0) weight = -strikes[i] * Math.exp(-rate * years[i]);
    d -= spread;
  }
  return call;
}

/** It has no shared memory, so a thread adds up a block's elements. */
function blockSums(this: Thread, x: number[]): number {
  let sum = 0;
  for (let t = 0; t < 256; t++) sum += x[256 * this.thread.x + t];
  return sum;
}

function flatten(output: Float32Array | Float32Array[]): Float32Array {
  if (!Array.isArray(output)) return output;
  const flat = new Float32Array(output.length * output[0].length);
  output.forEach((row, i) => flat.set(row, i * row.length));
  return flat;
}

export async function gpuJsTasks(
  onGpu: boolean,
  mode = onGpu ? 'webgpu' : 'webasm',
): Promise<Tasks> {
  const { GPU, input, WebGPUContext } = await loadGpuJs();
  const gpu = new GPU({ mode });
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
    stencil: async (from: Float32Array, _: unknown, n: number) =>
      prepare(stencil, { output: [n, n], constants: { n } }, [await resident(from, [n, n])]),
    nBody: (bodies: Float32Array, _: unknown, n: number) =>
      prepare(nBody, { output: [n], constants: { n }, loopMaxIterations: n }, [bodies]),
    blackScholes: (
      spots: Float32Array,
      strikes: Float32Array,
      years: Float32Array,
      _: unknown,
      ...rates: number[]
    ) => prepare(blackScholes, { output: [spots.length] }, [spots, strikes, years, ...rates]),
    blockSums: (x: Float32Array) => prepare(blockSums, { output: [x.length / 256] }, [x]),
  };
}
