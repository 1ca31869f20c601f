// Chooses where a loop runs, from the estimates and from how its earlier runs went.
import type { Adapter } from '../backend';
import type { Steps } from '../steps';
import { isBusy } from './busy';
import { estimateMs, startMsOf } from './estimates';
import { msPerOperation, USUAL_GPU } from './figures';
import type { LoopVersion, Place } from './format';
import {
  configuredDevice,
  cpuFor,
  knownGpuFor,
  mayFindGpu,
  searchForGpu,
  type Job,
} from './places';

/** A device must promise this much before the original is given up. */
const MARGIN = 1.15;
/** A place that is up to this many times slower is tried again now and then, since one slow run proves little. */
const CLOSE = 3;
/** Such a try waits until the loop has run this many times as long as it will take, and then ever longer. */
const PATIENCE = 12;

/** A device's first run is believed only up to this many times its estimate, so that it gets a second. */
const COLD_RATIO = 1.5;

export interface Option {
  /** A device's id, `original`, or `a GPU` that has yet to be found. */
  name: string;
  adapter?: Adapter;
  /** By the model alone, and corrected by earlier runs. */
  modelMs: number;
  ms: number;
  /** Less than `ms` if that rests on a guess at the speed of doubles. */
  bestCaseMs: number;
  startMs: number;
}

/** What is known of the loop at about one size. */
export class Size {
  /** For each place, the time that it took over the time that the model gave. */
  readonly ratios = new Map<string, number>();
  /** The same, but a device's first run is not excused. */
  readonly measured = new Map<string, number>();
  /** What each untried device would have saved, had its doubles been quick. */
  readonly bestCaseSavings = new Map<string, number>();
  spentMs = 0;
  tries = 0;
  /** The calls that go to the original without a thought, and how many did the last time. */
  rest = 0;
  lastRest = 0;

  /** Each time in a row, it rests twice as long. */
  takeRest(): void {
    this.rest = this.lastRest = Math.min(2 * this.lastRest + 1, 63);
  }
}

/** What each device would have saved, had it been started. Starting it is due when that has covered the cost. */
const forgone = /* @__PURE__ */ new Map<string, number>();

const owed = ({ name, startMs }: Option): number => Math.max(startMs - (forgone.get(name) ?? 0), 0);
const price = (option: Option): number =>
  option.name === 'original' ? option.ms : MARGIN * option.ms + owed(option);

export class Chooser {
  /** The device that the last choice passed over because it had other work. */
  busy?: string;
  private readonly sizes = new Map<number, Size>();
  /** The last ratio of each place, at any size. */
  private readonly latest = new Map<string, number>();
  private readonly started = new WeakMap<LoopVersion, Set<Adapter>>();

  sizeFor(work: number): Size {
    const key = Math.round(Math.log2(work + 1));
    if (!this.sizes.has(key)) this.sizes.set(key, new Size());
    return this.sizes.get(key)!;
  }

  forget(): void {
    this.sizes.clear();
    this.latest.clear();
  }

  private option(name: string, modelMs: number, size: Size): Option {
    // A device that did badly at another size may only have been starting.
    const elsewhere = Math.min(this.latest.get(name) ?? 1, name === 'original' ? Infinity : CLOSE);
    const ms = modelMs * (size.ratios.get(name) ?? elsewhere);
    return { name, modelMs, ms, bestCaseMs: ms, startMs: 0 };
  }

  original({ trial }: Job, size: Size): Option {
    return this.option('original', trial.work * msPerOperation(), size);
  }

  device(adapter: Adapter | undefined, job: Job, size: Size): Option {
    const option = this.option(adapter?.device.id ?? 'a GPU', estimateMs(adapter, job), size);
    const isWarm = adapter && this.started.get(job.version)?.has(adapter);
    const isUntried = adapter && !this.latest.has(option.name);
    const bestCaseMs = isUntried ? estimateMs(adapter, job, true) : option.ms;
    return { ...option, adapter, bestCaseMs, startMs: isWarm ? 0 : startMsOf(adapter, job) };
  }

  /** A loop that blocks would wait for all that the device has in flight. */
  private isFree(adapter: Adapter, { spec }: Job): boolean {
    if (spec.awaits || !isBusy(adapter)) return true;
    this.busy ??= adapter.device.id;
    return false;
  }

