// The host's arrays of arrays. All the rows at one level lie one after the other in a flat array, whose path ends in
// `CELLS`. The operation `cellOf` gives an index into that, and faults unless the row has such a column.
//
//   m[i][j]      =>      m[][][cellOf(i, j, m[][])]
import type { ArrayType } from '@superstep/runtime';
import { isAny, raw } from './formulas';
import { CELLS, columnArray, columnIn, hostArray, member, TABLE, WIDTH, type Column } from './host';
import type { ArrayVariable, Const, Expr, Load, Op, Span } from './nodes';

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

/** The elements of the rows, if this reads the length of one. */
export function measuredBy({ array: { source } }: Load): Expr | undefined {
  const column = source && columnIn(source);
  if (column?.names.at(-1) !== 'length') return undefined;
  return cellsOf({ array: column.array, names: column.names.slice(0, -1) }).source;
}

/** This step of a path leads from an array to the rows that a loop makes for it: see frontend/region/new-rows.ts. */
export const NEW = '[new]';
const MADE = '[made]';

export interface Making {
  type: ArrayType;
  /** The code of what each element starts as. */
  fill?: string;
  isPushed: boolean;
}

/** A store of a length to an element of this step stands for putting a new row there. */
export const madeStep = (making: Making): string => MADE + JSON.stringify(making);

export function makingIn(path: Expr): Making | undefined {
  const step = isAny(path, 'member') ? (path.args[1] as Const).text! : '';
  return step.startsWith(MADE) ? JSON.parse(step.slice(MADE.length)) : undefined;
}

const CLASS = '[class]';

/** A call of this method stands for a guard: the object is an array, and with a `type` one of that very class. */
export const classStep = (type?: ArrayType): string => CLASS + (type ?? '');

export const classIn = (step: string): ArrayType | '' | undefined =>
  step.startsWith(CLASS) ? (step.slice(CLASS.length) as ArrayType | '') : undefined;

/** The places of the stores that stand for a `push` to a new row. */
export const rowPushes = new WeakSet<Span>();
