// What the range analysis knows of one value, and the unknowns that it makes up.
import { MAX_BLOCK_THREADS } from '@superstep/runtime';
import { builtin, constant, op, select } from '../../ir/build';
import { spellDivision } from '../../ir/expand';
import {
  I32_MAX,
  I32_MIN,
  U32_MAX,
  type ArrayVariable,
  type Axis,
  type BuiltinName,
  type Expr,
  type Kernel,
  type Type,
} from '../../ir/nodes';
import { isDivision, type OpName } from '../../ir/ops';
import { getOrInsert } from '../../maps';
import { proveAtCorners } from './corners';
import { launchCheck, launchExpression } from './launch-check';
import { fact, Poly, type Fact, type Interval, type Needs, type Unknown } from './polynomial';
import { both, extend, factsAbout, prove, type Asking, type Path } from './prover';

/** A whole number's exact value, and the tightest constant bounds known for it. They may be infinite. */
export interface Amount extends Interval {
  poly: Poly;
  /** Set if it may be NaN instead. This is then positive. */
  nan?: Poly;
}

/** What follows from a boolean being true or false. Undefined if it cannot be. */
export interface Truth {
  whenTrue?: Fact[];
  whenFalse?: Fact[];
}

/** Nothing is known of fractions. */
export type Known = Amount | Truth | undefined;

export const UNDECIDED: Truth = { whenTrue: [], whenFalse: [] };
export const I32: Interval = { lo: I32_MIN, hi: I32_MAX };
export const U32: Interval = { lo: 0, hi: U32_MAX };
export const NATURAL: Interval = { lo: 0, hi: I32_MAX };
/** The whole numbers that an `f32` holds, and those that a double does. */
export const SMALL: Interval = { lo: -(2 ** 24), hi: 2 ** 24 };
export const EXACT: Interval = { lo: -(2 ** 53), hi: 2 ** 53 };
export const ANY: Interval = { lo: -Infinity, hi: Infinity };
export const rangeOf = (type: Type): Interval =>
  type === 'i32' ? I32 : type === 'u32' ? U32 : ANY;
/** Of an array of words. */
export function rangeOfElement({ element, narrow }: ArrayVariable): Interval {
  if (!narrow) return rangeOf(element);
  const count = narrow.includes('8') ? 2 ** 8 : 2 ** 16;
  return narrow[0] === 'i' ? { lo: -count / 2, hi: count / 2 - 1 } : { lo: 0, hi: count - 1 };
}
export const magnitude = ({ lo, hi }: Interval): number => Math.max(Math.abs(lo), Math.abs(hi));
export const union = (ranges: Interval[]): Interval =>
  ranges.reduce((a, b) => ({ lo: Math.min(a.lo, b.lo), hi: Math.max(a.hi, b.hi) }));
/** Whether it is surely finite. */
export const isSettled = (amount: Amount): boolean =>
  !amount.nan && Number.isFinite(magnitude(amount));
export const inside = (a: Interval, b: Interval): boolean => a.lo >= b.lo && a.hi <= b.hi;
export const intersect = (a: Interval, b: Interval): Interval => ({
  lo: Math.max(a.lo, b.lo),
  hi: Math.min(a.hi, b.hi),
});
export const exactly = (value: number): Amount => ({ poly: Poly.of(value), lo: value, hi: value });

/** An operation on doubles, for the launch. One that divides by zero gives 0, so that it has a range. */
export function launchOperation(name: OpName, args: Expr[]): Expr {
  if (name !== 'rem' && !isDivision(name)) return op(name, args);
  const zero = constant(0, 'f64');
  return select(op('eq', [args[1], zero]), zero, spellDivision(op(name, args)));
}

const BLOCK_SIZE: Interval = { lo: 1, hi: MAX_BLOCK_THREADS };
const PROJECTION_DEPTH = 2;
/** A proof goes through each way that a value can have come. */
export const MAX_CASES = 16;
/** A variable that a loop moves by no more than this may stay in 32 bits. */
export const MAX_COUNTER_STEP = 1024;

export class Domain {
  /** What the proofs so far ask of the launch: those of numbers' ranges, and those that only drop a guard. */
  readonly needs: Needs = [];
  readonly guardNeeds: Needs = [];
  /** The positive divisors of quotients so far, by the key of what each leaves over. */
  readonly divisors = new Map<string, Amount>();
  private count = 0;
  private readonly named = new Map<unknown, Amount>();

  constructor(
    private readonly kernel: Kernel | undefined,
    /** See `KernelOptions`. */
    readonly wraps: boolean,
    /** Whether proofs may rest on conditions that the launch checks. */
    readonly speculative: boolean,
  ) {}

