// Buffers, each with an allocation of its own.
import { koffi } from '../ffi';
import { check, produce, struct, vulkan, type Handle } from './bindings';

export interface VulkanBuffer {
  handle: Handle;
  memory: Handle;
  /** On the device if kernels reach it by address, and otherwise on the host. */
  address: bigint;
  /** The two words of that. */
  low: number;
  high: number;
}

const PROPERTY = { deviceLocal: 1, hostVisible: 2, hostCoherent: 4, hostCached: 8 };
const MAPPED = PROPERTY.hostVisible | PROPERTY.hostCoherent;
const USAGE = { transfer: 1 | 2, uniform: 0x10, storage: 0x20, address: 0x20000 };
const ALLOCATE_ADDRESS = 2;

/** For each purpose, the kinds of memory to try. */
const PURPOSES = {
  device: { usage: USAGE.transfer | USAGE.storage | USAGE.address, kinds: [PROPERTY.deviceLocal] },
  pinned: { usage: USAGE.transfer, kinds: [MAPPED | PROPERTY.hostCached, MAPPED] },
  tables: { usage: USAGE.storage | USAGE.address, kinds: [MAPPED | PROPERTY.deviceLocal, MAPPED] },
  arguments: { usage: USAGE.uniform, kinds: [MAPPED | PROPERTY.deviceLocal, MAPPED] },
};

const isAddressed = (purpose: keyof typeof PURPOSES): boolean =>
  (PURPOSES[purpose].usage & USAGE.address) !== 0;

export class Memory {
  private readonly api = vulkan();

  constructor(
    private readonly device: Handle,
    private readonly types: number[],
  ) {}

  private memoryFor(buffer: Handle, purpose: keyof typeof PURPOSES, doing: string): Handle {
    const { api, device } = this;
    const needs = new BigUint64Array(3);
    api.vkGetBufferMemoryRequirements(device, buffer, needs);
    const [size, , allowed] = needs;
    const flags = isAddressed(purpose) ? struct('memoryFlags', [ALLOCATE_ADDRESS]) : null;
    let failure: unknown = new Error(`Vulkan has no memory of the kind for ${doing}.`);
    for (const kind of PURPOSES[purpose].kinds) {
      const type = this.types.findIndex(
        (properties, i) => (allowed >> BigInt(i)) & 1n && (properties & kind) === kind,
      );
      try {
        if (type >= 0)
          return produce(
            api.vkAllocateMemory,
            doing,
            device,
            struct('memory', [size, type], flags),
            0,
          );
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  allocate(bytes: number, purpose: keyof typeof PURPOSES): VulkanBuffer {
    const { api, device } = this;
    const doing = `allocating ${bytes} bytes`;
    const info = struct('buffer', [0, bytes, PURPOSES[purpose].usage]);
    const handle = produce(api.vkCreateBuffer, doing, device, info, 0);
    let memory = 0n;
    try {
      memory = this.memoryFor(handle, purpose, doing);
      check(api.vkBindBufferMemory(device, handle, memory, 0), doing);
      const address = isAddressed(purpose)
        ? BigInt(api.vkGetBufferDeviceAddress(device, struct('bufferAddress', [handle])))
        : produce(api.vkMapMemory, doing, device, memory, 0, bytes, 0);
      const [low, high] = new Uint32Array(BigUint64Array.of(address).buffer);
      return { handle, memory, address, low, high };
    } catch (error) {
      this.free({ handle, memory });
      throw error;
    }
  }

  /** A buffer that kernels only read, filled with no command. */
  holding(data: Uint8Array): VulkanBuffer {
    const buffer = this.allocate(data.length, 'tables');
    const args = [this.device, buffer.memory, 0, data.length, 0];
    const mapped = produce(this.api.vkMapMemory, 'loading a table', ...args);
    new Uint8Array(koffi.view(mapped, data.length)).set(data);
    return buffer;
  }

  free({ handle, memory }: Pick<VulkanBuffer, 'handle' | 'memory'>): void {
    this.api.vkDestroyBuffer(this.device, handle, 0);
    this.api.vkFreeMemory(this.device, memory, 0);
  }
}
