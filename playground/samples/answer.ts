// Copied into CUDA C, each of these steps goes wrong.
// Superstep gives JavaScript's answer, in every pixel.
import { globalDim, globalIdx, launch } from 'superstep';

/* @kernel */
function pattern(pixels: Uint32Array): void {
  const { x, y } = globalIdx;

  // A product that does not fit 32 bits.
  let noise = 1 + (y >> 5) * 32 + (x >> 5);
  for (let round = 0; round < 20; round++) noise = (noise * 16807) % 2147483647;

  // A division of integers that is no integer, and a half that rounds up.
  const stripe = Math.round((x - y) / 2) & 15;

  // A shift by 32 or more.
  const band = 64 >> (32 + (y >> 8));

  pixels[y * globalDim.x + x] = 0xff000000 | ((noise & 255) << 16) | (stripe << 11) | (band * 3);
}

export default async function draw(
  pixels: Uint32Array,
  width: number,
  height: number,
): Promise<void> {
  await launch(pattern, [width, height], pixels);
}
