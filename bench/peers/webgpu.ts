// saxpy in WGSL, launched straight through the API.
import { loadGpu } from '../../runtime/src/backends/webgpu/dawn';
import { USAGE } from '../../runtime/src/backends/webgpu/usage';
import type { RawLaunch } from './raw';

const ROW = 1024;

export async function rawWebGpuSaxpy(
  lanes: 1 | 4,
  a: number,
  x: Float32Array<ArrayBuffer>,
  y: Float32Array<ArrayBuffer>,
): Promise<RawLaunch> {
  const adapter = (await (
    await loadGpu()
  ).requestAdapter({ powerPreference: 'high-performance' }))!;
  const size = x.byteLength;
  const device = await adapter.requestDevice({
    requiredLimits: { maxBufferSize: size, maxStorageBufferBindingSize: size },
  });
  const type = lanes === 4 ? 'vec4f' : 'f32';
  const code = `
    @group(0) @binding(0) var<uniform> a: f32;
    @group(0) @binding(1) var<storage, read> x: array<${type}>;
    @group(0) @binding(2) var<storage, read_write> y: array<${type}>;
    @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
      let i = id.y * ${256 * ROW}u + id.x;
      y[i] = a * x[i] + y[i];
    }`;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const buffers = [Float32Array.of(a), x, y].map((data, i) => {
    const usage = (i === 0 ? USAGE.uniform : USAGE.storage) | USAGE.copyTarget | USAGE.copySource;
    const buffer = device.createBuffer({ size: data.byteLength, usage });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  let launches = 0;
  return {
    launch: () => void launches++,
    async finish() {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      for (; launches > 0; launches--) pass.dispatchWorkgroups(ROW, x.length / lanes / 256 / ROW);
      pass.end();
      device.queue.submit([encoder.finish()]);
      await device.queue.onSubmittedWorkDone();
    },
    async read(into) {
      const stage = device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTarget });
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(buffers[2], 0, stage, 0, size);
      device.queue.submit([encoder.finish()]);
      await stage.mapAsync(USAGE.mapRead);
      new Uint8Array(into.buffer).set(new Uint8Array(stage.getMappedRange()));
      stage.destroy();
    },
    free: () => device.destroy(),
  };
}
