// The checks that need the whole flow of control, once a body has been specialised.
import { checkAssigned } from '../analysis/assigned';
import type { Body } from '../analysis/flow';
import { checkSharing } from '../analysis/sharing';
import type { Stmt } from '../ir/nodes';
import { mergeViews } from './bit-casts';
import type { Lowering } from './context';
import { noteOrigins } from './objects/origins';
import { followStoredRows } from './objects/stored-rows';
import { placePools } from './pools';
import { guardScratch } from './scratch';
import { checkTypeQuestions } from './specialise/reflection';
import { stackRecursion } from './stack';

/** Gives recursion its stack and pools their room, and removes the notes on objects. It may revise a decision. */
export function finishBody(cx: Lowering, given: Body): Stmt[] {
  checkTypeQuestions(cx, given.body);
  noteOrigins(given.body, cx.outside.boundary, cx.reporter);
  const followed = followStoredRows(cx, given.body, given.at);
  const assigned = checkAssigned({ ...given, body: guardScratch(cx, followed) }, cx.reporter);
  const { body, dangling, shared } = checkSharing(
    { ...given, body: stackRecursion(mergeViews(assigned)) },
    cx.reporter,
  );
  for (const key of dangling) cx.decisions.set('snapshot', key);
  for (const holder of shared) cx.literals.wantArrays(holder);
  return dangling.size > 0 ? body : placePools(body, cx.made.pools, cx.outside);
}
