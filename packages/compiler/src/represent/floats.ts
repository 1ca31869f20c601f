// Doubles as floats of either precision, and their comparisons.
import { CHOOSING, MODULAR, partsOfValue } from '../analysis/numbers';
import { SMALL } from '../analysis/ranges/domain';
import { bool, constant, convert, isOp, op, select, simplify } from '../ir/build';
import { spellDivision } from '../ir/expand';
import { isBig, type Expr, type FloatType, type Op } from '../ir/nodes';
import { DIVISIONS, MIRRORED, type Comparison, type OpName } from '../ir/ops';
import { hasLoad, mapOperands } from '../ir/walk';
import { LEAST_NORMAL, roundedTowards } from './launch';
import { Use } from './slots';
import type { Values } from './values';

/** Which operations on singles are done in doubles all the same: none, those that `hasMoreDigits`, or all. */
export type Digits = 'few' | 'wholes' | 'all';

/** These give the same for -0 as for 0. */
const BLIND = new Set<OpName>([
  'abs',
  'cos',
  'cosh',
  'exp',
  'acos',
  'hypot',
  'log',
  'log2',
  'log10',
]);
/** The sign of a zero operand changes more than the sign of a zero result. */
const SENSITIVE = new Set<OpName>(['div', 'quotient', 'pow', 'atan2', ...Object.values(DIVISIONS)]);

const LEAST_SINGLE = 2 ** -149;
const MAX_SINGLE = (2 - 2 ** -23) * 2 ** 127;

export class Floats {
  constructor(private readonly values: Values) {}

  /** In the precision that the rules give it. */
  natural(expr: Expr, digits: Digits = 'few', signed = false): Expr {
    return this.as(expr, this.typeOf(expr, digits), signed, digits);
  }

  private typeOf(expr: Expr, digits: Digits): FloatType {
    const { precision, options } = this.values;
    const isLong = options.f64 || (digits !== 'few' && precision.hasMoreDigits(expr));
    return !isLong && precision.isNarrow(expr) ? 'f32' : 'f64';
  }

  /** Its value, rounded to the type. Unless it is `signed`, a zero may have either sign. */
  as(expr: Expr, type: FloatType, signed = true, digits: Digits = 'few'): Expr {
    const { precision, launch, integers } = this.values;
    if (expr.kind === 'const') return constant(expr.value, type);
    const hasSign = signed && precision.minusZeros.has(expr);
    const isInteger = precision.isExact(expr) && !hasSign;
    if (!isInteger && launch?.spares(expr)) return launch.pass(expr, type);
    const use =
      (type === 'f32' ? Use.Single : Use.Value) |
      (hasSign ? Use.Sign : 0) |
      (digits === 'few' ? 0 : Use.Digits);
    const held = this.values.held(expr, use);
    if (held) return convert(held.value, type);
    return convert(
      isInteger ? integers.exact(expr) : this.computed(expr, type, hasSign, digits),
      type,
    );
  }

  /** By floats' own operations. The result has the type that it was computed in. */
  computed(
    expr: Expr,
    wanted = this.typeOf(expr, 'wholes'),
    signed = false,
    digits: Digits = 'few',
  ): Expr {
    const { values } = this;
    const { precision } = values;
    if (expr.kind !== 'op' || expr.args.every(({ type }) => type !== 'f64')) {
      const leaf = mapOperands(expr, (operand) => values.typed(operand));
      return isOp(leaf, 'convert') && !isBig(leaf.args[0].type) ? leaf.args[0] : leaf;
    }
    const { op: name, args, at } = expr;
    if (name === 'double') return this.as(args[0], 'f64', signed, 'all');
    if (name === 'single') return this.declaredSingle(args[0], signed);
    if (name === 'fround' && (wanted === 'f32' || !values.options.f64))
      return op(name, [this.as(args[0], 'f32', signed)], 'f32', at);

    const inner =
      name === 'rem' && digits === 'few' && !precision.fractions.has(expr) ? 'wholes' : digits;
    const type = this.workingType(expr, wanted, inner);
    if (type === 'f32' && precision.worksInSingles(expr))
      for (const part of partsOfValue(expr)) precision.license(part);
    return this.operation(expr, type, signed, inner);
  }

  private workingType(expr: Op, wanted: FloatType, digits: Digits): FloatType {
    const { precision, options } = this.values;
    if (digits === 'all' || (digits === 'wholes' && precision.hasMoreDigits(expr))) return 'f64';
    if (precision.worksInSingles(expr)) return 'f32';
    if (CHOOSING.has(expr.op)) return wanted;
    if (wanted !== 'f32' && !precision.isIn(expr, SMALL)) return 'f64';
    if (options.f32 && expr.op === 'mul' && !precision.doubles.has(expr)) return 'f32';
    // A double has over twice the digits, so to round such a result twice is to round it once.
    const isBasic = MODULAR.has(expr.op) || expr.op === 'rem' || expr.op === 'sign';
    return isBasic && !expr.args.some(precision.inexact.has) ? 'f32' : 'f64';
  }

