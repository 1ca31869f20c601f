import { randomFillSync } from 'node:crypto';

export const randomBits = (length: number): Uint32Array<ArrayBuffer> =>
  randomFillSync(new Uint32Array(length));

/** Uniform from `least` up to 1. */
export function random(length: number, least = 0): Float32Array<ArrayBuffer> {
  const bits = randomBits(length);
  const floats = new Float32Array(bits.buffer);
  const step = (1 - least) / 2 ** 24;
  for (let i = 0; i < length; i++) floats[i] = least + (bits[i] >>> 8) * step;
  return floats;
}

let pool = new Float32Array(0);

/** Uniform from -1 up to 1. A gibibyte takes seconds to make, so it is shared: do not write to it. */
export function sharedRandom(length: number): Float32Array<ArrayBuffer> {
  if (pool.length < length) pool = random(length, -1);
  return pool.subarray(0, length);
}
