// Kernels in which a thread, or a block of them, folds a series of terms into each element.
import { ir } from '@superstep/compiler';
import type { Flavour } from '../../format/plan';
import { countOf } from '../../tensors';
import type { Contraction, Reduction } from '../lower/prims';
import { atIndex, elementGrid, LEAST_WIDTH, Position, type Cell } from './position';
import type { Generated, TaskBuilder } from './task';

const { add, floorDiv, lt, mul, rem } = ir;

const LANES = 8;
/** Their threads must have 32-bit indexes. */
const MOST_BLOCKS = 2 ** 22;

interface Series {
  fold: Reduction['fold'];
  rows: number;
  columns: number;
  length: number;
  /** Passes a result's term number `k` to `take`, if it has one. */
  term(result: Cell, k: ir.Expr, take: (value: ir.Expr) => void): void;
}

function ofReduction(
  kernel: TaskBuilder,
  { fold, shape, args: [arg], length, inner, parts }: Reduction,
): Series {
  const partLength = parts > 1 ? 256 * Math.ceil(length / parts / 256) : length;
  const term: Series['term'] = ({ row, column }, k, take) => {
    const outer = parts > 1 ? kernel.value('outer', floorDiv(row, parts), 'i32') : row;
    const j = parts > 1 ? kernel.value('j', add(mul(rem(row, parts), partLength), k), 'i32') : k;
    const line = kernel.value('line', add(mul(outer, length), j), 'i32');
    const at = new Position(
      kernel.value('at', add(mul(line, inner), column), 'i32'),
      countOf(arg.shape),
      inner > 1 ? { row: line, column, width: inner } : { row: outer, column: j, width: length },
    );
    kernel.if(parts * partLength === length || lt(j, length), () =>
      take(kernel.compute(kernel.task.before, arg.prim, at)),
    );
  };
  return { fold, rows: countOf(shape) / inner, columns: inner, length: partLength, term };
}

function ofContraction(kernel: TaskBuilder, contraction: Contraction): Series {
  const [a, b] = contraction.args.map(({ prim }) => kernel.view(prim));
  return {
    ...contraction,
    fold: 'sum',
    term: (result, k, take) => take(contraction.term(a, b, { ...result, k }, kernel)),
  };
}

/** How many threads share one result. On a GPU the schedules see to that. */
function threadsPerResult({ rows, columns, length }: Series, flavour: Flavour): number {
  const isNarrow = length >= 64 && columns < LEAST_WIDTH && rows * columns <= MOST_BLOCKS;
  return flavour === 'cpu' && isNarrow ? LANES : 1;
}

export function foldKernel(
  kernel: TaskBuilder,
  anchor: Reduction | Contraction,
  flavour: Flavour,
): Generated {
  const series =
    anchor.kind === 'reduce' ? ofReduction(kernel, anchor) : ofContraction(kernel, anchor);
  const { fold, rows, columns, length, term } = series;
  const size = threadsPerResult(series, flavour);
  if (size === 1) {
    const [at, threads] = elementGrid(kernel, rows, columns);
    kernel.storeResult(
      at,
      kernel.reduce(fold, { name: 'k', to: length }, (k, take) => term(at.cell, k, take)),
    );
    return kernel.generated(anchor.kind, threads);
  }

  const at = atIndex(kernel, ir.blockIdx.x, rows, columns);
  const own = kernel.value('own', ir.threadIdx.x);
  const totals = kernel.sharedArray('totals', 'f32', [size]);
  const share = kernel.reduce(fold, { name: 'first', to: length, step: size }, (first, take) => {
    const k = kernel.value('k', add(first, own));
    kernel.if(length % size === 0 || lt(k, length), () => term(at.cell, k, take));
  });
  totals.store([own], share);
  kernel.barrier();
  const { combine } = ir.REDUCTIONS[fold];
  const step = kernel.variable('step', size / 2);
  kernel.loop((leave) => {
    kernel.if(ir.apply('le', step.value, 0), leave);
    kernel.if(lt(own, step.value), () =>
      totals.store([own], combine(totals.load(own), totals.load(add(own, step.value)))),
    );
    kernel.barrier();
    step.set(ir.apply('sar', step.value, 1));
  });
  kernel.if(ir.eq(own, 0), () =>
    kernel.storeResult(at, kernel.value('result', totals.load(0), 'f32')),
  );
  return kernel.generated(anchor.kind, [rows * columns * size, 1, 1], [size, 1, 1]);
}
