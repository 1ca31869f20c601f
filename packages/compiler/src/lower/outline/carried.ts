// Finds the elements that a thread's loop can keep in a variable from one round to the next. A GPU would wait for
// memory in every round, since its compiler cannot tell these indexes apart.
//
//   for (j = 1; j < n; j++)                  let held = p[0]
//     p[j] = f(p[j - 1])             =>      for (j = 1; j < n; j++) p[j] = held = f(held)
//
//   for (k = i + 1; k < n; k++)              let held = b[i]
//     b[i] += a[k] * b[k]            =>      for (k = i + 1; k < n; k++) held += a[k] * b[k]
//                                            b[i] = held
//
// A sum whose loop uses no other element of the array is left to the kernels' optimiser.
import type { Access, Nest } from '../../analysis/dependence/nest';
import { Poly } from '../../analysis/ranges/polynomial';
import { isAny, isDownward } from '../../ir/formulas';
import type { ArrayVariable, For, Load, Store } from '../../ir/nodes';
import { partsOf } from '../../ir/uses';

export interface Carried {
  /** The loop's only store into the array. */
  store: Store;
  /** What reads the value that it stored last. */
  loads: Load[];
  /** The element that those read in the first round. */
  first: Poly;
  /** It is the same element in every round, so one store after the loop will do. */
  staysPut: boolean;
  /** What must not be negative. */
  needs: Poly[];
}

/** Such as `n - 1` for a stride `n`. A guard on anything more could fail for a loop that runs well without. */
function isModest(need: Poly): boolean {
  const [term, ...more] = need.minus(need.offset).terms.values();
  return term ? more.length === 0 && term.coefficient > 0 && need.offset >= -1 : need.offset >= 0;
}

/** What keeps an access wholly above or below an element. */
function needsToAvoid(nest: Nest, element: Poly, { index, loops }: Access): Poly[] | undefined {
  if (!index) return undefined;
  const { low, high, needs } = nest.hullOf(index.minus(element), loops);
  return [low, high.times(-1)]
    .map((gap) => [gap.minus(1), ...needs])
    .find((all) => all.every(isModest));
}

export function carriedBy(nest: Nest, loop: For, array: ArrayVariable): Carried | undefined {
  const range = nest.ranges.get(loop.counter);
  const uses = nest.accesses.filter(
    ({ node, loops }) => node.array === array && loops.includes(loop),
  );
  const [write, ...more] = uses.filter(({ node }) => node.kind === 'store');
  const isInEachRound = ({ sure, loops }: Access): boolean => sure && loops.at(-1) === loop;
  if (!range || !write?.index || more.length > 0 || !isInEachRound(write)) return undefined;

  const [start, back] = isDownward(loop)
    ? [range.high, range.step]
    : [range.low, range.step.times(-1)];
  const previous = write.index.substitute(range.unknown, Poly.of(range.unknown).plus(back));
  const staysPut = previous.key === write.index.key;
  const reads = uses.filter((use) => use !== write && use.index?.key === previous.key);
  const isBeforeWrite = (use: Access): boolean => uses.indexOf(use) < uses.indexOf(write);
  if (!reads.some(isInEachRound) || !(staysPut || reads.every(isBeforeWrite))) return undefined;

  // An element that is in a variable is not tested.
  const isTested = ({ node }: Access): boolean =>
    partsOf(node.index).some((part) => isAny(part, 'cellOf') && nest.cells.isOnDevice(part));
  if ([write, ...reads].some(isTested)) return undefined;

  const others = staysPut ? uses.filter((use) => use !== write && !reads.includes(use)) : [];
  const needs = others.map((use) => needsToAvoid(nest, previous, use));
  if (staysPut && (others.length === 0 || needs.includes(undefined))) return undefined;
  return {
    store: write.node as Store,
    loads: reads.map(({ node }) => node as Load),
    first: previous.substitute(range.unknown, start),
    staysPut,
    needs: needs.flat() as Poly[],
  };
}
