// How much of a kernel's time would go to doubles, if they were as quick as singles.
import type { Expr, Kernel, Label, Stmt } from '../ir/nodes';
import { bodiesOf, expressionsOf, isLoop, visit } from '../ir/walk';
import { isCostly } from './cost';

/** A guess at the rounds of any loop, and at the additions that a division or a function is worth. */
const [ROUNDS, COSTLY] = [32, 10];

const MOVES = new Set(['select', 'floatBits', 'bitsFloat']);

const computesInDoubles = (expr: Expr): boolean =>
  expr.kind === 'op' &&
  !MOVES.has(expr.op) &&
  [expr, ...expr.args].some(({ type }) => type === 'f64');

interface Work {
  all: number;
  doubles: number;
}

/** From 0 to 1, and 0 only if it does no more than move them. */
export function shareOfDoubles({ body }: Kernel): number {
  const functions = new Map<Label, Work>();
  function workOf(statements: Stmt[]): Work {
    const work = { all: 0, doubles: 0 };
    const add = ({ all, doubles }: Work, times: number): void => {
      work.all += times * all;
      work.doubles += times * doubles;
    };
    const count = (expr: Expr): void => {
      if (expr.kind === 'op' || expr.kind === 'load')
        add({ all: 1, doubles: Number(computesInDoubles(expr)) }, isCostly(expr) ? COSTLY : 1);
    };
    for (const stmt of statements) {
      for (const expr of expressionsOf(stmt)) visit(expr, count);
      if (stmt.kind === 'function') functions.set(stmt.label, workOf(stmt.body));
      else if (stmt.kind === 'invoke') add(functions.get(stmt.callee)!, 1);
      else for (const inner of bodiesOf(stmt)) add(workOf(inner), isLoop(stmt) ? ROUNDS : 1);
    }
    return work;
  }
  const { all, doubles } = workOf(body);
  return doubles && Number((doubles / all).toPrecision(2));
}
