// Rewrites a loop's expressions for a kernel, so that each keeps JavaScript's value under the kernel's
// rules for numbers. What does not change in the nest becomes a parameter, which the host works out.
//
//   add(mul(i, o.width), j)      =>      add(imul(i, width), j)       the host tests that it fits
//   mul(a[k], o.gain)            =>      mul(f64(a[k]), gain)
import { ABSENT, type ElementType } from '@superstep/runtime';
import { isBigint, MIXES } from '../../../analysis/bigints';
import type { Nest } from '../../../analysis/dependence/nest';
import type { Poly } from '../../../analysis/ranges/polynomial';
import { Refusal } from '../../../diagnostics/refusal';
import {
  assign,
  BLANK,
  bool,
  constant,
  declare,
  fail,
  lengthOf,
  load,
  op,
  read,
  when,
} from '../../../ir/build';
import { abs, and, apply, eq, ge, gt, lt, ne, or, select } from '../../../ir/builder';
import { BIT_OPS, isAny, literal, local, numberIn, raw } from '../../../ir/formulas';
import { isColumn, keyOf } from '../../../ir/host';
import {
  elementsOf,
  I32_MAX,
  type Annotation,
  type ArrayVariable,
  type Expr,
  type FloatType,
  type Label,
  type Load,
  type Op,
  type Read,
  type Routine,
  type Span,
  type Stmt,
  type Store,
  type Variable,
} from '../../../ir/nodes';
import { COMPARISONS, isRounding, type Comparison } from '../../../ir/ops';
import { operands } from '../../../ir/walk';
import { getOrInsert } from '../../../maps';
import { printExpression } from '../../../output/expressions';
import { BigintValues } from './bigints';
import type { Claims } from './claims';
import type { Functions } from './functions';
import { Magnitudes } from './magnitudes';

export type ScalarKind = 'integer' | 'float' | 'boolean' | 'bigint';

/** What all versions of a kernel ask of the host, by key. */
export class Demands {
  readonly scalars = new Map<string, { kind: ScalarKind; value: Expr }>();
  /** `sized` tells a bound on a magnitude from other tests. */
  readonly tests = new Map<string, { test: Expr; sized: boolean }>();

  require(test: Expr, sized = false): void {
    this.tests.set(keyOf(test), { test, sized });
  }
}

const MOST_EXACT = 2 ** 52;

export const toInt32 = (value: Expr): Expr => apply('bitOr', value, 0);

export const annotated = (name: string, annotation?: Annotation): Variable => ({
  ...local(name),
  annotation,
});

export function toFloat(value: Expr, type: FloatType): Expr {
  if (value.kind !== 'const') return { kind: 'op', op: 'convert', type, args: [value] };
  return constant(type === 'f32' ? Math.fround(value.value) : value.value, type);
}

/** An `f32` must not round a whole number, short of those that are too large to count with. */
const suitsSingles = (value: Expr): Expr =>
  raw(
    'or',
    raw('not', raw('isInteger', value)),
    raw(
      'or',
      raw('eq', raw('fround', value), value),
      raw('gt', raw('abs', value), literal(MOST_EXACT)),
    ),
  );

export class Values {
  readonly magnitudes: Magnitudes;
  readonly bigints: BigintValues;
  readonly exit: Label = { name: 'kernel' };
  /** Where it first computes in floats. */
  firstFloat?: Span;
  /** A whole number has been computed as a float, where its last digits matter. */
  lostDigits = false;
  /** What must run before the expressions that have been made. */
  statements: Stmt[] = [];
  /** The kernel's own, since typing changes them in place. */
  readonly arrays: Map<ArrayVariable, ArrayVariable>;
  claims?: Claims;
  /** The call whose results are being assigned. */
  lastCall?: { whole: Routine; key: string; results: Variable[] };
  private readonly variables = new Map<Variable | string, Variable>();
  at: Span;

