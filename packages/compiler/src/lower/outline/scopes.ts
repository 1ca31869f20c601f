// Where to declare a loop's variables, which come without declarations. One that each round of an inner loop sets anew
// belongs to that round. Declared further out, it would seem to tie the rounds together, and rule out their schedules.
import { readFirstIn } from '../../analysis/liveness';
import type { For, Stmt, Variable } from '../../ir/nodes';
import { usesOf } from '../../ir/uses';
import { bodiesOf, type Slot } from '../../ir/walk';
import { getOrInsert } from '../../maps';

/** The variables that a body assigns and `owns`, by the body that declares them: itself, or that of a `for` in it. */
export function scopesIn(
  body: Stmt[],
  owns: (variable: Variable) => boolean,
  results: Variable[],
): Map<Stmt[], Variable[]> {
  const assigned = new Set<Variable>();
  /** The loops around all of a variable's uses, outermost first. */
  const common = new Map<Slot, For[]>(results.map((result) => [result, []]));
  const visit = (list: Stmt[], around: For[]): void => {
    for (const stmt of list) {
      const set = stmt.kind === 'assign' ? [stmt.variable] : [];
      for (const variable of set) assigned.add(variable);
      for (const slot of [...set, ...usesOf(stmt)])
        common.set(slot, common.get(slot)?.filter((loop) => around.includes(loop)) ?? around);
      visit(bodiesOf(stmt).flat(), stmt.kind === 'for' ? [...around, stmt] : around);
    }
  };
  visit(body, []);
  const carried = new Map<For, Set<Slot>>();
  const scopes = new Map<Stmt[], Variable[]>([[body, []]]);
  for (const variable of [...assigned].filter(owns)) {
    const home = common
      .get(variable)!
      .findLast((loop) => !getOrInsert(carried, loop, () => readFirstIn(loop.body)).has(variable));
    getOrInsert(scopes, home?.body ?? body, (): Variable[] => []).push(variable);
  }
  return scopes;
}
