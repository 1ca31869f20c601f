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
import { isRead, not, op } from '../ir/build';
import { isAny } from '../ir/formulas';
import type { Assign, Expr, For, Loop, Op, Routine, Stmt } from '../ir/nodes';
import { MIRRORED, type Comparison } from '../ir/ops';
import { changedIn, mentions } from '../ir/uses';
import { contains, mapBodies, mayFault, mentionedIn, type Slot } from '../ir/walk';

/** What an assignment adds to its variable, or subtracts from it. */
export interface Step {
  step: Expr;
  subtracts: boolean;
}

/** A loop that goes on while `counter TEST to`, where only `update` changes any of those or the step. */
export interface Counting extends Step {
  update: Assign;
  test: For['test'] | 'ne';
  to: Expr;
}

export const NO_COUNTER = 'it has no counter that moves by a whole, fixed step';
export const MOVING_BOUND = 'its bound or its step changes as it runs';

export function stepOf({ variable, value }: Assign): Step | undefined {
  if (!isAny(value, 'add', 'sub')) return undefined;
  const isOwn = (expr: Expr): boolean =>
    isRead(isAny(expr, 'toNumber') ? expr.args[0] : expr, variable);
  const [left, right] = value.args;
  const step = isOwn(left) ? right : value.op === 'add' && isOwn(right) ? left : undefined;
  return step && { step, subtracts: value.op === 'sub' };
}

/** The condition on which a loop goes on, if this statement ends it otherwise. */
export function conditionIn(stmt: Stmt | undefined, { label }: Loop): Expr | undefined {
  if (stmt?.kind !== 'if' || stmt.otherwise.length > 0 || stmt.then.length !== 1) return undefined;
  const [exit] = stmt.then;
  return exit.kind === 'jump' && exit.label === label ? not(stmt.test) : undefined;
}

/** How `for (; condition; updates) body` counts, or why it does not. */
export function countingOf(condition: Expr, body: Stmt[], updates: Stmt[]): Counting | string {
  if (!isAny(condition, 'lt', 'le', 'gt', 'ge', 'ne'))
    return 'its test is not a comparison of a counter with a bound';
  const update = updates.find(
    (stmt): stmt is Assign =>
      stmt.kind === 'assign' && condition.args.some((side) => isRead(side, stmt.variable)),
  );
  const moves = update && stepOf(update);
  if (!moves) return NO_COUNTER;
  const counter = update.variable;
  const others = updates.filter((stmt) => stmt !== update);
  const changed = changedIn([...body, ...others]);
  const own = new Set([counter]);
  if (
    changed.has(counter) ||
    others.some((stmt) => stmt.kind !== 'assign' || mentions(stmt.value, own))
  )
    return `its counter \`${counter.name}\` is changed in its body`;
  const isLeft = isRead(condition.args[0], counter);
  const to = condition.args[isLeft ? 1 : 0];
  changed.add(counter);
  if (mentions(to, changed) || mentions(moves.step, changed)) return MOVING_BOUND;
  const test = condition.op as Comparison;
  return { ...moves, update, test: (isLeft ? test : MIRRORED[test]) as Counting['test'], to };
}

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
