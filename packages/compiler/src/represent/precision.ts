// Which doubles may be held as singles, and which zeros have a sign.
import {
  CHOOSING,
  fractionsIn,
  MODULAR,
  partsOfValue,
  singlesIn,
  Spreading,
} from '../analysis/numbers';
import { EXACT, inside, SMALL } from '../analysis/ranges/domain';
import { mayBeZero } from '../analysis/ranges/doubles';
import type { Interval } from '../analysis/ranges/polynomial';
import { isOp } from '../ir/build';
import { sameExpression } from '../ir/compare';
import type { Expr, KernelOptions } from '../ir/nodes';
import { isDivision, isRounding } from '../ir/ops';
import { slotRead, type Slot } from '../ir/walk';
import { isSpoilt, type LaunchValues } from './launch';

/** To add such a number to a rounded single seldom takes it past the digits of an `f32`. */
const SLIGHT: Interval = { lo: -(2 ** 16), hi: 2 ** 16 };

export class Precision {
  readonly fractions: Spreading;
  /** Made from a single. */
  readonly singles: Spreading;
  /** Not to be rounded to an `f32`, even beside a single. */
  readonly doubles: Spreading;
  /** Maybe not an `f32`'s value. */
  readonly inexact: Spreading;
  /** Whole products and totals of rounded singles, which an index or a comparison needs exactly. */
  readonly products: Spreading;
  /** May be a fraction that was rounded only to stand in for a single, as in `Math.min(x[i], 0.9)`. */
  private readonly standIns: Spreading;
  /** Surely an argument or a constant that was declared as an `f32`, if it is not in here. */
  private readonly undeclared: Spreading;
  readonly minusZeros: Spreading;
  private readonly licensed = new Set<Slot>();
  private readonly compared = new Set<Slot>();

  constructor(
    private readonly values: Map<Slot, Expr[]>,
    private readonly wholes: WeakMap<Expr, Interval>,
    private readonly options: KernelOptions,
    private readonly launch?: LaunchValues,
  ) {
    const isSmall = (expr: Expr): boolean => this.isIn(expr, SMALL);
    this.fractions = fractionsIn(values);
    this.singles = options.f64
      ? new Spreading(values, () => false)
      : singlesIn(values, options.f32 ? this.fractions.has : undefined);
    this.doubles = options.f32
      ? this.declaredDoubles()
      : new Spreading(values, (expr, has) => this.isDouble(expr, has), isSmall);
    this.inexact = new Spreading(
      values,
      (expr, has) =>
        expr.kind === 'const'
          ? !Object.is(Math.fround(expr.value), expr.value)
          : !(expr.kind === 'op' && CHOOSING.has(expr.op)) || partsOfValue(expr).some(has),
      isSmall,
    );
    const givenTo = (expr: Expr): Expr[] => values.get(slotRead(expr)!) ?? [];
    const isChanging = (expr: Expr): boolean => givenTo(expr).length > 1;
    const isRounded = (expr: Expr): boolean =>
      expr.kind === 'op'
        ? isRounding(expr.op) || isDivision(expr.op)
        : givenTo(expr).length === 1 &&
          givenTo(expr)[0].kind === 'op' &&
          isRounded(givenTo(expr)[0]);
    this.products = new Spreading(values, (expr, has) => {
      if (options.wraps || expr.kind !== 'op' || expr.type !== 'f64') return false;
      if (!this.singles.has(expr) || this.fractions.has(expr)) return false;
      const passes = MODULAR.has(expr.op) || CHOOSING.has(expr.op) || expr.op === 'rem';
      const isLarge = (part: Expr): boolean => !this.singles.has(part) && !this.isIn(part, SLIGHT);
      const isTotal = expr.args.some(isRounded) && expr.args.some(isChanging);
      const grows =
        expr.op === 'mul' || (MODULAR.has(expr.op) && (isTotal || expr.args.some(isLarge)));
      return grows || (passes && partsOfValue(expr).some(has));
    });
    this.standIns = new Spreading(values, (expr, has) => {
      if (!this.singles.has(expr)) return this.fractions.has(expr) && this.inexact.has(expr);
      return expr.kind === 'op' && CHOOSING.has(expr.op) && partsOfValue(expr).some(has);
    });
    this.undeclared = new Spreading(values, (expr, has) => {
      if (expr.kind !== 'op') return expr.kind === 'load' || expr.kind === 'call';
      return !['single', 'convert', 'neg'].includes(expr.op) || expr.args.some(has);
    });
    this.minusZeros = new Spreading(
      values,
      (expr, has) => this.mayBeMinusZero(expr, has),
      (expr) => !mayBeZero(this.rangeOf(expr) ?? SMALL),
    );
  }

  /** Undefined unless it is surely whole and finite. */
  rangeOf(expr: Expr): Interval | undefined {
    if (expr.kind !== 'const') return this.wholes.get(expr);
    return Number.isInteger(expr.value) ? { lo: expr.value, hi: expr.value } : undefined;
  }

  isIn(expr: Expr, bounds: Interval): boolean {
    const range = this.rangeOf(expr);
    return !!range && inside(range, bounds);
  }

