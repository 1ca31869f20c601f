// Types a routine: gives each slot its inferred type, and rewrites each statement to match.
import { problem, type Reporter } from '../../diagnostics/reporter';
import { assign, convert, declare, int, op, read, select, variable } from '../../ir/build';
import { asBranches } from '../../ir/expand';
import {
  isEffect,
  isFloat,
  type Allocate,
  type Assign,
  type Const,
  type Declare,
  type Expr,
  type Invoke,
  type Routine,
  type Span,
  type Stmt,
  type Store,
  type Switch,
  type Variable,
} from '../../ir/nodes';
import { isCollective, mapBodies, mapExpressions, someStatement, type Slot } from '../../ir/walk';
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

  const low = typer.lowBits.slotFor(target);
  if (!value) return [typed, declare(low, undefined, at)];
  const set = stmt.kind === 'declare' ? declare : assign;
  if (value.kind !== 'const' && typer.lowBits.isRounded(value)) {
    return [typed, set(low, convert(read(target), 'i32'), at)];
  }
  if (stmt.kind === 'declare') return [typed, declare(low, typer.lowBits.low(value), at)];
  // Each half may be computed from the old value of the other.
  const next = variable(low.name, 'i32');
  return [declare(next, typer.lowBits.low(value), at), typed, assign(low, read(next), at)];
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
    declare(bits, typer.lowBits.low(stmt.value), stmt.at),
    { ...typed, index: read(position) },
    { ...stmt, array: typer.lowBits.slotFor(array), index: read(position), value: read(bits) },
  ];
}

function typeAllocation(typer: Typer, stmt: Allocate): Stmt[] {
  const { array, values } = stmt;
  array.length = typer.length(array);
  const low = typer.kinds.ofSlot(array) === 'whole32' ? typer.lowBits.slotFor(array) : undefined;
  if (!values) return low ? [stmt, { ...stmt, array: low }] : [stmt];
  array.values = values.map((value) => typer.as(value, array.element));
  if (low) low.values = values.map((value) => typer.lowBits.low(value));
  return [];
}

/** Above this, an `f32` does not hold every integer. */
const MAX_FLOAT_CASE = 2 ** 24;
const MAX_COMPARED_CASES = 8;

/** Undefined unless the cases can be told apart by an `i32`. */
function switchOnWord(typer: Typer, stmt: Switch): Switch | undefined {
  const kind = typer.kinds.of(stmt.subject);
  const all = stmt.cases.flatMap(({ values }) => values);
  const isWord = ({ value, type, big }: Const): boolean =>
    (value | 0) === value && type !== 'bool' && big === undefined;
  // A float that is no `i32` becomes -1.
  const isIndex = ({ value }: Const): boolean => value !== -1 && Math.abs(value) < MAX_FLOAT_CASE;
  const isDirect = kind === 'nat' || kind === 'i32' || kind === 'text';
  const isFloating = isFloat(typeOf(kind)) && all.length > MAX_COMPARED_CASES && all.every(isIndex);
  if (!all.every(isWord) || !(isDirect || isFloating) || typer.mayBeBoolean(stmt.subject))
    return undefined;
  // Threads must agree on each branch around a barrier, which is an `if`.
  if (someStatement([stmt], isCollective)) return undefined;
  const seen = new Set<number>();
  const isFirst = ({ value }: Const): boolean => !seen.has(value) && !!seen.add(value);
  const cases = stmt.cases
    .map(({ values, body }) => ({
      values: values.filter(isFirst).map(({ value }) => int(value)),
      body,
    }))
    .filter(({ values }) => values.length > 0);
  const isWhole = typer.condition(op('isInteger', [stmt.subject], 'bool'));
  return { ...stmt, subject: select(isWhole, typer.index(stmt.subject), int(-1)), cases };
}

/** A whole `f32` is passed with its low bits. */
const withLowBits = (typer: Typer, slots: Variable[]): Variable[] =>
  slots.flatMap((slot) =>
    typer.kinds.ofSlot(slot) === 'whole32' ? [slot, typer.lowBits.slotFor(slot)] : [slot],
  );

function typeCall(typer: Typer, stmt: Invoke): Stmt {
  const args = typer.functions.get(stmt.callee)!.params.flatMap((param, i) => {
    const arg = stmt.args[i];
    checkWhole(typer, param, arg);
    const typed = typer.as(arg, param.type);
    return typer.kinds.ofSlot(param) === 'whole32' ? [typed, typer.lowBits.low(arg)] : [typed];
  });
  return { ...stmt, args, results: withLowBits(typer, stmt.results) };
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
    case 'switch': {
      const typed = switchOnWord(typer, stmt);
      if (typed) return [mapBodies(typed, typeBody)];
      const subject = { ...variable('subject', typeOf(typer.kinds.of(stmt.subject))), at: stmt.at };
      typer.kinds.add(subject, stmt.subject);
      return typeBody([
        declare(subject, stmt.subject, stmt.at),
        ...asBranches({ ...stmt, subject: { ...read(subject), type: 'any' } }),
      ]);
    }
    case 'for':
      return [
        mapBodies(
          mapExpressions(stmt, (bound) => typer.as(bound, 'i32')),
          typeBody,
        ),
      ];
    case 'function': {
      typer.functions.set(stmt.label, stmt);
      const [params, results] = [stmt.params, stmt.results].map((slots) =>
        withLowBits(typer, slots),
      );
      return [{ ...stmt, params, results, body: typeBody(stmt.body) }];
    }
    case 'invoke':
      return [typeCall(typer, stmt)];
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
