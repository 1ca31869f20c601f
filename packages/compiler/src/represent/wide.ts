// A target holds a `wide` as whichever is cheaper there: an `i64` or a double.
import { constant, convert, read, simplify } from '../ir/build';
import { spellDivision } from '../ir/expand';
import type { Const, Expr, Routine, Stmt, Type } from '../ir/nodes';
import { mapExpressions, rewriteStatements, someExpression, type Slot } from '../ir/walk';
import { getOrInsert } from '../maps';

/** A copy of a routine in which one type has become another. */
export function holdWideAs<Held extends Routine>(routine: Held, type: Type): Held {
  if (!someExpression(routine.body, (expr) => expr.type === 'wide')) return routine;
  const slots = new Map<Slot, Slot>();
  function slot<Kept extends Slot>(given: Kept): Kept {
    if ((given.kind === 'array' ? given.element : given.type) !== 'wide') return given;
    return getOrInsert(slots, given, () =>
      given.kind === 'array'
        ? { ...given, element: type, values: given.values?.map(expression) }
        : { ...given, type },
    ) as Kept;
  }

  function expression(expr: Expr): Expr {
    const own = expr.type === 'wide' ? type : expr.type;
    switch (expr.kind) {
      case 'const':
        return own === expr.type ? expr : constant((expr as Const).value, own);
      case 'read':
        return own === expr.type ? expr : read(slot(expr.variable), expr.at);
      case 'load':
        return { ...expr, type: own, array: slot(expr.array), index: expression(expr.index) };
      case 'call':
        return { ...expr, args: expr.args.map(expression) };
      case 'op': {
        const args = expr.args.map(expression);
        if (expr.op === 'convert') return convert(args[0], own);
        const plain = own === expr.type || own !== 'f64' ? expr.plain : undefined;
        return spellDivision(simplify({ ...expr, type: own, args, plain }));
      }
      default:
        return expr;
    }
  }

  const body = rewriteStatements(routine.body, (given) => {
    const stmt = { ...mapExpressions(given, expression) };
    if ('variable' in stmt) stmt.variable = slot(stmt.variable);
    if ('array' in stmt) stmt.array = slot(stmt.array);
    if (stmt.kind === 'packet') stmt.lanes = slot(stmt.lanes);
    if ('counter' in stmt && stmt.counter) stmt.counter = slot(stmt.counter);
    if ('result' in stmt && stmt.result) stmt.result = slot(stmt.result);
    if ('results' in stmt) stmt.results = stmt.results.map(slot);
    if ('params' in stmt) stmt.params = stmt.params.map(slot);
    return stmt as Stmt;
  });
  return { ...routine, body };
}
