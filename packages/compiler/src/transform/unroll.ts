// Unrolls loops for targets that have no hint for it.
import { assign, int, isConst, isOp } from '../ir/build';
import { loopShape } from '../ir/loop-shape';
import type { Expr, Label, Loop, Routine, Stmt } from '../ir/nodes';
import {
  declaredIn,
  mapBodies,
  rewriteExpressions,
  rewriteStatements,
  visitStatements,
  type Slot,
} from '../ir/walk';

/** A copy with variables, arrays and labels of its own, so that it can stand beside the original. */
function duplicate(body: Stmt[]): Stmt[] {
  const copies = new Map<Slot | Label, Slot | Label>(
    [...declaredIn(body)].map((slot) => [slot, { ...slot }]),
  );
  visitStatements(
    body,
    (stmt) =>
      (stmt.kind === 'block' || stmt.kind === 'loop') && copies.set(stmt.label, { ...stmt.label }),
  );
  const renamed = <Node extends object>(node: Node): Node =>
    Object.fromEntries(
      Object.entries(node).map(([key, value]) => [key, copies.get(value) ?? value]),
    ) as Node;
  return rewriteStatements(rewriteExpressions(body, renamed), renamed);
}

function rounds(loop: Loop): Stmt[] {
  const { body } = loopShape(loop, false);
  return Array.from({ length: loop.rounds! }, (_, round) =>
    rewriteExpressions(duplicate(body), (expr) =>
      expr.kind === 'read' && expr.variable === loop.counter ? int(round) : expr,
    ),
  ).flat();
}

const MAX_ROUNDS = 16;
const MAX_STATEMENTS = 4;

/** The rounds of `for (let k = 0; k < constant; k++)` around a few plain statements. */
function shortCount(start: Stmt | undefined, loop: Loop): number | undefined {
  const { test, step, body, next } = loopShape(loop);
  const { counter } = loop;
  if (
    start?.kind !== 'declare' ||
    start.variable !== counter ||
    !start.value ||
    !isConst(start.value, 0)
  )
    return undefined;
  const isCounter = (expr: Expr): boolean => expr.kind === 'read' && expr.variable === counter;
  const advances =
    step?.variable === counter &&
    isOp(step.value, 'add') &&
    isCounter(step.value.args[0]) &&
    isConst(step.value.args[1], 1);
  if (!advances || counter.type !== 'i32' || !test || !(isOp(test, 'lt') || isOp(test, 'le')))
    return undefined;
  const [index, bound] = test.args;
  const isPlain = (stmt: Stmt): boolean =>
    stmt.kind === 'declare' ||
    stmt.kind === 'store' ||
    (stmt.kind === 'assign' && stmt.variable !== counter);
  if (
    !isCounter(index) ||
    bound.kind !== 'const' ||
    next ||
    body.length > MAX_STATEMENTS ||
    !body.every(isPlain)
  )
    return undefined;
  const count = bound.value + (test.op === 'le' ? 1 : 0);
  return count >= 1 && count <= MAX_ROUNDS ? count : undefined;
}

/** Unrolls short inner loops, as GPU compilers do and JavaScript engines do not. */
export function unrollShortLoops<Unrolled extends Routine>(routine: Unrolled): Unrolled {
  const run = (body: Stmt[]): Stmt[] =>
    body.flatMap((stmt, i) => {
      const count = stmt.kind === 'loop' && shortCount(body[i - 1], stmt);
      if (!count) return [mapBodies(stmt, run)];
      return [...rounds({ ...stmt, rounds: count }), assign(stmt.counter!, int(count))];
    });
  return { ...routine, body: run(routine.body) };
}

export function unroll<Unrolled extends Routine>(routine: Unrolled): Unrolled {
  const body = rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'loop' && stmt.rounds ? rounds(stmt) : stmt,
  );
  return { ...routine, body };
}
