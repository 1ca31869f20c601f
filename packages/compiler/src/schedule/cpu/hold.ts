// Holds an element that a loop keeps updating in a variable, as threads/loops.ts does, unless another argument may see it.
import { usageOf } from '../../analysis/usage';
import type { Kernel } from '../../ir/nodes';
import { normaliseLoops } from '../threads/loops';
import { aliasesOf, type MayShareView } from './aliases';

export function holdElements(kernel: Kernel, mayShareView: MayShareView): Kernel {
  const { statements, read, written } = usageOf(kernel);
  const updated = [...written].filter((array) => array.space === 'buffer' && read.has(array));
  const isWanted =
    !kernel.options.unscheduled &&
    !kernel.wholeBlocks &&
    statements.has('for') &&
    updated.length > 0;
  if (!isWanted || updated.some((array) => aliasesOf(array, kernel, mayShareView).length > 0))
    return kernel;
  return { ...kernel, body: normaliseLoops(kernel.body, kernel.params) };
}
