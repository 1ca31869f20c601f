import type { Adapter, Device } from '../../backend';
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
}: GPUAdapterInfo): Device['kind'] {
  if (
    isFallbackAdapter ||
    /swiftshader|software|llvmpipe|warp/i.test(`${architecture} ${description}`)
  )
    return 'software';
  return /nvidia|amd/i.test(vendor) ? 'discrete' : 'integrated';
}

export async function adaptersOf(gpu: GPU, advice: string): Promise<Adapter[]> {
  const request = async (): Promise<GPUAdapter> => {
    const found = await gpu.requestAdapter({ powerPreference: 'high-performance' });
    if (!found) throw new Error(`WebGPU found no adapter. ${advice}`);
    return found;
  };
  const { info, limits, features } = await request();
  // A kernel's warps must all have one size, and a ballot has 32 bits.
  const { subgroupMinSize: least = 0, subgroupMaxSize: most } = info;
  const warpSize = features.has('subgroups') && least === most && least <= 32 ? least : 0;
  const groups = limits.maxComputeWorkgroupsPerDimension;
  const adapter: Adapter = {
    device: Object.freeze({
      id: 'webgpu',
      backend: 'webgpu',
      name:
        info.device || info.description || `${info.vendor} ${info.architecture}`.trim() || 'WebGPU',
      kind: kindOf(info),
      memory: 0,
      features: warpSize ? (['f16', 'subgroups'] as const) : (['f16'] as const),
    }),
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
    async open() {
      const requiredLimits = Object.fromEntries(RAISED_LIMITS.map((name) => [name, limits[name]]));
      // An adapter gives only one device, and may have expired since the probe.
      return new WebGpuDriver(
        await (
          await request()
        ).requestDevice({ requiredLimits, requiredFeatures: warpSize ? ['subgroups'] : [] }),
        warpSize,
      );
    },
  };
  return [adapter];
}

export async function probe(): Promise<Adapter[]> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu)
    throw new Error(
      'This browser has no WebGPU, or the page is not served over HTTPS or from localhost.',
    );
  return adaptersOf(gpu, 'The browser may have blocked this GPU or its driver.');
}
