// What the range analysis needs to know of a routine before it walks it.
import type { Expr, Op, Routine, Variable } from '../../ir/nodes';
import { functionsIn } from '../../ir/functions';
import { assignedIn, declaredIn, valuesBySlot, visitStatements, type Slot } from '../../ir/walk';
import { fractionsIn, openSlots, partsOfValue, singlesIn, type Spreading } from '../numbers';
import { slotsThatMatter, slotsUsedWhole } from './demand';

export interface Premises {
  /** See `KernelOptions`. */
  wraps: boolean;
  /** Conditions that every launch meets. */
  assumed: Expr[];
  /** Counters that must reject if they leave 32 bits, even where they could be held wider. */
  counters?: ReadonlySet<Variable>;
  /** Whether it would spare a double to show that a whole number is one that an `f32` holds. */
  gainsIfSmall(whole: Expr): boolean;
}

export class Survey<Surveyed extends Routine = Routine> {
  readonly wraps: boolean;
  readonly assumed: Expr[];
  readonly mutable: Set<Variable>;
  /** Of its functions. */
  readonly results: Set<Variable>;
  private readonly open: Map<Slot, Expr[]>;
  private readonly fractions: Spreading;
  private readonly singles: Spreading;
  private readonly mattering: Set<Slot>;
  private readonly usedWhole: Set<Slot>;

  constructor(
    readonly routine: Surveyed,
    private readonly premises: Premises,
  ) {
    const { body } = routine;
    const values = valuesBySlot(body);
    ({ wraps: this.wraps, assumed: this.assumed } = premises);
    this.mutable = assignedIn(body);
    this.results = new Set(functionsIn(body).flatMap(({ results }) => results));
    this.open = openSlots(routine);
    this.fractions = fractionsIn(this.open);
    this.singles = singlesIn(this.open);
    this.mattering = slotsThatMatter(body, values);
    this.usedWhole = slotsUsedWhole(body, values, this.fractions.has);
    visitStatements(body, (stmt) => {
      if (stmt.kind === 'for') this.mutable.add(stmt.counter);
      if (stmt.kind !== 'loop' && stmt.kind !== 'for') return;
      // Counters and totals are worth 32 bits, whatever becomes of them.
      const local = declaredIn(stmt.body);
      for (const variable of assignedIn(stmt.body))
        if (!local.has(variable) && this.isWhole(variable) && this.usedWhole.has(variable))
          this.mattering.add(variable);
    });
  }

  /** Whether it holds doubles that never have a fraction. */
  isWhole(slot: Slot): boolean {
    return this.open.has(slot) && !this.fractions.isIn(slot);
  }

  /** Whether it is worth a condition on the launch that it fits 32 bits. */
  matters(slot: Slot): boolean {
    return this.mattering.has(slot) || (this.wraps && this.isWhole(slot));
  }

  isKeptToWord(variable: Variable): boolean {
    return !!this.premises.counters?.has(variable);
  }

  isUsedWhole(slot: Slot): boolean {
    return this.usedWhole.has(slot);
  }

  wantsSmall(expr: Op, operand: Expr): boolean {
    const isSingle = (other: Expr): boolean =>
      other !== operand && this.singles.has(other) && this.fractions.has(other);
    return partsOfValue(expr).some(isSingle) && this.premises.gainsIfSmall(operand);
  }
}
