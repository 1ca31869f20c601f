// A thread's code as it runs far from the edges, where clamps, wraps and tests of the position change nothing.
//
//   for (dx = -2; dx <= 2; dx += 1) {                  assuming x - 2 >= 0 and w - 3 - x >= 0:
//     s = add(s, a[min(max(x + dx, 0), w - 1)])   =>     for (dx = -2; dx <= 2; dx += 1) { s = add(s, a[x + dx]) }
//   }
//
// Which way a test goes there is a guess. A wrong one only makes the interior empty.
import { Algebra } from '../../analysis/algebra';
import { Poly, type Unknown } from '../../analysis/ranges/polynomial';
import { bool, int, isConst, isOp, op } from '../../ir/build';
import { isAny } from '../../ir/formulas';
import type { Expr, For, Op, Stmt, Variable } from '../../ir/nodes';
import { isComparison, MIRRORED, type Comparison } from '../../ir/ops';
import {
  contains,
  mapBodies,
  mapExpressions,
  rewrite,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { all, double } from './form';

/** A constant past this is a size, and a smaller one a margin. */
const MOST_MARGIN = 32;
const MOST_PASSES = 4;

export type Range = [least: Expr, greatest: Expr];

export class Interior {
  readonly body: Stmt[];
  /** How many tests and clamps are gone. */
  savings = 0;
  private algebra: Algebra;
  /** Each is not negative, and is of the dimensions and the launch's values. */
  private readonly assumed: Expr[] = [];
  /** The launch's values that are taken not to be negative. */
  private readonly positive: Expr[] = [];
  private readonly margins = new Set<Slot>();

  constructor(
    given: Stmt[],
    params: Slot[],
    private readonly indexes: Variable[],
  ) {
    let body = given;
    this.algebra = new Algebra(body, params);
    visitStatements(body, (stmt) => stmt.kind === 'for' && this.noteMargins(stmt));
    for (let pass = 0, known = -1; pass < MOST_PASSES && known < this.savings; pass++) {
      known = this.savings;
      body = this.simplify(body, []);
      this.algebra = new Algebra(body, params);
    }
    this.body = body;
  }

  /** What sets the length of a loop, as a radius does, is small beside the sizes. */
  private noteMargins({ from, to }: For): void {
    const { algebra } = this;
    const unclamped = (expr: Expr): Expr => {
      const moving =
        isAny(expr, 'min', 'max') && expr.args.filter((arg) => !algebra.isUniform(arg));
      return moving && moving.length === 1 ? moving[0] : expr;
    };
    const span = op('sub', [to, from]);
    const { terms } = algebra.poly(rewrite(algebra.expand(span) ?? span, unclamped));
    for (const { coefficient, factors } of terms.values()) {
      const expr = factors.length === 1 && algebra.expressionOf(factors[0]);
      if (expr && expr.kind === 'read' && coefficient > 0) this.margins.add(expr.variable);
    }
  }

  private simplify(body: Stmt[], loops: For[]): Stmt[] {
    return body.map((given) => {
      const stmt = mapExpressions(given, (expr) =>
        rewrite(expr, (part) => this.simpler(part, loops)),
      );
      return mapBodies(stmt, (inner) =>
        this.simplify(inner, stmt.kind === 'for' ? [...loops, stmt] : loops),
      );
    });
  }

  private isUniform(unknown: Unknown): boolean {
    return this.algebra.isUniform(this.algebra.expressionOf(unknown));
  }

  /** 1 or -1, if that is the sign of every term for arguments that are not negative. */
  private signOf(poly: Poly, taken: Unknown[]): number | undefined {
    const terms = [...poly.terms.values()];
    const factors = terms.flatMap((term) => term.factors);
    const sign = Math.sign(terms[0]?.coefficient ?? 0);
    taken.push(...factors);
    const isPlain = terms.every(({ coefficient }) => Math.sign(coefficient) === sign);
    return isPlain && factors.every((factor) => this.isUniform(factor)) ? sign : undefined;
  }

  /** Takes values not to be negative in any round of the loops, if a test of the position can show that. */
  private assume(polys: Poly[], loops: For[]): boolean {
    const { algebra } = this;
    const taken: Unknown[] = [];
    const own = this.indexes.map((index) => algebra.unknownOf(index));
    const worst = polys.map((given) => {
      let poly: Poly | undefined = given;
      for (const { counter, from, test, to, step } of loops.toReversed()) {
        const unknown = algebra.unknownOf(counter);
        const sign: number | undefined = poly && this.signOf(poly.coefficientOf(unknown), taken);
        if (sign === 0) continue;
        const rises = test[0] === 'l' && step.kind === 'const' && step.value > 0;
        const end: Poly =
          sign! > 0 ? algebra.poly(from) : algebra.poly(to).minus(Number(test === 'lt'));
        poly = sign && rises ? poly!.substitute(unknown, end) : undefined;
      }
      const factors = [...(poly?.terms.values() ?? [])].flatMap((term) => term.factors);
      const isKnown = factors.every((factor) => own.includes(factor) || this.isUniform(factor));
      const isMonotone =
        poly && own.every((one) => this.signOf(poly.coefficientOf(one), taken) !== undefined);
      return isKnown &&
        isMonotone &&
        factors.every((factor) => algebra.expand(algebra.expressionOf(factor)))
        ? poly
        : undefined;
    });
    if (worst.includes(undefined)) return false;
    this.assumed.push(...worst.map((poly) => algebra.build(poly!)));
    this.positive.push(...taken.map((unknown) => algebra.expressionOf(unknown)));
    this.savings++;
    return true;
  }

  /** The sign that a difference has away from the edges, if it moves with the position. */
  private usualSign(difference: Poly, loops: For[]): number | undefined {
    const { algebra } = this;
    const moving = [
      ...this.indexes,
      ...loops.filter(({ from }) => !algebra.isUniform(from)).map(({ counter }) => counter),
    ];
    const signs = moving.map((one) =>
      this.signOf(difference.coefficientOf(algebra.unknownOf(one)), []),
    );
    const sign = signs.find(Boolean);
    if (!sign || signs.includes(-sign)) return undefined;
    const isSize = (unknown: Unknown): boolean => {
      const expr = algebra.expressionOf(unknown);
      return this.isUniform(unknown) && !(expr.kind === 'read' && this.margins.has(expr.variable));
    };
    const isFarEdge = [...difference.terms.values()].some(
      ({ coefficient, factors }) =>
        coefficient * sign < (factors.length > 0 ? 0 : -MOST_MARGIN) && factors.every(isSize),
    );
    return isFarEdge ? -sign : sign;
  }

  private unwrapped({ args: [value, size] }: Op, loops: For[]): Expr | undefined {
    const [dividend, period] = [value, size].map((arg) => this.algebra.poly(arg));
    if (!this.algebra.isUniform(size) || period.constant! <= MOST_MARGIN) return undefined;
    // Whole periods are added so that it is never negative.
    const added = period.constant
      ? Math.round(dividend.offset / period.constant)
      : ([1, 2, 3].find(
          (times) => dividend.plus(period, -times).terms.size < dividend.terms.size,
        ) ?? 0);
    const inside = dividend.plus(period, -added);
    if (
      !this.usualSign(inside, loops) ||
      !this.assume([inside, period.minus(inside).minus(1)], loops)
    )
      return;
    return op('sub', [value, op('mul', [size, int(added)])]);
  }

  private simpler(expr: Expr, loops: For[]): Expr {
    const { algebra } = this;
    if (isOp(expr, 'abs') && expr.type === 'i32') {
      const [value] = expr.args;
      const isNatural = this.simpler(op('ge', [value, int(0)]), loops);
      return isConst(isNatural, 1) ? value : expr;
    }
    if (
      expr.kind !== 'op' ||
      expr.args.length !== 2 ||
      expr.args.some(({ type }) => type !== 'i32')
    )
      return expr;
    // Only a loop's worst round is tested, which says nothing of the others if a product wraps.
    const wraps = (part: Expr): boolean =>
      part.kind === 'op' &&
      /^(mul|shl)$/.test(part.op) &&
      !part.plain &&
      loops.some(({ counter }) => algebra.dependsOn(part, counter));
    if (!/^(rem|min|max|within)$/.test(expr.op) && !isComparison(expr.op)) return expr;
    if (contains(algebra.expand(expr) ?? expr, wraps)) return expr;
    if (expr.op === 'rem') return this.unwrapped(expr, loops) ?? expr;
    const [a, b] = expr.args.map((arg) => algebra.poly(arg));
    // A launch tests the sizes of the difference's terms, and so not of those that cancel in it.
    const cancels = a.minus(b).terms.size < new Set([...a.terms.keys(), ...b.terms.keys()]).size;
    const mayWrap = (part: Expr): boolean =>
      part.kind === 'op' && /^(add|sub|mul|shl)$/.test(part.op) && !part.plain;
    if (cancels && contains(algebra.expand(expr) ?? expr, mayWrap)) return expr;
    // A loop that looks for the thread's own position finds it far from the edges too.
    const isSwept = loops.some(
      ({ counter }) => a.minus(b).coefficientOf(algebra.unknownOf(counter)).terms.size > 0,
    );
    if (isSwept && /^(eq|ne)$/.test(expr.op) && !expr.args.some((arg) => algebra.isUniform(arg)))
      return expr;
    const sign = this.usualSign(expr.op === 'within' ? a : a.minus(b), loops);
    if (!sign) return expr;
    if (expr.op === 'within')
      return this.assume([a, b.minus(a).minus(1)], loops) ? bool(true) : expr;
    const excess = a.minus(b).times(sign);
    if (expr.op === 'min' || expr.op === 'max')
      return this.assume([excess], loops)
        ? expr.args[Number(sign > 0 === (expr.op === 'min'))]
        : expr;
    const name = sign > 0 ? (expr.op as Comparison) : MIRRORED[expr.op as Comparison];
    const isStrict = name !== 'ge' && name !== 'lt';
    return this.assume([excess.minus(Number(isStrict))], loops) ? bool(/^(g|n)/.test(name)) : expr;
  }

  /** The assumptions, each at the corner of a box of positions where it is least. Only the tightest of alike ones stays. */
  private polys(): Poly[] {
    const polys = this.assumed.map((expr) => this.algebra.poly(expr));
    return polys.filter(
      (poly, i) =>
        !polys.some(
          (other, j) =>
            poly.minus(other).constant! > 0 || (j < i && poly.minus(other).constant === 0),
        ),
    );
  }

  /** Whether every position in a box is in the interior. */
  holdsIn(ranges: Map<Variable, Range>): Expr {
    const { algebra } = this;
    return all(
      ...this.polys().map((poly) => {
        const corner = new Map(
          [...ranges].map(([index, range]) => {
            const sign = this.signOf(poly.coefficientOf(algebra.unknownOf(index)), []);
            return [index, range[Number(sign! < 0)]];
          }),
        );
        const placed = rewrite(
          algebra.build(poly),
          (expr) => (expr.kind === 'read' && corner.get(expr.variable)) || expr,
        );
        return op('ge', [placed, int(0)]);
      }),
    );
  }

  /** What a launch must test for `holdsIn` to be right at positions up to these. */
  needs(extents: Map<Variable, Expr>): Expr[] {
    const { algebra } = this;
    const sizes = this.polys().flatMap((poly) =>
      [...poly.terms.values()].map((term) => op('abs', [algebra.build(Poly.from([term]), 'f64')])),
    );
    if (sizes.length === 0) return [];
    const keys = sizes.map((size) => algebra.poly(size));
    const distinct = sizes.filter(
      (size, i) => size.kind !== 'const' && keys.findIndex((key) => key.key === keys[i].key) === i,
    );
    const most = Math.max(...this.polys().map(({ terms }) => terms.size));
    const isSmall = (size: Expr): Expr =>
      op('lt', [
        rewrite(size, (expr) => (expr.kind === 'read' && extents.get(expr.variable)) || expr),
        double(2 ** 31 / most),
      ]);
    const constants = sizes.filter(({ kind }) => kind === 'const');
    return [
      ...[...distinct, ...constants].map(isSmall),
      ...this.positive.map((value) => op('ge', [algebra.build(algebra.poly(value)), int(0)])),
    ];
  }
}
