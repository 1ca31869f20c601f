import { readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';

/** Brightness from 0 to 1, row by row. */
export interface Picture {
  width: number;
  height: number;
  grey: Float32Array;
}

const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';

export function readPicture(path: string): Picture {
  const file = readFileSync(path);
  if (file.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE)
    throw new Error(`${path} is not a PNG file.`);
  let png: PNG;
  try {
    png = PNG.sync.read(file);
  } catch (cause) {
    throw new Error(`${path} is a damaged PNG file: ${(cause as Error).message}`, { cause });
  }
  const { width, height, data } = png;
  const grey = new Float32Array(width * height).map((_, i) => {
    const brightness =
      (0.299 * data[4 * i] + 0.587 * data[4 * i + 1] + 0.114 * data[4 * i + 2]) / 255;
    // What is transparent shows white.
    return 1 - (1 - brightness) * (data[4 * i + 3] / 255);
  });
  return { width, height, grey };
}

/** Scales the values so that the largest is white. */
export function writePicture(path: string, { width, height, grey }: Picture): void {
  const largest = grey.reduce((a, b) => Math.max(a, b), 1e-3);
  const data = Buffer.from(Uint8Array.from(grey, (value) => Math.round((255 * value) / largest)));
  writeFileSync(
    path,
    PNG.sync.write({ width, height, data } as PNG, {
      colorType: 0,
      inputColorType: 0,
      inputHasAlpha: false,
    }),
  );
}

/** Overlapping discs under a little noise. */
export function drawPicture(width = 1920, height = 1080): Picture {
  const grey = new Float32Array(width * height).map(() => 0.1 * Math.random());
  for (let disc = 0; disc < 60; disc++) {
    const [angle, reach, radius] = [disc * 2.4, 14 * disc, 20 + 2 * disc];
    const [cx, cy] = [
      width / 2 + reach * Math.cos(angle),
      height / 2 + 0.5 * reach * Math.sin(angle),
    ];
    for (let y = Math.max(0, Math.ceil(cy - radius)); y < Math.min(height, cy + radius); y++) {
      for (let x = Math.max(0, Math.ceil(cx - radius)); x < Math.min(width, cx + radius); x++) {
        if ((x - cx) ** 2 + (y - cy) ** 2 < radius ** 2) grey[y * width + x] += 0.2;
      }
    }
  }
  return { width, height, grey };
}
