// The CUDA driver API. Numbers and signatures are those of cuda.h.
import { SuperstepError } from '../../errors';
import { bind, inSystem32, koffi, loadLibrary, outWord, type Native } from '../ffi';

const SIGNATURES = {
  cuInit: 'u',
  cuDriverGetVersion: 'p',
  cuGetErrorName: 'ip',
  cuGetErrorString: 'ip',
  cuDeviceGetCount: 'p',
  cuDeviceGet: 'pi',
  cuDeviceGetName: 'pii',
  cuDeviceGetAttribute: 'pii',
  cuDeviceTotalMem_v2: 'pi',
  cuDevicePrimaryCtxRetain: 'pi',
  cuDevicePrimaryCtxRelease_v2: 'i',
  cuCtxSetCurrent: 'h',
  cuStreamCreate: 'pu',
  cuStreamDestroy_v2: 'h',
  cuEventCreate: 'pu',
  cuEventDestroy_v2: 'h',
  cuEventRecord: 'hh',
  cuEventQuery: 'h',
  cuEventSynchronize: 'h',
  cuEventElapsedTime: 'phh',
  cuStreamWaitEvent: 'hhu',
  cuStreamQuery: 'h',
  cuStreamSynchronize: 'h',
  cuDeviceGetUuid: 'pi',
  cuMemAlloc_v2: 'pz',
  cuMemFree_v2: 'q',
  cuMemAllocAsync: 'pzh',
  cuMemFreeAsync: 'qh',
  cuMemHostAlloc: 'pzu',
  cuMemFreeHost: 'h',
  cuMemHostRegister_v2: 'hzu',
  cuMemHostUnregister: 'h',
  cuMemcpyDtoDAsync_v2: 'qqzh',
  cuMemsetD32Async: 'quzh',
  cuMemcpyHtoDAsync_v2: 'qhzh',
  cuMemcpyDtoHAsync_v2: 'hqzh',
  cuModuleLoadDataEx: 'ppupp',
  cuModuleUnload: 'h',
  cuModuleGetFunction: 'phs',
  cuFuncGetAttribute: 'pih',
  cuFuncSetAttribute: 'hii',
  cuLaunchKernel: 'huuuuuuuhhh',
  cuLaunchKernelEx: 'hhhh',
  cuGraphCreate: 'pu',
  cuGraphAddKernelNode: 'phpzp',
  cuGraphInstantiateWithFlags: 'phq',
  cuGraphLaunch: 'hh',
  cuGraphExecDestroy: 'h',
  cuGraphDestroy: 'h',
};

export const ATTRIBUTES = {
  maxThreadsPerBlock: 1,
  maxBlockDimX: 2,
  maxGridDimX: 5,
  maxSharedMemoryPerBlock: 8,
  kernelExecTimeout: 17,
  integrated: 18,
  computeCapabilityMajor: 75,
  computeCapabilityMinor: 76,
  singleToDoubleRatio: 87,
  maxSharedMemoryPerBlockOptIn: 97,
  memoryPoolsSupported: 115,
};
/** `CUlaunchConfig` in words. The grid comes first, and the shared bytes follow the block. */
export const CONFIG = { block: 3, stream: 8, words: 14 };
export const FUNCTION_MAX_THREADS_PER_BLOCK = 0;
export const FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 8;
export const STREAM_NON_BLOCKING = 1;
export const EVENT_DISABLE_TIMING = 2;
export const HOST_PORTABLE = 1;
export const JIT_ERROR_LOG_BUFFER = 5;
export const JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
export const ERROR_NOT_FOUND = 500;
export const ERROR_NOT_READY = 600;
const ERROR_OUT_OF_MEMORY = 2;

export type Api = Record<keyof typeof SIGNATURES, Native>;

let loaded: Api | undefined;

function library(): ReturnType<typeof loadLibrary> {
  const names = process.platform === 'win32' ? [inSystem32('nvcuda.dll')] : ['libcuda.so.1'];
  return loadLibrary(names, 'No NVIDIA driver was found. CUDA needs an NVIDIA GPU and its driver.');
}

export const cuda = (): Api => (loaded ??= bind(library(), SIGNATURES));

/** `cuFuncGetParamInfo`, which drivers before 12.4 lack. */
export function paramInfo(): Native | undefined {
  try {
    return bind(library(), { cuFuncGetParamInfo: 'hzpp' }).cuFuncGetParamInfo;
  } catch {
    return undefined;
  }
}

function describe(status: number): string {
  const [name, text] = [cuda().cuGetErrorName, cuda().cuGetErrorString].map((lookUp) => {
    const pointer = outWord();
    return lookUp(status, pointer) === 0 ? koffi.decode.string(pointer[0]) : `error ${status}`;
  });
  return `${name} (${text})`;
}

/** Throws unless `status` is success. `doing` completes "CUDA failed while ...". */
export function check(status: number, doing: string): void {
  if (status === 0) return;
  const code = status === ERROR_OUT_OF_MEMORY ? 'out-of-memory' : 'device-error';
  throw new SuperstepError(code, `CUDA failed while ${doing}: ${describe(status)}.`);
}

/** Gives the API, for calls on this context. Any other user of CUDA on this thread may have selected its own. */
export function enter(context: number): Api {
  check(loaded!.cuCtxSetCurrent(context), 'selecting a device');
  return loaded!;
}

/** Calls a function whose first argument receives a handle, an address or a size. */
export function produce(fn: Native, doing: string, ...args: unknown[]): number {
  const result = outWord();
  check(fn(result, ...args), doing);
  return Number(result[0]);
}
