// What kernels import. The compiler replaces every use, so the bodies run only by mistake. The casts
// are the exception: they work anywhere.
import { SETUP_HINT, SuperstepError } from './errors';
import type { TypedArray, TypedArrayClass } from './memory/elements';

/** A signed 32-bit integer. */
export type i32 = number;
/** An unsigned 32-bit integer. */
export type u32 = number;
/** A float of at least single precision. */
export type f32 = number;
/** A double. */
export type f64 = number;

/** Converts as a store into an `Int32Array` does. */
export const i32 = (value: number): i32 => value | 0;
/** Converts as a store into a `Uint32Array` does. */
export const u32 = (value: number): u32 => value >>> 0;
/** Converts as a store into a `Float32Array` does. */
export const f32 = (value: number): f32 => Math.fround(value);
/** Converts as a store into a `Float64Array` does. What is computed from it is a double too. */
export const f64 = (value: number): f64 => +value;

/** A position or a size along three axes. */
export interface Dim3 {
  readonly x: i32;
  readonly y: i32;
  readonly z: i32;
}

function outsideKernel(name: string): never {
  throw new SuperstepError(
    'outside-kernel',
    `${name} works only in a kernel that launch() runs. ${SETUP_HINT}`,
  );
}

function dim3(name: string): Dim3 {
  return {
    get x() {
      return outsideKernel(name);
    },
    get y() {
      return outsideKernel(name);
    },
    get z() {
      return outsideKernel(name);
    },
  };
}

/** This thread's position in the launch. */
export const globalIdx: Dim3 = /* @__PURE__ */ dim3('globalIdx');
/** The number of threads that the launch asked for. */
export const globalDim: Dim3 = /* @__PURE__ */ dim3('globalDim');
/** This thread's position in its block. */
export const threadIdx: Dim3 = /* @__PURE__ */ dim3('threadIdx');
/** This block's position in the grid. */
export const blockIdx: Dim3 = /* @__PURE__ */ dim3('blockIdx');
/** The number of threads in a block. */
export const blockDim: Dim3 = /* @__PURE__ */ dim3('blockDim');
/** The number of blocks in the grid. */
export const gridDim: Dim3 = /* @__PURE__ */ dim3('gridDim');

/** A zeroed array that a block's threads share. Its length is made of constants and `blockDim`. */
export const shared: <Data extends TypedArray>(
  type: TypedArrayClass<Data>,
  length: number,
) => Data = () => outsideKernel('shared()');

/** Runs `body`, then waits until every thread of the block has. */
export const superstep: (body: () => void) => void = () => outsideKernel('superstep()');

/** Waits until every thread of the block is here. Each then sees what the others wrote before. */
export const barrier: () => void = () => outsideKernel('barrier()');
