// Where a launch runs: on the stream or device that it names, the configured device, the one that
// holds its Vectors, or the best that can run it.
import type { Artifact } from '../artifact';
import type { Adapter } from '../backend';
import { debug, onChange } from '../config';
import { Context } from '../context';
import { bestFirst, findAdapter, isDisabled } from '../devices';
import { SuperstepError } from '../errors';
import type { Executor } from '../executor';
import type { Storage } from '../memory/storage';
import { valueOf, type Steps } from '../steps';
import type { Call } from './call';
import { chooseVariant, refusal } from './plan';
import { losesToCpu } from './speeds';

const byId = new Map<string, Context>();
/** The kernels that went to the best device of all, where they can go again without a search. */
let favourites = new WeakMap<Artifact, Context>();
/** What has been said of each kernel. */
const explained = new WeakMap<Artifact, Set<string>>();

function forget(): void {
  byId.clear();
  favourites = new WeakMap();
}

function debugOnce({ artifact }: Call, message: string): void {
  const said = explained.get(artifact) ?? new Set();
  if (!said.has(message)) debug(message);
  explained.set(artifact, said.add(message));
}

const isBound = ({ operands }: Call): boolean => operands.some(({ view }) => view?.storage.shared);

/** The device with a Vector that cannot move, or else with the launch's largest. */
function holder({ operands }: Call): Context | undefined {
  let largest: Storage | undefined;
  for (const { view } of operands) {
    const storage = view?.storage;
    if (storage?.shared) return storage.home?.context;
    if (storage?.writable && !(largest && largest.byteLength >= storage.byteLength))
      largest = storage;
  }
  const context = largest?.home!.context;
  return context && isDisabled(context.adapter.device.id) ? undefined : context;
}

/** The queue, if no driver has to be asked. Its device may still refuse the launch. */
export function likelyExecutor(call: Call): Executor | undefined {
  const { stream, device } = call.geometry;
  if (stream) {
    const { adapter, executor } = stream;
    return isDisabled(adapter.device.id) || executor?.context.lost ? undefined : executor;
  }
  if (device !== undefined) return byId.get(device)?.main;
  const context = holder(call) ?? favourites.get(call.artifact);
  return context?.lost && !isBound(call) ? undefined : context?.main;
}

export function holds({ operands }: Call, adapter: Adapter): boolean {
  const storages = operands.map(({ view }) => view!.storage);
  if (storages.some(({ byteLength }) => byteLength > adapter.limits.arrayBytes)) return false;
  if (!adapter.hasRoom) return true;
  const absent = storages.filter((storage) => !storage.isOn(Context.ifOpen(adapter)!));
  return adapter.hasRoom([...new Set(absent)].map(({ byteLength }) => byteLength));
}

const whyNot = (call: Call, adapter: Adapter, hasChoice?: boolean): SuperstepError | undefined =>
  Context.lossOf(adapter) ?? refusal(call, adapter, hasChoice);

function insist(call: Call, adapter: Adapter, reason: string): void {
  const refused = whyNot(call, adapter);
  if (refused) throw refused;
  debugOnce(call, `${call.artifact.name} runs on ${adapter.device.id}, ${reason}.`);
}

async function findBest(call: Call, hasChoice = true): Promise<Executor> {
  const { name } = call.artifact;
  let failure: SuperstepError | undefined;
  let tooLarge = false;
  for await (const adapter of bestFirst()) {
    const { id, backend } = adapter.device;
    const refused = whyNot(call, adapter, hasChoice);
    // JavaScript comes last, and reports an array that nothing can hold.
    if (!refused && !holds(call, adapter) && backend !== 'native') {
      debugOnce(call, `${name} passes over ${id}, which cannot hold its arrays.`);
      tooLarge = true;
      continue;
    }
    if (
      !refused &&
      hasChoice &&
      (await losesToCpu(adapter, call.artifact, chooseVariant(call, true)))
    ) {
      debugOnce(call, `${name} passes over ${id}, whose doubles are slower than the CPU's.`);
      continue;
    }
    const outcome = refused ?? (await Context.of(adapter).catch((error: SuperstepError) => error));
    if (outcome instanceof Context) {
      if (!tooLarge && failure?.code !== 'invalid-shape') favourites.set(call.artifact, outcome);
      debugOnce(call, `${name} runs on ${id}, the best device that can run it.`);
      return outcome.main;
    }
    debugOnce(call, `${name} passes over ${id}. ${outcome.message}`);
    failure = outcome;
  }
  // A device that only might refuse it is better than none.
  if (hasChoice) return findBest(call, false);
  throw (
    failure ??
    new SuperstepError('device-unavailable', `Every device that could run ${name} is disabled.`)
  );
}

export function* chooseExecutor(call: Call): Steps<Executor> {
  const { stream, device } = call.geometry;
  onChange.add(forget);
  const lost = isBound(call) && holder(call)?.lost;
  if (lost) throw lost;
  if (stream) {
    const { id } = stream.adapter.device;
    if (isDisabled(id)) yield findAdapter(id);
    insist(call, stream.adapter, "its stream's device");
    return yield* stream.open();
  }
  const likely = likelyExecutor(call);
  if (device !== undefined) {
    const adapter = likely?.context.adapter ?? (yield* valueOf(findAdapter(device)));
    insist(call, adapter, `which is named as "${device}"`);
    const context = likely?.context ?? (yield* valueOf(Context.of(adapter)));
    byId.set(device, context);
    return context.main;
  }
  const adapter = likely?.context.adapter;
  if (!adapter || (!isBound(call) && (whyNot(call, adapter, true) || !holds(call, adapter))))
    return yield* valueOf(findBest(call));
  if (holder(call)) insist(call, adapter, 'which holds its Vectors');
  return likely;
}
