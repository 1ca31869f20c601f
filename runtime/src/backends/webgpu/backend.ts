import type { Adapter, DeviceInfo } from '../../backend';
import { WebGpuDriver } from './driver';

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

/** WebGPU does not say whether a GPU is discrete. */
function kindOf({
  vendor,
  architecture,
  description,
  isFallbackAdapter,
}: GPUAdapterInfo): DeviceInfo['kind'] {
  if (
    isFallbackAdapter ||
    /swiftshader|software|llvmpipe|warp/i.test(`${architecture} ${description}`)
  )
    return 'software';
  return /nvidia|amd/i.test(vendor) ? 'discrete' : 'integrated';
}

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
  const groups = limits.maxComputeWorkgroupsPerDimension;
  return {
    device: {
      id: 'webgpu',
      backend: 'webgpu',
      name:
        info.device || info.description || `${info.vendor} ${info.architecture}`.trim() || 'WebGPU',
      kind: kindOf(info),
      memory: 0,
      features: warpSize ? (['f16', 'subgroups'] as const) : (['f16'] as const),
    },
    target: 'wgsl',
    limits: {
      blockThreads: limits.maxComputeInvocationsPerWorkgroup,
      blockSize: [
        limits.maxComputeWorkgroupSizeX,
        limits.maxComputeWorkgroupSizeY,
        limits.maxComputeWorkgroupSizeZ,
      ],
      gridSize: [groups, groups, groups],
      sharedBytes: limits.maxComputeWorkgroupStorageSize,
      arrayBytes:
        Math.floor(Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize) / 16) * 16,
      // One is for fault records.
      arrays: limits.maxStorageBuffersPerShaderStage - 1,
    },
    open: async () => new WebGpuDriver(await request(wanted), warpSize),
  };
}

export const ADAPTER_OPTIONS: GPURequestAdapterOptions = { powerPreference: 'high-performance' };

export async function adaptersOf(
  ask: () => Promise<GPUAdapter | null>,
  advice: () => string,
): Promise<Adapter[]> {
  const request = async (): Promise<GPUAdapter> => {
    const found = await ask();
    if (!found) throw new Error(`WebGPU found no adapter. ${advice()}`);
    return found;
  };
  const probed = await request();
  const requiredLimits = Object.fromEntries(
    RAISED_LIMITS.map((name) => [name, probed.limits[name]]),
  );
  // An adapter gives only one device, and may have expired since the probe.
  return [
    adapterFor(probed, async (requiredFeatures) =>
      (await request()).requestDevice({ requiredLimits, requiredFeatures }),
    ),
  ];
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
