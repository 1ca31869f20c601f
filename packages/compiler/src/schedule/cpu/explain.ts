// A kernel's schedule on `wasm`, in sentences for the plan.
import { usageOf } from '../../analysis/usage';
import { isBig, isFloat, keepsAtomicSums, type ArrayVariable, type Kernel } from '../../ir/nodes';
import { someStatement } from '../../ir/walk';
import { accessesIn } from '../threads/accesses';
import { aliasesOf, type MayShareView } from './aliases';
import { named, type Schedule } from './grids';
import { addInterior } from './interior';
import { gatherable, MAX_BINS } from './gather';

function whyNotGathered(array: ArrayVariable, kernel: Kernel, mayShareView: MayShareView): string {
  const own = accessesIn(kernel.body).flatMap(({ node }) => (node.array === array ? node : []));
  const aliases = aliasesOf(array, kernel, mayShareView);
  if (kernel.wholeBlocks) return 'the kernel works in blocks';
  if (
    someStatement(
      kernel.body,
      (stmt) => stmt.kind === 'atomic' && stmt.array === array && !!stmt.result,
    )
  )
    return 'their results are used';
  if (own.some((node) => node.kind !== 'atomic')) return 'it is also read or written plainly';
  if (array.narrow || isBig(array.element)) return 'its elements are narrow or bigints';
  if (keepsAtomicSums(kernel.options) && isFloat(array.element))
    return 'a strict sum keeps its order';
  if (aliases.length > 0) return `${named(aliases)} may be the same array`;
  return 'only updates of one kind, such as `add`, to elements that threads share are gathered, and not in a helper that stays a call';
}

function onUpdates(kernel: Kernel, mayShareView: MayShareView): string[] {
  const gathered = gatherable(kernel, mayShareView);
  const arrays = [...usageOf(kernel).atomic].filter((one) => one.space === 'buffer' && !one.fields);
  return arrays.map((array) => {
    const [updates, name] = [gathered.find((one) => one.array === array), named([array])];
    if (!updates)
      return `Each update of ${name} stays atomic: ${whyNotGathered(array, kernel, mayShareView)}.`;
    return updates.cell
      ? `Each worker gathers its updates of ${name} in a register.`
      : `Each worker gathers its updates of ${name} in a table, if that has at most ${MAX_BINS} elements and the launch is large.`;
  });
}

/** `scheduled` is what `scheduleOf` gives. */
export function explainSchedule(
  kernel: Kernel,
  { schedule, obstacles }: { schedule?: Schedule; obstacles: string[] },
  mayShareView: MayShareView,
): string[] {
  return [
    schedule
      ? `Unless the launch is small, ${schedule.description}.`
      : 'Consecutive threads run in the lanes of a vector.',
    ...obstacles,
    ...(schedule || addInterior(kernel, kernel) === kernel
      ? []
      : ['Away from the edges, it runs without their clamps and tests.']),
    ...onUpdates(kernel, mayShareView),
  ];
}
