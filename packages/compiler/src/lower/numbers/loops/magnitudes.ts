// Which of a kernel's values can be computed as integers. All others are JavaScript's doubles.
import type { ElementType } from '@superstep/runtime';
import { isBigint } from '../../../analysis/bigints';
import type { Nest } from '../../../analysis/dependence/nest';
import { Symbols } from '../../../analysis/dependence/symbols';
import { integerNeeds } from '../../../analysis/dependence/updates';
import { Poly, ZERO } from '../../../analysis/ranges/polynomial';
import { BLANK, bool, read } from '../../../ir/build';
import {
  BIT_OPS,
  isAny,
  isDownward,
  isInclusive,
  numberIn,
  raw,
  strideOf,
} from '../../../ir/formulas';
import { distinct, isHelperCall, keyOf, originsOf } from '../../../ir/host';
import {
  I32_MAX,
  type ArrayVariable,
  type Call,
  type Expr,
  type For,
  type Stmt,
  type Variable,
} from '../../../ir/nodes';
import { FLOAT_FUNCTIONS, isRounding, ROUNDINGS, type OpName } from '../../../ir/ops';
import { inputsOf, partsIn, statementsIn } from '../../../ir/uses';
import { operands, slotRead, type Slot } from '../../../ir/walk';
import { getOrInsert } from '../../../maps';

/** The least `i32` is one further from 0, for which a negation, difference or product allows. */
const MAGNITUDES: Partial<Record<ElementType, number>> = {
  i8: 128,
  u8: 255,
  u8c: 255,
  i16: 32_768,
  u16: 65_535,
  i32: I32_MAX,
  u32: 2 ** 32,
};
const SUMS: OpName[] = ['add', 'sub', 'mul', 'neg', 'toNumber', 'abs', 'min', 'max'];

/** The operands that an operator's value is made of. */
const valuesOf = (expr: Expr): Expr[] => operands(expr).slice(isAny(expr, 'select') ? 1 : 0);

const greatest = (sizes: Poly[]): Poly => {
  const offset = Math.max(...sizes.map((size) => size.offset));
  return [
    ...new Map(
      sizes.map((size) => size.minus(size.offset)).map((size) => [size.key, size]),
    ).values(),
  ].reduce((sum, size) => sum.plus(size), Poly.of(offset));
};

export const isSingleType = (type: string): boolean => type === 'f32' || type === 'f16';

/** Known for a mask, a remainder or the high bits of 64, with a constant. */
function sizeOfBigint(expr: Expr): Poly | undefined {
  const [a, b] = operands(expr);
  if (b?.kind !== 'const' || b.value < 0) return undefined;
  const isHighBits = isAny(expr, 'sar') && isAny(a, 'convert');
  const size = isAny(expr, 'bitAnd', 'rem') ? b.value : isHighBits ? 2 ** (64 - b.value) : Infinity;
  return size <= 2 ** 32 ? Poly.of(Math.max(size, 1)) : undefined;
}

/** What a caller knows of one of a function's results. */
interface Returned {
  size?: number;
  isSingle: boolean;
  mayBeMinusZero: boolean;
}

export class Magnitudes {
  /** Its unknowns are magnitudes that the host works out. */
  readonly symbols = new Symbols();
  /** An index is taken to fit 32 bits, and the host checks that it does. Elsewhere that must be likely. */
  inIndex = false;
  private readonly statements: Stmt[];
  private readonly indexLocals = new Set<Slot>();
  private readonly signed = new Set<Slot>();
  private readonly locals = new Map<Slot, Poly | undefined>();
  private readonly asked = new Map<string, Set<Slot>>();
  private readonly returned = new Map<Variable, Returned>();
  private readonly usual: number;

