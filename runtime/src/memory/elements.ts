import type { ElementType } from '../artifact';

/** The typed arrays that kernels take. */
export type TypedArray = Int32Array | Uint32Array | Float32Array | Float64Array;

export interface TypedArrayClass<Data extends TypedArray> {
  readonly name: string;
  readonly prototype: Data;
  readonly BYTES_PER_ELEMENT: number;
}

export const CLASSES = { i32: Int32Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array };
export const CLASS_LIST = 'Int32Array, Uint32Array, Float32Array or Float64Array';

/** Indexes are 32-bit integers. */
export const MAX_LENGTH = 2 ** 31 - 1;

const BY_NAME = new Map(
  Object.entries(CLASSES).map(([type, { name }]) => [name, type as ElementType]),
);

export const elementNamed = (name: unknown): ElementType | undefined => BY_NAME.get(name as string);

/** By tag and not by `instanceof`, so that arrays from another realm, such as Jest's, are known. */
export const elementOf = (value: unknown): ElementType | undefined =>
  ArrayBuffer.isView(value) ? elementNamed((value as TypedArray)[Symbol.toStringTag]) : undefined;

export const sizeOf = (type: ElementType): number => (type === 'f64' ? 8 : 4);

export const bytesOf = (array: ArrayBufferView): Uint8Array =>
  array.byteLength === 0
    ? new Uint8Array(0)
    : new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/** A stretch of bytes, its end excluded. */
export interface Extent {
  begin: number;
  end: number;
}

export const overlaps = (a: Extent, b: Extent): boolean =>
  Math.max(a.begin, b.begin) < Math.min(a.end, b.end);

export const extentOf = ({ byteOffset, byteLength }: ArrayBufferView): Extent => ({
  begin: byteOffset,
  end: byteOffset + byteLength,
});
