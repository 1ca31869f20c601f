// TypeGPU, with functions whose bodies are WGSL. That form needs no build plugin.
import { USAGE } from '../../../runtime/src/backends/webgpu/usage';
import { looped } from '../../measure';
import type { Prepared, Tasks } from './library';
import { loadTypeGpu } from './load';

interface Kernel {
  body: string;
  block: [number, number];
  threads: [number, number];
  inputs?: Record<string, Float32Array<ArrayBuffer>>;
  /** What `output` holds at first. */
  output: Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;
  /** The members of the uniform `given`. */
  floats?: Record<string, number>;
  integers?: Record<string, number>;
}

/** One axis of a dispatch has too few blocks for a long array. */
const ROW = 2 ** 16;

const mapValues = <From, To>(
  object: Record<string, From>,
  change: (value: From) => To,
): Record<string, To> =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

/** Its own `read` makes an ordinary array, which is too slow for a large buffer. */
async function bytesIn(device: GPUDevice, buffer: GPUBuffer): Promise<ArrayBuffer> {
  const stage = device.createBuffer({ size: buffer.size, usage: USAGE.mapRead | USAGE.copyTarget });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, stage, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await stage.mapAsync(USAGE.mapRead);
  const bytes = stage.getMappedRange().slice(0);
  stage.destroy();
  return bytes;
}

export async function typeGpuTasks(): Promise<Tasks> {
  const { tgpu, d } = await loadTypeGpu();

  async function prepare(kernel: Kernel): Promise<Prepared> {
    const { body, block, threads, inputs = {}, output, floats = {}, integers = {} } = kernel;
    const size = output.byteLength;
    const root = await tgpu.init({
      adapter: { powerPreference: 'high-performance' },
      device: { requiredLimits: { maxBufferSize: size, maxStorageBufferBindingSize: size } },
    });
    const device: GPUDevice = root.device;
    const isFloat = output instanceof Float32Array;
    const written = root.createMutable(d.arrayOf(isFloat ? d.f32 : d.i32, output.length), output);
    const members = { ...mapValues(floats, () => d.f32), ...mapValues(integers, () => d.i32) };
    const compute = tgpu
      .computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: block })(body)
      .$uses({
        ...mapValues(inputs, (data) => root.createReadonly(d.arrayOf(d.f32, data.length), data)),
        output: written,
        given: root.createUniform(d.struct(members), { ...floats, ...integers }),
      });
    const pipeline = root.createComputePipeline({ compute });
    const timed = looped(
      () => pipeline.dispatchWorkgroups(threads[0] / block[0], threads[1] / block[1]),
      () => device.queue.onSubmittedWorkDone(),
    );
    return {
      async result() {
        await timed(1);
        const bytes = await bytesIn(device, root.unwrap(written.buffer));
        return isFloat ? new Float32Array(bytes) : new Int32Array(bytes);
      },
      timed,
      free: () => root.destroy(),
    };
  }

  type Floats = Float32Array<ArrayBuffer>;
  return {
    saxpy: (a: number, x: Floats, y: Floats) =>
      prepare({
        body: `{
          let i = in.id.y * ${ROW}u + in.id.x;
          output[i] = given.a * xs[i] + output[i];
        }`,
        block: [256, 1],
        threads: [ROW, x.length / ROW],
        inputs: { xs: x },
        output: y,
        floats: { a },
      }),
    matmul: (left: Floats, right: Floats, output: Floats, n: number) =>
      prepare({
        body: `{
          let column = i32(in.id.x);
          let row = i32(in.id.y);
          var sum = 0f;
          for (var k = 0; k < given.n; k++) { sum += left[row * given.n + k] * right[k * given.n + column]; }
          output[row * given.n + column] = sum;
        }`,
        block: [32, 8],
        threads: [n, n],
        inputs: { left, right },
        output,
        integers: { n },
      }),
    mandelbrot: (
      output: Int32Array<ArrayBuffer>,
      size: number,
      limit: number,
      left: number,
      step: number,
    ) =>
      prepare({
        body: `{
          let c = vec2f(given.left, -1.5) + vec2f(in.id.xy) * given.step;
          var z = vec2f();
          var count = 0;
          while (count < given.limit && dot(z, z) <= 4) {
            z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
            count++;
          }
          output[i32(in.id.y) * given.size + i32(in.id.x)] = count;
        }`,
        block: [32, 8],
        threads: [size, size],
        output,
        floats: { left, step },
        integers: { size, limit },
      }),
  };
}
