// The indexes of a generated kernel.
import { ir } from '@superstep/compiler';
import type { Size3 } from 'superstep/internal';
import { countOf, type Shape } from '../../tensors';

/** Narrower rows would leave lanes idle. */
export const LEAST_WIDTH = 8;

function part(index: ir.Operand, divisor: number, size: number, total: number): ir.Operand {
  if (size === 1) return 0;
  const quotient = divisor > 1 ? ir.floorDiv(index, divisor) : index;
  return divisor * size < total ? ir.rem(quotient, size) : quotient;
}

/** An element of a matrix that has `width` columns. */
export interface Cell {
  row: ir.Operand;
  column: ir.Operand;
  width: number;
}

/** Which of `count` elements a thread is at. Knowing its row and column spares divisions, and lets lanes load vectors. */
export class Position {
  constructor(
    readonly flat: ir.Expr,
    private readonly count: number,
    readonly cell: Cell,
  ) {}

  /** Along an axis of this size, after which come `divisor` elements. */
  coordinate(divisor: number, size: number): ir.Operand {
    const { row, column, width } = this.cell;
    if (divisor % width === 0) return part(row, divisor / width, size, this.count / width);
    return width % (divisor * size) === 0
      ? part(column, divisor, size, width)
      : part(this.flat, divisor, size, this.count);
  }

  /** The index into a tensor that is broadcast to `whole`. */
  within(shape: Shape, whole: Shape): ir.Operand {
    if (countOf(shape) === countOf(whole)) return this.flat;
    const [first = 0, ...rest] = runsOf(shape, whole).map(({ divisor, size, stride }) =>
      stride > 1 ? ir.mul(this.coordinate(divisor, size), stride) : this.coordinate(divisor, size),
    );
    return ir.add(first, ...rest);
  }
}

/** The position of a row and a column. */
export function atCell(kernel: ir.KernelBuilder, cell: Cell, rows: number): Position {
  const { row, column, width } = cell;
  const flat = kernel.value('i', ir.add(ir.mul(row, width), column), 'i32');
  return new Position(flat, rows * width, cell);
}

/** The position of a flat index. */
export function atIndex(
  kernel: ir.KernelBuilder,
  index: ir.Expr,
  rows: number,
  width: number,
): Position {
  const flat = kernel.value('i', index);
  const [row, column] =
    rows === 1
      ? [0, flat]
      : width === 1
        ? [flat, 0]
        : [
            kernel.value('row', ir.floorDiv(flat, width), 'i32'),
            kernel.value('column', ir.rem(flat, width)),
          ];
  return new Position(flat, rows * width, { row, column, width });
}

/** For a kernel with a thread for each element: the thread's position, and the grid. */
export function elementGrid(
  kernel: ir.KernelBuilder,
  rows: number,
  width: number,
): [Position, threads: Size3] {
  if (width < LEAST_WIDTH || rows === 1)
    return [atIndex(kernel, ir.globalIdx.x, rows, width), [rows * width, 1, 1]];
  const [row, column] = [
    kernel.value('row', ir.globalIdx.y),
    kernel.value('column', ir.globalIdx.x),
  ];
  return [atCell(kernel, { row, column, width }, rows), [width, rows, 1]];
}

/** The stretches of axes that a broadcast leaves as they are, from the last. */
export function runsOf(
  shape: Shape,
  whole: Shape,
): { divisor: number; size: number; stride: number }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (let back = 1, divisor = 1, stride = 1; back <= shape.length; back++) {
    const [size, last] = [shape.at(-back)!, runs.at(-1)];
    if (last && last.divisor * last.size === divisor) last.size *= size;
    else if (size > 1) runs.push({ divisor, size, stride });
    divisor *= whole.at(-back)!;
    stride *= size;
  }
  return runs;
}
