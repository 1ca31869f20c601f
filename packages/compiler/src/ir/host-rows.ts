// The host's arrays of arrays. All the rows at one level lie one after the other in a flat array, whose path ends in
// `CELLS`. The operation `cellOf` gives an index into that, and faults unless the row has such a column.
//
//   m[i][j]      =>      m[][][cellOf(i, j, m[][])]
import { isAny, raw } from './formulas';
import { CELLS, columnArray, columnIn, hostArray, member, TABLE, WIDTH, type Column } from './host';
import type { ArrayVariable, Const, Expr, Op } from './nodes';

/** The elements of the rows that a column holds. */
export const cellsOf = ({ array, names }: Column): ArrayVariable =>
  columnArray({ array, names: [...names, CELLS] });

/** The column of the rows, if this is the path of their elements. */
export const rowsIn = (path: Expr): Column | undefined =>
  isAny(path, 'member') && (path.args[1] as Const).text === CELLS
    ? columnIn(path.args[0])
    : undefined;

export const isCells = ({ source }: ArrayVariable): boolean => !!source && !!rowsIn(source);

export const cellOf = (row: Expr, column: Expr, rows: Column): Expr =>
  raw('cellOf', row, column, cellsOf(rows).source!);

/** The distance from one row to the next. The original loops run if the rows are too uneven to have one. */
export const widthOf = ({ args }: Op): Expr => member(args[2], WIDTH);

/** The length of each row, and then the start of each. */
export const tableOf = ({ args }: Op): ArrayVariable => hostArray(member(args[2], TABLE));

/** From the outermost. */
export const subscriptsOf = (index: Expr): Expr[] =>
  isAny(index, 'cellOf') ? [...subscriptsOf(index.args[0]), index.args[1]] : [index];
