// Times kernels between two marks. Only a program that profiles needs this.
import type { Mark } from '../backend';
import type { Executor } from '../executor';
import { hooks, listeners, now, type Listener, type Span } from './spans';

function announce(call: object): (done: Promise<void>) => Promise<void> {
  let end: (value: unknown) => void;
  const ended = new Promise((resolve) => (end = resolve));
  for (const { launches, open } of listeners) if (open) launches!.set(call, ended);
  return (done) => done.finally(() => end(undefined));
}

function time(executor: Executor, name: string, call: object, advice?: string): () => void {
  const asking = [...listeners].filter(({ launches }) => launches?.has(call) ?? true);
  const submitted = performance.now();
  const first = executor.queue.mark?.(true);
  const span = async (): Promise<Span | void> => {
    let last: Mark | undefined;
    try {
      last = executor.queue.mark?.(true);
      await executor.fence();
      const [seen, settled] = [now(), performance.now()];
      const start = (await first?.time?.()) ?? submitted;
      const end = (await last?.time?.()) ?? settled;
      const { id } = executor.context.adapter.device;
      return { kind: 'kernel', name, device: id, queue: executor.number, start, end, seen, advice };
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

export function listen(listener: Listener): () => void {
  listeners.add(listener);
  hooks.kernels = { announce, time };
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) hooks.kernels = undefined;
  };
}
