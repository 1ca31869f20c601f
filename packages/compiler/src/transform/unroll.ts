// For targets that have no unroll hint.
import { int } from '../ir/build';
import { loopShape } from '../ir/loop-shape';
import type { Label, Loop, Routine, Stmt } from '../ir/nodes';
import {
  declaredIn,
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

export function unroll<Unrolled extends Routine>(routine: Unrolled): Unrolled {
  const body = rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'loop' && stmt.rounds ? rounds(stmt) : stmt,
  );
  return { ...routine, body };
}
