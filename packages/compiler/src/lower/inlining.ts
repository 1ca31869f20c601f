// Which calls are inlined, and which stay calls. Inlining gives the best code, so a kernel inlines
// all of them while it stays within a budget. Past that, a function is specialised once for each
// signature, unless it is small or needs its caller. Sizes count the dynamic IR's nodes, each time
// that one is specialised.
import type { Const, Stmt } from '../ir/nodes';
import { isCollective, someStatement } from '../ir/walk';

/** `all` has no budget. `none` keeps every call that can be kept, and is for tests. */
export type Inlining = 'all' | 'budget' | 'small' | 'none';

export const keepsCalls = (inlining: Inlining): boolean =>
  inlining === 'small' || inlining === 'none';

const BUDGET = 8_000;
/** A kernel's reverse is several times as long as the kernel. */
const BUDGET_WITH_REVERSE = 2_000;
/** A function of at most this size that calls no other gains nothing from a call. */
const SMALL = 128;
/** How many instances of a function may have constants compiled in. Later ones take them as arguments. */
export const MAX_CONSTANT_INSTANCES = 3;

/** Thrown to give up inlining everything. */
export class OverBudget {}

export function checkBudget(inlining: Inlining, size: number, hasReverse = false): void {
  if (inlining === 'budget' && size > (hasReverse ? BUDGET_WITH_REVERSE : BUDGET))
    throw new OverBudget();
}

/** Only a plain number means the same as an argument, whatever type that is given. */
export const mayBeArgument = ({ type, value, big, text, neutral }: Const): boolean =>
  type === 'any' &&
  big === undefined &&
  text === undefined &&
  !neutral &&
  (Object.is(value, value | 0) || (Number.isFinite(value) && !Number.isInteger(value)));

/** The analyses of barriers, warps and atomics look at one body at a time. */
const needsKernel = (stmt: Stmt): boolean =>
  isCollective(stmt) ||
  stmt.kind === 'atomic' ||
  (stmt.kind === 'allocate' && stmt.array.space === 'shared');

/** Whether that is an error of the build depends on the branches around the call. */
const alwaysLacksMember = (body: Stmt[]): boolean =>
  body.some((stmt) =>
    stmt.kind === 'block'
      ? alwaysLacksMember(stmt.body)
      : stmt.kind === 'fail' && stmt.reason === 'absent',
  );

/** Whether a function that has been specialised on its own should stay one. */
export function staysCall(inlining: Inlining, body: Stmt[], size: number): boolean {
  if (someStatement(body, needsKernel) || alwaysLacksMember(body)) return false;
  return (
    inlining === 'none' || size > SMALL || someStatement(body, ({ kind }) => kind === 'invoke')
  );
}
