// Short branches as selects.
import { assign, declare, read, select, variable } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import type { Expr, Stmt, Variable } from '../../ir/nodes';
import {
  assignedIn,
  contains,
  isLazy,
  mapBodies,
  rewriteExpressions,
  rewriteStatements,
} from '../../ir/walk';
import { accessesIn } from '../threads/accesses';

/** What a variable holds after statements that only choose its value. */
function valueAfter(body: Stmt[], target: Variable): Expr | undefined {
  const [stmt] = body;
  if (body.length !== 1) return stmt ? undefined : read(target);
  if (stmt.kind === 'assign') return stmt.variable === target ? stmt.value : undefined;
  if (stmt.kind !== 'if') return undefined;
  const [yes, no] = [stmt.then, stmt.otherwise].map((arm) => valueAfter(arm, target));
  return yes && no && select(stmt.test, yes, no);
}

/**
 * Gives each value of a clamped index a name, which an analysis can look through.
 *
 *   var x = i                     let x = i
 *   if lt(x, 0) { x = 0 }   =>    let x#2 = select(lt(x, 0), 0, x)
 */
export function clampsAsValues(body: Stmt[]): Stmt[] {
  const declared = new Set<Variable>();
  let rest = body;
  const done: Stmt[] = [];
  while (rest.length > 0) {
    const [stmt, ...later] = rest;
    const [target] = stmt.kind === 'if' ? assignedIn([stmt]) : [];
    const value = declared.has(target) && target.type === 'i32' && valueAfter([stmt], target);
    if (stmt.kind === 'declare' && stmt.value) declared.add(stmt.variable);
    if (!value) {
      done.push(mapBodies(stmt, clampsAsValues));
      rest = later;
      continue;
    }
    const next = { ...target };
    rest = [declare(next, value), ...renamed(later, target, next)];
  }
  return done;
}

const renamed = (body: Stmt[], old: Variable, next: Variable): Stmt[] =>
  rewriteStatements(
    rewriteExpressions(body, (expr) =>
      expr.kind === 'read' && expr.variable === old ? read(next, expr.at) : expr,
    ),
    (stmt) =>
      stmt.kind === 'assign' && stmt.variable === old ? { ...stmt, variable: next } : stmt,
  );

/**
 * Whether any of a vector's lanes takes a branch is hard to predict, and a blend costs less than a wrong guess.
 *
 *   if gt(a[k], best) { best = a[k] }   =>   let value = a[k]
 *                                            best = select(gt(a[k], best), value, best)
 */
export const branchesAsBlends = (body: Stmt[]): Stmt[] =>
  rewriteStatements(body, (stmt) => {
    if (stmt.kind !== 'if' || stmt.otherwise.length > 0) return stmt;
    const tested = accessesIn([{ ...stmt, then: [] }]).filter(({ always }) => always);
    const isSafe = (value: Expr): boolean =>
      !contains(value, isLazy) || tested.some(({ node }) => sameExpression(node as Expr, value));
    const sets = stmt.then.flatMap((one) =>
      one.kind === 'assign' && isSafe(one.value) ? one : [],
    );
    if (sets.length < stmt.then.length) return stmt;
    const taken = variable('taken', 'bool');
    return [
      declare(taken, stmt.test),
      ...sets.flatMap(({ variable: target, value }) => {
        const held = variable('value', target.type);
        return [
          declare(held, value),
          assign(target, select(read(taken), read(held), read(target))),
        ];
      }),
    ];
  });
