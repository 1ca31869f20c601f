// Gives each call of `push` a slot of its own, in the order of the calls. The host pushes what the slots hold at the
// end, and passes over those that stayed empty.
//
//   for serial (i = 0; i < n; i += 1) {          slots = slotsFor(out, 2 * n)
//     out.push(i)                         =>     for serial (i = 0; i < n; i += 1) {
//     if c { out.push(a[i]) }                      slots[2 * i] = i;  if c { slots[2 * i + 1] = a[i] }
//   }                                            }
import { rowStepsIn } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { assign, fail, isRead, read, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { arithmetic, isAny, literal, numberIn, raw, tripCount } from '../../ir/formulas';
import { BUILT, EACH, hostArray, member, PLACED, PUSHED, stepOf } from '../../ir/host';
import { subscriptsOf } from '../../ir/host-rows';
import { elementIndexes, newSlots, pushes } from '../../ir/host-slots';
import type { ArrayVariable, Expr, Load, Op, Stmt, Store } from '../../ir/nodes';
import { changedIn, mentions, partsIn, partsOf, statementsIn, storedIn } from '../../ir/uses';
import { isLoop, mapBodies, rewriteStatements } from '../../ir/walk';
import { printExpression } from '../../output/expressions';
import { byOnes } from './simplify';

const isPushed = ({ source }: ArrayVariable): boolean => [PUSHED, BUILT].includes(stepOf(source!)!);

export const pushedIn = (body: Stmt[]): ArrayVariable[] => [
  ...new Set(storedIn(body).filter(isPushed)),
];

const ownerOf = ({ source }: ArrayVariable): Expr => (source as Op).args[0];

/** The stores to `pushed` go to slots, which `make` has the host make. */
export function withSlots(
  root: Stmt,
  pushed: ArrayVariable,
  name: string,
  make: (count: Expr) => Expr,
): Stmt[] {
  const changing = changedIn([root]);
  const [variable, slots] = newSlots(name, 'list');

  /** Gives the statements, and the slots that they take from `start` on. */
  function place(body: Stmt[], start: Expr): [Stmt[], Expr] {
    let count = literal(0);
    const taking = (list: Stmt[]): Stmt[] => {
      const [placed, taken] = place(list, arithmetic('add', start, count));
      count = arithmetic('add', count, taken);
      return placed;
    };
    const placed = body.map((stmt): Stmt => {
      if (!storedIn([stmt]).includes(pushed)) return stmt;
      const index = arithmetic('add', start, count);
      if (stmt.kind === 'store') {
        count = arithmetic('add', count, literal(1));
        return { ...stmt, array: slots, index };
      }
      if (!isLoop(stmt)) return mapBodies(stmt, taking);
      if (
        stmt.kind === 'loop' ||
        mentions(tripCount(stmt), changing) ||
        mentions(pushed.source!, changing)
      )
        throw new Refusal(
          [
            `the most that it pushes to \`${name}\` is not known beforehand`,
            'Push to one array, from loops whose bounds do not change, and test for the rest with an `if`.',
          ],
          stmt.at!,
        );
      const loop = numberIn(stmt.from) === 0 && numberIn(stmt.step) === 1 ? stmt : byOnes(stmt);
      const [, each] = place(loop.body, literal(0));
      count = arithmetic('add', count, arithmetic('mul', each, tripCount(stmt)));
      const first = arithmetic('add', index, arithmetic('mul', read(loop.counter), each));
      return { ...loop, body: place(loop.body, first)[0] };
    });
    return [placed, count];
  }

  const [placed, count] = place([root], literal(0));
  return [assign(variable, make(count), root.at), ...placed];
}

const isLengthOf = (pushed: ArrayVariable, part: Expr): boolean =>
  sameExpression(part, member(ownerOf(pushed), 'length'));

const isEachOf = (pushed: ArrayVariable, part: Expr): boolean =>
  sameExpression(part, member(ownerOf(pushed), EACH));

/** Whether the loops read the length or the records of an array in which they store objects by index. It must then not grow. */
const keepsLength = (body: Stmt[], pushed: ArrayVariable): boolean =>
  stepOf(pushed.source!) === BUILT &&
  partsIn(body).some((part) => isLengthOf(pushed, part) || isEachOf(pushed, part)) &&
  !statementsIn(body).some(
    (one) => one.kind === 'store' && one.array === pushed && pushes.has(one.at!),
  );

function withPushSlots(root: Stmt, pushed: ArrayVariable, isFixed: boolean): Stmt[] {
  const owner = ownerOf(pushed);
  const [tested] = rewriteStatements([root], (stmt) => {
    if (!isFixed || stmt.kind !== 'store' || stmt.array !== pushed || !elementIndexes.has(stmt.at!))
      return stmt;
    const grows = raw('ge', stmt.value, member(owner, 'length'));
    return [when(grows, [fail(stmt.at!, [], 'throw')], [], stmt.at), stmt];
  });
  const target =
    stepOf(pushed.source!) === PUSHED ? owner : member(owner, isFixed ? PLACED : BUILT);
  return withSlots(tested, pushed, printExpression(owner), (count) =>
    raw('slotsFor', target, count),
  );
}

/** Whether each iteration of one loop uses and replaces only the record at its counter, as in `ps[i] = f(ps[i])`. */
function replacesOwn(body: Stmt[], pushed: ArrayVariable, loops: Stmt[]): boolean {
  const loop = loops.find((one) => pushedIn([one]).includes(pushed));
  if (loop?.kind !== 'for' || !keepsLength(body, pushed)) return false;
  const isCounter = (index: Expr): boolean =>
    isAny(index, 'asInteger') ? isCounter(index.args[0]) : isRead(index, loop.counter);
  const accessesIn = (list: Stmt[]): (Load | Store)[] =>
    [...partsIn(list), ...statementsIn(list)]
      .filter((one) => one.kind === 'load' || one.kind === 'store')
      .filter(
        ({ array: { source } }) => source && partsOf(source).some((part) => isEachOf(pushed, part)),
      );
  const accesses = accessesIn([loop]);
  return (
    accesses.length === accessesIn(body).length &&
    accesses.every(({ index }) => isCounter(subscriptsOf(index)[0])) &&
    statementsIn([loop]).every(
      (one) =>
        one.kind !== 'store' ||
        one.array !== pushed ||
        !elementIndexes.has(one.at!) ||
        isCounter(one.value),
    )
  );
}

/** What leads to the rows, or to their lengths, if objects are stored in the rows of a grid. */
function rowsOf(pushed: ArrayVariable): Expr[] {
  const steps = rowStepsIn(stepOf(ownerOf(pushed)) ?? '');
  if (!steps) return [];
  const [grid] = (ownerOf(pushed) as Op).args;
  return [[EACH, ...steps].reduce(member, grid), member(grid, '0')];
}

/** Until the run has ended, the array stays as it was. */
function checkUnused(body: Stmt[], pushed: ArrayVariable, loops: Stmt[]): void {
  const owner = ownerOf(pushed);
  const isBuilt = stepOf(pushed.source!) === BUILT;
  const mayMeasure = keepsLength(body, pushed);
  const [mayGather, rows] = [replacesOwn(body, pushed, loops), rowsOf(pushed)];
  const isUsed =
    loops.filter((loop) => pushedIn([loop]).includes(pushed)).length > 1 ||
    storedIn(body).includes(hostArray(owner)) ||
    partsIn(body).some((part) =>
      part.kind === 'load'
        ? part.array === hostArray(owner)
        : (!mayGather && isEachOf(pushed, part)) ||
          rows.some((one) => sameExpression(part, one)) ||
          (!mayMeasure && isLengthOf(pushed, part)),
    );
  if (isUsed)
    throw new Refusal(
      [
        `it ${isBuilt ? 'stores objects in' : 'pushes to'} \`${printExpression(owner)}\`, and also uses its elements or its length`,
        `${isBuilt ? 'Fill' : 'Push to'} a new array, and use that after the loop.`,
      ],
      loops[0].at!,
    );
}

export function numberPushes(body: Stmt[]): Stmt[] {
  const outermost: Stmt[] = [];
  const placed = (list: Stmt[]): Stmt[] =>
    list.flatMap((stmt) => {
      if (!isLoop(stmt)) return mapBodies(stmt, placed);
      outermost.push(stmt);
      return pushedIn([stmt]).reduce(
        (done, pushed) => [
          ...done.slice(0, -1),
          ...withPushSlots(done.at(-1)!, pushed, keepsLength(body, pushed)),
        ],
        [stmt] as Stmt[],
      );
    });
  const numbered = placed(body);
  for (const pushed of pushedIn(body)) checkUnused(body, pushed, outermost);
  if (pushedIn(numbered).length > 0)
    throw new Refusal(['it pushes in its header', 'Push before the loop.'], body[0].at!);
  return numbered;
}
