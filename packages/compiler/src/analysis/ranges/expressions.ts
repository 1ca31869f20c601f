// Evaluates expressions over what is known, and rewrites them with what that proves.
import { bool, convert, isConst, isOp, lengthOf, op, simplify } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import {
  isBig,
  isFloat,
  isWord,
  type ArrayVariable,
  type Const,
  type Expr,
  type Op,
  type Type,
  type Variable,
} from '../../ir/nodes';
import { isComparison, isDivision, isRounding } from '../../ir/ops';
import { Arithmetic } from './arithmetic';
import { operandsMatter } from './demand';
import {
  EXACT,
  exactly,
  I32,
  inside,
  intersect,
  isSettled,
  NATURAL,
  rangeOf,
  rangeOfElement,
  SMALL,
  U32,
  UNDECIDED,
  type Amount,
  type Domain,
  type Known,
  type Truth,
} from './domain';
import { Doubles } from './doubles';
import { fact, type Fact, type Interval, type Poly, type Unknown } from './polynomial';
import { factsAbout, type Asking, type Path } from './prover';

export interface Evaluated<Value extends Known = Known> {
  expr: Expr;
  known: Value;
}

export interface Access {
  array: ArrayVariable;
  index: Poly;
  writes: boolean;
}

/** What the evaluator asks of the walk that it serves. */
export interface Surroundings {
  valueOf(variable: Variable): Known;
  elementOf(array: ArrayVariable): Known;
  /** Whether an operation could be done in single precision if this whole operand were small. */
  wantsSmall(expr: Op, operand: Expr): boolean;
  /** The routine has no loop and no atomic operation. */
  isStraight: boolean;
}

const isWhole = ({ type, value }: Const): boolean =>
  isWord(type) || (type === 'f64' && Number.isInteger(value));

const concat = (a?: Fact[], b?: Fact[]): Fact[] | undefined => a && b && [...a, ...b];
const flip = ({ whenTrue, whenFalse }: Truth): Truth => ({
  whenTrue: whenFalse,
  whenFalse: whenTrue,
});

const isUnsignedCast = (expr: Expr): boolean => isOp(expr, 'convert') && expr.type === 'u32';

export class Evaluator {
  readonly accesses: Access[] = [];
  /** The range of each rewritten double that is surely whole and finite. */
  readonly wholes = new WeakMap<Expr, Interval>();

  constructor(
    private readonly domain: Domain,
    private readonly around: Surroundings,
  ) {}

  unknown(type: Type): Known {
    if (type === 'bool') return UNDECIDED;
    return isWord(type) ? this.domain.fresh(rangeOf(type)) : undefined;
  }

  private element(array: ArrayVariable): Known {
    const { element, narrow, values } = array;
    if (element === 'f64') return this.around.elementOf(array);
    if (values && isWord(element)) {
      const all = values.map((value) => (value as Const).value);
      return this.domain.fresh({
        lo: all.reduce((a, b) => Math.min(a, b)),
        hi: all.reduce((a, b) => Math.max(a, b)),
      });
    }
    return narrow
      ? this.domain.fresh(rangeOfElement(array), undefined, { isNarrow: true })
      : this.unknown(element);
  }

  evaluate(expr: Expr, path: Path, matters: boolean): Evaluated {
    const result = this.evaluateKind(expr, path, matters);
    if (expr.type !== 'f64' || !result.known) return result;
    const { domain } = this;
    let amount = result.known as Amount;
    if (amount.nan && !domain.holds([amount.nan.times(-1)], path, 'nothing')) return result;
    if (amount.nan) amount = { ...amount, nan: undefined };
    if (inside(amount, I32)) return this.bounded({ expr: result.expr, known: amount }, I32);
    // An operation has been asked already, but a path may have told more of a variable.
    const asking = matters ? 'likely' : 'nothing';
    const isParameter =
      isOp(expr, 'convert') && expr.args[0].kind === 'read' && !amount.poly.newest;
    const range = (expr.kind === 'read' || isParameter ? [I32, U32, EXACT] : [U32]).find((one) =>
      domain.fits(amount, one, path, one === U32 ? 'nothing' : asking),
    );
    return this.bounded({ expr: result.expr, known: amount }, range ?? amount);
  }