  private operation(expr: Op, type: FloatType, signed: boolean, digits: Digits): Expr {
    const { precision } = this.values;
    const { op: name, args } = expr;
    const part = (arg: Expr): Expr =>
      this.as(arg, type, SENSITIVE.has(name) || (signed && !BLIND.has(name)), digits);
    if (name === 'select') return select(this.values.typed(args[0]), part(args[1]), part(args[2]));
    // A device may divide loosely, but 6 / 3 must be 2.
    const isWhole = name === 'div' && !args.some(precision.fractions.has);
    const own = {
      ...expr,
      op: isWhole ? 'quotient' : name,
      type,
      args: args.map(part),
      plain: undefined,
    } as Op;
    return spellDivision(simplify(own));
  }

  /** Its last operation may be done in singles, if that spoils no operand. */
  private declaredSingle(value: Expr, signed: boolean): Expr {
    const { precision, launch } = this.values;
    const isCheaper =
      value.kind === 'op' &&
      value.args[0].type === 'f64' &&
      !['single', 'double'].includes(value.op) &&
      !precision.isExact(value) &&
      !launch?.knows(value) &&
      !value.args.some(precision.inexact.has);
    return isCheaper ? this.operation(value, 'f32', signed, 'few') : this.as(value, 'f32', signed);
  }

  compare(name: Comparison, a: Expr, b: Expr): Expr {
    const { precision, integers, indexes } = this.values;
    const args = [a, b];
    const [left, right] = args.map((arg) => (hasLoad(arg) ? undefined : precision.rangeOf(arg)));
    if (left && right && (left.hi < right.lo || left.lo > right.hi))
      return op(name, [constant(left.lo, 'f64'), constant(right.lo, 'f64')]);
    if (args.every((arg) => precision.isExact(arg))) {
      const type = integers.typeOf(a, b);
      return op(name, [integers.exact(a, type), integers.exact(b, type)]);
    }
    const difference = indexes.difference(a, b);
    if (difference) return op(name, [difference, constant(0, 'f32')]);
    // A rounded product is on the right side of any small number.
    const isWhole = !args.some((arg) => precision.fractions.has(arg) || precision.isIn(arg, SMALL));
    const isFixed = (arg: Expr): boolean =>
      !precision.singles.has(arg) && precision.fractions.has(arg) && precision.inexact.has(arg);
    const mayMeetItself = args.some((arg) => precision.standsIn(arg)) && args.some(isFixed);
    const digits = isWhole || mayMeetItself ? 'wholes' : 'few';
    const types = args.map((arg) => this.typeOf(arg, digits));
    if (types[0] !== types[1]) {
      const exact =
        types[0] === 'f32' ? this.withBound(name, a, b) : this.withBound(MIRRORED[name], b, a);
      if (exact) return exact;
    }
    const type = types.includes('f64') ? 'f64' : 'f32';
    if (type === 'f32' && args.every(({ kind }) => kind !== 'const'))
      for (const arg of args) precision.licenseComparison(arg);
    return op(
      name,
      args.map((arg) => this.as(arg, type, false, digits)),
    );
  }

  /** Compares a single with a double that the build or the host knows, exactly and yet in singles. */
  private withBound(name: Comparison, single: Expr, bound: Expr): Expr | undefined {
    const { launch, options, precision } = this.values;
    const value = (): Expr => this.as(single, 'f32', false);
    const isLoose = options.f32 ? precision.isSingle(single) : precision.isDeclaredSingle(single);
    // An argument is compared exactly with an integer, which an `f32` may not hold.
    const isExact = precision.isExact(bound) && launch?.knows(single);
    if (isLoose && !isExact && !precision.doubles.has(bound)) {
      precision.license(bound);
      return op(name, [value(), this.as(bound, 'f32', false)]);
    }
    const isEquality = name === 'eq' || name === 'ne';
    const isAbove = name === 'lt' || name === 'ge';
    if (bound.kind === 'const') {
      if (isEquality) return bool(name === 'ne');
      // Towards zero, since a driver may flush a denormal.
      const size = Math.min(Math.abs(bound.value), MAX_SINGLE);
      const below =
        size < LEAST_NORMAL
          ? constant(size - (size % LEAST_SINGLE), 'f64')
          : roundedTowards(constant(size, 'f64'), -1);
      const isLess = name[0] === 'l';
      if (bound.value > 0) return op(isLess ? 'le' : 'gt', [value(), convert(below, 'f32')]);
      return op(isLess ? 'lt' : 'ge', [value(), convert(op('neg', [below]), 'f32')]);
    }
    if (!launch?.assumes || !launch.knows(bound)) return undefined;
    launch.assumeUnspoilt(bound, true);
    const isSingle = op('eq', [op('fround', [bound]), bound]);
    const passed = isEquality
      ? select(isSingle, bound, constant(NaN, 'f64'))
      : roundedTowards(bound, isAbove ? 1 : -1);
    return launch.knows(passed) ? op(name, [value(), launch.pass(passed, 'f32')]) : undefined;
  }
}
