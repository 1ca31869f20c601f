// How a kernel's threads stand for the iterations of its parallel loops.
import { arithmetic, literal, raw } from '../../ir/formulas';
import type { Expr, For } from '../../ir/nodes';
import { Poly } from '../ranges/polynomial';
import type { Nest } from './nest';

export interface GridAxis {
  loop: For;
  first: Expr;
  step: Expr;
  count: Expr;
  /** For a loop whose bounds depend on an outer counter: those bounds. */
  within?: [low: Expr, high: Expr];
  needs: Poly[];
}

/** In the order x, y, z. Neighbours along x should use neighbouring elements. */
export function axesOf(nest: Nest, grid: For[]): GridAxis[] {
  const exprOf = (poly: Poly): Expr => nest.symbols.exprOf(poly);
  const scoreOf = ({ counter }: For): number =>
    nest.accesses.reduce((score, { index, loops }) => {
      const slope = index?.coefficientOf(nest.ranges.get(counter)!.unknown).constant;
      return (
        score +
        2 ** loops.length *
          (!index || slope === 0 ? 0 : slope === undefined ? -1 : 1 / Math.abs(slope))
      );
    }, 0);
  return grid
    .toReversed()
    .sort((a, b) => scoreOf(b) - scoreOf(a))
    .map((loop) => {
      const range = nest.ranges.get(loop.counter)!;
      const { low, high, needs } = nest.hullOf(Poly.of(range.unknown), grid);
      const step = exprOf(range.step);
      const isRectangular = [range.low, range.high].every(
        (end) => nest.countersOf(end).length === 0,
      );
      const count =
        range.step.constant === 1
          ? exprOf(high.minus(low).plus(1))
          : arithmetic('add', raw('div', exprOf(high.minus(low)), step), literal(1));
      const within: GridAxis['within'] = isRectangular
        ? undefined
        : [exprOf(range.low), exprOf(range.high)];
      return { loop, first: exprOf(low), step, count, within, needs };
    });
}
