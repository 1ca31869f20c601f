// What a Vector is a handle on: a stretch of typed elements, or of records.
import type { ElementType } from '../artifact';
import { Context } from '../context';
import { asSuperstepError, show, SuperstepError } from '../errors';
import { IN_NODE } from '../platform';
import { eagerly, type Steps } from '../steps';
import type { Lane } from '../stream';
import { copyData } from './copies';
import { bytesOf, classNameOf, classOf, elementOf, type TypedArray } from './elements';
import { afterClaims, claim, isShared, SharedArray, snapshot, type Snapshot } from './host';
import type { RecordStore } from './record-store';
import { makeView, type View } from './storage';
import { inTurn } from './turns';

export interface Contents {
  /** A record Vector's changes when a kernel gives it another layout. */
  readonly view: View;
  readonly description: string;
  /** The lengths along its axes, if it is reshaped, or holds rows of one length. */
  shape?: readonly number[];
  /** Frees what it holds besides its view. */
  release?(): void;
  accepts(data: unknown): boolean;
  part(offset: number, length: number): Contents;
  read(into: unknown, stream?: Lane): Promise<unknown>;
  /** The data has the right type, and there is room for it. */
  write(data: unknown, offset: number, stream?: Lane): void;
}

/** Runs the steps in a turn on a view, and on a stream if there is one. */
function step<Result>(
  view: View,
  stream: Lane | undefined,
  steps: Steps<Result>,
): Result | Promise<Result> {
  return inTurn(stream ? [view, stream.region] : [view], () => eagerly(steps));
}

/** Gives the download, if it is queued and need not keep later calls waiting. */
function* download(
  view: View,
  target: Uint8Array,
  stream: Lane | undefined,
  earlier: unknown,
): Steps<{ done?: Promise<void> }> {
  const { storage } = view;
  const executor = stream && (yield* stream.open());
  const context = (executor ?? storage.home)?.context;
  yield earlier;
  const isDirect = IN_NODE && context?.pinned.has(target.buffer) && storage.isOn(context, view);
  if (!isDirect || !storage.isSure(view, context!) || storage.poison.causeIn(view))
    yield storage.settle(view);
  const cause = storage.poison.causeIn(view);
  if (cause) throw cause;
  const done = storage.read(view.begin, target, isDirect ? (executor ?? storage.home) : executor);
  if (isDirect) return { done };
  yield done;
  return {};
}

function* overwrite(part: View, { data, pending }: Snapshot, stream?: Lane): Steps {
  const { storage } = part;
  try {
    const failure = yield pending;
    if (failure) throw failure;
    yield* storage.write(part.begin, data, stream && (yield* stream.open()));
    storage.record(part);
  } catch (error) {
    storage.record(part, asSuperstepError(error));
  }
}

const EARLY_BYTES = 16 << 20;

/** The device that a write will reach. A large Vector that is on none goes to the one in use, if that has room. */
function destination({ storage, begin, end }: View, stream?: Lane): Context | undefined {
  if (stream) return Context.ifOpen(stream.adapter);
  if (storage.home) return storage.writable?.context;
  const { latest } = Context;
  const bytes = end - begin;
  const suits =
    bytes >= EARLY_BYTES && bytes === storage.byteLength && latest?.driver.copiesAlongside;
  return suits && latest.pool.liveBytes + bytes <= latest.adapter.device.memory / 4
    ? latest
    : undefined;
}

export class Elements implements Contents {
  shape?: readonly number[];

  constructor(readonly view: View) {}

  private get type(): ElementType {
    return this.view.type as ElementType;
  }

  get description(): string {
    return classNameOf(this.type);
  }

  accepts(data: unknown): boolean {
    return elementOf(data) === this.type;
  }

  part(offset: number, length: number): Elements {
    return new Elements(makeView(this.view.storage, this.type, this.view.offset + offset, length));
  }

