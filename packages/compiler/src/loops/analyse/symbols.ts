// Polynomials in a nest's counters and in the whole numbers that stay the same while it runs.
import { Poly, type Unknown } from '../../analysis/ranges/polynomial';
import { arithmetic, isOp, literal, numberIn, op, type Expr } from '../tree';
import { keyOf } from '../walk';

/** A size at which guards are tried, to tell whether they can ever hold. It has many divisors. */
export const USUAL_SIZE = 960;

const OPERATIONS: Record<string, (...args: number[]) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '>>': (a, b) => a >> b,
  '<<': (a, b) => a << b,
  '|': (a, b) => a | b,
  neg: (a) => -a,
  number: (a) => a,
  whole: (a) => a,
  'Math.floor': Math.floor,
  'Math.ceil': Math.ceil,
  'Math.min': Math.min,
  'Math.max': Math.max,
};

/** `sizeOf` gives the value of what cannot be worked out. */
export function evaluate(expr: Expr, sizeOf: (leaf: Expr) => number): number {
  if (expr.kind !== 'op' || !Object.hasOwn(OPERATIONS, expr.op))
    return numberIn(expr) ?? sizeOf(expr);
  return OPERATIONS[expr.op](...expr.args.map((arg) => evaluate(arg, sizeOf)));
}

export class Symbols {
  private readonly byKey = new Map<string, Unknown>();
  private readonly exprs = new Map<Unknown, Expr>();

  fresh(expr: Expr): Unknown {
    const unknown = { id: this.exprs.size, lo: -Infinity, hi: Infinity, facts: [] };
    this.exprs.set(unknown, expr);
    return unknown;
  }

  of(expr: Expr): Unknown {
    if (!this.byKey.has(keyOf(expr))) this.byKey.set(keyOf(expr), this.fresh(expr));
    return this.byKey.get(keyOf(expr))!;
  }

  /** `isLeaf` accepts what may stand as an unknown. Those that are used are added to `leaves`. */
  polyOf(expr: Expr, isLeaf: (expr: Expr) => boolean, leaves: Expr[]): Poly | undefined {
    if (expr.kind === 'literal')
      return Object.is(numberIn(expr)! | 0, expr.value) ? Poly.of(expr.value as number) : undefined;
    if (isOp(expr, '+', '-', '*', 'neg', 'number', 'whole')) {
      const own: Expr[] = [];
      const parts = expr.args.map((arg) => this.polyOf(arg, isLeaf, own));
      if (parts.every((part) => !!part)) {
        const [a, b] = parts;
        leaves.push(...own);
        const whole = b
          ? expr.op === '*'
            ? a.times(b)
            : a.plus(b, expr.op === '+' ? 1 : -1)
          : a.times(expr.op === 'neg' ? -1 : 1);
        return whole.manageable ? whole : undefined;
      }
    }
    const shift = isOp(expr, '<<') && !isLeaf(expr) ? numberIn(expr.args[1]) : undefined;
    // It is a product as long as it does not overflow, which the nest's guards rule out.
    if (shift !== undefined && Number.isInteger(shift) && shift >= 0 && shift < 31)
      return this.polyOf((expr as Expr & { kind: 'op' }).args[0], isLeaf, leaves)?.times(
        2 ** shift,
      );
    if (!isLeaf(expr)) return undefined;
    leaves.push(expr);
    return Poly.of(this.of(expr));
  }

  exprOf(poly: Poly): Expr {
    const terms = [...poly.terms.values()].sort(
      (a, b) =>
        Math.sign(b.coefficient) - Math.sign(a.coefficient) || b.factors.length - a.factors.length,
    );
    return terms.reduce((sum: Expr, { coefficient, factors }) => {
      const product = factors.reduce(
        (all, factor) => arithmetic('*', all, this.exprs.get(factor)!),
        literal(Math.abs(coefficient)),
      );
      return arithmetic(coefficient < 0 ? '-' : '+', sum, product);
    }, literal(0));
  }

  /** The test that it is not negative, with each term on the side where it is positive. */
  testOf(poly: Poly): Expr {
    const side = (sign: number): Poly =>
      Poly.from([...poly.terms.values()].filter(({ coefficient }) => sign * coefficient > 0)).times(
        sign,
      );
    return op('>=', this.exprOf(side(1)), this.exprOf(side(-1)));
  }
}
