// What may differ between threads that are alike but for one index. They can do all the rest once, together.
import type { Expr, Label, Stmt, Variable } from '../../ir/nodes';
import { changedIn } from '../../ir/uses';
import {
  bodiesOf,
  contains,
  escapes,
  expressionsOf,
  isLabelled,
  slotRead,
  type Slot,
} from '../../ir/walk';

export class Varying {
  readonly slots: Set<Slot>;
  /** The loops and blocks that some of the threads may leave before the others. */
  private readonly labels = new Set<Label>();

  /**
   * `written` are the buffers that may change. A jump to `together` takes all the threads with it, and the arrays of
   * `common` are not any one thread's.
   */
  constructor(
    body: Stmt[],
    index: Variable,
    written: Slot[],
    private readonly together?: Label,
    private readonly common: ReadonlySet<Slot> = new Set(),
  ) {
    this.slots = new Set([index, ...written]);
    for (let known = 0; known < this.slots.size + this.labels.size;) {
      known = this.slots.size + this.labels.size;
      this.spread(body);
    }
  }

  has(expr: Expr): boolean {
    return contains(expr, (part) => part.kind === 'call' || this.slots.has(slotRead(part)!));
  }

  /** Whether each thread must run all of a statement for itself. */
  isApart(stmt: Stmt): boolean {
    if (expressionsOf(stmt).some((expr) => this.has(expr))) return true;
    if (stmt.kind === 'declare' || stmt.kind === 'assign') return this.slots.has(stmt.variable);
    if (isLabelled(stmt)) return this.labels.has(stmt.label);
    if (stmt.kind === 'store') return !this.common.has(stmt.array);
    if (stmt.kind === 'allocate') return !stmt.array.values;
    return stmt.kind !== 'if' && stmt.kind !== 'switch' && stmt.kind !== 'jump';
  }

  private spread(body: Stmt[]): void {
    for (const stmt of body) {
      if (!this.isApart(stmt)) {
        for (const inner of bodiesOf(stmt)) this.spread(inner);
        continue;
      }
      for (const slot of changedIn([stmt])) this.slots.add(slot);
      for (const { label } of escapes([stmt])) if (label !== this.together) this.labels.add(label);
    }
  }
}
