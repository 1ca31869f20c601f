// Whether a loop counts: its counter, its step and its bound.
import { isRead, not } from '../ir/build';
import { isAny } from '../ir/formulas';
import type { Assign, Expr, For, Loop, Stmt } from '../ir/nodes';
import { MIRRORED, type Comparison } from '../ir/ops';
import { changedIn, mentions } from '../ir/uses';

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
export const COUNT_FIX =
  'Count whole rounds with `for (let i = 0; i < n; i++)`, and work out the rest from `i`.';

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

/** How a loop counts that starts with its test, and ends in assignments of which one moves the counter. */
export function countingIn(loop: Loop): Counting | undefined {
  const [first, ...round] = loop.body;
  const condition = conditionIn(first, loop);
  if (!condition) return undefined;
  const last = round.findLastIndex(
    (stmt) => stmt.kind !== 'assign' || mentions(condition, new Set([stmt.variable])),
  );
  const counting = countingOf(condition, round.slice(0, last), round.slice(last));
  return typeof counting === 'object' ? counting : undefined;
}
