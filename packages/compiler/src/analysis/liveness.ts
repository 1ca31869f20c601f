// Which variables may still be read, and the removal of assignments that nothing reads. It serves
// runs of loops, which have no declarations, and in which only a block's label is jumped to.
import { isAny } from '../ir/formulas';
import type { Expr, For, Jump, Label, Stmt } from '../ir/nodes';
import { usesOf } from '../ir/uses';
import { contains, type Slot } from '../ir/walk';
import { isBigint } from './bigints';

export type Live = ReadonlySet<Slot>;

/** What is live after each loop, and where each jump goes. */
export type LiveAt = Map<For | Jump, Live>;

const union = (...sets: Iterable<Slot>[]): Set<Slot> => new Set(sets.flatMap((set) => [...set]));

/** The original loops may have to run for it, even if its value is unused. */
const mayFail = (expr: Expr): boolean =>
  expr.kind === 'load' ||
  expr.kind === 'call' ||
  (isAny(expr, 'div', 'rem', 'bigOf') && isBigint(expr));

class Liveness {
  readonly after: LiveAt = new Map();
  private readonly atEnd = new Map<Label, Live>();

  /** Gives the statements that matter, and what is live before them. */
  list(body: Stmt[], after: Live): [Stmt[], Live] {
    const kept: Stmt[] = [];
    let live = after;
    for (const stmt of body.toReversed()) {
      const [one, before] = this.statement(stmt, live);
      if (one?.kind === 'for') this.after.set(one, live);
      if (one?.kind === 'jump') this.after.set(one, before);
      if (one) kept.push(one);
      live = one ? union(before, usesOf(one)) : before;
    }
    return [kept.reverse(), live];
  }

  private statement(stmt: Stmt, after: Live): [Stmt | undefined, Live] {
    switch (stmt.kind) {
      case 'assign': {
        const before = new Set(after);
        return before.delete(stmt.variable) || contains(stmt.value, mayFail)
          ? [stmt, before]
          : [undefined, after];
      }
      case 'allocate':
        return [stmt, new Set([...after].filter((slot) => slot !== stmt.array))];
      case 'fail':
        return [stmt, new Set()];
      case 'jump':
        return [stmt, this.atEnd.get(stmt.label) ?? new Set()];
      case 'block': {
        this.atEnd.set(stmt.label, after);
        const [body, before] = this.list(stmt.body, after);
        return [{ ...stmt, body }, before];
      }
      case 'if': {
        const [[then, yes], [otherwise, no]] = [
          this.list(stmt.then, after),
          this.list(stmt.otherwise, after),
        ];
        return [{ ...stmt, then, otherwise }, union(yes, no)];
      }
      case 'for':
      case 'loop':
        for (let head = union(stmt.kind === 'for' ? after : []); ;) {
          const [body, before] = this.list(stmt.body, head);
          const grown = union(head, before);
          if (stmt.kind === 'for') grown.delete(stmt.counter);
          if (grown.size === head.size) return [{ ...stmt, body }, head];
          head = grown;
        }
      default:
        return [stmt, after];
    }
  }
}

/** Also gives what is live before the statements, and after each of their loops. */
export function prune(body: Stmt[], after: Live): { body: Stmt[]; before: Live; after: LiveAt } {
  const liveness = new Liveness();
  const [kept, before] = liveness.list(body, after);
  return { body: kept, before, after: liveness.after };
}

/** The variables that these statements may read before they assign them. */
export function readFirstIn(body: Stmt[]): Set<Slot> {
  const found = new Set<Slot>();
  const atEnd = new Map<Label, Set<Slot>[]>();
  const common = (sets: (Set<Slot> | undefined)[]): Set<Slot> | undefined => {
    const [first, ...rest] = sets.filter((set) => !!set);
    return (
      first && new Set([...first].filter((variable) => rest.every((set) => set.has(variable))))
    );
  };
  /** Undefined if the end cannot be reached. */
  function visit(list: Stmt[], given: Set<Slot>): Set<Slot> | undefined {
    let sure: Set<Slot> | undefined = new Set(given);
    for (const stmt of list) {
      if (!sure) break;
      for (const variable of usesOf(stmt)) if (!sure.has(variable)) found.add(variable);
      if (stmt.kind === 'assign') sure.add(stmt.variable);
      else if (stmt.kind === 'allocate') sure.add(stmt.array);
      else if (stmt.kind === 'if')
        sure = common([visit(stmt.then, sure), visit(stmt.otherwise, sure)]);
      else if (stmt.kind === 'for') visit(stmt.body, new Set(sure).add(stmt.counter));
      else if (stmt.kind === 'block') {
        atEnd.set(stmt.label, []);
        sure = common([visit(stmt.body, sure), ...atEnd.get(stmt.label)!]);
      } else if (stmt.kind !== 'store') {
        if (stmt.kind === 'jump') atEnd.get(stmt.label)?.push(sure);
        else if (stmt.kind === 'loop') visit(stmt.body, sure);
        sure = undefined;
      }
    }
    return sure;
  }
  visit(body, new Set());
  return found;
}
