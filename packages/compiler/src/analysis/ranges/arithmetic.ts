// What each integer operation gives, and whether it needs JavaScript's special cases.
import { convert, op } from '../../ir/build';
import { I32_MAX, type Op, type Type } from '../../ir/nodes';
import type { Comparison, OpName } from '../../ir/ops';
import { MODULAR } from '../numbers';
import {
  EXACT,
  exactly,
  I32,
  inside,
  intersect,
  launchOperation,
  magnitude,
  NATURAL,
  rangeOf,
  type Amount,
  type Domain,
  type Truth,
} from './domain';
import { launchExpression } from './launch-check';
import { fact, multiplyIntervals, Poly, type Fact, type Interval } from './polynomial';
import type { Asking, Path } from './prover';

export interface Outcome {
  amount: Amount;
  /** Set if the operation needs no special case. It may then be a simpler one. */
  plainAs?: OpName;
}

const NOT_NEGATIVE: Interval = { lo: 0, hi: Infinity };
const POSITIVE: Interval = { lo: 1, hi: Infinity };
const SYMMETRIC: Interval = { lo: -I32_MAX, hi: I32_MAX };
/** Three squares of anything in here add up within an i32. */
const DISTANCE: Interval = { lo: -26_754, hi: 26_754 };

export class Arithmetic {
  constructor(
    private readonly domain: Domain,
    private readonly path: Path,
    private readonly asking: Asking,
  ) {}

  fits(amount: Amount, range: Interval): boolean {
    return this.domain.fits(amount, range, this.path, this.asking);
  }

  private evidently(amount: Amount, range: Interval): boolean {
    return this.domain.fits(amount, range, this.path, 'nothing');
  }

  apply(expr: Op, args: Amount[]): Outcome {
    const outcome = this.compute(expr, args);
    const { amount } = outcome;
    if (expr.op === 'divEven' || !amount.poly.newest || args.some((arg) => arg.poly.newest))
      return outcome;
    // Whatever it does, the launch can do it too.
    const operands = args.map((arg, i) => convert(launchExpression(arg.poly), expr.args[i].type));
    const key = `${expr.op} ${expr.type} ${args.map((arg) => arg.poly.key).join()}`;
    const isDouble = expr.type === 'f64';
    if (!args.every((arg, i) => expr.args[i].type !== 'f64' || inside(arg.poly.interval, EXACT)))
      return outcome;
    const computed = isDouble
      ? launchOperation(expr.op, operands)
      : op(expr.op, operands, expr.type);
    const { poly } = this.domain.atLaunch(key, computed, this.rangeOnAnyPath(expr, args));
    return { ...outcome, amount: { ...amount, poly } };
  }

  /** A launch-time unknown is shared between paths, so its own range may not rest on this one. */
  private rangeOnAnyPath({ op: name, type }: Op, args: Amount[]): Interval {
    const [a, b] = args.map(({ poly }) => poly.interval);
    if (name === 'min' || name === 'max')
      return intersect({ lo: Math[name](a.lo, b.lo), hi: Math[name](a.hi, b.hi) }, rangeOf(type));
    const shrinks = name === 'shr' || (name.startsWith('div') && b.lo >= 0);
    if (shrinks && a.lo >= 0) return intersect({ lo: 0, hi: a.hi }, rangeOf(type));
    const size = magnitude(a);
    return type === 'f64' && !MODULAR.has(name) ? { lo: -size, hi: size } : rangeOf(type);
  }

