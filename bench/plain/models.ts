import { globalIdx, type i32 } from 'superstep';
import { floats } from './inputs';
import { floatOutput, Output, sumOver, type Problem } from './problem';

/* @kernel */
function product(a: Float32Array, b: Float32Array, c: Float32Array, n: number): void {
  const row = globalIdx.y;
  const column = globalIdx.x;
  let sum = 0;
  for (let k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

/* @kernel */
function convolve(
  input: Float32Array,
  weights: Float32Array,
  output: Float32Array,
  channels: i32,
  size: i32,
): void {
  const x = globalIdx.x;
  const y = globalIdx.y;
  const image = Math.floor(globalIdx.z / channels);
  const filter = globalIdx.z % channels;
  let sum = 0;
  for (let channel = 0; channel < channels; channel++) {
    for (let ky = 0; ky < 3; ky++) {
      for (let kx = 0; kx < 3; kx++) {
        const row = y + ky - 1;
        const column = x + kx - 1;
        if (row >= 0 && row < size && column >= 0 && column < size) {
          sum +=
            input[((image * channels + channel) * size + row) * size + column] *
            weights[((filter * channels + channel) * 3 + ky) * 3 + kx];
        }
      }
    }
  }
  output[(globalIdx.z * size + y) * size + x] = sum;
}

interface Layer {
  batch: number;
  inputs: number;
  outputs: number;
}

/* @kernel */
function linear(
  x: Float32Array,
  weights: Float32Array,
  bias: Float32Array,
  y: Float32Array,
  { batch, inputs, outputs }: Layer,
): void {
  const sample = globalIdx.x;
  const unit = globalIdx.y;
  if (sample >= batch || unit >= outputs) return;
  let sum = bias[unit];
  for (let i = 0; i < inputs; i++) sum += x[sample * inputs + i] * weights[unit * inputs + i];
  y[sample * outputs + unit] = Math.max(sum, 0);
}

/* @kernel */
function attentionScores(
  queries: Float32Array,
  keys: Float32Array,
  scores: Float32Array,
  tokens: number,
  depth: number,
): void {
  const head = globalIdx.z;
  const query = (head * tokens + globalIdx.y) * depth;
  const key = (head * tokens + globalIdx.x) * depth;
  let score = 0;
  for (let d = 0; d < depth; d++) score += queries[query + d] * keys[key + d];
  scores[(head * tokens + globalIdx.y) * tokens + globalIdx.x] = score / Math.sqrt(depth);
}

/* @kernel */
function softmax(x: Float32Array, y: Float32Array, columns: number): void {
  const start = globalIdx.x * columns;
  let most = -Infinity;
  for (let j = 0; j < columns; j++) most = Math.max(most, x[start + j]);
  let sum = 0;
  for (let j = 0; j < columns; j++) sum += Math.exp(x[start + j] - most);
  for (let j = 0; j < columns; j++) y[start + j] = Math.exp(x[start + j] - most) / sum;
}

const EPSILON = 1e-5;

/* @kernel */
function layerNorm(
  x: Float32Array,
  gain: Float32Array,
  bias: Float32Array,
  y: Float32Array,
  rows: i32,
  width: i32,
): void {
  const row = globalIdx.x;
  if (row >= rows) return;
  let sum = 0;
  for (let j = 0; j < width; j++) sum += x[row * width + j];
  const mean = sum / width;
  let squares = 0;
  for (let j = 0; j < width; j++) {
    const deviation = x[row * width + j] - mean;
    squares += deviation * deviation;
  }
  const scale = 1 / Math.sqrt(squares / width + EPSILON);
  for (let j = 0; j < width; j++)
    y[row * width + j] = (x[row * width + j] - mean) * scale * gain[j] + bias[j];
}

/* @kernel */
function argmax(logits: Float32Array, choices: Int32Array, classes: number): void {
  const row = globalIdx.x;
  let best = 0;
  let most = logits[row * classes];
  for (let j = 1; j < classes; j++) {
    const value = logits[row * classes + j];
    if (value > most) {
      most = value;
      best = j;
    }
  }
  choices[row] = best;
}

export const MODELS: Problem[] = [
  {
    title: 'matrix product',
    kernel: product,
    task: 'square_product',
    sizes: { gpu: [4096], cpu: [768], small: [48] },
    pose(n) {
      const [a, b] = [floats(n * n), floats(n * n)];
      const c = floatOutput([n, n], (i, j) => sumOver(n, (k) => a[i * n + k] * b[k * n + j]));
      return { threads: [n, n], args: [a, b, c, n], work: { flops: 2 * n ** 3 } };
    },
  },
  {
    title: '3×3 layer',
    kernel: convolve,
    task: 'convolve',
    sizes: { gpu: [20, 64, 112], cpu: [1, 64, 40], small: [2, 6, 13] },
    pose(batch, channels, size) {
      const [input, weights] = [floats(batch * channels * size ** 2), floats(9 * channels ** 2)];
      const at = (plane: number, y: number, x: number): number =>
        Math.min(x, y) < 0 || Math.max(x, y) >= size ? 0 : input[(plane * size + y) * size + x];
      const output = floatOutput([batch, channels, size, size], (image, filter, y, x) =>
        sumOver(channels, (channel) =>
          sumOver(9, (tap) => {
            const value = at(
              image * channels + channel,
              y + Math.floor(tap / 3) - 1,
              x + (tap % 3) - 1,
            );
            return value * weights[9 * (filter * channels + channel) + tap];
          }),
        ),
      );
      return {
        threads: [size, size, batch * channels],
        args: [input, weights, output, channels, size],
        work: { flops: 18 * channels * input.length },
      };
    },
  },
  {
    title: 'linear layer with ReLU',
    kernel: linear,
    task: 'linear',
    sizes: { gpu: [4000, 768, 3000], cpu: [200, 768, 500], small: [37, 48, 29] },
    pose(batch, inputs, outputs) {
      const [x, weights, bias] = [batch * inputs, outputs * inputs, outputs].map((n) => floats(n));
      const y = floatOutput([batch, outputs], (i, j) =>
        Math.max(0, bias[j] + sumOver(inputs, (k) => x[i * inputs + k] * weights[j * inputs + k])),
      );
      return {
        threads: [batch, outputs],
        args: [x, weights, bias, y, { batch, inputs, outputs }],
        work: { flops: 2 * batch * inputs * outputs },
      };
    },
  },
  {
    title: 'attention scores',
    kernel: attentionScores,
    task: 'attention_scores',
    sizes: { gpu: [96, 577, 64], cpu: [24, 197, 64], small: [3, 21, 16] },
    pose(heads, tokens, depth) {
      const [queries, keys] = [floats(heads * tokens * depth), floats(heads * tokens * depth)];
      const scores = floatOutput([heads, tokens, tokens], (head, i, j) => {
        const [query, key] = [i, j].map((token) => (head * tokens + token) * depth);
        return sumOver(depth, (d) => queries[query + d] * keys[key + d]) / Math.sqrt(depth);
      });
      return {
        threads: [tokens, tokens, heads],
        args: [queries, keys, scores, tokens, depth],
        work: { flops: 2 * tokens * keys.length },
      };
    },
  },
  {
    title: 'softmax of rows',
    kernel: softmax,
    task: 'softmax',
    sizes: { gpu: [10_000, 4000], cpu: [1000, 4000], small: [35, 150] },
    pose(rows, columns) {
      const x = floats(rows * columns);
      const y = floatOutput(
        [rows, columns],
        (i, j) =>
          Math.exp(x[i * columns + j]) / sumOver(columns, (k) => Math.exp(x[i * columns + k])),
      );
      return { threads: rows, args: [x, y, columns], work: { bytes: 8 * x.length } };
    },
  },
  {
    title: 'layer norm',
    kernel: layerNorm,
    task: 'layer_norm',
    sizes: { gpu: [50_000, 768], cpu: [8000, 768], small: [45, 96] },
    pose(rows, width) {
      const [x, gain, bias] = [floats(rows * width), floats(width), floats(width)];
      const y = floatOutput([rows, width], (i, j) => {
        const mean = sumOver(width, (k) => x[i * width + k]) / width;
        const variance = sumOver(width, (k) => (x[i * width + k] - mean) ** 2) / width;
        return ((x[i * width + j] - mean) / Math.sqrt(variance + EPSILON)) * gain[j] + bias[j];
      });
      return {
        threads: rows,
        args: [x, gain, bias, y, rows, width],
        work: { bytes: 8 * x.length },
      };
    },
  },
  {
    title: 'argmax of rows',
    kernel: argmax,
    task: 'argmax',
    sizes: { gpu: [1200, 50_257], cpu: [240, 50_257], small: [19, 301] },
    pose(rows, classes) {
      const logits = floats(rows * classes);
      const expected = (i: number): number => {
        const row = logits.subarray(i * classes, (i + 1) * classes);
        let most = -Infinity;
        for (let j = 0; j < classes; j++) most = Math.max(most, row[j]);
        return row.indexOf(most);
      };
      return {
        threads: rows,
        args: [logits, new Output(Int32Array, [rows], expected, 0), classes],
        work: { bytes: 4 * logits.length },
      };
    },
  },
];
