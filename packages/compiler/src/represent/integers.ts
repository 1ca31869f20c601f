// Whole doubles as integers: their value, or only their low bits.
import { MODULAR } from '../analysis/numbers';
import { I32, union } from '../analysis/ranges/domain';
import { constant, convert, int, isOp, op, select, simplify } from '../ir/build';
import { isFloat, type Expr, type Op, type Type } from '../ir/nodes';
import { isDivision } from '../ir/ops';
import { Use, typeFor } from './slots';
import type { Values } from './values';

/** A float that is known to be whole, and in the range of the type. */
const truncated = (value: Expr, type: Type): Expr =>
  isFloat(value.type) && type !== 'wide' && value.kind !== 'const'
    ? op('truncate', [value], type)
    : convert(value, type);

export const divides = (expr: Expr): expr is Op & { divides: true } =>
  expr.kind === 'op' && (expr.op === 'rem' || isDivision(expr.op));

export class Integers {
  constructor(private readonly values: Values) {}

  /** The type that holds all of these, which are exact. */
  typeOf(...exprs: Expr[]): Type {
    return typeFor(union(exprs.map((expr) => this.values.precision.rangeOf(expr)!)));
  }

  /** The value of an exact double, in a type that holds it. Its zero has no sign. */
  exact(expr: Expr, type = this.typeOf(expr)): Expr {
    const own = this.typeOf(expr);
    if (expr.kind === 'const') return constant(expr.value, type);
    return convert(own === 'wide' ? this.computed(expr, own) : convert(this.bits(expr), own), type);
  }

  private computed(expr: Expr, type: Type): Expr {
    const { values } = this;
    const { precision, floats } = values;
    const held = values.held(expr, Use.Value);
    if (held) return truncated(held.value, type);
    if (isOp(expr, 'convert') && expr.args[0].type !== 'f32')
      return convert(values.typed(expr.args[0]), type);
    if (isOp(expr, 'select')) {
      const [test, a, b] = expr.args;
      return select(values.typed(test), this.exact(a, type), this.exact(b, type));
    }
    const isInteger =
      expr.kind === 'op' &&
      (MODULAR.has(expr.op) || divides(expr) || ['min', 'max', 'abs', 'sign'].includes(expr.op)) &&
      expr.args.every((arg) => precision.isExact(arg));
    if (!isInteger) return truncated(floats.computed(expr), type);
    return convert(this.operation(expr, this.typeOf(expr, ...expr.args)), type);
  }

  /** A remainder or a whole quotient of exact doubles. A division by zero gives 0. */
  quotient(expr: Op): Expr {
    return this.operation(expr, this.typeOf(...expr.args));
  }

  private operation(expr: Op, type: Type): Expr {
    const args = expr.args.map((arg) => this.exact(arg, type));
    if (!divides(expr)) return simplify({ ...expr, type, args, plain: undefined });
    const [dividend, divisor] = expr.args.map((arg) => this.values.precision.rangeOf(arg)!);
    const name =
      expr.op === 'divFloor' && dividend.lo >= 0 && divisor.lo >= 0 ? 'divTrunc' : expr.op;
    const plain = expr.plain || (divisor.lo > 0 && (name === 'rem' || name === 'divTrunc'));
    const natural = (plain && dividend.lo >= 0 && divisor.lo >= 0) || undefined;
    return simplify({ ...expr, op: name, type, args, plain, natural });
  }

  /** JavaScript's ToInt32. If it `wraps`, the bits that it would have if no double rounded. */
  bits(expr: Expr, wraps = false): Expr {
    const { values } = this;
    const { precision, floats, launch } = values;
    if (expr.kind === 'const') return int(expr.value);
    const isExact = precision.isExact(expr);
    if (!isExact && !wraps && launch?.spares(expr)) return launch.pass(convert(expr, 'i32'), 'i32');
    const held = values.held(expr, wraps ? Use.Wrapped : Use.Bits);
    if (held && !isExact) return convert(held.value, 'i32');
    if (held) return convert(truncated(held.value, this.typeOf(expr)), 'i32');
    if (expr.kind !== 'op') return convert(floats.natural(expr), 'i32');

    const { op: name, args } = expr;
    const areExact = args.every((arg) => precision.isExact(arg));
    if (name === 'select')
      return select(values.typed(args[0]), this.bits(args[1], wraps), this.bits(args[2], wraps));
    if (MODULAR.has(name) && (wraps ? !precision.fractions.has(expr) : isExact && areExact)) {
      const plain = [expr, ...args].every((part) => precision.isIn(part, I32)) || undefined;
      return simplify({
        ...expr,
        type: 'i32',
        args: args.map((arg) => this.bits(arg, wraps)),
        plain,
      });
    }
    if (name === 'abs' && precision.isIn(args[0], I32))
      return op(name, [this.exact(args[0])], 'i32', expr.at);
    // An integer's division by zero gives 0, which is what becomes of NaN and the infinities here.
    if (divides(expr) && areExact) return convert(this.quotient(expr), 'i32');
    if (isExact) return convert(this.computed(expr, this.typeOf(expr)), 'i32');
    if (name === 'trunc') return this.bits(args[0]);
    return this.bitsOfRounded(expr) ?? convert(floats.natural(expr, 'wholes'), 'i32');
  }

  /** Sums and products of rounded singles are exact in JavaScript, though they are not in an `f32`. */
  private bitsOfRounded(expr: Op): Expr | undefined {
    const { precision, floats } = this.values;
    if (!MODULAR.has(expr.op) || !precision.singles.has(expr) || precision.fractions.has(expr))
      return undefined;
    const finite: Expr[] = [];
    const low = (part: Expr): Expr => {
      if (precision.isExact(part)) return this.bits(part);
      if (part.kind === 'op' && MODULAR.has(part.op) && precision.singles.has(part))
        return op(part.op, part.args.map(low), 'i32', part.at);
      const value = floats.natural(part, 'wholes');
      finite.push(op('isFinite', [value]));
      return convert(value, 'i32');
    };
    const bits = low(expr);
    return finite.reduceRight((rest, test) => select(test, rest, int(0)), bits);
  }
}
