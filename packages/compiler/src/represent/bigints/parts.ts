// Arithmetic on bigints that knows when 64 bits are too few.
import { bigConstant, type Parts } from '../../ir/bigints';
import { bool, convert, int, not, op, select } from '../../ir/build';
import type { Expr, Type } from '../../ir/nodes';
import type { Comparison, OpName } from '../../ir/ops';

/** Gives a value a name, so that it may be used often. */
export type Keep = (value: Expr, name: string) => Expr;

const u64 = (value: bigint): Expr => bigConstant(value, 'u64');
const [ZERO, FALSE] = [u64(0n), bool(false)];
const folding =
  (name: OpName) =>
  (...args: Expr[]): Expr =>
    args.reduce((a, b) => op(name, [a, b]));
const [and, or, add, sub, mul] = (['and', 'or', 'add', 'sub', 'mul'] as const).map(folding);
const [eq, ne, lt, gt] = (['eq', 'ne', 'lt', 'gt'] as const).map(folding);
const isFalse = (flag: Expr): boolean => flag.kind === 'const' && !flag.value;
const differ = (a: Expr, b: Expr): Expr => (isFalse(a) ? b : isFalse(b) ? a : ne(a, b));
const count = (flag: Expr): Expr => convert(flag, 'i32');
const upperHalf = (bits: Expr): Expr => op('shr', [bits, u64(32n)]);
const lowerHalf = (bits: Expr): Expr => op('bitAnd', [bits, u64(2n ** 32n - 1n)]);
export const isBelowZero = (value: Expr): Expr =>
  value.type === 'i64' ? lt(value, bigConstant(0n, 'i64')) : FALSE;

/** Whether its magnitude needs more than 64 bits, as that of -(2n ** 64n) does. */
export const isTooLarge = ([low, negative, overflowed]: Parts): Expr =>
  or(overflowed, and(negative, eq(low, ZERO)));
const isNatural = ([, negative, overflowed]: Parts): Expr => and(not(negative), not(overflowed));

/** Of a value that is what its type says. */
export const partsOf = (value: Expr): Parts => [convert(value, 'u64'), isBelowZero(value), FALSE];

export const exceeds = ([low, negative, overflowed]: Parts, type: Type): Expr =>
  or(overflowed, differ(negative, isBelowZero(convert(low, type))));

export class PartsArithmetic {
  constructor(private readonly keep: Keep) {}

  private magnitude([low, negative]: Parts): Expr {
    return this.keep(select(negative, op('neg', [low]), low), 'size');
  }

  private sum(a: Parts, b: Parts, subtracts: boolean): Parts {
    const low = this.keep((subtracts ? sub : add)(a[0], b[0]), 'low');
    const carry = subtracts
      ? sub(count(b[1]), count(lt(a[0], b[0])))
      : sub(count(lt(low, a[0])), count(b[1]));
    const high = this.keep(sub(carry, count(a[1])), 'high');
    const negative = subtracts ? lt(high, int(0)) : and(or(a[1], b[1]), lt(high, int(0)));
    return [low, negative, or(a[2], b[2], gt(high, int(0)), lt(high, int(-1)))];
  }

  private product(a: Parts, b: Parts): Parts {
    const low = this.keep(mul(a[0], b[0]), 'low');
    const [x, y] = [this.magnitude(a), this.magnitude(b)];
    // Unless both have an upper half, this sum cannot wrap.
    const middle = add(
      mul(upperHalf(x), lowerHalf(y)),
      mul(lowerHalf(x), upperHalf(y)),
      upperHalf(mul(lowerHalf(x), lowerHalf(y))),
    );
    const overflows = or(
      and(ne(upperHalf(x), ZERO), ne(upperHalf(y), ZERO)),
      ne(upperHalf(middle), ZERO),
    );
    const negative = and(differ(a[1], b[1]), ne(low, ZERO));
    return [low, negative, or(isTooLarge(a), isTooLarge(b), overflows)];
  }

  /** A negative count shifts to the right, which needs all of the value. */
  shifted(value: Parts, by: Expr): Parts {
    const [size, places] = [this.magnitude(value), convert(by, 'u64')];
    const dropsBits = ne(op('shr', [op('shl', [size, places]), places]), size);
    const lost = select(isBelowZero(by), exceeds(value, by.type), or(isTooLarge(value), dropsBits));
    return [convert(op('shl', [convert(value[0], by.type), by]), 'u64'), value[1], lost];
  }

  /** These take values that are not too large. A divisor is not zero, and a count not negative. */
  divided(name: 'divTrunc' | 'rem', a: Parts, b: Parts): Parts {
    const size = this.keep(op(name, [this.magnitude(a), this.magnitude(b)]), 'size');
    const isNegated = this.keep(name === 'rem' ? a[1] : differ(a[1], b[1]), 'negated');
    return [select(isNegated, op('neg', [size]), size), and(isNegated, ne(size, ZERO)), FALSE];
  }

  shiftedRight([low, negative]: Parts, by: Expr): Parts {
    const ones = this.keep(select(negative, u64(-1n), ZERO), 'ones');
    const shifted = op('shr', [op('bitXor', [low, ones]), convert(by, 'u64')]);
    return [op('bitXor', [shifted, ones]), negative, FALSE];
  }

  compared(name: Comparison, a: Parts, b: Parts): Expr {
    const ofSigns = name[0] === 'l' ? a[1] : name[0] === 'g' ? b[1] : bool(name === 'ne');
    return select(differ(a[1], b[1]), ofSigns, op(name, [a[0], b[0]]));
  }

  toDouble(value: Parts): Expr {
    const size = this.keep(convert(this.magnitude(value), 'f64'), 'size');
    return select(value[1], op('neg', [size]), size);
  }

  apply(name: OpName, [a, b]: Parts[]): Parts {
    switch (name) {
      case 'neg':
        return this.sum(partsOf(ZERO), a, true);
      case 'add':
      case 'sub':
        return this.sum(a, b, name === 'sub');
      case 'mul':
        return this.product(a, b);
      case 'bitNot':
        return [op(name, [a[0]]), not(a[1]), a[2]];
      case 'bitAnd': {
        const overflowed = and(not(isNatural(a)), not(isNatural(b)), or(a[2], b[2]));
        return [op(name, [a[0], b[0]]), and(a[1], b[1]), overflowed];
      }
      default:
        return [
          op(name, [a[0], b[0]]),
          (name === 'bitOr' ? or : differ)(a[1], b[1]),
          or(a[2], b[2]),
        ];
    }
  }
}
