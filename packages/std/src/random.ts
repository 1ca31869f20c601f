// Philox4x32-10, from "Parallel random numbers: as easy as 1, 2, 3" by Salmon, Moraes, Dror and Shaw.
import { mulHigh, u32, type f32 } from 'superstep';

const ROUNDS = 10;
const MULTIPLIERS = [0xd2511f53, 0xcd9e8d57] as const;
const KEY_STEPS = [0x9e3779b9, 0xbb67ae85] as const;

const productLow = (a: u32, b: u32): u32 => u32(Math.imul(a, b));

/** Its type makes what is plainly a fraction a build error. */
const word = (value: u32): u32 => u32(value);

/** Takes only the 24 bits that an `f32` holds, so that every precision gives one value. */
const fraction = (bits: u32): f32 => (bits >>> 8) * 2 ** -24;

/**
 * The four random 32-bit words that Philox4x32-10 gives for a counter and a key.
 * @device
 */
export function philox(
  counter: readonly [u32, u32, u32, u32],
  key: readonly [u32, u32],
): [u32, u32, u32, u32] {
  let a = word(counter[0]);
  let b = word(counter[1]);
  let c = word(counter[2]);
  let d = word(counter[3]);
  let firstKey = word(key[0]);
  let secondKey = word(key[1]);
  /* @unroll */
  for (let round = 0; round < ROUNDS; round++) {
    const nextA = u32(mulHigh(MULTIPLIERS[1], c) ^ b ^ firstKey);
    const nextC = u32(mulHigh(MULTIPLIERS[0], a) ^ d ^ secondKey);
    b = productLow(MULTIPLIERS[1], c);
    d = productLow(MULTIPLIERS[0], a);
    a = nextA;
    c = nextC;
    firstKey = u32(firstKey + KEY_STEPS[0]);
    secondKey = u32(secondKey + KEY_STEPS[1]);
  }
  return [a, b, c, d];
}

const draw = (seed: u32, stream: u32, counter: u32): [u32, u32, u32, u32] =>
  philox([counter, 0, stream, 0], [seed, 0]);

/**
 * A uniform random number in [0, 1). The same three integers give the same number on every device.
 * @device
 */
export const random = (seed: u32, stream: u32, counter: u32): f32 =>
  fraction(draw(seed, stream, counter)[0]);

/**
 * A finite normal random number, with mean 0 and variance 1. It is independent of `random`'s.
 * @device
 */
export function randomNormal(seed: u32, stream: u32, counter: u32): f32 {
  const [, , radial, angular] = draw(seed, stream, counter);
  // A `fastmath` logarithm of nearly 1 can be positive.
  const radius = Math.sqrt(2 * Math.abs(Math.log(1 - fraction(radial))));
  // Devices' cosines are best between -π and π.
  return radius * Math.cos(Math.PI * (2 * fraction(angular) - 1));
}
