import { atomic, globalIdx, type i32 } from 'superstep';
import { once } from '../run';
import { floats, indexes, wholeFloats } from './inputs';
import { floatOutput, Output, type Problem } from './problem';

/* @kernel */
function columnSums(table: Float32Array, sums: Float32Array, rows: number, columns: number): void {
  const column = globalIdx.x;
  let sum = 0;
  for (let row = 0; row < rows; row++) sum += table[row * columns + column];
  sums[column] = sum;
}

/* @kernel */
function columnMoments(table: Float32Array, means: Float32Array, variances: Float32Array): void {
  const column = globalIdx.x;
  const columns = means.length;
  const rows = Math.floor(table.length / columns);
  let mean = 0;
  for (let row = 0; row < rows; row++) mean += table[row * columns + column];
  mean /= rows;
  let squares = 0;
  for (let row = 0; row < rows; row++) squares += (table[row * columns + column] - mean) ** 2;
  means[column] = mean;
  variances[column] = squares / rows;
}

/* @kernel */
function total(values: Float32Array, sum: Float32Array): void {
  atomic.add(sum, 0, values[globalIdx.x]);
}

/* @kernel */
function groupSums(
  groups: Int32Array,
  amounts: Float32Array,
  sums: Float32Array,
  count: number,
): void {
  const i = globalIdx.x;
  if (i >= count) return;
  atomic.add(sums, groups[i], amounts[i]);
}

/* @kernel */
function distances(
  a: Float32Array,
  b: Float32Array,
  out: Float32Array,
  n: i32,
  dimensions: i32,
): void {
  const i = globalIdx.y;
  const j = globalIdx.x;
  let sum = 0;
  for (let d = 0; d < dimensions; d++) {
    const difference = a[i * dimensions + d] - b[j * dimensions + d];
    sum += difference * difference;
  }
  out[i * n + j] = Math.sqrt(sum);
}

function squaredDistance(
  a: Float32Array,
  i: number,
  b: Float32Array,
  j: number,
  dimensions: number,
): number {
  let sum = 0;
  for (let d = 0; d < dimensions; d++) sum += (a[i * dimensions + d] - b[j * dimensions + d]) ** 2;
  return sum;
}

/* @kernel */
function nearestCentre(
  points: Float32Array,
  centres: Float32Array,
  labels: Int32Array,
  clusters: number,
  dimensions: number,
): void {
  const point = globalIdx.x;
  let best = 0;
  let least = Infinity;
  for (let centre = 0; centre < clusters; centre++) {
    const distance = squaredDistance(points, point, centres, centre, dimensions);
    if (distance < least) {
      least = distance;
      best = centre;
    }
  }
  labels[point] = best;
}

/** A column is slow to walk, and a sample has many, so all are summed in one pass. */
function powerSums(table: Float32Array, columns: number): Record<'sums' | 'squares', Float64Array> {
  const [sums, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (let start = 0; start < table.length; start += columns) {
    for (let j = 0; j < columns; j++) {
      const value = table[start + j];
      sums[j] += value;
      squares[j] += value * value;
    }
  }
  return { sums, squares };
}

export const ANALYTICS: Problem[] = [
  {
    title: 'sums of columns',
    kernel: columnSums,
    task: 'column_sums',
    sizes: { gpu: [60_000, 1024], cpu: [12_000, 1024], small: [300, 40] },
    pose(rows, columns) {
      const table = floats(rows * columns);
      const { sums } = powerSums(table, columns);
      return {
        threads: columns,
        args: [table, floatOutput([columns], (j) => sums[j]), rows, columns],
        work: { bytes: 4 * table.length },
      };
    },
  },
  {
    title: 'column mean and variance',
    kernel: columnMoments,
    task: 'column_moments',
    sizes: { gpu: [100_000, 500], cpu: [16_000, 500], small: [250, 37] },
    pose(rows, columns) {
      const table = floats(rows * columns);
      const { sums, squares } = powerSums(table, columns);
      const means = floatOutput([columns], (j) => sums[j] / rows);
      const variances = floatOutput([columns], (j) => squares[j] / rows - (sums[j] / rows) ** 2);
      return {
        threads: columns,
        args: [table, means, variances],
        work: { bytes: 4 * table.length },
      };
    },
  },
  {
    title: 'atomic sum into one cell',
    kernel: total,
    task: 'total',
    sizes: { gpu: [50_000_000], cpu: [4_000_000], small: [3001] },
    contended: true,
    pose(length) {
      const values = wholeFloats(length);
      const expected = (): number => {
        let sum = 0;
        for (let i = 0; i < length; i++) sum += values[i];
        return sum;
      };
      return {
        threads: length,
        args: [values, new Output(Float32Array, [1], expected, 0)],
        work: { bytes: 4 * length },
      };
    },
  },
  {
    title: 'sums by group',
    kernel: groupSums,
    task: 'group_sums',
    sizes: { gpu: [10_000_000, 1000], cpu: [2_000_000, 1000], small: [4001, 30] },
    pose(count, groupCount) {
      const [groups, amounts] = [indexes(count, groupCount), wholeFloats(count)];
      const totals = once(() => {
        const sums = new Float64Array(groupCount);
        for (let i = 0; i < count; i++) sums[groups[i]] += amounts[i];
        return sums;
      });
      const sums = new Output(Float32Array, [groupCount], (group) => totals()[group], 0);
      return { threads: count, args: [groups, amounts, sums, count], work: { bytes: 8 * count } };
    },
  },
  {
    title: 'pairwise distances',
    kernel: distances,
    task: 'distances',
    sizes: { gpu: [5000, 4000, 96], cpu: [800, 700, 96], small: [45, 38, 24] },
    pose(m, n, dimensions) {
      const [a, b] = [floats(m * dimensions), floats(n * dimensions)];
      const out = floatOutput([m, n], (i, j) => Math.sqrt(squaredDistance(a, i, b, j, dimensions)));
      return {
        threads: [n, m],
        args: [a, b, out, n, dimensions],
        work: { flops: 3 * m * n * dimensions },
      };
    },
  },
  {
    title: 'k-means labels',
    kernel: nearestCentre,
    task: 'nearest_centre',
    sizes: { gpu: [1_000_000, 50, 12], cpu: [100_000, 50, 12], small: [500, 7, 5] },
    pose(count, clusters, dimensions) {
      // Whole coordinates leave rounding no say in which centre is nearest.
      const [points, centres] = [count, clusters].map((rows) => wholeFloats(rows * dimensions));
      const expected = (i: number): number => {
        const all = Array.from({ length: clusters }, (_, j) =>
          squaredDistance(points, i, centres, j, dimensions),
        );
        return all.indexOf(Math.min(...all));
      };
      const labels = new Output(Int32Array, [count], expected, 0);
      return {
        threads: count,
        args: [points, centres, labels, clusters, dimensions],
        work: { flops: 3 * count * clusters * dimensions },
      };
    },
  },
];
