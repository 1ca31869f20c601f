// Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando Research, in its IDX files.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { PIXELS } from './model';

export const USUAL_FOLDER = '/usr/share/datasets/fashion-mnist';

export interface Examples {
  pixels: Uint8Array;
  labels: Uint8Array;
}

/** An IDX file has two zeros, 8 for bytes, its count of axes, their sizes, and then the bytes. */
function readIdx(folder: string, name: string, axes: number): Uint8Array {
  const path = [`${name}.gz`, name].map((file) => join(folder, file)).find(existsSync);
  if (!path)
    throw new Error(
      `${folder} has no ${name}.gz. Install Debian's dataset-fashion-mnist, or name a folder with --data.`,
    );
  try {
    const file = readFileSync(path);
    const bytes = path.endsWith('.gz') ? gunzipSync(file) : file;
    const sizes = Array.from({ length: axes }, (_, axis) => bytes.readUInt32BE(4 + 4 * axis));
    const data = bytes.subarray(4 + 4 * axes);
    if (bytes.readUInt32BE(0) === 0x800 + axes && data.length === sizes.reduce((a, b) => a * b))
      return data;
  } catch (cause) {
    throw new Error(`${path} cannot be read. ${(cause as Error).message}`, { cause });
  }
  throw new Error(`${path} is cut short, or is not an IDX file of bytes with ${axes} axes.`);
}

export function readExamples(folder: string, part: 'train' | 't10k'): Examples {
  const pixels = readIdx(folder, `${part}-images-idx3-ubyte`, 3);
  const labels = readIdx(folder, `${part}-labels-idx1-ubyte`, 1);
  if (pixels.length !== PIXELS * labels.length)
    throw new Error(`${folder} must have a label for each picture of 28 by 28 pixels.`);
  return { pixels, labels };
}

/** Whole batches, in this order of the examples. */
export function* batches(
  { pixels, labels }: Examples,
  order: number[],
  size: number,
): Generator<{ pixels: Uint8Array; labels: number[] }> {
  const batch = new Uint8Array(size * PIXELS);
  for (let start = 0; start + size <= order.length; start += size) {
    const chosen = order.slice(start, start + size);
    chosen.forEach((example, i) =>
      batch.set(pixels.subarray(example * PIXELS, (example + 1) * PIXELS), i * PIXELS),
    );
    yield { pixels: batch, labels: chosen.map((example) => labels[example]) };
  }
}

export function shuffled(count: number): number[] {
  const order = Array.from({ length: count }, (_, i) => i);
  for (let i = count - 1; i > 0; i--) {
    const other = Math.floor((i + 1) * Math.random());
    [order[i], order[other]] = [order[other], order[i]];
  }
  return order;
}
