// A worker of the pool. It takes stretches of a launch until none is left.
import type { Closure, WasmEntry } from '../../artifact';
import {
  closureBoxes,
  nextStride,
  runStretch,
  Stopped,
  wasmBoxes,
  type Fail,
  type RunBox,
} from './boxes';
import { BROKEN, NONE_LEFT, STATE, type Order, type Reply } from './orders';

/** The text that starts the worker declares it. */
declare const port: { onmessage(event: { data: Order }): void; postMessage(reply: Reply): void };

const STRETCH_MS = 0.25;
const MOST_KEPT = 128;

const compiled = new Map<number, unknown>();

function boxesOf({ number, code, args, worker }: Order, fail: Fail): RunBox {
  if (!compiled.has(number)) {
    if (compiled.size === MOST_KEPT) compiled.clear();
    compiled.set(
      number,
      typeof code === 'string'
        ? new Function(`'use strict'; return ${code}`)()
        : new WebAssembly.Instance(code.module, { host: { memory: code.memory } }).exports[
            code.entry
          ],
    );
  }
  const run = compiled.get(number);
  if ('arrays' in args) return closureBoxes(run as Closure, args.values, args.arrays, fail);
  const { memory } = code as Exclude<typeof code, string>;
  return wasmBoxes(run as WasmEntry, memory, args.values, args.scratch + worker * args.room, fail);
}

function take({ grid, most, next, state }: Order, run: RunBox): void {
  for (let stride = grid.grain; ;) {
    const from = Number(Atomics.add(next, 0, BigInt(stride)));
    if (from >= grid.units) return;
    const start = performance.now();
    runStretch(run, grid, from, Math.min(from + stride, grid.units));
    const took = performance.now() - start;
    Atomics.add(state, STATE.microseconds, 1000 * took + 0.5);
    stride = Math.min(nextStride(grid, stride, took, STRETCH_MS), most);
  }
}

port.onmessage = ({ data: order }): void => {
  const { state, next, worker } = order;
  const note = (site: number): boolean => Atomics.compareExchange(state, STATE.site, 0, site) === 0;
  let run: RunBox | undefined;
  let problem: Reply;
  try {
    run = boxesOf(order, (index, length, site) => {
      if (note(site)) state.set([index, length], STATE.site + 1);
      throw new Stopped();
    });
    Atomics.store(state, STATE.busy + worker, 1);
    take(order, run);
  } catch (error) {
    if (!(error instanceof Stopped)) problem = String(error);
    // One that cannot compile the code has taken nothing, so the calling thread can still do the rest.
    if (!run) Atomics.store(state, STATE.unable, 1);
    else {
      note(BROKEN);
      Atomics.store(next, 0, NONE_LEFT);
    }
  }
  Atomics.store(state, STATE.busy + worker, 0);
  Atomics.notify(state, STATE.busy + worker);
  port.postMessage(problem);
};
port.postMessage(undefined);
