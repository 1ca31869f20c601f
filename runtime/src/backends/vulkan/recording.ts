// A recording as command buffers that are submitted again and again. Only its waves have barriers between them.
import type { RecordedDispatch, Recording } from '../../backend';
import { Batch } from './batch';
import type { VulkanDriver } from './driver';
import type { VulkanBuffer } from './memory';
import type { VulkanProgram } from './pipelines';
import type { VulkanQueue } from './queue';

/** It takes its batches from `spare` where it can, and gives them back there. */
export function recordBatches(
  driver: VulkanDriver,
  spare: Batch[],
  commands: RecordedDispatch<VulkanBuffer, VulkanProgram>[],
): Recording {
  const batches: Batch[] = [];
  const release = (): void => void spare.push(...batches.splice(0));
  try {
    commands.forEach(({ program, dispatch, wave }, i) => {
      if (!batches.at(-1)?.hasRoomFor(program)) {
        batches.push(spare.pop() ?? new Batch(driver));
        batches.at(-1)!.begin(true);
      }
      batches.at(-1)!.dispatch(program, dispatch, wave !== commands[i - 1]?.wave);
    });
    for (const batch of batches) batch.end();
  } catch (error) {
    release();
    throw error;
  }
  return {
    run: (queue, times) =>
      (queue as VulkanQueue).replay(new Array<Batch[]>(times).fill(batches).flat()),
    release,
  };
}
