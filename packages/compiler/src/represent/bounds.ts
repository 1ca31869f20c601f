// A whole number that stays in 32 bits compares the same with any bound as with the nearest word. The host
// works that word out, so `i < n` needs no doubles and no second version, even where `n` is NaN or 1e20.
import { stepOf } from '../analysis/counting';
import {
  EXACT,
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
import type { Comparison, OpName } from '../ir/ops';
import { assignedIn, bodiesOf, resultsOf, visitStatements } from '../ir/walk';
import type { LaunchValues } from './launch';

const double = (value: number): Expr => constant(value, 'f64');

/** A range, and the counters that must stay in 32 bits for it to hold. */
interface Reach extends Interval {
  counters?: Variable[];
}

function rangeOfOperation(name: OpName, a: Interval, b: Interval): Interval | undefined {
  if (name === 'add') return { lo: a.lo + b.lo, hi: a.hi + b.hi };
  if (name === 'sub') return { lo: a.lo - b.hi, hi: a.hi - b.lo };
  return name === 'mul' ? multiplyIntervals(a, b) : undefined;
}

export class Bounds {
  /** Those that the comparisons so far rely on. The range analysis has their steps tested. */
  readonly counters = new Set<Variable>();
  /** What is plain before that analysis, which has to know the bounds first. */
  private readonly reaches = new Map<Variable, Reach | undefined>();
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
      const { variable } = stmt;
      const [start, move] = [this.reachOf(stmt.value), moves?.get(variable)];
      if (!mutable.has(variable)) this.reaches.set(variable, start);
      else if (start && move && inside(start, I32) && variable.type === 'f64')
        this.reaches.set(variable, {
          lo: move.lo < 0 ? I32.lo : start.lo,
          hi: move.hi > 0 ? I32.hi : start.hi,
          counters: [...(start.counters ?? []), variable],
        });
    });
  }

  private reachOf(expr: Expr): Reach | undefined {
    if (expr.kind === 'read') return this.reaches.get(expr.variable);
    if (expr.kind === 'const')
      return Number.isInteger(expr.value) ? { lo: expr.value, hi: expr.value } : undefined;
    if (expr.kind === 'builtin') return { lo: 0, hi: I32.hi - Number(expr.name.endsWith('Idx')) };
    if (expr.kind === 'load') return isWord(expr.type) ? rangeOfElement(expr.array) : undefined;
    if (expr.kind !== 'op' || expr.type !== 'f64') return undefined;
    const [a, b] = expr.args.map((arg) => this.reachOf(arg));
    if (expr.op === 'convert') return a;
    const range = a && b && rangeOfOperation(expr.op, a, b);
    // A double would round a larger one.
    if (!range || !inside(range, EXACT)) return undefined;
    return { ...range, counters: [...new Set([a.counters ?? [], b.counters ?? []].flat())] };
  }

  /** The same comparison of a whole number with a word. Undefined unless a word lies above all its values. */
  compare(name: Comparison, whole: Expr, bound: Expr, at: Op['at']): Expr | undefined {
    const reach = this.reachOf(whole);
    const words = reach && this.words.find(({ lo, hi }) => reach.lo >= lo && reach.hi < hi);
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
    for (const counter of reach.counters ?? []) this.counters.add(counter);
    const passed = convert(this.launch.pass(word, words === I32 ? 'i32' : 'u32'), 'f64');
    return op(isBelow ? 'lt' : 'ge', [whole, passed], 'bool', at);
  }
}

/** The steps of each variable that only loops move, by small constants. */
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
