// A schedule for `wasm` is a second kernel with a grid of its own, which a launch takes if that suits its sizes.
import {
  assign,
  builtin,
  constant,
  declare,
  int,
  op,
  read,
  select,
  variable,
} from '../../ir/build';
import { functionsIn } from '../../ir/functions';
import type { ArrayVariable, Expr, Kernel, Stmt } from '../../ir/nodes';
import type { Sequential } from '../sequential';
import { countOfAll, declaring, positionsAt, sizeOfAll, type Dimension } from '../threads/space';

export interface Schedule {
  /** What it does, to follow "Unless the launch is small, ". */
  description: string;
  /** Its `globalIdx` is a place in the new grid, and its `globalDim` is still the launch's. */
  kernel: Kernel;
  across: Expr;
  down: Expr;
  /** Together they have as many threads as the launch needs. */
  dimensions: Dimension[];
  /** What a launch must test. */
  needs: Expr[];
}

/** Readies one thread's code as a kernel's is: its long sums are split, and the elements that it sums in are held. */
export type Prepare = (thread: Stmt[]) => Stmt[];

/** A schedule, or a sentence on why it is not legal, or nothing if it would not gain. */
export type Attempt = Schedule | string | undefined;

export const named = (arrays: Iterable<ArrayVariable>): string =>
  [...new Set(arrays)].map(({ name }) => `\`${name}\``).join(' and ');

/** A thread for each place in `dimensions`, with the first along x and all the others along y. */
export function onGrid(
  kernel: Kernel,
  thread: Stmt[],
  dimensions: Dimension[],
  needs: Expr[],
  description: string,
): Schedule {
  const [{ index, extent }, ...others] = dimensions;
  const body = [
    ...functionsIn(kernel.body),
    declare(index, builtin('globalIdx', 0)),
    ...declaring(positionsAt(others, builtin('globalIdx', 1))),
    ...thread,
  ];
  return {
    kernel: { ...kernel, body },
    across: extent,
    down: countOfAll(others),
    dimensions,
    needs,
    description,
  };
}

/** It is called as an entry is, with an axis in the place of the box, and gives the threads along that. */
export function gridRoutine({ kernel, across, down, dimensions, needs }: Schedule): Sequential {
  const size = sizeOfAll(dimensions);
  const suits = [
    ...needs,
    op('gt', [size, constant(0, 'f64')]),
    op('lt', [size, constant(2 ** 31, 'f64')]),
  ].reduce((a, b) => op('and', [a, b]));
  const box = ['axis', 'x1', 'y0', 'y1', 'z'].map((edge) => variable(edge, 'i32'));
  const threads = variable('threads', 'i32');
  const isX = op('eq', [read(box[0]), int(0)]);
  return {
    name: kernel.name,
    params: [...kernel.params, ...box],
    results: [threads],
    box,
    exit: { name: 'done' },
    body: [assign(threads, select(isX, select(suits, across, int(0)), down))],
  };
}
