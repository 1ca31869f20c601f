// WGSL has no doubles, so each operation on them becomes a call of a routine with branches. A driver inlines
// those, but can then no longer see that two give the same, or that one changes nothing. SwiftShader crashes on a few hundred.
//
//   a = 1 * x + y * y              shared = y * y
//   b = -1 * x + y * y       =>    a = x + shared;  b = -x + shared
import { isConst, isOp, op } from '../../ir/build';
import type { Expr, Kernel } from '../../ir/nodes';
import { rewriteExpressions } from '../../ir/walk';
import { shareSubexpressions } from '../../optimise/common';

const isArithmetic = (expr: Expr): boolean =>
  expr.kind === 'op' && expr.type === 'f64' && /^(add|sub|mul|div)$/.test(expr.op);

function withoutOnes(expr: Expr): Expr {
  if (!isOp(expr, 'mul') || expr.type !== 'f64') return expr;
  const position = expr.args.findIndex((arg) => isConst(arg, 1) || isConst(arg, -1));
  if (position < 0) return expr;
  const other = expr.args[1 - position];
  return isConst(expr.args[position], 1) ? other : op('neg', [other], 'f64', expr.at);
}

export const spareDoubles = (kernel: Kernel): Kernel =>
  shareSubexpressions(
    { ...kernel, body: rewriteExpressions(kernel.body, withoutOnes) },
    isArithmetic,
  );
