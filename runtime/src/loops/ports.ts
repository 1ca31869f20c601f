// How a loop drives a device: by blocking, or for `@gpu await` by waiting.
import { FAULT_BYTES, type Dispatch, type Queue } from '../backend';
import type { HostBuffer } from '../backends/cpu/buffers';
import type { Context } from '../context';
import type { Plan } from '../launch/plan';
import { compilePlan, compilePlanNow } from '../launch/programs';
import { dispatchAll } from '../launch/submit';
import type { Block } from '../memory/pool';
import { measure } from '../profile/spans';
import { eagerly } from '../steps';

type Done = void | Promise<unknown>;

/** Only a port that waits gives promises. */
export interface Port {
  readonly context: Context;
  readonly queue: Queue;
  take(bytes: number): Block | Promise<Block>;
  /** A buffer's memory, if the host can use it between launches. */
  memoryOf?(buffer: unknown): Uint8Array;
  /** `fresh` says that no kernel has used the buffer. */
  upload(buffer: unknown, offset: number, data: Uint8Array, fresh?: boolean): Done;
  download(buffer: unknown, offset: number, into: Uint8Array): Done;
  compile(plan: Plan): Done;
  dispatch(plan: Plan, dispatch: Dispatch<unknown>): Done;
  finish(): Done;
}

export const NO_FAULT = /* @__PURE__ */ new Uint8Array(FAULT_BYTES);

class BlockingPort implements Port {
  /** Its own, where the device has several, so that no copy of a launch is in flight on it. */
  readonly queue: Queue;
  private early?: Queue;

  constructor(readonly context: Context) {
    this.queue = context.driver.createQueue();
  }

  take(bytes: number): Block {
    const { pool } = this.context;
    try {
      return pool.takeNow(bytes);
    } catch {
      pool.trim(0);
      return pool.takeNow(bytes);
    }
  }

  /** A fresh buffer is filled while the kernels before it still run. */
  upload(buffer: unknown, offset: number, data: Uint8Array, fresh?: boolean): void {
    const { driver } = this.context;
    const queue =
      fresh && driver.copiesAlongside ? (this.early ??= driver.createQueue()) : this.queue;
    const finish = measure(this.context, 'upload', data.length);
    queue.uploadNow!(buffer, offset, data);
    finish();
  }

  download(buffer: unknown, offset: number, into: Uint8Array): void {
    const finish = measure(this.context, 'download', into.length);
    this.queue.downloadNow!(buffer, offset, into);
    finish();
  }

  compile(plan: Plan): void {
    compilePlanNow(plan, this.context);
  }

  dispatch(plan: Plan, dispatch: Dispatch<unknown>): void {
    if (this.queue.congested?.()) this.finish();
    dispatchAll(this, plan, dispatch);
  }

  finish(): void {
    this.queue.fenceNow!();
  }
}

class CpuPort extends BlockingPort {
  memoryOf(buffer: unknown): Uint8Array {
    return (buffer as HostBuffer).bytes;
  }

  override upload(buffer: unknown, offset: number, data: Uint8Array): void {
    const finish = measure(this.context, 'upload', data.length);
    this.memoryOf(buffer).set(data, offset);
    finish();
  }

  override download(buffer: unknown, offset: number, into: Uint8Array): void {
    const finish = measure(this.context, 'download', into.length);
    into.set(this.memoryOf(buffer).subarray(offset, offset + into.length));
    finish();
  }

  override dispatch(plan: Plan, dispatch: Dispatch<unknown>): void {
    dispatchAll(this, plan, dispatch);
    this.finish();
  }
}

class WaitingPort implements Port {
  constructor(readonly context: Context) {}

  get queue(): Queue {
    return this.context.main.queue;
  }

  take(bytes: number): Block | Promise<Block> {
    return eagerly(this.context.pool.take(bytes));
  }

  upload(buffer: unknown, offset: number, data: Uint8Array): Done {
    return this.context.main.transfer('upload', buffer, offset, data);
  }

  download(buffer: unknown, offset: number, into: Uint8Array): Done {
    return this.context.main.transfer('download', buffer, offset, into);
  }

  compile(plan: Plan): Done {
    return compilePlan(plan, this.context);
  }

  async dispatch(plan: Plan, dispatch: Dispatch<unknown>): Promise<void> {
    const { main } = this.context;
    while (main.congested) await main.catchUp();
    dispatchAll(main, plan, dispatch);
    // The failure of a dispatch goes to whoever is tracked at the next fence.
    return this.finish();
  }

  finish(): Promise<void> {
    return new Promise((resolve, reject) =>
      this.context.main.track({ settle: (failure) => (failure ? reject(failure) : resolve()) }),
    );
  }
}

const blockingPorts = /* @__PURE__ */ new WeakMap<Context, Port>();

export function portOf(context: Context, awaits?: boolean): Port {
  if (awaits) return new WaitingPort(context);
  if (!blockingPorts.has(context)) {
    const isCpu = context.adapter.device.kind === 'cpu';
    blockingPorts.set(context, isCpu ? new CpuPort(context) : new BlockingPort(context));
  }
  return blockingPorts.get(context)!;
}