  /** A new unknown. `describe` gives polynomials in it that are not negative. */
  fresh(
    { lo, hi }: Interval,
    describe: (self: Poly) => (Poly | Fact)[] = () => [],
    extra: Pick<Unknown, 'atLaunch' | 'cases' | 'isNarrow' | 'isGain'> = {},
  ): Amount {
    const unknown: Unknown = { id: this.count++, lo, hi, facts: [], ...extra };
    const poly = Poly.of(unknown);
    unknown.facts = describe(poly)
      .map((known) => (known instanceof Poly ? fact(known) : known))
      .filter((known) => known.subject === unknown && known.poly.manageable);
    return { poly, lo, hi };
  }

  /** A whole number in the range, or NaN. */
  unsettled({ lo, hi }: Interval): Amount {
    const nan = this.fresh({ lo: 0, hi: 1 }).poly;
    return { ...this.fresh({ lo, hi }), nan };
  }

  /** An unknown that is positive if the amount is zero. No polynomial can say that a value is not. */
  zeroFlag({ poly }: Amount): Poly {
    return this.once(`zero ${poly.key}`, () => this.fresh({ lo: 0, hi: 1 })).poly;
  }

  once(key: unknown, make: () => Amount): Amount {
    return getOrInsert(this.named, key, () => make());
  }

  atLaunch(key: unknown, expr: Expr, range: Interval): Amount {
    if (expr.kind === 'const') return exactly(expr.value);
    return this.once(key, () => this.fresh(range, undefined, { atLaunch: expr }));
  }

  builtin(name: BuiltinName, axis: Axis): Amount {
    const key = `${name}.${axis}`;
    const below = (size: Amount): Amount =>
      size.hi === 1
        ? exactly(0)
        : this.once(key, () =>
            this.fresh({ lo: 0, hi: size.hi - 1 }, (self) => [size.poly.minus(1).minus(self)]),
          );
    switch (name) {
      case 'blockDim': {
        const fixed = this.kernel?.options.block?.[axis];
        return fixed ? exactly(fixed) : this.atLaunch(key, builtin(name, axis), BLOCK_SIZE);
      }
      case 'gridDim': {
        // The launch refuses more threads along an axis than an i32 can count.
        const hi = Math.floor(I32_MAX / this.builtin('blockDim', axis).lo);
        return this.atLaunch(key, builtin(name, axis), { lo: 1, hi });
      }
      case 'globalDim':
        return this.atLaunch(key, builtin(name, axis), { lo: 1, hi: I32_MAX });
      case 'warpSize':
      case 'warpLanes':
        return this.once(key, () => this.fresh({ lo: 1, hi: 32 }));
      case 'warpLane':
        return below(this.builtin('warpLanes', 0));
      case 'blockIdx':
        return below(this.builtin('gridDim', axis));
      case 'threadIdx':
        return below(this.builtin('blockDim', axis));
      case 'globalIdx': {
        if (!this.kernel?.wholeBlocks) return below(this.builtin('globalDim', axis));
        const first = this.builtin('blockIdx', axis).poly.times(
          this.builtin('blockDim', axis).poly,
        );
        return { poly: first.plus(this.builtin('threadIdx', axis).poly), lo: 0, hi: I32_MAX - 1 };
      }
    }
  }

  /** The search tells whether a condition is worth asking. With several unknowns, the corners give a tighter one. */
  private prove(goal: Poly, path: Path, asking: Asking): Needs | undefined {
    const proof = prove(goal, path, asking);
    return (!!proof?.length && proveAtCorners(goal, path, this)) || proof;
  }

  attempt(goals: Poly[], path: Path, asking: Asking): Needs | undefined {
    const allowed = this.speculative ? asking : 'nothing';
    return goals.reduce<Needs | undefined>(
      (proof, goal) => both(proof, () => this.prove(goal, path, allowed)),
      [],
    );
  }

  /** Whether no goal is negative. If that takes conditions, the launch will check them. */
  holds(goals: Poly[], path: Path, asking: Asking): boolean {
    const proof = this.attempt(goals, path, asking);
    if (proof) this.needs.push(...proof);
    return proof !== undefined;
  }

  fits(amount: Amount, range: Interval, path: Path, asking: Asking): boolean {
    if (amount.lo > range.hi || amount.hi < range.lo) return false;
    const goals: Poly[] = [];
    if (amount.lo < range.lo) goals.push(amount.poly.minus(range.lo));
    if (amount.hi > range.hi) goals.push(amount.poly.times(-1).plus(range.hi));
    return this.holds(goals, path, asking);
  }

  /** `floor(dividend / divisor)` of launch-time polynomials. */
  quotientAtLaunch(dividend: Poly, divisor: Poly): Poly {
    const expr = launchOperation('divFloor', [dividend, divisor].map(launchExpression));
    const size = Math.max(Math.abs(dividend.interval.lo), Math.abs(dividend.interval.hi));
    const hi = Math.ceil(size / Math.max(1, divisor.interval.lo));
    return this.atLaunch(`${dividend.key} / ${divisor.key}`, expr, { lo: -hi, hi }).poly;
  }

