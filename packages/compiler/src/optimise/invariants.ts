// Moves costly work that is the same in every round out of its loop.
//
//   for serial (k = 0; k < n; k += 1) {        let rate = neg(r)
//     let rate = neg(r)                   =>   let invariant = exp(rate)
//     y[k] = mul(y[k], exp(rate))              for serial (k = 0; k < n; k += 1) {
//   }                                            y[k] = mul(y[k], invariant)
//                                              }
//
// It takes nothing from a branch, which may seldom run, and nothing that reads memory. The loop may have no
// rounds, so neither does it take an operation that is proved plain only inside.
import { isAlwaysEvaluated, isCostly } from '../analysis/cost';
import { declare, read, variable } from '../ir/build';
import type { Expr, For, Loop, Routine, Stmt, Variable } from '../ir/nodes';
import {
  assignedIn,
  contains,
  declaredIn,
  isLoop,
  mapBodies,
  mapExpressions,
  mapOperands,
  rewrite,
  rewriteStatements,
  someExpression,
  type Slot,
} from '../ir/walk';

function hoistFrom(loop: Loop | For): Stmt[] {
  const changing = new Set<Slot>([...assignedIn(loop.body), ...declaredIn([loop])]);
  const mutable = assignedIn(loop.body);
  const varies = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    expr.kind === 'call' ||
    (expr.kind === 'read' && changing.has(expr.variable)) ||
    (expr.kind === 'op' && (!!expr.plain || expr.op === 'check' || expr.op === 'faulted'));
  /** The loop's own values that are the same in every round. */
  const definitions = new Map<Variable, Expr>();
  const copies = new Map<Variable, Variable>();
  const hoisted: Stmt[] = [];

  /** Works out an expression before the loop, with copies of the values that it needs. */
  function hoist(name: string, expr: Expr): Variable {
    const value = rewrite(expr, (leaf) => {
      if (leaf.kind !== 'read' || !definitions.has(leaf.variable)) return leaf;
      const { variable: own } = leaf;
      if (!copies.has(own)) copies.set(own, hoist(own.name, definitions.get(own)!));
      return read(copies.get(own)!);
    });
    const holder = variable(name, expr.type);
    hoisted.push(declare(holder, value, expr.at));
    return holder;
  }

  function inExpression(expr: Expr): Expr {
    if (!isCostly(expr) || contains(expr, varies))
      return mapOperands(expr, (operand, i) =>
        isAlwaysEvaluated(expr, i) ? inExpression(operand) : operand,
      );
    return read(hoist('invariant', expr), expr.at);
  }

  const inRound = (body: Stmt[]): Stmt[] =>
    body.map((given) => {
      if (given.kind === 'block') return mapBodies(given, inRound);
      const stmt = mapExpressions(given, inExpression);
      if (
        stmt.kind === 'declare' &&
        stmt.value &&
        !mutable.has(stmt.variable) &&
        !contains(stmt.value, varies)
      ) {
        changing.delete(stmt.variable);
        definitions.set(stmt.variable, stmt.value);
      }
      return stmt;
    });

  const body = inRound(loop.body);
  return hoisted.length === 0 ? [loop] : [...hoisted, { ...loop, body }];
}

export const hoistInvariants = <Hoisted extends Routine>(routine: Hoisted): Hoisted => ({
  ...routine,
  body: rewriteStatements(routine.body, (stmt) =>
    isLoop(stmt) && someExpression(stmt.body, isCostly) ? hoistFrom(stmt) : stmt,
  ),
});
