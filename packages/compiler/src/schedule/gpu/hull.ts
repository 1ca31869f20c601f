// Gives a loop whose bounds differ between threads the bounds that hold them all, and a test in each round.
//
//   for (k = 0; k <= y; k += 1) { ... }   =>   for (k = 0; k <= height - 1; k += 1) { if le(k, y) { ... } }
import type { Algebra } from '../../analysis/algebra';
import { int, isConst, isOp, op, plain, read, when } from '../../ir/build';
import type { Expr, For } from '../../ir/nodes';
import type { Dimension } from '../threads/space';
import { all, type Subject } from './form';

/** A value of the launch that no thread's is above, or with a `side` of -1 below. */
function extreme(
  algebra: Algebra,
  dimensions: Dimension[],
  given: Expr,
  side: number,
): Expr | undefined {
  const expr = algebra.resolve(given);
  if (algebra.isUniform(expr)) return algebra.expand(expr);
  const of = (part: Expr, own = side): Expr | undefined => extreme(algebra, dimensions, part, own);
  if (expr.kind === 'read') {
    const extent = dimensions.find(({ index }) => index === expr.variable)?.extent;
    return extent && (side > 0 ? plain('sub', extent, int(1)) : int(0));
  }
  if (expr.kind !== 'op' || expr.type !== 'i32') return undefined;
  if (isOp(expr, side > 0 ? 'min' : 'max')) {
    const limit = expr.args.find((arg) => algebra.isUniform(arg));
    return limit && of(limit);
  }
  // With one operand the same for all, the extreme is some thread's own value, and so does not wrap.
  const isShift =
    expr.plain && /^(add|sub)$/.test(expr.op) && expr.args.some((arg) => algebra.isUniform(arg));
  const [a, b] = isShift
    ? [of(expr.args[0]), of(expr.args[1], expr.op === 'sub' ? -side : side)]
    : [];
  return a && b && op(expr.op, [a, b]);
}

export function withCommonBounds({ algebra, dimensions }: Subject, loop: For): For | undefined {
  const [from, to] = [
    extreme(algebra, dimensions, loop.from, -1),
    extreme(algebra, dimensions, loop.to, 1),
  ];
  if (!from || !to) return undefined;
  const tests = [
    ...(algebra.isUniform(loop.from) ? [] : [op('ge', [read(loop.counter), loop.from])]),
    ...(algebra.isUniform(loop.to) ? [] : [op(loop.test, [read(loop.counter), loop.to])]),
  ];
  if (tests.length === 0) return { ...loop, from, to };
  return isConst(loop.step, 1)
    ? { ...loop, from, to, body: [when(all(...tests), loop.body)] }
    : undefined;
}
