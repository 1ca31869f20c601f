// Functions that stay calls in a long run of loops. Each takes numbers and gives numbers, so a call
// can be an expression, which the analysis of dependence need not look into.
//
//   function f(a) -> (r, s) { r = mul(a, o.gain) … }      r = @f(x, o.gain)
//   r, s = call f(x)                                 =>   s = @f(x, o.gain)     another result of one call
import { Refusal } from '../../diagnostics/refusal';
import { assign, BLANK, block, read } from '../../ir/build';
import { isAny, local } from '../../ir/formulas';
import { keyOf, type ResultOf } from '../../ir/host';
import type { Definition, Expr, Label, Routine, Stmt, Variable } from '../../ir/nodes';
import { changedIn, isOpaque, partsIn, slotsOf, statementsIn } from '../../ir/uses';
import {
  mapBodies,
  mapExpressions,
  operands,
  rewriteStatements,
  valuesBySlot,
  type Slot,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';

const isOuter = (slot: Slot): boolean => slot.kind === 'variable' && !!slot.outer;

/** Whether the host can work it out. */
function isOfHost(expr: Expr): boolean {
  const slots = slotsOf(expr);
  return slots.length > 0 && slots.every(isOuter) && !isOpaque(expr);
}

/** Whether a function's body leaves the host's arrays, objects and variables alone, but for reading numbers. */
export const mayStayCall = (body: Stmt[]): boolean =>
  ![...changedIn(body)].some(isOuter) &&
  ![...statementsIn(body), ...partsIn(body)].some((node) =>
    'array' in node
      ? !!node.array.source
      : node.kind === 'op' && node.op === 'member' && !isOfHost(node),
  );

/** A call's type is all that its caller learns of a result. */
function typeOf(result: Variable, { body, at }: Definition): 'bool' | 'any' {
  const [given, seen] = [valuesBySlot(body), new Set<Slot>()];
  const kinds = new Set<string>();
  function note(value: Expr): void {
    const slot = value.kind === 'read' ? value.variable : value.kind === 'load' && value.array;
    const values = slot && ((slot.kind === 'array' && slot.values) || given.get(slot));
    if (isAny(value, 'select')) value.args.slice(1).forEach(note);
    else if (!values && value !== BLANK)
      kinds.add(
        value.kind === 'const' && value.text !== undefined ? 'text' : `${value.type === 'bool'}`,
      );
    else if (slot && values && !seen.has(slot) && seen.add(slot)) values.forEach(note);
  }
  note(read(result));
  if (kinds.has('text') || kinds.size > 1)
    throw new Refusal('a helper may give a string, or either a boolean or a number', at!);
  return kinds.has('true') ? 'bool' : 'any';
}

export class RegionCalls {
  /** Callees first. */
  readonly routines: Routine[] = [];
  private readonly callees = new Map<Label, (args: Expr[]) => Expr[]>();

  /** What its body reads of the host becomes further parameters. */
  define(given: Definition): void {
    const lifted = new Map<string, [Variable, Expr]>();
    function lift(expr: Expr): Expr {
      if (isOfHost(expr))
        return read(
          getOrInsert(lifted, keyOf(expr), (): [Variable, Expr] => [local('outer'), expr])[0],
        );
      if (expr.kind === 'load') return { ...expr, index: lift(expr.index) };
      return 'args' in expr ? { ...expr, args: operands(expr).map(lift) } : expr;
    }
    const liftIn = (body: Stmt[]): Stmt[] =>
      body.map((stmt) => mapBodies(mapExpressions(stmt, lift), liftIn));
    const { label, results } = given;
    const types = results.map((result) => typeOf(result, given));
    const body = [block(label, liftIn(given.body), given.at)];
    const params = [...given.params, ...[...lifted.values()].map(([param]) => param)];
    const whole: Routine = { name: label.name, params, results, body, exit: { name: 'exit' } };
    const parts = results.map((result): ResultOf => ({ ...whole, results: [result], whole }));
    this.routines.push(whole);
    this.callees.set(label, (own) => {
      const args = [...own, ...[...lifted.values()].map(([, value]) => value)];
      return parts.map((routine, i) => ({ kind: 'call', type: types[i], routine, args }));
    });
  }

  asAssignments(body: Stmt[]): Stmt[] {
    return rewriteStatements(body, (stmt) =>
      stmt.kind === 'invoke'
        ? this.callees.get(stmt.callee)!(stmt.args).map((value, i) =>
            assign(stmt.results[i], value, stmt.at),
          )
        : stmt,
    );
  }
}
