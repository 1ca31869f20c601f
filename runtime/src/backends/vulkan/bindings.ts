// Vulkan 1.2. Numbers, signatures and layouts are those of vulkan_core.h, on 64-bit machines.
import { environment } from '../../config';
import { SuperstepError } from '../../errors';
import { bind, koffi, fromCString, inSystem32, loadLibrary, outWord, type Native } from '../ffi';

/** Layers use all 64 bits of a handle. */
export type Handle = bigint;

const CREATES = 'qphp';
const DESTROYS = 'qqh:v';

const SIGNATURES = {
  vkCreateInstance: 'php',
  vkDestroyInstance: 'qh:v',
  vkEnumerateInstanceExtensionProperties: 'hpp',
  vkEnumeratePhysicalDevices: 'qpp',
  vkEnumerateDeviceExtensionProperties: 'qhpp',
  vkGetPhysicalDeviceProperties2: 'qp:v',
  vkGetPhysicalDeviceFeatures2: 'qp:v',
  vkGetPhysicalDeviceMemoryProperties: 'qp:v',
  vkGetPhysicalDeviceQueueFamilyProperties: 'qpp:v',
  vkCreateDevice: CREATES,
  vkDestroyDevice: 'qh:v',
  vkDeviceWaitIdle: 'q',
  vkGetDeviceProcAddr: 'qs:q',
  vkGetDeviceQueue: 'quup:v',
  vkQueueSubmit: 'qupq',

  vkCreateBuffer: CREATES,
  vkDestroyBuffer: DESTROYS,
  vkGetBufferMemoryRequirements: 'qqp:v',
  vkGetBufferDeviceAddress: 'qp:q',
  vkAllocateMemory: CREATES,
  vkFreeMemory: DESTROYS,
  vkBindBufferMemory: 'qqqq',
  vkMapMemory: 'qqqqup',

  vkCreateSemaphore: CREATES,
  vkDestroySemaphore: DESTROYS,
  vkGetSemaphoreCounterValue: 'qqp',
  vkWaitSemaphores: 'qpq',
  vkCreateQueryPool: CREATES,
  vkDestroyQueryPool: DESTROYS,
  vkGetQueryPoolResults: 'qquuzpqu',

  vkCreateShaderModule: CREATES,
  vkDestroyShaderModule: DESTROYS,
  vkCreatePipelineCache: CREATES,
  vkDestroyPipelineCache: DESTROYS,
  vkGetPipelineCacheData: 'qqpp',
  vkCreateComputePipelines: 'qquphp',
  vkDestroyPipeline: DESTROYS,
  vkCreatePipelineLayout: CREATES,
  vkDestroyPipelineLayout: DESTROYS,
  vkCreateDescriptorSetLayout: CREATES,
  vkDestroyDescriptorSetLayout: DESTROYS,
  vkCreateDescriptorPool: CREATES,
  vkDestroyDescriptorPool: DESTROYS,
  vkResetDescriptorPool: 'qqu',
  vkAllocateDescriptorSets: 'qpp',
  vkUpdateDescriptorSets: 'qupuh:v',

  vkCreateCommandPool: CREATES,
  vkDestroyCommandPool: DESTROYS,
  vkResetCommandPool: 'qqu',
  vkAllocateCommandBuffers: 'qpp',
  vkBeginCommandBuffer: 'qp',
  vkEndCommandBuffer: 'q',
  vkCmdPipelineBarrier: 'quuuupuhuh:v',
  vkCmdBindPipeline: 'quq:v',
  vkCmdBindDescriptorSets: 'ququupup:v',
  vkCmdPushConstants: 'qquuup:v',
  vkCmdDispatch: 'quuu:v',
  vkCmdCopyBuffer: 'qqqup:v',
  vkCmdFillBuffer: 'qqqqu:v',
  vkCmdResetQueryPool: 'qquu:v',
  vkCmdWriteTimestamp: 'ququ:v',
};

/** Each struct's type, and its members after `pNext`: 32 bits (u), 64 bits (q), or a pointer (p). */
const STRUCTS = {
  application: [0, 'pupuu'],
  instance: [1, 'upupup'],
  deviceQueue: [2, 'uuup'],
  device: [3, 'uupupupp'],
  submit: [4, 'uppupup'],
  memory: [5, 'qu'],
  semaphore: [9, 'u'],
  queryPool: [11, 'uuuu'],
  buffer: [12, 'uquuup'],
  shaderModule: [16, 'uqp'],
  pipelineCache: [17, 'uqp'],
  // The stage is a struct within it, which starts with its own type and `pNext`.
  computePipeline: [29, 'uqpuuqppqqu'],
  pipelineLayout: [30, 'uupup'],
  descriptorSetLayout: [32, 'uup'],
  descriptorPool: [33, 'uuup'],
  descriptorSets: [34, 'qup'],
  writeDescriptors: [35, 'quuuuppp'],
  commandPool: [39, 'uu'],
  commandBuffers: [40, 'quu'],
  begin: [42, 'up'],
  memoryBarrier: [46, 'uu'],
  memoryFlags: [1000060000, 'uu'],
  semaphoreType: [1000207002, 'uq'],
  timelineSubmit: [1000207003, 'upup'],
  semaphoreWait: [1000207004, 'uupp'],
  bufferAddress: [1000244001, 'q'],
} as const;