  async read(
    into: TypedArray | undefined,
    stream?: Lane,
    shared?: SharedArray,
  ): Promise<TypedArray> {
    const { view } = this;
    let release: ReturnType<typeof claim> | undefined;
    try {
      const result = into ?? new (classOf(this.type))(view.length);
      const target = bytesOf(result).subarray(0, view.end - view.begin);
      const earlier = into && afterClaims(target);
      release = into && claim(target);
      const arrived = shared ? new Uint8Array(target.length) : target;
      const { done } = await step(view, stream, download(view, arrived, stream, earlier));
      await done;
      shared?.update(arrived);
      if (target.length < view.end - view.begin)
        throw new SuperstepError(
          'invalid-argument',
          'The array of read() was detached or shrunk meanwhile.',
        );
      release?.();
      return result;
    } catch (error) {
      release?.(asSuperstepError(error));
      throw asSuperstepError(error);
    }
  }

  write(data: TypedArray, offset: number, stream?: Lane): void {
    const part = this.part(offset, data.length).view;
    void step(
      part,
      stream,
      overwrite(part, snapshot(data, IN_NODE ? destination(part, stream) : undefined), stream),
    );
  }

  /** Copies an array in, and gives the call that brings the changes back to it. */
  borrow(array: TypedArray, stream?: Lane): () => Promise<unknown> {
    const shared = isShared(array) ? new SharedArray(array) : undefined;
    if (shared) void step(this.view, stream, overwrite(this.view, shared.taken, stream));
    else this.write(array, 0, stream);
    return () => {
      const done = this.read(array, stream, shared);
      return stream ? stream.add(done) : done;
    };
  }
}

export function copyRecords(data: readonly unknown[]): [items: unknown[], repeats: boolean] {
  const i = data.findIndex((item) => typeof item === 'function' || typeof item === 'symbol');
  if (i < 0) return copyData(data);
  throw new SuperstepError(
    'invalid-argument',
    `A Vector holds data, but element ${i} is ${show(data[i])}.`,
  );
}

export class Records implements Contents {
  readonly description = 'records';

  constructor(
    readonly store: RecordStore,
    readonly offset = 0,
    readonly length = store.length,
  ) {}

  get shape(): readonly number[] | undefined {
    return this.length === this.store.length ? this.store.shape : undefined;
  }

  get view(): View {
    return this.store.view(this.offset, this.length);
  }

  accepts(data: unknown): boolean {
    return Array.isArray(data);
  }

  release(): void {
    this.store.releasePools();
  }

  part(offset: number, length: number): Records {
    return new Records(this.store, this.offset + offset, length);
  }

  async read(into: unknown[] = [], stream?: Lane): Promise<unknown[]> {
    const { store, view, offset, length } = this;
    const { pools } = store;
    const isNested = pools.length > 1;
    function* steps(): Steps<unknown[]> {
      if (isNested) yield store.codec!.refresh(pools);
      const [copies] = copyData(store.items.slice(offset, offset + length));
      if (!isNested) yield store.download(view, copies, pools[0]);
      return copies;
    }
    const views = isNested ? pools.map((pool) => pool.view) : [view];
    const items = await Promise.resolve(
      inTurn(stream ? [...views, stream.region] : views, () => eagerly(steps())),
    ).catch((error) => Promise.reject(asSuperstepError(error)));
    items.forEach((item, i) => (into[i] = item));
    return into;
  }

  write(data: unknown[], offset: number, stream?: Lane): void {
    const { store } = this;
    if (store.layout.pools)
      throw new SuperstepError(
        'invalid-argument',
        'A Vector of nested arrays cannot be written once a kernel has used it. Make another with Vector.from.',
      );
    const [items, repeats] = copyRecords(data);
    store.repeats ||= repeats;
    if (repeats) store.codec?.separate(store.layout, items);
    const part = this.part(offset, items.length).view;
    const bytes = store.isBound
      ? store
          .codec!.pack(store.layout, items, {
            what: 'The data of write()',
            classTag: store.classTag,
            prototypes: store.prototypes,
            carried: store.pools[0].carried,
          })[0]
          .bytes.subarray(0, part.end - part.begin)
      : new Uint8Array(0);
    // Its rows may no longer be of one length.
    store.shape = undefined;
    function* steps(): Steps {
      items.forEach((item, i) => (store.items[part.offset + i] = item));
      // What launches have found out about the objects is kept by this list.
      if (store.isBound) store.pools[0].rows = [store.items];
      yield* overwrite(part, { data: bytes }, stream);
    }
    void step(part, stream, steps());
  }
}