  /** Notes that a whole double is in a range. */
  private bounded({ expr, known }: Evaluated<Amount>, range: Interval): Evaluated<Amount> {
    const amount = inside(known, range) ? known : { ...known, ...intersect(known, range) };
    if (!isSettled(amount) || expr.kind === 'const') return { expr, known: amount };
    // One node may stand in several places, and its range differs with the place.
    const own = { ...expr };
    this.wholes.set(own, amount);
    return { expr: own, known: amount };
  }

  private evaluateKind(expr: Expr, path: Path, matters: boolean): Evaluated {
    switch (expr.kind) {
      case 'const':
        if (expr.type === 'bool')
          return { expr, known: expr.value ? { whenTrue: [] } : { whenFalse: [] } };
        return { expr, known: isWhole(expr) ? exactly(expr.value + 0) : undefined };
      case 'read':
        return { expr, known: this.around.valueOf(expr.variable) ?? this.unknown(expr.type) };
      case 'builtin':
        return { expr, known: this.domain.builtin(expr.name, expr.axis) };
      case 'length':
        return { expr, known: this.domain.atLaunch(expr.array, expr, NATURAL) };
      case 'load': {
        const access = this.access(expr, path, false);
        return { expr: { ...expr, ...access }, known: this.element(expr.array) };
      }
      case 'call': {
        const args = expr.args.map((arg) => this.evaluate(arg, path, false).expr);
        return { expr: { ...expr, args }, known: this.unknown(expr.type) };
      }
      case 'op':
        if (expr.op === 'and' || expr.op === 'or') return this.logical(expr, path);
        return expr.op === 'select'
          ? this.select(expr, path, matters)
          : this.operation(expr, path, matters);
    }
  }

  /** Rewrites the index of a load or a store, and drops its guard if the index is in range. */
  access(
    { array, index, guarded }: { array: ArrayVariable; index: Expr; guarded: boolean },
    path: Path,
    writes: boolean,
  ): { index: Expr; guarded: boolean; provable?: boolean } {
    const { expr, known } = this.evaluate(index, path, true) as Evaluated<Amount>;
    this.accesses.push({ array, index: known.poly, writes });
    if (!guarded) return { index: expr, guarded };
    const proof = this.proveWithin(known, lengthOf(array), path);
    return { index: expr, guarded: !proof, provable: !!proof?.length || undefined };
  }

  /** The same for an index into a part of an array. */
  isWithin(index: Expr, length: Expr, path: Path): boolean {
    return !!this.proveWithin(this.evaluate(index, path, true).known as Amount, length, path);
  }

  private proveWithin(known: Amount, size: Expr, path: Path): ReturnType<Domain['attempt']> {
    const length = this.evaluate(size, undefined, true).known as Amount;
    const goals = [
      ...(known.lo >= 0 ? [] : [known.poly]),
      ...(known.hi < length.lo ? [] : [length.poly.minus(1).minus(known.poly)]),
    ];
    // A table of labels is shorter than their type's range, and a proof that fails would cost the launch its schedules.
    const isUntested = (one: Unknown): boolean =>
      !!one.isNarrow && factsAbout(one, path).length === 0;
    const isLabel = [...known.poly.terms.values()].some(({ factors }) => factors.some(isUntested));
    const isLookUp = this.around.isStraight && known.lo === 0 && known.hi === 255;
    const proof = this.domain.attempt(goals, path, isLabel && !isLookUp ? 'nothing' : 'possible');
    if (proof) this.domain.guardNeeds.push(...proof);
    return proof;
  }

  condition(expr: Expr, path: Path): Evaluated<Truth> {
    return this.evaluate(expr, path, false) as Evaluated<Truth>;
  }

  private logical(expr: Op, path: Path): Evaluated {
    const oriented = expr.op === 'and' ? (truth: Truth): Truth => truth : flip;
    const left = this.condition(expr.args[0], path);
    const a = oriented(left.known);
    const right = this.condition(expr.args[1], this.domain.assume(path, a.whenTrue ?? []));
    const b = oriented(right.known);
    const known = oriented({ whenTrue: concat(a.whenTrue, b.whenTrue), whenFalse: [] });
    return { expr: simplify({ ...expr, args: [left.expr, right.expr] }), known };
  }

