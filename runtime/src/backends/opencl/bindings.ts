// OpenCL 1.2. Numbers and signatures are those of cl.h.
import { environment } from '../../config';
import { SuperstepError } from '../../errors';
import { bind, fromCString, inSystem32, loadLibrary, outWord, type Native } from '../ffi';

const SIGNATURES = {
  clGetPlatformIDs: 'upp',
  clGetPlatformInfo: 'huzpp',
  clGetDeviceIDs: 'hqupp',
  clGetDeviceInfo: 'huzpp',
  clCreateContext: 'huphhp:h',
  clReleaseContext: 'h',
  clCreateCommandQueue: 'hhqp:h',
  clReleaseCommandQueue: 'h',
  clCreateBuffer: 'hqzhp:h',
  clReleaseMemObject: 'h',
  clEnqueueFillBuffer: 'hhpzzzuhh',
  clEnqueueWriteBuffer: 'hhuzzpuhh',
  clEnqueueReadBuffer: 'hhuzzpuhh',
  clCreateProgramWithSource: 'huphp:h',
  clCreateProgramWithBinary: 'huppppp:h',
  clGetProgramInfo: 'huzpp',
  clBuildProgram: 'hupshh',
  clGetProgramBuildInfo: 'hhuzpp',
  clReleaseProgram: 'h',
  clCreateKernel: 'hsp:h',
  clGetKernelInfo: 'huzpp',
  clGetKernelArgInfo: 'huuzpp',
  clSetKernelArg: 'huzh',
  clEnqueueNDRangeKernel: 'hhuhppuhh',
  clEnqueueMarkerWithWaitList: 'huhp',
  clGetEventInfo: 'huzpp',
  clGetEventProfilingInfo: 'huzpp',
  clWaitForEvents: 'up',
  clEnqueueBarrierWithWaitList: 'huph',
  clEnqueueCopyBuffer: 'hhhzzzuhh',
  clEnqueueMapBuffer: 'hhuqzzuhhp:h',
  clEnqueueUnmapMemObject: 'hhhuhh',
  clReleaseKernel: 'h',
  clFinish: 'h',
  clReleaseEvent: 'h',
  clFlush: 'h',
};

export const PROGRAM_BINARY_SIZES = 0x1165;
export const PROGRAM_BINARIES = 0x1166;
export const PLATFORM_VERSION = 0x0901;
export const PLATFORM_NAME = 0x0902;
export const DEVICE = {
  type: 0x1000,
  maxWorkGroupSize: 0x1004,
  maxWorkItemSizes: 0x1005,
  maxMemAllocSize: 0x1010,
  singleFpConfig: 0x101b,
  globalMemSize: 0x101f,
  localMemSize: 0x1023,
  available: 0x1027,
  compilerAvailable: 0x1028,
  name: 0x102b,
  driverVersion: 0x102d,
  profile: 0x102e,
  extensions: 0x1030,
  hostUnifiedMemory: 0x1035,
  uuid: 0x106a,
  kernelExecTimeoutNv: 0x4005,
};
export const DEVICE_TYPE_CPU = 1 << 1;
export const DEVICE_TYPE_ALL = 0xffffffff;
export const FP_DENORM = 1 << 0;
export const FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7;
export const MEM_READ_WRITE = 1;
export const MEM_ALLOC_HOST_PTR = 1 << 4;
export const MAP_READ_WRITE = 3;
export const QUEUE_PROFILING_ENABLE = 1 << 1;
export const PROFILING_COMMAND_END = 0x1283;
export const PROGRAM_BUILD_LOG = 0x1183;
export const INVALID_KERNEL_NAME = -46;
export const INVALID_WORK_GROUP_SIZE = -54;
export const KERNEL_NUM_ARGS = 0x1191;
export const KERNEL_ARG_TYPE_NAME = 0x1198;
export const EVENT_COMMAND_EXECUTION_STATUS = 0x11d3;

const ERRORS: Record<number, string> = {
  [-2]: 'CL_DEVICE_NOT_AVAILABLE',
  [-4]: 'CL_MEM_OBJECT_ALLOCATION_FAILURE',
  [-5]: 'CL_OUT_OF_RESOURCES',
  [-6]: 'CL_OUT_OF_HOST_MEMORY',
  [-11]: 'CL_BUILD_PROGRAM_FAILURE',
  [-30]: 'CL_INVALID_VALUE',
  [-36]: 'CL_INVALID_COMMAND_QUEUE',
  [-51]: 'CL_INVALID_ARG_SIZE',
  [-54]: 'CL_INVALID_WORK_GROUP_SIZE',
  [-55]: 'CL_INVALID_WORK_ITEM_SIZE',
  [-61]: 'CL_INVALID_BUFFER_SIZE',
  [-63]: 'CL_INVALID_GLOBAL_WORK_SIZE',
};
const OUT_OF_MEMORY = [-4, -6, -61];

const LIBRARIES: Partial<Record<NodeJS.Platform, string[]>> = {
  win32: [inSystem32('OpenCL.dll'), 'OpenCL.dll'],
  darwin: ['/System/Library/Frameworks/OpenCL.framework/OpenCL'],
};

export const INSTALL_ADVICE =
  "Install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian and Ubuntu: pocl-opencl-icd).";

export type Api = Record<keyof typeof SIGNATURES, Native>;

let loaded: Api | undefined;

export function opencl(): Api {
  const names = LIBRARIES[process.platform] ?? ['libOpenCL.so.1', 'libOpenCL.so'];
  const chosen = environment('SUPERSTEP_OPENCL');
  return (loaded ??= bind(
    loadLibrary(chosen ? [chosen] : names, `No OpenCL loader was found. ${INSTALL_ADVICE}`),
    SIGNATURES,
  ));
}

/** Throws unless `status` is success. `doing` completes "OpenCL failed while ...". */
export function check(status: number, doing: string): void {
  if (status === 0) return;
  const code = OUT_OF_MEMORY.includes(status) ? 'out-of-memory' : 'device-error';
  throw new SuperstepError(
    code,
    `OpenCL failed while ${doing}: ${ERRORS[status] ?? 'error'} (${status}).`,
  );
}

/** Calls a function that returns a handle and reports through its last argument. */
export function create(fn: Native, doing: string, ...args: unknown[]): number {
  const status = new Int32Array(1);
  const handle = fn(...args, status);
  check(status[0], doing);
  return handle;
}

/** Calls one of the `clGet...Info` functions. The result is padded, so it can be read as 64-bit words. */
export function info(fn: Native, ...args: unknown[]): Uint8Array<ArrayBuffer> {
  const size = outWord();
  check(fn(...args, 0, null, size), 'answering a query');
  const bytes = new Uint8Array(8 * Math.ceil((Number(size[0]) + 1) / 8));
  check(fn(...args, size[0], bytes, null), 'answering a query');
  return bytes;
}

export const infoText = (fn: Native, ...args: unknown[]): string => fromCString(info(fn, ...args));
