// Where a record's numbers lie in a buffer. It is the layout of a C struct, on every device.
import { getOrInsert } from '../maps';
import { isBig, type ArrayVariable, type Const, type Routine, type Type } from './nodes';
import { arraysDeclaredIn } from './walk';

export const bytesOf = (type: Type): number => (type === 'f64' || isBig(type) ? 8 : 4);

/** Of a private array. */
export const bytesIn = ({ length, element }: ArrayVariable): number =>
  (length as Const).value * bytesOf(element);

export const totalBytesOf = (arrays: ArrayVariable[]): number =>
  arrays.reduce((sum, array) => sum + bytesIn(array), 0);

export const privateArraysOf = ({ body }: Routine): ArrayVariable[] =>
  arraysDeclaredIn(body).filter(({ space }) => space === 'private');

/** In CUDA and OpenCL. Narrow integers take a word in shared memory, for atomic operations. */
export function elementBytes({ element, narrow, space }: ArrayVariable): number {
  if (!narrow || (space !== 'buffer' && narrow !== 'f16')) return bytesOf(element);
  return narrow.includes('8') ? 1 : 2;
}

const MAX_STATIC_SHARED = 48 << 10;
/** A swizzle repeats after so many bytes, and its array starts on a multiple of them. */
export const SWIZZLE_BYTES = 1024;

/** The bytes that CUDA must be asked for at the launch, since it cannot declare so many. */
export function dynamicSharedBytes(arrays: ArrayVariable[]): number | undefined {
  const total = (unit: number): number =>
    arrays.reduce((sum, array) => sum + roundUp(paddedBytes(array), unit), 0);
  // Declared arrays lie in any order, so there may be a gap before each swizzled one.
  const maySwizzle = arrays.some(
    (array) => array.narrow === 'f16' && paddedBytes(array) % SWIZZLE_BYTES === 0,
  );
  return total(maySwizzle ? SWIZZLE_BYTES : 1) > MAX_STATIC_SHARED ? total(1) : undefined;
}

/** Of a shared array of constant length, and 0 for any other. */
export const paddedBytes = (array: ArrayVariable): number =>
  array.length!.kind === 'const' ? roundUp(array.length!.value * elementBytes(array), 16) : 0;

export interface Layout {
  size: number;
  offsets: Map<ArrayVariable, number>;
}

const layouts = new WeakMap<ArrayVariable, Layout>();
const roundUp = (size: number, unit: number): number => Math.ceil(size / unit) * unit;

export function layoutOf(buffer: ArrayVariable): Layout {
  return getOrInsert(layouts, buffer, () => {
    const offsets = new Map<ArrayVariable, number>();
    let [end, alignment] = [0, 4];
    for (const field of buffer.fields!) {
      const bytes = bytesOf(field.element);
      offsets.set(field, roundUp(end, bytes));
      [end, alignment] = [roundUp(end, bytes) + bytes, Math.max(alignment, bytes)];
    }
    return { size: roundUp(end, alignment), offsets };
  });
}

/** The largest power of two, up to 16, on a multiple of which every record starts. */
export function alignmentOf(buffer: ArrayVariable): number {
  const { size } = layoutOf(buffer);
  return Math.min(size & -size, 16);
}
