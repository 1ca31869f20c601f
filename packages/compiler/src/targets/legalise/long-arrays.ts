// Mesa compiles each element of a constant array into a store, and takes minutes over thousands. So for SPIR-V a loop
// zeroes a long private array, and a long table of booleans holds integers, which a buffer can take.
import { constant, countedLoop, int, load, op, read, store, variable } from '../../ir/build';
import type { ArrayVariable, Const, Kernel } from '../../ir/nodes';
import { rewriteExpressions, rewriteStatements } from '../../ir/walk';
import { getOrInsert } from '../../maps';

export const MOST_INLINE_ELEMENTS = 256;

const asIntegers = new WeakMap<ArrayVariable, ArrayVariable>();

const integersOf = (table: ArrayVariable): ArrayVariable =>
  getOrInsert(asIntegers, table, () => ({
    ...table,
    element: 'i32',
    values: (table.values as Const[]).map(({ value }) => int(value)),
  }));

export function shortenConstants(kernel: Kernel): Kernel {
  const zeroed = rewriteStatements(kernel.body, (stmt) => {
    if (stmt.kind !== 'allocate' || !stmt.zeroed || stmt.array.space !== 'private') return stmt;
    const { array } = stmt;
    if ((array.length as Const).value <= MOST_INLINE_ELEMENTS) return stmt;
    const index = variable('slot', 'i32');
    const clear = store(array, read(index), constant(0, array.element));
    return [
      { ...stmt, zeroed: false },
      ...countedLoop(index, [int(0), array.length!, int(1)], [clear]),
    ];
  });
  const body = rewriteExpressions(zeroed, (expr) =>
    expr.kind === 'load' && expr.type === 'bool' && expr.array.values?.[MOST_INLINE_ELEMENTS]
      ? op('ne', [load(integersOf(expr.array), expr.index, expr.guarded, expr.at), int(0)])
      : expr,
  );
  return { ...kernel, body };
}
