import { atomic, globalIdx, type i32 } from 'superstep';
import { once } from '../run';
import { bytes, floats } from './inputs';
import { floatOutput, Output, sumOver, type Problem } from './problem';

const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

/* @kernel */
function blur(
  image: Uint8Array,
  weights: Float32Array,
  out: Uint8ClampedArray,
  width: number,
  height: number,
): void {
  const x = globalIdx.x;
  const y = globalIdx.y;
  if (x >= width || y >= height) return;
  for (let channel = 0; channel < 4; channel++) {
    let sum = 0;
    for (let dy = -2; dy <= 2; dy++) {
      for (let dx = -2; dx <= 2; dx++) {
        const pixel = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1);
        sum += image[pixel * 4 + channel] * weights[(dy + 2) * 5 + dx + 2];
      }
    }
    out[(y * width + x) * 4 + channel] = sum;
  }
}

/* @kernel */
function sobel(image: Float32Array, edges: Float32Array, width: number, height: number): void {
  const i = globalIdx.x;
  const x = i % width;
  const y = Math.floor(i / width);
  if (x === 0 || y === 0 || x === width - 1 || y === height - 1) {
    edges[i] = 0;
    return;
  }
  const at = (dx: number, dy: number): number => image[(y + dy) * width + x + dx];
  const gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  const gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  edges[i] = Math.sqrt(gx * gx + gy * gy);
}

/* @kernel */
function grey(rgba: Uint8Array, out: Uint8Array): void {
  const i = globalIdx.x;
  out[i] = Math.round(0.299 * rgba[4 * i] + 0.587 * rgba[4 * i + 1] + 0.114 * rgba[4 * i + 2]);
}

/* @kernel */
function boxBlur(
  image: Float32Array,
  out: Float32Array,
  width: i32,
  height: i32,
  radius: i32,
): void {
  const { x, y } = globalIdx;
  let sum = 0;
  let count = 0;
  for (let row = y - radius; row <= y + radius; row++) {
    for (let column = x - radius; column <= x + radius; column++) {
      if (row < 0 || row >= height || column < 0 || column >= width) continue;
      sum += image[row * width + column];
      count++;
    }
  }
  out[y * width + x] = sum / count;
}

/* @kernel */
function transpose(input: Float32Array, output: Float32Array, rows: number, columns: number): void {
  const row = globalIdx.y;
  const column = globalIdx.x;
  if (row < rows && column < columns) output[column * rows + row] = input[row * columns + column];
}

/* @kernel */
function histogram(pixels: Uint8Array, bins: Int32Array): void {
  atomic.add(bins, pixels[globalIdx.x], 1);
}

const BINOMIAL = [1, 4, 6, 4, 1];

export const IMAGES: Problem[] = [
  {
    title: '5×5 blur of RGBA bytes',
    kernel: blur,
    task: 'blur',
    sizes: { gpu: [3000, 5000], cpu: [600, 1000], small: [37, 53] },
    pose(height, width) {
      const image = bytes(4 * height * width);
      const weights = Float32Array.from(
        BINOMIAL.flatMap((a) => BINOMIAL.map((b) => (a * b) / 256)),
      );
      const expected = (y: number, x: number, channel: number): number =>
        sumOver(25, (tap) => {
          const row = clamp(y + Math.floor(tap / 5) - 2, 0, height - 1);
          const column = clamp(x + (tap % 5) - 2, 0, width - 1);
          return weights[tap] * image[4 * (row * width + column) + channel];
        });
      const out = new Output(Uint8ClampedArray, [height, width, 4], expected, 0.5);
      return {
        threads: [width, height],
        args: [image, weights, out, width, height],
        work: { bytes: 2 * image.length },
      };
    },
  },
  {
    title: 'Sobel edges',
    kernel: sobel,
    task: 'sobel',
    sizes: { gpu: [5000, 7000], cpu: [2000, 3000], small: [45, 67] },
    pose(height, width) {
      const image = floats(height * width);
      const slope = (i: number, across: number, along: number): number =>
        sumOver(3, (tap) => {
          const middle = i + (tap - 1) * along;
          return (tap === 1 ? 2 : 1) * (image[middle + across] - image[middle - across]);
        });
      const edges = floatOutput([height, width], (y, x) =>
        y % (height - 1) && x % (width - 1)
          ? Math.hypot(slope(y * width + x, 1, width), slope(y * width + x, width, 1))
          : 0,
      );
      return {
        threads: image.length,
        args: [image, edges, width, height],
        work: { bytes: 8 * image.length },
      };
    },
  },
  {
    title: 'grey of RGBA bytes',
    kernel: grey,
    task: 'grey',
    sizes: { gpu: [54_000_000], cpu: [6_000_000], small: [3001] },
    pose(pixels) {
      const rgba = bytes(4 * pixels);
      const expected = (i: number): number =>
        sumOver(3, (channel) => [0.299, 0.587, 0.114][channel] * rgba[4 * i + channel]);
      return {
        threads: pixels,
        args: [rgba, new Output(Uint8Array, [pixels], expected, 0.5 + 1e-9)],
        work: { bytes: 5 * pixels },
      };
    },
  },
  {
    title: 'box blur of any radius',
    kernel: boxBlur,
    task: 'box_blur',
    sizes: { gpu: [3000, 4000, 4], cpu: [600, 800, 4], small: [35, 51, 4] },
    pose(height, width, radius) {
      const image = floats(height * width);
      const span = (middle: number, length: number): number[] => {
        const first = Math.max(middle - radius, 0);
        return [first, Math.min(middle + radius + 1, length) - first];
      };
      const out = floatOutput([height, width], (y, x) => {
        const [[top, rows], [left, columns]] = [span(y, height), span(x, width)];
        const sum = sumOver(rows, (i) =>
          sumOver(columns, (j) => image[(top + i) * width + left + j]),
        );
        return sum / (rows * columns);
      });
      return {
        threads: [width, height],
        args: [image, out, width, height, radius],
        work: { bytes: 8 * image.length },
      };
    },
  },
  {
    title: 'transpose',
    kernel: transpose,
    task: 'transpose',
    sizes: { gpu: [7000, 6000], cpu: [3000, 2000], small: [70, 45] },
    pose(rows, columns) {
      const input = floats(rows * columns);
      const output = new Output(Float32Array, [columns, rows], (j, i) => input[i * columns + j], 0);
      return {
        threads: [columns, rows],
        args: [input, output, rows, columns],
        work: { bytes: 8 * input.length },
      };
    },
  },
  {
    title: 'histogram of bytes',
    kernel: histogram,
    task: 'histogram',
    sizes: { gpu: [48_000_000], cpu: [3_000_000], small: [5003] },
    pose(length) {
      const pixels = bytes(length);
      const counts = once(() => {
        const bins = new Float64Array(256);
        for (let i = 0; i < length; i++) bins[pixels[i]]++;
        return bins;
      });
      return {
        threads: length,
        args: [pixels, new Output(Int32Array, [256], (bin) => counts()[bin], 0)],
        work: { bytes: length },
      };
    },
  },
];
