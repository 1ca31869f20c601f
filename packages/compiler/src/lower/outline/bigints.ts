// A loop's bigints. They have any size, so one from the host or the source comes in parts.
import { isBigint, MIXES } from '../../analysis/bigints';
import { Refusal } from '../../diagnostics/refusal';
import { bigConstant, fromParts, isHeld, LIMIT, partsOfConstant } from '../../ir/bigints';
import { BLANK, op } from '../../ir/build';
import { apply, gt, lt, or } from '../../ir/builder';
import { raw } from '../../ir/formulas';
import { isBig, type Expr, type Op } from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import type { Values } from './values';

/** A longer shift faults, since it may pass the engine's limit on a bigint's size. */
const LONGEST_SHIFT = bigConstant(2n ** 16n);
const ZERO = bigConstant(0n);

const ARITHMETIC: OpName[] = [
  ...(['add', 'sub', 'mul', 'div', 'rem', 'neg', 'toNumber'] as const),
  ...(['bitAnd', 'bitOr', 'bitXor', 'bitNot'] as const),
];

export class Bigints {
  constructor(private readonly values: Values) {}

  private fromHost(expr: Expr): Expr {
    const { values } = this;
    const overflowed = raw(
      'or',
      raw('ge', expr, bigConstant(LIMIT)),
      raw('lt', expr, bigConstant(-LIMIT)),
    );
    return fromParts(
      values.pass(expr, 'bigint'),
      values.pass(raw('lt', expr, ZERO), 'boolean'),
      values.pass(overflowed, 'boolean'),
    );
  }

  /** `BigInt(expr)`. */
  from(expr: Expr): Expr {
    const { values } = this;
    if (isBigint(expr)) return this.value(expr);
    const x = values.keep(values.number(expr), 'x');
    values.faultIf(apply('not', apply('isInteger', x)));
    return apply('bigOf', apply('trunc', x));
  }

  private shiftCount(expr: Expr): Expr {
    const count = this.values.keep(this.value(expr), 'count');
    this.values.faultIf(or(lt(count, ZERO), gt(count, LONGEST_SHIFT)));
    return count;
  }

  private operation(expr: Op): Expr {
    const { values } = this;
    const { op: name, args, type, at } = expr;
    const [a, b] = args;
    if (name === 'bigOf') return this.from(a);
    if (name === 'select') return values.chosen(expr, (arm) => this.value(arm));
    if (name === 'convert') return op(name, [this.value(a)], type, at);
    // To fold constants could make one that a kernel cannot hold.
    if (name === 'shl' || name === 'sar')
      return { ...expr, args: [this.value(a), this.shiftCount(b)] };
    if (ARITHMETIC.includes(name)) return { ...expr, args: args.map((arg) => this.value(arg)) };
    throw new Refusal(
      name === 'pow'
        ? [
            'it raises a bigint to a power that is not 2n, 3n or 4n',
            'Multiply in a loop, or shift.',
          ]
        : MIXES,
      values.at,
    );
  }

  value(expr: Expr): Expr {
    const { values } = this;
    if (expr === BLANK) return expr;
    if (expr.kind === 'const' && expr.big !== undefined)
      return isHeld(expr.big) ? expr : fromParts(...partsOfConstant(expr.big));
    if (values.nest.isInvariant(expr)) return this.fromHost(expr);
    if (expr.kind === 'op') return this.operation(expr);
    if (expr.kind === 'load' && !expr.array.literal && !isBig(values.typeOf(expr.array)))
      throw new Refusal(MIXES, values.at);
    return values.leaf(expr);
  }
}