  constructor(
    private readonly nest: Nest,
    private readonly typeOf: (array: ArrayVariable) => ElementType,
    private readonly calleeOf: (call: Call, caller: Magnitudes) => Magnitudes,
  ) {
    this.statements = statementsIn([nest.root]);
    this.usual = 2 ** (24 / Math.max(...nest.accesses.map(({ loops }) => loops.length), 1));
    for (const one of [...this.statements, ...partsIn([nest.root])])
      if ('index' in one) this.noteIndex(one.index);
    for (const stmt of this.statements)
      for (const expr of inputsOf(stmt))
        this.noteSigns(
          expr,
          stmt.kind === 'assign' ||
            (stmt.kind === 'store' &&
              expr === stmt.value &&
              (!!stmt.array.literal || this.typeOf(stmt.array)[0] === 'f')),
        );
    // A call asks for sizes, which must wait until all signs are noted.
    this.locals.clear();
  }

  /** The variable that an expression reads, if that changes, or the array literal. */
  private localIn(expr: Expr): Slot | undefined {
    if (expr.kind === 'load') return expr.array.literal ? expr.array : undefined;
    return expr.kind === 'read' && !this.nest.isInvariant(expr) ? expr.variable : undefined;
  }

  private ofCall(expr: Expr): Returned | undefined {
    if (!isHelperCall(expr)) return undefined;
    const callee = this.calleeOf(expr, this);
    return getOrInsert(callee.returned, expr.routine.results[0], (result) => ({
      size: callee.sizeOf(read(result))?.constant,
      isSingle: callee.isSingle(read(result)),
      mayBeMinusZero: callee.mayBeMinusZero(read(result)),
    }));
  }

  /** A blank is never read, and suits any type. */
  private valuesOfLocal(slot: Slot): Expr[] {
    return this.nest.valuesOf(slot).filter((value) => value !== BLANK);
  }

  private loopOf(counter: Slot): For | undefined {
    return this.statements.find(
      (stmt): stmt is For => stmt.kind === 'for' && stmt.counter === counter,
    );
  }

  private noteIndex(expr: Expr): void {
    if (this.nest.isInvariant(expr)) this.nest.polyOf(expr);
    else if (isAny(expr, ...SUMS, 'rem', 'select', 'asInteger'))
      valuesOf(expr).forEach((part) => this.noteIndex(part));
    else {
      const slot = this.localIn(expr);
      if (!slot || this.indexLocals.has(slot)) return;
      this.indexLocals.add(slot);
      const loop = this.loopOf(slot);
      for (const value of loop ? [loop.from] : this.valuesOfLocal(slot)) this.noteIndex(value);
    }
  }

  /** Finds the variables in which -0 could be told from 0. */
  private noteSigns(expr: Expr, matters: boolean): void {
    if (matters && slotRead(expr)) this.signed.add(slotRead(expr)!);
    operands(expr).forEach((operand, i, all) => {
      const isBlind =
        expr.kind === 'load' ||
        expr.type === 'bool' ||
        isAny(expr, ...BIT_OPS, 'asInteger', 'bigOf') ||
        (isAny(expr, 'select') && i === 0) ||
        (isAny(expr, 'add') && !this.mayBeMinusZero(all[1 - i]));
      this.noteSigns(operand, !isBlind && (matters || !isAny(expr, ...SUMS, 'select', 'rem')));
    });
  }

  /** Answers a question about a variable's values. One that depends on itself gets `circular`. */
  private ofLocal(
    question: string,
    variable: Slot,
    circular: boolean,
    test: (values: Expr[]) => boolean,
  ): boolean {
    const open = this.asked.get(question) ?? new Set<Slot>();
    if (open.has(variable)) return circular;
    this.asked.set(question, open.add(variable));
    const loop = this.loopOf(variable);
    const answer = test(
      loop
        ? [raw(isDownward(loop) ? 'sub' : 'add', loop.from, strideOf(loop)), loop.from]
        : this.valuesOfLocal(variable),
    );
    open.delete(variable);
    return answer;
  }

  /** Whether all the values that it can take pass a test, or else whether any does. */
  private holds(
    question: string,
    expr: Expr,
    surely: boolean,
    test: (leaf: Expr) => boolean,
  ): boolean {
    const among = (values: Expr[]): boolean =>
      values.length > 0 &&
      values[surely ? 'every' : 'some']((value) => this.holds(question, value, surely, test));
    if (isAny(expr, 'select')) return among(valuesOf(expr));
    if (isHelperCall(expr)) return among(originsOf(expr));
    const slot = this.localIn(expr);
    return slot ? this.ofLocal(`${question} ${surely}`, slot, surely, among) : test(expr);
  }

