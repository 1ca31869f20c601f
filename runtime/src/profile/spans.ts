// What a profile is made of. Copies are always timed, for `stats`.
import type { Context } from '../context';
import type { Executor } from '../executor';
import { totals } from '../stats';

export interface Span {
  kind: 'kernel' | 'upload' | 'download';
  name: string;
  device: string;
  /** 0 for the main queue. Absent for an upload at the call, and for a loop's work. */
  queue?: number;
  /** In ms, on the device's clock for a kernel on a queue, and otherwise on the host's. */
  start: number;
  end: number;
  /** When the host saw it end, since 1970. This ties the clocks together. */
  seen: number;
  bytes?: number;
  advice?: string;
}

export interface Listener {
  /** A span that fails has no result. */
  hear(span: Promise<Span | void>): void;
  /** The launches that it is about. Absent for all. */
  launches?: Map<object, Promise<unknown>>;
  /** Whether new launches are added to those. */
  open?: boolean;
}

export const listeners = new Set<Listener>();

export const hooks: {
  /** Present while someone is profiling. */
  kernels?: {
    /** Call it before the launch starts. The result takes the launch's promise, and gives the caller's. */
    announce(call: object): (done: Promise<void>) => Promise<void>;
    /** Call it before the dispatch, and the result once the launch has been tracked. */
    time(executor: Executor, name: string, call: object, advice?: string): () => void;
  };
} = {};

export const now = (): number => performance.timeOrigin + performance.now();

/** Tells of a span that has just ended. */
function announce(span: Omit<Span, 'seen'>): void {
  for (const { hear } of listeners) hear(Promise.resolve({ ...span, seen: now() }));
}

/** For kernels that have just ended, and that the host has timed. */
export function announceKernel(
  { adapter }: Context,
  name: string,
  start: number,
  advice?: string,
): void {
  if (listeners.size > 0)
    announce({
      kind: 'kernel',
      name,
      device: adapter.device.id,
      start,
      end: performance.now(),
      advice,
    });
}

/** Call the result when the copy has ended. Its time starts once `earlier` has resolved. */
export function measure(
  { adapter }: Context,
  kind: 'upload' | 'download',
  bytes: number,
  queue?: number,
  earlier?: Promise<unknown>,
): () => void {
  let start = performance.now();
  void earlier?.then(() => (start = performance.now()));
  return () => {
    const end = performance.now();
    const side = kind === 'upload' ? 'Device' : 'Host';
    totals[`bytesTo${side}`] += bytes;
    totals[`msTo${side}`] += end - start;
    announce({ kind, name: kind, device: adapter.device.id, queue, start, end, bytes });
  };
}
