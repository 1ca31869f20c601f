// A loop that is not parallel as it is written, said again with loops that are.
import type { Guard } from '../../analysis/dependence/index';
import type { Nest } from '../../analysis/dependence/nest';
import { read } from '../../ir/build';
import { counterAfter, literal, local, tripCount } from '../../ir/formulas';
import { replacedIn } from '../../ir/host';
import type { Expr, For, Stmt, Variable } from '../../ir/nodes';
import { partsIn, statementsIn } from '../../ir/uses';
import { isLoop, rewriteStatements, type Slot } from '../../ir/walk';

export interface Restatement {
  /** For the plan. */
  how: string;
  body: Stmt[];
  /** The loops in it that must become kernels, each with what is read after it. The host runs the rest. */
  parallel: Map<For, ReadonlySet<Slot>>;
  /** What holds it to be the same as the loop, if anything must. */
  assumes?: { nest: Nest; guards: Guard[] };
}

/** The same rounds, or those from `from` up to `to`, with their number for a counter. */
export function numbered(
  loop: For,
  bodyFor: (round: Expr) => Stmt[],
  [from, to] = [literal(0), tripCount(loop)],
): For {
  const counter = local(loop.counter.name);
  const own = (variable: Variable): Expr | undefined =>
    variable === loop.counter ? counterAfter(loop, read(counter)) : undefined;
  const body = replacedIn(bodyFor(read(counter)), own);
  return { ...loop, counter, from, test: 'lt', to, step: literal(1), body };
}

/** A copy whose loops the plan does not take for those of the source. */
export const unlisted = (body: Stmt[]): Stmt[] =>
  rewriteStatements(body, (stmt) => (isLoop(stmt) ? { ...stmt, at: { ...stmt.at! } } : stmt));

/** Whether the host can run it. It has no private arrays, and no functions. */
export const suitsHost = (body: Stmt[]): boolean =>
  [...statementsIn(body), ...partsIn(body)].every(
    (one) => one.kind !== 'call' && !('array' in one && !one.array.source),
  );
