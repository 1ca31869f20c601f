// Half-precision data as bits, since Node 20 and 22 have no Float16Array.
import type { TypedArray } from 'superstep';

/** A stand-in that has only the name and the bytes, which is all that the runtime needs. */
function standIn(): unknown {
  class Halves extends Uint16Array {}
  Object.defineProperty(Halves, 'name', { value: 'Float16Array' });
  Object.defineProperty(Halves.prototype, Symbol.toStringTag, { value: 'Float16Array' });
  return Halves;
}

/** Rounds towards zero. The values must be within the range of halves. */
export function toHalves(values: Float32Array): TypedArray {
  const words = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const bits = new Uint16Array(values.length);
  for (let i = 0; i < words.length; i++) {
    const exponent = ((words[i] >>> 23) & 255) - 112;
    const size =
      exponent > 0 ? (exponent << 10) | ((words[i] >>> 13) & 1023) : Math.abs(values[i]) * 2 ** 24;
    bits[i] = ((words[i] >>> 31) << 15) | size;
  }
  const Halves = ((globalThis as Record<string, unknown>).Float16Array ??= standIn());
  return new (Halves as new (buffer: ArrayBuffer) => TypedArray)(bits.buffer);
}

function valueOf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

export function fromHalves({ buffer, byteOffset, length }: TypedArray): Float32Array {
  const table = Float32Array.from({ length: 2 ** 16 }, (_, bits) => valueOf(bits));
  const bits = new Uint16Array(buffer, byteOffset, length);
  const values = new Float32Array(length);
  for (let i = 0; i < length; i++) values[i] = table[bits[i]];
  return values;
}
