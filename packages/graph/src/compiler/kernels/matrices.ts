// Products of matrices that are large enough for a CPU's lane to keep several sums.
import { ir } from '@superstep/compiler';
import type { Contraction } from '../lower/prims';
import { matrixLoads } from '../lower/products';
import { atCell } from './position';
import type { Generated, TaskBuilder } from './task';

const { add, and, lt, mul } = ir;

/** A CPU's lane keeps this many rows, so that it loads each element of b once for all of them. */
export const CPU_ROWS = 4;

function operands(kernel: TaskBuilder, product: Contraction): ReturnType<typeof matrixLoads> {
  const [a, b] = product.args.map(({ prim }) => kernel.view(prim));
  return matrixLoads(a, b, product, product.matrices!.isFlipped);
}

/** Stores a sum, if its row and column are inside the result. */
function store(
  kernel: TaskBuilder,
  { rows, columns }: Contraction,
  [row, column]: ir.Expr[],
  sum: ir.Expr,
): void {
  const total = kernel.value('total', sum, 'f32');
  kernel.if(and(lt(row, rows), lt(column, columns)), () =>
    kernel.storeResult(atCell(kernel, { row, column, width: columns }, rows), total),
  );
}

const unrolled = (name: string, to: number): ir.Range => ({ name, to, unroll: true });

export function productOnCpu(kernel: TaskBuilder, product: Contraction): Generated {
  const { rows, columns, length } = product;
  const [a, b] = operands(kernel, product);
  const column = kernel.value('column', ir.globalIdx.x);
  const top = kernel.value('top', mul(ir.globalIdx.y, CPU_ROWS), 'i32');
  const sums = kernel.privateArray('sums', [CPU_ROWS], 0);
  kernel.for({ name: 'k', to: length }, (k) => {
    const right = kernel.value('right', b(k, column), 'f32');
    kernel.for(unrolled('r', CPU_ROWS), (r) => {
      const row = rows % CPU_ROWS > 0 ? ir.min(add(top, r), rows - 1) : add(top, r);
      sums.store([r], add(sums.load(r), mul(a(row, k), right)));
    });
  });
  kernel.for(unrolled('r', CPU_ROWS), (r) =>
    store(kernel, product, [kernel.value('row', add(top, r), 'i32'), column], sums.load(r)),
  );
  return kernel.generated('multiply', [columns, Math.ceil(rows / CPU_ROWS), 1]);
}
