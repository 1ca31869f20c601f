// What a physical device tells of itself. Members are read by their offsets in bytes.
import type { Feature, Size3, SpirvExtra } from '../../artifact';
import { LAVAPIPE_NESTING, type DeviceInfo, type Limits } from '../../backend';
import { MOST_SPILLED_BYTES } from '../parts';
import { fromCString, hex, koffi } from '../ffi';
import { enumerate, extensionsOf, SHADER_STAGE_COMPUTE, vulkan, type Handle } from './bindings';

export const VERSION_1_2 = (1 << 22) | (2 << 12);
const VERSION_1_3 = (1 << 22) | (3 << 12);
const FLOAT_ATOMICS = 'VK_EXT_shader_atomic_float';
const PORTABILITY = 'VK_KHR_portability_subset';
const QUEUE_GRAPHICS = 1;
const QUEUE_COMPUTE = 2;
const BALLOT_AND_SHUFFLE = 8 | 16;
const HEAP_DEVICE_LOCAL = 1;
/** By `VkPhysicalDeviceType`: other, integrated, discrete, virtual, CPU. */
const KINDS = ['integrated', 'integrated', 'discrete', 'integrated', 'software'] as const;

/** A struct that the driver fills in. */
class Answer extends DataView<ArrayBuffer> {
  constructor(
    type: number,
    bytes: number,
    readonly next?: Answer,
  ) {
    super(new ArrayBuffer(bytes));
    this.setUint32(0, type, true);
    if (next) this.setBigUint64(8, koffi.address(next.buffer), true);
  }

  word(offset: number): number {
    return this.getUint32(offset, true);
  }

  all(...offsets: number[]): boolean {
    return offsets.every((offset) => this.word(offset));
  }

  triple(offset: number): Size3 {
    return [this.word(offset), this.word(offset + 4), this.word(offset + 8)];
  }

  bytes(offset = 0, length = this.byteLength): Uint8Array {
    return new Uint8Array(this.buffer, offset, length);
  }
}

export interface MemoryType {
  index: number;
  properties: number;
  heap: { bytes: number; isLocal: boolean };
}

export interface Physical {
  handle: Handle;
  info: Omit<DeviceInfo, 'id' | 'backend'>;
  card: string;
  limits: Limits;
  /** Tells the pipeline caches of this device and driver from others. */
  version: string;
  extras: SpirvExtra[];
  warpSize: number;
  isMesa: boolean;
  mayCutLoops: boolean;
  /** The bytes that one descriptor, and that the push constants, can hold. */
  bindingBytes: number;
  pushBytes: number;
  bindings: number;
  family: { index: number; queues: number; clockBits: number };
  nanosecondsPerTick: number;
  memoryTypes: MemoryType[];
  /** How many allocations may exist, and the size of the largest. */
  maxAllocations: number;
  maxAllocationBytes: number;
  /** What to create the device with: all that it has. */
  features: Answer;
  extensions: string[];
}

/** Queues that can also draw take turns on the device, where the others run side by side. */
function computeFamily(handle: Handle): Physical['family'] | undefined {
  return enumerate(vulkan().vkGetPhysicalDeviceQueueFamilyProperties, 24, handle)
    .flatMap(({ buffer }, index) => {
      const [flags, queues, clockBits] = new Uint32Array(buffer);
      const draws = flags & QUEUE_GRAPHICS;
      return flags & QUEUE_COMPUTE ? [{ index, queues, clockBits, draws }] : [];
    })
    .sort((a, b) => a.draws - b.draws)[0];
}

function memoryOf(handle: Handle): { memoryTypes: MemoryType[]; memory: number } {
  const found = new Answer(0, 520);
  vulkan().vkGetPhysicalDeviceMemoryProperties(handle, found.bytes());
  const heaps = Array.from({ length: found.word(260) }, (_, i) => ({
    bytes: Number(found.getBigUint64(264 + 16 * i, true)),
    isLocal: (found.word(272 + 16 * i) & HEAP_DEVICE_LOCAL) !== 0,
  }));
  const memoryTypes = Array.from({ length: found.word(0) }, (_, index) => ({
    index,
    properties: found.word(4 + 8 * index),
    heap: heaps[found.word(8 + 8 * index)],
  }));
  return {
    memoryTypes,
    memory: Math.max(...heaps.map(({ bytes, isLocal }) => (isLocal ? bytes : 0))),
  };
}

/** AMD, NVIDIA and Mesa's software keep denormal doubles without being asked. Vulkan has no way to tell. */
const KEEP_DENORMALS = [0x1002, 0x10de, 0x10005];

