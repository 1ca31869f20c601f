// Keeps each thread's variables alive from one loop over the threads to the next: by computing them
// again where that is cheap, and in an array with an element for each thread where it is not.
import {
  assign,
  builtin,
  convert,
  declare,
  int,
  isOp,
  lengthOf,
  load,
  op,
  plain,
  read,
  store,
} from '../ir/build';
import { sameExpression } from '../ir/compare';
import type { ArrayVariable, Expr, Label, Stmt, Type, Variable } from '../ir/nodes';
import { relocate } from '../ir/relocate';
import {
  assignedIn,
  contains,
  declaredIn,
  rewriteStatements,
  mentionedIn,
  visit,
  visitStatements,
  type Slot,
} from '../ir/walk';

export interface Threads {
  /** With `active`, it may skip the threads from that x on. */
  eachThread(body: Stmt[], active?: Expr): Stmt[];
  /** Runs where all of them have reached a barrier. */
  atBarrier?: Stmt;
  /** The thread's number within its block. */
  thread: Expr;
  count: Expr;
  /** The threads' copies of an array's element lie side by side. */
  interleaved?: boolean;
}

export function perThread(name: string, element: Type, length: Expr): ArrayVariable {
  return { kind: 'array', name, space: 'private', element, literal: true, length };
}

/** Gives each thread its own part of one long array. */
function flatten(
  body: Stmt[],
  homes: Map<Slot, ArrayVariable>,
  { thread, count, interleaved }: Threads,
): Stmt[] {
  return relocate(body, homes, (array, index) => ({
    array: homes.get(array)!,
    index: interleaved
      ? plain('add', plain('mul', convert(index, 'i32'), count), thread)
      : plain('add', plain('mul', thread, lengthOf(array)), index),
  }));
}

export function carryAcrossRuns(
  body: Stmt[],
  runLabels: Set<Label>,
  scalars: Set<Variable>,
  threads: Threads,
): { arrays: ArrayVariable[]; body: Stmt[] } {
  const runs: Stmt[][] = [];
  visitStatements(
    body,
    (stmt) => stmt.kind === 'block' && runLabels.has(stmt.label) && runs.push(stmt.body),
  );
  const mutable = assignedIn(body);
  const local = declaredIn(runs.flat());

  const recipes = new Map<Variable, Expr>();
  const unrepeatable = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    (expr.kind === 'op' && expr.type !== 'i32' && expr.type !== 'bool') ||
    (expr.kind === 'read' &&
      (mutable.has(expr.variable) || !(scalars.has(expr.variable) || recipes.has(expr.variable))));
  for (const stmt of runs.flat()) {
    if (stmt.kind !== 'declare' || !stmt.value || mutable.has(stmt.variable)) continue;
    if (!contains(stmt.value, unrepeatable)) recipes.set(stmt.variable, stmt.value);
  }

  const inherited = (run: Stmt[]): Slot[] => {
    const own = declaredIn(run);
    return [...mentionedIn(run)].filter((slot) => local.has(slot) && !own.has(slot));
  };
  const homes = new Map<Slot, ArrayVariable>();
  for (const slot of new Set(runs.flatMap(inherited))) {
    if (slot.kind === 'array') {
      homes.set(slot, { ...slot, length: plain('mul', threads.count, lengthOf(slot)) });
    } else if (!recipes.has(slot)) {
      homes.set(
        slot,
        perThread(`${slot.name}_of`, slot.type === 'bool' ? 'i32' : slot.type, threads.count),
      );
    }
  }

  /** The n of a run that is all inside `if (threadIdx.x < n)` or `if (threadIdx.x === n - 1)`. */
  function activeThreads([stmt, ...rest]: Stmt[]): Expr | undefined {
    if (stmt.kind !== 'if' || rest.length > 0 || stmt.otherwise.length > 0) return undefined;
    let { test } = stmt;
    while (isOp(test, 'and')) test = test.args[0];
    if (!isOp(test, 'lt') && !isOp(test, 'eq')) return undefined;
    const [index, bound] = test.args;
    const changed = assignedIn([stmt]);
    const varies = (expr: Expr): boolean =>
      expr.kind === 'load' ||
      (expr.kind === 'builtin' && /^(thread|global)Idx/.test(expr.name)) ||
      (expr.kind === 'read' && (!scalars.has(expr.variable) || changed.has(expr.variable)));
    const source = (index.kind === 'read' && recipes.get(index.variable)) || index;
    if (!sameExpression(source, builtin('threadIdx', 0)) || contains(bound, varies))
      return undefined;
    return test.op === 'lt' ? bound : bound.kind === 'const' ? int(bound.value + 1) : undefined;
  }

  function expand(label: Label, run: Stmt[]): Stmt[] {
    const before = new Map<Variable, Stmt>();
    const restore = (slot: Slot): void => {
      if (slot.kind === 'array' || before.has(slot) || !local.has(slot)) return;
      const recipe = recipes.get(slot);
      if (recipe) visit(recipe, (expr) => expr.kind === 'read' && restore(expr.variable));
      const kept = recipe ?? load(homes.get(slot)!, threads.thread);
      before.set(slot, declare(slot, kept.type === slot.type ? kept : op('ne', [kept, int(0)])));
    };
    inherited(run).forEach(restore);
    const active = activeThreads(run);
    // The loop's bound then does all that the test did.
    const [only] = run;
    const tested = active && only.kind === 'if' && isOp(only.test, 'lt') ? only.then : run;
    const inner = tested.flatMap((stmt) => {
      if (stmt.kind !== 'declare' || !homes.has(stmt.variable)) return [stmt];
      before.set(stmt.variable, declare(stmt.variable));
      return stmt.value ? [assign(stmt.variable, stmt.value, stmt.at)] : [];
    });
    const after = [...assignedIn(inner)].flatMap((changed) => {
      const home = homes.get(changed);
      return home ? [store(home, threads.thread, convert(read(changed), home.element))] : [];
    });
    return threads.eachThread(
      [
        ...before.values(),
        { kind: 'block', label, body: flatten(inner, homes, threads) },
        ...after,
      ],
      active,
    );
  }

  const expanded = rewriteStatements(body, (stmt) =>
    stmt.kind === 'block' && runLabels.has(stmt.label) ? expand(stmt.label, stmt.body) : stmt,
  );
  return { arrays: [...homes.values()], body: expanded };
}
