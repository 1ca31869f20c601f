// What a device's start, launches and copies take. They are measured once, and kept in the disk cache.
import type { Adapter } from '../backend';
import { readNote, writeNote } from '../cache/notes';
import { debug } from '../config';
import type { CommandQueue } from '../executor';
import { totals } from '../stats';
import type { Steps } from '../steps';
import { LoopCommands } from './commands';

export interface Figures {
  startMs: number;
  /** From a command to the host's hearing of its end. */
  roundTripMs: number;
  bytesPerMs: number;
}

/** Until they are measured. */
export const USUAL_GPU: Figures = { startMs: 500, roundTripMs: 0.02, bytesPerMs: 6e6 };
const USUAL_CPU: Figures = { startMs: 5, roundTripMs: 0, bytesPerMs: 4e6 };

const SAMPLE_BYTES = 8 << 20;

const known = /* @__PURE__ */ new WeakMap<Adapter, Figures | undefined>();

const keyOf = ({ device }: Adapter): unknown[] => ['loop figures 1', device.id, device.name];

function stored(adapter: Adapter): Figures | undefined {
  const [startMs, roundTripMs, bytesPerMs] = readNote(keyOf(adapter))?.split(' ').map(Number) ?? [];
  return startMs + roundTripMs >= 0 && bytesPerMs > 0
    ? { startMs, roundTripMs, bytesPerMs }
    : undefined;
}

function measured(adapter: Adapter): Figures | undefined {
  if (!known.has(adapter)) known.set(adapter, stored(adapter));
  return known.get(adapter);
}

export const figuresOf = (adapter: Adapter): Figures =>
  measured(adapter) ?? (adapter.device.kind === 'cpu' ? USUAL_CPU : USUAL_GPU);

export function* calibrate(queue: CommandQueue, startMs: number): Steps {
  const { adapter } = queue.context;
  if (measured(adapter)) return;
  const commands = new LoopCommands(queue);
  const block = yield* commands.take(SAMPLE_BYTES);
  const data = new Uint8Array(SAMPLE_BYTES).fill(1);
  function* fastest(bytes: Uint8Array, times: number): Steps<number> {
    let best = Infinity;
    while (times-- > 0) {
      const start = performance.now();
      yield queue.transfer('upload', block.buffer, 0, bytes);
      yield queue.transfer('download', block.buffer, 0, bytes);
      best = Math.min(best, (performance.now() - start) / 2);
      // These copies are none of the program's.
      totals.bytesToDevice -= bytes.length;
      totals.bytesToHost -= bytes.length;
    }
    return best;
  }
  try {
    const roundTripMs = yield* fastest(data.subarray(0, 16), 8);
    const bytesPerMs = SAMPLE_BYTES / Math.max(yield* fastest(data, 2), 0.1);
    known.set(adapter, { startMs, roundTripMs, bytesPerMs });
    writeNote(keyOf(adapter), `${startMs} ${roundTripMs} ${bytesPerMs}`);
    debug(
      `${adapter.device.id} starts in ${startMs.toFixed(0)} ms, answers in ${(1000 * roundTripMs).toFixed(0)} µs and copies ${(bytesPerMs / 1e6).toFixed(1)} GB/s.`,
    );
  } finally {
    commands.release();
  }
}

const SAMPLE_LENGTH = 2048;
/** As the compiler counts them. */
const SAMPLE_OPERATIONS = 7 * SAMPLE_LENGTH;
const SAMPLE_MS = 20;

function sample(x: Float64Array, y: Float64Array): void {
  for (let i = 0; i < x.length; i++) y[i] = 0.5 * y[i] + x[i] - 1;
}

function timeOperation(): number {
  const [x, y] = [new Float64Array(SAMPLE_LENGTH), new Float64Array(SAMPLE_LENGTH)];
  let best = Infinity;
  for (
    let start = performance.now(), end = start + SAMPLE_MS;
    start < end;
    start = performance.now()
  ) {
    for (let round = 0; round < 64; round++) sample(x, y);
    best = Math.min(best, (performance.now() - start) / 64 / SAMPLE_OPERATIONS);
  }
  // A page's clock is coarse, and a debugger or coverage slows the sample.
  return Math.min(Math.max(best, 5e-8), 5e-7);
}

let operationMs = 0;

/** One operation of an optimised loop whose data is in the cache. Real loops are no quicker, so this favours the original. */
export function msPerOperation(): number {
  if (operationMs) return operationMs;
  const key = ['loop operation 1', globalThis.process?.version];
  operationMs = Number(readNote(key));
  if (!(operationMs > 0)) writeNote(key, String((operationMs = timeOperation())));
  return operationMs;
}