export const SHADER_STAGE_COMPUTE = 0x20;
export const DESCRIPTOR = { storageBuffer: 7, dynamicUniformBuffer: 8 };

type Member = number | bigint | ArrayBufferView | null;

/** The driver follows pointers that the collector cannot see. */
const pointedAt = new WeakMap<object, Member[]>();

/** A C struct. Members that are left out are zero. */
export function pack(layout: string, members: Member[]): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(8 * layout.length));
  let at = 0;
  [...layout].forEach((letter, i) => {
    const member = members[i] ?? 0;
    if (letter === 'u') return view.setUint32((at += 4) - 4, Number(member), true);
    const word = typeof member === 'object' ? koffi.address(member) : BigInt(member);
    at = Math.ceil(at / 8) * 8 + 8;
    return view.setBigUint64(at - 8, word, true);
  });
  pointedAt.set(view.buffer, members);
  return new Uint8Array(view.buffer, 0, Math.ceil(at / 8) * 8);
}

export function struct(
  name: keyof typeof STRUCTS,
  members: Member[],
  next: Member = null,
): Uint8Array<ArrayBuffer> {
  const [type, layout] = STRUCTS[name];
  return pack(`up${layout}`, [type, next, ...members]);
}

/** An array of structs. */
export function joined(structs: Uint8Array[]): Uint8Array {
  const all = new Uint8Array(Buffer.concat(structs));
  pointedAt.set(all.buffer, structs);
  return all;
}

export const handles = (...all: (Handle | number)[]): BigUint64Array =>
  BigUint64Array.from(all, BigInt);

const ERRORS: Record<number, string> = {
  [-1]: 'VK_ERROR_OUT_OF_HOST_MEMORY',
  [-2]: 'VK_ERROR_OUT_OF_DEVICE_MEMORY',
  [-3]: 'VK_ERROR_INITIALIZATION_FAILED',
  [-4]: 'VK_ERROR_DEVICE_LOST',
  [-5]: 'VK_ERROR_MEMORY_MAP_FAILED',
  [-8]: 'VK_ERROR_FEATURE_NOT_PRESENT',
  [-9]: 'VK_ERROR_INCOMPATIBLE_DRIVER',
  [-10]: 'VK_ERROR_TOO_MANY_OBJECTS',
  [-13]: 'VK_ERROR_UNKNOWN',
};
const OUT_OF_MEMORY = [-1, -2, -10];
export const DEVICE_LOST = -4;
export const INCOMPATIBLE_DRIVER = -9;

const LIBRARIES: Partial<Record<NodeJS.Platform, string[]>> = {
  win32: [inSystem32('vulkan-1.dll'), 'vulkan-1.dll'],
  // macOS does not look in these folders for a bare name.
  darwin: ['libvulkan.1.dylib', 'libMoltenVK.dylib'].flatMap((file) =>
    ['', '/usr/local/lib/', '/opt/homebrew/lib/'].map((folder) => folder + file),
  ),
};

export const INSTALL_ADVICE =
  "Install your GPU's Vulkan driver, or lavapipe to run on the CPU (Debian and Ubuntu: libvulkan1 and mesa-vulkan-drivers).";

export type Api = Record<keyof typeof SIGNATURES, Native>;

let loaded: Api | undefined;

export function vulkan(): Api {
  if (loaded) return loaded;
  const chosen = environment('SUPERSTEP_VULKAN');
  const names = chosen ? [chosen] : (LIBRARIES[process.platform] ?? ['libvulkan.so.1']);
  const library = loadLibrary(names, `No Vulkan loader was found. ${INSTALL_ADVICE}`);
  return (loaded = bind(library, SIGNATURES));
}

/** Throws if `result` is an error. `doing` completes "Vulkan failed while ...". */
export function check(result: number, doing: string): void {
  if (result >= 0) return;
  throw new SuperstepError(
    OUT_OF_MEMORY.includes(result) ? 'out-of-memory' : 'device-error',
    `Vulkan failed while ${doing}: ${ERRORS[result] ?? 'error'} (${result}).`,
  );
}

/** Calls a function whose last argument receives a handle or an address. */
export function produce(fn: Native, doing: string, ...args: unknown[]): Handle {
  const result = outWord();
  check(fn(...args, result) ?? 0, doing);
  return result[0];
}

/** The names that one of the two functions for extensions lists. */
export const extensionsOf = (fn: Native, ...args: unknown[]): string[] =>
  enumerate(fn, 260, ...args).map(fromCString);

/** Calls a function that lists things of `size` bytes. */
export function enumerate(fn: Native, size: number, ...args: unknown[]): Uint8Array[] {
  const count = new Uint32Array(1);
  check(fn(...args, count, null) ?? 0, 'answering a query');
  const all = new Uint8Array(size * count[0] + 8);
  check(fn(...args, count, all) ?? 0, 'answering a query');
  return Array.from({ length: count[0] }, (_, i) => all.slice(size * i, size * (i + 1)));
}
