// Polynomials in a nest's counters and in the whole numbers that stay the same while it runs.
import { arithmetic, isAny, literal, numberIn, raw } from '../../ir/formulas';
import { keyOf } from '../../ir/host';
import { widthOf } from '../../ir/host-rows';
import type { Expr } from '../../ir/nodes';
import { OPS, type OpInfo, type OpName } from '../../ir/ops';
import { Poly, type Unknown } from '../ranges/polynomial';

/** A size at which guards are tried, to tell whether they can ever hold. It has many divisors. */
export const USUAL_SIZE = 960;

const WORKED_OUT: OpName[] = [
  'add',
  'sub',
  'mul',
  'div',
  'sar',
  'shl',
  'bitOr',
  'neg',
  'toNumber',
  'floor',
  'ceil',
  'min',
  'max',
];

/** `sizeOf` gives the value of what cannot be worked out. */
export function evaluate(expr: Expr, sizeOf: (leaf: Expr) => number): number {
  if (isAny(expr, 'asInteger')) return evaluate(expr.args[0], sizeOf);
  if (!isAny(expr, ...WORKED_OUT)) return numberIn(expr) ?? sizeOf(expr);
  const info: OpInfo = OPS[expr.op];
  return Number(info.evaluate!(...expr.args.map((arg) => evaluate(arg, sizeOf))));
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
    if (expr.kind === 'const')
      return Object.is(expr.value | 0, numberIn(expr)) ? Poly.of(expr.value) : undefined;
    if (isAny(expr, 'cellOf')) {
      const [row, column] = expr.args;
      return this.polyOf(raw('add', raw('mul', row, widthOf(expr)), column), isLeaf, leaves);
    }
    if (isAny(expr, 'add', 'sub', 'mul', 'neg', 'toNumber', 'asInteger')) {
      const own: Expr[] = [];
      const parts = expr.args.map((arg) => this.polyOf(arg, isLeaf, own));
      if (parts.every((part) => !!part)) {
        const [a, b] = parts;
        leaves.push(...own);
        const poly = b
          ? expr.op === 'mul'
            ? a.times(b)
            : a.plus(b, expr.op === 'add' ? 1 : -1)
          : a.times(expr.op === 'neg' ? -1 : 1);
        return poly.manageable ? poly : undefined;
      }
    }
    const shift = isAny(expr, 'shl') && !isLeaf(expr) ? numberIn(expr.args[1]) : undefined;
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
        (all, factor) => arithmetic('mul', all, this.exprs.get(factor)!),
        literal(Math.abs(coefficient)),
      );
      return arithmetic(coefficient < 0 ? 'sub' : 'add', sum, product);
    }, literal(0));
  }

  /** The test that it is not negative, with each term on the side where it is positive. */
  testOf(poly: Poly): Expr {
    const side = (sign: number): Poly =>
      Poly.from([...poly.terms.values()].filter(({ coefficient }) => sign * coefficient > 0)).times(
        sign,
      );
    return raw('ge', this.exprOf(side(1)), this.exprOf(side(-1)));
  }
}
