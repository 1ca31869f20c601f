// Times kernels and copies, for `stats` and for whoever is profiling.
import type { Mark } from '../backend';
import type { Context } from '../context';
import type { Executor } from '../executor';
import { totals } from '../stats';

export interface Span {
  kind: 'kernel' | 'upload' | 'download';
  name: string;
  device: string;
  /** 0 for the main queue. Absent for an upload at the call. */
  queue?: number;
  /** In ms, on the device's clock for a kernel and on the host's for a copy. */
  start: number;
  end: number;
  /** When the host saw it end, since 1970. This ties the clocks together. */
  seen: number;
  bytes?: number;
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

/** Call it before the launch starts. The result takes the launch's promise, and gives the caller's. */
export function announce(call: object): (done: Promise<void>) => Promise<void> {
  let end: (value: unknown) => void;
  const ended = new Promise((resolve) => (end = resolve));
  for (const { launches, open } of listeners) if (open) launches!.set(call, ended);
  return (done) => done.finally(() => end(undefined));
}

const now = (): number => performance.timeOrigin + performance.now();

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
    const span = { kind, name: kind, device: adapter.device.id, queue, start, end, bytes };
    for (const { hear } of listeners) hear(Promise.resolve({ ...span, seen: now() }));
  };
}

/** Call the result after the launch has been tracked. Undefined unless someone is profiling. */
export function timeKernel(
  executor: Executor,
  name: string,
  call: object,
): (() => void) | undefined {
  if (listeners.size === 0) return undefined;
  const asking = [...listeners].filter(({ launches }) => launches?.has(call) ?? true);
  const submitted = performance.now();
  const first = executor.queue.mark?.(true);
  const span = async (): Promise<Span | void> => {
    let last: Mark | undefined;
    try {
      last = executor.queue.mark?.(true);
      const failure = await new Promise((settle) => executor.track({ settle }));
      if (failure) return;
      const [seen, settled] = [now(), performance.now()];
      const start = (await first?.time?.()) ?? submitted;
      const end = (await last?.time?.()) ?? settled;
      const { id } = executor.context.adapter.device;
      return { kind: 'kernel', name, device: id, queue: executor.number, start, end, seen };
    } finally {
      first?.release?.();
      last?.release?.();
    }
  };
  return () => {
    const result = span().catch(() => {});
    for (const { hear } of asking) hear(result);
  };
}
