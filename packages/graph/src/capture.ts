/// <reference lib="esnext.disposable" preserve="true" />
// Records launches once, and runs them many times.
import { SuperstepError } from 'superstep';
import {
  asSuperstepError,
  bestFirst,
  chooseExecutor,
  contentsOf,
  Context,
  eagerly,
  filledExtent,
  holdPlans,
  holds,
  inTurn,
  isPromise,
  label,
  planFor,
  Ranges,
  readCall,
  RECORD,
  recorders,
  Refusal,
  refusal,
  Replay,
  show,
  type Adapter,
  type Call,
  type LaunchOptions,
  type Part,
  type Plan,
  type Steps,
  type Storage,
  type View,
  type Writer,
} from 'superstep/internal';
import { resolve } from './calls';
import { checkCount, checkKeys, invalidArgument } from './errors';

/** Options of a capture's `run`. */
export interface RunOptions {
  /** How often to run the launches. The default is 1. */
  times?: number;
}

/** Launches that run as one unit. */
export interface Capture {
  /** Runs them after the earlier calls on their Vectors, and before the later ones. A failure as they run poisons all that they write. */
  run(options?: RunOptions): Promise<void>;
  /** Frees what the device holds for it, once the earlier runs have ended. The Vectors stay. */
  dispose(): void;
  [Symbol.dispose](): void;
}

interface Recorded {
  call: Call;
  /** They keep the Vectors from being collected. */
  inputs: unknown[];
}

/** What the launches do with the parts of one Vector. */
class Use {
  readonly needed = new Ranges();
  /** Among those, what they read before they have replaced it. */
  readonly read = new Ranges();
  readonly written = new Ranges();
  readonly filled = new Ranges();
  readonly touched = new Ranges();
  buffer?: unknown;

  constructor(
    readonly storage: Storage,
    readonly name: string,
  ) {}
}

function usesOf(recorded: Recorded[]): Map<Storage, Use> {
  const uses = new Map<Storage, Use>();
  for (const { call } of recorded) {
    for (const { view, param, position } of call.operands) {
      const { storage } = view!;
      if (!uses.has(storage)) uses.set(storage, new Use(storage, label(call.artifact, position)));
      const use = uses.get(storage)!;
      if (param.reads) for (const gap of use.filled.gapsIn(view!)) use.read.add(gap);
      if (param.reads || param.writes) use.touched.add(view!);
      if (param.writes) use.written.add(view!);
    }
    for (const operand of call.operands)
      uses.get(operand.view!.storage)!.filled.add(filledExtent(call, operand));
  }
  for (const { needed, read, touched, filled } of uses.values())
    for (const part of [...read.parts, ...touched.parts.flatMap((one) => filled.gapsIn(one))])
      needed.add(part);
  return uses;
}

/** What is on the device. It is apart from the capture, so that it can be freed when that is collected. */
class Held {
  replay?: Replay;
  last: Promise<unknown> = Promise.resolve();

  constructor(private readonly releasePlans: () => void) {}

  release(): void {
    void this.last.then(() => {
      this.replay?.release();
      this.replay = undefined;
      this.releasePlans();
    });
  }
}

const forgotten = /* @__PURE__ */ new FinalizationRegistry((held: Held) => held.release());

class Captured implements Capture {
  private readonly uses: Map<Storage, Use>;
  /** Records move to other memory when a kernel gives them another layout. */
  private readonly records: [vector: unknown, View][];
  private readonly outputs: Part[];
  private disposed = false;

  constructor(
    private readonly recorded: Recorded[],
    private readonly plans: Plan[],
    private readonly context: Context,
    private readonly held: Held,
  ) {
    this.uses = usesOf(recorded);
    this.outputs = this.partsOf('written');
    this.records = recorded.flatMap(({ call, inputs }) =>
      call.records
        ? call.operands.map(({ position, view }): [unknown, View] => [inputs[position], view!])
        : [],
    );
    forgotten.register(this, held);
  }

