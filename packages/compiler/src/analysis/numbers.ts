// What can be told of a routine's doubles without following its paths: which have no fraction, and
// which come from single-precision data.
import { isOp } from '../ir/build';
import { isFloat, type Expr, type Routine, type Variable } from '../ir/nodes';
import { isDivision, isRounding, type OpName } from '../ir/ops';
import {
  slotRead,
  valuesBySlot,
  visit,
  visitExpressions,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { getOrInsert } from '../maps';

/** The low bits of these results depend only on the low bits of the operands. */
export const MODULAR = new Set<OpName>(['add', 'sub', 'mul', 'neg']);
/** These give one of their operands, or its opposite. */
export const CHOOSING = new Set<OpName>(['select', 'min', 'max', 'neg', 'abs']);

/** The operands that a result is made of, and so not the test of a `select`. */
export const partsOfValue = (expr: Expr): Expr[] =>
  expr.kind !== 'op' ? [] : expr.op === 'select' ? expr.args.slice(1) : expr.args;

/** The values of each slot that holds JavaScript's numbers, and whose type is ours to choose. */
export function openSlots({ body, params, results }: Routine): Map<Slot, Expr[]> {
  const values = valuesBySlot(body);
  visitExpressions(body, (expr) => {
    if (expr.kind === 'load' && expr.array.values) values.set(expr.array, expr.array.values);
  });
  const ends = new Set<Slot>([...params, ...results]);
  visitStatements(body, (stmt) => stmt.kind === 'atomic' && stmt.result && ends.add(stmt.result));
  const isOpen = (slot: Slot): boolean =>
    slot.kind === 'array' ? !!slot.literal && slot.element === 'f64' : slot.type === 'f64';
  return new Map([...values].filter(([slot]) => isOpen(slot) && !ends.has(slot)));
}

/** A property that a slot has if any of its values has it, and that passes from operands to results. */
export class Spreading {
  private readonly slots = new Set<Slot>();
  private readonly known = new WeakMap<Expr, boolean>();
  private settled = false;

  constructor(
    private readonly values: Map<Slot, Expr[]>,
    /** It is not asked about reads of the slots of `values`. */
    private readonly rule: (expr: Expr, has: (expr: Expr) => boolean) => boolean,
    /** Whether the property cannot reach an expression, though it is a read of a slot that has it. */
    private readonly isExempt: (expr: Expr) => boolean = () => false,
  ) {
    const readers = new Map<Slot, Set<Slot>>();
    for (const [slot, given] of values)
      for (const value of given)
        visit(value, (part) => {
          const source = slotRead(part);
          if (source) getOrInsert(readers, source, () => new Set()).add(slot);
        });
    const pending = new Set(values.keys());
    for (const slot of pending) {
      pending.delete(slot);
      if (this.slots.has(slot) || !values.get(slot)!.some(this.has)) continue;
      this.slots.add(slot);
      for (const reader of readers.get(slot) ?? []) pending.add(reader);
    }
    this.settled = true;
  }

  isIn(slot: Slot): boolean {
    return this.slots.has(slot);
  }

  readonly has = (expr: Expr): boolean => {
    if (this.isExempt(expr)) return false;
    const slot = slotRead(expr);
    if (slot && this.values.has(slot)) return this.slots.has(slot);
    if (!this.settled) return this.rule(expr, this.has);
    if (!this.known.has(expr)) this.known.set(expr, this.rule(expr, this.has));
    return this.known.get(expr)!;
  };
}

/** The doubles that may have a fraction. The others are whole, infinite or NaN. */
export const fractionsIn = (
  values: Map<Slot, Expr[]>,
  isWhole: (param: Variable) => boolean = () => false,
): Spreading =>
  new Spreading(values, (expr, has) => {
    if (expr.kind === 'const') return Number.isFinite(expr.value) && !Number.isInteger(expr.value);
    if (expr.kind === 'read') return isFloat(expr.type) && !isWhole(expr.variable);
    if (expr.kind !== 'op' || expr.type !== 'f64') return isFloat(expr.type);
    const { op } = expr;
    if (isRounding(op) || isDivision(op) || op === 'sign') return false;
    const keeps = MODULAR.has(op) || CHOOSING.has(op) || op === 'rem' || op === 'convert';
    return !keeps || partsOfValue(expr).some(has);
  });

/** The doubles that are made from a single. */
export const singlesIn = (
  values: Map<Slot, Expr[]>,
  isSource: (expr: Expr) => boolean = () => false,
): Spreading =>
  new Spreading(values, (expr, has) => {
    if (expr.type !== 'f64') return expr.type === 'f32';
    if (isOp(expr, 'double')) return false;
    return isOp(expr, 'single') || isSource(expr) || partsOfValue(expr).some(has);
  });