  isBoolean(expr: Expr, surely = true): boolean {
    return this.holds('boolean', expr, surely, ({ type }) => type === 'bool');
  }

  isText(expr: Expr): boolean {
    return this.holds(
      'text',
      expr,
      true,
      (leaf) => leaf.kind === 'const' && leaf.text !== undefined,
    );
  }

  /** The values that it can have, if it is surely a boolean or surely a string. */
  alternativesOf(expr: Expr): Expr[] | undefined {
    if (this.isBoolean(expr)) return [bool(false), bool(true)];
    if (!this.isText(expr)) return undefined;
    const found: Expr[] = [];
    this.holds('alternatives', expr, true, (leaf) => found.push(leaf) > 0);
    return distinct(found);
  }

  /** Whether it may be a fraction, or is one that was rounded. Any other number has to stay exact. */
  isSingle(expr: Expr): boolean {
    const test = (values: Expr[]): boolean => values.some((value) => this.isSingle(value));
    const slot = this.localIn(expr);
    if (slot) return this.isCounter(slot) || this.ofLocal('single', slot, false, test);
    const returned = this.ofCall(expr);
    if (returned) return returned.isSingle;
    if (expr.kind === 'load') return isSingleType(this.typeOf(expr.array));
    if (expr.type === 'bool' || isAny(expr, ...BIT_OPS)) return false;
    if (this.nest.isInvariant(expr)) return !this.isWhole(expr);
    if (isAny(expr, 'add', 'sub', 'mul') && this.isWhole(expr)) return false;
    return (
      isAny(expr, 'div', 'pow', 'atan2', 'hypot', 'fround', ...FLOAT_FUNCTIONS) ||
      test(valuesOf(expr))
    );
  }

  /** Whether it is only set to small whole constants, and moved by them. In singles, each step is tested. */
  isCounter(slot: Slot): boolean {
    const isStep = (part: Expr): boolean =>
      Number.isInteger(numberIn(part)) && Math.abs(numberIn(part)!) <= 1024;
    const isOwn = (part: Expr): boolean =>
      isAny(part, 'toNumber') ? isOwn(part.args[0]) : this.localIn(part) === slot;
    const moves = (value: Expr): boolean =>
      isAny(value, 'add', 'sub') && isOwn(value.args[0]) && isStep(value.args[1]);
    const values = slot.kind === 'variable' && !this.loopOf(slot) ? this.valuesOfLocal(slot) : [];
    return values.some(moves) && values.every((value) => isStep(value) || moves(value));
  }

  private isWhole(expr: Expr): boolean {
    const needs = integerNeeds(this.nest, expr);
    return (
      !!needs &&
      needs.arrays.every((array) => !isSingleType(this.typeOf(array))) &&
      needs.numbers.every((number) => this.nest.integers.has(keyOf(number)))
    );
  }

  /** Nor is it -0. */
  private isNatural(expr: Expr): boolean {
    if (expr.kind === 'const') return numberIn(expr)! >= 0 && !Object.is(expr.value, -0);
    if (expr.kind === 'load') return !expr.array.literal && this.typeOf(expr.array)[0] === 'u';
    if (expr.type === 'bool' || isAny(expr, 'ushr', 'abs', 'clz32', 'popcount', 'mulHigh'))
      return true;
    if (isAny(expr, 'bitAnd'))
      return expr.args.some((arg) => numberIn(arg) !== undefined && (numberIn(arg)! | 0) >= 0);
    if (isAny(expr, 'add', 'mul', 'select', 'toNumber', 'min', 'max'))
      return valuesOf(expr).every((part) => this.isNatural(part));
    const loop =
      expr.kind === 'read' && this.nest.ranges.has(expr.variable) && this.loopOf(expr.variable);
    return !!loop && !isDownward(loop) && this.isNatural(loop.from);
  }

