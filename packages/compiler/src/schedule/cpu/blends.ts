// Short branches as selects.
import { assign, declare, read, select, variable } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import type { Expr, Stmt } from '../../ir/nodes';
import { contains, isLazy, rewriteStatements } from '../../ir/walk';
import { accessesIn } from '../threads/accesses';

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
