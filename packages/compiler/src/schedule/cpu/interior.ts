// Gives a stencil a second copy without its clamps, wraps and tests at the edges, for vectors that are far from them.
//
//   for (d = -2; d <= 2; d += 1) {                   if any(not(x - 2 >= 0 && x + 2 <= w - 1)) {
//     s += a[min(max(x + d, 0), w - 1)]      =>        as before
//   }                                                } else {
//                                                      for (d = -2; d <= 2; d += 1) { s += a[x + d] }
//                                                    }
//
// A clamped index is gathered, and a plain one is one load. Both copies compute the same values, so a wrong guess
// at where the edges are costs only time.
import { Algebra } from '../../analysis/algebra';
import { isCostly } from '../../analysis/cost';
import { Poly, type Unknown } from '../../analysis/ranges/polynomial';
import { isGlobalX, usageOf } from '../../analysis/usage';
import { bool, builtin, declare, int, not, op, read, variable, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { duplicate, functionsIn, sizeOfCode } from '../../ir/functions';
import type { Expr, Kernel, Op, Stmt, Variable } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import { anyLane } from '../../ir/vectors';
import {
  contains,
  declaredIn,
  isLazy,
  rewriteExpressions,
  rewriteStatements,
  type Slot,
} from '../../ir/walk';
import { tidy } from '../../optimise/tidy';
import { choicesAsValues } from '../threads/indexes';
import { costInLanes, MOST_LEFT } from './costs';

const MAX_NODES = 600;
/** A clamp of a clamp shows only once the first has gone. */
const MAX_PASSES = 4;
/** A constant up to this is taken for a lower edge, and any other bound for an upper one. */
const LOW_EDGE = 8;
/** With rounds and factors below these, the values of one index span less than 2^32. */
const [MAX_ROUNDS, MAX_FACTOR] = [2 ** 16, 2 ** 10];

/** For each counter that rises, its first and its last value. */
export type Ranges = Map<Variable, [first: Expr, last: Expr]>;

/** Only those that can be worked out anywhere in the thread. */
export function rangesIn(thread: Stmt[], { params }: Kernel): Ranges {
  const [algebra, own] = [new Algebra(thread, params), declaredIn(thread)];
  const ranges: Ranges = new Map();
  for (const loop of statementsIn(thread)) {
    if (loop.kind !== 'for' || loop.test[0] !== 'l' || !loop.plain) continue;
    const [from, to] = [loop.from, loop.to].map((bound) => algebra.expand(bound));
    const rises = loop.step.kind === 'const' && loop.step.value > 0;
    if (rises && from && to && isFixed(from, own) && isFixed(to, own))
      ranges.set(loop.counter, [from, op('sub', [to, int(Number(loop.test === 'lt'))])]);
  }
  return ranges;
}

/** A division may be safe only where it stands. */
const isFixed = (expr: Expr, own: Set<Slot>): boolean =>
  !contains(
    expr,
    (part) => isLazy(part) || isCostly(part) || (part.kind === 'read' && own.has(part.variable)),
  );

class Edges {
  /** What holds in the interior. */
  readonly tests: Expr[] = [];
  private algebra!: Algebra;
  private own!: Set<Slot>;

  constructor(
    private readonly lanes: Variable,
    private readonly ranges: Ranges,
  ) {}

  removedFrom(thread: Stmt[], params: Slot[]): Stmt[] {
    [this.algebra, this.own] = [new Algebra(thread, params), declaredIn(thread)];
    return rewriteExpressions(thread, (expr) =>
      expr.kind === 'op' && expr.args.length === 2 && expr.args[0].type === 'i32'
        ? (this.inInterior(expr) ?? expr)
        : expr,
    );
  }

  /** A loop from `x - r` to `x + r` counts from 0 instead, and so has the same rounds in every lane. */
  rebased(thread: Stmt[], params: Slot[]): Stmt[] {
    const algebra = new Algebra(thread, params);
    return rewriteStatements(thread, (loop) => {
      const range = loop.kind === 'for' && this.ranges.get(loop.counter);
      if (
        !range ||
        !algebra.dependsOn(loop.from, this.lanes) ||
        !algebra.isSame(loop.from, range[0])
      )
        return loop;
      const span = algebra.build(algebra.poly(range[1]).minus(algebra.poly(range[0])));
      if (!algebra.isUniform(span)) return loop;
      const counter = { ...loop.counter };
      this.require(op('le', range), op('within', [span, int(MAX_ROUNDS)]));
      this.ranges.set(counter, [int(0), span]);
      const body = [declare(loop.counter, op('add', [range[0], read(counter)])), ...loop.body];
      return { ...loop, counter, from: int(0), test: 'le', to: span, body };
    });
  }

  private require(...tests: Expr[]): void {
    for (const test of tests)
      if (!this.tests.some((known) => sameExpression(known, test))) this.tests.push(test);
  }

  /** The least and the greatest value of a sum of the lanes' index and counters, and what that relies on. */
  private extremes(poly: Poly): { least: Expr; most: Expr; provided: Expr[] } | undefined {
    const { algebra } = this;
    const isMoving = (one: Unknown): boolean => !isFixed(algebra.expressionOf(one), this.own);
    const terms = [...poly.terms.values()];
    const fixed = algebra.build(Poly.from(terms.filter(({ factors }) => !factors.some(isMoving))));
    const [ends, provided] = [[fixed, fixed], [] as Expr[]];
    for (const { coefficient, factors } of terms.filter((term) => term.factors.some(isMoving))) {
      const counter = algebra.expressionOf(factors[0]);
      const range = counter.kind === 'read' && this.ranges.get(counter.variable);
      if (!range || factors.length > 1 || Math.abs(coefficient) > MAX_FACTOR) return undefined;
      provided.push(op('within', [op('sub', [range[1], range[0]]), int(MAX_ROUNDS)]));
      (coefficient > 0 ? range : range.toReversed()).forEach(
        (end, i) => (ends[i] = op('add', [ends[i], op('mul', [end, int(coefficient)])])),
      );
    }
    // The values between the two must not wrap.
    if (provided.length > 0) provided.push(op('le', ends));
    return { least: ends[0], most: ends[1], provided };
  }

  private inInterior(expr: Op): Expr | undefined {
    const { algebra, lanes } = this;
    if (!/^(min|max|rem|[lg][te]|eq|ne)$/.test(expr.op)) return undefined;
    const isFlipped = expr.op !== 'rem' && !algebra.dependsOn(expr.args[0], lanes);
    const [value, given] = isFlipped ? expr.args.toReversed() : expr.args;
    const bound = algebra.isUniform(given) && algebra.expand(given);
    if (!bound || !isFixed(bound, this.own) || !algebra.stride(value, lanes)?.constant) return;
    if (expr.op === 'rem') return this.unwrapped(value, bound);
    const found = this.extremes(algebra.poly(value));
    if (!found) return undefined;
    const isAbove = bound.kind === 'const' && bound.value <= LOW_EDGE;
    const isGreater = isAbove !== isFlipped;
    // Whether the result is the same for a value at the bound itself.
    const takesBound =
      /^m/.test(expr.op) || (isGreater ? ['ge', 'lt'] : ['le', 'gt']).includes(expr.op);
    const name = isAbove ? (takesBound ? 'ge' : 'gt') : takesBound ? 'le' : 'lt';
    this.require(...found.provided, op(name, [isAbove ? found.least : found.most, bound]));
    if (/^m/.test(expr.op)) return expr.args[Number(isGreater !== (expr.op === 'max'))];
    return bool(expr.op === 'ne' || (expr.op !== 'eq' && isGreater === (expr.op[0] === 'g')));
  }

  /** `(x + w - 1) % w` is `x - 1` where that is in range. Any other remainder splits an index, and is no edge. */
  private unwrapped(value: Expr, size: Expr): Expr | undefined {
    const { algebra } = this;
    const whole = algebra.poly(value);
    const rest = [whole.minus(algebra.poly(size)), whole].find(
      (poly) =>
        Math.abs(poly.offset) <= LOW_EDGE &&
        [...poly.terms.values()].every(({ factors }) =>
          factors.every((one) => !algebra.isUniform(algebra.expressionOf(one))),
        ),
    );
    const isShifted = rest && (rest.terms.size > 1 || rest !== whole);
    const found = isShifted && this.extremes(rest);
    if (!found) return undefined;
    const { least, most, provided } = found;
    const isSmall = op('within', [size, int(2 ** 30)]);
    this.require(...provided, isSmall, op('ge', [least, int(0)]), op('lt', [most, size]));
    return rest === whole ? value : op('sub', [value, size]);
  }
}

/** A thread far from the edges along `lanes`, and the test for that. Undefined if it would gain little. */
export function interiorOf(
  thread: Stmt[],
  lanes: Variable,
  kernel: Kernel,
  known: Ranges = new Map(),
): { body: Stmt[]; test: Expr } | undefined {
  if (sizeOfCode(thread) > MAX_NODES) return undefined;
  const edges = new Edges(lanes, new Map([...known, ...rangesIn(thread, kernel)]));
  let body = edges.rebased(choicesAsValues(thread), kernel.params);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const simpler = edges.removedFrom(body, kernel.params);
    if (simpler === body) break;
    body = tidy({ ...kernel, exit: { name: 'thread' }, body: simpler }).body;
  }
  if (edges.tests.length === 0) return undefined;
  const [before, after] = [thread, body].map((form) => costInLanes(form, lanes, kernel));
  if (after >= MOST_LEFT * before) return undefined;
  return { body, test: edges.tests.reduce((a, b) => op('and', [a, b])) };
}

