// Waiting without blocking. A pending wait keeps the process alive, and nothing else does.

/** Resolves after the event loop has had a turn. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') return void setImmediate(resolve);
    // A browser delays nested timers by 4 ms, but not messages.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

const EAGER_MS = 5;

/** Short work is seen at the next turn of the event loop. Long work is checked on a timer. */
export async function poll(isDone: () => boolean): Promise<void> {
  const start = performance.now();
  do {
    if (performance.now() - start < EAGER_MS) await nextTurn();
    else await new Promise((resolve) => setTimeout(resolve, 1));
  } while (!isDone());
}

/** Makes a function that runs tasks one at a time, in the order of the calls. */
export function oneAtATime(): <Result>(task: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/** Remembers an asynchronous result by key, unless it fails. */
export function remember<Key, Value>(
  known: Map<Key, Promise<Value>>,
  key: Key,
  make: () => Promise<Value>,
): Promise<Value> {
  if (!known.has(key)) {
    known.set(key, make());
    known.get(key)!.catch(() => known.delete(key));
  }
  return known.get(key)!;
}
