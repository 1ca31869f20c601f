// The index of an element of an array of arrays, in the flat array that a kernel gets. See ir/host-rows.ts.
import { lengthOf, load } from '../../ir/build';
import { add, apply, mul } from '../../ir/builder';
import { keyOf } from '../../ir/host';
import { tableOf, widthOf } from '../../ir/host-rows';
import type { Expr, Op } from '../../ir/nodes';
import { asWord, type Values } from './values';

export function cellIndex(values: Values, cell: Op): Expr {
  const { nest } = values;
  const [row, column] = cell.args.slice(0, 2).map((part) => values.index(part));
  const width = (): Expr => values.number(widthOf(cell));
  if (!nest.cells.isOnDevice(cell)) return add(mul(row, width()), column);

  const table = values.array(tableOf(cell));
  const count = apply('sar', lengthOf(table), 1);
  const [r, c] = [row, column].map((part) => values.keep(asWord('toIndex', part), 'i'));
  values.faultIf(apply('not', apply('within', r, count)));
  values.faultIf(apply('not', apply('within', c, load(table, r))));
  // Rows of very different lengths have no width, so it is used only where the analysis needs it anyway.
  const start = nest.integers.has(keyOf(widthOf(cell)))
    ? mul(r, width())
    : load(table, asWord('wrap', add(count, r)));
  return asWord('wrap', add(start, c));
}
