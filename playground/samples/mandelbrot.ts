// A kernel is a plain function that many threads run at once.
// Change it, and press Ctrl+Enter.
import { globalDim, globalIdx, launch } from 'superstep';

/* @kernel f32 */
function mandelbrot(pixels: Uint32Array, zoom: number): void {
  const scale = 3 / zoom / globalDim.x;
  const re = -0.7 + (globalIdx.x - globalDim.x / 2) * scale;
  const im = (globalIdx.y - globalDim.y / 2) * scale;

  let [x, y, steps] = [0, 0, 0];
  for (; steps < 400 && x * x + y * y < 256; steps++) {
    const next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }

  const glow = steps < 400 ? Math.sqrt(steps / 50) : 0;
  const i = globalIdx.y * globalDim.x + globalIdx.x;
  pixels[i] = rgb(glow ** 3, glow ** 2, glow);
}

function rgb(r: number, g: number, b: number): number {
  const byte = (x: number): number => Math.min(x, 1) * 255;
  return byte(r) | (byte(g) << 8) | (byte(b) << 16) | (255 << 24);
}

export default async function draw(
  pixels: Uint32Array,
  width: number,
  height: number,
): Promise<void> {
  await launch(mandelbrot, [width, height], pixels, 1);
}
