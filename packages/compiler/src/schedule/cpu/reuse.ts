// Copies what each round of a thread's outer loop would gather again into panels, which the first round fills.
//
//   for (c = 0; c < clusters; c += 1) {                   for (c = 0; c < clusters; c += 1) {
//     for (d = 0; d < n; d += 1) {                          if not(filled) { panel = the point's n elements }
//       s += points[x * n + d] * centres[c * n + d]   =>    for (d = 0; d < n; d += 1) { s += panel[d] * centres[c * n + d] }
//     }                                                   }
//   }
import { usageOf } from '../../analysis/usage';
import type { Expr, Kernel, Load, Stmt } from '../../ir/nodes';
import { declaredIn, isLoop, someStatement } from '../../ir/walk';
import { changedIn } from '../../ir/uses';
import { sizeOfCode } from '../../ir/functions';
import { spaceOf } from '../threads/space';
import { mayChange, type MayShareView } from './aliases';
import { atLeast, COSTS, Costs, costToBeat } from './costs';
import { named, onGrid, type Attempt, type Prepare } from './grids';
import { dimensionOf, Panels } from './panels';
import { Varying } from './varying';

const MAX_NODES = 400;
/** With fewer rounds, filling a panel costs more than it spares. */
const LEAST_ROUNDS = 4;

export function withReuse(kernel: Kernel, prepare: Prepare, mayShareView: MayShareView): Attempt {
  if (!usageOf(kernel).statements.has('for') || sizeOfCode(kernel.body) > MAX_NODES)
    return undefined;
  const space = spaceOf(kernel, false);
  if (!space) return undefined;
  const [{ index: lanes }] = space.dimensions;
  const costs = new Costs(space.body, kernel);
  const written = mayChange(kernel, mayShareView);
  const byLane = new Varying(space.body, lanes, []);
  const [held, needs] = [new Set<Expr>(), [...space.needs]];
  const body = space.body.flatMap((loop): Stmt | Stmt[] => {
    const rounds =
      loop.kind === 'for' && someStatement(loop.body, isLoop) && dimensionOf(loop, costs.algebra);
    if (!rounds) return loop;
    const own = declaredIn(loop.body);
    const carried = [...changedIn(loop.body)].filter((slot) => !own.has(slot));
    const byRound = new Varying(loop.body, loop.counter, [...written, ...carried]);
    const panels = new Panels(loop.body, costs.algebra, byRound, byLane);
    if (panels.loads.size === 0) return loop;
    for (const load of panels.loads) held.add(load);
    needs.push(atLeast(rounds.extent, LEAST_ROUNDS), ...panels.needs);
    return [...panels.setup, { ...loop, body: panels.body }];
  });
  const cost = costs.total(({ node }) =>
    held.has(node as Load) ? COSTS.vector : costs.of(node, lanes),
  );
  if (held.size === 0 || cost >= costToBeat(kernel)) return undefined;
  const arrays = named([...held].map((load) => (load as Load).array));
  const description = `each thread copies its part of ${arrays} once, for all the rounds of its outer loop`;
  return onGrid(kernel, prepare(body), space.dimensions, needs, description);
}
