import { globalIdx } from 'superstep';

type Floats = Float32Array | Float64Array;

/* @kernel */
export function fillWithOnes<Type extends Floats>(x: Type): void {
  x[globalIdx.x] = 1;
}

/* @kernel */
export function addInto<Type extends Floats>(total: Type, part: Type): void {
  total[globalIdx.x] += part[globalIdx.x];
}