  constructor(
    readonly nest: Nest,
    readonly demands: Demands,
    readonly typeOf: (array: ArrayVariable) => ElementType,
    readonly precision: FloatType,
    private readonly functions: Functions,
    private readonly kernel?: Values,
  ) {
    this.arrays = kernel?.arrays ?? new Map();
    this.magnitudes = new Magnitudes(
      nest,
      typeOf,
      (call, caller) => functions.instanceFor(call, this, caller).values.magnitudes,
    );
    this.bigints = new BigintValues(this);
    this.at = nest.root.at!;
  }

  forFunction(nest: Nest): Values {
    const { demands, typeOf, precision, functions, kernel = this } = this;
    return new Values(nest, demands, typeOf, precision, functions, kernel);
  }

  emit(...statements: Stmt[]): void {
    this.statements.push(...statements);
  }

  /** The kernel's variable for one of the loop's, or for the key of a scalar. */
  variable(of: Variable | string): Variable {
    return getOrInsert(this.variables, of, () => local(typeof of === 'string' ? '' : of.name));
  }

  array(of: ArrayVariable): ArrayVariable {
    const { name, source } = of;
    return getOrInsert(this.arrays, of, () =>
      source
        ? { kind: 'array', name, space: 'buffer', ...elementsOf(this.typeOf(of)) }
        : { ...of, values: undefined, annotation: undefined, growthVisible: false },
    );
  }

  pass(value: Expr, kind: ScalarKind): Expr {
    const key = `${kind} ${keyOf(value)}`;
    this.demands.scalars.set(key, { kind, value });
    return read((this.kernel ?? this).variable(key));
  }

  /** Runs `action`, and returns the statements that it adds instead of keeping them. */
  aside<Result>(action: () => Result): [Stmt[], Result] {
    const outer = this.statements;
    const inner = (this.statements = []);
    const result = action();
    this.statements = outer;
    return [inner, result];
  }

  keep(value: Expr, name: string, annotation?: Annotation): Expr {
    if (!annotation && (value.kind === 'read' || value.kind === 'const')) return value;
    const kept = annotated(name, annotation);
    this.emit(declare(kept, value));
    return read(kept);
  }

  /** `test ? yes() : no()`, where either may add statements. */
  choose(test: Expr, yes: () => Expr, no: () => Expr, name = 'choice'): Expr {
    const arms = [this.aside(yes), this.aside(no)];
    const [[then, a], [otherwise, b]] = arms;
    if (then.length + otherwise.length === 0) return select(test, a, b);
    if (a === BLANK && b === BLANK) {
      this.emit(when(test, then, otherwise));
      return BLANK;
    }
    const result = local(name);
    for (const [body, value] of arms) if (value !== BLANK) body.push(assign(result, value));
    this.emit(declare(result), when(test, then, otherwise));
    return read(result);
  }

  /** Ends the run, so that the loops run as they are written. */
  readonly fault = (): Expr => {
    this.emit(fail(this.at, [], 'throw'));
    return BLANK;
  };

  limit(size: Poly, most: number): void {
    if (size.constant !== undefined) return;
    const varying = this.magnitudes.symbols.exprOf(size.minus(size.offset));
    const room = most - 2 ** Math.ceil(Math.log2(size.offset + 4096));
    this.demands.require(raw('le', varying, literal(room)), true);
  }

  /** For a value that is small. */
  int(expr: Expr): Expr {
    this.limit(this.magnitudes.sizeOf(expr)!, I32_MAX);
    return this.lowBits(expr);
  }

  /** JavaScript's conversion to 32 bits. */
  bits(expr: Expr): Expr {
    const { magnitudes } = this;
    if (numberIn(expr) !== undefined) return literal(numberIn(expr)! | 0);
    const size = magnitudes.sizeOf(expr);
    if (magnitudes.fits(size, MOST_EXACT)) {
      this.limit(size, MOST_EXACT);
      return this.lowBits(expr);
    }
    if (this.nest.isInvariant(expr))
      return this.pass(raw('bitOr', raw('toNumber', expr), literal(0)), 'integer');
    return toInt32(magnitudes.quotientIn(expr) ? this.division(expr) : this.exactly(expr));
  }

