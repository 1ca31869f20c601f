// An index is only of use below 2^31. So its sums and products need no doubles, however large they may be:
// 32-bit arithmetic gives its low bits, and singles give its size closely enough to tell that those are all.
//
//   a[toIndex(add(mul(y, w), x))]   =>   a[nearIndex(add(mul(y, w), x), add(mul(f32(y), f32(w)), f32(x)))]
import { MODULAR } from '../analysis/numbers';
import { ANY, I32, magnitude, U32 } from '../analysis/ranges/domain';
import type { Interval } from '../analysis/ranges/polynomial';
import { constant, convert, declare, isOp, op, read, select, variable } from '../ir/build';
import { isWord, type Expr, type Op, type Stmt, type Variable } from '../ir/nodes';
import { divides } from './integers';
import { Use } from './slots';
import type { Values } from './values';

/** How far an estimate in singles can be from a value: `relative` times its size, and `absolute` more. */
interface Accuracy {
  relative: number;
  absolute: number;
  /** The most that the value can be. */
  size: number;
  /** The operands whose own estimates must be made closer, with their low bits. */
  sharpens?: boolean[];
}

/** Read as an `i32`, the low bits of these are the index or are negative. */
const WORDS: Interval = { lo: I32.lo, hi: U32.hi };
/** Twice an `f32`'s rounding, since a driver may reorder a sum. */
const ROUNDING = 2 ** -23;
/** Below this, an estimate shows that the low bits are the value. See `sharpened` in library/integers.ts. */
const SURE = 1e9;
const MAX_RELATIVE = 2 ** -4;
const MAX_ABSOLUTE = 2e8;
const MAX_SIZE = 2 ** 120;

const isGood = ({ relative, absolute, size }: Accuracy): boolean =>
  relative <= MAX_RELATIVE && absolute <= MAX_ABSOLUTE && size <= MAX_SIZE;

export class Indexes {
  private readonly accuracies = new WeakMap<Expr, Accuracy | undefined>();
  /** The constants whose estimates are read, with the variables that hold those. */
  private readonly companions = new Map<Variable, Variable>();

  constructor(private readonly values: Values) {}

  /** The number if it is an `i32`, and else a negative one. */
  index(expr: Expr): Expr {
    const { values } = this;
    const { precision, integers, floats } = values;
    if (precision.isIn(expr, WORDS)) return integers.bits(expr);
    if (!precision.isExact(expr) && values.launch?.spares(expr))
      return values.launch.pass(op('toIndex', [expr], 'i32'), 'i32');
    if (isOp(expr, 'select')) {
      const [test, a, b] = expr.args;
      return select(values.typed(test), this.index(a), this.index(b));
    }
    const isComputed = this.isOperation(expr) || this.definitionOf(expr) || divides(expr);
    if (isComputed && this.accuracyOf(expr))
      return op('nearIndex', this.both(expr), 'i32', expr.at);
    const held = values.held(expr, Use.Index);
    if (held?.form === 'index') return held.value;
    const value =
      held?.value ??
      (precision.isExact(expr) ? integers.exact(expr) : floats.natural(expr, 'wholes'));
    return isWord(value.type) ? convert(value, 'i32') : op('toIndex', [value], 'i32', expr.at);
  }

  /** An `f32` that is on the same side of zero as `a - b`, if that takes no doubles. */
  difference(a: Expr, b: Expr): Expr | undefined {
    const gap: Op = { kind: 'op', op: 'sub', type: 'f64', args: [a, b] };
    // Singles have comparisons of their own, which know of the infinities.
    const isWhole = gap.args.every((side) => this.values.precision.rangeOf(side));
    return isWhole && this.accuracyOf(gap) ? op('sharpened', this.both(gap), 'f32') : undefined;
  }

  /** The low bits of a whole number, and its estimate, if that takes no doubles. */
  estimate(expr: Expr): Expr[] | undefined {
    return this.accuracyOf(expr) && this.both(expr);
  }

  /** What a constant's declaration needs beside it. */
  companionsOf(source: Variable, value: Expr): Stmt[] {
    const held = this.companions.get(source);
    return held ? [declare(held, this.near(value))] : [];
  }

  private both(expr: Expr): Expr[] {
    return [this.values.integers.bits(expr, true), this.near(expr)];
  }

  /** Whether it is a sum or a product of whole numbers that 32 bits may not hold. */
  private isOperation(expr: Expr): expr is Op {
    const { precision } = this.values;
    return (
      expr.kind === 'op' &&
      MODULAR.has(expr.op) &&
      !precision.fractions.has(expr) &&
      !this.isWord(expr)
    );
  }

