// Rewrites expressions, so that each double in them is held as cheaply as its use allows.
import { openSlots } from '../analysis/numbers';
import type { Ranged } from '../analysis/ranges/index';
import { bool, constant, convert, int, op, read, select } from '../ir/build';
import {
  isFloat,
  isWord,
  type Expr,
  type FloatType,
  type KernelOptions,
  type Op,
  type Routine,
  type Variable,
} from '../ir/nodes';
import { isComparison, isDivision } from '../ir/ops';
import { assignedIn, mapOperands, slotRead, type Slot } from '../ir/walk';
import { Floats } from './floats';
import { Indexes } from './indexes';
import { Integers } from './integers';
import type { LaunchValues } from './launch';
import { Precision } from './precision';
import { Slots, type Holding } from './slots';

export class Values {
  readonly precision: Precision;
  readonly slots: Slots;
  readonly integers: Integers = new Integers(this);
  readonly indexes: Indexes = new Indexes(this);
  readonly floats: Floats = new Floats(this);
  private readonly mutable: Set<Variable>;
  private readonly replacements = new Map<Slot, { slot: Slot; holding: Holding }>();

  constructor(
    { routine, wholes }: Ranged<Routine>,
    readonly options: KernelOptions,
    /** Rewrites a `fit`, which needs statements. */
    private readonly fit: (expr: Op) => Expr,
    readonly launch?: LaunchValues,
  ) {
    const open = openSlots(routine);
    this.precision = new Precision(open, wholes, options, launch);
    this.slots = new Slots(routine.body, open, this.precision);
    this.mutable = assignedIn(routine.body);
    for (const stmt of routine.body)
      if (stmt.kind === 'function') for (const param of stmt.params) this.mutable.add(param);
  }

  /** The one value of a variable that never changes. */
  definitionOf(variable: Variable): Expr | undefined {
    return this.mutable.has(variable) ? undefined : this.slots.values.get(variable)?.[0];
  }

  /** The slot that takes the place of one. */
  replaced<Kept extends Slot>(given: Kept): Kept {
    if (!this.slots.values.has(given)) return given;
    const holding = this.slots.holdingOf(given);
    const known = this.replacements.get(given);
    if (known?.holding.type === holding.type && known.holding.form === holding.form)
      return known.slot as Kept;
    const slot: Slot =
      given.kind === 'variable'
        ? { ...(given as Variable), type: holding.type }
        : {
            ...given,
            element: holding.type,
            values: given.values?.map((one) => this.given(given, one)),
          };
    this.replacements.set(given, { slot, holding });
    return slot as Kept;
  }

  /** A read of a slot whose type is ours to choose, as it is held once it serves this use too. */
  held(expr: Expr, use: number): { value: Expr; form: Holding['form'] } | undefined {
    const slot = slotRead(expr);
    if (!slot || !this.slots.values.has(slot)) return undefined;
    const { form } = this.slots.use(slot, use);
    if (expr.kind !== 'load')
      return { value: read(this.replaced(slot as Variable), expr.at), form };
    const [array, index] = [this.replaced(expr.array), this.typed(expr.index)];
    return { value: { ...expr, type: array.element, array, index }, form };
  }

  /** A value as a slot holds it. */
  given(slot: Slot, value: Expr): Expr {
    const { precision, integers } = this;
    if (!this.slots.values.has(slot)) return this.typed(value);
    const { type, form, signed } = this.slots.holdingOf(slot);
    if (form === 'index') return this.indexes.index(value);
    if (form === 'bits' || form === 'wrapped') return integers.bits(value, form === 'wrapped');
    if (!isFloat(type)) return integers.exact(value, type);
    if (type === 'f32' && precision.singles.isIn(slot) && !precision.doubles.isIn(slot))
      precision.license(value);
    return this.floats.as(value, type, signed, form === 'digits' ? 'wholes' : 'few');
  }

  /** The same value, of the same type. */
  typed(expr: Expr): Expr {
    if (expr.type === 'f64') return this.floats.as(expr, 'f64');
    const takesDouble = expr.kind === 'op' && expr.args[0]?.type === 'f64';
    return takesDouble ? this.ofDouble(expr) : mapOperands(expr, (operand) => this.typed(operand));
  }

  private clampedByte(expr: Op): Expr {
    const { precision, integers, floats } = this;
    const [value] = expr.args;
    const clamped = (whole: Expr): Expr => {
      const [least, most] = [0, 255].map((end) => constant(end, whole.type));
      return convert(op('min', [op('max', [whole, least]), most]), 'i32');
    };
    if (precision.isExact(value)) return clamped(integers.exact(value));
    const isOfIntegers =
      value.kind === 'op' &&
      isDivision(value.op) &&
      value.args.every((arg) => precision.isExact(arg)) &&
      precision.rangeOf(value.args[1])!.lo >= 0 &&
      !precision.minusZeros.has(value.args[1]);
    if (!isOfIntegers) return { ...expr, args: [floats.natural(value)] };
    const [dividend, divisor] = value.args.map((arg) => integers.exact(arg));
    const infinite = select(op('gt', [dividend, constant(0, dividend.type)]), int(255), int(0));
    const isZero = op('eq', [divisor, constant(0, divisor.type)]);
    return select(isZero, infinite, clamped(integers.quotient(value)));
  }

  private ofDouble(expr: Op): Expr {
    const { precision, integers, floats } = this;
    const { op: name, args, type, at } = expr;
    const [value] = args;
    if (isComparison(name)) return { ...floats.compare(name, value, args[1]), at };
    const isExact = precision.isExact(value);
    switch (name) {
      case 'fit':
        return this.fit(expr);
      case 'toIndex':
        return this.indexes.index(value);
      case 'wrap':
        return integers.bits(value, true);
      case 'convert':
        if (isWord(type)) return convert(integers.bits(value), type);
        if (isFloat(type)) return floats.as(value, type);
        return convert(isExact ? integers.exact(value) : floats.natural(value, 'wholes'), type);
      case 'isNaN':
      case 'isFinite':
      case 'isInteger':
        return precision.rangeOf(value)
          ? bool(name !== 'isNaN')
          : op(name, [floats.natural(value)]);
      case 'truthy':
        return precision.rangeOf(value)
          ? floats.compare('ne', value, constant(0, 'f64'))
          : op(name, [floats.natural(value)]);
      case 'isWord': {
        const held = isExact ? integers.exact(value) : floats.natural(value, 'wholes');
        if (held.type === 'u32') return op('ge', [convert(held, 'i32'), constant(0, 'i32')]);
        return op('eq', [held, convert(convert(held, 'i32'), held.type)]);
      }
      case 'clampByte':
        return this.clampedByte(expr);
      case 'halfBits': {
        const float = floats.natural(value, 'few', true);
        // A double goes straight to a half, since it would round twice by way of an `f32`.
        return op(
          name,
          [float.type === 'f32' ? float : convert(op('f16round', [float]), 'f32')],
          type,
        );
      }
      case 'truncate':
        return op(name, [floats.natural(value)], type, at);
      default: {
        const own: FloatType = name === 'floatBits' && type === 'u32' ? 'f32' : 'f64';
        return { ...expr, args: args.map((arg) => floats.as(arg, own)) };
      }
    }
  }
}
