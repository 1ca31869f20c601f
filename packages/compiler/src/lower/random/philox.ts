// Philox as untyped IR.
import { philoxIn } from '@superstep/runtime';
import { op } from '../../ir/build';
import { literal, raw } from '../../ir/formulas';
import type { Expr } from '../../ir/nodes';

/** `u32(value)`. */
export const word = (value: Expr): Expr => ({ ...raw('convert', value), type: 'u32' });

/** `keep` puts a value in a variable. */
export function philoxOf(counterAndKey: Expr[], keep: (value: Expr) => Expr): Expr[] {
  const kept = (value: Expr): Expr => keep(word(value));
  return philoxIn(
    {
      add: (a, b) => kept(raw('add', a, literal(b))),
      xor: (a, b, c) => kept(raw('bitXor', raw('bitXor', a, b), c)),
      productLow: (a, b) => kept(raw('imul', a, literal(b))),
      productHigh: (a, b) => op('mulHigh', [a, literal(b)], 'u32'),
    },
    counterAndKey.map(kept),
  );
}
