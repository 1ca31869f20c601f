// What is known of a double that is a whole number, and of what JavaScript's operators make of such.
import { convert, op } from '../../ir/build';
import type { Op } from '../../ir/nodes';
import { isDivision, isRounding, type Comparison, type OpName } from '../../ir/ops';
import { MODULAR } from '../numbers';
import type { Arithmetic } from './arithmetic';
import {
  ANY,
  I32,
  inside,
  intersect,
  isSettled,
  type Amount,
  type Domain,
  type Truth,
} from './domain';
import { fact, type Fact, type Interval } from './polynomial';

const NOT_NEGATIVE: Interval = { lo: 0, hi: Infinity };
const POSITIVE: Interval = { lo: 1, hi: Infinity };

const OF_WHOLES = new Set<OpName>([...MODULAR, 'abs', 'min', 'max', 'rem', 'sign']);

export const mayBeZero = ({ lo, hi }: Interval): boolean => lo <= 0 && hi >= 0;

export class Doubles {
  constructor(
    private readonly domain: Domain,
    private readonly arithmetic: Arithmetic,
  ) {}

  /** The operands of a division, with their signs where those can be proved. */
  withSigns(amounts: Amount[]): Amount[] {
    return amounts.map((amount, i) => {
      const sign = i === 0 ? NOT_NEGATIVE : POSITIVE;
      const holds = isSettled(amount) && this.arithmetic.fits(amount, sign);
      return holds ? { ...amount, ...intersect(amount, sign) } : amount;
    });
  }

  /** Undefined if the result may have a fraction. So is each operand that may. */
  apply(expr: Op, operands: (Amount | undefined)[]): Amount | undefined {
    const { domain } = this;
    const name = expr.op;
    const rounds = isRounding(name) || isDivision(name) || name === 'sign';
    if (!rounds && !OF_WHOLES.has(name)) return undefined;
    if (operands.includes(undefined))
      return rounds ? domain.unsettled(name === 'sign' ? { lo: -1, hi: 1 } : ANY) : undefined;
    const amounts = operands as Amount[];
    const [a, b] = amounts;
    if (isRounding(name)) return a;
    if (!amounts.every(isSettled)) return this.ofUnsettled(name, amounts);
    const { amount } = this.arithmetic.apply(expr, amounts);
    const divides = name === 'rem' || isDivision(name);
    if (divides && mayBeZero(b) && !domain.wraps) {
      const isZero = domain.zeroFlag(b);
      if (name === 'rem') return { ...domain.fresh(amount), nan: isZero };
      if (!this.arithmetic.fits({ poly: isZero, lo: 0, hi: 1 }, { lo: 0, hi: 0 }))
        return domain.unsettled(ANY);
    }
    return isSettled(amount) ? amount : domain.unsettled(amount);
  }

  private ofUnsettled(name: OpName, amounts: Amount[]): Amount {
    const { domain } = this;
    if (name !== 'min' && name !== 'max') return domain.unsettled(ANY);
    const [a, b] = amounts;
    return domain.unsettled({ lo: Math[name](a.lo, b.lo), hi: Math[name](a.hi, b.hi) });
  }

  /** In a routine whose integers wrap: the operation on `i32`s that a sum of `i32`s is. */
  static wrapping(expr: Op, operands: (Amount | undefined)[], result?: Amount): Op | undefined {
    const grows = ['add', 'sub', 'neg', 'abs'].includes(expr.op) || isDivision(expr.op);
    const isWord = (amount?: Amount): boolean => !!amount && !amount.nan && inside(amount, I32);
    if (!grows || isWord(result) || !operands.every(isWord)) return undefined;
    const words = expr.args.map((arg) => op('wrap', [arg], 'i32'));
    return convert({ ...expr, type: 'i32', args: words }, 'f64') as Op;
  }

  /** Every comparison with NaN but `!==` is false, and so tells nothing. */
  compare(name: Comparison, a: Amount, b: Amount): Truth {
    const truth = this.arithmetic.compare(name, a, b);
    if ((name === 'eq' || name === 'ne') && b.lo === 0 && b.hi === 0 && !a.nan) {
      const unequal = truth[name === 'ne' ? 'whenTrue' : 'whenFalse']!;
      unequal.push(fact(this.domain.zeroFlag(a).times(-1)));
    }
    const numbers: Fact[] = [a, b].flatMap(({ nan }) => (nan ? [fact(nan.times(-1))] : []));
    if (numbers.length === 0) return truth;
    return name === 'ne'
      ? { whenTrue: [], whenFalse: [...numbers, ...truth.whenFalse!] }
      : { whenTrue: [...numbers, ...truth.whenTrue!], whenFalse: [] };
  }
}