  private compute({ op: name, type }: Op, args: Amount[]): Outcome {
    const [a, b] = args;
    const opaque = (range: Interval, describe?: (self: Poly) => Poly[]): Outcome => ({
      amount: this.domain.fresh(intersect(range, rangeOf(type)), describe),
    });
    switch (name) {
      case 'add':
        return this.exact(name, type, {
          poly: a.poly.plus(b.poly),
          lo: a.lo + b.lo,
          hi: a.hi + b.hi,
        });
      case 'sub':
        return (
          this.asRemainder(a.poly.minus(b.poly)) ??
          this.exact(name, type, {
            poly: a.poly.minus(b.poly),
            lo: a.lo - b.hi,
            hi: a.hi - b.lo,
          })
        );
      case 'neg':
        return this.exact(name, type, { poly: a.poly.times(-1), lo: -a.hi, hi: -a.lo });
      case 'mul':
        return this.product(type, a, b);
      case 'convert':
        return type === 'f64' ? { amount: a } : this.exact(name, type, a);
      case 'shl':
        if (b.poly.constant === undefined) return opaque(rangeOf(type));
        return { amount: this.product(type, a, exactly(2 ** (b.poly.constant & 31))).amount };
      case 'shr':
        if (b.poly.constant !== undefined) {
          return { amount: this.floorQuotient(a, exactly(2 ** (b.poly.constant & 31))) };
        }
        if (!this.evidently(a, NOT_NEGATIVE)) return opaque({ lo: a.lo, hi: Math.max(a.hi, 0) });
        return opaque({ lo: 0, hi: a.hi }, (self) => [a.poly.minus(self)]);
      case 'divTrunc':
      case 'divFloor':
      case 'divCeil':
      case 'divRound':
      case 'divEven':
        return this.quotient(name, type, a, b);
      case 'rem':
        return this.remainder(a, b);
      case 'min':
      case 'max':
        return { amount: this.extreme(name, a, b) };
      case 'abs':
        if (this.fits(a, SYMMETRIC))
          return { amount: this.absolute({ ...a, ...intersect(a, SYMMETRIC) }) };
        return type === 'i32' ? opaque(I32) : { amount: this.absolute(a) };
      case 'bitAnd': {
        const masks = args.filter((arg) => this.evidently(arg, NOT_NEGATIVE));
        if (!masks.includes(b) && this.fits(b, NOT_NEGATIVE)) masks.push(b);
        if (masks.length === 0) return opaque(rangeOf(type));
        const hi = Math.min(...masks.map((mask) => mask.hi));
        return opaque({ lo: 0, hi }, (self) => masks.map((mask) => mask.poly.minus(self)));
      }
      case 'bitOr':
      case 'bitXor':
        if (a.lo < 0 || b.lo < 0) return opaque(rangeOf(type));
        return opaque({ lo: 0, hi: 2 ** (32 - Math.clz32(Math.max(a.hi, b.hi))) - 1 });
      case 'clz32':
      case 'popcount':
        return opaque({ lo: 0, hi: 32 });
      case 'sign':
        return opaque({ lo: -1, hi: 1 });
      default:
        return opaque(rangeOf(type));
    }
  }

  /** The mathematical result if the type holds it. If not, it wraps or rounds. */
  private exact(name: OpName, type: Type, ideal: Amount): Outcome {
    const range = type === 'f64' ? I32 : rangeOf(type);
    const amount = { poly: ideal.poly, ...intersect(ideal, ideal.poly.interval) };
    const manageable = amount.poly.manageable;
    if (manageable ? this.fits(amount, range) : inside(amount, range)) {
      const fitted = intersect(amount, range);
      return {
        amount: manageable ? { ...amount, ...fitted } : this.domain.fresh(fitted),
        plainAs: name,
      };
    }
    if (type !== 'f64') return { amount: this.domain.fresh(range) };
    const lossless = manageable && this.domain.fits(amount, EXACT, this.path, 'likely');
    return {
      amount: lossless ? { ...amount, ...intersect(amount, EXACT) } : this.domain.fresh(ideal),
    };
  }

  private product(type: Type, a: Amount, b: Amount): Outcome {
    const range = multiplyIntervals(a, b);
    const isSquare = a.poly === b.poly;
    if (isSquare) range.lo = 0;
    const outcome = this.exact('mul', type, { poly: a.poly.times(b.poly), ...range });
    if (outcome.plainAs || type === 'u32' || !a.poly.newest || !b.poly.newest) return outcome;
    // Distances have no fixed sign, which the prover needs. Bound each factor instead.
    if (!this.fits(a, DISTANCE) || !this.fits(b, DISTANCE)) return outcome;
    const bounded = intersect(range, multiplyIntervals(DISTANCE, DISTANCE));
    return { amount: this.domain.fresh(bounded), plainAs: 'mul' };
  }

  /** `i - q * n`, where `q` is `i / n` rounded down, has the bounds of `i % n`. */
  private asRemainder(difference: Poly): Outcome | undefined {
    const { domain } = this;
    const divisor = difference.terms.size > 1 && domain.divisors.get(difference.key);
    if (!divisor) return undefined;
    const amount = domain.fresh({ lo: 0, hi: divisor.hi - 1 }, (self) => [
      divisor.poly.minus(1).minus(self),
      difference.minus(self),
      self.minus(difference),
    ]);
    return { amount, plainAs: 'sub' };
  }

