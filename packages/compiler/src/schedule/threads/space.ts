// A kernel's threads as a box of dimensions, which a schedule may go through in any way.
//
//   let i = globalIdx.x                         dimensions: x < n, y < min(ceil(globalDim.x / n), m)
//   let row = divTrunc(i, n)             =>     let i = add(x, mul(n, y))
//   if ge(row, m) { leave kernel }              let row = y
//   c[i] = a[rem(i, n)]                         c[i] = a[x]
import { Algebra } from '../../analysis/algebra';
import { isCostly } from '../../analysis/cost';
import type { Poly } from '../../analysis/ranges/polynomial';
import { usageOf } from '../../analysis/usage';
import {
  builtin,
  constant,
  convert,
  declare,
  int,
  isOp,
  isRead,
  jump,
  not,
  op,
  plain,
  read,
  variable,
  when,
} from '../../ir/build';
import { duplicate, functionsIn, sizeOfCode } from '../../ir/functions';
import {
  AXIS_NAMES,
  isWord,
  type Axis,
  type Expr,
  type Kernel,
  type Label,
  type Stmt,
  type Variable,
} from '../../ir/nodes';
import { isComparison, MIRRORED } from '../../ir/ops';
import {
  contains,
  mayFault,
  rewriteExpressions,
  someExpression,
  visitExpressions,
} from '../../ir/walk';
import { hasLoops } from './accesses';

export interface Dimension {
  index: Variable;
  /** An `i32` of the launch's values alone. It may be zero or less. */
  extent: Expr;
}

export interface Space {
  /** Those along x come first. */
  dimensions: Dimension[];
  /** One thread, without the kernel's functions. A jump to the kernel's exit ends it. */
  body: Stmt[];
  /** What a launch must test, for its threads to be this box. */
  needs: Expr[];
}

const MAX_DIMENSIONS = 5;
/** A constant below this picks a channel or a member, and makes no dimension. */
const LEAST_EXTENT = 8;
const MAX_COPIED_END = 100;

export const asDouble = (expr: Expr): Expr => convert(expr, 'f64');

/** The test of `if (test) return`. */
export function exitTest(stmt: Stmt, exit: Label): Expr | undefined {
  if (stmt.kind !== 'if' || stmt.otherwise.length > 0 || stmt.then.length !== 1) return undefined;
  return stmt.then[0].kind === 'jump' && stmt.then[0].label === exit ? stmt.test : undefined;
}

/** The short end of a thread moves into both arms of the `if` that has its last loops. */
function withEndInArms(body: Stmt[]): Stmt[] {
  const position = body.findLastIndex((stmt) => hasLoops([stmt]));
  const [branch, end] = [body[position], body.slice(position + 1)];
  if (branch?.kind !== 'if' || hasLoops(branch.then) === hasLoops(branch.otherwise)) return body;
  if (sizeOfCode(end) > MAX_COPIED_END) return body;
  const then = [...branch.then, ...end];
  const otherwise = [...branch.otherwise, ...duplicate(end)];
  return [...body.slice(0, position), { ...branch, then, otherwise }];
}

/** An `if` around the rest of a thread, or with loops in only one arm, becomes an early return. */
function unnested(given: Stmt[], exit: Label): Stmt[] {
  const body = withEndInArms(given);
  const last = body.at(-1);
  if (last?.kind !== 'if') return body;
  const isFlipped = hasLoops(last.otherwise);
  const [main, other] = isFlipped ? [last.otherwise, last.then] : [last.then, last.otherwise];
  if (other.length > 0 && (!hasLoops(main) || hasLoops(other))) return body;
  const leave = when(isFlipped ? last.test : not(last.test), [...other, jump(exit)]);
  return [...body.slice(0, -1), leave, ...unnested(main, exit)];
}

/** Tests of which any one makes this one true. */
function alternatives(test: Expr): Expr[] {
  if (isOp(test, 'or')) return test.args.flatMap(alternatives);
  const isNegated = isOp(test, 'not') && isOp(test.args[0], 'and');
  return isNegated ? operandsNegated(test.args[0]).flatMap(alternatives) : [test];
}

const operandsNegated = (expr: Expr): Expr[] => (expr.kind === 'op' ? expr.args.map(not) : []);

/** The same as an expression of the launch's values. A division is left out: it may be safe only after a test. */
function launchValue(algebra: Algebra, expr: Expr): Expr | undefined {
  const value = algebra.isUniform(expr) ? algebra.expand(expr) : undefined;
  const divides = (part: Expr): boolean => isCostly(part) && !!part.plain;
  return value && !contains(value, divides) ? value : undefined;
}