  mayBeMinusZero(expr: Expr): boolean {
    const may = (part: Expr): boolean => this.mayBeMinusZero(part);
    if (
      this.isNatural(expr) ||
      isAny(expr, ...BIT_OPS, 'numberOf') ||
      this.nest.integers.has(keyOf(expr))
    )
      return false;
    if (expr.kind === 'const') return Object.is(expr.value, -0);
    if (expr.kind === 'call') return this.ofCall(expr)?.mayBeMinusZero ?? true;
    const slot = this.localIn(expr);
    if (slot?.kind === 'variable' && this.nest.ranges.has(slot))
      return may(this.loopOf(slot)!.from);
    if (slot) return this.ofLocal('zero', slot, true, (values) => values.some(may));
    if (expr.kind === 'load') return this.typeOf(expr.array)[0] === 'f';
    if (isAny(expr, 'add')) return expr.args.every(may);
    if (isAny(expr, 'sub')) return may(expr.args[0]);
    if (isAny(expr, 'rem')) return !this.isNatural(expr.args[0]);
    if (isAny(expr, 'floor', 'trunc') && this.quotientIn(expr.args[0]))
      return !this.isNatural(operands(expr.args[0])[0]);
    if (isAny(expr, 'mul') && expr.args.some((arg) => numberIn(arg)! > 0))
      return expr.args.some(may);
    return isAny(expr, 'select', 'toNumber', 'asInteger', 'min', 'max')
      ? valuesOf(expr).some(may)
      : true;
  }

  private magnitude(expr: Expr): Poly {
    const known = numberIn(expr);
    return known === undefined
      ? Poly.of(this.symbols.of(raw('abs', expr))).plus(1)
      : Poly.of(Math.max(Math.abs(known), 1));
  }

  /** Whether a magnitude is at most `most`, or likely to be. */
  fits(size: Poly | undefined, most = I32_MAX): size is Poly {
    const usual = this.inIndex ? 1 : this.usual;
    return (
      !!size &&
      size.manageable &&
      [...size.terms.values()].reduce(
        (sum, { coefficient, factors }) => sum + coefficient * usual ** factors.length,
        0,
      ) <= most
    );
  }

  isSmall(expr: Expr): boolean {
    return this.fits(this.sizeOf(expr));
  }

  /** Runs `action` as the assignments to this variable are judged. */
  forLocal<Result>(variable: Slot, action: () => Result): Result {
    return this.within(this.indexLocals.has(variable), action);
  }

  within<Result>(inIndex: boolean, action: () => Result): Result {
    const before = this.inIndex;
    this.inIndex = inIndex;
    const result = action();
    this.inIndex = before;
    return result;
  }

  private sizeOfCounter(loop: For): Poly | undefined {
    const range = this.nest.ranges.get(loop.counter);
    const { symbols } = this.nest;
    if (range) {
      const { low, high } = this.nest.hullOf(
        Poly.of(range.unknown),
        this.statements.filter((stmt) => stmt.kind === 'for'),
      );
      return greatest([low, high].map((end) => this.magnitude(symbols.exprOf(end))));
    }
    const [start, bound, step] = [
      this.sizeOf(loop.from),
      this.sizeOf(loop.to),
      numberIn(strideOf(loop)),
    ];
    if (!start || !bound || !step || this.mayBeMinusZero(loop.from)) return undefined;
    const size = greatest([start, bound]).plus(step === 1 && !isInclusive(loop) ? 0 : step + 1);
    return this.fits(size) ? size : undefined;
  }

  sizeOfLocal(variable: Slot): Poly | undefined {
    if (this.locals.has(variable)) return this.locals.get(variable);
    this.locals.set(variable, undefined);
    const size = this.forLocal(variable, () => {
      const loop = this.loopOf(variable);
      if (loop) return this.sizeOfCounter(loop);
      const values = this.valuesOfLocal(variable);
      const sizes = values.map((value) => this.sizeOf(value));
      if (!sizes.every((one) => this.fits(one))) return undefined;
      return this.signed.has(variable) && values.some((value) => this.mayBeMinusZero(value))
        ? undefined
        : greatest(sizes.length > 0 ? (sizes as Poly[]) : [Poly.of(1)]);
    });
    return this.locals.set(variable, size).get(variable);
  }

