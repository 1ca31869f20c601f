// Compares a sample of an output with plain JavaScript.
import { WrongResult } from '../errors';
import { sumOver, type Output } from './problem';

const SCATTERED = 160;
const RELATIVE_ERROR = 1e-4;

const below = (bound: number): number => Math.floor(Math.random() * bound);

const edgesOf = (length: number): number[] =>
  [...new Set([0, 1, length - 2, length - 1])].filter((i) => i >= 0 && i < length);

/** The corners, and then places at random, of which many lie on a border. */
function positionsIn(shape: number[]): number[][] {
  const corners = shape.reduce<number[][]>(
    (outer, length) => outer.flatMap((position) => edgesOf(length).map((i) => [...position, i])),
    [[]],
  );
  const along = (length: number): number => (below(4) ? below(length) : below(2) * (length - 1));
  return [...corners, ...Array.from({ length: SCATTERED }, () => shape.map(along))];
}

/** By index. Every device is judged on the same sample, which is worked out once. */
const samples = new WeakMap<Output, Map<number, number>>();

function sampleOf(output: Output): Map<number, number> {
  const sample = samples.get(output) ?? new Map<number, number>();
  if (sample.size > 0) return sample;
  for (const position of positionsIn(output.shape)) {
    const index = position.reduce((outer, i, axis) => outer * output.shape[axis] + i, 0);
    if (!sample.has(index)) sample.set(index, output.expected(...position));
  }
  samples.set(output, sample);
  return sample;
}

export function judge(output: Output, result: ArrayLike<number>): void {
  const sample = [...sampleOf(output)];
  const usual = sumOver(sample.length, (i) => Math.abs(sample[i][1])) / sample.length;
  for (const [index, wanted] of sample) {
    const allowed = output.within ?? RELATIVE_ERROR * (usual + Math.abs(wanted));
    if (!(Math.abs(result[index] - wanted) <= allowed))
      throw new WrongResult(
        `Element ${index} is ${result[index]}, and JavaScript gives ${wanted}.`,
      );
  }
}
