// Proves that a polynomial is not negative by replacing its newest unknown with a bound, again and
// again. What is left is a constant, or a condition that the launch can test.
import { Poly, type Fact, type Needs, type Unknown } from './polynomial';

/** The facts known on a path. Paths share their tails. */
export type Path = { fact: Fact; rest: Path; depth: number } | undefined;

export function extend(path: Path, facts: Fact[]): Path {
  return facts.reduce<Path>((rest, fact) => ({ fact, rest, depth: (rest?.depth ?? 0) + 1 }), path);
}

/**
 * What a proof may ask of the launch. One failed condition costs the launch every other proof, so:
 * `ample` asks only what holds for nearly all sizes, `likely` for most, and `possible` for some.
 */
export type Asking = 'nothing' | 'ample' | 'likely' | 'possible';

const STEPS_PER_PROOF = 250;
const STEPS_PER_ALTERNATIVE = 16;
const FACTS_SCANNED = 128;
const FACTS_TRIED = 6;
const MAX_CLAUSES = 8;
const MAX_ALTERNATIVES = 16;

const LARGE = 2 ** 26;

function plausible(condition: Poly, asking: Asking): boolean {
  if (asking === 'nothing') return false;
  const terms = [...condition.terms.values()];
  const [raising, lowering] = [1, -1].map((sign) =>
    terms.flatMap(({ coefficient, factors }) => (coefficient * sign > 0 ? factors : [])),
  );
  // A likely condition leaves room for a block of 1,024 threads, or for several sizes of 16.
  const room = asking === 'ample' ? 2 ** 18 : 1024;
  /** `shared` is the size of an unknown that works both ways. */
  function best(shared?: number): number {
    let sum = 0;
    for (const { coefficient, factors } of terms) {
      const small = asking === 'possible' ? 2 : Math.max(16, room ** (1 / factors.length));
      const size = (factor: Unknown): number =>
        (raising.includes(factor) && lowering.includes(factor) && shared) ||
        (coefficient > 0 ? LARGE : small);
      sum += factors.reduce((all, factor) => all * Math.min(factor.hi, size(factor)), coefficient);
    }
    return sum;
  }
  return asking === 'possible' ? best() >= 0 : best(32) >= 0 || best(LARGE) >= 0;
}

export const both = (a: Needs | undefined, b: () => Needs | undefined): Needs | undefined => {
  const second = a && b();
  // Facts pass their clauses on, so repeats would double at each link of a chain.
  return second && (second.length === 0 ? a : [...new Set([...a!, ...second])]);
};

function either(a: Needs | undefined, b: Needs | undefined): Needs | undefined {
  if (!a || !b) return a ?? b;
  if (a.length === 0 || b.length === 0) return [];
  const isLong = [...a, ...b].some((clause) => clause.length > MAX_ALTERNATIVES);
  if (isLong || a.length * b.length > MAX_CLAUSES) return a.length <= b.length ? a : b;
  return a.flatMap((x) => b.map((y) => [...x, ...y]));
}

type Attempt = () => Needs | undefined;

/** Whether a polynomial is positive when its unknowns are large. */
const isSign = ({ terms }: Poly): boolean =>
  [...terms.values()].every(({ coefficient, factors }) => coefficient > 0 || factors.length === 0);

/** The latest first. */
export function factsOn(path: Path): Fact[] {
  const facts: Fact[] = [];
  for (let node = path; node && facts.length < FACTS_SCANNED; node = node.rest)
    facts.push(node.fact);
  return facts;
}

function onPath(subject: Unknown | undefined, path: Path): Fact[] {
  const facts: Fact[] = [];
  for (let node = path, seen = 0; node && seen < FACTS_SCANNED; node = node.rest, seen++) {
    if (node.fact.subject === subject && facts.length < FACTS_TRIED) facts.push(node.fact);
  }
  return facts;
}

export const factsAbout = (subject: Unknown, path: Path): Fact[] => [
  ...onPath(subject, path),
  ...subject.facts,
];

