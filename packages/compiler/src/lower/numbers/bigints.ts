// Types the expressions on bigints. Each is held in 64 bits, which are unsigned if an operand's are.
import { bigConstant, fromParts, isHeld, partsOfConstant } from '../../ir/bigints';
import { convert, int, op, select } from '../../ir/build';
import { raw } from '../../ir/formulas';
import type { Expr, Op, Span } from '../../ir/nodes';
import { MIRRORED, type Comparison } from '../../ir/ops';
import type { Typer } from './expressions';
import { isBigint, join, typeOf } from './kinds';

type BigType = 'i64' | 'u64';

/** Marks where JavaScript itself keeps only the low 64 bits. */
const cut = (value: Expr, at?: Span): Expr =>
  value.kind === 'const' ? value : { kind: 'op', op: 'wrap', type: value.type, args: [value], at };

export class Bigints {
  constructor(private readonly typer: Typer) {}

  private typeOf(expr: Expr): BigType {
    return typeOf(this.typer.kinds.of(expr)) === 'u64' ? 'u64' : 'i64';
  }

  as(expr: Expr, type: BigType): Expr {
    if (expr.kind !== 'const') return convert(this.value(expr), type);
    const value = expr.big ?? BigInt(expr.value);
    const held = bigConstant(value, type);
    return held.big === value ? held : convert(fromParts(...partsOfConstant(value)), type);
  }

  /** A bigint expression, in its own type. */
  value(expr: Expr): Expr {
    if (expr.kind === 'const') return this.as(expr, this.typeOf(expr));
    return expr.kind === 'op' ? this.operation(expr, this.typeOf(expr)) : this.typer.leaf(expr);
  }

  /** Divides the sizes, where one side is signed and the other is not. */
  private divideMixed(name: 'divTrunc' | 'rem', args: Expr[], type: BigType, at?: Span): Expr {
    const values = args.map((arg) => this.value(arg));
    const signed = values.findIndex((value) => value.type === 'i64');
    const negative = op('lt', [values[signed], bigConstant(0n, 'i64')]);
    const negated = (value: Expr): Expr => select(negative, op('neg', [value]), value);
    const sizes = values.with(signed, convert(negated(values[signed]), 'u64'));
    const size = convert(op(name, sizes, 'u64', at), type);
    return name === 'rem' && signed === 1 ? size : negated(size);
  }

  private operation({ op: name, args, at }: Op, type: BigType): Expr {
    const [a, b, c] = args;
    switch (name) {
      case 'select':
        return select(this.typer.condition(a), this.as(b, type), this.as(c, type));
      case 'fromParts':
        return fromParts(this.as(a, 'u64'), this.typer.condition(b), this.typer.condition(c));
      case 'convert':
        return cut(this.as(a, type), at);
      case 'toNumber':
        return this.as(a, type);
      case 'bigOf':
        return isBigint(this.typer.kinds.of(a))
          ? this.as(a, type)
          : convert(op('convert', [this.typer.number(a)], 'i64', at), type);
      default: {
        const typed = name === 'sar' ? 'shr' : name === 'div' ? 'divTrunc' : name;
        const divides = typed === 'divTrunc' || typed === 'rem';
        const kinds = args.map((arg) => this.typer.kinds.of(arg));
        if (divides && kinds.includes('i64') && kinds.some((kind) => typeOf(kind) === 'u64'))
          return this.divideMixed(typed, args, type, at);
        if (divides && type !== typeOf(kinds.reduce(join)))
          return convert(
            op(
              typed,
              args.map((arg) => this.as(arg, 'u64')),
              'u64',
              at,
            ),
            type,
          );
        return op(
          typed,
          args.map((arg) => this.as(arg, type)),
          type,
          at,
        );
      }
    }
  }

  /** Rounding keeps order, so only a bigint that rounds to the number needs its last digits. */
  withNumber(name: Comparison, big: Expr, number: Expr): Expr {
    const { typer } = this;
    if (number.kind === 'const' && Number.isInteger(number.value) && isHeld(BigInt(number.value)))
      return this.compare(name, big, bigConstant(BigInt(number.value)));
    const [x, y] = [typer.number(big), typer.number(number)];
    const whole = this.compare(name, big, raw('bigOf', raw('trunc', number)));
    return op('select', [op('eq', [x, y]), whole, op(name, [x, y])], 'bool');
  }

  compare(name: Comparison, a: Expr, b: Expr): Expr {
    const [left, right] = [this.typer.kinds.of(a), this.typer.kinds.of(b)];
    if (typeOf(left) === 'u64' && right === 'i64') return this.compare(MIRRORED[name], b, a);
    if (left === 'i64' && typeOf(right) === 'u64')
      return op(name, [op('signedOrder', [this.value(a), this.value(b)], 'i32'), int(0)]);
    const type = typeOf(join(left, right)) as BigType;
    return op(name, [this.as(a, type), this.as(b, type)]);
  }
}
