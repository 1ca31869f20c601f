// Drivers copy a routine into each of its calls, and a kernel in doubles has hundreds. So these routines
// lose what their helpers leave behind: short branches become choices, and each value is named once.
import { assign, block, isOp, jump, op, read, select } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { sizeOfCode } from '../../ir/functions';
import type { Declare, Expr, If, Routine, Stmt, Variable } from '../../ir/nodes';
import {
  assignedIn,
  contains,
  isLazy,
  mapBodies,
  mapExpressions,
  rewrite,
  rewriteExpressions,
  rewriteStatements,
  someExpression,
  visitExpressions,
} from '../../ir/walk';
import { toSsa } from '../../optimise/ssa';
import { tidy } from '../../optimise/tidy';
import { joinsWords } from './primitives';

/** Running so much for nothing costs about as much as a branch. */
const MAX_SPECULATED = 24;

const isCostly = (expr: Expr): boolean =>
  expr.kind === 'call'
    ? !joinsWords(expr.routine)
    : isLazy(expr) ||
      (expr.kind === 'op' && expr.args[0].type === 'f64' && !/high|low/.test(expr.op));

/** `if c { x = a } else { x = b }` as `x = select(c, a, b)`. */
function asChoice(stmt: If): Stmt[] | undefined {
  const arms = [stmt.then, stmt.otherwise];
  const [a, b] = arms.map((arm) => arm.at(-1));
  const before = arms.flatMap((arm) => arm.slice(0, -1));
  if (a?.kind !== 'assign' || (b && (b.kind !== 'assign' || b.variable !== a.variable))) return;
  const isShort = (arm: Stmt[]): boolean =>
    sizeOfCode(arm) <= MAX_SPECULATED && !someExpression(arm, isCostly);
  if (!before.every(({ kind }) => kind === 'declare') || !arms.every(isShort)) return;
  const [test, other] = [stmt.test, b?.value ?? read(a.variable)];
  const chosen = sameExpression(test, other)
    ? op('and', [test, a.value])
    : select(test, a.value, other);
  return [...before, assign(a.variable, chosen)];
}

/** Early returns become `else`s, which a driver that inlines need not undo. */
function withOneExit(routine: Routine): Routine {
  const end = { name: 'end' };
  const body = rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'jump' && stmt.label === routine.exit ? jump(end) : stmt,
  );
  const nested = tidy({ ...routine, body: [block(end, body)] });
  return nested.body.some((stmt) => stmt.kind === 'block' && stmt.label === end) ? routine : nested;
}

const isSteady = (value: Expr, mutable: Set<Variable>): boolean =>
  !contains(value, (expr) => expr.kind === 'read' && mutable.has(expr.variable));

function nameValuesOnce(routine: Routine): Routine {
  const mutable = assignedIn(routine.body);
  const run = (body: Stmt[], outer: Declare[]): Stmt[] => {
    const known = [...outer];
    const named = (expr: Expr): Expr => {
      const same = expr.kind === 'op' && known.find(({ value }) => sameExpression(value!, expr));
      return same ? read(same.variable) : expr;
    };
    return body.map((given) => {
      const stmt = mapExpressions(given, (expr) => rewrite(expr, named));
      if (stmt.kind !== 'declare') return mapBodies(stmt, (inner) => run(inner, known));
      if (stmt.value && !mutable.has(stmt.variable) && isSteady(stmt.value, mutable))
        known.push(stmt);
      return stmt;
    });
  };
  return tidy({ ...routine, body: run(routine.body, []) });
}

/** A cheap value that is used once needs no name. */
function dropSingleNames(routine: Routine): Routine {
  const mutable = assignedIn(routine.body);
  const uses = new Map<Variable, number>();
  visitExpressions(routine.body, (expr) => {
    if (expr.kind === 'read') uses.set(expr.variable, (uses.get(expr.variable) ?? 0) + 1);
  });
  const values = new Map<Variable, Expr>();
  const filled = (expr: Expr): Expr => (expr.kind === 'read' && values.get(expr.variable)) || expr;
  const run = (body: Stmt[]): Stmt[] =>
    body.flatMap((given) => {
      const stmt = mapBodies(
        mapExpressions(given, (expr) => rewrite(expr, filled)),
        run,
      );
      if (stmt.kind !== 'declare' || !stmt.value || mutable.has(stmt.variable)) return [stmt];
      const { variable, value } = stmt;
      if (uses.get(variable) !== 1 || !isSteady(value, mutable) || contains(value, isCostly))
        return [stmt];
      values.set(variable, value);
      return [];
    });
  return { ...routine, body: run(routine.body) };
}

const withoutSkipping = (routine: Routine): Routine => ({
  ...routine,
  body: rewriteExpressions(routine.body, (expr) =>
    (isOp(expr, 'and') || isOp(expr, 'or')) && !contains(expr.args[1], isCostly)
      ? { ...expr, plain: true }
      : expr,
  ),
});

export function straighten(given: Routine): Routine {
  let routine = withOneExit(given);
  for (let size = Infinity; sizeOfCode(routine.body) < size;) {
    size = sizeOfCode(routine.body);
    const body = rewriteStatements(
      routine.body,
      (stmt) => (stmt.kind === 'if' && asChoice(stmt)) || stmt,
    );
    routine = nameValuesOnce(tidy(toSsa({ ...routine, body })));
  }
  return withoutSkipping(dropSingleNames(routine));
}
