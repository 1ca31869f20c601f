// Which operations are worth a register to do only once. Every driver shares and hoists the cheap ones by itself.
import { isOp } from '../ir/build';
import type { Expr, Op } from '../ir/nodes';
import { FLOAT_FUNCTIONS, type OpName } from '../ir/ops';

const COSTLY = new Set<OpName>([
  ...FLOAT_FUNCTIONS,
  ...([
    'div',
    'quotient',
    'rem',
    'pow',
    'atan2',
    'hypot',
    'divTrunc',
    'divFloor',
    'divCeil',
    'divRound',
    'divEven',
  ] as const),
]);

export function isCostly(expr: Expr): expr is Op {
  if (expr.kind !== 'op') return false;
  // A driver turns a plain division by a constant into a product.
  return COSTLY.has(expr.op) && !(expr.plain && expr.args[1].kind === 'const');
}

/** Whether an operand is evaluated whenever the expression is. */
export const isAlwaysEvaluated = (expr: Expr, position: number): boolean =>
  position === 0 || !(isOp(expr, 'select') || isOp(expr, 'and') || isOp(expr, 'or'));
