// The part of an artifact that says what a kernel takes, and how records are laid out.

/** Each element type's typed array, and its size in bytes. */
export const ELEMENTS = {
  i8: ['Int8Array', 1],
  u8: ['Uint8Array', 1],
  u8c: ['Uint8ClampedArray', 1],
  i16: ['Int16Array', 2],
  u16: ['Uint16Array', 2],
  i32: ['Int32Array', 4],
  u32: ['Uint32Array', 4],
  i64: ['BigInt64Array', 8],
  u64: ['BigUint64Array', 8],
  f16: ['Float16Array', 2],
  f32: ['Float32Array', 4],
  f64: ['Float64Array', 8],
} as const;

export type ElementType = keyof typeof ELEMENTS;
export type ScalarType = 'bool' | 'i32' | 'u32' | 'i64' | 'u64' | 'f32' | 'f64';

export interface Scalar {
  type: ScalarType;
  /** It is one of these strings, held as the `i32` of its digest. */
  strings?: string[];
  /** It is declared as `number`. As an `f32`, it takes no whole number that it would round. */
  isNumber?: boolean;
}

interface Member {
  /** Classes give its name different types, and it is that of the class with this tag. */
  onlyIn?: string;
}

export interface FieldLayout extends Scalar, Member {
  /** In bytes, from the start of the outermost record. A boolean takes 4. */
  offset: number;
}

export interface ObjectLayout extends Member {
  members: [name: string, layout: FieldLayout | ObjectLayout][];
  tuple?: boolean;
  /** For a union: the member that tells the variants apart, and the members of each. */
  tag?: string;
  variants?: [tag: string | number | boolean, members: string[]][];
  /** It is no object, and has only the members of `OWN`: a number, an inner array, a link to an object, or a value that stays on the host. */
  holds?: 'number' | 'row' | 'link' | 'carried';
  /** The number of the pool that holds the row's elements, or the object. */
  pool?: number;
}

/** The members of a layout that no object has. */
export const OWN = {
  /** One of `MISSING`, or else 0. Only what may be absent has it. */
  absence: '?',
  /** The tag of an instance's class. */
  kind: '?:kind',
  value: '?:value',
  index: '?:index',
  start: '?:start',
  length: '?:length',
} as const;

/** How a value is missing. With `key`, its object does not even have the member. */
export const MISSING = { undefined: 1, null: 2, key: 3 } as const;

/** An element of a buffer of records: a C struct of its numbers, in the order of declaration. */
export interface RecordLayout extends ObjectLayout {
  size: number;
  /** The further buffers of a nested array. */
  pools?: (ElementType | RecordLayout)[];
}

interface Named {
  name: string;
  /** The argument that it is, or is a part of. Absent for a captured variable. */
  argument?: number;
  /** A member that only some variants of a union have. */
  optional?: boolean;
  /** It is a schedule's own buffer, which the runtime provides. */
  isScratch?: boolean;
}

export interface ScalarParam extends Named, Scalar {
  array?: undefined;
}

/** Whether a path in a record, such as '.pos.x', is `outer` or leads through it. */
export const isWithin = (path: string, outer: string): boolean =>
  `${path}.`.startsWith(`${outer}.`);

/** Records that start with a word for each slot, which tells what object is there: see launch/marks.ts. */
export interface MarksLayout {
  /** The path of each, outer ones first, and its number among those of all parameters. */
  slots: [path: string, number][];
  /** Their last member is an object of the first slot, as it was when it left its place. */
  saves?: boolean;
}

export interface ArrayParam extends Named {
  type: ElementType | RecordLayout;
  array: true;
  reads: boolean;
  writes: boolean;
  /** The kernel goes through it by index, where JavaScript calls its iterator. */
  iterated?: boolean;
  /** For a pool: the position of the nested array that it belongs to, and its number there. */
  pool?: [root: number, number];
  /** For an array of arrays: how many axes it has. It is 0 for an array around one linked object. */
  axes?: number;
  /** It takes only rows of one length. */
  isRectangular?: boolean;
  /** Every thread writes the element at `globalIdx.x`. */
  fills?: boolean;
  /** The positions of the parameters that may be the same view as this one. */
  sameViewAs?: number[];
  /** The objects in a record whose members the kernel assigns, by path: '', '.pos'. */
  mutates?: string[];
  /** The objects in a record that the kernel replaces with others. */
  replaces?: string[];
  /** Those of them whose type names no class, and whose new object may come from an argument. The default is all. */
  moves?: string[];
  /** Those whose type names no class, and whose new object may be a plain one that is in no array. */
  makes?: string[];
  /** The tags of the classes whose instances the kernel makes, and may store here. */
  constructs?: string[];
  /** The objects that the kernel may store or spread into an argument, and whether marks always tell so. */
  passes?: [path: string, isMarked: boolean][];
  /** The members that objects must not have, since a spread of them is taken to leave those as they are. */
  forbids?: [path: string, name: string][];
  /** The objects that the kernel spreads, which must not inherit a member. */
  spreads?: string[];
  /** It must have no holes. */
  isDense?: boolean;
  /** The members of the objects that the kernel stores here, which the type lacks. */
  drops?: string[];
  /** The members that the kernel assigns, each with the path of its object. */
  assigns?: [path: string, name: string][];
  /** The objects that have marks. */
  marked?: string[];
  /** It has a record for each of `pool`, where -1 is the array itself. */
  marks?: MarksLayout;
  /** A plain array needs the version that has marks. */
  lacksMarks?: boolean;
}

export type Param = ScalarParam | ArrayParam;

/** Copies the records of `row` from `i` on, to the places from `start + i` on. Gives `to`, or the first that may not fit. */
export type Copier = (
  row: unknown[],
  i: number,
  to: number,
  start: number,
  singles: Float32Array,
  doubles: Float64Array,
  words: Int32Array,
  /** On the way in, the tag of an instance. On the way out, the prototype for a tag. */
  classOf?: (given: unknown) => unknown,
  /** On the way out, those of the parameter's `marked`. */
  marks?: Int32Array[],
  arrived?: object[],
  /** The objects were up to date before this kernel, so only what it assigns can differ. */
  isFresh?: boolean,
) => number;
