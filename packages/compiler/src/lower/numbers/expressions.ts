// Turns untyped expressions into typed ones, with every conversion spelled out.
import { problem, type Reporter } from '../../diagnostics/reporter';
import {
  constant,
  convert,
  int,
  isOp,
  lengthOf,
  load,
  op,
  read,
  select,
  text,
} from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import {
  isBig,
  isFloat,
  type ArrayVariable,
  type Definition,
  type Const,
  type Expr,
  type KernelOptions,
  type Label,
  type Op,
  type Span,
  type Type,
  type Variable,
} from '../../ir/nodes';
import { DIVISIONS, isComparison, MIRRORED, type Comparison } from '../../ir/ops';
import { slotRead, type Slot } from '../../ir/walk';
import { Bigints } from './bigints';
import type { Inference } from './infer';
import { isBigint, isFractional, typeOf, type Kind } from './kinds';

/** The type that surely holds a bigint which is a mask, a remainder or the high bits of 64, with a constant. */
function wordFor(expr: Expr): Type | undefined {
  if (expr.kind !== 'op') return undefined;
  const [a, b] = expr.args.map((arg) => (arg.kind === 'const' ? arg.big : undefined));
  const fits = (value: bigint | undefined, bits: number): boolean =>
    value !== undefined && BigInt.asUintN(bits, value) === value;
  if (expr.op === 'bitAnd' && (fits(a, 32) || fits(b, 32)))
    return fits(a, 31) || fits(b, 31) ? 'i32' : 'u32';
  if (expr.op === 'rem' && fits(b, 31)) return 'i32';
  const isHigh = expr.op === 'sar' && isOp(expr.args[0], 'convert') && b !== undefined && b >= 32n;
  return !isHigh ? undefined : expr.args[0].type === 'u64' && b === 32n ? 'u32' : 'i32';
}

/** A mean of integers needs no fraction for this. */
export const clampedByte = (number: Expr): Expr =>
  op(
    'clampByte',
    [isOp(number, 'div') ? op('divEven', number.args, 'f64', number.at) : number],
    'i32',
  );

export class Typer {
  readonly bigints: Bigints = new Bigints(this);
  /** The functions so far, as they were before typing. */
  readonly functions = new Map<Label, Definition>();
  /** The statement being typed, for errors in expressions that have no place of their own. */
  at: Span;

  constructor(
    readonly kinds: Inference,
    readonly options: KernelOptions,
    readonly reporter: Reporter,
    at: Span,
  ) {
    this.at = at;
  }

  /** An expression as a value of `type`, converted as a typed array's store would. */
  as(expr: Expr, type: Type): Expr {
    if (isBig(type)) return this.bigints.as(expr, type);
    if (type === 'bool') return this.condition(expr);
    return convert(isFloat(type) ? this.number(expr) : this.bits(expr), type);
  }

  leaf(expr: Exclude<Expr, Op>): Expr {
    switch (expr.kind) {
      case 'const':
        return constant(expr.value, typeOf(this.kinds.of(expr)));
      case 'read':
        return read(expr.variable, expr.at);
      case 'load': {
        const element = load(expr.array, this.index(expr.index), expr.guarded, expr.at);
        return expr.array.narrow === 'f16' ? op('halfValue', [element], 'f32') : element;
      }
      case 'call':
        return {
          ...expr,
          args: expr.args.map((arg, i) => this.as(arg, (expr.routine.params[i] as Variable).type)),
        };
      default:
        return expr;
    }
  }

  index(expr: Expr, tested = false): Expr {
    const kind = this.kinds.of(expr);
    const at = expr.at ?? this.at;
    if (kind === 'bool')
      this.reporter.report(problem('type-mismatch', at, 'a number', 'a boolean'));

    const { unchecked, wraps } = this.options;
    const isTrusted =
      expr.kind !== 'const' &&
      (wraps ? kind === 'whole' : unchecked && !tested && !isFractional(kind));
    return op(isTrusted ? 'wrap' : 'toIndex', [this.number(expr)], 'i32', expr.at);
  }

  /** JavaScript's ToInt32. */
  bits(expr: Expr): Expr {
    return this.options.wraps ? this.wrapped(expr) : convert(this.truncated(expr), 'i32');
  }

  /** The low bits of the true value, which no double rounds on the way. */
  wrapped(expr: Expr): Expr {
    return op('wrap', [this.truncated(expr)], 'i32', expr.at);
  }

  private truncated(expr: Expr): Expr {
    const value = this.number(expr);
    return isOp(value, 'div') ? op('divTrunc', value.args, 'f64', value.at) : value;
  }

  /** Says that a value was declared, or cast, as a float of this type. */
  marked(value: Expr, type: Type): Expr {
    const isDouble = type === 'f64' || this.options.f64;
    return op(isDouble ? 'double' : 'single', [value], 'f64', value.at);
  }

  /** JavaScript's value, as a double. */
  number(expr: Expr): Expr {
    const kind = this.kinds.of(expr);
    if (kind === 'bool') return convert(convert(this.condition(expr), 'i32'), 'f64');
    if (isBigint(kind)) return convert(this.bigints.value(expr), 'f64');
    if (expr.kind === 'const') {
      const value = constant(expr.value, 'f64');
      return expr.type === 'f32' && !this.options.f64 ? this.marked(value, 'f32') : value;
    }
    return convert(expr.kind === 'op' ? this.operation(expr) : this.leaf(expr), 'f64');
  }

