// The workers that `wasm` and `native:parallel` share. They start when they are first needed.
import { debug, settings } from '../../config';
import { IN_NODE } from '../../platform';
import { FLAGS, type Order, type Reply } from './orders';
import { WORKER_TEXT } from './worker-text';

/** A page that is not cross-origin isolated cannot share memory with a worker. */
export const CAN_SHARE = typeof SharedArrayBuffer === 'function';

interface Thread {
  postMessage(message: Order | Int32Array): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

/** Who has given the workers an order, and waits for them. */
export interface Client {
  /** The numbers of its workers. */
  readonly workers: number[];
  heard(problem: Reply): void;
  /** With no `cause`, the worker never started. */
  lost(worker: number, cause?: string): void;
}

const workers: (Thread | undefined)[] = [];
/** In Node a thread that is blocked can see these, though it hears no message. */
const flags = new WeakMap<Thread, Int32Array>();
export const hasStarted = (number: number): boolean =>
  !!workers[number] && Atomics.load(flags.get(workers[number])!, FLAGS.started) > 0;
const clients = new Set<Client>();
let cores: number | undefined;
/** A page's policy may forbid workers. */
let forbidden = !CAN_SHARE;
/** The workers from this one on are to be ended, once no order is open. */
let kept = Infinity;

export function threadCount(): number {
  cores ??= IN_NODE
    ? process.getBuiltinModule('node:os').availableParallelism()
    : (globalThis.navigator?.hardwareConcurrency ?? 1);
  return forbidden ? 1 : (settings().threads ?? cores);
}

function spawn(
  heard: (reply: Reply) => void,
  ended: (cause: string, failed: boolean) => void,
): Thread {
  if (IN_NODE) {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const text = `const { parentPort: port } = require('node:worker_threads');${WORKER_TEXT}`;
    // The app's flags would load its hooks in each worker.
    return new Worker(text, { eval: true, execArgv: [], env: {} })
      .on('message', heard)
      .on('error', (error) => ended(String(error), true))
      .on('exit', (code) => ended(`It exited with code ${code}.`, false));
  }
  const url = URL.createObjectURL(
    new Blob([`const port = self;${WORKER_TEXT}`], { type: 'text/javascript' }),
  );
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  worker.onmessage = ({ data }): void => heard(data);
  worker.onerror = ({ message }): void => ended(message, true);
  return worker;
}

function forbid(cause: unknown): void {
  forbidden = true;
  debug(`Workers cannot start, so kernels run on the calling thread. ${cause}`);
}

function start(number: number): void {
  const worker = spawn(
    (problem) => {
      for (const client of [...clients]) client.heard(problem);
    },
    (cause, failed) => {
      if (workers[number] !== worker) return;
      const ran = hasStarted(number) || !failed;
      workers[number] = undefined;
      worker.terminate();
      if (!ran) forbid(cause);
      for (const client of [...clients]) client.lost(number, ran ? cause : undefined);
    },
  );
  workers[number] = worker;
  flags.set(worker, new Int32Array(new SharedArrayBuffer(8)));
  worker.postMessage(flags.get(worker)!);
  if (clients.size === 0) worker.unref?.();
}

/** Whether a launch of either device has the workers. */
export const isPoolBusy = (): boolean => clients.size > 0;

export const hasWorkers = (): boolean => workers.length > 0;

/** The numbers of the workers that have the fewest launches. Those that are missing are started. */
export function chooseWorkers(count: number): number[] {
  const loads = new Array<number>(threadCount()).fill(0);
  for (const client of clients) for (const number of client.workers) loads[number]++;
  const chosen = Array.from({ length: threadCount() }, (_, number) => number)
    .sort((a, b) => loads[a] - loads[b])
    .slice(0, count);
  try {
    for (const number of chosen) if (!workers[number] && !forbidden) start(number);
  } catch (error) {
    forbid(error);
  }
  return chosen;
}

/** Starts so many workers, and tells whether one of them is ready. */
export const wakeWorkers = (count: number): boolean => chooseWorkers(count).some(hasStarted);

/** Only while there is a client do the workers keep the process alive. */
export function give(client: Client, order: Omit<Order, 'worker'>): void {
  clients.add(client);
  client.workers.forEach((number, worker) => {
    const thread = workers[number]!;
    thread.ref?.();
    Atomics.add(flags.get(thread)!, FLAGS.orders, 1);
    thread.postMessage({ ...order, worker });
  });
}

export function leave(client?: Client): void {
  clients.delete(client!);
  if (clients.size > 0) return;
  for (const worker of workers) worker?.unref?.();
  for (const worker of workers.splice(Math.min(kept, threadCount()))) worker?.terminate();
  kept = Infinity;
}

export function retireWorkers(): void {
  kept = 0;
  leave();
}