class Box {
  dimensions: Dimension[];
  body: Stmt[];
  readonly needs: Expr[] = [];
  /** Each dimension that has become two, with the extent that it had. */
  private readonly splits: { whole: Dimension; low: Dimension; high: Dimension; by: Expr }[] = [];

  constructor(private readonly kernel: Kernel) {
    const axes = ([0, 1, 2] as const).filter((axis) => !axis || usageOf(kernel).axes.has(axis));
    const byAxis = new Map<Axis, Dimension>(
      axes.map((axis) => [
        axis,
        { index: variable(AXIS_NAMES[axis], 'i32'), extent: builtin('globalDim', axis) },
      ]),
    );
    this.dimensions = [...byAxis.values()];
    for (const axis of [1, 2] as const)
      if (!byAxis.has(axis)) this.needs.push(op('eq', [builtin('globalDim', axis), int(1)]));
    const own = kernel.body.filter(({ kind }) => kind !== 'function');
    const placed = rewriteExpressions(own, (expr) =>
      expr.kind === 'builtin' && expr.name === 'globalIdx'
        ? read(byAxis.get(expr.axis)!.index)
        : expr,
    );
    this.body = unnested(placed, kernel.exit);
  }

  private dimensionOf(algebra: Algebra, expr: Expr): Dimension | undefined {
    if (!isWord(expr.type)) return undefined;
    return this.dimensions.find(({ index }) => algebra.isSame(convert(expr, 'i32'), read(index)));
  }

  /** Takes `index >= limit` into the extent. */
  private absorbs(algebra: Algebra, test: Expr): boolean {
    if (test.kind !== 'op' || !isComparison(test.op) || test.args[0].type !== 'i32') return false;
    const flipped = algebra.isUniform(test.args[0]);
    const [index, limit] = flipped ? test.args.toReversed() : test.args;
    const dimension = this.dimensionOf(algebra, index);
    const bound = launchValue(algebra, limit);
    const name = flipped ? MIRRORED[test.op] : test.op;
    if (!dimension || !bound || (name !== 'ge' && name !== 'gt')) return false;
    const { extent } = dimension;
    dimension.extent =
      name === 'ge'
        ? op('min', [extent, bound])
        : op('add', [op('min', [op('sub', [extent, int(1)]), bound]), int(1)]);
    return true;
  }

  /** Only the exits that come before any effect or fault can go. */
  peelLimits(): void {
    const algebra = new Algebra(this.body, this.kernel.params);
    let isEarly = true;
    this.body = this.body.flatMap((stmt) => {
      const test = exitTest(stmt, this.kernel.exit);
      isEarly &&= (!!test || stmt.kind === 'declare') && !someExpression([stmt], mayFault);
      if (!isEarly || !test) return [stmt];
      const left = alternatives(algebra.resolve(test)).filter((one) => !this.absorbs(algebra, one));
      if (left.length === 0) return [];
      return [{ ...stmt, test: left.reduce((a, b) => op('or', [a, b])) } as Stmt];
    });
  }

  /** A quotient or a remainder of a dimension by what the launch knows. */
  private division(
    algebra: Algebra,
    expr: Expr,
  ): { dimension: Dimension; by: Poly; isRemainder: boolean } | undefined {
    if (expr.kind !== 'op' || !/^(divTrunc|divFloor|rem|shr|bitAnd)$/.test(expr.op)) return;
    const [dividend, given] = expr.args;
    const dimension = this.dimensionOf(algebra, dividend);
    if (!dimension || !launchValue(algebra, given)) return undefined;
    const known = given.kind === 'const' ? given.value : NaN;
    const power = expr.op === 'shr' ? 2 ** known : expr.op === 'bitAnd' ? known + 1 : undefined;
    if (power !== undefined && !(Number.isInteger(Math.log2(power)) && power < 2 ** 31)) return;
    const by = algebra.poly(power === undefined ? given : int(power));
    if (by.constant! < LEAST_EXTENT) return undefined;
    return { dimension, by, isRemainder: expr.op === 'rem' || expr.op === 'bitAnd' };
  }

