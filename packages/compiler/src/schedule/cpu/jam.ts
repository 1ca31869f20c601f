// Unroll and jam: runs several threads in step, so that what they have in common is loaded and computed once.
//
//   var s = 0f                                    var s0 = 0f, s1 = 0f
//   for (k = 0; k < n; k += 1) {                  for (k = 0; k < n; k += 1) {
//     s = add(s, mul(a[row * n + k], b[k]))  =>     let shared = b[k]
//   }                                               s0 = add(s0, mul(a[row0 * n + k], shared))
//                                                   s1 = add(s1, mul(a[row1 * n + k], shared))
//                                                 }
//
// Each thread still does its own steps in its own order, so its results keep their bits.
import { isAlwaysEvaluated, isCostly } from '../../analysis/cost';
import { declare, read, variable } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { duplicate } from '../../ir/functions';
import type { Declare, Expr, Stmt, Variable } from '../../ir/nodes';
import {
  contains,
  declaredIn,
  mapBodies,
  mapExpressions,
  mapOperands,
  type Slot,
} from '../../ir/walk';
import type { Varying } from './varying';

/** Takes the loads and the costly work that all the threads have out of a statement. */
function withoutShared(stmt: Stmt, varying: Varying): [shared: Stmt[], own: Stmt] {
  const shared: Declare[] = [];
  const take = (expr: Expr): Expr => {
    if (varying.has(expr))
      return mapOperands(expr, (operand, i) =>
        isAlwaysEvaluated(expr, i) ? take(operand) : operand,
      );
    if (!contains(expr, (part) => part.kind === 'load' || isCostly(part))) return expr;
    const known = shared.find(({ value }) => sameExpression(value!, expr));
    if (!known) shared.push(declare(variable('shared', expr.type), expr, expr.at) as Declare);
    return read((known ?? shared.at(-1)!).variable);
  };
  return [shared, mapExpressions(stmt, take)];
}

/** `indexes` take the place of `index`, one for each thread. */
export function jam(
  thread: Stmt[],
  varying: Varying,
  index: Variable,
  indexes: Variable[],
): Stmt[] {
  const own = [...declaredIn(thread)].filter((slot) => varying.slots.has(slot));
  const namings = indexes.map(
    (one) =>
      new Map<Slot, Slot>([[index, one], ...own.map((slot) => [slot, { ...slot }] as const)]),
  );
  const inStep = (body: Stmt[]): Stmt[] =>
    body.flatMap((stmt) => {
      if (!varying.isApart(stmt)) return mapBodies(stmt, inStep);
      const [shared, rest] = withoutShared(stmt, varying);
      return [...shared, ...namings.flatMap((names) => duplicate([rest], names))];
    });
  return inStep(thread);
}
