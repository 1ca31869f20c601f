// Draws from a Vector's buffer, and launches on the app's own.
import {
  adoptGpuDevice,
  globalIdx,
  gpuBufferOf,
  launch,
  Vector,
  wrapGpuBuffer,
  type f32,
} from 'superstep';

/* @kernel */
function scale(x: Float32Array, by: f32) {
  x[globalIdx.x] *= by;
}

const SHADER = `
@vertex fn place(@location(0) at: vec2f) -> @builtin(position) vec4f { return vec4f(at, 0, 1); }
@fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`;

/** Which pixels of a row of four the points light. */
async function draw({ device, buffer, offset, size }) {
  const module = device.createShaderModule({ code: SHADER });
  const attributes = [{ format: 'float32x2', offset: 0, shaderLocation: 0 }];
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module, buffers: [{ arrayStride: 8, attributes }] },
    fragment: { module, targets: [{ format: 'r8unorm' }] },
    primitive: { topology: 'point-list' },
  });
  const texture = device.createTexture({
    size: [4, 1],
    format: 'r8unorm',
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
  });
  const pixels = device.createBuffer({
    size: 4,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.setVertexBuffer(0, buffer, offset, size);
  pass.draw(size / 8);
  pass.end();
  encoder.copyTextureToBuffer({ texture }, { buffer: pixels }, [4, 1]);
  device.queue.submit([encoder.finish()]);
  await pixels.mapAsync(GPUMapMode.READ);
  return [...new Uint8Array(pixels.getMappedRange())];
}

const codeOf = (action) =>
  Promise.resolve()
    .then(action)
    .then(
      () => 'no error',
      ({ code, message }) => `${code}: ${message}`,
    );

export async function share() {
  const gpu = await (await navigator.gpu.requestAdapter()).requestDevice();
  const device = await adoptGpuDevice(gpu);

  const points = Vector.from(Float32Array.of(9, 9, -0.375, 0, 0.125, 0));
  void launch(scale, 6, points, 2);
  const view = await gpuBufferOf(points.subarray(2));
  const drawn = await draw(view);

  const own = gpu.createBuffer({
    size: 20,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC,
  });
  gpu.queue.writeBuffer(own, 0, Float32Array.of(1, 2, 3, 4, 5));
  const wrapped = wrapGpuBuffer(own, Float32Array);
  await launch(scale, 5, wrapped, 10);
  const same =
    view.device === gpu && points.device === device && (await gpuBufferOf(wrapped)).buffer === own;
  wrapped.dispose();

  const bare = (usage) => wrapGpuBuffer(gpu.createBuffer({ size: 16, usage }), Float32Array);
  return {
    drawn,
    same,
    afterDispose: [...(await wrapGpuBuffer(own, Float32Array).read())],
    moved: await codeOf(() => launch(scale, { threads: 1, device: 'native' }, points, 1)),
    unreadable: await codeOf(() => bare(GPUBufferUsage.STORAGE).read()),
    unbindable: await codeOf(() => bare(GPUBufferUsage.VERTEX)),
  };
}
