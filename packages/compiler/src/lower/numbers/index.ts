// Spells out JavaScript's meaning. Afterwards each variable and expression has a type, every number that
// JavaScript holds as a double is an `f64`, and every conversion is written. represent/ then finds
// cheaper ways to hold them.
//
//   out[i] = div(add(a[i], b[i]), 2)   =>   out[i] = f32(div(add(f64(a[i]), f64(b[i])), 2d))
import type { Reporter } from '../../diagnostics/reporter';
import { prefersSingles, type Kernel, type Variable } from '../../ir/nodes';
import { valuesBySlot, type Slot } from '../../ir/walk';
import { elaborate } from './elaborate';
import { checkFamilies } from './families';
import { Inference } from './infer';
import { instantiate } from './instances';
import type { Kind } from './kinds';
import { stringsOf } from './strings';

export interface Spelled {
  kernel: Kernel;
  /** All that a value can be. */
  strings: string[];
}

const fieldsOf = ({ params }: Kernel): Slot[] =>
  params.flatMap((param): Slot[] => (param.kind === 'array' && param.fields) || [param]);

const takesDoubles = (kernel: Kernel): boolean =>
  fieldsOf(kernel).some(
    (slot) => (slot.kind === 'array' ? slot.element : slot.annotation) === 'f64',
  );

export const isInDoubles = (kernel: Kernel): boolean =>
  kernel.options.f64 || ((!kernel.options.f32 || !!kernel.options.wraps) && takesDoubles(kernel));

/** Undefined if it mixes numbers, bigints and strings. */
export function spell(untyped: Kernel, reporter: Reporter): Spelled | undefined {
  const given = untyped.options;
  const f64 = isInDoubles(untyped);
  const options = { ...given, f64, f32: given.f32 && !f64 };
  const numbers = new Map<Variable, Kind>();
  for (const slot of fieldsOf(untyped).filter(({ annotation }) => annotation === 'number')) {
    if (slot.kind === 'variable') numbers.set(slot, 'number');
    else slot.element = prefersSingles(options) ? 'f32' : 'f64';
  }
  const kernel = instantiate({ ...untyped, options }, numbers);
  const kinds = new Inference(valuesBySlot(kernel.body), numbers);
  const strings = stringsOf(kernel, reporter);
  const earlier = reporter.count;
  checkFamilies(kernel, kinds, reporter);
  if (reporter.count > earlier) return undefined;
  return { kernel: elaborate(kernel, kinds, options, reporter, kernel.at), strings };
}
