// How far a round of a loop moves a variable, wherever its steps are.
//
//   if (c) { k += 1; k += 1 } else { k += 2 }      =>      2
import { stepOf, type Step } from '../../analysis/counting';
import { sameExpression } from '../../ir/compare';
import { arithmetic, literal, numberIn, raw, tripCount } from '../../ir/formulas';
import type { Expr, Label, Stmt, Variable } from '../../ir/nodes';
import { changedIn, isOpaque, mentions } from '../../ir/uses';
import { escapes, type Slot } from '../../ir/walk';

/** The same step, with no sign if it is a constant. Undefined for a constant that is not a whole number. */
export function wholeStep({ step, subtracts }: Step): Step | undefined {
  if (step.kind !== 'const') return { step, subtracts };
  const known = numberIn(step);
  return known && Number.isInteger(known)
    ? { step: literal(Math.abs(known)), subtracts: known < 0 !== subtracts }
    : undefined;
}

/** What has been added so far. Null where no path leads, and undefined if it depends on the path. */
type Gain = Expr | null | undefined;

const joined = (a: Gain, b: Gain): Gain =>
  a === null ? b : b === null ? a : a && b && sameExpression(a, b) ? a : undefined;

/** What these statements add to a variable, if that is the same on every way to their end. */
export function gainOf(body: Stmt[], variable: Variable, changing: Set<Slot>): Expr | undefined {
  const atJumps = new Map<Label, Gain>();
  const atJumpsTo = (label: Label): Gain => (atJumps.has(label) ? atJumps.get(label) : null);
  const moved = (gain: Expr, part?: Expr, subtracts = false): Gain =>
    part && !isOpaque(part) && !mentions(part, changing)
      ? arithmetic(subtracts ? 'sub' : 'add', gain, part)
      : undefined;

  function after(gain: Gain, stmt: Stmt): Gain {
    if (gain === null) return null;
    if (stmt.kind === 'if')
      return joined(stmt.then.reduce(after, gain), stmt.otherwise.reduce(after, gain));
    if (stmt.kind === 'block') return joined(stmt.body.reduce(after, gain), atJumpsTo(stmt.label));
    const changes = changedIn([stmt]).has(variable);
    const jumps = escapes([stmt]);
    for (const { label } of jumps)
      atJumps.set(label, changes ? undefined : joined(atJumpsTo(label), gain));
    if (stmt.kind === 'jump') return null;
    if (!changes || !gain) return gain;
    if (stmt.kind === 'for') {
      const inner = jumps.size === 0 && gainOf(stmt.body, variable, changing);
      return inner ? moved(gain, arithmetic('mul', inner, tripCount(stmt))) : undefined;
    }
    const own = stmt.kind === 'assign' && stepOf(stmt);
    const { step, subtracts } = (own && wholeStep(own)) || {};
    return moved(gain, step && step.kind !== 'const' ? raw('asInteger', step) : step, subtracts);
  }

  return body.reduce(after, literal(0)) ?? undefined;
}
