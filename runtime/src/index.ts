export type { Feature } from './artifact';
export type {
  Adapter,
  Backend,
  DeviceInfo,
  Dispatch,
  Driver,
  Limits,
  Mark,
  ProgramSpec,
  Queue,
} from './backend';
export {
  adoptGpuDevice,
  gpuBufferOf,
  wrapGpuBuffer,
  type GpuBufferView,
} from './backends/webgpu/sharing';
export { sharedArrayOf } from './backends/cpu/sharing';
export { mulHigh, popcount } from './bits';
export {
  atomic,
  f16,
  i64,
  intrinsic,
  u64,
  warp,
  barrier,
  blockDim,
  blockIdx,
  cooperativeMatrix,
  f32,
  f64,
  globalDim,
  globalIdx,
  gridDim,
  i32,
  shared,
  superstep,
  threadIdx,
  u32,
  type CooperativeMatrix,
  type Dim3,
} from './builtins';
export { configure, type Configuration, type DeviceChoice } from './config';
export { devices, getDevice, registerBackend, type Device } from './devices';
export { SuperstepError, type ErrorCode } from './errors';
export { external, type ExternalOptions, type ExternalParam } from './external';
export { forStd } from './for-std';
export { defineHelper } from './helpers';
export { definePlainKernel } from './kernel';
export { defineField } from './memory/privates';
export { defineKernel } from './launch/extras';
export { launch } from './launch/launch';
export { prepare } from './launch/prepare';
export type { LaunchOptions, Shape, Size } from './launch/shape';
export { defineCall } from './loops/array-calls';
export { defineLoop } from './loops/loop';
export type { TypedArray } from './memory/elements';
export { pinnedArray } from './memory/pinned';
export { Vector, type Reshaped, type TransferOptions } from './memory/vector';
export { profile, type Profile } from './profile/profile';
export { stats, type Stats } from './stats';
export type { Stream, StreamEvent } from './stream';
