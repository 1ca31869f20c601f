// Rewrites a loop's bigints for a kernel, whose own wrap at 64 bits. Each becomes its low 64 bits and two
// flags. A store or a mask needs only the bits, and flags that nothing reads are removed later. What needs
// the whole value faults if it is too large, and the loops then run as they are written.
//
//   h = mul(x, y)              h = mul(x, y);  h_negative = ...;  h_overflowed = ...
//   out[i] = sar(h, 8n)   =>   if h_overflowed { fail }
//                              out[i] = sar(h, 8un)
import { isBigint, MIXES } from '../../../analysis/bigints';
import { LIMBS } from '../../../analysis/dependence/updates';
import { Refusal } from '../../../diagnostics/refusal';
import { bigConstant } from '../../../ir/bigints';
import { assign, BLANK, bool, declare, jump, load, read, store, when } from '../../../ir/build';
import {
  abs,
  add,
  and,
  apply,
  eq,
  ge,
  gt,
  lt,
  mul,
  ne,
  neg,
  or,
  select,
  sub,
} from '../../../ir/builder';
import { raw } from '../../../ir/formulas';
import {
  isBig,
  type ArrayVariable,
  type Const,
  type Expr,
  type Load,
  type Op,
  type Store,
  type Variable,
} from '../../../ir/nodes';
import { MIRRORED, type Comparison } from '../../../ir/ops';
import type { Slot } from '../../../ir/walk';
import { getOrInsert } from '../../../maps';
import type { Values } from './values';

/** The value is `low`, less 2^64 if it is negative. If it has overflowed, only `low` is known. */
type Parts = [low: Expr, negative: Expr, overflowed: Expr];

const SUFFIXES = ['', '_negative', '_overflowed'];
const FALSE = bool(false);
const LIMIT = 2n ** 64n;
/** A longer shift faults, since it may pass the engine's limit on a bigint's size. */
const LONGEST_SHIFT = 2n ** 16n;

const u64 = (value: bigint): Expr => bigConstant(value, 'u64');
const ZERO = u64(0n);
const not = (flag: Expr): Expr => apply('not', flag);
const upperHalf = (bits: Expr): Expr => apply('sar', bits, u64(32n));
const lowerHalf = (bits: Expr): Expr => apply('bitAnd', bits, u64(2n ** 32n - 1n));
const differ = (a: Expr, b: Expr): Expr => (a === FALSE ? b : b === FALSE ? a : ne(a, b));
const count = (flag: Expr): Expr => select(flag, 1, 0);

/** Whether its magnitude needs more than 64 bits, as that of -(2n ** 64n) does. */
const isTooLarge = ([low, negative, overflowed]: Parts): Expr =>
  or(overflowed, and(negative, eq(low, ZERO)));
const isNatural = ([, negative, overflowed]: Parts): Expr => and(not(negative), not(overflowed));

export const partsOfConstant = ({ big = 0n }: Const): Parts => [
  u64(big),
  bool(big < 0n),
  bool(big >= LIMIT || big < -LIMIT),
];

export class BigintValues {
  private readonly slots = new Map<Slot, Slot[]>();

  constructor(private readonly values: Values) {}

  /** The kernel's slots for the parts of a variable, or of an array literal's elements. */
  slotsOf<Of extends Slot>(slot: Of): Of[] {
    return getOrInsert(this.slots, slot, () => {
      const own = slot.kind === 'array' ? this.values.array(slot) : this.values.variable(slot);
      return SUFFIXES.map((suffix): Slot => ({
        ...own,
        name: own.name + suffix,
        annotation: suffix ? undefined : 'u64',
      }));
    }) as Of[];
  }

  private bits(value: Expr): Expr {
    return this.values.keep(value, 'bits', 'u64');
  }

  private kept([low, ...flags]: Parts): Parts {
    return [this.bits(low), ...flags.map((flag) => this.values.keep(flag, 'flag'))] as Parts;
  }

  /** For a value that comes from one of several branches, each of which calls `give`. */
  private merged(branches: (give: (parts: Expr[]) => Expr) => void): Parts {
    const { values } = this;
    const results = this.slotsOf<Variable>({ kind: 'variable', name: 'big', type: 'any' });
    values.emit(...results.map((result) => declare(result, BLANK)));
    branches((parts) => {
      values.emit(...parts.map((part, i) => assign(results[i], part)));
      return BLANK;
    });
    return results.map((result) => read(result)) as Parts;
  }

  private faultIf(test: Expr): void {
    const { values } = this;
    values.emit(when(test, [...values.aside(values.fault)[0], jump(values.exit)]));
  }

