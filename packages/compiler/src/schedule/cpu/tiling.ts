// Picks the two dimensions of a kernel's tiles: one runs in the lanes of a vector, and several rows of the other run
// in step. It takes the pair that leaves the loops the least to load. tiles.ts then builds the kernel.
import { usageOf } from '../../analysis/usage';
import { block, jump } from '../../ir/build';
import { sizeOfCode } from '../../ir/functions';
import type { ArrayVariable, Expr, Kernel, Label, Load, Stmt } from '../../ir/nodes';
import { changedIn, statementsIn } from '../../ir/uses';
import { bodiesOf, declaredIn, escapes, isLoop, someStatement, type Slot } from '../../ir/walk';
import { accessesIn, isWrite, type Access } from '../threads/accesses';
import { knownRounds } from '../threads/rounds';
import { regularSpaceOf } from '../threads/loops';
import { exitTest, sizeOfAll, type Dimension } from '../threads/space';
import { mayChange, type MayShareView } from './aliases';
import { atLeast, COSTS, Costs, costToBeat } from './costs';
import { dimensionOf, Panels } from './panels';
import { Varying } from './varying';

/** The most rows that run in step. With two vectors each, their sums take half of x86-64's registers. */
export const ROWS = 4;
/** A thread's code is there once for each of those rows, and once more for a row by itself. */
const MAX_NODES = 400;
/** With fewer rounds, storing down a tile's columns costs more than its rows share. */
const LEAST_ROUNDS = 16;
/** With fewer rounds in all, a launch ends before a second grid has paid for itself. */
const LEAST_WORK = 2 ** 16;
const LEAST_LANES = 4;

export interface Tiling {
  lanes: Dimension;
  rows: Dimension;
  /** How many rows run in step. */
  count: number;
  others: Dimension[];
  /** One thread. Until it has had an effect, it ends by a jump to `early`. */
  thread: Stmt[];
  early: Label;
  /** The buffers that may change while it runs. */
  written: Slot[];
  panels: Panels;
  /** The arrays whose loads the rows share. */
  shared: ArrayVariable[];
  /** What a launch must test. */
  needs: Expr[];
}

/** Gives the exits that come before any effect a label of their own, and puts the others in a block. */
function withEarlyExits(body: Stmt[], exit: Label, early: Label): Stmt[] {
  const firstEffect = body.findIndex((stmt) => stmt.kind !== 'declare' && !exitTest(stmt, exit));
  const marked = body.map((stmt, i) =>
    i < firstEffect && stmt.kind === 'if' ? { ...stmt, then: [jump(early)] } : stmt,
  );
  const late = marked.findIndex((stmt, i) => i >= firstEffect && escapes([stmt]).size > 0);
  return late < 0 ? marked : [...marked.slice(0, late), block(exit, marked.slice(late))];
}

/** Fewer rows fit the registers if each carries several values through its inner loops. */
function rowsInStep(thread: Stmt[], byRow: Varying): number {
  const isLong = (stmt: Stmt): boolean =>
    stmt.kind === 'loop' || (stmt.kind === 'for' && knownRounds(stmt) >= LEAST_ROUNDS);
  const valuesIn = (slot: Slot): number =>
    slot.kind === 'variable' ? 1 : slot.length?.kind === 'const' ? slot.length.value : 1;
  const carried = statementsIn(thread)
    .filter(isLoop)
    .filter(({ body }) => !someStatement(body, isLong))
    .map(({ body }) => {
      const own = declaredIn(body);
      return [...changedIn(body)]
        .filter((slot) => byRow.slots.has(slot) && !own.has(slot))
        .reduce((values, slot) => values + valuesIn(slot), 0);
    });
  return Math.max(Math.floor(ROWS / Math.max(1, ...carried)), 1);
}

/** The loads that the rows would do once for them all. */
function sharedLoads(body: Stmt[], byRow: Varying): Access['node'][] {
  return body.flatMap((stmt) => {
    const inner = bodiesOf(stmt);
    if (inner.length > 0)
      return byRow.isApart(stmt) ? [] : inner.flatMap((one) => sharedLoads(one, byRow));
    return accessesIn([stmt]).flatMap(({ node, always }) =>
      node.kind === 'load' && always && !byRow.has(node) ? node : [],
    );
  });
}

/** Or else why it has none, unless it has no two dimensions or no loads in loops. */
export function chooseTiling(
  kernel: Kernel,
  mayShareView: MayShareView,
): Tiling | string | undefined {
  const space = usageOf(kernel).statements.has('for') && regularSpaceOf(kernel, true);
  if (!space) return undefined;
  const early = { name: 'in_step' };
  const thread = withEarlyExits(space.body, kernel.exit, early);
  const costs = new Costs(thread, kernel);
  const { accesses, algebra } = costs;
  const weightOf = (access: Access): number => costs.weightOf(access);
  if (!accesses.some((access) => !isWrite(access) && weightOf(access) >= LEAST_ROUNDS))
    return undefined;
  const { dimensions } = space;
  if (dimensions.length < 2) return undefined;
  if (sizeOfCode(thread) > MAX_NODES) return 'its code is too long to repeat for several rows';

  const written = mayChange(kernel, mayShareView);
  const varying = new Map(
    dimensions.map((one) => [one, new Varying(thread, one.index, written, early)]),
  );
  const costOf = (node: Access['node'], { index }: Dimension): number => costs.of(node, index);
  // Lanes that leave a loop one by one are idle for the rest of it.
  const partsLanes = (lanes: Dimension): boolean =>
    someStatement(thread, (stmt) => isLoop(stmt) && varying.get(lanes)!.isApart(stmt));

  let least = costToBeat(kernel);
  let best: Tiling | undefined;
  for (const rows of dimensions.toReversed()) {
    const count = rowsInStep(thread, varying.get(rows)!);
    const shared = new Set(sharedLoads(thread, varying.get(rows)!));
    for (const lanes of dimensions) {
      if (lanes === rows || (lanes !== dimensions[0] && partsLanes(lanes))) continue;
      const gaining = accesses.filter(
        (access) =>
          shared.has(access.node) &&
          weightOf(access) >= LEAST_ROUNDS &&
          costOf(access.node, lanes) > COSTS.broadcast,
      );
      if (gaining.length === 0) continue;
      const panels = new Panels(thread, algebra, varying.get(rows)!, varying.get(lanes)!);
      const cost = costs.total(
        ({ node }) =>
          (panels.loads.has(node as Load) ? COSTS.vector : costOf(node, lanes)) /
          (shared.has(node) ? count : 1),
      );
      if (cost >= least) continue;
      least = cost;
      const loops = gaining.reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a)).loops;
      const rounds = loops.map((loop) => dimensionOf(loop, algebra));
      const needs = [
        ...space.needs,
        atLeast(lanes.extent, LEAST_LANES),
        atLeast(rows.extent, ROWS),
        ...(rounds.includes(undefined)
          ? []
          : [
              atLeast(sizeOfAll(rounds as Dimension[]), LEAST_ROUNDS),
              atLeast(sizeOfAll([...dimensions, ...(rounds as Dimension[])]), LEAST_WORK),
            ]),
        ...panels.needs,
      ];
      const others = dimensions.filter((one) => one !== lanes && one !== rows);
      const arrays = [...new Set(gaining.map(({ node }) => node.array))];
      best = { lanes, rows, count, others, thread, early, written, panels, shared: arrays, needs };
    }
  }
  return best ?? 'no two dimensions of its threads share enough of what its loops load';
}
