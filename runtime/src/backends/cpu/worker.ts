// A worker of the pool. It takes stretches of a launch until none is left, and several launches take turns.
import type { Closure, WasmEntry } from '../../artifact';
import {
  closureBoxes,
  Stopped,
  Stretches,
  wasmBoxes,
  type Fail,
  type Keeper,
  type RunBox,
} from './boxes';
import { BROKEN, FLAGS, NONE_LEFT, STATE, type Order, type Reply } from './orders';

/** The text that starts the worker declares it. */
declare const port: {
  onmessage(event: { data: Order | Int32Array }): void;
  postMessage(reply: Reply): void;
};

const STRETCH_MS = 0.25;
const TURN_MS = 1;
const MOST_KEPT = 128;

const compiled = new Map<number, Keeper & { run: unknown }>();
/** The launches that it has a part in, in the order of their turns. */
const open: { order: Order; stretches?: Stretches }[] = [];
let flags: Int32Array;
let received = 0;

function boxesOf({ number, code, args, worker }: Order, fail: Fail): RunBox {
  if (!compiled.has(number)) {
    if (compiled.size === MOST_KEPT) compiled.clear();
    const run =
      typeof code === 'string'
        ? new Function(`'use strict'; return ${code}`)()
        : new WebAssembly.Instance(code.module, { host: { memory: code.memory } }).exports[
            code.entry
          ];
    compiled.set(number, { run });
  }
  const program = compiled.get(number)!;
  if ('arrays' in args) return closureBoxes(program.run as Closure, program, args, fail);
  const { memory } = code as Exclude<typeof code, string>;
  const scratch = args.scratch + worker * args.room;
  return wasmBoxes(program.run as WasmEntry, memory, { values: args.values, scratch }, fail);
}

/** Gives whether its part has ended. */
function work({ grid, next, state }: Order, stretches: Stretches): boolean {
  for (let now = performance.now(), end = now + TURN_MS; now < end;) {
    if (Atomics.load(state, STATE.site)) return true;
    if (stretches.from === stretches.to) {
      const from = Number(Atomics.add(next, 0, BigInt(stretches.stride)));
      if (from >= grid.units) return true;
      stretches.begin(from);
    }
    now = stretches.advance(now, STRETCH_MS);
    if (stretches.from === stretches.to)
      Atomics.add(state, STATE.microseconds, 1000 * stretches.ms + 0.5);
  }
  return false;
}

function takeTurn(part: (typeof open)[number]): void {
  const { order } = part;
  const { grid, state, next, worker } = order;
  const note = (site: number): boolean => Atomics.compareExchange(state, STATE.site, 0, site) === 0;
  const fail: Fail = (index, length, site) => {
    if (note(site)) state.set([index, length], STATE.site + 1);
    throw new Stopped();
  };
  let problem: Reply;
  try {
    part.stretches ??= new Stretches(grid, boxesOf(order, fail), grid.grain);
    Atomics.store(state, STATE.busy + worker, 1);
    if (!work(order, part.stretches)) return void open.push(part);
  } catch (error) {
    if (!(error instanceof Stopped)) problem = String(error);
    // One that cannot compile the code has taken nothing, so the calling thread can still do the rest.
    if (!part.stretches) Atomics.store(state, STATE.unable, 1);
    else note(BROKEN);
  }
  if (Atomics.load(state, STATE.site)) Atomics.store(next, 0, NONE_LEFT);
  Atomics.store(state, STATE.busy + worker, 0);
  Atomics.notify(state, STATE.busy + worker);
  return port.postMessage(problem);
}

port.onmessage = ({ data }): void => {
  if (!('grid' in data)) {
    Atomics.store((flags = data), FLAGS.started, 1);
    return port.postMessage(undefined);
  }
  received = (received + 1) | 0;
  open.unshift({ order: data });
  // If another order is on its way, its message carries on here.
  while (open.length > 0 && Atomics.load(flags, FLAGS.orders) === received) takeTurn(open.shift()!);
};
