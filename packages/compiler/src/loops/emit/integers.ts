// Which of a kernel's values can be computed as integers. All others are JavaScript's doubles.
import type { ElementType } from '@superstep/runtime';
import { Poly, ZERO } from '../../analysis/ranges/polynomial';
import type { Nest } from '../analyse/nest';
import { Symbols } from '../analyse/symbols';
import {
  BIT_OPS,
  COMPARISONS,
  isOp,
  numberIn,
  op,
  ROUNDINGS,
  type Expr,
  type For,
  type Stmt,
  type Variable,
} from '../tree';
import { expressionsOf, keyOf, operandsOf, partsIn, statementsIn } from '../walk';

export const MOST_INT = 2 ** 31 - 1;

/** The least `i32` is one further from 0, for which a negation, difference or product allows. */
const MAGNITUDES: Partial<Record<ElementType, number>> = {
  i8: 128,
  u8: 255,
  u8c: 255,
  i16: 32_768,
  u16: 65_535,
  i32: MOST_INT,
  u32: 2 ** 32,
};
const TESTS = [...COMPARISONS, '!', 'Number.isNaN', 'Number.isFinite', 'Number.isInteger'];
const SUMS = ['+', '-', '*', 'neg', 'number', 'Math.abs', 'Math.min', 'Math.max'];

/** The operands that an operator's value is made of. */
const valuesOf = (expr: Expr): Expr[] => operandsOf(expr).slice(isOp(expr, '?:') ? 1 : 0);

const greatest = (sizes: Poly[]): Poly => {
  const offset = Math.max(...sizes.map((size) => size.offset));
  return [
    ...new Map(
      sizes.map((size) => size.minus(size.offset)).map((size) => [size.key, size]),
    ).values(),
  ].reduce((sum, size) => sum.plus(size), Poly.of(offset));
};

export class Integers {
  /** Its unknowns are magnitudes that the host works out. */
  readonly symbols = new Symbols();
  /** An index is taken to fit 32 bits, and the host checks that it does. Elsewhere that must be likely. */
  inIndex = false;
  private readonly statements: Stmt[];
  private readonly indexLocals = new Set<Variable>();
  private readonly signed = new Set<Variable>();
  private readonly locals = new Map<Variable, Poly | undefined>();
  private readonly asked = new Set<string>();
  private readonly usual: number;

  constructor(
    private readonly nest: Nest,
    private readonly typeOf: (array: Expr) => ElementType,
  ) {
    this.statements = statementsIn([nest.root]);
    this.usual = 2 ** (24 / Math.max(...nest.accesses.map(({ loops }) => loops.length), 1));
    for (const one of [...this.statements, ...partsIn([nest.root])])
      if ('index' in one) this.noteIndex(one.index);
    for (const stmt of this.statements)
      for (const expr of expressionsOf(stmt))
        this.noteSigns(
          expr,
          stmt.kind === 'assign' ||
            (stmt.kind === 'store' && expr === stmt.value && this.typeOf(stmt.array)[0] === 'f'),
        );
  }

  valuesOfLocal(variable: Variable): Expr[] {
    return this.statements.flatMap((stmt) =>
      stmt.kind === 'assign' && stmt.variable === variable ? [stmt.value] : [],
    );
  }

  private loopOf(counter: Variable): For | undefined {
    return this.statements.find(
      (stmt): stmt is For => stmt.kind === 'for' && stmt.counter === counter,
    );
  }

  private noteIndex(expr: Expr): void {
    if (this.nest.isInvariant(expr)) this.nest.polyOf(expr);
    else if (isOp(expr, ...SUMS, '%', '?:', 'whole'))
      valuesOf(expr).forEach((part) => this.noteIndex(part));
    else if (
      expr.kind === 'variable' &&
      !this.indexLocals.has((expr as Expr & { kind: 'variable' }).variable)
    ) {
      this.indexLocals.add(expr.variable);
      const loop = this.loopOf(expr.variable);
      for (const value of loop ? [loop.start] : this.valuesOfLocal(expr.variable))
        this.noteIndex(value);
    }
  }

