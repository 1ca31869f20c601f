// Constants with more digits than a double has, each times 2^BITS.
export const BITS = 1280n;

/** atan(1 / n), or atanh(1 / n) if the sign is positive. */
function inverseTangent(n: bigint, sign: bigint): bigint {
  let sum = 0n;
  for (let power = (1n << BITS) / n, k = 1n; power !== 0n; power /= sign * n * n, k += 2n)
    sum += power / k;
  return sum;
}

export const halfPi = (): bigint => 8n * inverseTangent(5n, -1n) - 2n * inverseTangent(239n, -1n);
export const ln2 = (): bigint => 2n * inverseTangent(3n, 1n);
export const ln10 = (): bigint => 3n * ln2() + 2n * inverseTangent(9n, 1n);

export const ratio = (a: bigint, b: bigint): bigint => (a << BITS) / b;
export const inverse = (a: bigint): bigint => ratio(1n << BITS, a);
