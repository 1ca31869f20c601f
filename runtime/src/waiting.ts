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

const SPIN_MS = 0.03;
const BUSY_MS = 1;
const EAGER_MS = 5;

let lastTurn = -Infinity;

/**
 * The shortest work is waited for on the spot, unless the event loop is due a turn. Short work is
 * seen at its next turn, and long work on a timer.
 */
export async function poll(isDone: () => boolean, eagerMs = EAGER_MS): Promise<void> {
  const start = performance.now();
  for (
    let now = start;
    now - start < SPIN_MS && start - lastTurn < BUSY_MS;
    now = performance.now()
  )
    if (isDone()) return;
  do {
    if (performance.now() - start < eagerMs) await nextTurn();
    else await new Promise((resolve) => setTimeout(resolve, 1));
    lastTurn = performance.now();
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
