// Picks how each number is held. Before this pass every number is JavaScript's. After it each variable and
// expression has a machine type, and every conversion is spelled out.
//
//   let mean = div(add(a[i], b[i]), 2)   =>   let mean: f32 = quotient(f32(add(a[i], b[i])), 2f)
import type { Reporter } from '../../diagnostics/reporter';
import type { Kernel } from '../../ir/nodes';
import { elaborate } from './elaborate';
import { checkFamilies } from './families';
import { inferKernel } from './parameters';
import { stringsOf } from './strings';

export interface Represented {
  kernel: Kernel;
  /** All that a value can be. */
  strings: string[];
  /** The positions of the float parameters that would round integers which an `i32` keeps exact. */
  inexact: number[];
}

/**
 * Undefined if it mixes numbers, bigints and strings. `integers` holds the positions of parameters that
 * are to be `i32`s whatever their use.
 */
export function represent(
  untyped: Kernel,
  reporter: Reporter,
  integers: number[],
): Represented | undefined {
  const { kernel, kinds, inexact } = inferKernel(untyped, reporter, integers);
  const strings = stringsOf(kernel, reporter);
  const earlier = reporter.count;
  checkFamilies(kernel, kinds, reporter);
  if (reporter.count > earlier) return undefined;
  return { kernel: elaborate(kernel, kinds, reporter, kernel.at), strings, inexact };
}
