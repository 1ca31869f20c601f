// Where a launch runs: on the device that it names, the configured one, the one that holds its
// Vectors, or the best that can run it.
import type { Artifact } from '../artifact';
import type { Adapter } from '../backend';
import { configuredDevice } from '../config';
import { bestFirst, findAdapter } from '../devices';
import type { SuperstepError } from '../errors';
import { Executor } from '../executor';
import type { Storage } from '../memory/storage';
import type { Call } from './call';
import { refusal } from './plan';

const byId = new Map<string, Executor>();
/** The kernels that went to the best device of all, where they can go again without a search. */
let favourites = new WeakMap<Artifact, Executor>();

/** Call it when the devices have changed. */
export function forgetPlacements(): void {
  byId.clear();
  favourites = new WeakMap();
}

export const namedDevice = (call: Call): string | undefined =>
  call.geometry.device ?? configuredDevice();

/** The device with a Vector that cannot move, or else with the launch's largest. */
function holder({ operands }: Call): Executor | undefined {
  let largest: Storage | undefined;
  for (const { view } of operands) {
    if (view?.storage.pinned) return view.storage.executor;
    if (view?.storage.executor && !(largest && largest.byteLength >= view.storage.byteLength))
      largest = view.storage;
  }
  return largest?.executor;
}

/** The device, if no driver has to be asked. It may still refuse the launch. */
export function likelyExecutor(call: Call, id: string | undefined): Executor | undefined {
  return id === undefined ? (holder(call) ?? favourites.get(call.artifact)) : byId.get(id);
}

const holds = ({ operands }: Call, { limits }: Adapter): boolean =>
  operands.every(({ view }) => view!.storage.byteLength <= limits.arrayBytes);

export async function chooseExecutor(call: Call, id: string | undefined): Promise<Executor> {
  if (id !== undefined) {
    const adapter = byId.get(id)?.adapter ?? (await findAdapter(id));
    const refused = refusal(call, adapter);
    if (refused) throw refused;
    byId.set(id, await Executor.of(adapter));
    return byId.get(id)!;
  }
  const likely = likelyExecutor(call, id);
  if (call.operands.some(({ view }) => view!.storage.pinned)) {
    const refused = refusal(call, likely!.adapter);
    if (refused) throw refused;
    return likely!;
  }
  if (likely && !refusal(call, likely.adapter) && holds(call, likely.adapter)) return likely;

  let failure: SuperstepError | undefined;
  let tooLarge = false;
  for await (const adapter of bestFirst()) {
    const refused = refusal(call, adapter);
    // The CPU comes last, and reports an array that nothing can hold.
    if (!refused && !holds(call, adapter) && adapter.device.kind !== 'cpu') {
      tooLarge = true;
      continue;
    }
    const outcome = refused ?? (await Executor.of(adapter).catch((error: SuperstepError) => error));
    if (outcome instanceof Executor) {
      if (!tooLarge && failure?.code !== 'invalid-shape') favourites.set(call.artifact, outcome);
      return outcome;
    }
    failure = outcome;
  }
  throw failure;
}
