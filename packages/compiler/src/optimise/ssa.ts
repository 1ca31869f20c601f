// Gives each value a name of its own. Afterwards a variable is assigned only where its value goes on to a
// merge: the end of a branch, a jump, or the next round of a loop. Such a variable is SSA's phi.
//
//   var x = a                  let x = a
//   x = mul(x, x)              var x#2 = mul(x, x)
//   if c {              =>     if c {
//     x = add(x, 1)              let x#3 = add(x#2, 1)
//     x = mul(x, 3)              x#2 = mul(x#3, 3)
//   }                          }
import { assign, declare, read } from '../ir/build';
import type { Expr, Routine, Stmt, Variable } from '../ir/nodes';
import { assignedIn, escapes, mapBodies, mapExpressions, rewrite } from '../ir/walk';

/** The assignments of a list that a later one overwrites before control can leave or branch on to another. */
function overwrittenIn(body: Stmt[]): Set<Stmt> {
  const overwritten = new Set<Stmt>();
  const later = new Set<Variable>();
  for (const stmt of body.toReversed()) {
    if (stmt.kind === 'assign') {
      if (later.has(stmt.variable)) overwritten.add(stmt);
      later.add(stmt.variable);
    } else if (later.size > 0) {
      if (escapes([stmt]).size > 0) later.clear();
      for (const merged of assignedIn([stmt])) later.delete(merged);
    }
  }
  return overwritten;
}

function inBody(body: Stmt[], outer: Scope): Stmt[] {
  const scope: Scope = { assigned: new Map(), read: new Map(), outer };
  const own = new Set<Variable>();
  const overwritten = overwrittenIn(body);
  const assigned = (source: Variable): Variable => lookUp(scope, 'assigned', source);
  const rename = (expr: Expr): Expr => {
    const current = expr.kind === 'read' && lookUp(scope, 'read', expr.variable);
    return current && current !== expr.variable ? read(current, expr.at) : expr;
  };
  return body.map((given): Stmt => {
    const stmt = mapExpressions(given, (expr) => rewrite(expr, rename));
    if (stmt.kind === 'declare') own.add(stmt.variable);
    if (stmt.kind === 'agree') return { ...stmt, variable: assigned(stmt.variable) };
    if (stmt.kind === 'loop' && stmt.counter)
      return { ...stmt, counter: assigned(stmt.counter), body: inBody(stmt.body, scope) };
    if (stmt.kind !== 'assign') return mapBodies(stmt, (inner) => inBody(inner, scope));

    const { variable: source, value, at } = stmt;
    if (!own.has(source) && !overwritten.has(given)) {
      scope.read.set(source, assigned(source));
      return assign(assigned(source), value, at);
    }
    const fresh = { ...source };
    scope.read.set(source, fresh);
    if (own.has(source)) scope.assigned.set(source, fresh);
    return declare(fresh, value, at);
  });
}

/** What each variable is called at a place, where that is not its own name. */
interface Scope {
  assigned: Map<Variable, Variable>;
  read: Map<Variable, Variable>;
  outer?: Scope;
}

const lookUp = (scope: Scope | undefined, use: 'assigned' | 'read', source: Variable): Variable =>
  scope ? (scope[use].get(source) ?? lookUp(scope.outer, use, source)) : source;

export const toSsa = <Renamed extends Routine>(routine: Renamed): Renamed => ({
  ...routine,
  body: inBody(routine.body, { assigned: new Map(), read: new Map() }),
});
