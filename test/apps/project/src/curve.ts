import type { i32 } from 'superstep';

export const STEEPNESS = 3;

/* @device */
export function curve(x: i32): i32 {
  return (x * x * STEEPNESS) % 1000;
}
