// The bit functions that GPUs have and JavaScript lacks. They work outside kernels too.

/** The number of bits that are set among a number's low 32. */
export function popcount(value: number): number {
  let count = 0;
  for (let bits = value | 0; bits !== 0; bits &= bits - 1) count++;
  return count;
}

/** The high 32 bits of the product of two `u32`s. `Math.imul` gives the low ones. */
export function mulHigh(a: number, b: number): number {
  const low = Math.floor(((a >>> 0) * (b & 0xffff)) / 0x10000);
  return Math.floor(((a >>> 0) * (b >>> 16) + low) / 0x10000);
}
