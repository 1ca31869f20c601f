// The general path: waits for earlier calls, finds a device, compiles, and moves the data.
import { asSuperstepError, SuperstepError } from '../errors';
import { bytesOf, sizeOf, type Extent } from '../memory/elements';
import { afterClaims, claim, snapshot } from '../memory/host';
import { inTurn, Storage, type View } from '../memory/storage';
import { touches, type Call } from './call';
import { isWritten, withViews } from './immediate';
import { chooseExecutor } from './placement';
import { compilePlan, planFor } from './plan';
import { volume } from './shape';
import { poisonedInput, submit } from './submit';

/** A NaN that no arithmetic makes. */
const CANARY = 0x7ff5a3c1;

/**
 * Marks the poisoned parts that a launch may overwrite. The result, called after the launch, heals
 * each part in which no mark is left.
 */
async function plantCanaries({ operands }: Call): Promise<(() => Promise<void>) | undefined> {
  const parts = operands.flatMap(({ param, view }) =>
    // A narrow element could hold any mark by right, and the app's buffer may allow no copy.
    param.writes && sizeOf(view!.type) >= 4 && view!.storage.pinned !== 'borrowed'
      ? view!.storage.poison.within(view!).map((part): [Storage, Extent] => [view!.storage, part])
      : [],
  );
  if (parts.length === 0) return undefined;
  const words = ({ begin, end }: Extent): Int32Array => new Int32Array((end - begin) / 4);
  for (const [storage, part] of parts)
    await storage.write(part.begin, bytesOf(words(part).fill(CANARY)));
  return async () => {
    for (const [storage, part] of parts) {
      const after = words(part);
      await storage.read(part.begin, bytesOf(after));
      if (!after.includes(CANARY)) storage.poison.clear(part);
    }
  };
}

/** Resolves once the launch is submitted. `done` settles when it is complete. */
async function start(
  call: Call,
  device: string | undefined,
  storages: Storage[],
): Promise<{ done?: Promise<void> }> {
  const executor = await chooseExecutor(call, device);
  if (volume(call.geometry.threads) === 0) return {};
  const plan = planFor(call, executor);
  await compilePlan(plan, executor);
  for (const storage of storages) await storage.moveTo(executor);

  let heal: (() => Promise<void>) | undefined;
  if (storages.some(({ poison }) => poison.parts.length > 0)) {
    await executor.drain();
    const cause = poisonedInput(call);
    if (cause) throw cause;
    heal = await plantCanaries(call);
  }
  while (executor.congested) await executor.makeRoom();
  const done = submit(call, executor, plan);
  if (heal) await done.then(heal);
  return { done };
}

export function poisonInTurn(views: View[], failure: SuperstepError): void {
  for (const view of views)
    void inTurn([view.storage], async () => view.storage.record(view, failure));
}

export async function launchQueued(given: Call, device: string | undefined): Promise<void> {
  const temporary: Storage[] = [];
  const inputs: Promise<SuperstepError | undefined | void>[] = [];
  const outputs: { storage: Storage; bytes: Uint8Array; release: ReturnType<typeof claim> }[] = [];
  let failure: SuperstepError | undefined;
  try {
    const call = withViews(given, ({ array }, alike) => {
      const reads = alike.some(({ param }) => param.reads);
      const replaced =
        !reads &&
        alike.some(({ param }) => param.fills) &&
        given.geometry.threads[0] >= array!.length;
      const taken = alike.some(touches) && !replaced ? snapshot(array!) : undefined;
      const pending = taken ? taken.pending : afterClaims(array!);
      if (pending) inputs.push(pending.then((cause) => (reads ? cause : undefined)));
      const storage = new Storage(alike.some(touches) ? array!.byteLength : 0, taken?.bytes);
      temporary.push(storage);
      if (isWritten(alike))
        outputs.push({ storage, bytes: bytesOf(array!), release: claim(array!) });
      return storage;
    });
    const storages = [...new Set(call.operands.map(({ view }) => view!.storage))];
    const { done } = await inTurn(storages, async () => {
      try {
        const cause = (await Promise.all(inputs)).find(Boolean);
        if (cause) throw cause;
        return await start(call, device, storages);
      } catch (error) {
        for (const { param, view } of call.operands)
          if (param.writes) view!.storage.record(view!, asSuperstepError(error));
        throw error;
      }
    });
    await done;
    for (const { storage, bytes } of done ? outputs : []) {
      if (bytes.length < storage.byteLength) {
        throw new SuperstepError(
          'invalid-argument',
          `An array that ${given.artifact.name} writes was detached or shrunk during the launch.`,
        );
      }
      await storage.read(0, bytes);
    }
  } catch (error) {
    throw (failure = asSuperstepError(error));
  } finally {
    for (const { release } of outputs) release(failure);
    for (const storage of temporary) storage.release();
  }
}
