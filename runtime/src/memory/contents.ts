// What a Vector is a handle on: a stretch of typed elements, or of records.
import type { ElementType } from '../artifact';
import { asSuperstepError, show, SuperstepError } from '../errors';
import { bytesOf, classNameOf, classOf, elementOf, type TypedArray } from './elements';
import { afterClaims, claim, snapshot } from './host';
import type { RecordStore } from './record-store';
import { deepCopy, isObject, pack } from './records';
import { inTurn, makeView, type View } from './storage';

export interface Contents {
  /** A record Vector's changes when a kernel gives it another layout. */
  readonly view: View;
  readonly description: string;
  accepts(data: unknown): boolean;
  part(offset: number, length: number): Contents;
  read(into?: unknown): Promise<unknown>;
  /** The data has the right type, and there is room for it. */
  write(data: unknown, offset: number): void;
}

export class Elements implements Contents {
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

  async read(into?: TypedArray): Promise<TypedArray> {
    const { view } = this;
    const { storage } = view;
    let release: ReturnType<typeof claim> | undefined;
    try {
      const result = into ?? new (classOf(this.type))(view.length);
      const target = bytesOf(result).subarray(0, view.end - view.begin);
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
      return result;
    } catch (error) {
      release?.(asSuperstepError(error));
      throw asSuperstepError(error);
    }
  }

  write(data: TypedArray, offset: number): void {
    const part = this.part(offset, data.length).view;
    const { storage } = part;
    const { bytes, pending } = snapshot(data);
    void inTurn([storage], async () => {
      const failure =
        (await pending) ?? (await storage.write(part.begin, bytes).catch(asSuperstepError));
      storage.record(part, failure ?? undefined);
    });
  }
}

export function copyRecords(data: readonly unknown[]): unknown[] {
  return Array.from(data, (item, i) => {
    if (isObject(item) && !ArrayBuffer.isView(item)) return deepCopy(item);
    throw new SuperstepError(
      'invalid-argument',
      `A Vector takes a typed array or an array of objects, but element ${i} is ${show(item)}.`,
    );
  });
}

export class Records implements Contents {
  readonly description = 'records';

  constructor(
    readonly store: RecordStore,
    readonly offset = 0,
    readonly length = store.length,
  ) {}

  get view(): View {
    return this.store.view(this.offset, this.length);
  }

  accepts(data: unknown): boolean {
    return Array.isArray(data);
  }

  part(offset: number, length: number): Records {
    return new Records(this.store, this.offset + offset, length);
  }

  async read(into: unknown[] = []): Promise<unknown[]> {
    const { store, view, offset, length } = this;
    const items = await inTurn([view.storage], async () => {
      const copies = store.items.slice(offset, offset + length).map((item) => deepCopy(item));
      await store.download(view, copies);
      return copies;
    }).catch((error) => Promise.reject(asSuperstepError(error)));
    items.forEach((item, i) => (into[i] = item));
    return into;
  }

  write(data: unknown[], offset: number): void {
    const { store } = this;
    const items = copyRecords(data);
    const part = this.part(offset, items.length).view;
    const { storage } = part;
    const bytes =
      store.isBound &&
      pack(store.layout, items, 'The data of write()').subarray(0, part.end - part.begin);
    void inTurn([storage], async () => {
      items.forEach((item, i) => (store.items[part.offset + i] = item));
      storage.record(
        part,
        (bytes && (await storage.write(part.begin, bytes).catch(asSuperstepError))) || undefined,
      );
    });
  }
}