  /** In whichever type holds the result. */
  private operation(expr: Op): Expr {
    const { op: name, args, type, at } = expr;
    const numbers = (): Expr[] => args.map((arg) => this.number(arg));
    const words = (word: Type = 'i32'): Expr[] => args.map((arg) => this.as(arg, word));
    switch (name) {
      case 'select':
        return select(this.condition(args[0]), this.number(args[1]), this.number(args[2]));
      case 'convert':
        if (!isFloat(type)) return this.as(args[0], type);
        return this.marked(
          type === 'f32' ? op('fround', numbers(), 'f64', at) : numbers()[0],
          type,
        );
      case 'numberOf':
      case 'toNumber': {
        const word = wordFor(args[0]);
        return word ? convert(this.bigints.value(args[0]), word) : numbers()[0];
      }
      case 'clampByte':
        return clampedByte(numbers()[0]);
      case 'bitAnd':
      case 'bitOr':
      case 'bitXor':
      case 'bitNot':
      case 'clz32':
      case 'popcount':
        return op(name, words(), 'i32', at);
      case 'imul':
        return op('mul', words(), 'i32', at);
      case 'shl':
      case 'sar':
      case 'ushr': {
        const word = name === 'ushr' ? 'u32' : 'i32';
        return op(name === 'shl' ? 'shl' : 'shr', words(word), word, at);
      }
      case 'halfPattern':
        return op('halfBits', numbers(), 'i32', at);
      case 'singleBits':
        return op('floatBits', words('f32'), 'u32', at);
      case 'doubleBits': {
        const bits = op('floatBits', [this.marked(numbers()[0], 'f64')], 'u64', at);
        return convert(op('shr', [bits, constant((args[1] as Const).value, 'u64')]), 'u32');
      }
      case 'halfOf':
        return op('halfValue', words(), 'f32', at);
      case 'singleOf':
        return op('bitsFloat', words('u32'), 'f32', at);
      case 'doubleOf': {
        const [low, high] = words('u32').map((word) => convert(word, 'u64'));
        const bits = op('bitOr', [op('shl', [high, constant(32, 'u64')]), low]);
        return this.marked(op('bitsFloat', [bits], 'f64', at), 'f64');
      }
      case 'mulHigh':
      case 'bitsFloat':
      case 'fromHigh':
        return { ...expr, args: words('u32') };
      case 'floor':
      case 'ceil':
      case 'trunc':
      case 'round': {
        const [value] = numbers();
        return isOp(value, 'div')
          ? op(DIVISIONS[name], value.args, 'f64', at)
          : op(name, [value], 'f64', at);
      }
      default:
        if (name === 'truncate' && isBigint(this.kinds.of(args[0])))
          return convert(this.bigints.value(args[0]), type);
        // The support library's primitives have a type already, and their operands keep their own.
        if (type !== 'any')
          return { ...expr, args: args.map((arg) => this.as(arg, typeOf(this.kinds.of(arg)))) };
        return expr.plain || expr.power
          ? { ...expr, type: 'f64', args: numbers() }
          : op(name, numbers(), 'f64', at);
    }
  }

  /** JavaScript's truthiness. */
  condition(expr: Expr): Expr {
    const kind = this.kinds.of(expr);
    if (isBigint(kind)) return op('ne', [this.bigints.value(expr), constant(0, typeOf(kind))]);
    if (kind === 'text') return this.compare('ne', expr, text(''), expr.at);
    if (kind !== 'bool') return op('truthy', [this.number(expr)]);
    if (expr.kind !== 'op') return this.leaf(expr);
    const { op: name, args } = expr;
    if (isComparison(name))
      return { ...this.compare(name, args[0], args[1], expr.at), at: expr.at };
    switch (name) {
      case 'onTarget':
        return expr;
      case 'truthy':
        return this.condition(args[0]);
      case 'within': {
        const index = this.index(args[0], true);
        return op('within', [index, this.as(args[1], 'i32')], 'bool', expr.at);
      }
      case 'isNaN':
      case 'isFinite':
      case 'isInteger':
        return op(name, [this.number(args[0])], 'bool', expr.at);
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
    const isNumber = (kind: Kind): boolean => !isBigint(kind) && kind !== 'none';
    if (isBigint(left) && isNumber(right)) return this.bigints.withNumber(name, a, b);
    if (isNumber(left) && isBigint(right)) return this.bigints.withNumber(MIRRORED[name], b, a);
    if (isBigint(left) || isBigint(right)) return this.bigints.compare(name, a, b);
    const equality = name === 'eq' || name === 'ne';
    if (equality && left === 'bool' && right === 'bool') {
      return op(name, [this.condition(a), this.condition(b)]);
    }
    if (equality && (this.mayBeBoolean(a) || this.mayBeBoolean(b))) {
      this.reporter.report(problem('mixed-equality', at));
    }
    if (equality && sameExpression(a, b)) {
      const isNaN = op('isNaN', [this.number(a)]);
      return name === 'ne' ? isNaN : op('not', [isNaN]);
    }
    // A constant is compared as it is written, whatever type it was declared with.
    const exact = (side: Expr): Expr =>
      side.kind === 'const' ? constant(side.value, 'f64') : this.number(side);
    return op(name, [exact(a), exact(b)]);
  }

  length(array: ArrayVariable): Expr {
    const length = lengthOf(array);
    if (isFractional(this.kinds.of(length))) {
      this.reporter.report(
        problem('type-mismatch', array.at!, 'a whole length', 'maybe a fraction'),
      );
    }
    return length.kind === 'const' ? int(length.value) : this.wrapped(length);
  }
}
