// Moves the guard of a method out of each loop that does not change its object, so that the host tests it once
// and the nest stays perfect.
//
//   loop {                                            if lt(o.img.[method at], 0) { fail }
//     this = o.img                                    loop {
//     if lt(this.[method at], 0) { fail }      =>       this = o.img
//   }                                                 }
import { isAny } from '../../ir/formulas';
import { isPath, keyOf, methodIn, replaced } from '../../ir/host';
import type { Const, Expr, Op, Stmt } from '../../ir/nodes';
import { changedIn, isOpaque, mentions } from '../../ir/uses';
import { mapBodies, valuesBySlot, type Slot } from '../../ir/walk';

type Guard = Stmt & { kind: 'if'; test: Op };

/** Its object is a path, and so no element of an array. */
export function isMethodGuard(stmt: Stmt): stmt is Guard & { isGuard: true } {
  const position = stmt.kind === 'if' && isAny(stmt.test, 'lt') && stmt.test.args[0];
  return (
    !!position &&
    isAny(position, 'member') &&
    isPath(position) &&
    !!methodIn((position.args[1] as Const).text!)
  );
}

export function hoistMethodGuards(whole: Stmt[]): Stmt[] {
  const given = valuesBySlot(whole);

  function outOf(loop: Stmt): Stmt[] {
    const changed = changedIn([loop]);
    const withoutAliases = (expr: Expr, seen: Slot[] = []): Expr =>
      replaced(expr, (variable) => {
        const [value, ...others] = given.get(variable) ?? [];
        const isAlias = changed.has(variable) && !variable.outer && others.length === 0;
        return isAlias && value && isPath(value) && !seen.includes(variable)
          ? withoutAliases(value, [...seen, variable])
          : undefined;
      });
    const isFixed = (test: Expr): boolean =>
      !isOpaque(test) && !mentions(withoutAliases(test), changed);
    const guards: Stmt[] = [];
    const rest = (body: Stmt[]): Stmt[] =>
      body.flatMap((stmt) => {
        // The object may well be missing while such a condition is false.
        if (stmt.kind !== 'if' || !isFixed(stmt.test)) return mapBodies(stmt, rest);
        if (!isMethodGuard(stmt)) return stmt;
        guards.push({ ...stmt, test: withoutAliases(stmt.test) });
        return [];
      });
    const bare = mapBodies(loop, rest);
    return [...guards, bare];
  }

  /** A guard between two loops would keep them from fusing. */
  function list(body: Stmt[]): Stmt[] {
    const done: Stmt[] = [];
    for (const stmt of body.map((one) => mapBodies(one, list))) {
      const parts = stmt.kind === 'loop' || stmt.kind === 'block' ? outOf(stmt) : [stmt];
      for (const guard of parts.slice(0, -1) as Guard[]) {
        const start = done.findLastIndex((one) => mentions(guard.test, changedIn([one]))) + 1;
        const isKnown = done
          .slice(start)
          .some((one) => isMethodGuard(one) && keyOf(one.test) === keyOf(guard.test));
        if (!isKnown) done.splice(start, 0, guard);
      }
      done.push(parts.at(-1)!);
    }
    return done;
  }
  return list(whole);
}
