// Elements are compared by their bits, so that -0, NaN and denormals are right on every device, and
// 64-bit elements need no feature.
import type { i32, u32 } from 'superstep';
import type { ElementType } from './operands';

/** How to read the highest part of an element. */
export interface Order {
  /** The bit that makes it negative, or 0. */
  sign: i32;
  /** The bits to turn over in a negative element. */
  flip: i32;
  /** A float's infinity. It is -1 for an integer. */
  infinity: i32;
}

const INFINITIES: Partial<Record<ElementType, [high: number, bits: number]>> = {
  f16: [0x7c00, 16],
  f32: [0x7f800000, 32],
  f64: [0x7ff00000, 32],
};

/** `bits` is the size of a part. */
export function orderOf(type: ElementType, bits: number): Order {
  const sign = type[0] === 'u' ? 0 : 1 << (bits - 1);
  const float = INFINITIES[type];
  if (!float) return { sign, flip: sign, infinity: -1 };
  return { sign, flip: sign | (sign - 1), infinity: float[0] >> (float[1] - bits) };
}

/** The highest part, as an unsigned number that sorts as the element does. */
/* @device */
export const highKey = (high: number, order: Order): u32 =>
  (high ^ (high & order.sign ? order.flip : order.sign)) >>> 0;

/** The same for the lower of two parts. */
/* @device */
export const lowKey = (high: number, low: number, order: Order): u32 =>
  (high & order.sign && order.infinity >= 0 ? low ^ order.flip : low) >>> 0;

/** An element of one part has a `low` of 0. */
/* @device */
export function isNotANumber(high: number, low: number, order: Order): boolean {
  const size = (high & ~order.sign) >>> 0;
  return (
    size > order.infinity >>> 0 ||
    (low !== 0 && order.infinity >= 0 && size === order.infinity >>> 0)
  );
}
