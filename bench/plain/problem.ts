// What describes a plain kernel's benchmark.
import type { Work } from '../results';

/** Which sizes a device gets. */
export type Scale = 'gpu' | 'cpu' | 'small';

/** An argument that the kernel writes. It starts as zeros. */
export class Output {
  constructor(
    readonly type:
      | Float32ArrayConstructor
      | Int32ArrayConstructor
      | Uint8ArrayConstructor
      | Uint8ClampedArrayConstructor,
    /** The length of each axis, outermost first. */
    readonly shape: number[],
    /** An element, by plain JavaScript in doubles. */
    readonly expected: (...position: number[]) => number,
    /** The absolute error that is allowed. Without it, the rounding of singles is. */
    readonly within?: number,
  ) {}

  get length(): number {
    return this.shape.reduce((product, length) => product * length);
  }
}

export const floatOutput = (shape: number[], expected: Output['expected']): Output =>
  new Output(Float32Array, shape, expected);

/** A launch, with its data. */
export interface Posed {
  threads: number | [number, number] | [number, number, number];
  args: unknown[];
  work?: Work;
}

export interface Problem {
  title: string;

  kernel: (...args: never[]) => void;
  /** The function of peers/plain.py that does the same, given the same sizes. */
  task: string;
  sizes: Record<Scale, number[]>;
  pose(...sizes: number[]): Posed;
  /** Whether every thread adds to one float. Its only size is then the count of threads. */
  contended?: boolean;
}

export function sumOver(count: number, term: (i: number) => number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += term(i);
  return sum;
}