  /** Finds the variables in which -0 could be told from 0. */
  private noteSigns(expr: Expr, matters: boolean): void {
    if (expr.kind === 'variable' && matters) this.signed.add(expr.variable);
    operandsOf(expr).forEach((operand, i, all) => {
      const isBlind =
        expr.kind === 'load' ||
        isOp(expr, ...TESTS, ...BIT_OPS, 'whole') ||
        (isOp(expr, '?:') && i === 0) ||
        (isOp(expr, '+') && !this.mayBeMinusZero(all[1 - i], false));
      this.noteSigns(operand, !isBlind && (matters || !isOp(expr, ...SUMS, '?:', '%')));
    });
  }

  /** Answers a question about a variable's values. One that depends on itself gets `circular`. */
  private ofLocal(
    question: string,
    variable: Variable,
    circular: boolean,
    test: (values: Expr[]) => boolean,
  ): boolean {
    const key = `${question} ${variable.id}`;
    if (this.asked.has(key)) return circular;
    this.asked.add(key);
    const loop = this.loopOf(variable);
    const answer = test(
      loop
        ? [op(loop.test[0] === '<' ? '+' : '-', loop.start, loop.step), loop.start]
        : this.valuesOfLocal(variable),
    );
    this.asked.delete(key);
    return answer;
  }

  private isLocal(expr: Expr): expr is Expr & { kind: 'variable' } {
    return expr.kind === 'variable' && !this.nest.isInvariant(expr);
  }

  isBoolean(expr: Expr, surely = true): boolean {
    const test = (values: Expr[]): boolean =>
      values[surely ? 'every' : 'some']((value) => this.isBoolean(value, surely));
    if (isOp(expr, '&&', '||', '?:'))
      return (
        test(valuesOf(expr)) ||
        (!surely && isOp(expr, '&&') && this.nest.isInvariant(operandsOf(expr)[0]))
      );
    if (this.isLocal(expr)) return this.ofLocal(`boolean ${surely}`, expr.variable, surely, test);
    return isOp(expr, ...TESTS) || (expr.kind === 'literal' && typeof expr.value === 'boolean');
  }

  /** Whether it is worked out from an element of a Float32Array. */
  isSingle(expr: Expr): boolean {
    if (expr.kind === 'load') return this.typeOf(expr.array) === 'f32';
    const test = (values: Expr[]): boolean => values.some((value) => this.isSingle(value));
    return this.isLocal(expr)
      ? this.ofLocal('single', expr.variable, false, test)
      : !isOp(expr, ...TESTS, ...BIT_OPS) && test(valuesOf(expr));
  }

  /** Nor is it -0. */
  private isNatural(expr: Expr): boolean {
    if (expr.kind === 'literal') return numberIn(expr)! >= 0 && !Object.is(expr.value, -0);
    if (expr.kind === 'load') return this.typeOf(expr.array)[0] === 'u';
    if (isOp(expr, ...TESTS, '>>>', 'Math.abs', 'Math.clz32')) return true;
    if (isOp(expr, '&'))
      return expr.args.some((arg) => arg.kind === 'literal' && (numberIn(arg)! | 0) >= 0);
    if (isOp(expr, '+', '*', '?:', 'number', 'Math.min', 'Math.max'))
      return valuesOf(expr).every((part) => this.isNatural(part));
    const loop =
      this.isLocal(expr) && this.nest.ranges.has(expr.variable) && this.loopOf(expr.variable);
    return !!loop && loop.test[0] === '<' && this.isNatural(loop.start);
  }

  /** `isTyped` says that an integer variable has been decided on, and so holds none that matters. */
  mayBeMinusZero(expr: Expr, isTyped = true): boolean {
    const may = (part: Expr): boolean => this.mayBeMinusZero(part, isTyped);
    if (this.isNatural(expr) || isOp(expr, ...BIT_OPS) || this.nest.wholes.has(keyOf(expr)))
      return false;
    if (expr.kind === 'literal') return Object.is(expr.value, -0);
    if (expr.kind === 'load') return this.typeOf(expr.array)[0] === 'f';
    if (this.isLocal(expr) && this.nest.ranges.has(expr.variable))
      return may(this.loopOf(expr.variable)!.start);
    if (this.isLocal(expr))
      return this.ofLocal('zero', expr.variable, true, (values) => values.some(may));
    if (isOp(expr, '+')) return expr.args.every(may);
    if (isOp(expr, '-')) return may(expr.args[0]);
    if (isOp(expr, '%')) return !this.isNatural(expr.args[0]);
    if (isOp(expr, 'Math.floor', 'Math.trunc') && this.quotientIn(expr.args[0]))
      return !this.isNatural(operandsOf(expr.args[0])[0]);
    if (isOp(expr, '*') && expr.args.some((arg) => numberIn(arg)! > 0)) return expr.args.some(may);
    return isOp(expr, '?:', 'number', 'whole', 'Math.min', 'Math.max')
      ? valuesOf(expr).some(may)
      : true;
  }