  /** The same, for a term that must be an integer which a double holds exactly in a sum. */
  termBits(expr: Expr): Expr {
    if (this.magnitudes.fits(this.magnitudes.sizeOf(expr), MOST_EXACT)) return this.bits(expr);
    const x = this.keep(this.exactly(expr), 'x');
    const isInexact = or(ne(x, apply('trunc', x)), gt(abs(x), MOST_EXACT));
    return this.choose(isInexact, this.fault, () => toInt32(x), 'bits');
  }

  private division({ op: name, args: [dividend, divisor] }: Op): Expr {
    if (divisor.kind !== 'const') this.demands.require(raw('gt', divisor, literal(0)));
    return apply(name, this.int(dividend), this.int(divisor));
  }

  private integer(expr: Expr): Expr {
    if (this.magnitudes.isSmall(expr)) return this.int(expr);
    const x = this.keep(this.exactly(expr), 'x');
    const cut = this.keep(toInt32(x), 'i');
    return this.choose(ne(toFloat(cut, this.precision), x), this.fault, () => cut, 'integer');
  }

  private bitOperation(expr: Op): Expr {
    const { magnitudes } = this;
    const operands = expr.args.map((arg, i) =>
      expr.op === 'sar' && i === 0 && magnitudes.isSmall(arg) ? this.int(arg) : this.bits(arg),
    );
    if (expr.op === 'shl' && magnitudes.inIndex) this.limit(magnitudes.sizeOf(expr)!, I32_MAX);
    if (expr.op !== 'mulHigh') return apply(expr.op, ...operands);
    const words = operands.map((operand) => apply('ushr', operand, 0));
    return op('mulHigh', words, words.every(({ kind }) => kind === 'const') ? 'any' : 'u32');
  }

  private lowBits(expr: Expr): Expr {
    const { magnitudes } = this;
    if (expr.kind === 'const') return literal(expr.value | 0);
    if (magnitudes.isBoolean(expr)) return select(this.condition(expr), literal(1), literal(0));
    if (this.nest.integers.has(keyOf(expr))) return this.pass(expr, 'integer');
    if (expr.kind !== 'op') {
      const isUnsigned =
        expr.kind === 'load' && !expr.array.literal && this.typeOf(expr.array) === 'u32';
      return isUnsigned || expr.kind === 'call' ? toInt32(this.leaf(expr)) : this.leaf(expr);
    }
    const { op: name, args } = expr;
    const [a, b, c] = args;
    if (BIT_OPS.includes(name)) return toInt32(this.bitOperation(expr));
    if (isRounding(name))
      return magnitudes.quotientIn(a) ? toInt32(apply(name, this.division(a))) : this.lowBits(a);
    switch (name) {
      case 'asInteger':
        return this.integer(a);
      case 'rem':
        return this.division(expr);
      case 'select':
        return this.choose(
          this.condition(a),
          () => this.lowBits(b),
          () => this.lowBits(c),
        );
      case 'toNumber':
        return this.lowBits(a);
      case 'numberOf':
        return this.bigints.lowWord(a);
      case 'neg':
        return apply('sub', 0, this.lowBits(a));
      case 'add':
      case 'sub':
      case 'mul':
        return apply(name === 'mul' ? 'imul' : name, this.lowBits(a), this.lowBits(b));
      default:
        return apply(name, ...args.map((arg) => this.int(arg)));
    }
  }

  /** A float of which more than the size matters. */
  exactly(expr: Expr): Expr {
    this.lostDigits ||= !this.magnitudes.isSingle(expr);
    return this.float(expr);
  }

