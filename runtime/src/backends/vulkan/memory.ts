// A device may allow only 4,096 allocations, so buffers are spans of larger blocks.
import { SuperstepError } from '../../errors';
import { koffi } from '../ffi';
import { check, produce, struct, vulkan, type Handle } from './bindings';
import type { Objects } from './objects';
import type { MemoryType, Physical } from './physical';
import { ALIGNMENT, Spans, type Span } from './spans';

/** One allocation, with a `VkBuffer` over all of it. */
interface Block {
  arena: Arena;
  heap: MemoryType['heap'];
  bytes: number;
  handle: Handle;
  memory: Handle;
  /** Where it is for kernels, and for the host. Either is 0 unless its purpose needs it. */
  address: bigint;
  mapped: bigint;
}

export interface VulkanBuffer {
  /** Its block's, in which it starts at `offset`. */
  handle: Handle;
  offset: number;
  /** The two words of its address on the device. */
  low: number;
  high: number;
  /** Its address on the host, unless its purpose is `device`. */
  mapped: bigint;
  span: Span<Block>;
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

/** A new block is an eighth of those before it, within these bounds. A request of half that has its own. */
const LEAST_BLOCK_BYTES = 1 << 20;
const MOST_BLOCK_BYTES = 256 << 20;
/** The share of the host's heap that buffers may take which the device has no room for. */
const HOST_SHARE = 0.5;

interface Arena {
  spans: Spans<Block>;
  bytes: number;
  usage: number;
  isMapped: boolean;
  /** In order of preference. */
  types: MemoryType[];
  /** How much of a heap it may fill. */
  share: number;
}

type Purpose = keyof typeof PURPOSES;
type Limits = Pick<Physical, 'memoryTypes' | 'maxAllocations' | 'maxAllocationBytes'>;

const isOutOfMemory = (error: unknown): boolean =>
  (error as SuperstepError).code === 'out-of-memory';

export class Memory {
  allocations = 0;
  private readonly api = vulkan();
  private readonly arenas: Record<Purpose, Arena>;
  private readonly overflow: Arena;
  private readonly used = new Map<MemoryType['heap'], number>();
  private wasFull = false;

  constructor(
    private readonly objects: Objects,
    private readonly limits: Limits,
  ) {
    const { memoryTypes } = limits;
    const onHost = memoryTypes.filter(({ heap }) => !heap.isLocal);
    const arena = (purpose: Purpose): Arena => ({
      spans: new Spans(),
      bytes: 0,
      usage: PURPOSES[purpose].usage,
      isMapped: purpose !== 'device',
      types: PURPOSES[purpose].kinds.flatMap((kind) =>
        memoryTypes.filter(({ properties }) => (properties & kind) === kind),
      ),
      // A heap's size is only nominal where it is the host's own memory.
      share: onHost.length > 0 ? 1 : Infinity,
    });
    this.arenas = {
      device: arena('device'),
      pinned: arena('pinned'),
      tables: arena('tables'),
      arguments: arena('arguments'),
    };
    this.overflow = { ...arena('device'), types: onHost, share: HOST_SHARE };
  }

  private count({ arena, heap, bytes }: Block, sign: 1 | -1): void {
    this.allocations += sign;
    arena.bytes += sign * bytes;
    this.used.set(heap, (this.used.get(heap) ?? 0) + sign * bytes);
  }

  private memoryFor(buffer: Handle, arena: Arena, doing: string): Pick<Block, 'memory' | 'heap'> {
    const { api, limits } = this;
    const { device, teardown } = this.objects;
    const needs = new BigUint64Array(3);
    api.vkGetBufferMemoryRequirements(device, buffer, needs);
    const [size, , allowed] = needs;
    const refusal = (why: string): SuperstepError =>
      new SuperstepError('out-of-memory', `Vulkan failed while ${doing}: ${why}.`);
    if (this.allocations >= limits.maxAllocations)
      throw refusal(`the device allows only ${limits.maxAllocations} allocations`);
    const flags = arena.usage & USAGE.address ? struct('memoryFlags', [ALLOCATE_ADDRESS]) : null;
    let failure: unknown;
    const tried = new Set<MemoryType['heap']>();
    for (const { index, heap } of arena.types) {
      if (!((allowed >> BigInt(index)) & 1n) || tried.has(heap)) continue;
      tried.add(heap);
      if ((this.used.get(heap) ?? 0) + Number(size) > arena.share * heap.bytes) continue;
      try {
        const info = struct('memory', [size, index], flags);
        const memory = produce(api.vkAllocateMemory, doing, device, info, 0);
        teardown.add(api.vkFreeMemory, device, memory, 0);
        return { memory, heap };
      } catch (error) {
        failure = error;
      }
    }
    throw failure ?? refusal('no heap has room');
  }

