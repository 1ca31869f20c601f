// Finds the floats whose last bit can change a result by much more than that.
import { isFloat, type Expr, type Kernel, type Op, type Stmt } from '../../ir/nodes';
import { isRounding } from '../../ir/ops';
import {
  mapExpressions,
  mapOperands,
  operands,
  rewriteStatements,
  slotRead,
  visitExpressions,
  type Slot,
} from '../../ir/walk';

/** Every value that is put into each slot. */
export type Values = Map<Slot, Expr[]>;

function magnifiesLastBit(expr: Expr): boolean {
  if (expr.kind !== 'op' || !isFloat(expr.args[0]?.type)) return false;
  if (expr.type === 'bool') return expr.op === 'isInteger';
  return !isFloat(expr.type) || isRounding(expr.op) || /^(rem|fround|f16round)$/.test(expr.op);
}

/** The floats that some expressions are computed from, through slots and the operations that `passes` allows. */
export function inputsOf(ends: Expr[], values: Values, passes: (expr: Op) => boolean): Expr[] {
  const reached = new Set(ends);
  const followed = new Set<Slot>();
  for (const expr of reached) {
    const slot = slotRead(expr);
    if ((slot && followed.has(slot)) || (expr.kind === 'op' && !passes(expr))) continue;
    if (slot) followed.add(slot);
    for (const input of slot ? (values.get(slot) ?? []) : operands(expr))
      if (isFloat(input.type)) reached.add(input);
  }
  return [...reached];
}

/** The floats that reach a remainder, a rounding or an integer. */
export function beforeRoundings(body: Stmt[], values: Values): Expr[] {
  const ends: Expr[] = [];
  visitExpressions(body, (expr) => magnifiesLastBit(expr) && ends.push(expr));
  return inputsOf(ends, values, () => true);
}

export function changeChosen(kernel: Kernel, chosen: Set<Expr>, change: Partial<Op>): Kernel {
  if (chosen.size === 0) return kernel;
  const run = (expr: Expr): Expr => {
    const inner = mapOperands(expr, run);
    return chosen.has(expr) && inner.kind === 'op' ? { ...inner, ...change } : inner;
  };
  return { ...kernel, body: rewriteStatements(kernel.body, (stmt) => mapExpressions(stmt, run)) };
}
