// Which variables may still be read, and the removal of assignments that nothing reads.
import type { For, Label, Stmt, Variable } from '../tree';
import { expressionsOf, hasLoad, variablesOf } from '../walk';

export type Live = ReadonlySet<Variable>;

const union = (...sets: Iterable<Variable>[]): Set<Variable> =>
  new Set(sets.flatMap((set) => [...set]));

class Liveness {
  readonly after = new Map<For, Live>();
  private readonly atEnd = new Map<Label, Live>();

  /** Gives the statements that matter, and what is live before them. */
  list(body: Stmt[], after: Live): [Stmt[], Live] {
    const kept: Stmt[] = [];
    let live = after;
    for (const stmt of body.toReversed()) {
      const [one, before] = this.statement(stmt, live);
      if (one?.kind === 'for') this.after.set(one, live);
      if (one) kept.push(one);
      live = one ? union(before, expressionsOf(one).flatMap(variablesOf)) : before;
    }
    return [kept.reverse(), live];
  }

  private statement(stmt: Stmt, after: Live): [Stmt | undefined, Live] {
    switch (stmt.kind) {
      case 'assign': {
        const before = new Set(after);
        return before.delete(stmt.variable) || hasLoad(stmt.value)
          ? [stmt, before]
          : [undefined, after];
      }
      case 'store':
        return [stmt, after];
      case 'jump':
        return [stmt, this.atEnd.get(stmt.label) ?? new Set()];
      case 'block': {
        this.atEnd.set(stmt.label, after);
        const [body, before] = this.list(stmt.body, after);
        return [{ ...stmt, body }, before];
      }
      case 'if': {
        const [[body, yes], [otherwise, no]] = [
          this.list(stmt.body, after),
          this.list(stmt.otherwise, after),
        ];
        return [{ ...stmt, body, otherwise }, union(yes, no)];
      }
      default:
        for (let head = union(stmt.kind === 'for' ? after : []); ;) {
          const [body, before] = this.list(stmt.body, head);
          const grown = union(head, before);
          if (stmt.kind === 'for') grown.delete(stmt.counter);
          if (grown.size === head.size) return [{ ...stmt, body }, head];
          head = grown;
        }
    }
  }
}

/** Also gives what is live before the statements, and after each of their loops. */
export function prune(
  body: Stmt[],
  after: Live,
): { body: Stmt[]; before: Live; after: Map<For, Live> } {
  const liveness = new Liveness();
  const [kept, before] = liveness.list(body, after);
  return { body: kept, before, after: liveness.after };
}

/** The variables that these statements may read before they assign them. */
export function readFirstIn(body: Stmt[]): Set<Variable> {
  const found = new Set<Variable>();
  const atEnd = new Map<Label, Set<Variable>[]>();
  const common = (sets: (Set<Variable> | undefined)[]): Set<Variable> | undefined => {
    const [first, ...rest] = sets.filter((set) => !!set);
    return (
      first && new Set([...first].filter((variable) => rest.every((set) => set.has(variable))))
    );
  };
  /** Undefined if the end cannot be reached. */
  function visit(list: Stmt[], given: Set<Variable>): Set<Variable> | undefined {
    let sure: Set<Variable> | undefined = new Set(given);
    for (const stmt of list) {
      if (!sure) break;
      for (const variable of expressionsOf(stmt).flatMap(variablesOf))
        if (!sure.has(variable)) found.add(variable);
      if (stmt.kind === 'assign') sure.add(stmt.variable);
      else if (stmt.kind === 'if')
        sure = common([visit(stmt.body, sure), visit(stmt.otherwise, sure)]);
      else if (stmt.kind === 'for') visit(stmt.body, new Set(sure).add(stmt.counter));
      else if (stmt.kind === 'block') {
        atEnd.set(stmt.label, []);
        sure = common([visit(stmt.body, sure), ...atEnd.get(stmt.label)!]);
      } else if (stmt.kind !== 'store') {
        if (stmt.kind === 'jump') atEnd.get(stmt.label)?.push(sure);
        else visit(stmt.body, sure);
        sure = undefined;
      }
    }
    return sure;
  }
  visit(body, new Set());
  return found;
}
