// Finds the least value of a polynomial by putting each unknown at the end of its range, as the launch computes that.
//
//   goal:  length - 1 - (q * w + r)      where q * w <= i, q < h, r < w and i < globalDim.x
//   need:  length - 1 - (min(floor((globalDim.x - 1) / w), h - 1) * w + w - 1) >= 0
//
// The prover's search must pick one bound for each unknown, and an index of several dimensions has too many
// ways to pick. Here the launch takes the tightest, so one pass gives one condition.
import { Poly, type Fact, type Needs, type Unknown } from './polynomial';
import { extend, factsAbout, factsOn, type Path } from './prover';

/** Makes values that the launch computes. */
export interface AtLaunch {
  quotientAtLaunch(dividend: Poly, divisor: Poly): Poly;
  extremeAtLaunch(name: 'min' | 'max', values: Poly[]): Poly;
  choiceAtLaunch(needs: Needs, then: Poly, otherwise: Poly): Poly;
}

/** A constant bound past this says only what type the unknown has. */
const LOOSE = 2 ** 26;
const MAX_STEPS = 200;
const MAX_CORNERS = 4;

/** 1 for an upper bound, and -1 for a lower one. */
type Side = 1 | -1;

const unknownsOf = ({ terms }: Poly): Set<Unknown> =>
  new Set(
    [...terms.values()].flatMap(({ factors }) => factors.filter(({ atLaunch }) => !atLaunch)),
  );

/** About how much an unknown moves a polynomial. */
const weightOf = (poly: Poly, unknown: Unknown): number =>
  [...poly.coefficientOf(unknown).terms.values()].reduce(
    (sum, { coefficient, factors }) => sum + Math.abs(coefficient) * 1024 ** factors.length,
    0,
  );

/** Whether the launch computes it, and it is positive for the usual sizes. */
const isPositive = (poly: Poly): boolean =>
  !poly.newest &&
  poly.terms.size > 0 &&
  [...poly.terms.values()].every(({ coefficient }) => coefficient > 0);

/** The facts of tested values that speak of an unknown too: a test of a quotient bounds its dividend. */
function factsThrough(subject: Unknown, path: Path): Fact[] {
  const tested = new Set(factsOn(path).flatMap((fact) => fact.subject ?? []));
  tested.delete(subject);
  return [...tested].flatMap(({ facts }) =>
    facts.filter(({ poly }) => unknownsOf(poly).has(subject)),
  );
}

class Corners {
  /** The launch's values that are taken not to be negative. */
  readonly signs = new Map<string, Poly>();
  private readonly open = new Set<Unknown>();
  private steps = MAX_STEPS;

  constructor(
    private readonly launch: AtLaunch,
    private path: Path,
  ) {}

  private assume(poly: Poly): void {
    if (poly.interval.lo < 0) this.signs.set(poly.key, poly);
  }

  /** Undefined if its terms differ in sign. Sizes are taken not to be negative. */
  private signOf(slope: Poly): Side | undefined {
    if (slope.interval.lo >= 0 || slope.interval.hi <= 0) return slope.interval.lo >= 0 ? 1 : -1;
    const terms = [...slope.terms.values()];
    const sign = Math.sign(terms[0].coefficient) as Side;
    const factors = terms.flatMap((term) => term.factors);
    const isPlain = terms.every(({ coefficient }) => coefficient * sign > 0);
    if (!isPlain || factors.some(({ lo, atLaunch }) => lo < 0 && !atLaunch)) return undefined;
    for (const factor of factors) this.assume(Poly.of(factor));
    return sign;
  }

  /** The bound on an unknown that `poly >= 0` gives. */
  private byFact(poly: Poly, subject: Unknown, side: Side): Poly | undefined {
    const scale = poly.coefficientOf(subject).times(-side);
    if (!isPositive(scale)) return undefined;
    const most = this.extreme(poly.substitute(subject, Poly.of(0)), 1);
    if (!most) return undefined;
    this.assume(scale.minus(1));
    return (scale.constant === 1 ? most : this.launch.quotientAtLaunch(most, scale)).times(side);
  }

  private ofCase({ value, facts }: { value: Poly; facts: Fact[] }, side: Side): Poly | undefined {
    const { path } = this;
    this.path = extend(path, facts);
    const bound = this.extreme(value, side);
    this.path = path;
    return bound;
  }