class Search {
  private steps = STEPS_PER_PROOF;

  constructor(private readonly asking: Asking) {}

  prove(given: Poly, path: Path): Needs | undefined {
    if (!given.manageable) return undefined;
    const goal = given.tightened();
    if (goal.interval.lo >= 0) return [];
    if (goal.interval.hi < 0 || this.steps-- <= 0) return undefined;
    const subject = goal.newest;
    if (!subject) {
      const known = this.usable(onPath(subject, path)).find(
        ({ poly }) => goal.minus(poly).interval.lo >= 0,
      );
      return known?.needs ?? (plausible(goal, this.asking) ? [[goal]] : undefined);
    }
    const slope = goal.coefficientOf(subject);
    const byFacts = (facts: Fact[]): Attempt[] =>
      this.usable(facts).map((fact) => () => this.byFact(goal, slope, fact, path));
    const direct = [
      ...byFacts(onPath(subject, path)),
      () => this.byRange(goal, slope, subject, path),
    ];
    const defined = byFacts(subject.facts);
    if (!subject.cases) return this.anyOf([...direct, ...defined]);
    // Splitting into cases multiplies the work, so it comes last.
    const byCases = (): Needs | undefined =>
      subject.cases!.reduce<Needs | undefined>(
        (proof, { value, facts }) =>
          both(proof, () => this.prove(goal.substitute(subject, value), extend(path, facts))),
        [],
      );
    const proof = this.anyOf(direct);
    // A constant bound is often loose above, and exact below.
    const settled =
      proof && (proof.length === 0 || (subject.lo >= 0 && slope.interval.hi > 0 && isSign(slope)));
    return settled ? proof : either(proof, this.anyOf(defined) ?? byCases());
  }

  /** Once there is a proof, the other attempts can only weaken its conditions, and get few steps. */
  private anyOf(attempts: Attempt[]): Needs | undefined {
    let proof: Needs | undefined;
    for (const attempt of attempts) {
      if (proof?.length === 0) break;
      const reserved = proof ? Math.max(this.steps - STEPS_PER_ALTERNATIVE, 0) : 0;
      this.steps -= reserved;
      proof = either(proof, attempt());
      this.steps = Math.max(this.steps, 0) + reserved;
    }
    return proof;
  }

  private usable(facts: Fact[]): Fact[] {
    return this.asking === 'nothing' ? facts.filter(({ needs }) => needs.length === 0) : facts;
  }

  /** Subtracts a multiple of the fact that is not negative, and that cancels its subject. */
  private byFact(
    goal: Poly,
    slope: Poly,
    { poly, needs, subject }: Fact,
    path: Path,
  ): Needs | undefined {
    const factSlope = poly.coefficientOf(subject!);
    const scale = Math.abs(factSlope.constant ?? 1);
    const multiple = slope.times(scale).dividedBy(factSlope);
    if (!multiple) return undefined;
    const rest = (): Poly =>
      goal
        .times(scale)
        .plus(scale - 1)
        .minus(multiple.times(poly));
    return both(
      both(needs, () => this.prove(multiple, path)),
      () => this.prove(rest(), path),
    );
  }

  /** Puts in the subject's worse constant bound, or both if it is not known which that is. */
  private byRange(goal: Poly, slope: Poly, subject: Unknown, path: Path): Needs | undefined {
    const at = (end: number) => (): Needs | undefined =>
      Number.isFinite(end) ? this.prove(goal.substitute(subject, Poly.of(end)), path) : undefined;
    const rising = this.prove(slope, path);
    const sign = rising ?? this.prove(slope.times(-1), path);
    return sign
      ? both(sign, at(rising ? subject.lo : subject.hi))
      : both(at(subject.lo)(), at(subject.hi));
  }
}

/** What the launch must check for `goal >= 0` to hold on a path, or undefined if no proof is found. */
export function prove(goal: Poly, path: Path, asking: Asking): Needs | undefined {
  return new Search(asking).prove(goal, path);
}
