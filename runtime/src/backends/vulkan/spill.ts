// The memory in which the dispatches of one queue, or of one recording, keep their large private arrays.
import type { Dispatch } from '../../backend';
import { MOST_SPILLED_BYTES, partsOf } from '../parts';
import type { Memory, VulkanBuffer } from './memory';
import type { VulkanProgram } from './pipelines';

export class Spill {
  /** The last is the largest. Commands may still be using the others. */
  private readonly buffers: VulkanBuffer[] = [];
  private bytes = 0;

  constructor(private readonly memory: Memory) {}

  get isEmpty(): boolean {
    return this.bytes === 0;
  }

  take(bytes: number): VulkanBuffer {
    if (bytes > this.bytes) {
      const size = Math.max(bytes, Math.min(2 * this.bytes, MOST_SPILLED_BYTES));
      this.buffers.push(this.memory.allocate(size, 'device'));
      this.bytes = size;
    }
    return this.buffers.at(-1)!;
  }

  free(): void {
    for (const buffer of this.buffers.splice(0)) this.memory.free(buffer);
    this.bytes = 0;
  }
}

export const spilledParts = (
  { spilledBytes }: VulkanProgram,
  dispatch: Dispatch<VulkanBuffer>,
): Dispatch<VulkanBuffer>[] =>
  Array.from(partsOf(dispatch, MOST_SPILLED_BYTES / spilledBytes), (part) => ({
    ...dispatch,
    ...part,
  }));
