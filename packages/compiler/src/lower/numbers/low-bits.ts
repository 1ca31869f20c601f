// `Math.floor(y) * width + x` is a float, since y may be NaN or huge, yet it is exact in JavaScript
// and an `f32` has only 24 bits. So a whole `f32` is computed twice: as the float, and as its low 32
// bits. Indexes, bit operators and comparisons use both. The bits that nothing uses are removed.
import { constant, convert, load, op, read, select, variable } from '../../ir/build';
import type { Expr } from '../../ir/nodes';
import { isRounding, type Comparison } from '../../ir/ops';
import type { Slot } from '../../ir/walk';
import type { Typer } from './expressions';
import { isIntegral, typeOf } from './kinds';

const EXACT_IN_F32 = 2 ** 23;

export class LowBits {
  private readonly slots = new Map<Slot, Slot>();

  constructor(private readonly typer: Typer) {}

  /** The slot that holds the low bits of a whole slot. */
  slotFor<Kept extends Slot>(slot: Kept): Kept {
    if (!this.slots.has(slot)) {
      const name = `${slot.name}_bits`;
      const low: Slot =
        slot.kind === 'array' ? { ...slot, name, element: 'i32' } : variable(name, 'i32');
      this.slots.set(slot, low);
    }
    return this.slots.get(slot) as Kept;
  }

  /** Whether the float alone is exact, because no arithmetic followed the rounding. */
  isRounded(expr: Expr): boolean {
    if (expr.kind === 'const') return Math.fround(expr.value) === expr.value;
    if (expr.kind !== 'op' || isIntegral(this.typer.kinds.of(expr))) return false;
    const rounds = isRounding(expr.op) && this.typer.kinds.of(expr.args[0]) !== 'whole32';
    return rounds || expr.op === 'sign';
  }

  private both(args: Expr[]): Expr[] {
    return args.flatMap((arg) => [this.typer.float(arg, 'f32'), this.low(arg)]);
  }

  /** The low 32 bits. They mean nothing if the float is not finite. */
  low(expr: Expr): Expr {
    const { typer } = this;
    if (expr.kind === 'const' || typer.kinds.of(expr) !== 'whole32') return typer.cut(expr, 'i32');
    if (expr.kind === 'read') return read(this.slotFor(expr.variable));
    if (expr.kind === 'load') {
      return load(this.slotFor(expr.array), typer.index(expr.index), expr.guarded, expr.at);
    }
    if (expr.kind !== 'op' || this.isRounded(expr)) return convert(typer.float(expr, 'f32'), 'i32');
    const { op: name, args } = expr;
    switch (name) {
      case 'add':
      case 'sub':
      case 'mul':
      case 'neg':
        return op('cut', [
          op(
            name,
            args.map((arg) => this.low(arg)),
          ),
        ]);
      case 'select':
        return select(typer.condition(args[0]), this.low(args[1]), this.low(args[2]));
      case 'min':
        return op('wholeMinBits', this.both(args), 'i32');
      case 'max':
        return op('wholeMaxBits', this.both(args), 'i32');
      case 'abs':
        return op('wholeAbsBits', this.both(args), 'i32');
      case 'rem':
        return op('wholeRemBits', this.both(args), 'i32');
      default:
        return this.low(args[0]);
    }
  }

  bits(expr: Expr): Expr {
    return this.isRounded(expr) ? this.low(expr) : op('wholeBits', this.both([expr]), 'i32');
  }

  /** The value as an `i32`, or -1 if it is not one. */
  index(expr: Expr): Expr {
    const kind = this.typer.kinds.of(expr);
    if (kind === 'whole32') return op('wholeIndex', this.both([expr]), 'i32');
    const float = this.typer.as(expr, typeOf(kind));
    return op('wholeIndex', [float, convert(float, 'i32')], 'i32');
  }

  remainder(args: Expr[]): Expr {
    return op('wholeRem', this.both(args), 'f32');
  }

  compare(name: Comparison, a: Expr, b: Expr): Expr {
    const isSmall = (expr: Expr): boolean =>
      expr.kind === 'const' &&
      !(Number.isFinite(expr.value) && Math.abs(expr.value) > EXACT_IN_F32);
    if (isSmall(a) || isSmall(b) || (this.isRounded(a) && this.isRounded(b))) {
      return op(name, [this.typer.float(a, 'f32'), this.typer.float(b, 'f32')]);
    }
    return op(name, [op('wholeOrder', this.both([a, b]), 'f32'), constant(0, 'f32')]);
  }
}
