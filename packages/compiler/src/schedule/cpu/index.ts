// Picks the one schedule with a grid of its own that a kernel gets on `wasm`. Each is tried only if those before it do not apply.
import { usageOf } from '../../analysis/usage';
import { functionsIn } from '../../ir/functions';
import type { Kernel } from '../../ir/nodes';
import type { MayShareView } from './aliases';
import { alongAxes } from './axes';
import type { Prepare, Schedule } from './grids';
import { holdElements } from './hold';
import { withReuse } from './reuse';
import { alongRows } from './rows';
import { inTiles } from './tiles';

const SCHEDULES = [inTiles, withReuse, alongRows, alongAxes];

/** `splitSums` keeps the bound on a kernel's long sums. `obstacles` say why no better schedule is legal. */
export function scheduleOf(
  kernel: Kernel,
  mayShareView: MayShareView,
  splitSums: (kernel: Kernel) => Kernel,
): { schedule?: Schedule; obstacles: string[] } {
  const obstacles: string[] = [];
  if (kernel.options.unscheduled || kernel.wholeBlocks || usageOf(kernel).warps)
    return { obstacles };
  const prepare: Prepare = (thread) => {
    const body = [...functionsIn(kernel.body), ...thread];
    const prepared = holdElements(
      splitSums({ ...kernel, exit: { name: 'thread' }, body }),
      mayShareView,
    );
    return prepared.body.filter(({ kind }) => kind !== 'function');
  };
  for (const attempt of SCHEDULES) {
    const found = attempt(kernel, prepare, mayShareView);
    if (typeof found === 'object') return { schedule: found, obstacles };
    if (found) obstacles.push(found);
  }
  return { obstacles };
}
