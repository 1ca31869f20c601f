// A launch refuses arguments that overlap, unless they are one view and each thread keeps to its own elements.
import { usageOf } from '../../analysis/usage';
import type { ArrayVariable, Kernel } from '../../ir/nodes';

export type MayShareView = (a: ArrayVariable, b: ArrayVariable) => boolean;

/** The buffers that a kernel writes, and those that may be the same memory. */
export const mayChange = (kernel: Kernel, mayShareView: MayShareView): ArrayVariable[] =>
  [...usageOf(kernel).written]
    .filter(({ space }) => space === 'buffer')
    .flatMap((array) => [array, ...aliasesOf(array, kernel, mayShareView)]);

/** The other buffers of a kernel that may be the same memory as this one. */
export function aliasesOf(
  array: ArrayVariable,
  kernel: Kernel,
  mayShareView: MayShareView,
): ArrayVariable[] {
  const { read, written } = usageOf(kernel);
  const isLike = (other: ArrayVariable): boolean =>
    other.space === 'buffer' &&
    !other.owner &&
    !other.fields &&
    other.element === array.element &&
    other.narrow === array.narrow;
  if (!isLike(array)) return [];
  return [...new Set([...read, ...written])].filter(
    (other) => other !== array && isLike(other) && mayShareView(array, other),
  );
}
