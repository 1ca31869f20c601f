// Loop invariants are guessed, then checked at the loop's end. A wrong guess is dropped for good, so
// even nested loops are walked only a few times.
import { isOp } from '../../ir/build';
import type { Expr, Loop, Stmt, Variable } from '../../ir/nodes';
import { contains, declaredIn, valuesBySlot } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import {
  ANY,
  EXACT,
  exactly,
  I32,
  intersect,
  isSettled,
  rangeOf,
  SMALL,
  U32,
  type Amount,
  type Domain,
} from './domain';
import { covers, Growth, NO_REACH, product, widest, type Reach } from './growth';
import { multiplyIntervals, type Interval, type Poly } from './polynomial';
import type { Asking, Path } from './prover';

/** Constant bounds that a variable may keep. */
const LIMITS = {
  natural: { ...ANY, lo: 0 },
  aboveSmall: { ...ANY, lo: SMALL.lo },
  belowSmall: { ...ANY, hi: SMALL.hi },
  aboveI32: { ...ANY, lo: I32.lo },
  belowI32: { ...ANY, hi: I32.hi },
  belowU32: { ...ANY, hi: U32.hi },
  aboveExact: { ...ANY, lo: EXACT.lo },
  belowExact: { ...ANY, hi: EXACT.hi },
} satisfies Record<string, Interval>;
type Limit = keyof typeof LIMITS;

/**
 * `stride`: it grows by the same amount in every round. `total`: what a round adds to it has bounds.
 * `number`: it is never NaN. `whole`: it never has a fraction.
 */
type Guess = 'stride' | 'total' | 'rises' | 'falls' | 'number' | 'whole' | Limit;
type Check = [Guess, (next: Amount, end: Path) => boolean];

/** How often the bounds of a total's step are widened before it is given up. */
const MAX_WIDENINGS = 3;

/** The signed amount that a variable grows by, if the loop's one update of it looks like `v += c`. */
export function strideOf(
  variable: Variable,
  body: Stmt[],
  changing: (variable: Variable) => boolean,
): { step: Expr; sign: number } | undefined {
  const values = valuesBySlot(body).get(variable) ?? [];
  const bare = (expr: Expr): Expr =>
    isOp(expr, 'convert') || isOp(expr, 'wrap') || isOp(expr, 'fit') ? bare(expr.args[0]) : expr;
  const update = values.length === 1 ? bare(values[0]) : undefined;
  if (update?.kind !== 'op' || (update.op !== 'add' && update.op !== 'sub')) return undefined;
  const [self, step] = [bare(update.args[0]), update.args[1]];
  const local = declaredIn(body);
  const varies = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    (expr.kind === 'read' && (changing(expr.variable) || local.has(expr.variable)));
  if (self.kind !== 'read' || self.variable !== variable || contains(step, varies))
    return undefined;
  return { step, sign: update.op === 'add' ? 1 : -1 };
}

/** A variable's value at the top of a round, and what must hold of its value at the bottom. */
export interface Invariant {
  amount?: Amount;
  /** Drops the guesses that do not hold, and returns whether all did. */
  verify(next: Amount | undefined, path: Path): boolean;
}

/** What is known of a variable where a loop begins. */
export interface Entry {
  start: Amount;
  path: Path;
  /** Whether it is worth a condition on the launch that it fits 32 bits. */
  matters: boolean;
  /** How many rounds have been run, and the most that can be. */
  round: Poly;
  rounds: Amount;
  /** The most in any thread, if the launch can work that out. */
  longest(): Amount;
  /** What each round adds, if that looks to be the same. */
  step?: Amount;
}

interface Tried {
  refuted: Set<Guess>;
  reach: Reach;
  widenings: number;
}

export class Guesses {
  private readonly records = new Map<Loop, Map<Variable, Tried>>();
  private readonly growth = new Growth();

  constructor(private readonly domain: Domain) {}

