import { ELEMENTS, type ElementType, type RecordLayout } from '../artifact';

/** `Float16Array`, if the program's TypeScript library has it. */
type Halves = typeof globalThis extends { Float16Array: { prototype: infer Data } } ? Data : never;

export type IntegerArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array;
export type BigIntArray = BigInt64Array | BigUint64Array;

/** Any of JavaScript's typed arrays. */
export type TypedArray =
  IntegerArray | BigIntArray | Uint8ClampedArray | Halves | Float32Array | Float64Array;

export interface TypedArrayClass<Data extends TypedArray> {
  readonly name: string;
  readonly prototype: Data;
  readonly BYTES_PER_ELEMENT: number;
}

type Constructor = TypedArrayClass<TypedArray> &
  (new (length: number) => TypedArray) &
  (new (buffer: ArrayBufferLike, offset: number, length: number) => TypedArray);

export const classNameOf = (type: ElementType): string => ELEMENTS[type][0];
export const anArrayOf = (type: ElementType): string =>
  `${type[0] === 'i' && type !== 'i64' ? 'an' : 'a'} ${classNameOf(type)}`;
export const classOf = (type: ElementType): Constructor =>
  Reflect.get(globalThis, classNameOf(type));

/** Indexes are 32-bit integers. */
export const MAX_LENGTH = 2 ** 31 - 1;

const BY_NAME = new Map<unknown, ElementType>(
  Object.entries(ELEMENTS).map(([type, [name]]) => [name, type as ElementType]),
);

export const elementNamed = (name: unknown): ElementType | undefined => BY_NAME.get(name);

/** By tag and not by `instanceof`, so that arrays from another realm, such as Jest's, are known. */
export const elementOf = (value: unknown): ElementType | undefined =>
  ArrayBuffer.isView(value) ? elementNamed((value as TypedArray)[Symbol.toStringTag]) : undefined;

export const sizeOf = (type: ElementType | RecordLayout): number =>
  typeof type === 'string' ? ELEMENTS[type][1] : type.size;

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
