// Ends what new-objects.ts began for arrays. Once codes.ts has decided which values are codes, the forms say so, and all
// that goes into one array becomes one series of pushes.
import { literal } from '../../ir/formulas';
import { BUILT, CODE, hostArray, isHandedBack, member, PUSHED, stepOf } from '../../ir/host';
import type { ArrayVariable, Expr, Op, Stmt, Store } from '../../ir/nodes';
import { storedIn } from '../../ir/uses';
import { rewriteStatements } from '../../ir/walk';
import type { NewObjects } from './new-objects';

const ownerOf = (path: Expr): Expr => (path as Op).args[0];

const isCoded = ({ source }: ArrayVariable): boolean =>
  stepOf(source!) === CODE && isHandedBack(hostArray(ownerOf(source!)));

/** Where the values of an array go if they have forms. Undefined unless this stands for such values. */
function streamOf(array: ArrayVariable): ArrayVariable | undefined {
  const path = isCoded(array) ? ownerOf(array.source!) : array.source!;
  if (stepOf(path) === BUILT) return array;
  if (stepOf(path) === PUSHED) return hostArray(member(ownerOf(path), BUILT));
  return isHandedBack(hostArray(path)) ? hostArray(ownerOf(path)) : undefined;
}

export function joinStreams(body: Stmt[], objects: NewObjects): Stmt[] {
  const withForms = new Set(
    storedIn(body)
      .filter(({ source }) => stepOf(source!) !== PUSHED)
      .map(streamOf),
  );
  withForms.delete(undefined);
  if (withForms.size === 0) return body;
  return rewriteStatements(body, (stmt) => {
    const stream = stmt.kind === 'store' && stmt.array.source && streamOf(stmt.array);
    if (!stream || !withForms.has(stream) || stream === stmt.array) return stmt;
    const kind = isCoded(stmt.array) ? 'code' : 'number';
    const step = stepOf(kind === 'code' ? ownerOf(stmt.array.source!) : stmt.array.source!)!;
    const own: Store = { ...stmt, array: stream };
    if (step === PUSHED) return [{ ...own, value: literal(objects.add({ kind })) }, own];
    objects.forms[Number(/\d+/.exec(step))].form = { kind };
    return own;
  });
}
