// The memory behind a Vector and its subarrays. It is on the host or on one device.
import type { ElementType, RecordLayout } from '../artifact';
import { asSuperstepError, SuperstepError } from '../errors';
import type { Executor } from '../executor';
import { sizeOf, type Extent } from './elements';
import { Poison } from './poison';

/** Some elements of a storage. */
export interface View extends Extent {
  storage: Storage;
  type: ElementType | RecordLayout;
  offset: number;
  length: number;
}

export function makeView(
  storage: Storage,
  type: View['type'],
  offset: number,
  length: number,
): View {
  const size = sizeOf(type);
  return { storage, type, offset, length, begin: offset * size, end: (offset + length) * size };
}

export class Storage {
  /** The device that holds the data, and its buffer there. */
  executor?: Executor;
  buffer: unknown;
  /** The last call that has yet to submit its commands. Later calls queue behind it. */
  turn?: Promise<void>;
  disposed = false;
  /** The app has its buffer, so it stays on its device. A `borrowed` buffer is the app's to free. */
  pinned?: 'lent' | 'borrowed';
  readonly poison = new Poison();

  constructor(
    readonly byteLength: number,
    /** The data while no device holds it. Absent while it is all zeros. */
    private host?: Uint8Array,
  ) {}

  /** Uses the caller's own memory, on a device that can. */
  static adopting(executor: Executor, bytes: Uint8Array, borrowed: boolean): Storage {
    const storage = new Storage(bytes.length);
    storage.executor = executor;
    storage.buffer = executor.driver.adopt!(bytes, borrowed);
    return storage;
  }

  /** Waits for the commands that were submitted, so that `poison` is up to date. */
  async settle(): Promise<void> {
    await this.executor?.drain();
  }

  async moveTo(executor: Executor): Promise<void> {
    if (this.executor === executor) return;
    const { device, limits } = executor.adapter;
    if (this.pinned) {
      throw new SuperstepError(
        'invalid-argument',
        `A Vector that shares its GPUBuffer with the app cannot move to ${device.id === 'webgpu' ? 'another GPUDevice' : `"${device.id}"`}. Pass a copy of it.`,
      );
    }
    if (this.byteLength > limits.arrayBytes) {
      const sizes = `An array of ${this.byteLength} bytes is larger than the ${limits.arrayBytes} that "${device.id}" can hold.`;
      throw new SuperstepError('out-of-memory', sizes);
    }
    if (this.executor) await this.evict();
    const { driver } = executor;
    if (this.host && driver.adopt) {
      this.buffer = driver.adopt(this.host, false);
    } else {
      // A read out of range falls back on element 0, so even an empty buffer gets a value there.
      const zeroed = !this.host?.length;
      const buffer = await driver.allocate(
        Math.max(Math.ceil(this.byteLength / 16), 1) * 16,
        zeroed,
      );
      try {
        if (this.host?.length) await driver.upload(buffer, 0, this.host);
      } catch (error) {
        driver.free(buffer);
        throw error;
      }
      this.buffer = buffer;
    }
    this.executor = executor;
    this.host = undefined;
  }

  private async evict(): Promise<void> {
    const host = new Uint8Array(this.byteLength);
    await this.settle();
    try {
      await this.read(0, host);
    } catch (error) {
      // The device is lost. The data can still be overwritten on another.
      this.poison.add({ begin: 0, end: this.byteLength }, asSuperstepError(error));
    }
    this.release();
    this.host = host;
  }

  async read(begin: number, into: Uint8Array): Promise<void> {
    if (into.length === 0) return;
    if (this.executor) await this.executor.driver.download(this.buffer, begin, into);
    else if (this.host) into.set(this.host.subarray(begin, begin + into.length));
    else into.fill(0);
  }

  /** It may keep `data`. */
  async write(begin: number, data: Uint8Array): Promise<void> {
    if (data.length === 0) return;
    if (this.executor) await this.executor.driver.upload(this.buffer, begin, data);
    else if (data.length === this.byteLength) this.host = data;
    else (this.host ??= new Uint8Array(this.byteLength)).set(data, begin);
  }

  /** Records the outcome of a command, in order with the launches that are in flight. */
  record(extent: Extent, failure?: SuperstepError): void {
    const settle = (): void =>
      failure ? this.poison.add(extent, failure) : this.poison.clear(extent);
    if (this.executor) this.executor.track({ settle });
    else settle();
  }

  release(): void {
    if (this.pinned !== 'borrowed') this.executor?.driver.free(this.buffer);
    this.pinned = this.executor = this.buffer = this.host = undefined;
  }
}

/** Runs `action` after the earlier calls on these storages, and before the later ones. */
export function inTurn<Result>(
  storages: Storage[],
  action: () => Promise<Result>,
): Promise<Result> {
  const result = Promise.all(storages.map(({ turn }) => turn)).then(action);
  const end = (): void => {
    for (const storage of storages) if (storage.turn === turn) storage.turn = undefined;
  };
  const turn = result.then(end, end);
  for (const storage of storages) storage.turn = turn;
  return result;
}
