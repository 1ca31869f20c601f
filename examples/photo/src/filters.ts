// A pixel is one u32, with red in its low byte, as in `ImageData`.
import { globalDim, globalIdx, launch, Vector, type f32, type i32 } from 'superstep';

export interface Settings {
  blur: i32;
  colour: f32;
  vignette: f32;
}

const clamp = (value: number, most: number): number => Math.min(Math.max(value, 0), most);
const channel = (pixel: number, k: number): number => (pixel >> (8 * k)) & 255;
const byte = (value: number, k: number): number => Math.round(clamp(value, 255)) << (8 * k);

/**
 * The mean along one axis.
 * @kernel f32
 */
function blur(from: Uint32Array, to: Uint32Array, radius: i32, dx: i32, dy: i32): void {
  const sums = new Float32Array(4);
  for (let step = -radius; step <= radius; step++) {
    const x = clamp(globalIdx.x + step * dx, globalDim.x - 1);
    const y = clamp(globalIdx.y + step * dy, globalDim.y - 1);
    const pixel = from[y * globalDim.x + x];
    for (let k = 0; k < 4; k++) sums[k] += channel(pixel, k);
  }
  let mean = 0;
  for (let k = 0; k < 4; k++) mean |= byte(sums[k] / (2 * radius + 1), k);
  to[globalIdx.y * globalDim.x + globalIdx.x] = mean;
}

/* @kernel f32 */
function tone(pixels: Uint32Array, { colour, vignette }: Settings): void {
  const i = globalIdx.y * globalDim.x + globalIdx.x;
  const pixel = pixels[i];
  const grey = 0.299 * channel(pixel, 0) + 0.587 * channel(pixel, 1) + 0.114 * channel(pixel, 2);
  const [u, v] = [globalIdx.x / globalDim.x - 0.5, globalIdx.y / globalDim.y - 0.5];
  const light = 1 - 2 * vignette * (u * u + v * v);
  let toned = pixel & 0xff000000;
  for (let k = 0; k < 3; k++)
    toned |= byte(light * (grey + colour * (channel(pixel, k) - grey)), k);
  pixels[i] = toned;
}

/** The photo stays on the device, so a change of settings copies only the result. */
export class Photo {
  private readonly original: Vector<Uint32Array>;

  constructor(private readonly image: ImageData) {
    this.original = Vector.from(new Uint32Array(image.data.buffer));
  }

  get device(): string | undefined {
    return this.original.device?.id;
  }

  async filter(settings: Settings): Promise<ImageData> {
    const { width, height } = this.image;
    const across = new Vector(Uint32Array, width * height);
    const result = new Vector(Uint32Array, width * height);
    try {
      // Launches run in the order of the calls, so only the end is awaited.
      await Promise.all([
        launch(blur, [width, height], this.original, across, settings.blur, 1, 0),
        launch(blur, [width, height], across, result, settings.blur, 0, 1),
        launch(tone, [width, height], result, settings),
      ]);
      const pixels = await result.read();
      return new ImageData(new Uint8ClampedArray(pixels.buffer), width);
    } finally {
      across.dispose();
      result.dispose();
    }
  }

  dispose(): void {
    this.original.dispose();
  }
}
