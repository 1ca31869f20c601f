// What a schedule for a GPU gives, and the pieces that all of them are built from.
import { SCHEDULE_THREADS, type Layout } from '@superstep/runtime';
import type { Algebra } from '../../analysis/algebra';
import {
  block,
  builtin,
  constant,
  countedLoop,
  int,
  op,
  plain,
  read,
  variable,
} from '../../ir/build';
import { duplicate, functionsIn } from '../../ir/functions';
import type { ArrayVariable, Expr, Kernel, Parameter, Stmt, Type, Variable } from '../../ir/nodes';
import { jumpsTo, rewriteStatements } from '../../ir/walk';
import type { Space } from '../threads/space';
import type { Step } from './steps';

/** One thread of a kernel, as every schedule starts from it. */
export interface Subject extends Space {
  kernel: Kernel;
  algebra: Algebra;
}

/** A kernel in whole blocks that does what the threads of another do. */
export interface Form {
  steps: Step[];
  /** Its parameters are the original's, and then those that its layout fills in. */
  kernel: Kernel;
  layout: Layout;
  /** Doubles that the launch computes, and that the layout turns into blocks. */
  sizes: Expr[];
  needs: Expr[];
  /** The buffers that must start on a multiple of four elements. */
  aligned?: ArrayVariable[];
  /** Where this holds, a thread's sums of singles may be parts of a long one. */
  isLong?: Expr;
  /** A device that does doubles in software gains nothing from it. */
  needsHardware?: boolean;
}

/** A schedule that does not apply gives nothing. One that would pay, but is not legal, says why. */
export type Outcome = Form[] | string;

export const THREAD = builtin('threadIdx', 0);

export const sum = (...terms: Expr[]): Expr => terms.reduce((a, b) => plain('add', a, b));
export const times = (a: Expr, by: Expr | number): Expr =>
  plain('mul', a, typeof by === 'number' ? int(by) : by);
export const all = (...tests: Expr[]): Expr =>
  tests.reduce((a, b) => op('and', [a, b]), constant(1, 'bool'));
export const double = (value: number): Expr => constant(value, 'f64');

/** The quotient and the remainder of what is not negative, by a power of two. */
export const splitBy = (value: Expr, power: number): [Expr, Expr] => [
  op('shr', [value, int(Math.log2(power))]),
  op('bitAnd', [value, int(power - 1)]),
];

/** A loop for the driver to unroll. A target that has no hint prints the rounds only if it is `printed`. */
export function unrolled(
  name: string,
  count: Expr | number,
  body: (round: Expr) => Stmt[],
  printed = false,
): Stmt[] {
  if (count === 1) return body(int(0));
  const counter = variable(name, 'i32');
  const to = typeof count === 'number' ? int(count) : count;
  const [loop] = countedLoop(counter, [int(0), to, int(1)], body(read(counter)));
  return [{ ...loop, unroll: 'all', cold: !printed }];
}

export const arrayOf = (
  name: string,
  space: 'private' | 'shared',
  element: Type,
  length: number,
): ArrayVariable => ({ kind: 'array', name, space, element, length: int(length) });

export const allocate = (array: ArrayVariable): Stmt => ({
  kind: 'allocate',
  array,
  zeroed: false,
});

export const BARRIER: Stmt = { kind: 'barrier' };

/** The buffer through which one layer of blocks hands its parts to the next. */
export const scratchOf = (element: Type): ArrayVariable => ({
  kind: 'array',
  name: 'scratch',
  space: 'buffer',
  element,
});

/** A copy of a thread's statements in which a return ends only them. */
export function asBlock({ exit }: Kernel, body: Stmt[]): Stmt[] {
  if (!jumpsTo(body, exit)) return duplicate(body);
  const label = { name: 'thread' };
  const own = rewriteStatements(body, (stmt) =>
    stmt.kind === 'jump' && stmt.label === exit ? { ...stmt, label } : stmt,
  );
  return duplicate([block(label, own)]);
}

/** A value that the layout picks for each launch. A driver that compiles then gets it as a constant. */
export const setting = (name: string): Variable => variable(name, 'i32');

export function inBlocks(
  { kernel }: Subject,
  body: Stmt[],
  added: Parameter[] = [],
  threads = SCHEDULE_THREADS,
  occupancy?: number,
): Kernel {
  return {
    ...kernel,
    params: [...kernel.params, ...added],
    body: [...functionsIn(kernel.body), ...body],
    wholeBlocks: true,
    options: { ...kernel.options, block: [threads, 1, 1], occupancy },
  };
}
