// A whole number that stays in 32 bits compares the same with any bound as with the nearest word. The host
// works that word out, so `i < n` needs no doubles and no second version, even where `n` is NaN or 1e20.
import { stepOf } from '../analysis/counting';
import {
  I32,
  inside,
  MAX_COUNTER_STEP,
  rangeOfElement,
  U32,
  union,
} from '../analysis/ranges/domain';
import { multiplyIntervals, type Interval } from '../analysis/ranges/polynomial';
import { constant, convert, op, select } from '../ir/build';
import { isWord, type Expr, type Kernel, type Op, type Stmt, type Variable } from '../ir/nodes';
import type { Comparison } from '../ir/ops';
import { assignedIn, bodiesOf, resultsOf, visitStatements } from '../ir/walk';
import type { LaunchValues } from './launch';

const double = (value: number): Expr => constant(value, 'f64');

export class Bounds {
  /** What is plain before the range analysis, which has to know the bounds first. */
  private readonly ranges = new Map<Variable, Interval | undefined>();
  private readonly words: Interval[];

  constructor(
    { body, options }: Kernel,
    private readonly launch: LaunchValues,
  ) {
    this.words = options.wraps ? [I32] : [I32, U32];
    const mutable = assignedIn(body);
    const moves = options.wraps ? undefined : movesOfCounters(body);
    visitStatements(body, (stmt) => {
      if (stmt.kind !== 'declare' || !stmt.value) return;
      const [start, move] = [this.rangeOf(stmt.value), moves?.get(stmt.variable)];
      if (!mutable.has(stmt.variable)) this.ranges.set(stmt.variable, start);
      else if (start && move && inside(start, I32))
        this.ranges.set(stmt.variable, {
          lo: move.lo < 0 ? I32.lo : start.lo,
          hi: move.hi > 0 ? I32.hi : start.hi,
        });
    });
  }

  private rangeOf(expr: Expr): Interval | undefined {
    if (expr.kind === 'read') return this.ranges.get(expr.variable);
    if (expr.kind === 'const')
      return Number.isInteger(expr.value) ? { lo: expr.value, hi: expr.value } : undefined;
    if (expr.kind === 'builtin') return { lo: 0, hi: I32.hi - Number(expr.name.endsWith('Idx')) };
    if (expr.kind === 'load') return isWord(expr.type) ? rangeOfElement(expr.array) : undefined;
    if (expr.kind !== 'op' || expr.type !== 'f64') return undefined;
    const [a, b] = expr.args.map((arg) => this.rangeOf(arg));
    if (expr.op === 'convert') return a;
    if (!a || !b) return undefined;
    if (expr.op === 'add') return { lo: a.lo + b.lo, hi: a.hi + b.hi };
    if (expr.op === 'sub') return { lo: a.lo - b.hi, hi: a.hi - b.lo };
    return expr.op === 'mul' ? multiplyIntervals(a, b) : undefined;
  }

  /** The same comparison of a whole number with a word. Undefined unless a word lies above all its values. */
  compare(name: Comparison, whole: Expr, bound: Expr, at: Op['at']): Expr | undefined {
    const range = this.rangeOf(whole);
    const words = range && this.words.find(({ lo, hi }) => range.lo >= lo && range.hi < hi);
    if (!words) return undefined;
    const [least, most] = [words.lo, words.hi].map(double);
    // The least whole number on the bound's upper side. The addition also turns -0 into 0.
    const next =
      name === 'lt' || name === 'ge'
        ? op('add', [op('ceil', [bound]), double(0)])
        : op('add', [op('floor', [bound]), double(1)]);
    // NaN takes the end at which the comparison is false.
    const isBelow = name[0] === 'l';
    const word = isBelow
      ? select(op('gt', [next, least]), op('min', [next, most]), least)
      : select(op('lt', [next, most]), op('max', [next, least]), most);
    if (!this.launch.spares(word)) return undefined;
    const passed = convert(this.launch.pass(word, words === I32 ? 'i32' : 'u32'), 'f64');
    return op(isBelow ? 'lt' : 'ge', [whole, passed], 'bool', at);
  }
}

/** The steps of each variable that only loops move, by small constants. A launch rejects if it leaves 32 bits. */
function movesOfCounters(body: Stmt[]): Map<Variable, Interval> {
  const moves = new Map<Variable, Interval>();
  const depths = new Map<Variable, number>();
  const walk = (stmt: Stmt, depth: number): void => {
    if (stmt.kind === 'declare') {
      moves.set(stmt.variable, { lo: 0, hi: 0 });
      depths.set(stmt.variable, depth);
    } else if (stmt.kind === 'assign' && moves.has(stmt.variable)) {
      const { variable } = stmt;
      const { step, subtracts } = stepOf(stmt) ?? {};
      const by = step?.kind === 'const' ? step.value * (subtracts ? -1 : 1) : NaN;
      const isSmall = Number.isInteger(by) && Math.abs(by) <= MAX_COUNTER_STEP;
      if (isSmall && depth > depths.get(variable)!)
        moves.set(variable, union([moves.get(variable)!, { lo: by, hi: by }]));
      else moves.delete(variable);
    }
    for (const result of resultsOf(stmt)) moves.delete(result);
    for (const inner of bodiesOf(stmt).flat()) walk(inner, depth + Number(stmt.kind === 'loop'));
  };
  for (const stmt of body) walk(stmt, 0);
  return moves;
}
