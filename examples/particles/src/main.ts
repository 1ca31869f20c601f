import { adoptGpuDevice, gpuBufferOf, launch, stats, Vector } from 'superstep';
import { FLOATS, formRing, move } from './physics';
import { createRenderer } from './renderer';

const COUNT = 200_000;
const TIME_STEP = 1 / 60;

const canvas = document.querySelector('canvas')!;
const status = document.querySelector('p')!;

let centre = { x: 0, y: 0 };
canvas.onpointermove = ({ offsetX, offsetY }) => {
  centre = {
    x: (2 * offsetX) / canvas.clientWidth - 1,
    y: 1 - (2 * offsetY) / canvas.clientHeight,
  };
};

async function main(): Promise<void> {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error('This page needs a browser with WebGPU.');
  // Kernels and the renderer now share one device, and so its buffers.
  await adoptGpuDevice(device);
  const draw = createRenderer(device, canvas);

  const particles = new Vector(Float32Array, FLOATS * COUNT);
  await launch(formRing, COUNT, particles);
  for (let frame = 1; ; frame++) {
    await new Promise(requestAnimationFrame);
    await Promise.all([
      launch(move, COUNT, particles, centre, TIME_STEP),
      gpuBufferOf(particles).then(draw),
    ]);
    status.textContent = `Frame ${frame} of ${COUNT} particles, with ${stats().bytesToHost} bytes copied back. They orbit the pointer.`;
  }
}

main().catch((error: Error) => (status.textContent = error.message));