  private createBlock(arena: Arena, bytes: number, doing: string): Block {
    const { api, objects } = this;
    const { device } = objects;
    const handle = objects.create('Buffer', doing, struct('buffer', [0, bytes, arena.usage]));
    let memory = 0n;
    try {
      const found = this.memoryFor(handle, arena, doing);
      memory = found.memory;
      check(api.vkBindBufferMemory(device, handle, memory, 0), doing);
      const address =
        arena.usage & USAGE.address
          ? BigInt(api.vkGetBufferDeviceAddress(device, struct('bufferAddress', [handle])))
          : 0n;
      const mapped = arena.isMapped
        ? produce(api.vkMapMemory, doing, device, memory, 0, bytes, 0)
        : 0n;
      const block = { ...found, arena, bytes, handle, address, mapped };
      this.count(block, 1);
      return block;
    } catch (error) {
      this.destroyBlock({ handle, memory });
      throw error;
    }
  }

  private destroyBlock({ handle, memory }: Pick<Block, 'handle' | 'memory'>): void {
    const { api, objects } = this;
    objects.destroy('Buffer', handle);
    objects.teardown.run(api.vkFreeMemory, objects.device, memory, 0);
  }

  private take(arena: Arena, bytes: number): Span<Block> {
    const usual = Math.min(Math.max(arena.bytes / 8, LEAST_BLOCK_BYTES), MOST_BLOCK_BYTES);
    const span = arena.spans.take(bytes);
    if (span) return span;
    // A heap that is nearly full may still have room for a smaller block.
    for (let wanted = usual; ; wanted /= 2) {
      const size = 2 * bytes >= wanted ? bytes : Math.ceil(wanted / ALIGNMENT) * ALIGNMENT;
      try {
        const block = this.createBlock(arena, size, `allocating ${bytes} bytes`);
        return arena.spans.takeFrom(block, size, bytes);
      } catch (error) {
        if (size === bytes || !isOutOfMemory(error)) throw error;
      }
    }
  }

  /** The host's memory is much slower, so the first refusal stands: the pool then frees what it can, and asks again. */
  private takeForKernels(bytes: number): Span<Block> {
    const { wasFull } = this;
    this.wasFull = false;
    try {
      return this.take(this.arenas.device, bytes);
    } catch (error) {
      if (!isOutOfMemory(error) || this.overflow.types.length === 0) throw error;
      if (wasFull) return this.take(this.overflow, bytes);
      this.wasFull = true;
      throw error;
    }
  }

  allocate(bytes: number, purpose: Purpose): VulkanBuffer {
    const most = this.limits.maxAllocationBytes;
    if (bytes > most)
      throw new SuperstepError(
        'out-of-memory',
        `Vulkan cannot allocate ${bytes} bytes: the device allows at most ${most} in one piece.`,
      );
    const span =
      purpose === 'device' ? this.takeForKernels(bytes) : this.take(this.arenas[purpose], bytes);
    const { block, offset } = span;
    const [address, mapped] = [block.address + BigInt(offset), block.mapped + BigInt(offset)];
    const [low, high] = [Number(address & 0xffffffffn), Number(address >> 32n)];
    return { handle: block.handle, offset, low, high, mapped, span };
  }

  /** A buffer that kernels only read, filled with no command. */
  holding(data: Uint8Array): VulkanBuffer {
    const buffer = this.allocate(data.length, 'tables');
    new Uint8Array(koffi.view(buffer.mapped, data.length)).set(data);
    return buffer;
  }

  free({ span }: VulkanBuffer): void {
    const { block } = span;
    if (!block.arena.spans.give(span)) return;
    this.count(block, -1);
    this.destroyBlock(block);
  }
}
