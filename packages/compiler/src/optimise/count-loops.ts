// Finds the loops that count, and makes each a `for`.
//
//   let i = 0
//   each: loop {                         for serial (i = 0; i < n; i += 1) {
//     if ge(i, n) { leave each }   =>      ...
//     ...                                }
//     i = add(i, 1)
//   }
//
// The pass leaves a loop whose counter is used afterwards, or whose bound is read from memory.
// loops/count.ts finds its loops here too, and takes those as well.
import { countingIn } from '../analysis/counting';
import { op, read } from '../ir/build';
import type { Declare, Expr, For, Loop, Op, Routine, Stmt, Variable } from '../ir/nodes';
import { renamed } from '../ir/uses';
import { contains, mapBodies, mayFault, mentionedIn, type Slot } from '../ir/walk';

const usesMemory = (expr: Expr): boolean =>
  contains(expr, (part) => part.kind === 'load' || part.kind === 'call' || mayFault(part));

const declares = (stmt: Stmt, counter: Variable): stmt is Declare =>
  stmt.kind === 'declare' && stmt.variable === counter;

/** Its counter starts with the value that the loop's variable has. */
function counted(loop: Loop): For | undefined {
  const counting = countingIn(loop);
  if (!counting) return undefined;
  const { update, test, to, step, subtracts } = counting;
  const { variable: counter } = update;
  if (counter.type !== 'i32' || test === 'ne' || usesMemory(to) || usesMemory(step))
    return undefined;
  if (subtracts && step.kind !== 'const') return undefined;
  const { label, unroll, at } = loop;
  const schedule = loop.counted?.schedule ?? 'serial';
  return {
    kind: 'for',
    label,
    counter,
    from: read(counter),
    test,
    to,
    step: subtracts ? op('neg', [step]) : step,
    plain: (update.value as Op).plain,
    schedule,
    unroll,
    body: loop.body.slice(1).filter((stmt) => stmt !== update),
    at,
  };
}

function withOwnCounter(loop: For): For {
  const counter = { ...loop.counter };
  return { ...loop, counter, body: renamed(loop.body, loop.counter, counter) };
}

function inBody(body: Stmt[]): Stmt[] {
  const before = body.map((stmt) => mapBodies(stmt, inBody));
  if (!before.some(({ kind }) => kind === 'loop')) return before;
  const later = new Set<Slot>();
  const reversed: Stmt[] = [];
  while (before.length > 0) {
    let stmt = before.pop()!;
    const found = stmt.kind === 'loop' ? counted(stmt) : undefined;
    const start = found && before.findLast((one) => declares(one, found.counter));
    if (start && !later.has(found.counter)) {
      const isAdjacent = start === before.at(-1) && !!start.value;
      if (isAdjacent) before.pop();
      stmt = isAdjacent ? { ...found, from: start.value! } : withOwnCounter(found);
    }
    reversed.push(stmt);
    for (const slot of mentionedIn([stmt])) later.add(slot);
  }
  return reversed.reverse();
}

export const countLoops = <Counted extends Routine>(routine: Counted): Counted => ({
  ...routine,
  body: inBody(routine.body),
});
