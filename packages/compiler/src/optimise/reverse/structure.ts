// A kernel as its reverse needs it: with no jumps, and with every variable declared at the top.
import { assign, int, isOp, isRead, not, op, read, select, variable, when } from '../../ir/build';
import type { Expr, Label, Loop, Stmt, Variable } from '../../ir/nodes';
import {
  assignedIn,
  contains,
  declaredIn,
  escapes,
  jumpsTo,
  mapBodies,
  visitStatements,
  type Slot,
} from '../../ir/walk';

/** A variable that each round moves by the same amount. */
export interface Induction {
  op: 'add' | 'sub';
  step: Expr;
}

export interface Rounds {
  /** Whether there is another. */
  test: Expr;
  /** What no round hands on to the next. */
  local: Set<Slot>;
  inductions: Map<Slot, Induction>;
}

/** A statement at the top of a loop's body runs in every round but the last. */
function inductionsOf({ body }: Loop, local: Set<Slot>): Map<Slot, Induction> {
  const changing = assignedIn(body);
  const varies = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    (expr.kind === 'read' && (changing.has(expr.variable) || local.has(expr.variable)));
  const found = new Map<Slot, Induction>();
  for (const stmt of body) {
    if (stmt.kind !== 'assign' || stmt.variable.type !== 'i32') continue;
    const { variable: counter, value } = stmt;
    if (!isOp(value, 'add') && !isOp(value, 'sub')) continue;
    const [old, step] = value.args;
    const isOnly = !assignedIn(body.filter((other) => other !== stmt)).has(counter);
    if (isOnly && isRead(old, counter) && !contains(step, varies))
      found.set(counter, { op: value.op, step });
  }
  return found;
}

/** The test at the top of a loop that nothing else leaves. Such a loop needs no flag. */
function onlyTestOf({ label, body: [first, ...rest] }: Loop): Expr | undefined {
  if (first?.kind !== 'if' || first.otherwise.length > 0 || escapes(rest).size > 0)
    return undefined;
  const [exit] = first.then;
  return exit?.kind === 'jump' && exit.label === label ? not(first.test) : undefined;
}

export class Structure {
  /** The number of the label that the thread is on its way to, or 0.  */
  readonly leaving = variable('leaving', 'i32');
  readonly body: Stmt[];
  readonly slots: Set<Slot>;
  /** The variables that get a value only where they are declared. */
  readonly constants = new Set<Variable>();
  readonly rounds = new Map<Label, Rounds>();
  private readonly numbers = new Map<Label, number>();

  constructor(body: Stmt[]) {
    const changing = assignedIn(body);
    this.slots = declaredIn(body).add(this.leaving);
    visitStatements(body, (stmt) => {
      if (stmt.kind === 'declare' && !changing.has(stmt.variable))
        this.constants.add(stmt.variable);
      if (stmt.kind !== 'loop') return;
      const local = declaredIn(stmt.body);
      this.rounds.set(stmt.label, {
        test: onlyTestOf(stmt) ?? this.goesOn,
        local,
        inductions: inductionsOf(stmt, local),
      });
    });
    this.body = this.list(body);
  }

  get goesOn(): Expr {
    return op('eq', [read(this.leaving), int(0)]);
  }

  private numberOf(label: Label): Expr {
    if (!this.numbers.has(label)) this.numbers.set(label, this.numbers.size + 1);
    return int(this.numbers.get(label)!);
  }

  private arrival(label: Label): Stmt {
    const now = read(this.leaving);
    return assign(this.leaving, select(op('eq', [now, this.numberOf(label)]), int(0), now));
  }

  private statement(stmt: Stmt): Stmt[] {
    if (stmt.kind === 'loop' && onlyTestOf(stmt))
      return [{ ...stmt, body: this.list(stmt.body.slice(1)) }];
    const inner = mapBodies(stmt, (body) => this.list(body));
    switch (inner.kind) {
      case 'jump':
        return [assign(this.leaving, this.numberOf(inner.label))];
      case 'declare':
        return inner.value ? [assign(inner.variable, inner.value, inner.at)] : [];
      case 'block':
        return jumpsTo([stmt], inner.label)
          ? [...inner.body, this.arrival(inner.label)]
          : inner.body;
      case 'loop':
        return [inner, this.arrival(inner.label)];
      default:
        return [inner];
    }
  }

  private list(body: Stmt[]): Stmt[] {
    const stretches: Stmt[][] = [[]];
    for (const stmt of body) {
      stretches.at(-1)!.push(...this.statement(stmt));
      if (escapes([stmt]).size > 0) stretches.push([]);
    }
    const [first, ...rest] = stretches;
    return [...first, ...rest.filter(({ length }) => length).map((all) => when(this.goesOn, all))];
  }
}