  float(expr: Expr): Expr {
    const { magnitudes, precision } = this;
    const cast = (value: Expr): Expr => toFloat(value, precision);
    this.firstFloat ??= this.at;
    if (numberIn(expr) !== undefined) return cast(expr);
    if (magnitudes.isBoolean(expr)) return cast(this.lowBits(expr));
    if (isBigint(expr)) throw new Refusal(MIXES, this.at);
    if (magnitudes.isText(expr))
      throw new Refusal('a value in it may be a string, where a number is needed', this.at);
    if (this.nest.isInvariant(expr)) {
      if (precision === 'f32') this.demands.require(suitsSingles(expr));
      return this.pass(expr, 'float');
    }
    if (expr.kind !== 'op') return cast(this.leaf(expr));
    if (expr.op === 'member' || expr.op === 'codeOf')
      throw new Refusal(
        `\`${printExpression(expr)}\` changes in the loop, and is not a number`,
        this.at,
      );

    const { op: name, args } = expr;
    const [a, b, c] = args;
    const size = magnitudes.sizeOf(expr);
    // A sum of counters is as exact in floats, and needs no guard there.
    const gains = size?.constant !== undefined || !isAny(expr, 'add', 'sub', 'mul', 'select');
    if (
      magnitudes.fits(size) &&
      ((gains && !magnitudes.mayBeMinusZero(expr)) || name === 'asInteger')
    )
      return cast(this.int(expr));
    if (name === 'numberOf') return this.bigints.toFloat(a, cast);
    if (name === 'ushr' || name === 'mulHigh') return cast(this.bitOperation(expr));
    if (BIT_OPS.includes(name) || name === 'asInteger') return cast(this.lowBits(expr));
    if (name === 'select')
      return this.choose(
        this.condition(a),
        () => this.float(b),
        () => this.float(c),
      );
    const isDelicate = name === 'rem' || name === 'f16round' || isRounding(name);
    const operands = args.map((arg, i) =>
      isDelicate && i === 0 ? this.exactly(arg) : this.float(arg),
    );
    if (name === 'toNumber') return operands[0];
    const value = apply(name, ...operands);
    return /^(add|sub|mul|div|rem|pow|neg)$/.test(name) ? value : cast(value);
  }

  /** For a value that is surely one of the strings in the source. */
  text(expr: Expr): Expr {
    if (expr.kind === 'const') return expr;
    if (expr.kind !== 'op') return this.leaf(expr);
    const [test, a, b] = expr.args;
    return this.choose(
      this.condition(test),
      () => this.text(a),
      () => this.text(b),
    );
  }

  /** `own === outer`, for a string or a boolean of the kernel and any value of the host, which compares it with each candidate. */
  private equalsOuter(own: Expr, outer: Expr): Expr | undefined {
    const { magnitudes } = this;
    const candidates =
      outer.kind !== 'const' && this.nest.isInvariant(outer) && magnitudes.alternativesOf(own);
    if (!candidates) return undefined;
    const value = this.keep(magnitudes.isText(own) ? this.text(own) : this.condition(own), 'tag');
    return or(
      false,
      ...candidates.map((one) => and(this.pass(raw('eq', outer, one), 'boolean'), eq(value, one))),
    );
  }

  private comparison(expr: Op): Expr {
    const { magnitudes } = this;
    const { args } = expr;
    const name = expr.op === 'looseEq' ? 'eq' : expr.op;
    if (args.some(isBigint)) return this.bigints.compare(name as Comparison, args);
    if ((name === 'eq' || name === 'ne') && args.every((arg) => magnitudes.isText(arg)))
      return apply(name, ...args.map((arg) => this.text(arg)));
    const equals =
      isAny(expr, 'eq', 'ne') &&
      (this.equalsOuter(args[0], args[1]) ?? this.equalsOuter(args[1], args[0]));
    if (equals) return name === 'eq' ? equals : apply('not', equals);
    if (
      isAny(expr, 'eq', 'ne') &&
      args.some((arg) => magnitudes.isBoolean(arg, false)) &&
      !args.every((arg) => magnitudes.isBoolean(arg))
    )
      throw new Refusal(
        `\`${printExpression(expr)}\` may compare a boolean with a number`,
        this.at,
      );
    const operands = magnitudes.within(false, () => {
      if (args.every((arg) => magnitudes.isSmall(arg)))
        return args.map((arg) => toInt32(this.int(arg)));
      this.lostDigits ||= !args.some((arg) => magnitudes.isSingle(arg));
      return args.map((arg) => this.float(arg));
    });
    return apply(name, ...operands);
  }

