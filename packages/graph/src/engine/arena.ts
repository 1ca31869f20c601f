// A graph's memory and compiled kernels on one device.
import {
  bytesOf,
  eagerly,
  Replay,
  type Block,
  type Context,
  type Executor,
} from 'superstep/internal';
import { aligned } from '../format/binary';
import type { Place, Plan, Step, Stored } from '../format/plan';
import type { Launcher } from './launches';

export class Arena {
  /** For even and odd ticks. */
  readonly ticks: Replay[] = [];
  private readonly blocks: Block[] = [];

  private constructor(
    readonly context: Context,
    private readonly launcher: Launcher,
  ) {}

  static async open(
    plan: Plan,
    payload: Uint8Array,
    launcher: Launcher,
    context: Context,
  ): Promise<Arena> {
    const arena = new Arena(context, launcher);
    try {
      for (const bytes of launcher.banks) {
        arena.blocks.push(await eagerly(context.pool.take(bytes)));
        context.main.queue.clear(arena.blocks.at(-1)!.buffer, aligned(bytes, 16));
      }
      await context.main.fence();
      for (const stored of [
        ...plan.states,
        ...plan.params,
        ...plan.params.flatMap(({ scales }) => scales ?? []),
      ])
        await arena.initialise(stored, payload);
      for (const parity of [0, 1]) arena.ticks.push(await arena.replayOf(plan.steps, parity));
      return arena;
    } catch (error) {
      arena.release();
      throw error;
    }
  }

  private async initialise({ place, data, fill }: Stored, payload: Uint8Array): Promise<void> {
    if (data !== undefined) await this.upload(place.at, payload.subarray(data, data + place.bytes));
    else if (fill !== '0')
      await this.upload(place.at, new Float32Array(place.bytes / 4).fill(Number(fill)));
  }

  private replayOf(steps: Omit<Step, 'label'>[], parity: number): Promise<Replay> {
    const { context, launcher } = this;
    const buffers = this.blocks.map(({ buffer }) => buffer);
    const launches = steps.map((step) => launcher.launchOf(step, parity, context, buffers));
    return Replay.of(context, launches);
  }

  /** Lends `use` a replay of these steps. */
  async using<Result>(
    steps: Omit<Step, 'label'>[],
    parity: number,
    use: (replay: Replay) => Promise<Result>,
  ): Promise<Result> {
    const replay = await this.replayOf(steps, parity);
    try {
      return await use(replay);
    } finally {
      replay.release();
    }
  }

  /** On a queue other than the main one, it resolves only when the data has arrived. */
  async upload(
    at: number,
    data: ArrayBufferView,
    executor: Executor = this.context.main,
  ): Promise<void> {
    if (data.byteLength === 0) return;
    const [bank, offset] = this.launcher.locate(at);
    await executor.transfer('upload', this.blocks[bank].buffer, offset, bytesOf(data));
    if (executor !== this.context.main) await executor.fence();
  }

  async download(
    { at, bytes }: Place,
    into = new Uint8Array(bytes),
  ): Promise<Uint8Array<ArrayBuffer>> {
    const [bank, offset] = this.launcher.locate(at);
    if (bytes > 0)
      await this.context.main.transfer('download', this.blocks[bank].buffer, offset, into);
    return into;
  }

  /** Nothing may be running. */
  release(): void {
    const { pool, main } = this.context;
    for (const replay of this.ticks.splice(0)) replay.release();
    for (const block of this.blocks.splice(0)) pool.give(block, main.catchUp());
  }
}
