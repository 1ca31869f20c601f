// Gives each variable the smallest kind that holds everything assigned to it.
import { isOp } from '../../ir/build';
import {
  I32_MAX,
  isBig,
  isFloat,
  type Expr,
  type FloatType,
  type Op,
  type Type,
  type Variable,
} from '../../ir/nodes';
import type { Slot } from '../../ir/walk';
import {
  fitsI32,
  isBigint,
  isFractional,
  isIntegral,
  join,
  kindOfBigint,
  kindOfNumber,
  numeric,
  typeOf,
  wholeOf,
  type Kind,
} from './kinds';

export class Inference {
  private readonly kinds = new Map<Slot, Kind>();
  private memo = new Map<Expr, Kind>();

  constructor(
    readonly values: Map<Slot, Expr[]>,
    /** What a plain `number` is. In an `f64` kernel every float is one. */
    readonly precision: FloatType,
    /** The kinds of the parameters that are declared as `number`. */
    readonly parameters: ReadonlyMap<Variable, Kind>,
    /** The kinds of calls' results, where `values` does not hold the functions. */
    returned?: ReadonlyMap<Slot, (kinds: Inference) => Kind>,
  ) {
    // Kinds only grow, and the lattice is shallow.
    for (let changed = true; changed;) {
      changed = false;
      this.memo = new Map();
      for (const [slot, assigned] of values) {
        if (this.declared(slot)) continue;
        const before = this.ofSlot(slot);
        const start = join(before, returned?.get(slot)?.(this) ?? 'none');
        const after = assigned.reduce((kind, value) => join(kind, this.of(value)), start);
        if (after !== before) changed = true;
        this.kinds.set(slot, after);
      }
    }
  }

  private ofType(type: Type): Kind {
    return type === 'f32' ? this.precision : (type as Kind);
  }

  /** The kind that a slot has whatever is put into it. */
  declared(slot: Slot): Kind | undefined {
    const { annotation } = slot;
    if (annotation === 'text') return 'text';
    if (slot.kind === 'array') {
      if (slot.narrow)
        return slot.narrow === 'f16' ? this.precision : slot.narrow[0] === 'u' ? 'nat' : 'i32';
      return slot.literal ? undefined : this.ofType(slot.element);
    }
    if (annotation === 'boolean') return this.values.has(slot) ? undefined : 'bool';
    if (annotation === 'number' || annotation === 'bigint' || !annotation)
      return this.parameters.get(slot);
    return this.ofType(annotation);
  }

  /** A variable that is made after inference, and set once. */
  add(slot: Variable, value: Expr): void {
    this.values.set(slot, [value]);
    this.kinds.set(slot, this.of(value));
  }

  ofSlot(slot: Slot): Kind {
    return this.declared(slot) ?? this.kinds.get(slot) ?? 'none';
  }

  of(expr: Expr): Kind {
    switch (expr.kind) {
      case 'const': {
        if (expr.type === 'bool') return 'bool';
        if (expr.neutral && expr.value === 0) return 'none';
        if (expr.text !== undefined) return 'text';
        if (expr.big !== undefined) return isBig(expr.type) ? expr.type : kindOfBigint(expr.big);
        const kind = kindOfNumber(expr.value, this.precision);
        return isFloat(expr.type) ? join(kind, wholeOf(this.ofType(expr.type) as Type)) : kind;
      }
      case 'read':
        return this.ofSlot(expr.variable);
      case 'load':
        return this.ofSlot(expr.array);
      case 'builtin':
      case 'length':
        return 'nat';
      case 'call':
        return this.ofType(expr.type);
      case 'op': {
        const kind = this.memo.get(expr) ?? this.ofOp(expr);
        this.memo.set(expr, kind);
        return kind;
      }
    }
  }

  /** The operands of `a / b`, if both are integers. */
  integerDivision(expr: Expr): Expr[] | undefined {
    const divides =
      isOp(expr, 'div') &&
      expr.args.every((arg) => isIntegral(this.of(arg)) && !isBigint(this.of(arg)));
    return divides ? expr.args : undefined;
  }

  ofQuotient([dividend, divisor]: Expr[]): Kind {
    const [a, b] = [numeric(this.of(dividend)), numeric(this.of(divisor))];
    if (b === 'nat' || b === 'u32') return a;
    return fitsI32(a) && fitsI32(b) ? 'i32' : 'wide';
  }

  private ofBigOp({ op, args }: Op, kinds: Kind[]): Kind {
    const [a] = kinds;
    const both = kinds.reduce(join);
    const isSmall = (expr: Expr): boolean =>
      expr.kind === 'const' && expr.value >= 0 && expr.value <= I32_MAX;
    switch (op) {
      case 'numberOf':
        return isOp(args[0], 'bitAnd') && args[0].args.some(isSmall) ? 'nat' : 'wide';
      case 'bigOf':
        return isBigint(a) ? a : a === 'nat' || a === 'u32' ? 'bigNat' : 'i64';
      case 'toNumber':
      case 'sar':
        return a;
      case 'shl':
        return join(a, 'bigSum');
      case 'add':
      case 'mul':
        return join(both, 'bigSum');
      case 'rem':
        return a === 'none' ? both : a;
      case 'div':
        return a === 'u64' ? a : kinds.includes('i64') ? 'i64' : both;
      case 'bitAnd':
        return kinds.includes('bigNat') ? 'bigNat' : both;
      case 'bitOr':
      case 'bitXor':
        return both;
      default:
        return join(both, 'i64');
    }
  }

  private ofOp(expr: Op): Kind {
    const { op, args, type } = expr;
    if (op === 'convert') return this.ofType(type);
    if (op === 'select') return join(this.of(args[1]), this.of(args[2]));
    // Conditions, and the support library's primitives.
    if (type !== 'any') return type as Kind;
    const kinds = args.map((arg) => numeric(this.of(arg)));
    if (op === 'bigOf' || kinds.some(isBigint)) return this.ofBigOp(expr, kinds);
    const [a, b] = kinds;
    const both = kinds.reduce(join);
    switch (op) {
      case 'add':
      case 'sub':
      case 'neg':
        return !isIntegral(both) ? both : fitsI32(both) ? 'i32' : 'wide';
      case 'mul':
        return isIntegral(both) ? 'wide' : both;
      case 'rem':
        if (!isIntegral(both)) return both;
        if (!fitsI32(b)) return a;
        return a === 'wide' ? 'i32' : a === 'u32' ? 'nat' : a;
      case 'divTrunc':
      case 'abs':
      case 'min':
      case 'max':
      case 'toNumber':
      case 'numberOf':
        return both;
      case 'sign':
        return isIntegral(a) ? 'i32' : wholeOf(typeOf(a));
      case 'floor':
      case 'ceil':
      case 'trunc':
      case 'round': {
        const division = op !== 'round' && this.integerDivision(args[0]);
        if (division) return this.ofQuotient(division);
        return isFractional(a) ? wholeOf(typeOf(a)) : a;
      }
      case 'bitAnd':
        return a === 'nat' || b === 'nat' ? 'nat' : 'i32';
      case 'clz32':
      case 'popcount':
        return 'nat';
      case 'ushr':
        return 'u32';
      case 'bitOr':
      case 'bitXor':
      case 'bitNot':
      case 'shl':
      case 'sar':
      case 'imul':
        return 'i32';
      case 'fround':
        return this.precision;
      default:
        return join(both, this.precision);
    }
  }
}
