// What would go wrong on a GPU without a word is an error here.
// Mend the marked place, and run it to meet a second.
import { barrier, globalIdx, launch, shared, threadIdx } from 'superstep';

/* @kernel block=64 */
function mirror(shades: Float32Array, pixels: Uint32Array): void {
  const tile = shared(Float32Array, 64);
  const t = threadIdx.x;

  tile[t] = shades[t >> 1];
  if (t < 32) barrier();

  const level = 255 * tile[64 - t];
  pixels[globalIdx.x] = 0xff300000 | (level << 8);
}

export default async function draw(pixels: Uint32Array): Promise<void> {
  const shades = Float32Array.from({ length: 32 }, (_, i) => i / 31);
  await launch(mirror, pixels.length, shades, pixels);
}
