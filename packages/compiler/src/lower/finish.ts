// The checks that need the whole flow of control, once a body has been specialised.
import { checkAssigned } from '../analysis/assigned';
import type { Body } from '../analysis/flow';
import { checkSharing } from '../analysis/sharing';
import type { Stmt } from '../ir/nodes';
import { mergeViews } from './bit-casts';
import type { Lowering } from './context';
import { stackRecursion } from './stack';

/** Gives recursion its stack, and removes the notes on objects. It may revise a decision. */
export function finishBody(cx: Lowering, given: Body): Stmt[] {
  const assigned = checkAssigned(given, cx.reporter);
  const { body, dangling } = checkSharing(
    { ...given, body: stackRecursion(mergeViews(assigned)) },
    cx.reporter,
  );
  for (const key of dangling) cx.decisions.set('snapshot', key);
  return body;
}