  private exact(expr: Expr): Parts {
    const parts = this.parts(expr);
    this.faultIf(isTooLarge(parts));
    return [parts[0], parts[1], FALSE];
  }

  private magnitude([low, negative]: Parts): Expr {
    return this.bits(select(negative, neg(low), low));
  }

  private withSign(magnitude: Expr, isNegated: Expr): Parts {
    const size = this.bits(magnitude);
    return [select(isNegated, neg(size), size), and(isNegated, ne(size, ZERO)), FALSE];
  }

  private wrapped(bits: Expr, type: 'i64' | 'u64'): Parts {
    const low = this.bits(bits);
    return [low, type === 'i64' ? ge(low, u64(2n ** 63n)) : FALSE, FALSE];
  }

  private sum(a: Parts, b: Parts, subtracts: boolean): Parts {
    const low = this.bits((subtracts ? sub : add)(a[0], b[0]));
    const carry = subtracts
      ? sub(count(b[1]), count(lt(a[0], b[0])))
      : sub(count(lt(low, a[0])), count(b[1]));
    const high = this.values.keep(sub(carry, count(a[1])), 'high');
    const negative = subtracts ? lt(high, 0) : and(or(a[1], b[1]), lt(high, 0));
    return [low, negative, or(a[2], b[2], gt(high, 0), lt(high, -1))];
  }

  private product(a: Parts, b: Parts): Parts {
    const low = this.bits(mul(a[0], b[0]));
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
    return [
      low,
      and(differ(a[1], b[1]), ne(low, ZERO)),
      or(isTooLarge(a), isTooLarge(b), overflows),
    ];
  }

  private shiftCount(expr: Expr): Expr {
    const [low, negative] = this.exact(expr);
    this.faultIf(or(negative, gt(low, u64(LONGEST_SHIFT))));
    return low;
  }

  private fromNumber(expr: Expr): Parts {
    const { values } = this;
    if (values.magnitudes.isSmall(expr)) {
      const x = values.keep(values.int(expr), 'x', 'i32');
      return [apply('bigOf', x), lt(x, 0), FALSE];
    }
    values.lostDigits = true;
    const x = values.keep(values.float(expr), 'x');
    this.faultIf(not(and(apply('isInteger', x), lt(abs(x), 2 ** 63))));
    return [apply('bigOf', apply('trunc', x)), lt(x, 0), FALSE];
  }

  private operation({ op: name, args, type }: Op): Parts {
    const { values } = this;
    const [a, b, c] = args;
    const both = (): Parts[] => args.map((arg) => this.parts(arg));
    switch (name) {
      case 'bigOf':
        return isBigint(a) ? this.parts(a) : this.fromNumber(a);
      case 'convert':
        return this.wrapped(this.parts(a)[0], type as 'i64' | 'u64');
      case 'select':
        return this.merged((give) =>
          values.choose(
            values.condition(a),
            () => give(this.parts(b)),
            () => give(this.parts(c)),
          ),
        );
      case 'neg':
        return this.sum(this.parts(BLANK), this.parts(a), true);
      case 'add':
      case 'sub':
        return this.sum(this.parts(a), this.parts(b), name === 'sub');
      case 'mul':
        return this.product(this.parts(a), this.parts(b));
      case 'div':
      case 'rem': {
        const [x, y] = [this.exact(a), this.exact(b)];
        this.faultIf(eq(y[0], ZERO));
        const size = apply(name, this.magnitude(x), this.magnitude(y));
        return this.withSign(size, name === 'div' ? differ(x[1], y[1]) : x[1]);
      }
      case 'bitNot': {
        const [low, negative, overflowed] = this.parts(a);
        return [apply(name, low), not(negative), overflowed];
      }
      case 'bitAnd': {
        // A constant mask's flags fold only if they come first.
        const [x, y] = b.kind === 'const' ? both().reverse() : both();
        const overflowed = and(not(isNatural(x)), not(isNatural(y)), or(x[2], y[2]));
        return [apply(name, x[0], y[0]), and(x[1], y[1]), overflowed];
      }
      case 'bitOr':
      case 'bitXor': {
        const [x, y] = both();
        return [
          apply(name, x[0], y[0]),
          (name === 'bitOr' ? or : differ)(x[1], y[1]),
          or(x[2], y[2]),
        ];
      }
      case 'shl': {
        const [x, by] = [this.parts(a), this.shiftCount(b)];
        const size = this.magnitude(x);
        const dropsBits = ne(apply('sar', apply(name, size, by), by), size);
        return [apply(name, x[0], by), x[1], or(isTooLarge(x), dropsBits)];
      }
      case 'sar': {
        const [[low, negative], by] = [this.exact(a), this.shiftCount(b)];
        const withOnes = apply('bitNot', apply(name, apply('bitNot', low), by));
        return [select(negative, withOnes, apply(name, low, by)), negative, FALSE];
      }
      default:
        throw new Refusal(
          name === 'pow' ? 'it raises a bigint to a power that is not 2n, 3n or 4n' : MIXES,
          values.at,
        );
    }
  }

