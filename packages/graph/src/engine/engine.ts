// Runs a graph's ticks. Each reads one of two copies of the inputs and the states, and writes the other copy of the states.
import { SuperstepError, type Device } from 'superstep';
import {
  asSuperstepError,
  deviceOf,
  oneAtATime,
  recorders,
  show,
  type Executor,
  type Replay,
} from 'superstep/internal';
import { invalidArgument } from '../errors';
import { arenaBytes, startOf, type Param, type Plan, type Step, type Stored } from '../format/plan';
import { quantise, restore } from '../quantised';
import { countOf, flatten, type Shapes, type TensorData, type Tensors } from '../tensors';
import type { Arena } from './arena';
import type { Graph, NodeTime } from './graph';
import { inTick } from './launches';
import { checked, entryNamed, packInputs, shapesOf } from './values';

type Values = Record<string, TensorData>;

/** How long each kernel is timed for. */
const TIMED_MS = 10;

const forgotten = /* @__PURE__ */ new FinalizationRegistry((arena: Arena) => arena.release());

async function msOf(replay: Replay): Promise<number> {
  await replay.run(1);
  for (let times = 1; ; times *= 4) {
    const start = performance.now();
    await replay.run(times);
    const ms = performance.now() - start;
    if (ms > TIMED_MS) return ms / times;
  }
}

export class Engine implements Graph {
  readonly device: Device;
  readonly inputs: Shapes;
  readonly outputs: Shapes;
  readonly states: Shapes;
  readonly params: Shapes;
  readonly arenaBytes: number;
  readonly #plan: Plan;
  readonly #arena: Arena;
  /** The states and the params. */
  readonly #stored: Param[];
  /** For the uploads that overlap a tick. */
  readonly #side: Executor;
  readonly #inOrder = oneAtATime();
  readonly #onSide = oneAtATime();
  /** It serves one swap at a time. */
  #spareIsFree: Promise<void> = Promise.resolve();
  /** Host memory for inputs, which no call is using. */
  #stage?: Float32Array;
  #parity = 0;
  #isStreaming = false;
  #disposed = false;

  constructor(plan: Plan, arena: Arena, side: Executor) {
    [this.#plan, this.#arena, this.#side] = [plan, arena, side];
    this.#stored = [...plan.states, ...plan.params];
    this.device = deviceOf(arena.context.adapter);
    this.inputs = shapesOf(plan.inputs);
    this.outputs = shapesOf(plan.outputs);
    this.states = shapesOf(plan.states);
    this.params = shapesOf(plan.params);
    this.arenaBytes = arenaBytes(plan);
    forgotten.register(this, arena);
  }

  #checkLive(): void {
    recorders.capture?.refuse('A call of a graph');
    if (this.#disposed) throw new SuperstepError('disposed', 'This graph has been disposed.');
  }

  #checkIdle(): void {
    this.#checkLive();
    if (this.#isStreaming)
      throw invalidArgument(
        'This graph is in the middle of a stream. End that first, with break or return().',
      );
  }

  #next<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.#inOrder(task).catch((error) => Promise.reject(asSuperstepError(error)));
  }

  #pack(inputs: Values): Float32Array {
    const { regions, inputs: entries } = this.#plan;
    const data = packInputs(inputs, entries, this.#stage ?? new Float32Array(regions.inputs / 8));
    this.#stage = undefined;
    return data;
  }

