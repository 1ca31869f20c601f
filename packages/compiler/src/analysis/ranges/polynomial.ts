import type { Expr } from '../../ir/nodes';

export interface Interval {
  lo: number;
  hi: number;
}

/** `poly >= 0`, provided that `needs` hold at the launch. */
export interface Fact {
  poly: Poly;
  needs: Needs;
  /** The newest unknown in `poly`, which the fact bounds. */
  subject?: Unknown;
}

/** What must hold at the launch: in each clause, at least one polynomial is not negative. */
export type Needs = Poly[][];

/** An integer whose value the build does not know. Its facts mention only older unknowns. */
export interface Unknown extends Interval {
  id: number;
  /** How the launch computes it, if it is the same for every thread. */
  atLaunch?: Expr;
  facts: Fact[];
  /** It is an element of 8 or 16 bits, whose range says nothing of the data. */
  isNarrow?: boolean;
  /** It is what a loop has added to a total. */
  isGain?: boolean;
  /** It equals one of these, each with what is known in that case. */
  cases?: { value: Poly; facts: Fact[] }[];
}

export interface Term {
  coefficient: number;
  /** In order of id. A power repeats its unknown. */
  factors: Unknown[];
}

const keyOf = (factors: Unknown[]): string => factors.map(({ id }) => id).join('*');
const times = (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b);

export function multiplyIntervals(a: Interval, b: Interval): Interval {
  const corners = [times(a.lo, b.lo), times(a.lo, b.hi), times(a.hi, b.lo), times(a.hi, b.hi)];
  return { lo: Math.min(...corners), hi: Math.max(...corners) };
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** An immutable polynomial with integer coefficients. */
export class Poly {
  private bounds?: Interval;

  private constructor(readonly terms: ReadonlyMap<string, Term>) {}

  static from(terms: Iterable<Term>): Poly {
    const sum = new Map<string, Term>();
    for (const term of terms) Poly.addTerm(sum, keyOf(term.factors), term, 1);
    return new Poly(sum);
  }

  private static addTerm(sum: Map<string, Term>, key: string, term: Term, scale: number): void {
    const coefficient = (sum.get(key)?.coefficient ?? 0) + scale * term.coefficient;
    if (coefficient === 0) sum.delete(key);
    else sum.set(key, { coefficient, factors: term.factors });
  }

  static of(value: number | Unknown): Poly {
    if (typeof value === 'number') return ZERO.plus(value);
    return new Poly(
      new Map<string, Term>().set(`${value.id}`, { coefficient: 1, factors: [value] }),
    );
  }

  plus(other: Poly | number, scale = 1): Poly {
    if (other === 0) return this;
    // The constructor copies a map several times more slowly.
    const sum = new Map<string, Term>();
    this.terms.forEach((term, key) => sum.set(key, term));
    if (typeof other === 'number')
      Poly.addTerm(sum, '', { coefficient: other, factors: [] }, scale);
    else other.terms.forEach((term, key) => Poly.addTerm(sum, key, term, scale));
    return new Poly(sum);
  }

  minus(other: Poly | number): Poly {
    return this.plus(other, -1);
  }

  times(other: Poly | number): Poly {
    if (typeof other === 'number') return other === 1 ? this : ZERO.plus(this, other);
    if (other.constant !== undefined) return this.times(other.constant);
    const products: Term[] = [];
    for (const a of this.terms.values()) {
      for (const b of other.terms.values()) {
        const factors = [...a.factors, ...b.factors].sort((x, y) => x.id - y.id);
        products.push({ coefficient: a.coefficient * b.coefficient, factors });
      }
    }
    return Poly.from(products);
  }

  get offset(): number {
    return this.terms.get('')?.coefficient ?? 0;
  }

  /** Its value, if it has no unknowns. */
  get constant(): number | undefined {
    return this.terms.size === (this.terms.has('') ? 1 : 0) ? this.offset : undefined;
  }

  /** Equal for equal polynomials. */
  get key(): string {
    return [...this.terms]
      .map(([key, { coefficient }]) => `${coefficient}:${key}`)
      .sort()
      .join(' ');
  }

  /** Small enough that reasoning about it is quick, and exact in doubles. */
  get manageable(): boolean {
    if (this.terms.size > 24) return false;
    for (const { coefficient, factors } of this.terms.values()) {
      if (Math.abs(coefficient) > 2 ** 50 || factors.length > 5) return false;
    }
    return true;
  }

  /** The newest unknown that the launch cannot compute. */
  get newest(): Unknown | undefined {
    let newest: Unknown | undefined;
    for (const { factors } of this.terms.values()) {
      for (const factor of factors) {
        if (!factor.atLaunch && (!newest || factor.id > newest.id)) newest = factor;
      }
    }
    return newest;
  }

  get interval(): Interval {
    if (this.bounds) return this.bounds;
    let [lo, hi, largest] = [0, 0, 0];
    for (const { coefficient, factors } of this.terms.values()) {
      const term = factors.reduce(multiplyIntervals, { lo: coefficient, hi: coefficient });
      lo += term.lo;
      hi += term.hi;
      largest = Math.max(largest, Math.min(Math.abs(term.lo), Math.abs(term.hi)));
    }
    // Sums of huge terms are rounded, and may cancel.
    const slack = largest > 2 ** 50 ? largest * 2 ** -40 : 0;
    return (this.bounds = { lo: lo - slack, hi: hi + slack });
  }

  /** The polynomial that multiplies one power of `unknown`. */
  coefficientOf(unknown: Unknown): Poly {
    const terms = [...this.terms.values()].filter(({ factors }) => factors.includes(unknown));
    return Poly.from(
      terms.map(({ coefficient, factors }) => ({
        coefficient,
        factors: factors.toSpliced(factors.indexOf(unknown), 1),
      })),
    );
  }

  /** Replaces one power of `unknown` in each term. */
  substitute(unknown: Unknown, value: Poly): Poly {
    return this.plus(this.coefficientOf(unknown).times(value.minus(Poly.of(unknown))));
  }

  /** The exact quotient by a single term, or by a polynomial that is a constant multiple. */
  dividedBy(divisor: Poly): Poly | undefined {
    const [[key, first]] = divisor.terms;
    const terms = divisor.terms.size === 1 ? [...this.terms.values()] : [this.terms.get(key)];
    const quotient = Poly.from(
      terms.flatMap((term) => {
        if (!term || term.coefficient % first.coefficient !== 0) return [];
        const factors = [...term.factors];
        for (const factor of first.factors) {
          if (!factors.includes(factor)) return [];
          factors.splice(factors.indexOf(factor), 1);
        }
        return [{ coefficient: term.coefficient / first.coefficient, factors }];
      }),
    );
    return quotient.times(divisor).minus(this).constant === 0 ? quotient : undefined;
  }

  /** The simplest polynomial that is negative at the same integers: `4i - 1` gives `i - 1`. */
  tightened(): Poly {
    let divisor = 0;
    for (const [key, term] of this.terms)
      if (key) divisor = gcd(Math.abs(term.coefficient), divisor);
    if (divisor <= 1) return this;
    return Poly.from(
      [...this.terms.values()].map(({ coefficient, factors }) => ({
        coefficient: Math.floor(coefficient / divisor),
        factors,
      })),
    );
  }
}

export const ZERO = Poly.from([]);

export function fact(given: Poly, needs: Needs = []): Fact {
  const poly = given.tightened();
  return { poly, needs, subject: poly.newest };
}
