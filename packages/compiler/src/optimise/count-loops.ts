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
import { conditionIn, countingOf } from '../analysis/counting';
import { op } from '../ir/build';
import type { Expr, For, Loop, Op, Routine, Stmt } from '../ir/nodes';
import { contains, mapBodies, mayFault, mentionedIn, type Slot } from '../ir/walk';

const usesMemory = (expr: Expr): boolean =>
  contains(expr, (part) => part.kind === 'load' || part.kind === 'call' || mayFault(part));

function counted(start: Stmt | undefined, loop: Loop): For | undefined {
  if (start?.kind !== 'declare' || !start.value || start.variable.type !== 'i32') return undefined;
  const { variable: counter, value: from } = start;
  const [condition, body] = [conditionIn(loop.body[0], loop), loop.body.slice(1, -1)];
  const counting = condition && countingOf(condition, body, loop.body.slice(-1));
  if (typeof counting !== 'object') return undefined;
  const { update, test, to, step, subtracts } = counting;
  if (update.variable !== counter || test === 'ne' || usesMemory(to) || usesMemory(step))
    return undefined;
  if (subtracts && step.kind !== 'const') return undefined;
  const { label, unroll, at } = loop;
  const schedule = loop.counted?.schedule ?? 'serial';
  return {
    kind: 'for',
    label,
    counter,
    from,
    test,
    to,
    step: subtracts ? op('neg', [step]) : step,
    plain: (update.value as Op).plain,
    schedule,
    unroll,
    body,
    at,
  };
}

function inBody(body: Stmt[]): Stmt[] {
  const rewritten = body.map((stmt) => mapBodies(stmt, inBody));
  if (!rewritten.some(({ kind }) => kind === 'loop')) return rewritten;
  const later = new Set<Slot>();
  const reversed: Stmt[] = [];
  for (let i = rewritten.length - 1; i >= 0; i--) {
    const stmt = rewritten[i];
    const found = stmt.kind === 'loop' ? counted(rewritten[i - 1], stmt) : undefined;
    const isTaken = found && !later.has(found.counter);
    reversed.push(isTaken ? found : stmt);
    if (isTaken) i--;
    for (const slot of mentionedIn(reversed.slice(-1))) later.add(slot);
  }
  return reversed.reverse();
}

export const countLoops = <Counted extends Routine>(routine: Counted): Counted => ({
  ...routine,
  body: inBody(routine.body),
});
