// Types a routine: gives each slot its inferred type, and rewrites each statement to match.
import { problem, type Reporter } from '../../diagnostics/reporter';
import { assign, convert, declare, read, variable } from '../../ir/build';
import {
  isEffect,
  type Allocate,
  type Assign,
  type Declare,
  type Expr,
  type Routine,
  type Span,
  type Stmt,
  type Store,
} from '../../ir/nodes';
import { mapBodies, type Slot } from '../../ir/walk';
import { stored, typeEffect } from './effects';
import { Typer } from './expressions';
import type { Inference } from './infer';
import { isFractional, typeOf } from './kinds';

function checkWhole(typer: Typer, { name, annotation }: Slot, value: Expr): void {
  if ((annotation === 'i32' || annotation === 'u32') && isFractional(typer.kinds.of(value))) {
    typer.reporter.report(problem('fractional-integer', value.at ?? typer.at, name, annotation));
  }
}

function typeAssignment(typer: Typer, stmt: Declare | Assign): Stmt[] {
  const { variable: target, value, at } = stmt;
  if (value) checkWhole(typer, target, value);
  const typed = { ...stmt, value: value && typer.as(value, target.type) } as Stmt;
  if (typer.kinds.ofSlot(target) !== 'whole32') return [typed];

  const twin = typer.wholes.twinOf(target);
  if (!value) return [typed, declare(twin, undefined, at)];
  const set = stmt.kind === 'declare' ? declare : assign;
  if (value.kind !== 'const' && typer.wholes.isRounded(value)) {
    return [typed, set(twin, convert(read(target), 'i32'), at)];
  }
  if (stmt.kind === 'declare') return [typed, declare(twin, typer.wholes.low(value), at)];
  // Each half may be computed from the old value of the other.
  const next = variable(twin.name, 'i32');
  return [declare(next, typer.wholes.low(value), at), typed, assign(twin, read(next), at)];
}

function typeStore(typer: Typer, stmt: Store): Stmt[] {
  const { array } = stmt;
  const index = typer.index(stmt.index, array);
  checkWhole(typer, array, stmt.value);
  const typed = { ...stmt, index, value: stored(typer, stmt.value, array) };
  if (typer.kinds.ofSlot(array) !== 'whole32') return [typed];
  const [position, bits] = [variable('index', 'i32'), variable('bits', 'i32')];
  return [
    declare(position, index, stmt.at),
    declare(bits, typer.wholes.low(stmt.value), stmt.at),
    { ...typed, index: read(position) },
    { ...stmt, array: typer.wholes.twinOf(array), index: read(position), value: read(bits) },
  ];
}

function typeAllocation(typer: Typer, stmt: Allocate): Stmt[] {
  const { array, values } = stmt;
  array.length = typer.length(array);
  const twin = typer.kinds.ofSlot(array) === 'whole32' ? typer.wholes.twinOf(array) : undefined;
  if (!values) return twin ? [stmt, { ...stmt, array: twin }] : [stmt];
  array.values = values.map((value) => typer.as(value, array.element));
  if (twin) twin.values = values.map((value) => typer.wholes.low(value));
  return [];
}

function typeStatement(typer: Typer, stmt: Stmt): Stmt[] {
  typer.at = stmt.at ?? typer.at;
  const typeBody = (body: Stmt[]): Stmt[] => body.flatMap((inner) => typeStatement(typer, inner));
  switch (stmt.kind) {
    case 'declare':
    case 'assign':
      return typeAssignment(typer, stmt);
    case 'store':
      return typeStore(typer, stmt);
    case 'allocate':
      return typeAllocation(typer, stmt);
    case 'if':
      return [mapBodies({ ...stmt, test: typer.condition(stmt.test) }, typeBody)];
    default:
      return isEffect(stmt) ? typeEffect(typer, stmt) : [mapBodies(stmt, typeBody)];
  }
}

export function elaborate<Typed extends Routine>(
  routine: Typed,
  kinds: Inference,
  reporter: Reporter,
  at: Span,
): Typed {
  const slots: Slot[] = [...routine.params, ...kinds.values.keys()];
  for (const slot of slots) {
    if (slot.kind === 'variable') slot.type = typeOf(kinds.ofSlot(slot));
    else if (slot.literal) slot.element = typeOf(kinds.ofSlot(slot));
  }
  const typer = new Typer(kinds, reporter, at);
  return { ...routine, body: routine.body.flatMap((stmt) => typeStatement(typer, stmt)) };
}
