import { not } from '../ir/build';
import type { Assign, Expr, Label, Loop, Stmt } from '../ir/nodes';
import { contains, declaredIn } from '../ir/walk';

/** A loop read as `for (; test; step) body`. */
export interface LoopShape {
  test?: Expr;
  step?: Assign;
  body: Stmt[];
  /** A jump to this label is a `continue`. */
  next?: Label;
}

export function loopShape(loop: Loop, mayContinue = true): LoopShape {
  const body = [...loop.body];
  const [first] = body;
  const leaves =
    first?.kind === 'if' &&
    first.otherwise.length === 0 &&
    first.then.length === 1 &&
    first.then[0];
  const test =
    leaves && leaves.kind === 'jump' && leaves.label === loop.label ? not(first.test) : undefined;
  if (test) body.shift();

  const last = body.at(-1);
  const local = declaredIn(body);
  const isLocal = (expr: Expr): boolean =>
    (expr.kind === 'read' && local.has(expr.variable)) ||
    (expr.kind === 'load' && local.has(expr.array));
  const steps =
    last?.kind === 'assign' && !local.has(last.variable) && !contains(last.value, isLocal);
  const step =
    steps && (last.variable === loop.counter || body.at(-2)?.kind === 'block') ? last : undefined;
  if (step) body.pop();

  const rest = body.at(-1);
  if (rest?.kind !== 'block' || !mayContinue) return { test, step, body };
  return { test, step, body: [...body.slice(0, -1), ...rest.body], next: rest.label };
}
