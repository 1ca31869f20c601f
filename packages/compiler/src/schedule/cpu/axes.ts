// Puts the dimension along which a kernel's accesses are consecutive in the lanes. It may be `globalIdx.y`, or a part
// of an index that the kernel splits.
//
//   let i = globalIdx.x                       let x = globalIdx.x
//   out[i] = a[i / w * pitch + i % w]   =>    let y = globalIdx.y
//                                             out[y * w + x] = a[y * pitch + x]
import type { Kernel } from '../../ir/nodes';
import { isLoop, someStatement } from '../../ir/walk';
import { sizeOfCode } from '../../ir/functions';
import { sizeOfAll, spaceOf, type Dimension, type Space } from '../threads/space';
import { atLeast, costInLanes, COSTS, MOST_LEFT } from './costs';
import { onGrid, type Attempt, type Prepare } from './grids';
import { interiorOf, mayBeStencil, rangesIn, withInterior } from './interior';
import { Varying } from './varying';

const MAX_NODES = 600;
const LEAST_LANES = 8;
/** A smaller launch ends before a second grid has paid for itself. */
const LEAST_THREADS = 4096;
/** It must spare more than one gather, since a thread now has to find its place. */
const LEAST_GAIN = 1.5 * COSTS.gather;

interface Axes {
  space: Space;
  lanes: Dimension;
}

function chooseAxes(kernel: Kernel): Axes | undefined {
  if (!mayBeStencil(kernel) || sizeOfCode(kernel.body) > MAX_NODES) return undefined;
  const space = spaceOf(kernel)!;
  if (space.dimensions.length < 2) return undefined;
  const costOf = ({ body }: Space, { index }: Dimension): number =>
    costInLanes(interiorOf(body, index, kernel)?.body ?? body, index, kernel);
  const given = spaceOf(kernel, false)!;
  const before = costOf(given, given.dimensions[0]);
  let [least, best] = [
    Math.min(MOST_LEFT * before, before - LEAST_GAIN),
    undefined as Axes | undefined,
  ];
  for (const lanes of least > 0 ? space.dimensions : []) {
    // Lanes that leave a loop one by one are idle for the rest of it.
    const varying = new Varying(space.body, lanes.index, []);
    if (someStatement(space.body, (stmt) => isLoop(stmt) && varying.isApart(stmt))) continue;
    const cost = costOf(space, lanes);
    if (cost < least) [least, best] = [cost, { space, lanes }];
  }
  return best;
}

export function alongAxes(kernel: Kernel, prepare: Prepare): Attempt {
  const axes = chooseAxes(kernel);
  if (!axes) return undefined;
  const {
    space: { body, dimensions, needs },
    lanes,
  } = axes;
  const thread = prepare(body);
  return onGrid(
    kernel,
    withInterior(thread, lanes.index, kernel, rangesIn(body, kernel)),
    [lanes, ...dimensions.filter((one) => one !== lanes)],
    [...needs, atLeast(lanes.extent, LEAST_LANES), atLeast(sizeOfAll(dimensions), LEAST_THREADS)],
    'its threads are regrouped, so that the lanes of a vector use consecutive elements',
  );
}
