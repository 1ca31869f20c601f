// Regroups each index in a loop as what stays, plus what moves, plus a constant. An engine then works out the first
// part before the loop, and the second once for all the rows that run in step.
//
//   w[((row * n + c) * 3 + k) + 1]   =>   w[(row * n * 3 + (c * 3 + k)) + 1]
import type { Algebra } from '../../analysis/algebra';
import { Poly, type Term } from '../../analysis/ranges/polynomial';
import { int, op } from '../../ir/build';
import type { Expr, Stmt } from '../../ir/nodes';
import { declaredIn, isLoop, mapBodies, rewriteExpressions } from '../../ir/walk';

function inNest(nest: Stmt, algebra: Algebra): Stmt[] {
  const own = declaredIn([nest]);
  const partsOf = ({ factors }: Term): Expr[] => factors.map((one) => algebra.expressionOf(one));
  const moves = (term: Term): boolean =>
    partsOf(term).some((part) => part.kind === 'read' && own.has(part.variable));
  return rewriteExpressions([nest], (expr) => {
    if (expr.kind !== 'load' || expr.array.space !== 'buffer') return expr;
    const poly = algebra.poly(expr.index);
    const terms = [...poly.terms.values()].filter(({ factors }) => factors.length > 0);
    if (!terms.flatMap(partsOf).every(({ kind }) => kind === 'read')) return expr;
    const [staying, moving] = [false, true].map((wanted) =>
      algebra.build(Poly.from(terms.filter((term) => moves(term) === wanted))),
    );
    return { ...expr, index: op('add', [op('add', [staying, moving]), int(poly.offset)]) };
  });
}

export const separateIndexes = (body: Stmt[], algebra: Algebra): Stmt[] =>
  body.flatMap((stmt) =>
    isLoop(stmt)
      ? inNest(stmt, algebra)
      : mapBodies(stmt, (inner) => separateIndexes(inner, algebra)),
  );
