/// <reference lib="esnext.disposable" preserve="true" />
import { deviceOf, type Device } from '../devices';
import { show, SuperstepError } from '../errors';
import { recorders } from '../recorder';
import { laneOf, type Lane, type Stream } from '../stream';
import { noteCollected } from './collector';
import { Compound } from './compound';
import { copyRecords, Elements, Records, type Contents } from './contents';
import { isData } from './copies';
import {
  classOf,
  elementNamed,
  elementOf,
  MAX_LENGTH,
  sizeOf,
  type TypedArray,
  type TypedArrayClass,
} from './elements';
import { shapeOf } from './pack';
import { RecordStore } from './record-store';
import { makeView, Storage } from './storage';

/** A typed array, a plain array of numbers, records or arrays, or one object. */
export type VectorData = object;

/** A Vector that a kernel can take as an array of rows. */
export type Reshaped<Data extends VectorData, Shape extends readonly number[]> = Vector<Data> & {
  readonly shape: Shape;
};

/** The array type on an ordinary, unshared buffer. */
type Unshared<Data extends VectorData> = Data extends TypedArray ? ReturnType<Data['slice']> : Data;

/** The array type on any kind of buffer. */
export type Widened<Data extends TypedArray> = Extract<
  TypedArray,
  { [Symbol.toStringTag]: Data[typeof Symbol.toStringTag] }
>;

/** Options of a `Vector`'s `read` and `write`. */
export interface TransferOptions {
  /** The stream that makes the copy. Otherwise it is the one that last used the Vector. */
  stream?: Stream | undefined;
}

const invalid = (message: string): SuperstepError =>
  new SuperstepError('invalid-argument', message);

function streamIn(options: TransferOptions = {}): Lane | undefined {
  recorders.capture?.refuse("A Vector's read() or write()");
  const isPlain = typeof options === 'object' && options && !(Symbol.toStringTag in options);
  if (!isPlain || Object.keys(options).some((key) => key !== 'stream'))
    throw invalid(`The options of a copy must be { stream }, but got ${show(options)}.`);
  return laneOf(options.stream);
}

export const disposedError = (what: string): SuperstepError =>
  new SuperstepError('disposed', `${what} has been disposed.`);

function dispose(contents: Contents): void {
  const { storage } = contents.view;
  if (storage.disposed) return;
  storage.disposed = true;
  storage.release();
  contents.release?.();
}

// Older engines lack the symbol, and compiled `using` falls back to this one.
(Symbol as { dispose: symbol }).dispose ??= Symbol.for('Symbol.dispose');

const forgotten = new FinalizationRegistry((contents: Contents) => {
  const { disposed, home, byteLength } = contents.view.storage;
  if (home && !disposed) noteCollected(byteLength);
  dispose(contents);
});

/** What a Vector holds, or undefined for anything else. */
export let contentsOf: (value: unknown) => Contents | undefined;

/** A Vector of memory that is not its own to free. */
export let vectorOf: <Data extends VectorData>(contents: Contents) => Vector<Data>;

/** An array that stays on the device between launches. */
export class Vector<Data extends VectorData = TypedArray> {
  #contents: Contents;
  /** A subarray keeps its parent from being collected, and so freed. */
  #owner: Vector<Data> = this;

  static {
    contentsOf = (value) =>
      typeof value === 'object' && value && #contents in value ? value.#contents : undefined;
    vectorOf = Vector.#of;
  }

  /** A Vector of `length` zeros. It takes no memory until it is used. */
  constructor(type: TypedArrayClass<Data & TypedArray>, length: number) {
    const element =
      typeof type === 'function' && elementNamed((type as TypedArrayClass<TypedArray>).name);
    if (!element)
      throw invalid(
        `A Vector's type must be a typed array class, such as Float32Array, but got ${show(type)}.`,
      );
    if (!Number.isInteger(length) || length < 0 || length > MAX_LENGTH) {
      throw invalid(
        `A Vector's length must be a whole number from 0 to ${MAX_LENGTH}, but got ${show(length)}.`,
      );
    }
    this.#contents = new Elements(
      makeView(new Storage(length * sizeOf(element)), element, 0, length),
    );
    forgotten.register(this, this.#contents);
  }

