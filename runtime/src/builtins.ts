// What kernels import. The compiler replaces every use, so the bodies run only by mistake. The casts
// are the exception: they work anywhere.
import { SETUP_HINT, SuperstepError } from './errors';
import type { BigIntArray, IntegerArray, TypedArray, TypedArrayClass } from './memory/elements';

/** A signed 32-bit integer. */
export type i32 = number;
/** An unsigned 32-bit integer. */
export type u32 = number;
/** A signed 64-bit integer. */
export type i64 = bigint;
/** An unsigned 64-bit integer. */
export type u64 = bigint;
/** A half. A kernel computes with it as an `f32`. */
export type f16 = number;
/** A float of at least single precision. */
export type f32 = number;
/** A double. */
export type f64 = number;

/** Converts as a store into an `Int32Array` does. */
export const i32 = (value: number): i32 => value | 0;
/** Converts as a store into a `Uint32Array` does. */
export const u32 = (value: number): u32 => value >>> 0;
/** Converts as a store into a `BigInt64Array` does. It takes a whole number too. */
export const i64 = (value: bigint | number): i64 => BigInt.asIntN(64, BigInt(value));
/** Converts as a store into a `BigUint64Array` does. It takes a whole number too. */
export const u64 = (value: bigint | number): u64 => BigInt.asUintN(64, BigInt(value));

/** Converts as a store into a `Float16Array` does. */
export function f16(value: number): f16 {
  const size = Math.abs(value);
  if (!(size < 65520)) return value * Infinity;
  let unit = 2 ** -24;
  while (size >= 2048 * unit) unit *= 2;
  // Adding 2^52 units leaves no room for a fraction of one, and a double rounds to even.
  return Math.sign(value) * (size + 2 ** 52 * unit - 2 ** 52 * unit);
}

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

/** An object whose members, given as a list of words, all throw. */
function kernelOnly<Members>(name: string, members: string): Members {
  const throwing = members.split(' ').map((member) => [member, { get: () => outsideKernel(name) }]);
  return Object.defineProperties({}, Object.fromEntries(throwing)) as Members;
}

const dim3 = (name: string): Dim3 => kernelOnly(name, 'x y z');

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

/**
 * A zeroed array that a block's threads share, of a class or of the same class as another array. Given an object, or an
 * array of them, it holds objects with the same members. Its length is made of constants and `blockDim`.
 */
export const shared: {
  <Item extends object & { BYTES_PER_ELEMENT?: never }>(
    like: readonly Item[] | Item,
    length: number,
  ): Item[];
  <Data extends TypedArray>(type: TypedArrayClass<Data> | Data, length: number): Data;
} = () => outsideKernel('shared()');

/** `f32` sums that the threads of a block hold between them. */
export interface CooperativeMatrix {
  /**
   * Adds the product of two row-major tiles: rows by `depth` in `a`, and `depth` by columns in `b`. A stride is the
   * distance between rows. On CUDA, tensor cores multiply shared `Float16Array`s.
   */
  multiplyAdd(
    a: ArrayLike<number>,
    aStart: number,
    aStride: number,
    b: ArrayLike<number>,
    bStart: number,
    bStride: number,
    depth: number,
  ): void;
  /** Visits this thread's share of the elements. Each element belongs to one thread. */
  forEach(visit: (value: f32, row: i32, column: i32) => void): void;
}

/** A matrix of zeros. Its sizes are constant multiples of 16, and the kernel's marker gives the block. */
export const cooperativeMatrix: (rows: number, columns: number) => CooperativeMatrix = () =>
  outsideKernel('cooperativeMatrix()');

/** Runs `body`, then waits until every thread of the block has. */
export const superstep: (body: () => void) => void = () => outsideKernel('superstep()');

/** Waits until every thread of the block is here. Each then sees what the others wrote before. */
export const barrier: () => void = () => outsideKernel('barrier()');

type Update<Data> = {
  (array: Data, index: number, value: number): number;
  (array: BigIntArray, index: number, value: bigint): bigint;
};

type NumberArray = IntegerArray | Float32Array | Float64Array;

/** Each update gives the element's old value. They are relaxed: they order no other access. */
export interface Atomic {
  add: Update<NumberArray>;
  sub: Update<NumberArray>;
  min: Update<NumberArray>;
  max: Update<NumberArray>;
  and: Update<IntegerArray>;
  or: Update<IntegerArray>;
  xor: Update<IntegerArray>;
  exchange: Update<NumberArray>;
  /** Stores `value` if the element is `expected`. Floats are compared by their bits. */
  compareExchange(array: NumberArray, index: number, expected: number, value: number): number;
  compareExchange(array: BigIntArray, index: number, expected: bigint, value: bigint): bigint;
  load(array: NumberArray, index: number): number;
  load(array: BigIntArray, index: number): bigint;
  store(array: NumberArray, index: number, value: number): void;
  store(array: BigIntArray, index: number, value: bigint): void;
}

/** Atomic operations on an element of an argument or of a shared array. */
export const atomic: Atomic = /* @__PURE__ */ kernelOnly(
  'atomic',
  'add sub min max and or xor exchange compareExchange load store',
);

/** A warp is `size` consecutive threads of a block. All the block's threads must reach each operation. */
export interface Warp {
  /** A power of two from 1 to 32, which depends on the device. */
  readonly size: i32;
  /** This thread's position in its warp. */
  readonly lane: i32;
  sum(value: number): number;
  sum(value: bigint): bigint;
  min(value: number): number;
  max(value: number): number;
  /** The value of the thread at `lane` modulo `size`, or this thread's if there is none. */
  shuffle(value: number, lane: number): number;
  shuffle(value: bigint, lane: number): bigint;
  shuffle(value: boolean, lane: number): boolean;
  /** A bit for each lane whose test is true. */
  ballot(test: boolean): u32;
  /** A bit for each lane whose value has the same lowest `bits` bits. That count is a constant, 32 by default. */
  match(value: number, bits?: number): u32;
  any(test: boolean): boolean;
  all(test: boolean): boolean;
}

/** Operations across the threads of a warp. */
export const warp: Warp = /* @__PURE__ */ kernelOnly(
  'warp',
  'size lane sum min max shuffle ballot match any all',
);

/** For each target, an expression or statements that return, in the names of the fallback's parameters. */
export interface IntrinsicSources {
  cuda?: string;
  opencl?: string;
  wgsl?: string;
}

/** A function that is a target's own code where `sources` has some, and `fallback` elsewhere. */
export const intrinsic = <Fallback extends (...args: never[]) => unknown>(
  _sources: IntrinsicSources,
  fallback: Fallback,
): Fallback => fallback;