/** Both copies. `known` has the ranges of loops that have since been cut into strips. */
export function withInterior(
  thread: Stmt[],
  lanes: Variable,
  kernel: Kernel,
  known: Ranges,
): Stmt[] {
  const interior = interiorOf(thread, lanes, kernel, known);
  return interior ? [when(anyLane(not(interior.test)), thread, duplicate(interior.body))] : thread;
}

/** Whether its threads are plain enough for a schedule to copy and regroup them. */
export function mayBeStencil(kernel: Kernel): boolean {
  const { warps, atomic } = usageOf(kernel);
  const hasOwnWays = kernel.wholeBlocks || warps || atomic.size > 0 || kernel.options.unscheduled;
  return !hasOwnWays && functionsIn(kernel.body).length === 0;
}

/** For a kernel whose lanes are `globalIdx.x`. `uncut` is the same before its long sums were split. */
export function addInterior(kernel: Kernel, uncut: Kernel): Kernel {
  if (!mayBeStencil(kernel)) return kernel;
  const x = variable('x', 'i32');
  const [thread, earlier] = [kernel, uncut].map(({ body }) =>
    rewriteExpressions(body, (expr) => (isGlobalX(expr) ? read(x) : expr)),
  );
  const body = withInterior(thread, x, kernel, rangesIn(earlier, kernel));
  return body === thread
    ? kernel
    : { ...kernel, body: [declare(x, builtin('globalIdx', 0)), ...body] };
}
