// Turns untyped expressions into typed ones, with every conversion spelled out.
import { problem, type Reporter } from '../../diagnostics/reporter';
import {
  bool,
  constant,
  convert,
  int,
  isOp,
  lengthOf,
  load,
  op,
  plain,
  read,
  select,
} from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import {
  I32_MAX,
  isBig,
  isFloat,
  type ArrayVariable,
  type Definition,
  type Expr,
  type FloatType,
  type Label,
  type Op,
  type Span,
  type Type,
  type Variable,
} from '../../ir/nodes';
import { isComparison, isRounding, MIRRORED, type Comparison, type OpName } from '../../ir/ops';
import { operands, slotRead, type Slot } from '../../ir/walk';
import { Bigints } from './bigints';
import type { Inference } from './infer';
import { isBigint, isFractional, isIntegral, join, numeric, typeOf } from './kinds';
import { LowBits } from './low-bits';

const INTEGER_DIVISIONS: Partial<Record<OpName, OpName>> = {
  floor: 'divFloor',
  ceil: 'divCeil',
  trunc: 'divTrunc',
};

export class Typer {
  readonly lowBits: LowBits = new LowBits(this);
  readonly bigints: Bigints = new Bigints(this);
  /** The functions so far, as they were before typing. */
  readonly functions = new Map<Label, Definition>();
  /** The statement being typed, for errors in expressions that have no place of their own. */
  at: Span;
  private readonly refusedFractions = new Set<Expr>();

  constructor(
    readonly kinds: Inference,
    readonly reporter: Reporter,
    at: Span,
  ) {
    this.at = at;
  }

  /** An expression as a value of `type`, converted as a typed array's store would. */
  as(expr: Expr, type: Type): Expr {
    if (isBig(type)) return this.bigints.as(expr, type);
    if (type === 'bool') return this.condition(expr);
    if (isFloat(type)) return this.float(expr, type);
    return convert(type === 'wide' ? this.integer(expr) : this.bits(expr), type);
  }

  /** The same, where JavaScript too keeps only the low bits. */
  cut(expr: Expr, type: Type): Expr {
    const value = this.as(expr, type);
    return isFloat(type) || value.kind === 'const' ? value : op('cut', [value], type, expr.at);
  }

  leaf(expr: Exclude<Expr, Op>): Expr {
    switch (expr.kind) {
      case 'const':
        return constant(expr.value, typeOf(this.kinds.of(expr)));
      case 'read':
        return read(expr.variable, expr.at);
      case 'load': {
        const element = load(expr.array, this.index(expr.index, expr.array), expr.guarded, expr.at);
        return expr.array.narrow === 'f16' ? op('halfValue', [element], 'f32') : element;
      }
      case 'call':
        return {
          ...expr,
          args: expr.args.map((arg, i) => this.cut(arg, (expr.routine.params[i] as Variable).type)),
        };
      default:
        return expr;
    }
  }

  /** The first expression on the way to this one that makes a fraction out of none. */
  private fractionOrigin(expr: Expr, seen = new Set<Expr>()): Expr | undefined {
    if (seen.has(expr) || !isFractional(this.kinds.of(expr))) return undefined;
    seen.add(expr);
    const inputs =
      expr.kind === 'read' ? (this.kinds.values.get(expr.variable) ?? []) : operands(expr);
    for (const input of inputs) {
      const origin = this.fractionOrigin(input, seen);
      if (origin) return origin;
    }
    return inputs.some((input) => isFractional(this.kinds.of(input))) ? undefined : expr;
  }

  /** One fraction often reaches many indexes, and is mended in one place. */
  private refuseIndex(expr: Expr, array: string, at: Span): void {
    const origin = this.fractionOrigin(expr);
    if (origin && this.refusedFractions.has(origin)) return;
    if (origin) this.refusedFractions.add(origin);
    const found = problem('fractional-index', at, array || 'the array');
    if (origin?.at && origin.at.start.line !== at.start.line)
      found.note('the fraction comes from here', origin.at);
    this.reporter.report(found);
  }

  index(expr: Expr, array?: { name: string }): Expr {
    const kind = this.kinds.of(expr);
    const at = expr.at ?? this.at;
    if (kind === 'bool')
      this.reporter.report(problem('type-mismatch', at, 'a number', 'a boolean'));
    if (isFractional(kind) && array) this.refuseIndex(expr, array.name, at);
    if (expr.kind === 'const') return int(Math.abs(expr.value) <= I32_MAX ? expr.value : -1);
    return isIntegral(kind) ? this.as(expr, 'i32') : this.lowBits.index(expr);
  }

  /** JavaScript's ToInt32, as an `i32` or a `u32`. */
  bits(expr: Expr): Expr {
    const kind = this.kinds.of(expr);
    if (expr.kind === 'const') return int(expr.value);
    if (isIntegral(kind)) return this.integer(expr);
    const division = this.kinds.integerDivision(expr);
    if (division) return this.divide('divTrunc', division);
    if (isOp(expr, 'select')) {
      const [test, a, b] = expr.args;
      return select(this.condition(test), this.as(a, 'i32'), this.as(b, 'i32'));
    }
    if (kind === 'whole32') return this.lowBits.bits(expr);
    return convert(this.beforeRounding(expr, typeOf(kind) as FloatType), 'i32');
  }

