// Bounds on a total that a loop adds to: so many rounds, of at most so much each.
import { exactly, magnitude, type Amount } from './domain';
import { Poly, type Unknown } from './polynomial';

/** How far a value can be above zero and below it, in what the launch knows. Neither is negative. */
export interface Reach {
  up: Amount;
  down: Amount;
}

const MAX_DEPTH = 200;

const sum = (a: Amount, b: Amount): Amount => ({
  poly: a.poly.plus(b.poly),
  lo: 0,
  hi: a.hi + b.hi,
});

export function product(a: Amount, b: Amount): Amount | undefined {
  const hi = a.hi * b.hi;
  if (!Number.isFinite(hi)) return undefined;
  const poly = a.poly.times(b.poly);
  return poly.manageable && !poly.newest ? { poly, lo: 0, hi } : exactly(hi);
}

function larger(a: Amount, b: Amount): Amount {
  if (a.poly.minus(b.poly).interval.lo >= 0) return a;
  return b.poly.minus(a.poly).interval.lo >= 0 ? b : sum(a, b);
}

const both = (a: Reach, b: Reach, merge: typeof sum): Reach => ({
  up: merge(a.up, b.up),
  down: merge(a.down, b.down),
});

export const NO_REACH: Reach = { up: exactly(0), down: exactly(0) };

export const covers = (a: Reach, b: Reach): boolean =>
  larger(a.up, b.up) === a.up && larger(a.down, b.down) === a.down;

export const widest = (a: Reach, b: Reach): Reach => both(a, b, larger);

/** A variable at the top of a round: its value before the loop, and `gained` since. */
export interface Total {
  gained: Unknown;
  value: Poly;
}

export class Growth {
  /** The totals and the rounds of the loops so far, whose bounds are better than their intervals. */
  readonly totals = new WeakMap<Unknown, Reach>();

  /** The bounds of what a round adds. Undefined if it depends on `total`, and so may multiply it. */
  reachOf(step: Poly, total: Total, depth = 0): Reach | undefined {
    if (!step.manageable) return undefined;
    const terms = [...step.terms.values()];
    if (terms.some(({ factors }) => factors.includes(total.gained))) {
      // Where paths have met, the total is inside each case.
      const met = terms
        .flatMap(({ factors }) => factors)
        .find((unknown) => unknown !== total.gained && this.comesFrom(unknown, total));
      if (!met || depth >= MAX_DEPTH) return undefined;
      return this.ofCases(step, met, total, depth);
    }
    let reach = NO_REACH;
    for (const term of terms) {
      const { coefficient, factors } = term;
      const known = factors.length === 1 && this.totals.get(factors[0]);
      const { lo, hi } = Poly.from([term]).interval;
      if (!known && !Number.isFinite(magnitude({ lo, hi }))) return undefined;
      const scale = (side: Amount): Amount => product(side, exactly(Math.abs(coefficient)))!;
      const [up, down] = !known
        ? [exactly(Math.max(hi, 0)), exactly(Math.max(-lo, 0))]
        : (coefficient > 0 ? [known.up, known.down] : [known.down, known.up]).map(scale);
      reach = both(reach, { up, down }, sum);
    }
    return reach;
  }

  private comesFrom(unknown: Unknown, total: Total): boolean {
    if (unknown.id <= total.gained.id) return unknown === total.gained;
    // Every case comes from it, or the step is not bounded anyway.
    const terms = [...(unknown.cases?.[0].value.terms.values() ?? [])];
    return terms.some(({ factors }) => factors.some((factor) => this.comesFrom(factor, total)));
  }

  /** Each is bounded once, or a row of branches would take exponential time. */
  private readonly gains = new WeakMap<Unknown, Map<Total, Reach | undefined>>();

  private ofCases(step: Poly, met: Unknown, total: Total, depth: number): Reach | undefined {
    if (step.coefficientOf(met).constant !== 1) return undefined;
    const known = this.gains.get(met) ?? new Map<Total, Reach | undefined>();
    this.gains.set(met, known);
    const base = total.value;
    if (!known.has(total)) {
      const reaches = met.cases!.map(({ value }) =>
        this.reachOf(value.minus(base), total, depth + 1),
      );
      known.set(
        total,
        reaches.includes(undefined) ? undefined : (reaches as Reach[]).reduce(widest),
      );
    }
    const [gain, rest] = [
      known.get(total),
      this.reachOf(step.substitute(met, base), total, depth + 1),
    ];
    return gain && rest && both(gain, rest, sum);
  }
}
