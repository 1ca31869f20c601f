// Finds the loops that count, and makes each a `for`.
//
//   let i = 0
//   each: loop {                         for serial (i = 0; i < n; i += 1) {
//     if ge(i, n) { leave each }   =>      ...
//     ...                                }
//     i = add(i, 1)
//   }
//
// It leaves a loop whose counter is changed elsewhere or used afterwards, or whose bound is read from memory.
import { isOp, isRead, not, op } from '../ir/build';
import type { Expr, For, Loop, Routine, Stmt } from '../ir/nodes';
import { MIRRORED } from '../ir/ops';
import {
  assignedIn,
  contains,
  declaredIn,
  mapBodies,
  mayFault,
  mentionedIn,
  type Slot,
} from '../ir/walk';

function counted(start: Stmt | undefined, loop: Loop): For | undefined {
  const [leave, advance, body] = [loop.body[0], loop.body.at(-1), loop.body.slice(1, -1)];
  if (start?.kind !== 'declare' || !start.value || start.variable.type !== 'i32') return undefined;
  const { variable: counter, value: from } = start;
  const isCounter = (expr: Expr): boolean => isRead(expr, counter);

  if (leave?.kind !== 'if' || leave.otherwise.length > 0 || leave.then.length !== 1)
    return undefined;
  const [exit, stays] = [leave.then[0], not(leave.test)];
  if (exit.kind !== 'jump' || exit.label !== loop.label) return undefined;
  if (stays.kind !== 'op' || !/^[lg][te]$/.test(stays.op) || !stays.args.some(isCounter))
    return undefined;
  const isLeft = isCounter(stays.args[0]);
  const test = (isLeft ? stays.op : MIRRORED[stays.op as For['test']]) as For['test'];
  const to = stays.args[isLeft ? 1 : 0];

  if (advance?.kind !== 'assign' || advance.variable !== counter) return undefined;
  const { value } = advance;
  if (!(isOp(value, 'add') || isOp(value, 'sub')) || !isCounter(value.args[0])) return undefined;
  if (value.op === 'sub' && value.args[1].kind !== 'const') return undefined;
  const step = value.op === 'add' ? value.args[1] : op('neg', [value.args[1]]);

  const changing = new Set<Slot>([...assignedIn(body), ...declaredIn(body)]);
  const varies = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    expr.kind === 'call' ||
    mayFault(expr) ||
    isCounter(expr) ||
    (expr.kind === 'read' && changing.has(expr.variable));
  if (changing.has(counter) || contains(to, varies) || contains(step, varies)) return undefined;
  const { label, unroll, at } = loop;
  const schedule = loop.counted?.schedule ?? 'serial';
  return {
    kind: 'for',
    label,
    counter,
    from,
    test,
    to,
    step,
    plain: value.plain,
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
