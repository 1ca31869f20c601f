import type { Feature, Size3 } from '../../artifact';
import type { Adapter } from '../../backend';
import { environment } from '../../config';
import { doubleSlowdowns } from '../cards';
import { hex, offThread, setVariable, type Native } from '../ffi';
import { MOST_SPILLED_BYTES } from '../parts';
import {
  check,
  DEVICE,
  DEVICE_TYPE_ALL,
  DEVICE_TYPE_CPU,
  FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
  FP_DENORM,
  info,
  infoText,
  INSTALL_ADVICE,
  opencl,
  PLATFORM_NAME,
  PLATFORM_VERSION,
} from './bindings';
import { clockOf } from './clock';
import { OpenClDriver } from './driver';
import { avoidPoclLoops } from './pocl';
import { binariesFor, NO_COMPILER } from './programs';
import { awaiting, blocking, opening, type Work } from '../work';

const DRIVER_LIST = 'OCL_ICD_FILENAMES';
const MAX_HANDLES = 64;
/** OpenCL states no limit on the grid, but NVIDIA's driver has CUDA's. */
const GRID_SIZE: Size3 = [2 ** 31 - 1, 65_535, 65_535];

/** Lists platforms or devices. A driver that has none, or is broken, gives an empty list. */
function* handles(fn: Native, ...args: unknown[]): Work<number[]> {
  const [found, count] = [new BigUint64Array(MAX_HANDLES), new Uint32Array(1)];
  const status = yield* offThread(fn, ...args, MAX_HANDLES, found, count);
  return status === 0 ? [...found.subarray(0, count[0])].map(Number) : [];
}

interface Platform {
  name: string;
  version: string;
}

function adapterFor(id: string, handle: number, platform: Platform): Adapter | undefined {
  const api = opencl();
  const numbers = (query: number): number[] =>
    [...new BigUint64Array(info(api.clGetDeviceInfo, handle, query).buffer)].map(Number);
  const number = (query: number): number => numbers(query)[0];
  if (!number(DEVICE.available)) return undefined;

  const floats = number(DEVICE.singleFpConfig);
  const dividesExactly = (floats & FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) !== 0;
  const extensions = infoText(api.clGetDeviceInfo, handle, DEVICE.extensions);
  const features: Feature[] = ['f16'];
  if (extensions.includes('cl_khr_fp64')) features.push('f64');
  // Only the embedded profile may lack 64-bit integers.
  if (
    infoText(api.clGetDeviceInfo, handle, DEVICE.profile) === 'FULL_PROFILE' ||
    extensions.includes('cles_khr_int64')
  )
    features.push('i64');
  if (extensions.includes('cl_khr_int64_base_atomics')) features.push('atomics64');
  if (dividesExactly && floats & FP_DENORM) features.push('strict');
  const onCpu = number(DEVICE.type) & DEVICE_TYPE_CPU;
  const name = infoText(api.clGetDeviceInfo, handle, DEVICE.name);
  const hasCompiler = number(DEVICE.compilerAvailable) !== 0;
  const kind = onCpu ? 'software' : number(DEVICE.hostUnifiedMemory) ? 'integrated' : 'discrete';
  const version = `${platform.version} ${infoText(api.clGetDeviceInfo, handle, DEVICE.driverVersion)}`;
  const card = extensions.includes('cl_khr_device_uuid')
    ? hex(info(api.clGetDeviceInfo, handle, DEVICE.uuid).subarray(0, 16))
    : undefined;
  return {
    card,
    device: {
      id,
      backend: 'opencl',
      name,
      kind,
      memory: number(DEVICE.globalMemSize),
      features,
    },
    target: 'opencl',
    canEmulate: true,
    limits: {
      blockThreads: number(DEVICE.maxWorkGroupSize),
      blockSize: numbers(DEVICE.maxWorkItemSizes).slice(0, 3) as Size3,
      gridSize: GRID_SIZE,
      sharedBytes: number(DEVICE.localMemSize),
      arrayBytes: number(DEVICE.maxMemAllocSize),
      // On a CPU they lie on one thread's stack, and the process ends if that overflows.
      privateBytes: onCpu ? 2 << 20 : MOST_SPILLED_BYTES,
      arrays: Infinity,
    },
    get doubleSlowdown() {
      return doubleSlowdowns.get(card);
    },
    watchdog: extensions.includes('cl_nv_device_attribute_query')
      ? number(DEVICE.kernelExecTimeoutNv) !== 0
      : !onCpu,
    hasBinary: (artifact) => binariesFor(artifact, name).length > 0,
    whyNoCompiler: () => (hasCompiler ? undefined : NO_COMPILER),
    ...opening(function* () {
      const status = new Int32Array(1);
      const context = yield* offThread(
        api.clCreateContext,
        0,
        1,
        BigUint64Array.of(BigInt(handle)),
        0,
        0,
        status,
      );
      check(status[0], 'creating a context');
      // Warnings are about generated code, and some drivers print them.
      const buildFlags = [
        '-w',
        ...(dividesExactly ? ['-cl-fp32-correctly-rounded-divide-sqrt'] : []),
      ];
      const ownMemory = kind === 'discrete' ? number(DEVICE.globalMemSize) : 0;
      return new OpenClDriver(
        {
          handle,
          name,
          version,
          hasCompiler,
          ownMemory,
          buildFlags,
          clock: clockOf(platform.name),
        },
        context,
      );
    }),
  };
}

function* search(): Work<Adapter[]> {
  const api = opencl();
  const adapters: Adapter[] = [];
  let failure: unknown;
  const drivers = environment(DRIVER_LIST);
  const platforms = yield* handles(api.clGetPlatformIDs);
  // Khronos's loader cuts this variable short as it reads it, and child processes would lose drivers.
  if (drivers) setVariable(DRIVER_LIST, drivers);
  for (const [p, platform] of platforms.entries()) {
    try {
      const version = infoText(api.clGetPlatformInfo, platform, PLATFORM_VERSION);
      const name = infoText(api.clGetPlatformInfo, platform, PLATFORM_NAME);
      avoidPoclLoops(version);
      const found = yield* handles(api.clGetDeviceIDs, platform, DEVICE_TYPE_ALL);
      for (const [d, device] of found.entries()) {
        try {
          const adapter = adapterFor(`opencl:${p}.${d}`, device, { name, version });
          if (adapter) adapters.push(adapter);
        } catch (error) {
          failure = error;
        }
      }
    } catch (error) {
      failure = error;
    }
  }
  if (adapters.length > 0) return adapters;
  throw failure ?? new Error(`The OpenCL loader found no device. ${INSTALL_ADVICE}`);
}

export const probe = (): Promise<Adapter[]> => awaiting(search());
export const probeNow = (): Adapter[] => blocking(search());