  /** Makes two dimensions of one that the thread divides. Tells whether there was one. */
  split(): boolean {
    const algebra = new Algebra(this.body, this.kernel.params);
    const all: NonNullable<ReturnType<Box['division']>>[] = [];
    visitExpressions(this.body, (expr) => {
      const found = this.division(algebra, expr);
      if (found && found.dimension === (all[0] ?? found).dimension) all.push(found);
    });
    if (all.length === 0) return false;
    const { dimension: whole, by: least } =
      all.find(({ by }) => all.every((other) => other.by.dividedBy(by))) ?? all[0];
    const by = algebra.build(least);
    const part = (suffix: string, extent: Expr): Dimension => ({
      index: variable(whole.index.name + suffix, 'i32'),
      extent,
    });
    // The launch computes these before it has tested that the divisor is positive.
    const rows = plain('divTrunc', op('sub', [whole.extent, int(1)]), op('max', [by, int(1)]));
    const [low, high] = [part('0', by), part('1', op('add', [rows, int(1)]))];
    const joined = (rest: Expr): Expr => plain('add', plain('mul', rest, by), read(low.index));

    const simpler = (expr: Expr): Expr => {
      const found = this.division(algebra, expr);
      const left = found?.dimension === whole && found.by.dividedBy(least);
      if (!left) return expr;
      const rest = algebra.build(left);
      if (left.constant !== 1) this.needs.push(this.isCount(algebra.build(found.by, 'f64')));
      const value = found.isRemainder
        ? joined(left.constant === 1 ? int(0) : plain('rem', read(high.index), rest))
        : plain('divTrunc', read(high.index), rest);
      return convert(found.isRemainder && left.constant === 1 ? read(low.index) : value, expr.type);
    };
    const named = variable(whole.index.name, 'i32');
    const body = rewriteExpressions(rewriteExpressions(this.body, simpler), (expr) =>
      isRead(expr, whole.index) ? read(named) : expr,
    );
    this.body = [declare(named, joined(read(high.index))), ...body];
    this.dimensions = this.dimensions.flatMap((one) => (one === whole ? [low, high] : [one]));
    // A remainder may be written as a difference.
    const after = new Algebra(this.body, this.kernel.params);
    this.body = rewriteExpressions(this.body, (expr) =>
      isOp(expr, 'sub') && after.isSame(expr, read(low.index)) ? read(low.index) : expr,
    );
    this.needs.push(this.isCount(algebra.build(least, 'f64')));
    this.splits.push({ whole, low, high, by });
    return true;
  }

  private isCount(size: Expr): Expr {
    const isPositive = op('gt', [size, constant(0, 'f64')]);
    return op('and', [isPositive, op('lt', [size, constant(2 ** 31, 'f64')])]);
  }

  /** The largest index of a dimension, as a double. */
  private lastOf(dimension: Dimension): Expr {
    const split = this.splits.find(({ whole }) => whole === dimension);
    if (!split) return op('sub', [asDouble(dimension.extent), constant(1, 'f64')]);
    const { low, high, by } = split;
    return op('add', [this.lastOf(low), op('mul', [asDouble(by), this.lastOf(high)])]);
  }

  /** The box must hold no thread that the launch lacks, as it would with a last row that is not full. */
  finish(): Space {
    const { dimensions, body, needs, splits } = this;
    const isFull = splits.map(({ whole }) =>
      op('lt', [this.lastOf(whole), asDouble(whole.extent)]),
    );
    return { dimensions, body, needs: [...needs, ...isFull] };
  }
}

/** Undefined if a function of the kernel looks at the thread's place. Without `splits`, it has the launch's axes. */
export function spaceOf(kernel: Kernel, splits = true): Space | undefined {
  const seesThread = (expr: Expr): boolean => expr.kind === 'builtin' && expr.name !== 'globalDim';
  if (kernel.wholeBlocks || someExpression(functionsIn(kernel.body), seesThread)) return undefined;
  const box = new Box(kernel);
  do box.peelLimits();
  while (splits && box.dimensions.length < MAX_DIMENSIONS && box.split());
  return box.finish();
}

/** How many threads some dimensions have together, as an `i32`. The launch must test that it fits. */
export const countOfAll = (dimensions: Dimension[]): Expr =>
  dimensions.map(({ extent }) => extent).reduce((a, b) => op('mul', [a, b]), int(1));

/** The same for the launch, as a double. */
export const sizeOfAll = (dimensions: Dimension[]): Expr =>
  dimensions.length === 0
    ? constant(1, 'f64')
    : dimensions
        .map(({ extent }) => asDouble(op('max', [extent, int(0)])))
        .reduce((a, b) => op('mul', [a, b]));

/** Each dimension's index, for a number below their count. The first moves fastest. */
export function positionsAt(dimensions: Dimension[], number: Expr): Map<Variable, Expr> {
  let rest = number;
  return new Map(
    dimensions.map(({ index, extent }, i) => {
      const own = i < dimensions.length - 1 ? natural('rem', rest, extent) : rest;
      rest = natural('divTrunc', rest, extent);
      return [index, own];
    }),
  );
}

/** A division of which no operand is negative, and the divisor not zero. */
export function natural(name: 'rem' | 'divTrunc', dividend: Expr, divisor: Expr): Expr {
  const result = plain(name, dividend, divisor);
  return isOp(result, name) && result.args[0] === dividend ? { ...result, natural: true } : result;
}

export const declaring = (values: Map<Variable, Expr>): Stmt[] =>
  [...values].map(([index, value]) => declare(index, value));
