import { globalIdx } from 'superstep';
import { curve } from './curve.js';

/* @kernel */
export function shade(x: Int32Array, y: Int32Array) {
  const i = globalIdx.x;
  y[i] = curve(x[i]) + 54321;
}

/* @kernel */
export function neverLaunched(y: Int32Array) {
  y[globalIdx.x] = 98765;
}
