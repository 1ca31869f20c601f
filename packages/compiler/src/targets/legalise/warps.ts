// Works out a thread's place in its warp, once the target has said how large a warp is. A warp is
// made of consecutive threads of a block, x first.
import { usageOf } from '../../analysis/usage';
import { assign, constant, convert, int, isConst, op, plain, select } from '../../ir/build';
import type { Expr, Kernel } from '../../ir/nodes';
import { rewriteExpressions, rewriteStatements } from '../../ir/walk';
import { tidy } from '../../optimise/tidy';
import { threadNumbering } from '../../schedule/shared';

/** Each warp operation gets one more argument: a bit for each lane that exists. */
export function withWarpSize(kernel: Kernel, size: Expr): Kernel {
  if (!usageOf(kernel).warps) return kernel;
  const { thread, count } = threadNumbering(kernel);
  const single = isConst(size, 1);
  const last = plain('sub', size, int(1));
  const lane = single ? int(0) : op('bitAnd', [thread, last]);
  const left = plain('sub', count, plain('sub', thread, lane));
  const lanes = single
    ? size
    : select(op('eq', [op('bitAnd', [count, last]), int(0)]), size, op('min', [size, left]));
  const values: Record<string, Expr> = { warpSize: size, warpLane: lane, warpLanes: lanes };
  const mask = op('shr', [constant(-1, 'u32'), convert(plain('sub', int(32), lanes), 'u32')]);

  const placed = rewriteExpressions(
    kernel.body,
    (expr) => (expr.kind === 'builtin' && values[expr.name]) || expr,
  );
  const body = rewriteStatements(placed, (stmt) => {
    if (stmt.kind !== 'warp') return stmt;
    if (!single) return { ...stmt, args: [...stmt.args, mask] };
    const [value] = stmt.args;
    return assign(
      stmt.result!,
      stmt.op === 'ballot' ? convert(convert(value, 'i32'), 'u32') : value,
      stmt.at,
    );
  });
  return tidy({ ...kernel, body });
}

export const singleLanes = (kernel: Kernel): Kernel =>
  kernel.wholeBlocks ? withWarpSize(kernel, int(1)) : kernel;
