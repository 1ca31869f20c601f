import { globalIdx, type i32 } from 'superstep';
import { floats, indexes, source, wholeFloats } from './inputs';
import { floatOutput, Output, sumOver, type Problem } from './problem';

interface Plate {
  width: number;
  height: number;
  rate: number;
}

/* @kernel */
function heat(now: Float32Array, next: Float32Array, plate: Plate): void {
  const x = globalIdx.x;
  const y = globalIdx.y;
  const i = y * plate.width + x;
  if (x > 0 && x < plate.width - 1 && y > 0 && y < plate.height - 1) {
    const around = now[i - 1] + now[i + 1] + now[i - plate.width] + now[i + plate.width];
    next[i] = now[i] + plate.rate * (around - 4 * now[i]);
  } else {
    next[i] = now[i];
  }
}

const cellOf = (x: number, y: number, z: number, n: number): number => (z * n + y) * n + x;

/* @kernel */
function diffuse(now: Float32Array, next: Float32Array, n: i32): void {
  const { x, y, z } = globalIdx;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  next[cellOf(x, y, z, n)] =
    0.4 * now[cellOf(x, y, z, n)] +
    0.1 *
      (now[cellOf(x - 1, y, z, n)] +
        now[cellOf(x + 1, y, z, n)] +
        now[cellOf(x, y - 1, z, n)] +
        now[cellOf(x, y + 1, z, n)] +
        now[cellOf(x, y, z - 1, n)] +
        now[cellOf(x, y, z + 1, n)]);
}

/* @kernel */
function life(cells: Uint8Array, next: Uint8Array, width: number, height: number): void {
  const x = globalIdx.x;
  const y = globalIdx.y;
  let neighbours = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      if (dx === 0 && dy === 0) continue;
      neighbours += cells[((y + dy + height) % height) * width + ((x + dx + width) % width)];
    }
  }
  const isAlive = cells[y * width + x] === 1;
  next[y * width + x] = neighbours === 3 || (isAlive && neighbours === 2) ? 1 : 0;
}

const SOFTENING = 0.01;

/* @kernel */
function gravity(position: Float32Array, mass: Float32Array, acceleration: Float32Array): void {
  const i = globalIdx.x;
  let ax = 0;
  let ay = 0;
  let az = 0;
  for (let j = 0; j < mass.length; j++) {
    const dx = position[3 * j] - position[3 * i];
    const dy = position[3 * j + 1] - position[3 * i + 1];
    const dz = position[3 * j + 2] - position[3 * i + 2];
    const squared = dx * dx + dy * dy + dz * dz + SOFTENING;
    const pull = mass[j] / (squared * Math.sqrt(squared));
    ax += dx * pull;
    ay += dy * pull;
    az += dz * pull;
  }
  acceleration[3 * i] = ax;
  acceleration[3 * i + 1] = ay;
  acceleration[3 * i + 2] = az;
}

/* @kernel */
function matrixTimesVector(
  matrix: Float32Array,
  x: Float32Array,
  y: Float32Array,
  rows: number,
  columns: number,
): void {
  const row = globalIdx.x;
  if (row >= rows) return;
  let sum = 0;
  for (let j = 0; j < columns; j++) sum += matrix[row * columns + j] * x[j];
  y[row] = sum;
}

