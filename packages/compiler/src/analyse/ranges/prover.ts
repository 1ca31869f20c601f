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
 * `likely` asks only what holds for most sizes, and `possible` what holds for some.
 */
export type Asking = 'nothing' | 'likely' | 'possible';

const STEPS_PER_PROOF = 150;
const FACTS_SCANNED = 128;
const FACTS_TRIED = 6;
const MAX_CLAUSES = 8;

function plausible(condition: Poly, asking: Asking): boolean {
  if (asking === 'nothing') return false;
  const small = asking === 'likely' ? 16 : 1;
  let best = 0;
  for (const { coefficient, factors } of condition.terms.values()) {
    const size = (factor: Unknown): number =>
      Math.min(factor.hi, coefficient > 0 ? 2 ** 26 : small);
    best += factors.reduce((product, factor) => product * size(factor), coefficient);
  }
  return best >= 0;
}

export const both = (a: Needs | undefined, b: () => Needs | undefined): Needs | undefined => {
  const second = a && b();
  return second && [...a!, ...second];
};

function either(a: Needs | undefined, b: Needs | undefined): Needs | undefined {
  if (!a || !b) return a ?? b;
  if (a.length * b.length > MAX_CLAUSES) return a.length <= b.length ? a : b;
  return a.flatMap((x) => b.map((y) => [...x, ...y]));
}

export function factsAbout(subject: Unknown | undefined, path: Path): Fact[] {
  const facts: Fact[] = [];
  for (let node = path, seen = 0; node && seen < FACTS_SCANNED; node = node.rest, seen++) {
    if (node.fact.subject === subject && facts.length < FACTS_TRIED) facts.push(node.fact);
  }
  return subject ? [...facts, ...subject.facts] : facts;
}

class Search {
  private steps = STEPS_PER_PROOF;

  constructor(private readonly asking: Asking) {}

  prove(given: Poly, path: Path): Needs | undefined {
    if (!given.manageable) return undefined;
    const goal = given.tightened();
    if (goal.interval.lo >= 0) return [];
    if (goal.interval.hi < 0 || this.steps-- <= 0) return undefined;
    const subject = goal.newest;
    const facts = factsAbout(subject, path).filter(
      ({ needs }) => needs.length === 0 || this.asking !== 'nothing',
    );
    if (!subject) {
      const known = facts.find(({ poly }) => goal.minus(poly).interval.lo >= 0);
      return known?.needs ?? (plausible(goal, this.asking) ? [[goal]] : undefined);
    }
    let proof: Needs | undefined;
    for (const attempt of this.attempts(goal, subject, facts, path)) {
      if (attempt?.length === 0) return attempt;
      proof = either(proof, attempt);
    }
    return proof;
  }

  private *attempts(
    goal: Poly,
    subject: Unknown,
    facts: Fact[],
    path: Path,
  ): Generator<Needs | undefined> {
    const slope = goal.coefficientOf(subject);
    for (const { poly, needs } of facts) {
      // Subtract a multiple of the fact that is not negative and cancels the subject.
      const factSlope = poly.coefficientOf(subject);
      const scale = Math.abs(factSlope.constant ?? 1);
      const multiple = slope.times(scale).dividedBy(factSlope);
      if (!multiple) continue;
      const rest = (): Poly =>
        goal
          .times(scale)
          .plus(scale - 1)
          .minus(multiple.times(poly));
      yield both(
        both(needs, () => this.prove(multiple, path)),
        () => this.prove(rest(), path),
      );
    }
    if (subject.cases) {
      yield subject.cases.reduce<Needs | undefined>(
        (proof, one) =>
          both(proof, () =>
            this.prove(goal.substitute(subject, one.value), extend(path, one.facts)),
          ),
        [],
      );
      return;
    }
    const at = (end: number) => (): Needs | undefined =>
      Number.isFinite(end) ? this.prove(goal.substitute(subject, Poly.of(end)), path) : undefined;
    const rising = this.prove(slope, path);
    const falling = rising ? undefined : this.prove(slope.times(-1), path);
    if (rising ?? falling) yield both(rising ?? falling, at(rising ? subject.lo : subject.hi));
    else yield both(at(subject.lo)(), at(subject.hi));
  }
}

/** What the launch must check for `goal >= 0` to hold on a path, or undefined if no proof is found. */
export function prove(goal: Poly, path: Path, asking: Asking): Needs | undefined {
  return new Search(asking).prove(goal, path);
}
