// The host's code for arrays of arrays.
import type { Hull, Nest } from '../analysis/dependence/nest';
import type { Poly } from '../analysis/ranges/polynomial';
import { isAny } from '../ir/formulas';
import { keyOf, TABLE, WIDTH } from '../ir/host';
import { isCells, measuredBy, rowsIn } from '../ir/host-rows';
import type { Const, Expr, For, Op } from '../ir/nodes';
import { printExpression } from '../output/expressions';
import { javaScriptOf } from '../output/values';

type Print = (expr: Expr) => string;

/** Undefined unless the expression is about rows. */
export function printRows(expr: Expr, js: Print): string | undefined {
  if (isAny(expr, 'cellOf')) {
    const [row, column, cells] = expr.args.map(js);
    return `${cells}.indexOf(${row}, ${column})`;
  }
  if (isAny(expr, 'newRows')) {
    const operands = [...expr.args.slice(0, -1).map(js), (expr.args.at(-1) as Const).text];
    return `host.newRows(${javaScriptOf(printExpression(expr.args[0]))}, ${operands.join(', ')})`;
  }
  if (!isAny(expr, 'member')) return undefined;
  const [owner, step] = [expr.args[0], (expr.args[1] as Const).text];
  if (step === WIDTH) return `${js(owner)}.width()`;
  if (step === TABLE) return `${js(owner)}.table`;
  const rows = rowsIn(expr);
  return (
    rows &&
    `host.rows(${js(rows.array)}, ${javaScriptOf(rows.names)}, ${javaScriptOf(printExpression(rows.array))})`
  );
}

/** A guess at the last column of a store whose column is irregular: one for each round of the innermost loop. */
function lastRound(nest: Nest, loops: For[], js: Print): string | undefined {
  const { counter, to } = loops.at(-1)!;
  const range = nest.ranges.get(counter);
  if (range) return js(nest.symbols.exprOf(nest.hullOf(range.high, loops).high));
  const [bound] = to.kind === 'read' ? nest.valuesOf(to.variable) : [];
  const cells = bound?.kind === 'load' && measuredBy(bound);
  return cells ? `${js(cells)}.longest - 1` : undefined;
}

export interface RowTests {
  lines: string[];
  /** For the plan. */
  guards: string[];
  needs: Poly[];
}

/** What the host does before a launch: it makes room in the rows that stores may lengthen, and tests what the kernel does not. */
export function rowTests(nest: Nest, js: Print): RowTests {
  const { covers, uses } = nest.cells;
  const endsOf = ({ low, high }: Hull): Expr[] =>
    [low, high].map((end) => nest.symbols.exprOf(end));
  const stored = nest.accesses
    .filter(({ node }) => node.kind === 'store' && isCells(node.array))
    .map(({ node }) => keyOf(node.index));
  const rooms = uses.flatMap(({ cell, column, loops, sure }) => {
    if (!stored.includes(keyOf(cell))) return [];
    const last = column ? js(endsOf(nest.hullOf(column, loops))[1]) : lastRound(nest, loops, js);
    return last ? `host.room(${js(cell.args[2])}, ${last}, ${sure && !!column});` : [];
  });
  const tests = covers.map(({ cell, rows, columns }) => {
    const ends = [rows, columns].flatMap(endsOf);
    const [firstRow, lastRow, first, last] = ends.map((end) => printExpression(end));
    const name = printExpression((cell.args[2] as Op).args[0]);
    const which = isAny(cell.args[0], 'cellOf')
      ? `each ${name} in use`
      : `${name}, from row ${firstRow} to ${lastRow},`;
    return {
      line: `${js(cell.args[2])}.cover(${ends.map(js).join(', ')});`,
      guard: `${which} has the elements ${first} to ${last}`,
    };
  });
  return {
    lines: [...rooms, ...tests.map(({ line }) => line)],
    guards: tests.map(({ guard }) => guard),
    needs: covers.flatMap(({ rows, columns }) => [...rows.needs, ...columns.needs]),
  };
}
