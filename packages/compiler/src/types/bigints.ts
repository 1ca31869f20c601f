// Types the expressions on bigints. They wrap at 64 bits, and are unsigned if an operand is.
import { bigConstant } from '../ir/bigints';
import { convert, int, op, select } from '../ir/build';
import type { Expr, Op } from '../ir/nodes';
import { MIRRORED, type Comparison } from '../ir/ops';
import type { Typer } from './expressions';
import { isBigint, isIntegral, join, typeOf } from './kinds';

type BigType = 'i64' | 'u64';

export class Bigints {
  constructor(private readonly typer: Typer) {}

  private typeOf(expr: Expr): BigType {
    return this.typer.kinds.of(expr) === 'u64' ? 'u64' : 'i64';
  }

  as(expr: Expr, type: BigType): Expr {
    if (expr.kind === 'const') return bigConstant(expr.big ?? BigInt(expr.value), type);
    return convert(this.value(expr), type);
  }

  /** A bigint expression, in its own type. */
  value(expr: Expr): Expr {
    if (expr.kind === 'const') return this.as(expr, this.typeOf(expr));
    return expr.kind === 'op' ? this.operation(expr, this.typeOf(expr)) : this.typer.leaf(expr);
  }

  private fromNumber(expr: Expr): Expr {
    const { typer } = this;
    const kind = typer.kinds.of(expr);
    if (isIntegral(kind)) return convert(typer.integer(expr), 'i64');
    const near = convert(typer.as(expr, typeOf(kind)), 'i64');
    if (kind !== 'whole32') return near;
    // The float is only near the number, and its low bits make up the rest.
    const rest = op('cut', [
      op('sub', [typer.wholes.bits(expr), op('cut', [convert(near, 'i32')])]),
    ]);
    return op('add', [near, convert(rest, 'i64')]);
  }

  private operation({ op: name, args, at }: Op, type: BigType): Expr {
    const [a, b, c] = args;
    switch (name) {
      case 'select':
        return select(this.typer.condition(a), this.as(b, type), this.as(c, type));
      case 'convert':
        return op('cut', [this.as(a, type)]);
      case 'toNumber':
        return this.as(a, type);
      case 'bigOf':
        return isBigint(this.typer.kinds.of(a)) ? this.as(a, type) : this.fromNumber(a);
      default: {
        const typed = name === 'sar' ? 'shr' : name === 'div' ? 'divTrunc' : name;
        return op(
          typed,
          args.map((arg) => this.as(arg, type)),
          type,
          at,
        );
      }
    }
  }

  compare(name: Comparison, a: Expr, b: Expr): Expr {
    const [left, right] = [this.typer.kinds.of(a), this.typer.kinds.of(b)];
    if (left === 'u64' && right === 'i64') return this.compare(MIRRORED[name], b, a);
    if (left === 'i64' && right === 'u64')
      return op(name, [op('signedOrder', [this.value(a), this.value(b)], 'i32'), int(0)]);
    const type = typeOf(join(left, right)) as BigType;
    return op(name, [this.as(a, type), this.as(b, type)]);
  }
}