  /** The first of these that can run it. Undefined for the original. */
  *first(places: Place[], job: Job): Steps<Adapter | undefined> {
    this.busy = undefined;
    for (const place of places) {
      if (place === 'original') return undefined;
      const adapter =
        (yield* configuredDevice(job)) ??
        (place === 'cpu' ? cpuFor(job) : yield* searchForGpu(job));
      if (adapter && this.isFree(adapter, job)) return adapter;
    }
    return undefined;
  }

  /** The options, with the one to take first. */
  *weigh(job: Job, size: Size): Steps<Option[]> {
    const original = this.original(job, size);
    const configured = yield* configuredDevice(job);
    const gpu = configured ? undefined : knownGpuFor(job);
    this.busy = undefined;
    const adapters = (configured ? [configured] : [gpu, cpuFor(job)]).filter(
      (found) => found && this.isFree(found, job),
    );
    const options = [original, ...adapters.map((adapter) => this.device(adapter, job, size))];
    if (!configured && !gpu && original.ms > USUAL_GPU.roundTripMs && mayFindGpu(job))
      options.push(this.device(undefined, job, size));
    options.sort((a, b) => price(a) - price(b));

    const [best] = options;
    if (best !== original && !best.adapter) {
      forgone.set((yield* searchForGpu(job))?.device.id ?? '', best.startMs);
      forgone.set(best.name, -Infinity);
      return yield* this.weigh(job, size);
    }
    for (const { name, ms, startMs } of options)
      if (startMs > 0 && MARGIN * ms < best.ms)
        forgone.set(name, (forgone.get(name) ?? 0) + best.ms - ms);
    const rival = this.trialRunOf(options, size) ?? this.rivalOf(options, original, size);
    return rival ? [rival, ...options.filter((option) => option !== rival)] : options;
  }

  /** Only a run shows that a GPU has quick doubles. It gets one when the savings of its best case cover what it could lose. */
  private trialRunOf([best, ...others]: Option[], { bestCaseSavings }: Size): Option | undefined {
    const candidate = others.find(
      ({ ms, bestCaseMs }) => bestCaseMs < ms && MARGIN * bestCaseMs < best.ms,
    );
    if (!candidate) return undefined;
    const saved = (bestCaseSavings.get(candidate.name) ?? 0) + best.ms - candidate.bestCaseMs;
    const isDue = saved >= price(candidate) - best.ms;
    bestCaseSavings.set(candidate.name, isDue ? 0 : saved);
    return isDue ? candidate : undefined;
  }

  private rivalOf([best, ...others]: Option[], original: Option, size: Size): Option | undefined {
    const isUnproved =
      best !== original && size.ratios.has(best.name) && !size.ratios.has(original.name);
    if (isUnproved && MARGIN ** 2 * best.ms > Math.min(original.ms, original.modelMs))
      return original;
    const rival = others.find(
      ({ name, adapter, startMs }) => name === 'original' || (adapter && !startMs),
    );
    if (!rival || Math.min(rival.ms, rival.modelMs) > CLOSE * best.ms) return undefined;
    if (size.spentMs < PATIENCE * 2 ** size.tries * rival.ms) return undefined;
    size.tries++;
    size.spentMs = 0;
    return rival;
  }

  /** A first run is slow for reasons that pass, such as fresh memory and code that is not optimised yet. So a quick one counts for more. */
  learn(option: Option, ms: number, job: Job, size: Size): void {
    const { name, modelMs, adapter } = option;
    const seen = ms / modelMs;
    const earlier = size.measured.get(name);
    const measured = Math.min(seen, (earlier ?? Infinity) * (adapter ? 1.25 : 1));
    const isCold = !!adapter && !this.started.get(job.version)?.has(adapter);
    const believed = isCold ? COLD_RATIO : Math.max(Math.sqrt(seen), COLD_RATIO);
    const ratio = adapter && earlier === undefined ? Math.min(seen, believed) : measured;
    size.measured.set(name, measured);
    size.ratios.set(name, ratio);
    this.latest.set(name, ratio);
    size.spentMs += ms;
    this.noteStarted(option, job);
  }

  noteStarted({ name, adapter }: Option, { version }: Job): void {
    if (!adapter) return;
    const started = this.started.get(version) ?? new Set();
    if (!started.has(adapter)) forgone.delete(name);
    this.started.set(version, started.add(adapter));
  }
}
