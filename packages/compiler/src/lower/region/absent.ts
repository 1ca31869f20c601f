// An object that lacks a member of another variant holds a blank there, where JavaScript gives
// `undefined`. Each variable that is tested for that gets a flag.
//
//   shape_r = <blank>                      shape_r_absent = true;  shape_r = <blank>
//   if isBlank(shape_r) { fail }     =>    if shape_r_absent { fail }
import { Refusal } from '../../diagnostics/refusal';
import { assign, BLANK, bool, isConst, read } from '../../ir/build';
import { isAny, local } from '../../ir/formulas';
import type { Expr, Span, Stmt, Variable } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import { rewriteStatements, valuesBySlot } from '../../ir/walk';

export function trackAbsence(body: Stmt[]): Stmt[] {
  const given = valuesBySlot(body);
  const tested = (stmt: Stmt): Expr | undefined =>
    stmt.kind === 'if' && isAny(stmt.test, 'isBlank') ? stmt.test.args[0] : undefined;
  const sources = new Map<Variable, Expr[]>();
  function trace(value: Expr, at: Span): void {
    if (value.kind === 'load' && value.array.literal)
      throw new Refusal('it keeps objects with different members in one array', at);
    if (value.kind !== 'read' || sources.has(value.variable)) return;
    sources.set(value.variable, given.get(value.variable) ?? []);
    for (const source of sources.get(value.variable)!) trace(source, at);
  }
  for (const stmt of statementsIn(body)) if (tested(stmt)) trace(tested(stmt)!, stmt.at!);

  const flags = new Map<Variable, Variable>();
  const isAbsent = (value: Expr): Expr =>
    value.kind === 'read' && flags.has(value.variable)
      ? read(flags.get(value.variable)!)
      : bool(value === BLANK);
  for (let count = -1; count < flags.size;) {
    count = flags.size;
    for (const [variable, values] of sources)
      if (!flags.has(variable) && values.some((value) => !isConst(isAbsent(value), 0)))
        flags.set(variable, local(`${variable.name}_absent`));
  }
  return rewriteStatements(body, (stmt) => {
    if (stmt.kind === 'if' && tested(stmt)) return { ...stmt, test: isAbsent(tested(stmt)!) };
    if (stmt.kind !== 'assign' || !flags.has(stmt.variable)) return stmt;
    return [assign(flags.get(stmt.variable)!, isAbsent(stmt.value), stmt.at), stmt];
  });
}