  private isWord(expr: Expr): boolean {
    const { precision } = this.values;
    return precision.isIn(expr, I32) || precision.isIn(expr, U32);
  }

  /** The sum, product or quotient that a constant stands for, unless an `f32` holds that well enough. */
  private definitionOf(expr: Expr): Expr | undefined {
    const { precision } = this.values;
    const value = expr.kind === 'read' ? this.values.definitionOf(expr.variable) : undefined;
    if (!value || this.isWord(expr) || !(this.isOperation(value) || divides(value)))
      return undefined;
    return precision.isSingle(value) && !precision.products.has(value) ? undefined : value;
  }

  private accuracyOf(expr: Expr): Accuracy | undefined {
    if (!this.accuracies.has(expr)) {
      const found = this.findAccuracy(expr);
      this.accuracies.set(expr, found && isGood(found) ? found : undefined);
    }
    return this.accuracies.get(expr);
  }

  private findAccuracy(expr: Expr): Accuracy | undefined {
    const { precision } = this.values;
    const leaf = (size: number): Accuracy => ({ relative: ROUNDING, absolute: 0, size });
    const definition = this.definitionOf(expr);
    const own = definition
      ? this.accuracyOf(definition)
      : this.isOperation(expr) && this.ofOperation(expr);
    if (own) return own;
    if (precision.isExact(expr)) return leaf(magnitude(precision.rangeOf(expr)!));
    if (divides(expr) && expr.args.every((arg) => this.isWord(arg))) return leaf(U32.hi);
    // It may be larger, but then it has few digits, and so may a result that comes of it.
    const isRounded =
      precision.isSingle(expr) && !precision.fractions.has(expr) && !precision.products.has(expr);
    return isRounded ? leaf(2 ** 24) : undefined;
  }

  private ofOperation({ op: name, args }: Op): Accuracy | undefined {
    const { precision } = this.values;
    const parts = args.map((arg) => this.accuracyOf(arg));
    if (parts.includes(undefined)) return undefined;
    let [a, b] = parts as Accuracy[];
    if (name === 'neg') return { ...a, sharpens: [false] };
    if (name === 'mul') {
      const sharpens = [a.absolute * b.size, b.absolute * a.size].map(
        (error) => error > MAX_ABSOLUTE / 4,
      );
      [a, b] = [a, b].map((part, i) =>
        sharpens[i]
          ? { ...part, relative: part.relative + (2 * part.absolute) / SURE, absolute: 0 }
          : part,
      );
      const absolute = 2 * (a.absolute * b.size + b.absolute * a.size);
      const found = {
        relative: 2 * (a.relative + b.relative),
        absolute,
        size: a.size * b.size,
        sharpens,
      };
      return isGood(found) ? found : undefined;
    }
    const [x, y] = args.map((arg) => precision.rangeOf(arg) ?? ANY);
    const agree = name === 'add' ? Math.min(x.lo, y.lo) >= 0 : x.lo >= 0 && y.hi <= 0;
    const relative = Math.max(a.relative, b.relative) + ROUNDING;
    // Terms that cancel leave their errors behind.
    const cancelled = agree ? 0 : 2 * relative * Math.min(a.size, b.size);
    const found = {
      relative,
      absolute: a.absolute + b.absolute + cancelled,
      size: a.size + b.size,
      sharpens: [false, false],
    };
    return isGood(found) ? found : undefined;
  }

  private near(expr: Expr): Expr {
    const { precision, integers, floats, slots } = this.values;
    const definition = this.definitionOf(expr);
    if (expr.kind === 'read' && definition && this.accuracyOf(definition)) {
      const source = expr.variable;
      if (!this.companions.has(source)) {
        this.companions.set(source, variable(`${source.name}_near`, 'f32'));
        slots.pending.add(source);
      }
      return read(this.companions.get(source)!);
    }
    const { sharpens } = this.accuracyOf(expr)!;
    if (sharpens) {
      const { op: name, args, at } = expr as Op;
      const parts = args.map((arg, i) =>
        sharpens[i] ? op('sharpened', this.both(arg), 'f32') : this.near(arg),
      );
      return op(name, parts, 'f32', at);
    }
    if (precision.isExact(expr)) return convert(integers.exact(expr), 'f32');
    if (!divides(expr) || !expr.args.every((arg) => this.isWord(arg)))
      return floats.as(expr, 'f32', false);
    const divisor = integers.exact(expr.args[1]);
    const value = convert(integers.quotient(expr), 'f32');
    return select(op('eq', [divisor, constant(0, divisor.type)]), constant(NaN, 'f32'), value);
  }
}
