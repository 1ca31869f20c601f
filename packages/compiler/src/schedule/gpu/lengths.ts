// The arguments that set how often an inner loop goes round. A driver that is told them can unroll it.
import { Algebra } from '../../analysis/algebra';
import { op } from '../../ir/build';
import type { For, Kernel, Stmt, Variable } from '../../ir/nodes';
import { bodiesOf, visit } from '../../ir/walk';
import { hasLoops } from '../threads/accesses';

const MOST_LENGTHS = 3;

export function shortLengthsOf({ body, params }: Kernel): Variable[] {
  const algebra = new Algebra(body, params);
  const lengths = new Set<Variable>();
  const note = ({ from, to }: For): void => {
    const span = algebra.build(algebra.poly(op('sub', [to, from])));
    if (algebra.isUniform(span))
      visit(
        span,
        (expr) => expr.kind === 'read' && expr.type === 'i32' && lengths.add(expr.variable),
      );
  };
  const search = (statements: Stmt[]): void => {
    for (const stmt of statements) {
      if (stmt.kind === 'for' && !hasLoops(stmt.body)) note(stmt);
      if (stmt.kind !== 'function') bodiesOf(stmt).forEach(search);
    }
  };
  search(body);
  return [...lengths].filter((one) => params.includes(one)).slice(0, MOST_LENGTHS);
}
