import type { DeviceChoice, SuperstepError } from 'superstep';
import {
  adapterOf,
  asSuperstepError,
  bestFirst,
  Context,
  debug,
  losesToCpu,
  settings,
  type Adapter,
} from 'superstep/internal';
import { checkKeys } from '../errors';
import { bytesIn, readBinary } from '../format/binary';
import { revive } from '../format/kernels';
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

async function isSlowOn(adapter: Adapter, { kernels }: Plan): Promise<boolean> {
  for (const artifact of kernels.filter(({ features }) => features.includes('f64')).map(revive))
    if (await losesToCpu(adapter, artifact, artifact.variants.general)) return true;
  return false;
}

async function openOn(adapter: Adapter, plan: Plan, payload: Uint8Array): Promise<Graph> {
  const launcher = new Launcher(plan, adapter);
  const refused = Context.lossOf(adapter) ?? launcher.refusal();
  if (refused) throw refused;
  const context = await Context.of(adapter);
  const side = await context.sideExecutor();
  return new Engine(plan, await Arena.open(plan, payload, launcher, context), side);
}

/** Checks a graph's binary, allocates its arena on a device, and uploads its params and states. */
export async function openGraph(
  binary: ArrayBuffer | ArrayBufferView,
  options: OpenOptions = {},
): Promise<Graph> {
  checkKeys(options, ['device'], 'openGraph()');
  const { plan, payload } = await readBinary(bytesIn(binary, 'openGraph()'));
  const isNamed = options.device !== undefined || settings().device !== undefined;
  const adapters = isNamed ? [await adapterOf(options.device)] : bestFirst();
  let failure: SuperstepError | undefined;
  for await (const adapter of adapters) {
    if (!isNamed && (await isSlowOn(adapter, plan))) {
      debug(`the graph passes over ${adapter.device.id}, whose doubles are slower than the CPU's.`);
      continue;
    }
    try {
      return await openOn(adapter, plan, payload);
    } catch (error) {
      const own = asSuperstepError(error);
      if (!isNamed) debug(`the graph passes over ${adapter.device.id}. ${own.message}`);
      // A device that the graph was not even compiled for says least about the cause.
      if (!failure || plan.kernels.some((kernel) => revive(kernel)[adapter.target])) failure = own;
    }
  }
  throw failure ?? (await adapterOf().catch((error) => error));
}
