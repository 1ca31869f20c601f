import { LAVAPIPE_NESTING, type Adapter, type DeviceInfo, type Driver } from '../../backend';
import { Context } from '../../context';
import { WebGpuDriver } from './driver';
import { arrayBytesOf, spillBytesOf } from './limits';

/** A device gets only the limits that it asks for. */
const RAISED_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxComputeWorkgroupSizeZ',
  'maxComputeWorkgroupsPerDimension',
] as const;

/** Deno gives the vendor's PCI number. */
const VENDORS: Record<string, string> = {
  [0x1002]: 'amd',
  [0x106b]: 'apple',
  [0x10de]: 'nvidia',
  [0x8086]: 'intel',
};

const vendorOf = ({ vendor = '' }: GPUAdapterInfo): string => VENDORS[vendor] ?? vendor;

function nameOf(info: GPUAdapterInfo): string {
  const names = [info.device, info.description, `${vendorOf(info)} ${info.architecture ?? ''}`];
  return names.find((name) => /[^\d\s]/.test(name ?? ''))?.trim() ?? 'WebGPU';
}

/** WebGPU does not say whether a GPU is discrete. */
function kindOf(info: GPUAdapterInfo): DeviceInfo['kind'] {
  const isSoftware = /swiftshader|software|llvmpipe|warp|basic render/i.test(
    `${info.architecture} ${info.description}`,
  );
  if (info.isFallbackAdapter || isSoftware) return 'software';
  return /nvidia|amd/i.test(vendorOf(info)) ? 'discrete' : 'integrated';
}

/** A browser may hide what its adapter is. */
const mayBeLavapipe = (info: GPUAdapterInfo): boolean =>
  !/^(amd|apple|arm|google|intel|microsoft|nvidia|qualcomm)$/i.test(vendorOf(info));

/** What a GPUAdapter and a GPUDevice both tell. */
interface Abilities {
  info: GPUAdapterInfo;
  limits: GPUSupportedLimits;
  features: GPUSupportedFeatures;
}

/** `request` gives the device. It is told the features that kernels will use. */
export function adapterFor(
  { info, limits, features }: Abilities,
  request: (features: GPUFeatureName[]) => Promise<GPUDevice>,
): Adapter {
  // A kernel's warps must all have one size, and a ballot has 32 bits.
  const { subgroupMinSize: least = 0, subgroupMaxSize: most } = info;
  const warpSize = features.has('subgroups') && least === most && least <= 32 ? least : 0;
  const wanted: GPUFeatureName[] = warpSize ? ['subgroups'] : [];
  if (features.has('timestamp-query')) wanted.push('timestamp-query');
  const kind = kindOf(info);
  const groups = limits.maxComputeWorkgroupsPerDimension;
  return {
    device: {
      id: 'webgpu',
      backend: 'webgpu',
      name: nameOf(info),
      kind,
      memory: 0,
      features: warpSize ? (['f16', 'subgroups'] as const) : (['f16'] as const),
    },
    target: 'wgsl',
    canEmulate: true,
    watchdog: kind !== 'software',
    limits: {
      blockThreads: limits.maxComputeInvocationsPerWorkgroup,
      blockSize: [
        limits.maxComputeWorkgroupSizeX,
        limits.maxComputeWorkgroupSizeY,
        limits.maxComputeWorkgroupSizeZ,
      ],
      gridSize: [groups, groups, groups],
      sharedBytes: limits.maxComputeWorkgroupStorageSize,
      arrayBytes: arrayBytesOf(limits),
      privateBytes: spillBytesOf(limits),
      // One is for fault records.
      arrays: limits.maxStorageBuffersPerShaderStage - 1,
      nesting: mayBeLavapipe(info) ? LAVAPIPE_NESTING : undefined,
    },
    open: async () => new WebGpuDriver(await request(wanted), warpSize, mayBeLavapipe(info)),
  };
}

export const ADAPTER_OPTIONS: GPURequestAdapterOptions = { powerPreference: 'high-performance' };

export async function adaptersOf(
  ask: () => Promise<GPUAdapter | null>,
  advice: () => string,
): Promise<Adapter[]> {
  async function find(): Promise<Adapter> {
    const found = await ask();
    if (!found) throw new Error(`WebGPU found no adapter. ${advice()}`);
    const requiredLimits = Object.fromEntries(
      RAISED_LIMITS.map((name) => [name, found.limits[name]]),
    );
    return adapterFor(found, (requiredFeatures) =>
      found.requestDevice({ requiredLimits, requiredFeatures }),
    );
  }
  // A GPUAdapter gives only one device, and may have expired. After a loss, it may be another GPU's.
  async function open(): Promise<Driver> {
    const found = await find();
    Object.assign(adapter, found, { open });
    const driver = (await found.open()) as WebGpuDriver;
    void driver.device.lost.then(() => Context.retire(adapter));
    return driver;
  }
  const adapter: Adapter = { ...(await find()), open };
  return [adapter];
}

export async function probe(): Promise<Adapter[]> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu)
    throw new Error(
      'This browser has no WebGPU, or the page is not served over HTTPS or from localhost.',
    );
  return adaptersOf(
    () => gpu.requestAdapter(ADAPTER_OPTIONS),
    () => 'The browser may have blocked this GPU or its driver.',
  );
}