  async #upload(data: Float32Array, parity: number, executor?: Executor): Promise<void> {
    await this.#arena.upload(
      startOf(this.#plan, 'inputs') + parity * data.byteLength,
      data,
      executor,
    );
    this.#stage = data;
  }

  async #compute(): Promise<Tensors> {
    const { outputs, regions } = this.#plan;
    const at = startOf(this.#plan, 'outputs');
    const bytes = new Uint8Array(regions.outputs);
    await this.#arena.ticks[this.#parity].run(1, () =>
      this.#arena.download({ at, bytes: bytes.length }, bytes),
    );
    this.#parity ^= 1;
    return Object.fromEntries(
      outputs.map(({ name, place }) => [
        name,
        new Float32Array(
          place.bytes === bytes.length
            ? bytes.buffer
            : bytes.buffer.slice(place.at - at, place.at - at + place.bytes),
        ),
      ]),
    );
  }

  async tick(inputs: Values = {}): Promise<Tensors> {
    this.#checkIdle();
    const data = this.#pack(inputs);
    return this.#next(async () => {
      await this.#upload(data, this.#parity);
      return this.#compute();
    });
  }

  async *stream(
    inputs: AsyncIterable<Values> | Iterable<Values>,
  ): AsyncGenerator<Tensors, void, void> {
    this.#checkIdle();
    if (!(Symbol.asyncIterator in Object(inputs)) && !(Symbol.iterator in Object(inputs)))
      throw invalidArgument(`stream() takes an iterable of inputs, but got ${show(inputs)}.`);
    const source = (async function* () {
      yield* inputs;
    })();
    let isOpen = (this.#isStreaming = true);
    let upload: Promise<unknown> = Promise.resolve();
    const stage = async (parity: number): Promise<boolean> => {
      const { done, value } = await source.next();
      if (done || !isOpen) return false;
      this.#checkLive();
      const data = this.#pack(value);
      await (upload = this.#onSide(() => this.#upload(data, parity, this.#side)));
      return true;
    };
    try {
      let parity = await this.#next(async () => this.#parity);
      for (let staged = stage(parity); await staged;) {
        this.#checkLive();
        const result = this.#next(() => this.#compute());
        // The tick is queued first, for a device that has one queue.
        staged = Promise.resolve().then(() => stage((parity ^= 1)));
        staged.catch(() => {});
        yield await result;
      }
    } finally {
      isOpen = false;
      // A source that is waiting for its next input cannot end before that has come.
      source.return().catch(() => {});
      await upload.catch(() => {});
      this.#isStreaming = false;
    }
  }

  async read(name: string): Promise<Float32Array<ArrayBuffer>> {
    this.#checkLive();
    const { place, shape, scales }: Param = entryNamed(this.#stored, name, 'state or param');
    return this.#next(async () => {
      const { buffer } = await this.#arena.download(inTick(place, this.#parity));
      if (!scales) return new Float32Array(buffer);
      const factors = new Float32Array((await this.#arena.download(scales.place)).buffer);
      return restore({ levels: new Int8Array(buffer), scales: factors }, shape, scales.axis);
    });
  }

  #copyIn(
    { place, spare }: Stored,
    { length, BYTES_PER_ELEMENT: size }: Float32Array | Int8Array,
  ): Omit<Step, 'label'> {
    const forms = Object.entries(this.#plan.copies[size === 1 ? 'i8' : 'f32']!).map(
      ([flavour, form]) => [flavour, { ...form, threads: [length, 1, 1] }],
    );
    return { args: [place, { at: spare!, bytes: place.bytes }], forms: Object.fromEntries(forms) };
  }

  async swap(values: Values): Promise<void> {
    this.#checkLive();
    const parts = checked<Param>(values, this.#stored, 'state or param').flatMap(
      (entry): [Stored, Float32Array | Int8Array][] => {
        const { name, shape, scales } = entry;
        const data = flatten(values[name], shape, new Float32Array(countOf(shape)));
        if (!scales) return [[entry, data]];
        const narrow = quantise(data, shape, scales.axis, name);
        return [
          [entry, narrow.levels],
          [scales, narrow.scales],
        ];
      },
    );
    const waiting = parts.filter(([{ spare }]) => spare !== undefined);
    // The params travel while the earlier ticks run.
    const travel = async (): Promise<void> => {
      for (const [{ spare }, data] of waiting) await this.#arena.upload(spare!, data, this.#side);
    };
    const arrived = this.#spareIsFree.then(() => this.#onSide(travel));
    arrived.catch(() => {});
    const done = this.#next(async () => {
      await arrived;
      const copies = waiting.map(([stored, data]) => this.#copyIn(stored, data));
      if (copies.length > 0) await this.#arena.using(copies, 0, (replay) => replay.run(1));
      for (const [{ place, spare }, data] of parts)
        if (spare === undefined) await this.#arena.upload(inTick(place, this.#parity).at, data);
    });
    this.#spareIsFree = done.catch(() => {});
    return done;
  }

  async time(): Promise<{ nodes: NodeTime[]; tickMs: number }> {
    this.#checkIdle();
    return this.#next(async () => {
      const nodes: NodeTime[] = [];
      for (const step of this.#plan.steps)
        nodes.push({ label: step.label, ms: await this.#arena.using([step], this.#parity, msOf) });
      return { nodes, tickMs: await msOf(this.#arena.ticks[this.#parity]) };
    });
  }

  dispose(): void {
    this.#disposed = true;
    void this.#inOrder(() => this.#onSide(async () => this.#arena.release()));
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