  private divide(name: OpName, args: Expr[]): Expr {
    const type = typeOf(args.map((arg) => numeric(this.kinds.of(arg))).reduce(join));
    const quotient = op(
      name,
      args.map((arg) => this.as(arg, type)),
    );
    return convert(quotient, typeOf(this.kinds.ofQuotient(args)));
  }

  /** An expression of an integral kind, in that kind's own type. */
  integer(expr: Expr): Expr {
    const kind = this.kinds.of(expr);
    if (kind === 'bool') return convert(this.condition(expr), 'i32');
    if (expr.kind !== 'op') return this.leaf(expr);
    const { op: name, args, at } = expr;
    const type = typeOf(kind);
    const all = (operand: Type): Expr[] => args.map((arg) => this.as(arg, operand));
    const cut = (): Expr[] => args.map((arg) => this.cut(arg, type));
    if (expr.plain) return plain(name, ...all(type));
    switch (name) {
      case 'select':
        return select(this.condition(args[0]), this.as(args[1], type), this.as(args[2], type));
      case 'convert':
        return cut()[0];
      case 'numberOf':
      case 'toNumber':
        return isBigint(this.kinds.of(args[0]))
          ? convert(this.bigints.value(args[0]), type)
          : this.as(args[0], type);
      case 'bitAnd':
      case 'bitOr':
      case 'bitXor':
      case 'bitNot':
      case 'clz32':
      case 'popcount':
        return op(name, cut(), type, at);
      case 'rem':
      case 'sign': {
        const operand = typeOf(args.map((arg) => numeric(this.kinds.of(arg))).reduce(join));
        return convert(op(name, all(operand), undefined, at), type);
      }
      case 'imul':
        return op('mul', cut(), type, at);
      case 'shl':
      case 'sar':
      case 'ushr': {
        const [value, count] = cut();
        const masked = count.kind === 'const' ? constant(count.value & 31, type) : count;
        return op(name === 'shl' ? 'shl' : 'shr', [value, masked], type, at);
      }
      default: {
        if (!isRounding(name)) {
          return expr.type === 'any' ? op(name, all(type), type, at) : this.primitive(expr);
        }
        const division = this.kinds.integerDivision(args[0]);
        return division ? this.divide(INTEGER_DIVISIONS[name]!, division) : this.as(args[0], type);
      }
    }
  }

  /** An operation of the support library, whose operands keep their own types. */
  private primitive(expr: Op): Expr {
    const own = (arg: Expr): Expr => this.as(arg, typeOf(this.kinds.of(arg)));
    const uniform = expr.op === 'mulHigh' || expr.op === 'remLong' || expr.op === 'pair';
    return { ...expr, args: expr.args.map((arg) => (uniform ? this.as(arg, 'u32') : own(arg))) };
  }

  /** A float that is about to lose its fraction, so `6 / 3` must not come out just under 2. */
  private beforeRounding(expr: Expr, type: FloatType): Expr {
    const value = this.float(expr, type);
    return isOp(value, 'div') ? { ...value, op: 'quotient' } : value;
  }

  private integerAsFloat(expr: Expr, type: FloatType): Expr {
    if (isOp(expr, 'abs')) return op('abs', [this.float(expr.args[0], type)]);
    if (type === 'f64' && (isOp(expr, 'add') || isOp(expr, 'sub'))) {
      // It costs nothing more, and cannot wrap.
      return op(
        expr.op,
        expr.args.map((arg) => this.float(arg, type)),
      );
    }
    const value = convert(this.integer(expr), type);
    const division =
      expr.kind === 'op' && isRounding(expr.op) && this.kinds.integerDivision(expr.args[0]);
    if (!division || (division[1].kind === 'const' && division[1].value !== 0)) return value;
    // An integer has no room for the infinity that a zero divisor gives, but a float has.
    return select(this.condition(division[1]), value, this.float(expr.args[0], type));
  }

  /** An expression as a float, computed in at least that precision throughout. */
  float(expr: Expr, wanted: FloatType): Expr {
    const kind = this.kinds.of(expr);
    if (expr.kind === 'const') return constant(expr.value, wanted);
    if (isIntegral(kind)) return this.integerAsFloat(expr, wanted);
    if (expr.kind !== 'op') return convert(this.leaf(expr), wanted);
    const type = typeOf(kind) === 'f64' ? 'f64' : wanted;
    return convert(this.floatOp(expr, type), wanted);
  }

