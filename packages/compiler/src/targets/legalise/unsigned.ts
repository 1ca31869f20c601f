// A GPU divides in software, and signs take it several more steps.
import { convert } from '../../ir/build';
import type { Expr, Kernel } from '../../ir/nodes';
import { rewriteExpressions } from '../../ir/walk';

function unsigned(expr: Expr): Expr {
  if (expr.kind !== 'op' || !expr.natural || expr.type !== 'i32') return expr;
  if (!/^(rem|divTrunc)$/.test(expr.op) || expr.args[1].kind === 'const') return expr;
  const args = expr.args.map((arg) => convert(arg, 'u32'));
  return convert({ ...expr, type: 'u32', args }, 'i32');
}

export const divideUnsigned = (kernel: Kernel): Kernel => ({
  ...kernel,
  body: rewriteExpressions(kernel.body, unsigned),
});
