/// <reference lib="esnext.disposable" preserve="true" />
import type { ElementType } from '../artifact';
import type { Device } from '../backend';
import { asSuperstepError, show, SuperstepError } from '../errors';
import {
  bytesOf,
  CLASS_LIST,
  CLASSES,
  elementNamed,
  elementOf,
  MAX_LENGTH,
  sizeOf,
  type TypedArray,
  type TypedArrayClass,
} from './elements';
import { afterClaims, claim, snapshot } from './host';
import { inTurn, Storage, type View } from './storage';

/** The array type on an ordinary, unshared buffer. */
type Unshared<Data extends TypedArray> = ReturnType<Data['slice']>;

/** The array type on any kind of buffer. */
type Widened<Data extends TypedArray> = Extract<
  TypedArray,
  { [Symbol.toStringTag]: Data[typeof Symbol.toStringTag] }
>;

const invalid = (message: string): SuperstepError =>
  new SuperstepError('invalid-argument', message);

export function makeView(
  storage: Storage,
  type: ElementType,
  offset: number,
  length: number,
): View {
  const size = sizeOf(type);
  return { storage, type, offset, length, begin: offset * size, end: (offset + length) * size };
}

export const disposedError = (what: string): SuperstepError =>
  new SuperstepError('disposed', `${what} has been disposed.`);

function dispose(storage: Storage): void {
  if (storage.disposed) return;
  storage.disposed = true;
  void inTurn([storage], async () => storage.release());
}

// Older engines lack the symbol, and compiled `using` falls back to this one.
(Symbol as { dispose: symbol }).dispose ??= Symbol.for('Symbol.dispose');

const forgotten = new FinalizationRegistry(dispose);

/** The view of a Vector, or undefined for anything else. */
export let viewOf: (value: unknown) => View | undefined;

/** An array that stays on the device between launches. */
export class Vector<Data extends TypedArray = TypedArray> {
  #view: View;
  /** A subarray keeps its parent from being collected, and so freed. */
  #owner: Vector<Data> = this;

  static {
    viewOf = (value) =>
      typeof value === 'object' && value && #view in value ? value.#view : undefined;
  }

  /** A Vector of `length` zeros. It takes no memory until it is used. */
  constructor(type: TypedArrayClass<Data>, length: number) {
    const element =
      typeof type === 'function' && elementNamed((type as TypedArrayClass<Data>).name);
    if (!element) throw invalid(`A Vector's type must be ${CLASS_LIST}, but got ${show(type)}.`);
    if (!Number.isInteger(length) || length < 0 || length > MAX_LENGTH) {
      throw invalid(
        `A Vector's length must be a whole number from 0 to ${MAX_LENGTH}, but got ${show(length)}.`,
      );
    }
    this.#view = makeView(new Storage(length * sizeOf(element)), element, 0, length);
    forgotten.register(this, this.#view.storage);
  }

  /** A Vector that holds a copy of `data`. */
  static from<Data extends TypedArray>(data: Data): Vector<Widened<Data>> {
    const element = elementOf(data);
    if (!element) throw invalid(`Vector.from takes an ${CLASS_LIST}, but got ${show(data)}.`);
    const vector = new Vector<TypedArray>(CLASSES[element], data.length);
    vector.write(data);
    return vector as Vector<Widened<Data>>;
  }

  /** The number of elements. */
  get length(): number {
    return this.#view.length;
  }

  /** The device that holds the data. Undefined until a launch has put it on one. */
  get device(): Device | undefined {
    return this.#view.storage.executor?.adapter.device;
  }

  get [Symbol.toStringTag](): string {
    return `Vector of ${CLASSES[this.#view.type].name}`;
  }

  #live(): View {
    if (this.#view.storage.disposed) throw disposedError('This Vector');
    return this.#view;
  }

  #expect(method: string, array: unknown): void {
    const { type } = this.#view;
    if (elementOf(array) !== type)
      throw invalid(`${method} of ${show(this)} needs that type of array, but got ${show(array)}.`);
  }

  /** The data as all earlier calls leave it, in a new array or at the start of `into`. */
  async read(into?: Data): Promise<Unshared<Data>> {
    const view = this.#live();
    const { storage } = view;
    if (into !== undefined) this.#expect('read()', into);
    if (into && into.length < view.length)
      throw invalid(`read() needs room for ${view.length} elements, but got ${into.length}.`);
    let release: ReturnType<typeof claim> | undefined;
    try {
      const result = into ?? new CLASSES[view.type](view.length);
      const target = bytesOf(result.subarray(0, view.length));
      const earlier = into && afterClaims(target);
      release = into && claim(target);
      await inTurn([storage], async () => {
        await earlier;
        await storage.settle();
        const cause = storage.poison.causeIn(view);
        if (cause) throw cause;
        await storage.read(view.begin, target);
      });
      release?.();
      return result as Unshared<Data>;
    } catch (error) {
      release?.(asSuperstepError(error));
      throw asSuperstepError(error);
    }
  }

  /** Copies `data` in, starting at element `offset`. The data is taken at the call. */
  write(data: Data, offset = 0): void {
    const view = this.#live();
    this.#expect('write()', data);
    if (!Number.isInteger(offset) || offset < 0 || offset + data.length > view.length) {
      throw invalid(
        `write() cannot put ${data.length} elements at offset ${show(offset)} of a Vector of ${view.length}.`,
      );
    }
    const { storage } = view;
    const part = makeView(storage, view.type, view.offset + offset, data.length);
    const { bytes, pending } = snapshot(data);
    void inTurn([storage], async () => {
      const failure =
        (await pending) ?? (await storage.write(part.begin, bytes).catch(asSuperstepError));
      storage.record(part, failure ?? undefined);
    });
  }

  /** A Vector over part of the same memory. The bounds are read as a typed array's are. */
  subarray(begin = 0, end = this.length): Vector<Data> {
    const { storage, type, offset, length } = this.#live();
    const [from, to] = [begin, end].map((bound) => {
      if (typeof bound !== 'number')
        throw invalid(`subarray() takes numbers, but got ${show(bound)}.`);
      const whole = Math.trunc(bound) || 0;
      return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
    });
    const part = new Vector<TypedArray>(CLASSES[type], 0) as Vector<Data>;
    part.#view = makeView(storage, type, offset + from, Math.max(to - from, 0));
    part.#owner = this.#owner;
    return part;
  }

  /** Frees the memory once the earlier calls are done with it. On a subarray it does nothing. */
  dispose(): void {
    if (this.#owner === this) dispose(this.#view.storage);
  }

  /** Lets `using` dispose of it. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