  /** Whether it is an integer that a double holds, so that integer arithmetic gives the same. */
  isExact(expr: Expr): boolean {
    return this.isIn(expr, EXACT);
  }

  isSingle(expr: Expr): boolean {
    return this.singles.has(expr) && !this.doubles.has(expr);
  }

  /** Whether an `f32` holds all of it that counts. */
  isNarrow(expr: Expr): boolean {
    return this.isSingle(expr) || !this.inexact.has(expr);
  }

  /** Whether it is a single that may be a rounded constant or argument, and so compare wrongly with that. */
  standsIn(expr: Expr): boolean {
    return this.singles.has(expr) && this.standIns.has(expr);
  }

  /** Whether JavaScript's value has digits that an index or a comparison could miss in its `f32`. */
  hasMoreDigits(given: Expr | Slot): boolean {
    if (given.kind !== 'variable' && given.kind !== 'array')
      return this.products.has(given) || this.standsIn(given);
    return this.products.isIn(given) || (this.singles.isIn(given) && this.standIns.isIn(given));
  }

  /** JavaScript does not round such a value, so it is closest to compare it with a rounded one. */
  isDeclaredSingle(expr: Expr): boolean {
    return this.isSingle(expr) && !this.undeclared.has(expr);
  }

  /** Whether an operation has a single among its operands, and none that rounding would spoil. */
  worksInSingles(expr: Expr): boolean {
    return this.singles.has(expr) && !partsOfValue(expr).some(this.doubles.has);
  }

  /** Has the launch test what is assumed of a value that is rounded beside a single. */
  license(expr: Expr): void {
    if (this.options.f32 || expr.kind === 'const' || this.singles.has(expr)) return;
    if (!this.inexact.has(expr) || isOp(expr, 'fround')) return;
    if (this.launch?.knows(expr)) return this.launch.assumeUnspoilt(expr);
    const slot = slotRead(expr);
    if (slot && this.licensed.has(slot)) return;
    if (slot) this.licensed.add(slot);
    for (const part of (slot && this.values.get(slot)) ?? partsOfValue(expr)) this.license(part);
  }

  /** A local that may hold an argument is compared with other singles only if an `f32` holds all of that argument. */
  licenseComparison(expr: Expr): void {
    if (this.options.f32 || expr.kind === 'const') return;
    if (!this.inexact.has(expr) || isOp(expr, 'fround')) return;
    if (this.launch?.knows(expr)) return this.launch.assumeSingle(expr);
    const slot = slotRead(expr);
    if (slot && this.compared.has(slot)) return;
    if (slot) this.compared.add(slot);
    const sources = isOp(expr, 'select') ? partsOfValue(expr) : slot && this.values.get(slot);
    for (const source of sources ?? []) this.licenseComparison(source);
  }

  private isDouble(expr: Expr, has: (expr: Expr) => boolean): boolean {
    if (expr.kind === 'const') return isSpoilt(expr.value);
    if (expr.type !== 'f64') return expr.type !== 'f32';
    if (isOp(expr, 'single') || isOp(expr, 'fround')) return false;
    if (this.singles.has(expr)) return partsOfValue(expr).some(has);
    if (this.launch?.assumes && this.launch.knows(expr)) return isOp(expr, 'double');
    return !(expr.kind === 'op' && CHOOSING.has(expr.op)) || partsOfValue(expr).some(has);
  }

  /** Where every fraction may be single, only what the source declares is a double. */
  private declaredDoubles(): Spreading {
    return new Spreading(this.values, (expr, has) => {
      if (expr.type !== 'f64' || expr.kind === 'const' || isOp(expr, 'single')) return false;
      if (expr.kind === 'read') return expr.variable.annotation !== 'number';
      return expr.kind !== 'op' || expr.op === 'double' || partsOfValue(expr).some(has);
    });
  }

  private mayBeMinusZero(expr: Expr, has: (expr: Expr) => boolean): boolean {
    if (expr.kind === 'const') return Object.is(expr.value, -0);
    const range = this.rangeOf(expr);
    if (range && this.options.wraps) return false;
    if (expr.kind !== 'op') return true;
    const { op, args } = expr;
    const [a, b] = args;
    const mayBeNegative = (part: Expr): boolean => (this.rangeOf(part)?.lo ?? -1) < 0 || has(part);
    const mayVanish = (part: Expr): boolean => mayBeZero(this.rangeOf(part) ?? SMALL);
    if (op === 'convert') return a.type === 'f32';
    if (op === 'abs') return false;
    if (op === 'add') return has(a) && has(b);
    if (op === 'sub') return has(a);
    if (op === 'select' || op === 'min' || op === 'max' || op === 'sign')
      return partsOfValue(expr).some(has);
    if (op === 'rem') return mayBeNegative(a);
    if (isDivision(op)) return args.some(mayBeNegative);
    if (op !== 'mul') return true;
    if (sameExpression(a, b)) return false;
    return (
      (mayVanish(a) && mayBeNegative(b)) || (mayVanish(b) && mayBeNegative(a)) || has(a) || has(b)
    );
  }
}
