// Which of a loop's values are booleans or strings. The host's values have no types, so their uses must tell.
import type { Nest } from '../../analysis/dependence/nest';
import { BLANK, bool } from '../../ir/build';
import { isAny } from '../../ir/formulas';
import { distinct, isHelperCall, originsOf } from '../../ir/host';
import type { Expr } from '../../ir/nodes';
import type { Slot } from '../../ir/walk';

export class Families {
  constructor(private readonly nest: Pick<Nest, 'isInvariant' | 'valuesOf'>) {}

  /** The variable that an expression reads, if that changes, or the array literal. */
  private localIn(expr: Expr): Slot | undefined {
    if (expr.kind === 'load') return expr.array.literal ? expr.array : undefined;
    return expr.kind === 'read' && !this.nest.isInvariant(expr) ? expr.variable : undefined;
  }

  /** All that an expression can be a copy of. A counter is its own origin. */
  private originsOf(expr: Expr, seen = new Set<Slot>()): Expr[] {
    const among = (values: Expr[]): Expr[] => values.flatMap((one) => this.originsOf(one, seen));
    if (isAny(expr, 'select')) return among(expr.args.slice(1));
    if (isHelperCall(expr)) return among(originsOf(expr));
    const slot = this.localIn(expr);
    if (!slot) return [expr];
    if (seen.has(slot)) return [];
    seen.add(slot);
    // A blank is never read, and suits any type.
    const values = this.nest.valuesOf(slot).filter((value) => value !== BLANK);
    return values.length > 0 ? among(values) : [expr];
  }

  private isSurely(expr: Expr, test: (origin: Expr) => boolean): boolean {
    const origins = this.originsOf(expr);
    return origins.length > 0 && origins.every(test);
  }

  isBoolean(expr: Expr): boolean {
    return this.isSurely(expr, ({ type }) => type === 'bool');
  }

  mayBeBoolean(expr: Expr): boolean {
    return this.originsOf(expr).some(({ type }) => type === 'bool');
  }

  isText(expr: Expr): boolean {
    return this.isSurely(expr, (origin) => origin.kind === 'const' && origin.text !== undefined);
  }

  /** The values that it can have, if it is surely a boolean or surely a string. */
  alternativesOf(expr: Expr): Expr[] | undefined {
    if (this.isBoolean(expr)) return [bool(false), bool(true)];
    return this.isText(expr) ? distinct(this.originsOf(expr)) : undefined;
  }
}
