// The atomic updates of a histogram's bins that must test more than their index. Where the order of the updates would
// show, they fault.
import { STORE_MODES, type ElementType } from '@superstep/runtime';
import type { Update } from '../../analysis/dependence/updates';
import { BLANK } from '../../ir/build';
import { add, and, apply, eq, gt, lt, ne, or } from '../../ir/builder';
import type { ArrayVariable, Expr } from '../../ir/nodes';
import { toInt32, type Values } from './values';

/** A number as an `i32`, if that holds it exactly. */
export function exactInteger(values: Values, value: Expr): Expr {
  const x = values.keep(value, 'x');
  values.faultIf(or(ne(x, toInt32(x)), and(eq(x, 0), lt(apply('div', 1, x), 0))));
  return values.keep(toInt32(x), 'whole');
}

/** An ordinary array's elements do not wrap, so a sum that would faults. */
export function addWithinRange(
  values: Values,
  array: ArrayVariable,
  index: Expr,
  term: Expr,
): void {
  const old = values.exchange('add', array, index, term);
  const sum = values.keep(toInt32(add(old, term)), 'sum');
  values.faultIf(lt(apply('bitAnd', apply('bitXor', old, sum), apply('bitXor', term, sum)), 0));
}

function rangeOf(type: ElementType): [least: number, most: number] {
  const count = 2 ** parseInt(type.slice(1));
  return type[0] === 'i' ? [-count / 2, count / 2 - 1] : [0, count - 1];
}

/**
 * `x` is the candidate, and `stored` what the array would keep of it, which rounding may change but not wrapping.
 * `mode` is given if the device holds the array in a wider type.
 */
export function keepExtreme(
  values: Values,
  { fold }: Update,
  held: ElementType,
  [array, index, original]: [ArrayVariable, Expr, ArrayVariable],
  [x, stored, mode]: [Expr, Expr, Expr?],
): void {
  const op = fold === 'min' || fold === 'least' ? 'min' : 'max';
  const update = (): Expr => {
    if (held[0] !== 'f') {
      const [least, most] = rangeOf(held);
      values.faultIf(or(lt(x, least), gt(x, most), apply('not', apply('isInteger', x))));
      values.exchange(op, array, index, toInt32(x));
      return BLANK;
    }
    const next = values.keep(stored, 'next');
    if (mode) values.faultIf(and(ne(next, x), ne(mode, STORE_MODES.f32)));
    const old = values.present(original, values.exchange(op, array, index, next));
    const areZerosOfTwoSigns = and(
      eq(old, 0),
      eq(next, 0),
      ne(apply('div', 1, old), apply('div', 1, next)),
    );
    values.faultIf(or(apply('isNaN', old), areZerosOfTwoSigns));
    return BLANK;
  };
  // A comparison passes over NaN, and `Math.max` keeps it.
  values.choose(apply('isNaN', x), fold === op ? values.fault : () => BLANK, update);
}