  /** The least or the greatest of launch-time polynomials. */
  extremeAtLaunch(name: 'min' | 'max', values: Poly[]): Poly {
    const sign = name === 'min' ? 1 : -1;
    const covers = (a: Poly, b: Poly): boolean => b.minus(a).times(sign).interval.lo >= 0;
    const kept = values.reduce<Poly[]>(
      (some, value) =>
        some.some((one) => covers(one, value))
          ? some
          : [...some.filter((one) => !covers(value, one)), value],
      [],
    );
    if (kept.length === 1) return kept[0];
    const [lo, hi] = (['lo', 'hi'] as const).map((end) =>
      Math[name](...kept.map(({ interval }) => interval[end])),
    );
    const expr = kept.map(launchExpression).reduce((a, b) => op(name, [a, b]));
    return this.atLaunch(`${name} ${kept.map(({ key }) => key).join()}`, expr, { lo, hi }).poly;
  }

  /** One launch-time polynomial where some conditions hold, and another elsewhere. */
  choiceAtLaunch(needs: Needs, then: Poly, otherwise: Poly): Poly {
    const [a, b] = [then, otherwise].map(({ interval }) => interval);
    const key = `${needs.map((clause) => clause.map((one) => one.key).join('|')).join()} ? ${then.key} : ${otherwise.key}`;
    const expr = select(launchCheck(needs), launchExpression(then), launchExpression(otherwise));
    return this.atLaunch(key, expr, { lo: Math.min(a.lo, b.lo), hi: Math.max(a.hi, b.hi) }).poly;
  }

  /** Upper bounds that the launch can compute, each with the conditions under which it holds. */
  ceilings(poly: Poly, path: Path): { bound: Poly; needs: Needs }[] {
    const { poly: top } = this.atLaunch('ceiling', builtin('globalDim', 0), ANY);
    const [{ factors }] = top.terms.values();
    const isBound = (condition: Poly): boolean =>
      condition.coefficientOf(factors[0]).constant === 1;
    const mentions = (clause: Poly[]): boolean =>
      clause.some((condition) => condition.coefficientOf(factors[0]).constant !== 0);
    const proof = this.attempt([top.minus(poly)], path, 'likely') ?? [];
    const bounding = proof.filter(mentions);
    if (bounding.length !== 1) return [];
    const needs = proof.filter((clause) => !mentions(clause));
    return bounding[0].filter(isBound).map((condition) => ({ bound: top.minus(condition), needs }));
  }

  /** Adds facts to a path, with what follows from them for older unknowns. */
  assume(path: Path, facts: Fact[], depth = PROJECTION_DEPTH): Path {
    return facts.reduce((known, given) => {
      const { poly, subject, needs } = given;
      if (!poly.manageable || poly.interval.lo >= 0) return known;
      const slope = subject && poly.coefficientOf(subject).constant;
      if (!subject || !slope) return extend(known, [given]);

      const derived: Fact[] = [];
      const rest = poly.minus(Poly.of(subject).times(slope));
      // `16k < n` bounds k by a quotient that only the launch can round down.
      if (slope < -1 && !rest.newest && this.speculative) {
        const most = this.quotientAtLaunch(rest, Poly.of(-slope));
        derived.push(fact(most.minus(Poly.of(subject)), needs));
      }
      const projected: Fact[] = [];
      for (const other of depth > 0 ? factsAbout(subject, known) : []) {
        const opposite = other.poly.coefficientOf(subject).constant;
        if (!opposite || opposite * slope > 0) continue;
        const sum = poly.times(Math.abs(opposite)).plus(other.poly.times(Math.abs(slope)));
        projected.push(
          fact(
            sum,
            both(needs, () => other.needs),
          ),
        );
      }
      return extend(this.assume(known, projected, depth - 1), [given, ...derived]);
    }, path);
  }

  /** The value of a variable where paths meet, or of a `select`. */
  oneOf(options: { known: Known; facts: Fact[] }[]): Known {
    const [first] = options;
    if (options.every(({ known }) => known === first.known)) return first.known;
    if (options.some(({ known }) => !known)) return undefined;
    if (!('poly' in first.known!)) {
      const side = (name: keyof Truth): Fact[] | undefined => {
        const possible = options.filter(({ known }) => (known as Truth)[name]);
        if (possible.length !== 1) return possible.length === 0 ? undefined : [];
        return [...possible[0].facts, ...(possible[0].known as Truth)[name]!];
      };
      return { whenTrue: side('whenTrue'), whenFalse: side('whenFalse') };
    }
    const amounts = options.map(({ known }) => known as Amount);
    const lo = Math.min(...amounts.map((amount) => amount.lo));
    const hi = Math.max(...amounts.map((amount) => amount.hi));
    if (amounts.some(({ nan }) => nan)) return this.unsettled({ lo, hi });
    if (options.length > MAX_CASES) return this.fresh({ lo, hi });
    const cases = options.map(({ facts }, i) => ({ value: amounts[i].poly, facts }));
    return this.fresh({ lo, hi }, undefined, { cases });
  }
}
