// The arrays that the library's functions take.
import { Vector, type Stream, type TypedArray } from 'superstep';
import { borrow, elementOf, reinterpret, sizeOf, viewOf } from 'superstep/internal';

/** A typed array, or a Vector of one. */
export type Data<Type extends TypedArray = TypedArray> = Type | Vector<Type>;

/** Data with the elements of `Type`, on any kind of buffer. */
export type Like<Type extends TypedArray> = Data<
  NoInfer<Type | Extract<TypedArray, Pick<Type, typeof Symbol.toStringTag>>>
>;

export type ElementType = NonNullable<ReturnType<typeof elementOf>>;

/** `Float16Array`, if the program's TypeScript library has it. */
export type Halves = Extract<TypedArray, { [Symbol.toStringTag]: 'Float16Array' }>;
export type Floats = Halves | Float32Array | Float64Array;
export type Numbers = Exclude<TypedArray, BigInt64Array | BigUint64Array>;

export const FLOATS: ElementType[] = ['f16', 'f32', 'f64'];
export const INTEGERS: ElementType[] = ['i8', 'u8', 'u8c', 'i16', 'u16', 'i32', 'u32'];
export const NUMBERS = [...INTEGERS, ...FLOATS];
export const ANY: ElementType[] = [...NUMBERS, 'i64', 'u64'];

/** What a function does with an argument. It reads nothing of one that it `replaces`. */
export type Use = 'reads' | 'replaces' | 'changes';

export class Operand {
  readonly length: number;
  /** In bytes, of one element. */
  readonly size: number;
  /** The argument, or else a Vector that stands for it. A typed array gets that from `throughVectors`. */
  vector!: Vector;
  private readonly memory: object;
  private readonly begin: number;

  constructor(
    readonly name: string,
    readonly given: Data,
    readonly type: ElementType,
    readonly use: Use,
  ) {
    const view = viewOf(given);
    if (view) this.vector = given as Vector;
    this.length = given.length;
    this.size = sizeOf(type);
    this.memory = view?.storage ?? (given as TypedArray).buffer;
    this.begin = view?.begin ?? (given as TypedArray).byteOffset;
  }

  private get end(): number {
    return this.begin + this.length * this.size;
  }

  overlaps(other: Operand): boolean {
    const shared = Math.min(this.end, other.end) - Math.max(this.begin, other.begin);
    return this.memory === other.memory && shared > 0;
  }

  isSame(other: Operand): boolean {
    return this.overlaps(other) && this.begin === other.begin && this.end === other.end;
  }

  /** The type of its bits, in parts of at most 4 bytes, which every device can move. */
  get partType(): 'u8' | 'u16' | 'u32' {
    return this.size === 1 ? 'u8' : this.size === 2 ? 'u16' : 'u32';
  }

  /** How many of those an element has. */
  get parts(): number {
    return Math.ceil(this.size / 4);
  }

  as(type: ElementType = this.partType): Vector {
    return reinterpret(this.vector, type);
  }
}

/** Zeros that the caller must dispose of, as `owner`. An engine may have no class for the type. */
export function allocate(type: ElementType, length: number): { owner: Vector; vector: Vector } {
  const classes = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };
  const owner = new Vector<TypedArray>(classes[sizeOf(type) as 1 | 2 | 4 | 8], length);
  return { owner, vector: reinterpret(owner, type) };
}

/** Gives each typed array a Vector for the calls that `start` makes, and copies back those that are written. */
export async function throughVectors<Result>(
  operands: Operand[],
  stream: Stream | undefined,
  start: () => Promise<Result>,
): Promise<Result> {
  const arrays = operands.filter(({ vector }) => !vector);
  const made: Vector[] = [];
  const copiesBack = new Map<Vector, () => Promise<unknown>>();
  let outcomes: Promise<unknown>[];
  try {
    for (const operand of arrays) {
      const { given, type, use, length } = operand;
      const same = arrays.find(
        (other) => other.vector && other.type === type && other.isSame(operand),
      );
      const { owner, vector } = same
        ? { vector: same.vector, owner: undefined }
        : allocate(type, length);
      operand.vector = vector;
      if (owner) made.push(owner);
      const array = given as TypedArray;
      if (use === 'replaces') copiesBack.set(vector, () => vector.read(array, { stream }));
      else if (use !== 'reads') copiesBack.set(vector, borrow(vector, array, stream));
      else if (owner) vector.write(array, 0, { stream });
    }
    const result = start();
    outcomes = [result, ...Array.from(copiesBack.values(), (copyBack) => copyBack())];
  } finally {
    for (const vector of made) vector.dispose();
  }
  // The caller's arrays are its own again only when every copy has settled.
  for (const outcome of await Promise.allSettled(outcomes))
    if (outcome.status === 'rejected') throw outcome.reason;
  return outcomes[0] as Promise<Result>;
}
