import type { RecordedDispatch, Driver, ProgramSpec, Recording } from '../../backend';
import type { SuperstepError } from '../../errors';
import { PinnedMemory } from '../staging';
import type { Batch } from './batch';
import { produce, vulkan, type Handle } from './bindings';
import { Clock } from './clock';
import { Memory, type VulkanBuffer } from './memory';
import type { Objects } from './objects';
import type { Physical } from './physical';
import { Pipelines, type VulkanProgram } from './pipelines';
import { VulkanQueue } from './queue';
import { recordBatches } from './recording';
import { awaiting, blocking } from '../work';

export class VulkanDriver implements Driver<VulkanBuffer, VulkanProgram> {
  lost?: SuperstepError;
  readonly device: Handle;
  readonly memory: Memory;
  readonly pinned: PinnedMemory<VulkanBuffer>;
  readonly pipelines: Pipelines;
  /** Absent if the queues have no timestamps. */
  readonly clock?: Clock;
  private readonly spareBatches: Batch[] = [];
  private created = 0;

  constructor(
    readonly physical: Physical,
    readonly objects: Objects,
    private readonly queueCount: number,
  ) {
    this.device = objects.device;
    const memory = (this.memory = new Memory(objects, physical));
    this.pipelines = new Pipelines(physical, objects, memory);
    if (physical.family.clockBits > 0) this.clock = new Clock(physical, objects);
    this.pinned = new PinnedMemory<VulkanBuffer>(
      (bytes) => {
        const buffer = memory.allocate(bytes, 'pinned');
        return [buffer, buffer.mapped];
      },
      (buffer) => memory.free(buffer),
    );
  }

  get ownMemory(): number {
    const { kind, memory } = this.physical.info;
    return (kind === 'discrete' && memory) || 0;
  }

  createQueue(): VulkanQueue {
    const args = [this.device, this.physical.family.index, this.created++ % this.queueCount];
    return new VulkanQueue(this, produce(vulkan().vkGetDeviceQueue, 'finding a queue', ...args));
  }

  allocate(bytes: number): VulkanBuffer {
    return this.memory.allocate(bytes, 'device');
  }

  free(buffer: VulkanBuffer): void {
    this.memory.free(buffer);
  }

  allocatePinned(bytes: number): ArrayBuffer {
    return this.pinned.allocate(bytes, true);
  }

  compile(spec: ProgramSpec): Promise<VulkanProgram> {
    return awaiting(this.pipelines.make(spec));
  }

  compileNow(spec: ProgramSpec): VulkanProgram {
    return blocking(this.pipelines.make(spec));
  }

  record(commands: RecordedDispatch<VulkanBuffer, VulkanProgram>[]): Recording {
    return recordBatches(this, this.spareBatches, commands);
  }

  release({ pipeline, tables }: VulkanProgram): void {
    if (tables) this.memory.free(tables);
    this.objects.destroy('Pipeline', pipeline);
  }
}