  /** For a positive divisor. */
  private floorQuotient(a: Amount, b: Amount): Amount {
    const natural = this.evidently(a, NOT_NEGATIVE);
    const least = Math.max(b.lo, 1);
    const lo = natural ? 0 : Math.floor(a.lo / least);
    const hi = a.hi < 0 ? -1 : Math.floor(a.hi / least);
    const ceilings = a.poly.newest && !b.poly.newest ? this.domain.ceilings(a.poly, this.path) : [];
    return this.domain.fresh({ lo, hi }, (self) => {
      const rest = a.poly.minus(self.times(b.poly));
      if (inside(b, NATURAL)) this.domain.divisors.set(rest.key, b);
      return [
        rest,
        b.poly.minus(1).minus(rest),
        ...(natural ? [a.poly.minus(self)] : []),
        ...ceilings.map(({ bound, needs }) =>
          fact(this.domain.quotientAtLaunch(bound, b.poly).minus(self), needs),
        ),
      ];
    });
  }

  private quotient(name: OpName, type: Type, a: Amount, b: Amount): Outcome {
    const positive = this.fits(b, POSITIVE);
    const exact = inside(a, EXACT);
    if (
      positive &&
      exact &&
      (name === 'divFloor' || name === 'divTrunc') &&
      this.fits(a, NOT_NEGATIVE)
    ) {
      return {
        amount: this.floorQuotient({ ...a, lo: Math.max(a.lo, 0) }, b),
        plainAs: 'divTrunc',
      };
    }
    if (positive && exact && name === 'divFloor') return { amount: this.floorQuotient(a, b) };
    const size = magnitude(a);
    const range = positive
      ? {
          lo: Math.min(Math.floor(a.lo / Math.max(b.lo, 1)), 0),
          hi: Math.max(Math.ceil(a.hi / Math.max(b.lo, 1)), 0),
        }
      : { lo: -size, hi: size };
    const wraps = type === 'i32' && !inside(range, I32);
    const amount = this.domain.fresh(wraps ? I32 : intersect(range, rangeOf(type)));
    return { amount, plainAs: positive && name === 'divTrunc' ? name : undefined };
  }

  private remainder(a: Amount, b: Amount): Outcome {
    const positive = this.fits(b, POSITIVE);
    const natural = this.fits(a, NOT_NEGATIVE);
    const most = Math.max(magnitude(b) - 1, 0);
    const range = {
      lo: natural ? 0 : Math.max(Math.min(a.lo, 0), -most),
      hi: Math.min(Math.max(a.hi, 0), most),
    };
    const amount = this.domain.fresh(range, (self) => [
      ...(positive ? [b.poly.minus(1).minus(self)] : []),
      ...(positive && !natural ? [b.poly.minus(1).plus(self)] : []),
      ...(natural ? [a.poly.minus(self)] : []),
    ]);
    return { amount, plainAs: positive ? 'rem' : undefined };
  }

  private extreme(name: 'min' | 'max', a: Amount, b: Amount): Amount {
    const sign = name === 'min' ? 1 : -1;
    const simplestFirst = b.poly.newest ? [a, b] : [b, a];
    const range = { lo: Math[name](a.lo, b.lo), hi: Math[name](a.hi, b.hi) };
    const cases = [a, b].map(({ poly }) => ({ value: poly, facts: [] }));
    return this.domain.fresh(
      range,
      (self) => simplestFirst.map(({ poly }) => poly.minus(self).times(sign)),
      { cases },
    );
  }

  private absolute(a: Amount): Amount {
    const cases = [1, -1].map((sign) => ({
      value: a.poly.times(sign),
      facts: [fact(a.poly.times(sign))],
    }));
    return this.domain.fresh({ lo: 0, hi: magnitude(a) }, (self) => [self], { cases });
  }

  compare(name: Comparison, a: Amount, b: Amount): Truth {
    const gap = b.poly.minus(a.poly);
    const less = (difference: Poly): Truth => ({
      whenTrue: [fact(difference.minus(1))],
      whenFalse: [fact(difference.times(-1))],
    });
    if (name === 'lt' || name === 'le') return less(gap.plus(name === 'le' ? 1 : 0));
    if (name === 'gt' || name === 'ge') return less(gap.times(-1).plus(name === 'ge' ? 1 : 0));
    const sides = [gap, gap.times(-1)];
    const equal = sides.map((side) => fact(side));
    // Unequal to its own bound, a value is strictly inside that bound.
    const unequal = sides.flatMap((side): Fact[] => {
      const needs = this.domain.attempt([side], this.path, 'likely');
      return needs ? [fact(side.minus(1), needs)] : [];
    });
    return name === 'eq'
      ? { whenTrue: equal, whenFalse: unequal }
      : { whenTrue: unequal, whenFalse: equal };
  }
}
