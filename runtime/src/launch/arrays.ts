// The typed arrays of one launch, each in a storage of its own.
import { volume } from '../artifact';
import type { SuperstepError } from '../errors';
import type { Executor } from '../executor';
import { bytesOf } from '../memory/elements';
import { afterClaims, claim, detachedError, isShared, SharedArray, snapshot } from '../memory/host';
import { Storage } from '../memory/storage';
import { IN_NODE } from '../platform';
import { touches, type Call } from './call';
import { isWritten, withViews } from './immediate';
import { likelyExecutor } from './placement';

interface Output {
  storage: Storage;
  bytes: Uint8Array;
  release: ReturnType<typeof claim>;
  shared?: SharedArray;
  /** Present once the copy back has begun. */
  copied?: Promise<void>;
}

export class Arrays {
  readonly inputs: Promise<SuperstepError | undefined>[] = [];
  private readonly outputs: Output[] = [];
  private readonly storages: Storage[] = [];

  take(given: Call): Call {
    const context = volume(given.geometry.threads) > 0 ? likelyExecutor(given)?.context : undefined;
    return withViews(given, ({ array }, alike) => {
      const reads = alike.some(({ param }) => param.reads);
      const replaced =
        !reads &&
        alike.some(({ param }) => param.fills) &&
        given.geometry.threads[0] >= array!.length;
      const isNeeded = alike.some(touches) && !replaced;
      const shared =
        isNeeded && isWritten(alike) && isShared(array!) ? new SharedArray(array!) : undefined;
      const taken = shared?.taken ?? (isNeeded ? snapshot(array!, context) : undefined);
      const pending = taken ? taken.pending : afterClaims(array!);
      if (pending) this.inputs.push(pending.then((cause) => (reads ? cause : undefined)));
      const storage = new Storage(alike.some(touches) ? array!.byteLength : 0, taken?.data);
      this.storages.push(storage);
      if (isWritten(alike))
        this.outputs.push({ storage, bytes: bytesOf(array!), release: claim(array!), shared });
      return storage;
    });
  }

  /** A copy into a pinned array can follow the kernel at once, if nothing could make that fail. */
  copyEarly(executor: Executor): void {
    if (!IN_NODE) return;
    const { context } = executor;
    for (const output of this.outputs) {
      if (context.doubts > 0 || !context.pinned.has(output.bytes.buffer)) continue;
      output.copied = output.storage.read(0, output.bytes, executor);
      output.copied.catch(() => {});
    }
  }

  private checkAttached(name: string): void {
    if (this.outputs.some(({ storage, bytes }) => bytes.length < storage.byteLength))
      throw detachedError(name);
  }

  async copyBack(name: string): Promise<void> {
    for (const { storage, bytes, shared, copied } of this.outputs) {
      this.checkAttached(name);
      const arrived = shared ? new Uint8Array(bytes.length) : bytes;
      // The app runs during a long copy, and a driver may then fail or not.
      await (copied ?? storage.read(0, arrived)).finally(() => this.checkAttached(name));
      shared?.update(arrived);
    }
  }

  release(failure?: SuperstepError): void {
    for (const { release } of this.outputs) release(failure);
    for (const storage of this.storages) storage.release();
  }
}