  private check(): void {
    if (this.disposed) throw new SuperstepError('disposed', 'This capture has been disposed.');
    for (const { storage, name } of this.uses.values())
      if (storage.disposed)
        throw new SuperstepError('disposed', `${name} has been disposed since the capture.`);
    if (this.records.some(([vector, { storage }]) => contentsOf(vector)!.view.storage !== storage))
      throw invalidArgument(
        'Since the capture, another kernel has given one of its Vectors of records another layout. Capture it again.',
      );
  }

  private *place(): Steps {
    const { main } = this.context;
    for (const { storage, needed, read, touched } of this.uses.values()) {
      for (const part of touched.parts) yield storage.settle(part);
      const cause = read.parts.map((part) => storage.poison.causeIn(part)).find(Boolean);
      if (cause) throw cause;
      yield* storage.reserve(main, storage.whole, true);
      for (const part of needed.parts) yield* storage.place(main, part, true);
    }
  }

  private partsOf(kind: 'read' | 'filled' | 'written'): Part[] {
    return [...this.uses.values()].flatMap((use) =>
      use[kind].parts.map(({ begin, end }) => ({ storage: use.storage, begin, end })),
    );
  }

  /** To a tape, a run is one launch. */
  private asWriter(): Writer {
    const names = [...new Set(this.recorded.map(({ call }) => call.artifact.name))];
    const name = `a capture of ${names.slice(0, 3).join(', ')}${names.length > 3 ? ' and more' : ''}`;
    return { name, reads: this.partsOf('read'), filled: this.partsOf('filled') };
  }

  /** A Vector may have moved to another buffer since the last run. */
  private *prepare(): Steps<Replay> {
    const { context, held, uses } = this;
    yield* this.place();
    for (const use of uses.values()) {
      const buffer = use.storage.use(context.main, { begin: 0, end: 0 }, false);
      if (buffer === use.buffer) continue;
      use.buffer = buffer;
      held.replay?.release();
      held.replay = undefined;
    }
    held.replay ??= (yield Replay.of(
      context,
      this.recorded.map(({ call }, i) => ({
        call,
        plan: this.plans[i],
        buffers: call.operands.map(({ view }) => uses.get(view!.storage)!.buffer),
        accesses: call.operands
          .filter(({ param }) => param.reads || param.writes)
          .map(({ view, param: { writes } }) => ({
            memory: view!.storage,
            begin: view!.begin,
            end: view!.end,
            writes,
          })),
      })),
    )) as Replay;
    const writer = recorders.observer && this.asWriter();
    for (const { storage, touched, written } of uses.values()) {
      for (const part of touched.parts) storage.use(context.main, part, false);
      for (const part of written.parts) storage.use(context.main, part, true, writer);
    }
    return held.replay;
  }

  private async runInTurn(times: number, refusal: Refusal): Promise<void> {
    const uses = [...this.uses.values()];
    let replay: Replay | undefined;
    try {
      replay = await eagerly(this.prepare());
      await replay.run(times);
      for (const { storage, filled } of uses) for (const part of filled.parts) storage.record(part);
    } catch (error) {
      const failure = asSuperstepError(error);
      this.context.main.track();
      const isSpread = uses.some(({ storage, read }) =>
        read.parts.some((part) => storage.poison.spoiled.find(part)),
      );
      if (replay || isSpread) for (const part of this.outputs) part.storage.record(part, failure);
      else refusal.begin(failure);
      throw failure;
    }
  }

  async run(options: RunOptions = {}): Promise<void> {
    recorders.capture?.refuse("Another capture's run()");
    checkKeys(options, ['times'], 'run()');
    const times = checkCount(options.times ?? 1, 'times', 0);
    this.check();
    if (times === 0) return;
    const { held } = this;
    const earlier = held.last;
    const regions = [...this.uses.keys()].map(({ whole }) => whole);
    const refusal = new Refusal(this.outputs);
    const done = Promise.resolve(
      inTurn(regions, () => earlier.then(() => this.runInTurn(times, refusal))),
    );
    held.last = done.catch(() => {});
    return refusal.until(done);
  }