/* @kernel */
function sparseTimesVector(
  starts: Int32Array,
  columns: Int32Array,
  values: Float32Array,
  x: Float32Array,
  y: Float32Array,
): void {
  const row = globalIdx.x;
  let sum = 0;
  for (let k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

/* @kernel */
function dot(a: Float32Array, b: Float32Array, total: Float32Array): void {
  total[0] += a[globalIdx.x] * b[globalIdx.x];
}

/* @kernel */
function flatProduct(
  a: Float32Array,
  b: Float32Array,
  c: Float32Array,
  k: number,
  n: number,
): void {
  const i = globalIdx.x;
  if (i >= c.length) return;
  const row = Math.floor(i / n);
  const column = i % n;
  for (let p = 0; p < k; p++) c[i] += a[row * k + p] * b[p * n + column];
}

const masses = source(Float32Array, (share) => 0.5 + share);
const aliveOrDead = source(Uint8Array, (share) => Number(share < 0.35));

export const SIMULATION: Problem[] = [
  {
    title: 'heat, 5 points',
    kernel: heat,
    task: 'heat',
    sizes: { gpu: [6000, 7000], cpu: [2500, 3000], small: [43, 71] },
    pose(height, width) {
      const [now, rate] = [floats(height * width), 0.2];
      const next = floatOutput([height, width], (y, x) => {
        const i = y * width + x;
        if (y % (height - 1) === 0 || x % (width - 1) === 0) return now[i];
        return now[i] + rate * sumOver(4, (side) => now[i + [1, -1, width, -width][side]] - now[i]);
      });
      return {
        threads: [width, height],
        args: [now, next, { width, height, rate }],
        work: { bytes: 8 * now.length },
      };
    },
  },
  {
    title: 'diffusion in a cube, 7 points',
    kernel: diffuse,
    task: 'diffuse',
    sizes: { gpu: [340], cpu: [180], small: [15] },
    pose(n) {
      const now = floats(n ** 3);
      const next = floatOutput([n, n, n], (z, y, x) => {
        if ([x, y, z].some((i) => i % (n - 1) === 0)) return 0;
        const i = cellOf(x, y, z, n);
        return 0.4 * now[i] + 0.1 * sumOver(3, (axis) => now[i - n ** axis] + now[i + n ** axis]);
      });
      return { threads: [n, n, n], args: [now, next, n], work: { bytes: 8 * now.length } };
    },
  },
  {
    title: 'game of life',
    kernel: life,
    task: 'life',
    sizes: { gpu: [9000, 10_000], cpu: [1500, 2000], small: [41, 59] },
    pose(height, width) {
      const cells = aliveOrDead(height * width);
      const at = (y: number, x: number): number =>
        cells[((y + height) % height) * width + ((x + width) % width)];
      const expected = (y: number, x: number): number => {
        const nine = sumOver(3, (i) => sumOver(3, (j) => at(y + i - 1, x + j - 1)));
        return nine === 4 ? at(y, x) : Number(nine === 3);
      };
      return {
        threads: [width, height],
        args: [cells, new Output(Uint8Array, [height, width], expected, 0), width, height],
        work: { bytes: 2 * cells.length },
      };
    },
  },
  {
    title: 'n-body',
    kernel: gravity,
    task: 'gravity',
    sizes: { gpu: [15_000], cpu: [4000], small: [150] },
    pose(n) {
      const [position, mass] = [floats(3 * n), masses(n)];
      const acceleration = floatOutput([n, 3], (i, axis) =>
        sumOver(n, (j) => {
          const apart = (along: number): number =>
            position[3 * j + along] - position[3 * i + along];
          const squared = apart(0) ** 2 + apart(1) ** 2 + apart(2) ** 2 + SOFTENING;
          return (mass[j] * apart(axis)) / Math.sqrt(squared) / squared;
        }),
      );
      return { threads: n, args: [position, mass, acceleration] };
    },
  },
  {
    title: 'matrix times vector',
    kernel: matrixTimesVector,
    task: 'matrix_times_vector',
    sizes: { gpu: [7900, 8000], cpu: [3900, 4000], small: [79, 130] },
    pose(rows, columns) {
      const [matrix, x] = [floats(rows * columns), floats(columns)];
      const y = floatOutput([rows], (i) => sumOver(columns, (j) => matrix[i * columns + j] * x[j]));
      return {
        threads: rows,
        args: [matrix, x, y, rows, columns],
        work: { bytes: 4 * matrix.length },
      };
    },
  },
  {
    title: 'sparse rows times vector',
    kernel: sparseTimesVector,
    task: 'sparse_times_vector',
    sizes: { gpu: [300_000, 64], cpu: [100_000, 64], small: [300, 20] },
    pose(rows, meanLength) {
      const lengths = indexes(rows, 2 * meanLength + 1);
      const starts = new Int32Array(rows + 1);
      for (let i = 0; i < rows; i++) starts[i + 1] = starts[i] + lengths[i];
      const [columns, values, x] = [
        indexes(starts[rows], rows),
        floats(starts[rows]),
        floats(rows),
      ];
      const y = floatOutput([rows], (i) =>
        sumOver(lengths[i], (k) => values[starts[i] + k] * x[columns[starts[i] + k]]),
      );
      return {
        threads: rows,
        args: [starts, columns, values, x, y],
        work: { bytes: 8 * values.length },
      };
    },
  },
  {
    title: 'dot product into one cell',
    kernel: dot,
    task: 'dot',
    sizes: { gpu: [30_000_000], cpu: [2_000_000], small: [3001] },
    contended: true,
    pose(length) {
      const [a, b] = [wholeFloats(length), wholeFloats(length)];
      const expected = (): number => {
        let sum = 0;
        for (let i = 0; i < length; i++) sum += a[i] * b[i];
        return sum;
      };
      return {
        threads: length,
        args: [a, b, new Output(Float32Array, [1], expected, 0)],
        work: { bytes: 8 * length },
      };
    },
  },
  {
    title: 'product by a flat index',
    kernel: flatProduct,
    task: 'product',
    sizes: { gpu: [2001, 1503, 1777], cpu: [401, 303, 377], small: [41, 33, 37] },
    pose(m, k, n) {
      const [a, b] = [floats(m * k), floats(k * n)];
      const c = floatOutput([m, n], (i, j) => sumOver(k, (p) => a[i * k + p] * b[p * n + j]));
      return { threads: m * n, args: [a, b, c, k, n], work: { flops: 2 * m * k * n } };
    },
  },
];
