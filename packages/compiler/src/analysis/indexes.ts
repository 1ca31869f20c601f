// How an index moves with a loop's counter, and what it is a multiple of.
import { isOp, isRead } from '../ir/build';
import type { Expr, Kernel, Stmt, Variable } from '../ir/nodes';
import {
  assignedIn,
  contains,
  declaredIn,
  resultsOf,
  rewrite,
  valuesBySlot,
  visitStatements,
  type Slot,
} from '../ir/walk';

const isWord = ({ type }: Expr): boolean => type === 'i32' || type === 'u32';

/** Expanding variables that are each used twice doubles an expression at every level. */
const MAX_EXPANSIONS = 64;

/** The expressions of one round of a loop, as functions of its counter. */
export class Round {
  private readonly definitions = new Map<Variable, Expr>();
  private readonly changing: Set<Slot>;

  constructor(
    private readonly counter: Variable,
    body: Stmt[],
  ) {
    const mutable = assignedIn(body);
    this.changing = new Set([counter, ...mutable, ...declaredIn(body)]);
    visitStatements(body, (stmt) => {
      if (stmt.kind === 'declare' && stmt.value && !mutable.has(stmt.variable))
        this.definitions.set(stmt.variable, stmt.value);
    });
  }

  /** Puts the round's own constants in their places. */
  expand(expr: Expr): Expr {
    let budget = MAX_EXPANSIONS;
    const run = (given: Expr): Expr =>
      rewrite(given, (leaf) => {
        const definition = leaf.kind === 'read' && this.definitions.get(leaf.variable);
        return definition && budget-- > 0 ? run(definition) : leaf;
      });
    return run(expr);
  }

  /** What an expanded expression gains in each round, modulo 2^32, if that is a constant. */
  slope(expr: Expr): number | undefined {
    const varies = (part: Expr): boolean =>
      part.kind === 'load' ||
      part.kind === 'call' ||
      (part.kind === 'read' && this.changing.has(part.variable));
    if (!contains(expr, varies)) return 0;
    if (expr.kind === 'read') return expr.variable === this.counter ? 1 : undefined;
    if (expr.kind !== 'op' || !isWord(expr) || !expr.args.every(isWord)) return undefined;
    const [a, b] = expr.args.map((arg) => this.slope(arg) ?? NaN);
    const [x, y] = expr.args.map((arg) => (arg.kind === 'const' ? arg.value : NaN));
    const slopes: Record<string, number> = {
      convert: a,
      add: a + b,
      sub: a - b,
      mul: a === 0 ? x * b : a * y,
    };
    return Math.abs(slopes[expr.op]) < 2 ** 31 ? slopes[expr.op] : undefined;
  }

  /** An expanded expression in the round that has this counter. */
  at(expr: Expr, counter: Expr): Expr {
    return rewrite(expr, (leaf) => (isRead(leaf, this.counter) ? counter : leaf));
  }
}

/** A scalar parameter, or a buffer's length, and a power of two that must divide it. */
export type Multiple = [Slot, number];

const STEPS_PER_QUESTION = 2000;
const BOTH = new Set(['add', 'sub', 'min', 'max', 'neg', 'bitOr', 'bitXor', 'convert']);

/** Fewer conditions are better, and then smaller divisors. */
const burden = (needs: Multiple[]): number => needs.reduce((sum, [, by]) => sum + 1 + by / 64, 0);

/** Gives what the launch must check for a power of two to divide a value. Undefined if that is not enough. */
export function divisibility(kernel: Kernel): (expr: Expr, by: number) => Multiple[] | undefined {
  const values = valuesBySlot(kernel.body);
  visitStatements(kernel.body, (stmt) => resultsOf(stmt).forEach((one) => values.delete(one)));
  let steps = 0;

  /** `assumed` holds the variables whose question is open further out, which ends a loop's cycle. */
  function ask(expr: Expr, by: number, assumed: Multiple[]): Multiple[] | undefined {
    if (by <= 1) return [];
    if (!isWord(expr) || steps-- <= 0) return undefined;
    const all = (parts: [Expr, number][], open = assumed): Multiple[] | undefined =>
      parts.reduce<Multiple[] | undefined>((needs, [part, divisor]) => {
        const more = needs && ask(part, divisor, open);
        return more && [...needs!, ...more];
      }, []);
    if (expr.kind === 'const') return expr.value % by === 0 ? [] : undefined;
    if (expr.kind === 'length') return [[expr.array, by]];
    if (expr.kind === 'read') {
      const { variable } = expr;
      if (assumed.some(([slot, divisor]) => slot === variable && divisor >= by)) return [];
      const own: Multiple[] | undefined = kernel.params.includes(variable)
        ? [[variable, by]]
        : values.has(variable)
          ? []
          : undefined;
      const given = (values.get(variable) ?? []).map((value): [Expr, number] => [value, by]);
      const needs = own && all(given, [...assumed, [variable, by]]);
      return needs && [...own!, ...needs];
    }
    if (expr.kind !== 'op') return undefined;
    const [a, b] = expr.args;
    if (BOTH.has(expr.op) || expr.op === 'select')
      return all(expr.args.slice(expr.op === 'select' ? 1 : 0).map((arg) => [arg, by]));
    if (isOp(expr, 'shl')) return ask(a, b.kind === 'const' ? by >> b.value : by, assumed);
    if (expr.op !== 'mul' && expr.op !== 'bitAnd') return undefined;
    let best: Multiple[] | undefined;
    for (let share = 1; share <= by && best?.length !== 0; share *= expr.op === 'mul' ? 2 : by) {
      const needs = all([
        [b, by / share],
        [a, share],
      ]);
      if (needs && (!best || burden(needs) < burden(best))) best = needs;
    }
    return best;
  }

  return (expr, by) => {
    steps = STEPS_PER_QUESTION;
    return ask(expr, by, []);
  };
}