  private magnitude(expr: Expr): Poly {
    const known = numberIn(expr);
    return known === undefined
      ? Poly.of(this.symbols.of(op('Math.abs', expr))).plus(1)
      : Poly.of(Math.max(Math.abs(known), 1));
  }

  /** Whether a magnitude is at most `most`, or likely to be. */
  fits(size: Poly | undefined, most = MOST_INT): size is Poly {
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
  forLocal<Result>(variable: Variable, action: () => Result): Result {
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
      this.sizeOf(loop.start),
      this.sizeOf(loop.bound),
      numberIn(loop.step),
    ];
    if (!start || !bound || !step || this.mayBeMinusZero(loop.start)) return undefined;
    const size = greatest([start, bound]).plus(step === 1 && loop.test.length === 1 ? 0 : step + 1);
    return this.fits(size) ? size : undefined;
  }

  sizeOfLocal(variable: Variable): Poly | undefined {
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
        : greatest(sizes as Poly[]);
    });
    return this.locals.set(variable, size).get(variable);
  }

  /** Whether it is a division of integers by a divisor that the host can test. */
  quotientIn(expr: Expr, name = '/'): expr is Expr & { kind: 'op' } {
    if (!isOp(expr, name)) return false;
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
      name === '&'
        ? [a, b].flatMap((side) =>
            side.kind === 'literal' && (numberIn(side)! | 0) >= 0 ? [numberIn(side)! | 0] : [],
          )
        : [];
    if (masks.length > 0) return Poly.of(Math.max(Math.min(...masks), 1));
    if (name === 'Math.clz32') return Poly.of(32);
    if (name === '>>>') return Poly.of(count ? 2 ** (32 - count) - 1 : 2 ** 32);
    if (this.inIndex && name === '<<' && count !== undefined && this.isSmall(a))
      return this.sizeOf(a)!.times(2 ** count);
    if (name === '>>' && this.isSmall(a)) return this.sizeOf(a)!;
    return Poly.of(name === '>>' && count ? 2 ** (31 - count) : MOST_INT);
  }

  /** A bound on its magnitude, if it is a whole number whose low 32 bits integer arithmetic gives. */
  sizeOf(expr: Expr): Poly | undefined {
    if (this.isBoolean(expr)) return Poly.of(1);
    if (expr.kind === 'literal')
      return Number.isSafeInteger(expr.value) ? this.magnitude(expr) : undefined;
    if (this.nest.wholes.has(keyOf(expr))) return this.magnitude(expr);
    if (expr.kind === 'load')
      return MAGNITUDES[this.typeOf(expr.array)]
        ? Poly.of(MAGNITUDES[this.typeOf(expr.array)]!)
        : undefined;
    if (expr.kind !== 'op') return this.isLocal(expr) ? this.sizeOfLocal(expr.variable) : undefined;
    const { op: name, args } = expr;
    if (BIT_OPS.includes(name)) return this.sizeOfBits(expr);
    if (name === 'whole') return this.isSmall(args[0]) ? this.sizeOf(args[0]) : Poly.of(MOST_INT);
    if (name === '%') return this.quotientIn(expr, '%') ? this.sizeOf(args[1]) : undefined;
    if (ROUNDINGS.includes(name) && name !== 'Math.round' && this.quotientIn(args[0]))
      return this.sizeOf(args[0].args[0]);
    if (![...SUMS, ...ROUNDINGS, '?:'].includes(name)) return undefined;
    const sizes = valuesOf(expr).map((part) => this.sizeOf(part));
    if (!sizes.every((size) => !!size)) return undefined;
    const outer = sizes.map((size) => size.plus(size.offset === MOST_INT ? 1 : 0));
    if (name === '*') return outer[0].times(outer[1]);
    if (name === '+' || name === '-' || name === 'neg')
      return outer.reduce((sum, size) => sum.plus(size), ZERO);
    const isOrdered = /abs|min|max/.test(name);
    const size = greatest(name === 'Math.abs' ? outer : sizes);
    return isOrdered && !this.fits(size) ? undefined : size;
  }
}