  amountOf(expr: Expr, path: Path): Amount | undefined {
    return this.evaluate(expr, path, true).known as Amount | undefined;
  }

  /** Whether `low <= high`, if need be by a test at the launch. A position that the library clamps is seldom out of range. */
  private isUsually(low: Expr, high: Expr, path: Path): boolean {
    const [a, b] = [low, high].map((side) => this.amountOf(side, path));
    const areWhole = !!a && !!b && isSettled(a) && isSettled(b);
    return areWhole && this.domain.holds([b.poly.minus(a.poly)], path, 'possible');
  }

  private select(expr: Op, path: Path, matters: boolean): Evaluated {
    const [given, whenTrue, whenFalse] = expr.args;
    if (
      given.at?.library &&
      isOp(given, 'lt') &&
      this.isUsually(given.args[1], given.args[0], path)
    )
      return this.evaluate(whenFalse, path, matters);
    if (isOp(given, 'truthy') && isConst(whenFalse, 0) && sameExpression(given.args[0], whenTrue)) {
      // Of a whole number, `x || 0` changes only -0.
      const own = this.evaluate(
        op('add', [whenTrue, whenFalse], expr.type, expr.at),
        path,
        matters,
      );
      if (own.known && isSettled(own.known as Amount)) return own;
    }
    const test = this.condition(given, path);
    const arms = [test.known.whenTrue ?? [], test.known.whenFalse ?? []].map((facts, i) => ({
      facts,
      ...this.evaluate(expr.args[i + 1], this.domain.assume(path, facts), matters),
    }));
    const args = [test.expr, ...arms.map((arm, i) => this.small(expr, i + 1, arm, path).expr)];
    return { expr: simplify({ ...expr, args }), known: this.domain.oneOf(arms) };
  }

  /** Shows that a whole operand is one that an `f32` holds, if that would spare a double. */
  private small(expr: Op, position: number, operand: Evaluated, path: Path): Evaluated {
    const amount = operand.known as Amount | undefined;
    if (operand.expr.type !== 'f64' || !amount || amount.nan || inside(amount, SMALL))
      return operand;
    if (!this.around.wantsSmall(expr, expr.args[position])) return operand;
    // A total is used once for all its rounds, so a double there costs little.
    const isTotal = [...amount.poly.terms.values()].some(({ factors }) =>
      factors.some(({ isGain }) => isGain),
    );
    const isSmall = this.domain.fits(amount, SMALL, path, isTotal ? 'ample' : 'likely');
    return isSmall ? this.bounded(operand as Evaluated<Amount>, SMALL) : operand;
  }

  private operation(expr: Op, path: Path, matters: boolean): Evaluated {
    if (expr.at?.library && (expr.op === 'min' || expr.op === 'max')) {
      const [low, high] = expr.op === 'min' ? expr.args : expr.args.toReversed();
      if (this.isUsually(low, high, path)) return this.evaluate(expr.args[0], path, matters);
    }
    // What `>>> 0` is applied to is seldom natural, so the launch is not asked to show that.
    const isReread = expr.op === 'convert' && expr.type === 'f64' && isUnsignedCast(expr.args[0]);
    const wanted = !isReread && operandsMatter(expr, matters);
    const operands = expr.args.map((arg, i) =>
      this.small(expr, i, this.evaluate(arg, path, wanted), path),
    );
    const asking: Asking = wanted || matters ? 'likely' : 'nothing';
    const arithmetic = new Arithmetic(this.domain, path, asking);
    const rebuilt: Op = { ...expr, args: operands.map((operand) => operand.expr) };
    if (expr.op === 'not')
      return { expr: simplify(rebuilt), known: flip(operands[0].known as Truth) };
    if (expr.args[0]?.type === 'f64') return this.onDoubles(rebuilt, operands, arithmetic, matters);

    const amounts = operands.map((operand) => operand.known as Amount);
    const isOpaque = expr.op === 'halfValue' || expr.op === 'onTarget';
    if (expr.args.length === 0 || isOpaque || !expr.args.every((arg) => isWord(arg.type)))
      return { expr: simplify(rebuilt), known: this.ofOthers(expr) };
    if (expr.op === 'within') {
      const [index, length] = amounts;
      const whenTrue = [fact(index.poly), fact(length.poly.minus(1).minus(index.poly))];
      return { expr: simplify(rebuilt), known: { whenTrue, whenFalse: [] } };
    }
    if (isComparison(expr.op))
      return {
        expr: simplify(rebuilt),
        known: arithmetic.compare(expr.op, amounts[0], amounts[1]),
      };
    if (expr.op === 'convert' && expr.type === 'f64')
      return { expr: simplify(rebuilt), known: amounts[0] };
    if (!isWord(expr.type)) return { expr: simplify(rebuilt), known: undefined };
    const { amount, plainAs } = arithmetic.apply(expr, amounts);
    const marked = plainAs ? { ...rebuilt, op: plainAs, plain: true } : rebuilt;
    return { expr: simplify(marked), known: amount };
  }

