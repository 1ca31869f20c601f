// Loads that several rounds of a thread will make, fetched into registers together before the first.
import type { Algebra } from '../../analysis/algebra';
import { constant, lengthOf, load, op, select, store } from '../../ir/build';
import {
  isInteger,
  type ArrayVariable,
  type Expr,
  type Load,
  type Stmt,
  type Variable,
} from '../../ir/nodes';
import { rewrite } from '../../ir/walk';
import { accessesIn } from '../threads/accesses';
import { arrayOf } from './form';

export interface Preload {
  node: Load;
  held: ArrayVariable;
}

/** A body's distinct loads of what nothing changes, outside its loops. Their indexes come from no memory. */
export function plainLoadsIn(body: Stmt[], algebra: Algebra, onlySure = false): Load[] {
  const loads = accessesIn(body).flatMap(({ node, loops, always }) =>
    node.kind === 'load' &&
    (always || !onlySure) &&
    loops.length === 0 &&
    !node.guarded &&
    algebra.isStable(node) &&
    !algebra.readsMemory(node.index) &&
    algebra.expand(node)
      ? [node]
      : [],
  );
  return loads.filter((node, i) => loads.findIndex((one) => isSameLoad(algebra, one, node)) === i);
}

/** Those that it always makes. */
export const sureLoadsIn = (body: Stmt[], algebra: Algebra): Load[] =>
  plainLoadsIn(body, algebra, true);

export const isSameLoad = (algebra: Algebra, a: Expr | Stmt, b: Load): boolean =>
  a.kind === 'load' && a.array === b.array && algebra.isSame(a.index, b.index);

export const preloadOf = (node: Load, rounds: number): Preload => ({
  node,
  held: arrayOf(`${node.array.name}_held`, 'private', node.type, rounds),
});

/** Fills one round's registers, if the thread has that round. `given` says where the round is. */
export const fetching = (
  algebra: Algebra,
  preloads: Preload[],
  round: Expr,
  exists: Expr,
  given: Map<Variable, Expr>,
): Stmt[] =>
  preloads.map(({ node, held }) =>
    store(held, round, select(exists, algebra.expand(node, given)!, constant(0, node.type))),
  );

export const fromRegisters = (
  algebra: Algebra,
  preloads: Preload[],
  round: Expr,
  expr: Expr,
): Expr | undefined => {
  const found = preloads.find(({ node }) => isSameLoad(algebra, expr, node));
  return found && load(found.held, round);
};

/** It may run where the thread would not have got to it. */
export const harmless = (value: Expr): Expr =>
  rewrite(value, (expr) => {
    if (expr.kind === 'op' && isInteger(expr.type))
      return { ...expr, plain: false, natural: undefined };
    if (expr.kind !== 'load') return expr;
    const inside = op('within', [expr.index, lengthOf(expr.array.owner ?? expr.array)]);
    return select(inside, expr, constant(0, expr.type));
  });