  /** Makes the tests that a value needs, such as whether an element is there. */
  private check(expr: Expr): void {
    const { magnitudes } = this;
    if (magnitudes.isText(expr)) this.text(expr);
    else if (isBigint(expr)) this.bigints.parts(expr);
    else if (magnitudes.isSmall(expr)) this.int(expr);
    else this.float(expr);
  }

  condition(expr: Expr): Expr {
    const { magnitudes } = this;
    if (expr.kind === 'const') return bool(!!(expr.text ?? expr.value));
    if (isAny(expr, 'truthy')) return this.condition(expr.args[0]);
    if (this.nest.isInvariant(expr)) return this.pass(expr, 'boolean');
    const [a, b, c] = operands(expr);
    const of = (operand: Expr) => (): Expr => this.condition(operand);
    if (isAny(expr, ...COMPARISONS, 'looseEq')) return this.comparison(expr);
    if (isAny(expr, 'not')) return apply('not', this.condition(a));
    if (isAny(expr, 'and')) return this.choose(this.condition(a), of(b), () => bool(false));
    if (isAny(expr, 'or')) return this.choose(this.condition(a), () => bool(true), of(b));
    if (isAny(expr, 'select')) return this.choose(this.condition(a), of(b), of(c));
    if (isAny(expr, 'isNothing', 'isNaN', 'isFinite', 'isInteger')) {
      if (expr.op !== 'isNothing' && magnitudes.isBoolean(a, false))
        throw new Refusal(`\`${printExpression(expr)}\` may test a boolean`, this.at);
      if (expr.op !== 'isNothing' && !(expr.op === 'isInteger' && magnitudes.isSmall(a)))
        return apply(expr.op, this.exactly(a));
      this.check(a);
      return bool(expr.op === 'isInteger');
    }
    if (isBigint(expr)) return this.bigints.isNonZero(expr);
    if (magnitudes.isBoolean(expr)) return this.leaf(expr);
    return magnitudes.isSmall(expr)
      ? ne(toInt32(this.int(expr)), 0)
      : apply('truthy', this.exactly(expr));
  }

  /** Whether it is known to be inside its array, or the host tests its whole range. */
  private isInside(node: Load | Store): boolean {
    const { array, index } = node;
    if (array.source)
      return this.nest.accesses.every((use) => use.node !== node || (use.sure && use.index));
    const position = numberIn(index) ?? -1;
    return position >= 0 && position < numberIn(array.length!)!;
  }

  /** Gives `use` the kernel's array and index, or faults if that is outside the array. */
  access(node: Load | Store, use: (array: ArrayVariable, index: Expr) => Expr): Expr {
    const { magnitudes } = this;
    if (magnitudes.isBoolean(node.index, false))
      throw new Refusal('an index may be a boolean', node.at!);
    const array = this.array(node.array);
    const given = magnitudes.within(true, () => this.integer(node.index));
    const claims = this.claims?.buffers.has(node.array) ? this.claims : undefined;
    if (this.isInside(node) && !claims) return use(array, given);
    const index = this.keep(given, 'i');
    const used = (): Expr => use(array, index);
    const claimed = claims
      ? (): Expr =>
          this.choose(
            claims.take(node.array, index, node.kind === 'store'),
            this.fault,
            used,
            'element',
          )
      : used;
    if (this.isInside(node)) return claimed();
    const isOutside = or(lt(index, 0), ge(index, lengthOf(array)));
    return this.choose(isOutside, this.fault, claimed, 'element');
  }

  /** Faults if this element of a column stands for a member that its record lacks. */
  present(array: ArrayVariable, element: Expr): Expr {
    if (!isColumn(array)) return element;
    const x = this.keep(element, 'member');
    return this.choose(eq(x, toFloat(literal(ABSENT), 'f64')), this.fault, () => x, 'member');
  }

  private leaf(expr: Expr): Expr {
    if (expr.kind === 'call') return this.functions.resultOf(expr, this);
    if (expr.kind === 'load')
      return this.access(expr, (array, index) => this.present(expr.array, load(array, index)));
    return read(this.variable((expr as Read).variable));
  }
}
