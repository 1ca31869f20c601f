import { isConst, isOp, not } from './build';
import type { Assign, Expr, Label, Loop, Stmt } from './nodes';
import { assignedIn, contains, declaredIn, escapes } from './walk';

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

/** The rounds of `for (let k = constant; k < constant; k++)`, with the first `k`. */
export function countOf(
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
