// Products of matrices that are large enough for a thread to keep several sums.
import { ir } from '@superstep/compiler';
import type { Size3 } from 'superstep/internal';
import type { Contraction } from '../lower/prims';
import { matrixLoads } from '../lower/products';
import { atCell } from './position';
import type { Generated, TaskBuilder } from './task';

const { add, and, lt, mul, select } = ir;

const SIDE = 16;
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

/** A block goes through tiles in shared memory. A small product gets small tiles, so that there are enough to fill the device. */
export function productOnGpu(kernel: TaskBuilder, product: Contraction): Generated {
  const { rows, columns, length, matrices } = product;
  const [a, b] = operands(kernel, product);
  const share = rows * columns >= 2 ** 19 ? 4 : rows * columns >= 2 ** 17 ? 2 : 1;
  const tile = SIDE * share;
  const [x, y] = [kernel.value('x', ir.threadIdx.x), kernel.value('y', ir.threadIdx.y)];
  const top = kernel.value('top', mul(ir.blockIdx.y, tile), 'i32');
  const left = kernel.value('left', mul(ir.blockIdx.x, tile), 'i32');
  // A thread's rows and columns are SIDE apart, so a tile's axes are the depth, the thread and its share.
  const [heldA, heldB] = Object.entries({ heldA: tile + 1, heldB: tile }).map(([name, pitch]) =>
    kernel.sharedArray(name, 'f32', [SIDE, pitch]).reshape([SIDE, SIDE, share], [pitch, 1, SIDE]),
  );
  const rowOf = (thread: ir.Expr, r: ir.Expr): ir.Expr =>
    kernel.value('row', add(top, thread, mul(r, SIDE)), 'i32');
  const columnOf = (c: ir.Expr): ir.Expr =>
    kernel.value('column', add(left, x, mul(c, SIDE)), 'i32');
  const sums = kernel.privateArray('sums', [share, share], 0);
  const eachSum = (body: (r: ir.Expr, c: ir.Expr) => void): void =>
    kernel.for(unrolled('r', share), (r) => kernel.for(unrolled('c', share), (c) => body(r, c)));
  // Consecutive threads read consecutive elements.
  const [along, deep] = matrices!.isFlipped ? [x, y] : [y, x];

  kernel.for({ name: 'first', to: length, step: SIDE }, (first) => {
    kernel.for(unrolled('r', share), (r) => {
      const [row, column] = [rowOf(along, r), columnOf(r)];
      const [ka, kb] = [add(first, deep), add(first, y)];
      heldA.store([deep, along, r], select(and(lt(row, rows), lt(ka, length)), a(row, ka), 0));
      heldB.store([y, x, r], select(and(lt(column, columns), lt(kb, length)), b(kb, column), 0));
    });
    kernel.barrier();
    kernel.for(unrolled('k', SIDE), (k) =>
      eachSum((r, c) =>
        sums.store([r, c], add(sums.load(r, c), mul(heldA.load(k, y, r), heldB.load(k, x, c)))),
      ),
    );
    kernel.barrier();
  });
  eachSum((r, c) => store(kernel, product, [rowOf(y, r), columnOf(c)], sums.load(r, c)));
  const threads: Size3 = [SIDE * Math.ceil(columns / tile), SIDE * Math.ceil(rows / tile), 1];
  return kernel.generated('multiply', threads, [SIDE, SIDE, 1]);
}
