// Which integers are worth a launch-time condition: those that reach an index, a comparison, a
// division or a widened operation. A hash is meant to wrap, and asking that it does not would fail.
import { read } from '../../ir/build';
import { isInteger, type Expr, type Stmt } from '../../ir/nodes';
import { isComparison, type OpName } from '../../ir/ops';
import { expressionsOf, operands, valuesBySlot, visitStatements, type Slot } from '../../ir/walk';

const PASSING = new Set<OpName>([
  ...(['add', 'sub', 'mul', 'neg', 'abs', 'min', 'max', 'select', 'shl', 'shr'] as const),
]);
const DEMANDING = new Set<OpName>(['within', 'rem', 'divTrunc', 'divFloor', 'divCeil']);

/** Whether the range of an expression's operands matters, given whether its own does. */
export function operandsMatter(expr: Expr, matters: boolean): boolean {
  if (expr.kind !== 'op') return expr.kind === 'load';
  if (DEMANDING.has(expr.op) || isComparison(expr.op) || expr.args[0]?.type === 'wide') return true;
  return matters && isInteger(expr.type) && (PASSING.has(expr.op) || expr.op === 'convert');
}

export function variablesThatMatter(body: Stmt[]): Set<Slot> {
  const values = valuesBySlot(body);
  const found = new Set<Slot>();
  const pending: Expr[] = [];
  const scan = (expr: Expr, matters: boolean): void => {
    if (matters && expr.kind === 'read' && isInteger(expr.type) && !found.has(expr.variable)) {
      found.add(expr.variable);
      pending.push(...(values.get(expr.variable) ?? []));
    }
    for (const operand of operands(expr)) scan(operand, operandsMatter(expr, matters));
  };
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'for') for (const end of [read(stmt.counter), stmt.to]) scan(end, true);
    for (const expr of expressionsOf(stmt))
      scan(expr, stmt.kind === 'switch' || ('index' in stmt && expr === stmt.index));
  });
  while (pending.length > 0) scan(pending.pop()!, true);
  return found;
}
