// Unrolls loops for targets that have no hint for it.
//
//   for serial (k = 0; k < 2; k += 1) { y[k] = x }   =>   y[0] = x
//                                                         y[1] = x
import { int, isRead } from '../ir/build';
import { countOf } from '../ir/expand';
import { duplicate } from '../ir/functions';
import type { For, Kernel, Routine, Stmt } from '../ir/nodes';
import { rewriteExpressions, rewriteStatements, visitStatements } from '../ir/walk';

export function unrollWhere<Unrolled extends Routine>(
  routine: Unrolled,
  wanted: (loop: For, count: number) => boolean,
): Unrolled {
  const body = rewriteStatements(routine.body, (stmt) => {
    const counted = stmt.kind === 'for' && countOf(stmt);
    if (!counted || !wanted(stmt, counted.count)) return stmt;
    return Array.from({ length: counted.count }, (_, round) =>
      rewriteExpressions(duplicate(stmt.body), (expr) =>
        isRead(expr, stmt.counter) ? int(counted.first + round) : expr,
      ),
    ).flat();
  });
  return { ...routine, body };
}

const SHORT = { rounds: 16, statements: 4 };

/** `most` is how many statements a hint may turn one loop into. */
function isHinted({ unroll, cold, body }: For, count: number, most: number): boolean {
  let statements = 1;
  visitStatements(body, () => statements++);
  return !cold && (unroll === 'all' || count <= (unroll ?? 0)) && count * statements <= most;
}

/** Unrolls short inner loops, as GPU compilers do and the engines of JavaScript and WebAssembly do not. */
export const unrollShort = (
  kernel: Kernel,
  mostHinted: number,
  mostRounds = SHORT.rounds,
): Kernel =>
  unrollWhere(kernel, (loop, count) => {
    if (loop.unroll) return isHinted(loop, count, mostHinted);
    const isPlain = ({ kind }: Stmt): boolean =>
      kind === 'declare' || kind === 'store' || kind === 'assign';
    return count <= mostRounds && loop.body.length <= SHORT.statements && loop.body.every(isPlain);
  });

/** Unrolls the loops whose schedule says so, and those with a hint. */
export const unroll = <Unrolled extends Routine>(routine: Unrolled, mostHinted = 0): Unrolled =>
  unrollWhere(
    routine,
    (loop, count) => loop.schedule === 'unrolled' || isHinted(loop, count, mostHinted),
  );

export const coldLoops = (body: Stmt[]): Stmt[] =>
  rewriteStatements(body, (stmt) => (stmt.kind === 'for' ? { ...stmt, cold: true } : stmt));
