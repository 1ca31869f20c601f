// Reasons against a loop that the steps towards its kernels do not meet by themselves.
import { Nest, type Access } from '../analysis/dependence/nest';
import { conflictsIn, type SourceText } from '../analysis/dependence/parallel';
import { Refusal, refuseAll } from '../diagnostics/refusal';
import { columnIn, member } from '../ir/host';
import { isCells } from '../ir/host-rows';
import { storedIn } from '../ir/uses';
import { remains } from '../lower/region/remains';
import { countRegionLoops } from '../optimise/loops/count';
import { simplifyLoops } from '../optimise/loops/simplify';
import type { ParallelNest } from '../schedule/loops/index';

/** A constant index may only stand in for one that had an error. */
const trueConflicts = (nest: Nest, text: SourceText): Refusal[] =>
  conflictsIn(nest, text).filter(
    ({ at }) => !nest.accesses.some(({ node }) => node.at === at && nest.isInvariant(node.index)),
  );

/** All the reasons, with the dependences in what is left of a loop that holds code which no device runs. */
export function withDependences(refusal: Refusal, text: SourceText): Refusal[] {
  const found = [refusal, ...refusal.others];
  try {
    const [body, markers] = remains.get(refusal)?.() ?? [[], new Map()];
    const loops = simplifyLoops(countRegionLoops(body, markers), new Set());
    const own = loops.filter((stmt) => stmt.kind === 'for');
    // A serial loop around a marked one is as it should be.
    const wanted = own.filter(({ marker }) => marker || markers.size === 0);
    return [...found, ...wanted.flatMap((loop) => trueConflicts(new Nest(loop, []), text))];
  } catch {
    // Code with statements left out need not be fit for the analysis.
    return found;
  }
}

function isPastAnEnd(nest: Nest, { node, index, subscripts, loops, sure }: Access): boolean {
  if (!sure || node.kind !== 'load') return false;
  const isBefore = (subscripts ?? [index]).some(
    (one) => one && nest.hullOf(one, loops).low.constant! < 0,
  );
  const { source } = node.array;
  const whole = columnIn(source!)?.array ?? source!;
  const length = !subscripts && !isCells(node.array) && nest.polyOf(member(whole, 'length'), false);
  const mayGrow = storedIn([nest.root]).includes(node.array);
  const isAfter =
    !!length && !!index && nest.hullOf(index, loops).high.minus(length).constant! >= 0;
  return isBefore || (isAfter && !mayGrow);
}

/** Refuses a read that needs a guard which no array can meet. */
export function checkEnds(kernels: ParallelNest[], text: SourceText): void {
  refuseAll(
    kernels.flatMap(({ nest }) =>
      nest.accesses
        .filter((access) => isPastAnEnd(nest, access))
        .map(
          ({ node: { at } }) =>
            new Refusal(
              [
                `\`${text(at!)}\` is outside its array in the first or the last iteration, and no device has \`undefined\``,
                'Leave that iteration out, or give the element a fallback, as in `a[i - 1] ?? 0`.',
              ],
              at!,
            ),
        ),
    ),
  );
}