  private bound(subject: Unknown, side: Side): Poly | undefined {
    if (this.open.has(subject) || this.steps-- <= 0) return undefined;
    this.open.add(subject);
    const fixed = side > 0 ? subject.hi : subject.lo;
    const cases = subject.cases?.map((one) => this.ofCase(one, side)) ?? [undefined];
    const facts = [...factsAbout(subject, this.path), ...factsThrough(subject, this.path)];
    const found = facts.flatMap(({ poly, needs }) => {
      const bound = this.byFact(poly, subject, side);
      return bound ? { bound, needs } : [];
    });
    const bounds = found.filter(({ needs }) => needs.length === 0).map(({ bound }) => bound);
    if (Math.abs(fixed) < LOOSE) bounds.push(Poly.of(fixed));
    if (bounds.length === 0 && !cases.includes(undefined))
      bounds.push(this.launch.extremeAtLaunch(side > 0 ? 'max' : 'min', cases as Poly[]));
    this.open.delete(subject);
    if (bounds.length === 0) return undefined;
    const tightest = (some: Poly[]): Poly =>
      this.launch.extremeAtLaunch(side > 0 ? 'min' : 'max', some);
    const sure = tightest(bounds);
    // A fact that rests on conditions counts where they hold.
    const likely = found.filter(
      ({ bound, needs }) => needs.length > 0 && sure.minus(bound).times(side).interval.hi > 0,
    );
    return tightest([
      sure,
      ...likely.map(({ bound, needs }) => this.launch.choiceAtLaunch(needs, bound, sure)),
    ]);
  }

  /** Takes out an unknown by a fact that lessens `every` other unknown in it too, as `row < h` does for `y + dy`, or only `some`. */
  private cancelled(
    poly: Poly,
    subject: Unknown,
    side: Side,
    lessens: 'every' | 'some',
  ): Poly | undefined {
    for (const fact of factsAbout(subject, this.path)) {
      const others = [...unknownsOf(fact.poly)].filter((one) => one !== subject);
      if (fact.needs.length > 0 || others.length === 0) continue;
      const scale = fact.poly.coefficientOf(subject).times(-side);
      const multiple = isPositive(scale) && poly.coefficientOf(subject).dividedBy(scale);
      if (!multiple) continue;
      const rest = poly.plus(multiple.times(fact.poly), side);
      if (!others[lessens]((one) => weightOf(rest, one) < weightOf(poly, one))) continue;
      this.assume(scale.minus(1));
      return rest;
    }
    return undefined;
  }

  private cornersAt(poly: Poly, subject: Unknown, end: Side, side: Side): Poly[] | undefined {
    const simpler = this.cancelled(poly, subject, end, 'every');
    if (simpler) return this.corners(simpler, side);
    const bound = this.bound(subject, end);
    const apart = bound && this.corners(poly.substitute(subject, bound), side);
    // A counter is below its end, which may be less than its greatest start and its most rounds together.
    const traded = this.cancelled(poly, subject, end, 'some');
    const other = traded && this.extreme(traded, side);
    if (!other || !apart) return apart ?? (other && [other]);
    return apart.map((one) => this.launch.extremeAtLaunch(side > 0 ? 'min' : 'max', [one, other]));
  }

  /** Values of the launch, of which the greatest, or the least, is a bound on the polynomial. */
  corners(poly: Poly, side: Side): Poly[] | undefined {
    const subject = poly.newest;
    if (!subject || !poly.manageable) return poly.manageable ? [poly] : undefined;
    const slope = poly.coefficientOf(subject);
    if (unknownsOf(slope).has(subject)) return undefined;
    const sign = this.signOf(slope);
    const found: Poly[] = [];
    for (const end of (sign ? [sign * side] : [1, -1]) as Side[]) {
      const more = this.cornersAt(poly, subject, end, side);
      if (!more || found.push(...more) > MAX_CORNERS) return undefined;
    }
    return found;
  }

  private extreme(poly: Poly, side: Side): Poly | undefined {
    const corners = this.corners(poly, side);
    return corners && this.launch.extremeAtLaunch(side > 0 ? 'max' : 'min', corners);
  }
}

/** What the launch must check for `goal >= 0` to hold on a path. Undefined if it has no choice to make, or an unknown has no useful bound. */
export function proveAtCorners(goal: Poly, path: Path, launch: AtLaunch): Needs | undefined {
  const [first, second] = unknownsOf(goal);
  if (!first || (!second && factsThrough(first, path).length === 0)) return undefined;
  const search = new Corners(launch, path);
  const corners = search.corners(goal, -1);
  if (!corners || corners.some(({ interval }) => interval.hi < 0)) return undefined;
  const conditions = [...search.signs.values(), ...corners];
  return conditions.filter(({ interval }) => interval.lo < 0).map((condition) => [condition]);
}