  private floatOp(expr: Op, type: FloatType): Expr {
    const { op: name, args, at } = expr;
    if (name === 'select') {
      return select(this.condition(args[0]), this.float(args[1], type), this.float(args[2], type));
    }
    if (name === 'toNumber' || name === 'numberOf' || (name === 'convert' && expr.type === 'f64')) {
      return this.float(args[0], type);
    }
    if (name === 'convert' || name === 'fround') {
      const exact = typeOf(this.kinds.of(args[0])) === 'f64' ? 'f64' : type;
      return op('fround', [this.float(args[0], exact)], exact, at);
    }
    if (name === 'bitsFloat' || name === 'fromHigh')
      return { ...expr, args: [this.as(args[0], 'u32')] };
    if (isRounding(name)) return op(name, [this.beforeRounding(args[0], type)], type, at);
    if (name === 'rem' && type === 'f32' && this.kinds.of(expr) === 'whole32') {
      return this.lowBits.remainder(args);
    }
    const exactly = this.kinds.integerDivision(expr) ? 'quotient' : name;
    return op(
      exactly,
      args.map((arg) => this.float(arg, type)),
      type,
      at,
    );
  }

  /** JavaScript's truthiness. */
  condition(expr: Expr): Expr {
    const kind = this.kinds.of(expr);
    if (kind !== 'bool') {
      if (isBigint(kind)) return op('ne', [this.bigints.value(expr), constant(0, typeOf(kind))]);
      if (!isIntegral(kind)) return op('truthy', [this.as(expr, typeOf(kind))]);
      return op('ne', [this.integer(expr), constant(0, typeOf(kind))]);
    }
    if (expr.kind !== 'op') return this.leaf(expr);
    const { op: name, args } = expr;
    if (isComparison(name))
      return { ...this.compare(name, args[0], args[1], expr.at), at: expr.at };
    switch (name) {
      case 'onTarget':
        return expr;
      case 'truthy':
        return this.condition(args[0]);
      case 'within':
        return op('within', [this.index(args[0]), this.as(args[1], 'i32')], 'bool', expr.at);
      case 'isNaN':
      case 'isFinite':
      case 'isInteger': {
        const operand = this.kinds.of(args[0]);
        if (isIntegral(operand)) return bool(name !== 'isNaN');
        return op(name, [this.as(args[0], typeOf(operand))], 'bool', expr.at);
      }
      default:
        return op(
          name,
          args.map((arg) => this.condition(arg)),
          'bool',
          expr.at,
        );
    }
  }

  mayBeBoolean(expr: Expr, seen = new Set<Slot>()): boolean {
    if (this.kinds.of(expr) === 'bool') return true;
    if (isOp(expr, 'select')) return expr.args.slice(1).some((arm) => this.mayBeBoolean(arm, seen));
    const slot = slotRead(expr);
    if (!slot || seen.has(slot) || this.kinds.declared(slot)) return false;
    seen.add(slot);
    return (this.kinds.values.get(slot) ?? []).some((value) => this.mayBeBoolean(value, seen));
  }

  private compare(name: Comparison, a: Expr, b: Expr, at = this.at): Expr {
    const [left, right] = [this.kinds.of(a), this.kinds.of(b)];
    if (isBigint(left) || isBigint(right)) return this.bigints.compare(name, a, b);
    const equality = name === 'eq' || name === 'ne';
    if (equality && left === 'bool' && right === 'bool') {
      return op(name, [this.condition(a), this.condition(b)]);
    }
    if (equality && (this.mayBeBoolean(a) || this.mayBeBoolean(b))) {
      this.reporter.report(problem('mixed-equality', at));
    }
    const scaled = this.crossMultiply(name, a, b) ?? this.crossMultiply(MIRRORED[name], b, a);
    if (scaled) return scaled;
    const kind = join(numeric(left), numeric(right));
    const type = typeOf(kind);
    if (equality && isFloat(type) && sameExpression(a, b)) {
      const isNaN = op('isNaN', [this.float(a, type)]);
      return name === 'ne' ? isNaN : op('not', [isNaN]);
    }
    if (kind === 'whole32') return this.lowBits.compare(name, a, b);
    return op(name, [this.as(a, type), this.as(b, type)]);
  }

  /** `i < n / 2` as `i * 2 < n`, which is exact at any size. */
  private crossMultiply(name: Comparison, whole: Expr, fraction: Expr): Expr | undefined {
    const division = this.kinds.integerDivision(fraction);
    if (!division || !isIntegral(this.kinds.of(whole))) return undefined;
    const [dividend, divisor] = division;
    if (divisor.kind !== 'const' || divisor.value <= 0) return undefined;
    const product = op('mul', [this.as(whole, 'wide'), constant(divisor.value, 'wide')]);
    return op(name, [product, this.as(dividend, 'wide')]);
  }

  length(array: ArrayVariable): Expr {
    const length = lengthOf(array);
    if (isFractional(this.kinds.of(length))) {
      this.reporter.report(
        problem('type-mismatch', array.at!, 'a whole length', 'maybe a fraction'),
      );
    }
    return this.as(length, 'i32');
  }
}
