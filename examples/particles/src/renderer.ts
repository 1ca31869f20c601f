// Ordinary WebGPU: it draws a point for each particle of a vertex buffer.
import type { GpuBufferView } from 'superstep';
import { FLOATS } from './physics';

const SHADER = `
struct Point { @builtin(position) place: vec4f, @location(0) speed: f32 }

@vertex fn place(@location(0) particle: vec4f) -> Point {
  return Point(vec4f(particle.xy, 0, 1), length(particle.zw));
}

@fragment fn paint(point: Point) -> @location(0) vec4f {
  return vec4f(0.3 * point.speed, 0.15, 0.35, 1);
}`;

export function createRenderer(
  device: GPUDevice,
  canvas: HTMLCanvasElement,
): (particles: GpuBufferView) => void {
  const context = canvas.getContext('webgpu')!;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const module = device.createShaderModule({ code: SHADER });
  const arrayStride = FLOATS * Float32Array.BYTES_PER_ELEMENT;
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: {
      module,
      buffers: [
        { arrayStride, attributes: [{ format: 'float32x4', offset: 0, shaderLocation: 0 }] },
      ],
    },
    fragment: { module, targets: [{ format, blend: { color: { dstFactor: 'one' }, alpha: {} } }] },
    primitive: { topology: 'point-list' },
  });

  return ({ buffer, offset, size }) => {
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, buffer, offset, size);
    pass.draw(size / arrayStride);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
