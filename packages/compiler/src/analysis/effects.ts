// What a call of each function can see and do, with the functions that it calls.
import { isOp } from '../ir/build';
import { functionsIn, sizeOfCode } from '../ir/functions';
import { isEffect, type ArrayVariable, type Expr, type Label, type Routine } from '../ir/nodes';
import { mayFault, visitExpressions, visitStatements, type Slot } from '../ir/walk';

export interface Effects {
  /** The arrays that it uses, its own too. A field of a record counts as its buffer. */
  arrays: Set<ArrayVariable>;
  writes: Set<ArrayVariable>;
  /** Whatever its results depend on besides its arguments: one expression for each. */
  inputs: Map<unknown, Expr>;
  /** It can reject the launch, or asks whether the thread has. */
  faults: boolean;
  /** Whether a call matters even if nothing uses its results. */
  observable: boolean;
  /** Its nodes, were every call in it inlined. */
  size: number;
}

/** What tells one input from another. Undefined for an expression that is none. */
function inputKey(expr: Expr, params: ReadonlySet<Slot>): unknown {
  if (expr.kind === 'builtin') return expr.name + expr.axis;
  if (expr.kind === 'load') return expr.array;
  if (expr.kind === 'call') return expr.routine.sources;
  if (expr.kind === 'read') return params.has(expr.variable) ? expr.variable : undefined;
  return isOp(expr, 'faulted') ? expr.op : undefined;
}

export function effectsOf({ body, params }: Routine): Map<Label, Effects> {
  const all = new Map<Label, Effects>();
  const outer = new Set(params);
  for (const { label, body: own } of functionsIn(body)) {
    const effects: Effects = {
      arrays: new Set(),
      writes: new Set(),
      inputs: new Map(),
      faults: false,
      observable: false,
      size: sizeOfCode(own),
    };
    visitExpressions(own, (expr) => {
      const key = inputKey(expr, outer);
      if (key) effects.inputs.set(key, expr);
      if (expr.kind === 'load' && !expr.array.values)
        effects.arrays.add(expr.array.owner ?? expr.array);
      effects.faults ||= mayFault(expr) || key === 'faulted';
    });
    visitStatements(own, (stmt) => {
      if (stmt.kind === 'invoke') return absorb(effects, all.get(stmt.callee)!);
      effects.observable ||= isEffect(stmt);
      if (!('array' in stmt)) return;
      const array = stmt.array.owner ?? stmt.array;
      effects.arrays.add(array);
      if (array.space !== 'buffer') return;
      effects.writes.add(array).add(stmt.array);
      effects.observable = true;
    });
    all.set(label, effects);
  }
  return all;
}

function absorb(effects: Effects, callee: Effects): void {
  for (const array of callee.arrays) effects.arrays.add(array);
  for (const array of callee.writes) effects.writes.add(array);
  for (const [key, input] of callee.inputs) effects.inputs.set(key, input);
  effects.faults ||= callee.faults;
  effects.observable ||= callee.observable;
  effects.size += callee.size;
}
