import { forGraph, type DeviceChoice, type SuperstepError } from 'superstep';
import type { Adapter } from '../../../../runtime/src/backend';
import { checkKeys } from '../errors';
import { bytesIn, readBinary } from '../format/binary';
import type { Plan } from '../format/plan';
import { Arena } from './arena';
import { Engine } from './engine';
import type { Graph } from './graph';
import { Launcher } from './launches';

/** Options of `openGraph`. */
export interface OpenOptions {
  /** The default is the configured device, or else the best that can run the graph. */
  device?: DeviceChoice | undefined;
}

async function place(plan: Plan, choice?: DeviceChoice): Promise<[Adapter, Launcher]> {
  const isNamed = choice !== undefined || forGraph.settings().device !== undefined;
  let failure: SuperstepError | undefined;
  for await (const adapter of isNamed ? [await forGraph.adapterOf(choice)] : forGraph.bestFirst()) {
    const launcher = new Launcher(plan, adapter);
    failure = forGraph.Context.lossOf(adapter) ?? launcher.refusal();
    if (!failure) return [adapter, launcher];
    forGraph.debug(`the graph passes over ${adapter.device.id}. ${failure.message}`);
  }
  throw failure ?? (await forGraph.adapterOf().catch((error) => error));
}

/** Checks a graph's binary, allocates its arena on a device, and uploads its params and states. */
export async function openGraph(
  binary: ArrayBuffer | ArrayBufferView,
  options: OpenOptions = {},
): Promise<Graph> {
  checkKeys(options, ['device'], 'openGraph()');
  const { plan, payload } = await readBinary(bytesIn(binary, 'openGraph()'));
  try {
    const [adapter, launcher] = await place(plan, options.device);
    const context = await forGraph.Context.of(adapter);
    const side = await context.executorForStream();
    return new Engine(plan, await Arena.open(plan, payload, launcher, context), side);
  } catch (error) {
    throw forGraph.asSuperstepError(error);
  }
}