  dispose(): void {
    this.disposed = true;
    this.held.release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

function readLaunch(kernel: unknown, shape: unknown, args: unknown[]): Recorded {
  const [artifact, inputs] = resolve(kernel, shape, args);
  if ((shape as LaunchOptions)?.tape)
    throw invalidArgument('A launch cannot be both captured and on a tape.');
  if ((shape as LaunchOptions)?.signal)
    throw invalidArgument('A captured launch cannot take a signal.');
  if (artifact.log)
    throw invalidArgument(`${artifact.name} uses the console, so it cannot be captured.`);
  const call = readCall(artifact, shape, args, inputs);
  const loose = call.operands.find(({ position }) => !contentsOf(inputs[position]));
  if (!loose) return { call, inputs };
  call.records?.release();
  throw invalidArgument(
    `${label(artifact, loose.position)} must be a Vector, since a capture copies nothing to or from the host.`,
  );
}

/** What a captured launch gives. */
const NOTED = /* @__PURE__ */ Promise.resolve();
const NOT_SYNCHRONOUS =
  'The callback of capture() must be synchronous: a launch after an await would run, and not be recorded.';

function record(callback: () => void): Recorded[] {
  const recorded: Recorded[] = [];
  let failure: unknown;
  const fail = (error: unknown): never => {
    throw (failure ??= error);
  };
  recorders.capture?.refuse('Another capture');
  recorders.capture = {
    [RECORD](kernel, shape, args): Promise<void> {
      try {
        recorded.push(readLaunch(kernel, shape, args));
      } catch (error) {
        fail(error);
      }
      return NOTED;
    },
    refuse: (what) => fail(invalidArgument(`${what} cannot be captured. Only launch() can.`)),
  };
  try {
    const result: unknown = callback();
    if (failure) throw failure;
    if (isPromise(result) && result !== NOTED) throw invalidArgument(NOT_SYNCHRONOUS);
  } finally {
    recorders.capture = undefined;
  }
  return recorded;
}

async function contextFor(calls: Call[]): Promise<Context> {
  const named = calls.filter(({ geometry }) => geometry.stream ?? geometry.device);
  const hardest = calls.reduce((a, b) =>
    b.artifact.features.length > a.artifact.features.length ? b : a,
  );
  const contexts = new Set<Context>();
  for (const call of named.length > 0 ? named : [hardest])
    contexts.add((await eagerly(chooseExecutor(call))).context);
  const [context, other] = contexts;
  if (other)
    throw invalidArgument(
      `A capture runs on one device, but its launches name "${context.adapter.device.id}" and "${other.adapter.device.id}".`,
    );
  const runsAll = (adapter: Adapter): boolean =>
    calls.every((call) => !refusal(call, adapter, true) && holds(call, adapter));
  if (named.length > 0 || runsAll(context.adapter)) return context;
  for await (const adapter of bestFirst()) {
    const next = runsAll(adapter) && (await Context.of(adapter).catch(() => undefined));
    if (next && !next.lost) return next;
  }
  // Planning says why it cannot.
  return context;
}

/** Records the launches that `callback` makes, and runs none. Their arrays must be Vectors, and their scalars are frozen. */
export async function capture(callback: () => void): Promise<Capture> {
  if (typeof callback !== 'function')
    throw invalidArgument(`capture() takes a function, but got ${show(callback)}.`);
  if (Object.prototype.toString.call(callback) === '[object AsyncFunction]')
    throw invalidArgument(NOT_SYNCHRONOUS);
  const all = record(callback);
  if (all.length === 0) throw invalidArgument('The callback of capture() made no launch.');
  const context = await contextFor(all.map(({ call }) => call));
  const recorded = all.filter(({ call }) => call.geometry.threads.every(Boolean));
  const plans = recorded.map(({ call }) => planFor(call, context));
  return new Captured(recorded, plans, context, new Held(await holdPlans(plans, context)));
}
