// How often a counted loop goes round.
import { constant, convert, op, plain, select } from '../../ir/build';
import type { Expr, For } from '../../ir/nodes';

export const UNCOUNTED =
  'it does not count its rounds beforehand, as `for (let k = a; k < b; k++)` does';

/** The rounds of a loop that rises by a constant. */
export interface Rounds {
  step: number;
  /** Whether there is any. */
  runs: Expr;
  /** A `u32`. */
  count: Expr;
}

export function roundsOf({ from, test, to, step }: For): Rounds | undefined {
  if (step.kind !== 'const' || step.value < 1 || test[0] !== 'l') return undefined;
  const runs = op(test, [from, to]);
  const [one, span] = [constant(1, 'u32'), op('sub', [convert(to, 'u32'), convert(from, 'u32')])];
  const last = test === 'lt' ? op('sub', [span, one]) : span;
  const steps = plain('divTrunc', last, constant(step.value, 'u32'));
  const count = step.value === 1 && test === 'lt' ? span : op('add', [steps, one]);
  return { step: step.value, runs, count: select(runs, count, constant(0, 'u32')) };
}

/** The number of rounds, or Infinity if the build cannot tell. */
export function knownRounds(loop: For): number {
  const count = roundsOf(loop)?.count;
  return count?.kind === 'const' ? count.value : Infinity;
}
