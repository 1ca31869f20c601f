import { atomic, globalIdx, type i32 } from 'superstep';

type Floats = Float32Array | Float64Array;

/* @kernel */
export function fillWithOnes<Type extends Floats>(x: Type): void {
  x[globalIdx.x] = 1;
}

/* @kernel */
export function addInto<Type extends Floats>(total: Type, part: Type): void {
  total[globalIdx.x] += part[globalIdx.x];
}

type Bits = Uint32Array | Uint8Array;

/* @kernel */
export function copy<Type extends Bits>(from: Type, to: Type): void {
  to[globalIdx.x] = from[globalIdx.x];
}

/* @kernel */
export function compare<Type extends Bits>(a: Type, b: Type, changed: Int32Array, mark: i32): void {
  if (a[globalIdx.x] !== b[globalIdx.x]) atomic.max(changed, 0, mark);
}
