// How each variable and literal array is held. That follows from its values, and from what its uses want.
import { EXACT, I32, inside, U32, union } from '../analysis/ranges/domain';
import type { Interval } from '../analysis/ranges/polynomial';
import { functionsByLabel } from '../ir/functions';
import type { Expr, Stmt, Type } from '../ir/nodes';
import { visitStatements, type Slot } from '../ir/walk';
import type { Precision } from './precision';

/** What a read wants of a number. A slot gives all that any of its reads wants. */
export const Use = {
  /** The low bits that it would have if no double rounded. */
  Wrapped: 1,
  /** JavaScript's ToInt32 of it. */
  Bits: 2,
  Index: 4,
  /** The nearest `f32`. */
  Single: 8,
  Value: 16,
  /** The sign of a zero too. */
  Sign: 32,
  /** The digits that JavaScript's value has beyond a single's. */
  Digits: 64,
} as const;

export interface Holding {
  type: Type;
  /** An `i32` may hold only the bits or the index. A float of `digits` is computed in doubles. */
  form: 'value' | 'wrapped' | 'bits' | 'index' | 'digits';
  signed: boolean;
}

/** The integer type for a range that a double holds exactly. */
export const typeFor = (range: Interval): Type =>
  inside(range, I32) ? 'i32' : inside(range, U32) ? 'u32' : 'wide';

export class Slots {
  /** Those whose values must be looked at again, since more is wanted of them. */
  readonly pending: Set<Slot>;
  private readonly uses = new Map<Slot, number>();
  /** A call's result is held as its function's is. */
  private readonly aliases = new Map<Slot, Slot>();
  private readonly ranges = new Map<Slot, Interval | undefined>();

  constructor(
    body: Stmt[],
    readonly values: Map<Slot, Expr[]>,
    private readonly precision: Precision,
  ) {
    const functions = functionsByLabel(body);
    visitStatements(body, (stmt) => {
      if (stmt.kind !== 'invoke') return;
      const { results } = functions.get(stmt.callee)!;
      stmt.results.forEach((result, i) => this.aliases.set(result, results[i]));
    });
    this.pending = new Set([...values.keys()].filter((slot) => !this.aliases.has(slot)));
    for (const slot of this.pending) {
      const ranges = values.get(slot)!.map((value) => precision.rangeOf(value));
      const all = ranges.length > 0 ? ranges : [{ lo: 0, hi: 0 }];
      this.ranges.set(slot, all.includes(undefined) ? undefined : union(all as Interval[]));
    }
  }

  use(given: Slot, wanted: number): Holding {
    const slot = this.aliases.get(given) ?? given;
    const before = this.uses.get(slot) ?? 0;
    if (wanted & ~before) {
      this.uses.set(slot, before | wanted);
      this.pending.add(slot);
    }
    return this.holdingOf(slot);
  }

  holdingOf(given: Slot): Holding {
    const slot = this.aliases.get(given) ?? given;
    const { singles, doubles, fractions, inexact, minusZeros } = this.precision;
    const uses = this.uses.get(slot) ?? 0;
    const signed = !!(uses & Use.Sign) && minusZeros.isIn(slot);
    const held = (type: Type, form: Holding['form'] = 'value'): Holding => ({ type, form, signed });
    const wantsOnly = (allowed: number): boolean => (uses & ~allowed) === 0;

    const range = this.ranges.get(slot);
    const integer = range && inside(range, EXACT) && !signed ? typeFor(range) : undefined;
    if (integer && integer !== 'wide') return held(integer);
    const isSingle = singles.isIn(slot) && !doubles.isIn(slot);
    // Until its uses are known. To take its low bits would ask for all the digits of what it is made of.
    if (uses === 0 && isSingle && fractions.isIn(slot)) return held('f32');
    if (wantsOnly(Use.Wrapped)) return held('i32', 'wrapped');
    if (wantsOnly(Use.Wrapped | Use.Bits)) return held('i32', 'bits');
    if (wantsOnly(Use.Index)) return held('i32', 'index');
    if (wantsOnly(Use.Single | Use.Sign)) return held('f32');
    if (integer) return held(integer);
    if (this.precision.hasMoreDigits(slot) && !wantsOnly(Use.Single | Use.Value | Use.Sign))
      return held('f64', 'digits');
    return held(isSingle || !inexact.isIn(slot) ? 'f32' : 'f64');
  }
}