  private ofOthers({ op: name, args: [first], type }: Op): Known {
    if (name === 'convert' && first.type === 'bool') return this.domain.fresh({ lo: 0, hi: 1 });
    if (name === 'convert' && isBig(first.type) && type === 'f64')
      return this.domain.fresh({ lo: -(2 ** 63), hi: 2 ** 64 });
    return this.unknown(type);
  }

  private onDoubles(
    expr: Op,
    given: Evaluated[],
    arithmetic: Arithmetic,
    matters: boolean,
  ): Evaluated {
    const doubles = new Doubles(this.domain, arithmetic);
    let operands = given as Evaluated<Amount | undefined>[];
    const areWhole = operands.every(({ known }) => known);
    if (areWhole && (expr.op === 'rem' || isDivision(expr.op))) {
      const signed = doubles.withSigns(operands.map(({ known }) => known!));
      operands = signed.map((known, i) => this.bounded({ expr: given[i].expr, known }, known));
    }
    const amounts = operands.map(({ known }) => known);
    const rebuilt = { ...expr, args: operands.map((operand) => operand.expr) };
    if (expr.type !== 'f64') return this.fromDoubles(rebuilt, amounts, arithmetic, doubles);
    if (areWhole && isRounding(expr.op)) return operands[0];
    const known = doubles.apply(expr, amounts);
    const wrapping = this.domain.wraps && matters && Doubles.wrapping(rebuilt, amounts, known);
    if (wrapping) return { expr: wrapping, known: this.domain.fresh(I32) };
    return { expr: simplify(rebuilt), known };
  }

  /** Tests of doubles, and their conversions. */
  private fromDoubles(
    expr: Op,
    [a, b]: (Amount | undefined)[],
    arithmetic: Arithmetic,
    doubles: Doubles,
  ): Evaluated {
    const { op: name, args, type } = expr;
    const undecided = { expr: simplify(expr), known: this.unknown(type) };
    if (name === 'clampByte') return { ...undecided, known: this.domain.fresh({ lo: 0, hi: 255 }) };
    if (!a || isFloat(type)) return undecided;
    if (isComparison(name))
      return b ? { ...undecided, known: doubles.compare(name, a, b) } : undecided;
    if (name === 'truthy' && !a.nan)
      return { ...undecided, known: doubles.compare('ne', a, exactly(0)) };
    if (name === 'isWord' && !a.nan && inside(a, I32))
      return { expr: bool(true), known: { whenTrue: [] } };
    const converts = name === 'convert' || name === 'wrap' || name === 'toIndex' || name === 'fit';
    if (!converts || !isWord(type) || a.nan) return undecided;
    if (!arithmetic.fits(a, rangeOf(type))) {
      const isAtLaunch = !a.poly.newest && (name === 'convert' || name === 'wrap');
      const cut = isAtLaunch && arithmetic.apply({ ...expr, op: 'convert' }, [a]);
      return cut ? { ...undecided, known: cut.amount } : undecided;
    }
    const fitting = this.bounded({ expr: args[0], known: a }, rangeOf(type));
    return { expr: convert(fitting.expr, type), known: fitting.known };
  }
}
