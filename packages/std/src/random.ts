import { forStd, u32, type f32 } from 'superstep';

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
  const [a, b, c, d] = [word(counter[0]), word(counter[1]), word(counter[2]), word(counter[3])];
  return forStd.philox(a, b, c, d, word(key[0]), word(key[1]));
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
