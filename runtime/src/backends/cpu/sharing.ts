// Lets the app work in the memory of a Vector that is on the CPU.
import type { Adapter } from '../../backend';
import { settings, type DeviceChoice } from '../../config';
import { Context } from '../../context';
import { adapterOf } from '../../devices';
import { show, SuperstepError } from '../../errors';
import { whenCollected } from '../../memory/collector';
import { Elements } from '../../memory/contents';
import { classOf, type TypedArray } from '../../memory/elements';
import { lend } from '../../memory/lend';
import { inTurn } from '../../memory/turns';
import { contentsOf, disposedError, type Vector, type Widened } from '../../memory/vector';
import type { HostBuffer } from './buffers';
import { PoolDriver, type CpuProgram } from './driver';

const isPooled = (context?: Context): boolean => context?.driver instanceof PoolDriver;

async function usualAdapter(): Promise<Adapter> {
  const { device = '' } = settings();
  return /^native(:parallel)?$/.test(device)
    ? adapterOf(device)
    : adapterOf('wasm').catch(() => adapterOf('native'));
}

/**
 * A typed array over a Vector's own memory on `wasm` or `native:parallel`, once all earlier calls are done with it. The Vector
 * stays on that device, which by default is the one that has it, or else the configured one of the two, or else `wasm` if that works. After `dispose` the array keeps its data, and the memory is freed when it is collected.
 */
export async function sharedArrayOf<Data extends TypedArray>(
  vector: Vector<Data>,
  device?: DeviceChoice,
): Promise<Widened<Data>> {
  const invalid = (wanted: string, given: string): SuperstepError =>
    new SuperstepError('invalid-argument', `sharedArrayOf() takes ${wanted}, but got ${given}.`);
  const contents = contentsOf(vector);
  if (!(contents instanceof Elements)) throw invalid('a Vector of numbers', show(vector));
  const { view } = contents;
  const { storage } = view;
  if (storage.disposed) throw disposedError('This Vector');
  return inTurn([storage.whole], async () => {
    const home = storage.home?.context;
    const context =
      device === undefined && isPooled(home)
        ? home!
        : await Context.of(await (device === undefined ? usualAdapter() : adapterOf(device)));
    if (!isPooled(context))
      throw invalid('the device "wasm" or "native:parallel"', `"${context.adapter.device.id}"`);
    await storage.settle(view);
    const { bytes } = (await lend(view, context)) as HostBuffer;
    await storage.settle(storage.whole, true);
    const own = (context.driver as PoolDriver<CpuProgram>).bufferToLend?.();
    // Every view that the app makes of the array keeps that object alive.
    if (own) storage.unreachable = Promise.all([storage.unreachable, whenCollected(own)]);
    const Type = classOf(view.type as Parameters<typeof classOf>[0]);
    return new Type(
      own ?? bytes.buffer,
      bytes.byteOffset + view.begin,
      view.length,
    ) as Widened<Data>;
  });
}
