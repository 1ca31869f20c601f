// Unrolls loops for targets that have no hint for it.
import { assign, int, isConst, isOp } from '../ir/build';
import { loopShape } from '../ir/loop-shape';
import type { Expr, Label, Loop, Routine, Stmt } from '../ir/nodes';
import {
  assignedIn,
  declaredIn,
  escapes,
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

function rounds(loop: Loop, first = 0): Stmt[] {
  const { body } = loopShape(loop, false);
  return Array.from({ length: loop.rounds! }, (_, round) =>
    rewriteExpressions(duplicate(body), (expr) =>
      expr.kind === 'read' && expr.variable === loop.counter ? int(first + round) : expr,
    ),
  ).flat();
}

/** The rounds of `for (let k = constant; k < constant; k++)`, with the first `k`. */
function countOf(
  start: Stmt | undefined,
  loop: Loop,
): { first: number; count: number } | undefined {
  const { test, step, body } = loopShape(loop, false);
  const { counter } = loop;
  if (start?.kind !== 'declare' || start.variable !== counter || start.value?.kind !== 'const')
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
  if (
    !isCounter(index) ||
    bound.kind !== 'const' ||
    assignedIn(body).has(counter) ||
    escapes(body).size > 0
  )
    return undefined;
  const count = bound.value - start.value.value + (test.op === 'le' ? 1 : 0);
  return count >= 1 ? { first: start.value.value, count } : undefined;
}

function unrollWhere<Unrolled extends Routine>(
  routine: Unrolled,
  wanted: (loop: Loop, count: number, body: Stmt[]) => boolean,
): Unrolled {
  const run = (body: Stmt[]): Stmt[] =>
    body.flatMap((given, i) => {
      const stmt = mapBodies(given, run);
      const counted = stmt.kind === 'loop' && countOf(body[i - 1], stmt);
      if (!counted || !wanted(given as Loop, counted.count, loopShape(stmt, false).body))
        return [stmt];
      const { first, count } = counted;
      return [
        ...rounds({ ...stmt, rounds: count }, first),
        assign(stmt.counter!, int(first + count)),
      ];
    });
  return { ...routine, body: run(routine.body) };
}

const SHORT = { rounds: 16, statements: 4 };
/** How many statements a hint may turn one loop into. */
const MAX_HINTED = 1024;

function isHinted({ unroll }: Loop, count: number, body: Stmt[]): boolean {
  let statements = 1;
  visitStatements(body, () => statements++);
  return (unroll === 'all' || count <= (unroll ?? 0)) && count * statements <= MAX_HINTED;
}

/** Unrolls short inner loops, as GPU compilers do and JavaScript engines do not. */
export const unrollShortLoops = <Unrolled extends Routine>(routine: Unrolled): Unrolled =>
  unrollWhere(routine, (loop, count, body) => {
    if (loop.unroll) return isHinted(loop, count, body);
    const isPlain = ({ kind }: Stmt): boolean =>
      kind === 'declare' || kind === 'store' || kind === 'assign';
    return count <= SHORT.rounds && body.length <= SHORT.statements && body.every(isPlain);
  });

/** Unrolls the loops that the user or an earlier pass has marked. */
export function unroll<Unrolled extends Routine>(routine: Unrolled): Unrolled {
  const body = rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'loop' && stmt.rounds ? rounds(stmt) : stmt,
  );
  return unrollWhere({ ...routine, body }, isHinted);
}
