// Loop invariants are guessed, then checked at the loop's end. A wrong guess is dropped for good, so
// even nested loops are walked only a few times.
import { isOp } from '../../ir/build';
import { isInteger, type Expr, type Loop, type Stmt, type Variable } from '../../ir/nodes';
import { contains, declaredIn, valuesBySlot } from '../../ir/walk';
import { I32, rangeOf, U32, type Amount, type Domain } from './domain';
import type { Interval, Poly } from './polynomial';
import type { Path } from './prover';

/** Constant bounds that a variable may keep. */
const LIMITS = {
  natural: { lo: 0, hi: Infinity },
  aboveI32: { lo: I32.lo, hi: Infinity },
  belowI32: { lo: -Infinity, hi: I32.hi },
  belowU32: { lo: -Infinity, hi: U32.hi },
} satisfies Record<string, Interval>;

/** `stride`: it grows by the same amount in every round. */
export type Guess = 'stride' | 'rises' | 'falls' | keyof typeof LIMITS;

/** The signed amount that a variable grows by, if the loop's one update of it looks like `v += c`. */
export function strideOf(
  variable: Variable,
  body: Stmt[],
  changing: (variable: Variable) => boolean,
): { step: Expr; sign: number } | undefined {
  const values = valuesBySlot(body).get(variable) ?? [];
  const bare = (expr: Expr): Expr =>
    isOp(expr, 'convert') && isInteger(expr.args[0].type) ? bare(expr.args[0]) : expr;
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
  amount: Amount;
  /** Drops the guesses that do not hold, and returns whether all did. */
  verify(next: Amount, path: Path): boolean;
}

export class Guesses {
  private readonly refuted = new Map<Loop, Map<Variable, Set<Guess>>>();

  constructor(private readonly domain: Domain) {}

  private refutedFor(loop: Loop, variable: Variable): Set<Guess> {
    const ofLoop = this.refuted.get(loop) ?? new Map<Variable, Set<Guess>>();
    const guesses = ofLoop.get(variable) ?? new Set<Guess>();
    this.refuted.set(loop, ofLoop.set(variable, guesses));
    return guesses;
  }

  invariant(
    loop: Loop,
    variable: Variable,
    start: Amount,
    path: Path,
    stride?: { step: Amount; sign: number; round: Poly },
  ): Invariant {
    const refuted = this.refutedFor(loop, variable);
    const { domain } = this;
    const checks: [Guess, (next: Amount, end: Path) => boolean][] = [];
    const range = { ...rangeOf(variable.type) };
    const verify = (next: Amount, end: Path): boolean => {
      const failed = checks.filter(([, check]) => !check(next, end));
      for (const [guess] of failed) refuted.add(guess);
      return failed.length === 0;
    };

    for (const [guess, limit] of Object.entries(LIMITS) as [Guess, Interval][]) {
      const useful = variable.type === 'wide' || (guess === 'natural' && variable.type === 'i32');
      const asking = guess === 'natural' ? 'nothing' : 'likely';
      if (!useful || refuted.has(guess) || !domain.fits(start, limit, path, asking)) continue;
      range.lo = Math.max(range.lo, limit.lo);
      range.hi = Math.min(range.hi, limit.hi);
      checks.push([guess, (next, end) => domain.fits(next, limit, end, 'likely')]);
    }

    const step = stride?.step.poly.times(stride.sign);
    const poly = step && start.poly.plus(step.times(stride!.round));
    if (poly?.manageable && !refuted.has('stride')) {
      checks.push(['stride', (next) => next.poly.minus(poly).minus(step!).constant === 0]);
      return { amount: { poly, ...range }, verify };
    }

    const signs = (['rises', 'falls'] as const)
      .filter((guess) => !refuted.has(guess))
      .map((guess) => {
        const sign = guess === 'rises' ? 1 : -1;
        const gain = (next: Amount): Poly => next.poly.minus(start.poly).times(sign);
        checks.push([guess, (next, end) => domain.holds([gain(next)], end, 'likely')]);
        return sign;
      });
    const amount = domain.fresh(range, (self) =>
      signs.map((sign) => self.minus(start.poly).times(sign)),
    );
    return { amount, verify };
  }
}