  private element(expr: Load): Parts {
    const { values } = this;
    if (expr.array.literal)
      return this.merged((give) =>
        values.access(expr, (_, index) =>
          give(this.slotsOf(expr.array).map((array) => load(array, index))),
        ),
      );
    return this.wrapped(
      values.access(expr, (array, index) => load(array, index)),
      this.typeOf(expr.array),
    );
  }

  private typeOf(array: ArrayVariable): 'i64' | 'u64' {
    const type = this.values.typeOf(array);
    if (isBig(type)) return type;
    throw new Refusal(MIXES, this.values.at);
  }

  private fromHost(expr: Expr): Parts {
    const { values } = this;
    const overflowed = raw(
      'or',
      raw('ge', expr, bigConstant(LIMIT)),
      raw('lt', expr, bigConstant(-LIMIT)),
    );
    return [
      values.pass(expr, 'bigint'),
      values.pass(raw('lt', expr, bigConstant(0n)), 'boolean'),
      values.pass(overflowed, 'boolean'),
    ];
  }

  /** Each part is a constant or a variable, so it may be used often. */
  parts(expr: Expr): Parts {
    if (expr.kind === 'const' && (expr === BLANK || isBigint(expr)))
      return this.kept(partsOfConstant(expr));
    if (this.values.nest.isInvariant(expr)) return this.fromHost(expr);
    if (expr.kind === 'read') return this.slotsOf(expr.variable).map((part) => read(part)) as Parts;
    return this.kept(expr.kind === 'load' ? this.element(expr) : this.operation(expr as Op));
  }

  assign(variable: Variable, value: Expr): void {
    const parts = this.parts(value);
    this.values.emit(...this.slotsOf(variable).map((part, i) => assign(part, parts[i])));
  }

  storeInLiteral(stmt: Store): void {
    const parts = this.parts(stmt.value);
    this.values.access(stmt, (_, index) => {
      this.values.emit(
        ...this.slotsOf(stmt.array).map((array, i) => store(array, index, parts[i])),
      );
      return BLANK;
    });
  }

  /** What a typed array keeps of a value. */
  stored(array: ArrayVariable, value: Expr): Expr {
    this.typeOf(array);
    return this.parts(value)[0];
  }

  isNonZero(expr: Expr): Expr {
    return ne(this.exact(expr)[0], ZERO);
  }

  /** An operand that is a number must be whole. */
  compare(name: Comparison, args: Expr[]): Expr {
    if (name === 'gt' || name === 'ge') return this.compare(MIRRORED[name], args.toReversed());
    const [x, y] = args.map((arg) => this.exact(isBigint(arg) ? arg : apply('bigOf', arg)));
    const ofSigns = name === 'eq' ? FALSE : name === 'ne' ? bool(true) : x[1];
    return select(differ(x[1], y[1]), ofSigns, apply(name, x[0], y[0]));
  }

  /** The low 32 bits of `Number(expr)`, if that is exact. */
  lowWord(expr: Expr): Expr {
    const [low] = this.exact(expr);
    // A kernel converts up to 31 bits with no double in between.
    const [rest, top] = [low, apply('sar', low, u64(31n))].map((bits) =>
      apply('numberOf', apply('bitAnd', bits, u64(2n ** 31n - 1n))),
    );
    return apply('bitOr', rest, apply('shl', top, 31));
  }

  limbsOf(expr: Expr): Expr[] {
    const [low, negative] = this.exact(expr);
    const limbAt = (bit: number): Expr =>
      apply('numberOf', apply('bitAnd', apply('sar', low, u64(BigInt(bit))), u64(0xffffn)));
    return LIMBS.map((bit) => (bit < 64 ? limbAt(bit) : select(negative, -1, 0)));
  }

  /** `Number(expr)`. In doubles only the sum of the halves rounds. */
  toFloat(expr: Expr, cast: (value: Expr) => Expr): Expr {
    const parts = this.exact(expr);
    const size = this.magnitude(parts);
    const [upper, lower] = [upperHalf(size), lowerHalf(size)].map((half) =>
      cast(apply('numberOf', half)),
    );
    const float = this.values.keep(add(mul(upper, 2 ** 32), lower), 'x');
    return select(parts[1], neg(float), float);
  }
}