  static #of<Data extends VectorData>(contents: Contents): Vector<Data> {
    const vector = new Vector(Uint8Array, 0) as Vector<VectorData> as Vector<Data>;
    vector.#contents = contents;
    return vector;
  }

  /** A Vector that holds a copy of a typed array, of a plain array, or of one object with all that is in it. */
  static from<Data extends TypedArray>(data: Data): Vector<Widened<Data>>;
  static from<Item>(items: readonly Item[]): Vector<Item[]>;
  static from<Data extends object>(object: Data): Vector<Data>;
  static from(data: VectorData): Vector<VectorData> {
    const element = elementOf(data);
    if (element) {
      const vector = new Vector<TypedArray>(classOf(element), (data as TypedArray).length);
      vector.#contents.write(data, 0);
      return vector as Vector<VectorData>;
    }
    if (!isData(data))
      throw invalid(
        `Vector.from takes a typed array, a plain array or an object of data, but got ${show(data)}.`,
      );
    const store = Array.isArray(data) && new RecordStore(...copyRecords(data));
    if (store) store.shape = shapeOf(store.items);
    const vector = Vector.#of(store ? new Records(store) : new Compound(data, Vector.from));
    forgotten.register(vector, vector.#contents);
    return vector;
  }

  /** The number of elements. */
  get length(): number {
    return this.#contents.view.length;
  }

  /** The lengths along its axes, if it is reshaped or holds nested arrays. */
  get shape(): readonly number[] | undefined {
    return this.#contents.shape;
  }

  /** The device that last used it. Undefined until one has. */
  get device(): Device | undefined {
    const { home } = this.#contents.view.storage;
    return home && deviceOf(home.context.adapter);
  }

  get [Symbol.toStringTag](): string {
    return `Vector of ${this.#contents.description}`;
  }

  #live(): Contents {
    if (this.#contents.view.storage.disposed) throw disposedError('This Vector');
    return this.#contents;
  }

  #expect(method: string, array: unknown): void {
    if (!this.#contents.accepts(array))
      throw invalid(`${method} of ${show(this)} needs that type of array, but got ${show(array)}.`);
  }

  /** The data as all earlier calls leave it, in a new array or at the start of `into`. */
  read(into?: Data, options?: TransferOptions): Promise<Unshared<Data>> {
    try {
      const contents = this.#live();
      const stream = streamIn(options);
      if (Object.hasOwn(Object(into), 'stream'))
        throw invalid('The options of read() come last: read(undefined, { stream }).');
      if (into !== undefined) this.#expect('read()', into);
      const room = ArrayBuffer.isView(into) ? (into as VectorData as TypedArray).length : Infinity;
      if (room < this.length)
        throw invalid(`read() needs room for ${this.length} elements, but got ${room}.`);
      const data = contents.read(into, stream) as Promise<Unshared<Data>>;
      return stream ? stream.add(data) : data;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Copies `data` in, starting at element `offset`. The data is taken at the call. */
  write(data: Data, offset = 0, options?: TransferOptions): void {
    const contents = this.#live();
    this.#expect('write()', data);
    const { length } = data as TypedArray;
    if (typeof offset === 'object')
      throw invalid('The options of write() come last: write(data, 0, { stream }).');
    if (!Number.isInteger(offset) || offset < 0 || offset + length > this.length) {
      throw invalid(
        `write() cannot put ${length} elements at offset ${show(offset)} of a Vector of ${this.length}.`,
      );
    }
    contents.write(data, offset, streamIn(options));
  }

  /** A Vector over part of the same memory. The bounds are read as a typed array's are. */
  subarray(begin = 0, end = this.length): Vector<Data> {
    const contents = this.#live();
    const { length } = this;
    const [from, to] = [begin, end].map((bound) => {
      if (typeof bound !== 'number')
        throw invalid(`subarray() takes numbers, but got ${show(bound)}.`);
      const whole = Math.trunc(bound) || 0;
      return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
    });
    const part = Vector.#of<Data>(contents.part(from, Math.max(to - from, 0)));
    part.#owner = this.#owner;
    return part;
  }

  /** The same memory, for a parameter such as `Float32Array[]`. The last axis is the one whose elements are consecutive. */
  reshape<const Shape extends readonly number[]>(shape: Shape): Reshaped<Data, Shape> {
    const contents = this.#live();
    if (!(contents instanceof Elements))
      throw invalid('Only a Vector of a typed array can be reshaped.');
    const isCount = (size: number): boolean =>
      Number.isInteger(size) && size >= 0 && size <= MAX_LENGTH;
    if (
      !Array.isArray(shape) ||
      shape.length === 0 ||
      !shape.every(isCount) ||
      shape.reduce((a, b) => a * b) !== this.length
    )
      throw invalid(
        `reshape() takes whole numbers whose product is ${this.length}, but got ${Array.isArray(shape) ? `[${shape.join(', ')}]` : show(shape)}.`,
      );
    const view = Vector.#of<Data>(
      Object.assign(new Elements(contents.view), { shape: Object.freeze([...shape]) }),
    );
    view.#owner = this.#owner;
    return view as Reshaped<Data, Shape>;
  }

  /** Frees the memory once the earlier calls are done with it. On a subarray it does nothing. */
  dispose(): void {
    if (this.#owner === this) dispose(this.#contents);
  }

  /** Lets `using` dispose of it. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
