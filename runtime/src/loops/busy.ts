// Whether a loop would have to wait for other work on a device.
import type { Adapter } from '../backend';
import { isPoolBusy } from '../backends/cpu/pool';
import { Context } from '../context';
import { adaptersNow, wasSurveyed } from '../devices';

/** Shorter than this, a wait for a device is not worth giving up. */
const LEAST_WAIT_MS = 20;

const busyContexts = (adapters: Adapter[]): Context[] =>
  adapters.flatMap((one) => Context.ifOpen(one) ?? []).filter(({ quiet }) => !quiet);

/** The CPU's devices share its cores. */
const sharersOf = (adapter: Adapter): Adapter[] =>
  adapter.device.kind === 'cpu'
    ? [adapter, ...['wasm', 'native'].filter(wasSurveyed).flatMap(adaptersNow)]
    : [adapter];

/** Whether it has work in flight, on any stream. */
export const isBusy = (adapter: Adapter): boolean =>
  (adapter.device.kind === 'cpu' && isPoolBusy()) || busyContexts(sharersOf(adapter)).length > 0;

/** Waits for the work that is in flight now, for at most `ms`. Tells whether it has ended. */
export function outwait(adapter: Adapter, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.max(ms, LEAST_WAIT_MS), false);
    const drained = busyContexts(sharersOf(adapter)).map((context) => context.drain());
    void Promise.allSettled(drained).then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
