// How deep a routine's branches may nest once a driver has inlined its calls. Mesa also puts whatever
// follows a jump in an `else`, so each statement that can be left adds a level to those after it.
import { isOp } from '../ir/build';
import type { Expr, Label, Routine, Stmt } from '../ir/nodes';
import { bodiesOf, expressionsOf, isLabelled, operands } from '../ir/walk';
import { getOrInsert } from '../maps';

const known = new WeakMap<Routine, number>();

const deepest = <Item>(items: Item[], depthOf: (item: Item) => number): number =>
  items.reduce((most, item) => Math.max(most, depthOf(item)), 0);

function ofExpression(expr: Expr): number {
  const inner = deepest(operands(expr), ofExpression);
  if (expr.kind === 'call') return Math.max(inner, nestingOf(expr.routine));
  const branches = inner > 0 || operands(expr).some(({ kind }) => kind === 'load');
  const skips = isOp(expr, 'select') || isOp(expr, 'and') || isOp(expr, 'or');
  return inner + Number(skips && branches);
}

export function nestingOf(routine: Routine): number {
  const functions = new Map<Label, number>();

  /** Adds the labels that the body jumps to, outside itself, to `leaving`. */
  function ofBody(body: Stmt[], leaving: Set<Label>): number {
    let [exits, most] = [0, 0];
    for (const stmt of body) {
      const left = new Set<Label>(stmt.kind === 'jump' ? [stmt.label] : []);
      // A loop is counted by the jump that ends it.
      const own = stmt.kind === 'loop' || stmt.kind === 'function' ? 0 : 1;
      let depth = deepest(bodiesOf(stmt), (inner) => own + ofBody(inner, left));
      if (isLabelled(stmt)) left.delete(stmt.label);
      if (stmt.kind === 'function') functions.set(stmt.label, depth);
      if (stmt.kind === 'invoke') depth = functions.get(stmt.callee)!;
      most = Math.max(most, exits + Math.max(depth, deepest(expressionsOf(stmt), ofExpression)));
      if (left.size > 0) exits++;
      for (const label of left) leaving.add(label);
    }
    return most;
  }

  return getOrInsert(known, routine, () => ofBody(routine.body, new Set()));
}