  invariant(loop: Loop, variable: Variable, entry: Entry): Invariant {
    const record = getOrInsert(
      getOrInsert(this.records, loop, () => new Map<Variable, Tried>()),
      variable,
      () => ({ refuted: new Set<Guess>(), reach: NO_REACH, widenings: 0 }),
    );
    const { refuted } = record;
    if (refuted.has('whole')) return { verify: () => true };
    const checks: Check[] = [];
    const verify = (next: Amount | undefined, end: Path): boolean => {
      const before = record.reach;
      const failed: Guess[] = !next
        ? ['whole']
        : next.nan && !refuted.has('number')
          ? ['number']
          : checks.flatMap(([guess, check]) => (check(next, end) ? [] : [guess]));
      for (const guess of failed) refuted.add(guess);
      return failed.length === 0 && record.reach === before;
    };
    if (!isSettled(entry.start)) refuted.add('number');
    if (refuted.has('number')) return { amount: this.domain.unsettled(ANY), verify };

    const isDouble = variable.type === 'f64';
    const { step } = entry;
    const strides = step && isSettled(step) && !refuted.has('stride');
    const totals = isDouble && !refuted.has('total');
    const range = this.limits(variable, entry, refuted, checks, !strides && !totals);
    const amount =
      (strides && this.striding(entry, range, checks)) ||
      (totals && this.totalling(entry, range, record, checks)) ||
      this.moving(entry, range, refuted, checks);
    return { amount, verify };
  }

  /** The bounds of a stride or a total follow from its rounds, so it is spared most of these guesses. */
  private limits(
    { type }: Variable,
    { start, path, matters }: Entry,
    refuted: Set<Guess>,
    checks: Check[],
    all: boolean,
  ): Interval {
    const { domain } = this;
    const tried: Limit[] =
      type !== 'f64'
        ? type === 'i32'
          ? ['natural']
          : []
        : all
          ? (Object.keys(LIMITS) as Limit[])
          : ['natural', 'aboveI32', 'belowI32'];
    let range = rangeOf(type);
    for (const guess of tried) {
      const limit = LIMITS[guess];
      const asking: Asking = matters && /I32|Exact/.test(guess) ? 'likely' : 'nothing';
      if (refuted.has(guess) || !domain.fits(start, limit, path, asking)) continue;
      range = intersect(range, limit);
      const keeping = guess === 'natural' && matters ? 'likely' : asking;
      checks.push([guess, (next, end) => domain.fits(next, limit, end, keeping)]);
    }
    return range;
  }

  private striding(
    { start, step, round, rounds, longest }: Entry,
    range: Interval,
    checks: Check[],
  ): Amount | undefined {
    const poly = start.poly.plus(step!.poly.times(round));
    if (!poly.manageable) return undefined;
    checks.push(['stride', (next) => next.poly.minus(poly).minus(step!.poly).constant === 0]);
    this.growth.totals.set(round.newest!, { up: longest(), down: exactly(0) });
    const moved = multiplyIntervals(step!, { lo: 0, hi: rounds.hi });
    return { poly, ...intersect(range, { lo: start.lo + moved.lo, hi: start.hi + moved.hi }) };
  }

  private totalling(
    { start, round, longest }: Entry,
    range: Interval,
    record: Tried,
    checks: Check[],
  ): Amount | undefined {
    const { reach } = record;
    const [up, down] = [product(reach.up, longest()), product(reach.down, longest())];
    if (!up || !down) return undefined;
    const gain = this.domain.fresh(
      { lo: -down.hi, hi: up.hi },
      (self) => [reach.up.poly.times(round).minus(self), reach.down.poly.times(round).plus(self)],
      { isGain: true },
    );
    const total = { gained: gain.poly.newest!, value: start.poly.plus(gain.poly) };
    this.growth.totals.set(total.gained, { up, down });
    checks.push([
      'total',
      (next) => {
        const step = this.growth.reachOf(next.poly.minus(total.value), total);
        if (!step || covers(reach, step)) return !!step;
        record.reach = widest(reach, step);
        return record.widenings++ < MAX_WIDENINGS;
      },
    ]);
    const bounds = { lo: start.lo + gain.lo, hi: start.hi + gain.hi };
    return { poly: total.value, ...intersect(range, bounds) };
  }

  private moving(
    { start, matters }: Entry,
    range: Interval,
    refuted: Set<Guess>,
    checks: Check[],
  ): Amount {
    const { domain } = this;
    const signs = (['rises', 'falls'] as const)
      .filter((guess) => matters && !refuted.has(guess))
      .map((guess) => {
        const sign = guess === 'rises' ? 1 : -1;
        const gain = (next: Amount): Poly => next.poly.minus(start.poly).times(sign);
        checks.push([guess, (next, end) => domain.holds([gain(next)], end, 'likely')]);
        return sign;
      });
    return domain.fresh(range, (self) => signs.map((sign) => self.minus(start.poly).times(sign)));
  }
}
