// Types a routine: gives each slot its inferred type, and rewrites each statement to match.
import { problem, type Reporter } from '../../diagnostics/reporter';
import { convert, declare, int, op, read, select, variable } from '../../ir/build';
import { asBranches } from '../../ir/expand';
import { functionsByLabel } from '../../ir/functions';
import {
  isEffect,
  isFloat,
  isKernel,
  isWord,
  type Allocate,
  type Const,
  type Expr,
  type Invoke,
  type KernelOptions,
  type Routine,
  type Span,
  type Stmt,
  type Switch,
  type Type,
  type Variable,
} from '../../ir/nodes';
import {
  isCollective,
  mapBodies,
  mapExpressions,
  someStatement,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { fitted, stored, typeEffect } from './effects';
import { Typer } from './expressions';
import type { Inference } from './infer';
import { isFractional, typeOf } from './kinds';

function checkWhole(typer: Typer, { name, annotation }: Slot, value: Expr): void {
  if (isWord(annotation) && isFractional(typer.kinds.of(value))) {
    typer.reporter.report(problem('fractional-integer', value.at ?? typer.at, name, annotation));
  }
}

/** A value as a variable holds it. */
function given(typer: Typer, target: Variable, value: Expr): Expr {
  const { type, annotation } = target;
  checkWhole(typer, target, value);
  if (isWord(type) && annotation !== 'text') return convert(typer.wrapped(value), type);
  if (type !== 'f64') return typer.as(value, type);
  // One that is set once need not stay in 32 bits, since nothing builds up in it.
  if (isWord(annotation) && typer.kinds.values.get(target)!.length > 1)
    return convert(fitted(typer, value, annotation), type);
  const number = typer.number(value);
  return isFloat(annotation as Type) ? typer.marked(number, annotation as Type) : number;
}

function typeAllocation(typer: Typer, stmt: Allocate): Stmt[] {
  const { array, values } = stmt;
  array.length = typer.length(array);
  if (!values) return [stmt];
  array.values = values.map((value) => typer.as(value, array.element));
  return [];
}

/** Undefined unless the cases can be told apart by an `i32`. */
function switchOnWord(typer: Typer, stmt: Switch): Stmt[] | undefined {
  const all = stmt.cases.flatMap(({ values }) => values);
  const fits = ({ value, type, big }: Const): boolean =>
    (value | 0) === value && type !== 'bool' && big === undefined;
  if (!all.every(fits) || typer.mayBeBoolean(stmt.subject)) return undefined;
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
  let unmatched = -1;
  while (seen.has(unmatched)) unmatched--;
  const held = variable('subject', 'f64');
  const subject = select(op('isWord', [read(held)]), convert(read(held), 'i32'), int(unmatched));
  return [
    declare(held, typer.number(stmt.subject), stmt.at),
    mapBodies({ ...stmt, subject, cases }, (body) => typeBody(typer, body)),
  ];
}

function typeCall(typer: Typer, stmt: Invoke): Stmt {
  const { params } = typer.functions.get(stmt.callee)!;
  return { ...stmt, args: params.map((param, i) => given(typer, param, stmt.args[i])) };
}

const typeBody = (typer: Typer, body: Stmt[]): Stmt[] =>
  body.flatMap((stmt) => typeStatement(typer, stmt));

function typeStatement(typer: Typer, stmt: Stmt): Stmt[] {
  typer.at = stmt.at ?? typer.at;
  const inside = (body: Stmt[]): Stmt[] => typeBody(typer, body);
  switch (stmt.kind) {
    case 'declare':
    case 'assign':
      return [mapExpressions(stmt, (value) => given(typer, stmt.variable, value))];
    case 'store': {
      const { array } = stmt;
      const index = typer.index(stmt.index);
      checkWhole(typer, array, stmt.value);
      return [{ ...stmt, index, value: stored(typer, stmt.value, array) }];
    }
    case 'allocate':
      return typeAllocation(typer, stmt);
    case 'if':
      return [mapBodies({ ...stmt, test: typer.condition(stmt.test) }, inside)];
    case 'switch': {
      const typed = switchOnWord(typer, stmt);
      if (typed) return typed;
      const subject = { ...variable('subject', typeOf(typer.kinds.of(stmt.subject))), at: stmt.at };
      typer.kinds.add(subject, stmt.subject);
      return inside([
        declare(subject, stmt.subject, stmt.at),
        ...asBranches({ ...stmt, subject: { ...read(subject), type: 'any' } }),
      ]);
    }
    case 'for':
      return [
        mapBodies(
          mapExpressions(stmt, (bound) => typer.wrapped(bound)),
          inside,
        ),
      ];
    case 'function':
      typer.functions.set(stmt.label, stmt);
      return [mapBodies(stmt, inside)];
    case 'invoke':
      return [typeCall(typer, stmt)];
    default:
      return isEffect(stmt) ? typeEffect(typer, stmt) : [mapBodies(stmt, inside)];
  }
}

/** Gives each slot its type, in place. */
function typeSlots(routine: Routine, kinds: Inference, options: KernelOptions): void {
  const ends = new Set<Slot>([...routine.params, ...routine.results]);
  for (const slot of [...ends, ...kinds.values.keys()]) {
    const type = typeOf(kinds.ofSlot(slot));
    const { annotation } = slot;
    if (slot.kind === 'array') {
      if (slot.literal) slot.element = type;
    } else if (isWord(annotation)) {
      slot.type = ends.has(slot) || options.unchecked || options.wraps ? annotation : type;
    } else {
      const isSingle =
        annotation === 'f32' && ends.has(slot) && (!options.f64 || !isKernel(routine));
      slot.type = isSingle ? 'f32' : type;
    }
  }
  const functions = functionsByLabel(routine.body);
  visitStatements(routine.body, (stmt) => {
    if (stmt.kind === 'for') stmt.counter.type = 'i32';
    if (stmt.kind === 'invoke')
      stmt.results.forEach(
        (result, i) => (result.type = functions.get(stmt.callee)!.results[i].type),
      );
  });
}

export function elaborate<Typed extends Routine>(
  routine: Typed,
  kinds: Inference,
  options: KernelOptions,
  reporter: Reporter,
  at: Span,
): Typed {
  typeSlots(routine, kinds, options);
  return { ...routine, body: typeBody(new Typer(kinds, options, reporter, at), routine.body) };
}
