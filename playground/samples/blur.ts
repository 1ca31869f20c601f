// The threads of a block share memory. Each superstep ends
// when the whole block has finished it.
import { globalDim, globalIdx, launch, shared, superstep, threadIdx, Vector } from 'superstep';

const BLOCK = 128;
const REACH = 24;

/* @kernel */
function chequer(picture: Float32Array): void {
  const { x, y } = globalIdx;
  picture[y * globalDim.x + x] = ((x >> 6) ^ (y >> 6)) & 1;
}

/* @kernel block=128 */
function blur(picture: Float32Array, pixels: Uint32Array, width: number): void {
  const row = shared(Float32Array, BLOCK + 2 * REACH);
  const { x, y } = globalIdx;
  const t = threadIdx.x;

  superstep(() => {
    for (let k = t; k < row.length; k += BLOCK) {
      const from = Math.min(Math.max(x - t + k - REACH, 0), width - 1);
      row[k] = picture[y * width + from];
    }
  });

  // The blur grows down the picture.
  const radius = Math.min(y >> 5, REACH);
  let sum = 0;
  for (let k = -radius; k <= radius; k++) sum += row[t + REACH + k];
  const level = (255 * sum) / (2 * radius + 1);
  if (x < width) pixels[y * width + x] = 0xff400000 | (level << 8) | level;
}

export default async function draw(
  pixels: Uint32Array,
  width: number,
  height: number,
): Promise<void> {
  // A Vector stays on the device between launches.
  const picture = new Vector(Float32Array, pixels.length);
  void launch(chequer, [width, height], picture);
  await launch(blur, [width, height], picture, pixels, width);
  picture.dispose();
}
