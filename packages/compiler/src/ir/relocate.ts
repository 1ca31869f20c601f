import { constant, countedLoop, int, lengthOf, read, store, variable } from './build';
import type { ArrayVariable, Expr, Stmt } from './nodes';
import { rewriteExpressions, rewriteStatements } from './walk';

export interface Element {
  array: ArrayVariable;
  index: Expr;
}

/** Moves the elements of some private arrays into others. A loop clears those that start as zeros. */
export function relocate(
  body: Stmt[],
  moved: { has(array: ArrayVariable): boolean },
  place: (array: ArrayVariable, index: Expr) => Element,
): Stmt[] {
  const loaded = rewriteExpressions(body, (expr) =>
    expr.kind === 'load' && moved.has(expr.array)
      ? { ...expr, ...place(expr.array, expr.index) }
      : expr,
  );
  return rewriteStatements(loaded, (stmt) => {
    if (!('array' in stmt) || !moved.has(stmt.array)) return stmt;
    if (stmt.kind !== 'allocate') return { ...stmt, ...place(stmt.array, stmt.index) };
    const slot = variable('slot', 'i32');
    const { array, index } = place(stmt.array, read(slot));
    const clear = store(array, index, constant(0, array.element));
    return stmt.zeroed ? countedLoop(slot, [int(0), lengthOf(stmt.array), int(1)], [clear]) : [];
  });
}