/** Throws if the device lacks something that every kernel needs. */
export function describe(handle: Handle): Physical {
  const api = vulkan();
  const base = new Answer(1000059001, 840);
  api.vkGetPhysicalDeviceProperties2(handle, base.bytes());
  const [version, name] = [base.word(16), fromCString(base.bytes(36, 256))];
  if (version < VERSION_1_2) throw new Error(`${name} lacks Vulkan 1.2.`);
  const offered = extensionsOf(api.vkEnumerateDeviceExtensionProperties, handle, 0);

  const hasSizes = version >= VERSION_1_3 || offered.includes('VK_EXT_subgroup_size_control');
  const sizes = hasSizes ? new Answer(1000225000, 32) : undefined;
  const of12 = new Answer(52, 736, sizes);
  const of11 = new Answer(50, 112, of12);
  api.vkGetPhysicalDeviceProperties2(handle, new Answer(1000059001, 840, of11).bytes());

  const sums = offered.includes(FLOAT_ATOMICS) ? new Answer(1000260000, 64) : undefined;
  const has12 = new Answer(51, 208, sums);
  const has11 = new Answer(49, 64, has12);
  const has = new Answer(1000059000, 240, has11);
  api.vkGetPhysicalDeviceFeatures2(handle, has.bytes());
  const family = computeFamily(handle);
  const lacking = Object.entries({
    'a compute queue': family,
    bufferDeviceAddress: has12.word(168),
    timelineSemaphore: has12.word(164),
    '8-bit storage': has12.all(24, 48),
    '16-bit storage': has11.word(16) && has.word(180),
    shaderSignedZeroInfNanPreserveFloat32: of12.word(548),
  }).flatMap(([what, present]) => (present ? [] : what));
  if (lacking.length > 0) throw new Error(`${name} lacks ${lacking.join(', ')}.`);
  // Bounds checks, the replay of addresses and their use on several devices all cost speed.
  has.setUint32(16, 0);
  has12.setBigUint64(172, 0n);

  // A kernel's warps must all have one size, and a ballot has 32 bits.
  const warpSize = of11.word(64);
  const hasWarps =
    warpSize <= 32 &&
    (!sizes || sizes.word(16) === sizes.word(20)) &&
    of11.word(68) & SHADER_STAGE_COMPUTE &&
    (of11.word(72) & BALLOT_AND_SHUFFLE) === BALLOT_AND_SHUFFLE;
  const present = <Name>(all: [Name, unknown][]): Name[] =>
    all.flatMap(([one, isThere]) => (isThere ? [one] : []));
  const hasDoubles = has.all(172, 176) && of12.word(552);
  const features = present<Feature>([
    ['f16', true],
    ['f64', hasDoubles],
    ['i64', has.word(176)],
    ['atomics64', has.word(176) && has12.all(36, 40)],
    ['subgroups', hasWarps],
    ['strict', hasDoubles && KEEP_DENORMALS.includes(base.word(24))],
  ]);
  const { memory, memoryTypes } = memoryOf(handle);
  const maxAllocationBytes = Number(of11.getBigUint64(104, true));
  // An access counts its bytes from the array's address in 32 bits.
  const largest = Math.min(maxAllocationBytes, memory, 2 ** 32);
  const isLavapipe = name.startsWith('llvmpipe');
  return {
    handle,
    info: { name, kind: KINDS[base.word(32)] ?? 'integrated', memory, features },
    card: hex(of11.bytes(16, 16)),
    limits: {
      blockThreads: base.word(544),
      blockSize: base.triple(548),
      gridSize: base.triple(532),
      sharedBytes: base.word(528),
      arrayBytes: Math.floor(largest / 16) * 16,
      privateBytes: MOST_SPILLED_BYTES,
      arrays: Infinity,
      nesting: isLavapipe ? LAVAPIPE_NESTING : undefined,
    },
    version: `${name} ${base.word(20)} ${hex(base.bytes(292, 16))}`,
    extras: present<SpirvExtra>([
      ['subgroups', hasWarps],
      ['atomicAdd32', sums?.all(20, 36)],
      ['atomicAdd64', sums?.all(28, 44)],
    ]),
    warpSize,
    isMesa: fromCString(of12.bytes(276, 256)).startsWith('Mesa'),
    mayCutLoops: isLavapipe,
    bindingBytes: base.word(340),
    pushBytes: base.word(344),
    bindings: base.word(388),
    family: family!,
    nanosecondsPerTick: base.getFloat32(736, true),
    memoryTypes,
    maxAllocations: base.word(348),
    maxAllocationBytes,
    features: has,
    extensions: [FLOAT_ATOMICS, PORTABILITY].filter((one) => offered.includes(one)),
  };
}
