// The workers that `wasm` and `native:parallel` share. They start when they are first needed.
import { debug, settings } from '../../config';
import { IN_NODE } from '../../platform';
import type { Order, Reply } from './orders';
import { WORKER_TEXT } from './worker-text';

/** A page that is not cross-origin isolated cannot share memory with a worker. */
export const CAN_SHARE = typeof SharedArrayBuffer === 'function';

interface Thread {
  postMessage(order: Order): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

/** Who has given the workers an order, and waits for them. */
export interface Client {
  heard(problem: Reply): void;
  /** With no `cause`, the worker never started. */
  lost(worker: number, cause?: string): void;
}

const workers: (Thread | undefined)[] = [];
/** A worker sets its flag as it starts. In Node a thread that is blocked can see that, though it hears no message. */
const flags = new WeakMap<Thread, Int32Array>();
const hasStarted = (worker?: Thread): boolean =>
  !!worker && Atomics.load(flags.get(worker)!, 0) > 0;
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
  flag: Int32Array,
  heard: (reply: Reply) => void,
  ended: (cause: string, failed: boolean) => void,
): Thread {
  if (IN_NODE) {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const text = `const { parentPort: port, workerData } = require('node:worker_threads');${WORKER_TEXT};Atomics.store(workerData, 0, 1);`;
    // The app's flags would load its hooks in each worker.
    return new Worker(text, { eval: true, execArgv: [], env: {}, workerData: flag })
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
  const flag = new Int32Array(new SharedArrayBuffer(4));
  const worker = spawn(
    flag,
    (problem) => {
      flag[0] = 1;
      for (const client of [...clients]) client.heard(problem);
    },
    (cause, failed) => {
      if (workers[number] !== worker) return;
      workers[number] = undefined;
      worker.terminate();
      const ran = hasStarted(worker) || !failed;
      if (!ran) forbid(cause);
      for (const client of [...clients]) client.lost(number, ran ? cause : undefined);
    },
  );
  workers[number] = worker;
  flags.set(worker, flag);
  if (clients.size === 0) worker.unref?.();
}

/** Whether a launch of either device has the workers. */
export const isPoolBusy = (): boolean => clients.size > 0;

export const hasWorkers = (): boolean => workers.length > 0;

/** Starts those of the first `count` workers that are missing. Tells whether one of them is ready. */
export function wakeWorkers(count: number): boolean {
  try {
    for (let number = 0; number < count && !forbidden; number++)
      if (!workers[number]) start(number);
  } catch (error) {
    forbid(error);
  }
  return workers.some((worker, number) => number < count && hasStarted(worker));
}

/** Only while there is a client do the workers keep the process alive. */
export function give(client: Client, order: Omit<Order, 'worker'>, count: number): void {
  clients.add(client);
  for (let worker = 0; worker < count; worker++) {
    workers[worker]!.ref?.();
    workers[worker]!.postMessage({ ...order, worker });
  }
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
