// Turns a kernel into plain loops over a box of its grid.
import { usageOf } from '../analysis/usage';
import { countedLoop, declare, int, isConst, op, plain, read, variable } from '../ir/build';
import { functionsIn } from '../ir/functions';
import {
  AXIS_NAMES,
  type Axis,
  type Expr,
  type Kernel,
  type Routine,
  type Stmt,
  type Variable,
} from '../ir/nodes';
import { rewriteExpressions, rewriteStatements } from '../ir/walk';
import { blockSize, threadNumbering } from './shared';
import { splitAtBarriers } from './split';

export interface Sequential extends Routine {
  /** `x0, x1, y0, y1, z`: the threads to run, or the blocks if the kernel runs whole blocks. */
  box: Variable[];
}

const AXES: Axis[] = [0, 1, 2];

/** Makes a statement that tells an observer where the run has got to. */
export type Trace = (event: 'block' | 'thread' | 'barrier', position: Expr[]) => Stmt;

export interface Manner {
  trace?: Trace;
  /** Threads along x will be the lanes of vectors. */
  lanes?: boolean;
}

/** Its functions must be closed. To a trace, each thread of a kernel that has no blocks is a block. */
export function makeSequential(kernel: Kernel, { trace, lanes }: Manner = {}): Sequential {
  const named = (prefix: string): Variable[] =>
    AXIS_NAMES.map((axis) => variable(`${prefix}_${axis}`, 'i32'));
  const outer = named(kernel.wholeBlocks ? 'block' : 'global');
  const [x0, x1, y0, y1] = ['x0', 'x1', 'y0', 'y1'].map((name) => variable(name, 'i32'));

  // Outside a loop over threads, a thread's index is used only along an axis with one thread.
  const inGrid = (expr: Expr): Expr => {
    if (expr.kind !== 'builtin' || !expr.name.endsWith('Idx')) return expr;
    return expr.name === 'threadIdx' ? int(0) : read(outer[expr.axis]);
  };
  // A kernel that sees neither y nor z needs only one loop for both.
  const { axes } = usageOf(kernel);
  const [across, down, deep] = AXES.map((axis) => blockSize(kernel, axis));
  const sizes =
    trace || axes.has(1) || axes.has(2)
      ? [across, down, deep]
      : [across, plain('mul', down, deep), int(1)];
  const eachThread = (body: Stmt[], active?: Expr): Stmt[] => {
    const inner = named('thread');
    const looped = AXES.filter((axis) => axis === 0 || !isConst(sizes[axis], 1));
    const inBlock = (expr: Expr): Expr => {
      if (expr.kind !== 'builtin' || (expr.name !== 'threadIdx' && expr.name !== 'globalIdx'))
        return expr;
      const { name, axis } = expr;
      const index = looped.includes(axis) ? read(inner[axis]) : int(0);
      return name === 'threadIdx'
        ? index
        : plain('add', plain('mul', read(outer[axis]), blockSize(kernel, axis)), index);
    };
    const end = variable('active', 'i32');
    const loops = looped.reduce<Stmt[]>(
      (nest, axis) => {
        const last = active && axis === 0 ? read(end) : sizes[axis];
        const inLanes = lanes && axis === 0 && !isConst(across, 1);
        return countedLoop(inner[axis], [int(0), last, int(1)], nest, inLanes ? 'lane' : 'block');
      },
      rewriteExpressions(
        trace ? [trace('thread', [threadNumbering(kernel).thread]), ...body] : body,
        inBlock,
      ),
    );
    return active ? [declare(end, op('min', [active, blockSize(kernel, 0)])), ...loops] : loops;
  };

  const { setup, body } = kernel.wholeBlocks
    ? splitAtBarriers(kernel, {
        eachThread,
        atBarrier: trace?.('barrier', []),
        interleaved: lanes,
        ...threadNumbering(kernel),
      })
    : {
        setup: [],
        body: [{ kind: 'block', label: kernel.exit, body: kernel.body } satisfies Stmt],
      };
  const entering = trace
    ? [
        trace(
          'block',
          [outer[0], axes.has(1) ? outer[1] : y0, outer[2]].map((position) => read(position)),
        ),
      ]
    : [];
  const inRounds = rewriteStatements(body, (stmt) => (stmt.kind === 'function' ? [] : stmt));
  const row = countedLoop(
    outer[0],
    [read(x0), read(x1), int(1)],
    [...entering, ...rewriteExpressions(inRounds, inGrid)],
    lanes && !kernel.wholeBlocks ? 'lane' : 'grid',
  );
  const box = [x0, x1, y0, y1, outer[2]];
  return {
    name: kernel.name,
    params: [...kernel.params, ...box],
    results: [],
    box,
    exit: { name: 'done' },
    // Engines optimise a loop better if it stands in no other.
    body: [
      ...functionsIn(kernel.body),
      ...setup,
      ...(axes.has(1) ? countedLoop(outer[1], [read(y0), read(y1), int(1)], row, 'grid') : row),
    ],
  };
}
