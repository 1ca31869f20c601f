// Which private arrays lie in a buffer of the runtime's, on a target that gives a thread little room of its own.
import { bytesIn, privateArraysOf, totalBytesOf } from '../ir/layout';
import type { ArrayVariable, Kernel } from '../ir/nodes';

export interface Spilled {
  /** Where each starts among a thread's bytes, on a multiple of 8. */
  starts: Map<ArrayVariable, number>;
  threadBytes: number;
}

/** The largest go first, until the rest fit in `room` bytes. */
export function spilledArrays(kernel: Kernel, room: number): Spilled {
  const arrays = privateArraysOf(kernel).sort((a, b) => bytesIn(b) - bytesIn(a));
  const starts = new Map<ArrayVariable, number>();
  let [excess, threadBytes] = [totalBytesOf(arrays) - room, 0];
  for (const array of arrays.filter(({ packet }) => !packet)) {
    if (excess <= 0) break;
    starts.set(array, threadBytes);
    excess -= bytesIn(array);
    threadBytes += 8 * Math.ceil(bytesIn(array) / 8);
  }
  return { starts, threadBytes };
}