  /** Whether it is a division of integers by a divisor that the host can test. */
  quotientIn(expr: Expr, name: OpName = 'div'): expr is Expr & { kind: 'op' } {
    if (!isAny(expr, name)) return false;
    const [dividend, divisor] = expr.args;
    return (
      this.nest.isInvariant(divisor) &&
      !(numberIn(divisor)! <= 0) &&
      this.isSmall(dividend) &&
      this.isSmall(divisor)
    );
  }

  private sizeOfBits({ op: name, args: [a, b] }: Expr & { kind: 'op' }): Poly {
    const count = b && numberIn(b) !== undefined ? numberIn(b)! & 31 : undefined;
    const masks =
      name === 'bitAnd'
        ? [a, b].flatMap((side) =>
            numberIn(side) !== undefined && (numberIn(side)! | 0) >= 0 ? [numberIn(side)! | 0] : [],
          )
        : [];
    if (masks.length > 0) return Poly.of(Math.max(Math.min(...masks), 1));
    if (name === 'clz32' || name === 'popcount') return Poly.of(32);
    if (name === 'mulHigh') return Poly.of(2 ** 32);
    if (name === 'ushr') return Poly.of(count ? 2 ** (32 - count) - 1 : 2 ** 32);
    if (this.inIndex && name === 'shl' && count !== undefined && this.isSmall(a))
      return this.sizeOf(a)!.times(2 ** count);
    if (name === 'sar' && this.isSmall(a)) return this.sizeOf(a)!;
    return Poly.of(name === 'sar' && count ? 2 ** (31 - count) : I32_MAX);
  }

  /** A bound on its magnitude, if it is a whole number whose low 32 bits integer arithmetic gives. */
  sizeOf(expr: Expr): Poly | undefined {
    if (isBigint(expr)) return undefined;
    if (this.isBoolean(expr)) return Poly.of(1);
    if (expr.kind === 'const')
      return Number.isSafeInteger(numberIn(expr)) ? this.magnitude(expr) : undefined;
    if (this.nest.integers.has(keyOf(expr))) return this.magnitude(expr);
    const slot = this.localIn(expr);
    if (slot) return this.sizeOfLocal(slot);
    const returned = this.ofCall(expr)?.size;
    if (returned) return Poly.of(returned);
    if (expr.kind === 'load')
      return MAGNITUDES[this.typeOf(expr.array)]
        ? Poly.of(MAGNITUDES[this.typeOf(expr.array)]!)
        : undefined;
    if (expr.kind !== 'op') return undefined;
    const { op: name, args } = expr;
    if (BIT_OPS.includes(name)) return this.sizeOfBits(expr);
    if (name === 'numberOf') return sizeOfBigint(args[0]);
    if (name === 'asInteger')
      return this.isSmall(args[0]) ? this.sizeOf(args[0]) : Poly.of(I32_MAX);
    if (name === 'rem') return this.quotientIn(expr, 'rem') ? this.sizeOf(args[1]) : undefined;
    if (isRounding(name) && name !== 'round' && this.quotientIn(args[0]))
      return this.sizeOf(args[0].args[0]);
    if (![...SUMS, ...ROUNDINGS, 'select'].includes(name)) return undefined;
    const sizes = valuesOf(expr).map((part) => this.sizeOf(part));
    if (!sizes.every((size) => !!size)) return undefined;
    const outer = sizes.map((size) => size.plus(size.offset === I32_MAX ? 1 : 0));
    if (name === 'mul') return outer[0].times(outer[1]);
    if (name === 'add' || name === 'sub' || name === 'neg')
      return outer.reduce((sum, size) => sum.plus(size), ZERO);
    const isOrdered = /abs|min|max/.test(name);
    const size = greatest(name === 'abs' ? outer : sizes);
    return isOrdered && !this.fits(size) ? undefined : size;
  }
}
