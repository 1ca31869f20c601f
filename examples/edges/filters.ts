// Blurs a grey picture and finds its edges, as one kernel and as the plain loops that it replaces.
import { blockIdx, globalIdx, shared, superstep, threadIdx } from 'superstep';

const TILE = 16;
const RADIUS = 4;
/** A tile with the ring of pixels that the edge filter reads. */
const INNER = TILE + 2;
/** That again, with the pixels that the blur reads. */
const OUTER = INNER + 2 * RADIUS;

const BELL = Array.from({ length: 2 * RADIUS + 1 }, (_, k) => Math.exp(-((k - RADIUS) ** 2) / 6));
const WEIGHTS = Float32Array.from(BELL, (weight) => weight / BELL.reduce((a, b) => a + b));

const clamp = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);

/** The weighted sum of the values that start at `first`, `step` apart. */
function blur(values: Float32Array, first: number, step: number): number {
  let sum = 0;
  for (let k = 0; k <= 2 * RADIUS; k++) sum += WEIGHTS[k] * values[first + k * step];
  return sum;
}

/** The Sobel gradient's size at position `i` of a picture. */
function gradient(p: Float32Array, i: number, width: number): number {
  const [up, down] = [i - width, i + width];
  const dx = p[up + 1] + 2 * p[i + 1] + p[down + 1] - p[up - 1] - 2 * p[i - 1] - p[down - 1];
  const dy = p[down - 1] + 2 * p[down] + p[down + 1] - p[up - 1] - 2 * p[up] - p[up + 1];
  return Math.sqrt(dx * dx + dy * dy);
}

/* @kernel block=16x16 */
export function findEdges(
  grey: Float32Array,
  edges: Float32Array,
  width: number,
  height: number,
): void {
  const patch = shared(Float32Array, OUTER * OUTER);
  const across = shared(Float32Array, INNER * OUTER);
  const blurred = shared(Float32Array, INNER * INNER);
  const thread = threadIdx.y * TILE + threadIdx.x;

  superstep(() => {
    for (let i = thread; i < patch.length; i += TILE * TILE) {
      const x = blockIdx.x * TILE + (i % OUTER) - RADIUS - 1;
      const y = blockIdx.y * TILE + Math.floor(i / OUTER) - RADIUS - 1;
      patch[i] = grey[clamp(y, height) * width + clamp(x, width)];
    }
  });
  superstep(() => {
    for (let i = thread; i < across.length; i += TILE * TILE) {
      across[i] = blur(patch, Math.floor(i / INNER) * OUTER + (i % INNER), 1);
    }
  });
  superstep(() => {
    for (let i = thread; i < blurred.length; i += TILE * TILE) blurred[i] = blur(across, i, INNER);
  });

  const { x, y } = globalIdx;
  if (x < width && y < height) {
    edges[y * width + x] = gradient(blurred, (threadIdx.y + 1) * INNER + threadIdx.x + 1, INNER);
  }
}

export function findEdgesPlainly(
  grey: Float32Array,
  edges: Float32Array,
  width: number,
  height: number,
): void {
  const margin = RADIUS + 1;
  const [wide, tall] = [width + 2, height + 2 * margin];
  const row = new Float32Array(width + 2 * margin);
  const across = new Float32Array(wide * tall);
  for (let y = 0; y < tall; y++) {
    const start = clamp(y - margin, height) * width;
    for (let x = 0; x < row.length; x++) row[x] = grey[start + clamp(x - margin, width)];
    for (let x = 0; x < wide; x++) across[y * wide + x] = blur(row, x, 1);
  }
  const blurred = new Float32Array(wide * (height + 2));
  for (let i = 0; i < blurred.length; i++) blurred[i] = blur(across, i, wide);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      edges[y * width + x] = gradient(blurred, (y + 1) * wide + x + 1, wide);
  }
}
