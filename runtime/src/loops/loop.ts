// What stands in front of an offloaded loop, and decides each time whether the original runs.
import { isPoolBusy } from '../backends/cpu/pool';
import { debug, isDebugging, onChange, settings } from '../config';
import { messageOf } from '../errors';
import { loadExtras } from '../launch/extras';
import { IN_NODE } from '../platform';
import { totals } from '../stats';
import { eagerly, valueOf, type Steps } from '../steps';
import { isBusy, outwait } from './busy';
import { Chooser, type Option, type Size } from './choice';
import { LacksRoom } from './commands';
import { functionDigest, LOOP_FORMAT, type LoopSpec, type LoopVersion, type Place } from './format';
import { decline, Declined } from './guards';
import { open, type Job } from './places';
import { countCall, isRecording, record, recordCallees } from './recording';
import { Run } from './run';
import { Trial } from './trial';

/** With fewer operations than this, a loop ends before a device could have been asked. */
const LEAST_WORK = 1e6;
/** Deciding takes a noticeable share of a loop that is shorter than this. */
const SHORT_MS = 5;

/** With one shape and one `ran`, an engine keeps what it has compiled of the function around the loop. */
export class Outcome {
  constructor(
    /** The final values of the loop's outer variables. Absent if the original is to run. */
    readonly results?: unknown[],
    private readonly after?: () => void,
  ) {}

  /** To be called after either. */
  ran(): void {
    this.after?.();
  }
}

const ORIGINAL = /* @__PURE__ */ new Outcome();

/** Each cause is told once. */
const told = /* @__PURE__ */ new Set<string>();
const consulted = /* @__PURE__ */ new Set<WeakRef<OffloadedLoop>>();

function reconsider(): void {
  for (const loop of consulted) loop.deref()?.reset();
  consulted.clear();
}

const showOption = ({ name, ms, startMs }: Option): string =>
  `${name} ${Number(ms.toPrecision(2))} ms${startMs ? ` after a start of ${startMs.toFixed(0)} ms` : ''}`;

export type Captures = Record<string, unknown>;

export class OffloadedLoop {
  /** The code at the loop compares its work with this, and only then calls `run`. */
  least = -1;
  private threshold?: number;
  private closures?: WeakMap<object, { place: string; read: () => Captures }>;
  private readonly versions = new WeakMap<LoopSpec, LoopVersion[]>();
  private readonly chooser = new Chooser();

  constructor(private spec: LoopSpec) {
    loadExtras();
  }

  reset(): void {
    this.least = -1;
    this.threshold = undefined;
    this.chooser.forget();
  }

  private say(place: string, reason: string): Outcome {
    debug(`the loop at ${this.spec.file}:${this.spec.line} runs ${place}: ${reason}.`);
    return ORIGINAL;
  }

  private get isRecorded(): boolean {
    return IN_NODE && !!this.spec.origin && isRecording();
  }

  private get isForced(): boolean {
    const { loops, device } = settings();
    return !!this.spec.force || loops === 'always' || device === 'check';
  }

  private settle(): number {
    onChange.add(reconsider);
    consulted.add(new WeakRef(this));
    const { format, recorded } = this.spec;
    this.least = this.threshold = Infinity;
    if (format > LOOP_FORMAT)
      throw new Error(
        `It was compiled to format ${format}, and this runtime reads format ${LOOP_FORMAT}. Update superstep.`,
      );
    const paid = recorded?.find(([, [place]]) => place !== 'original')?.[0] ?? Infinity;
    if (settings().loops !== 'never')
      this.threshold = this.isForced || this.isRecorded ? -1 : Math.min(LEAST_WORK, paid / 2);
    this.least = isDebugging() ? -1 : this.threshold;
    return this.threshold;
  }

  /** The position of a function among those that are compiled in, or -1. One with no name is given as the digest of its text. */
  which(held: unknown, candidates: unknown[]): number {
    if (typeof held !== 'function') return -1;
    if (candidates.includes(held)) return candidates.indexOf(held);
    const note = this.closures?.get(held);
    if (note) return candidates.indexOf(note.place);
    return candidates.indexOf(functionDigest(Function.prototype.toString.call(held)));
  }

  /** The code that makes a closure calls this, since only that can read its variables. */
  note<Closure extends object>(
    closure: Closure,
    place: string,
    read: () => Captures,
    name?: string,
  ): Closure {
    (this.closures ??= new WeakMap()).set(closure, { place, read });
    return name ? Object.defineProperty(closure, 'name', { value: name }) : closure;
  }

  /** The loop has one value for a variable, so it throws if two closures differ in that. */
  captured(closures: object[], key: string): unknown {
    const values = closures
      .map((closure) => this.closures?.get(closure)?.read() ?? {})
      .flatMap((all) => (key in all ? [all[key]] : []));
    if (values.some((value) => !Object.is(value, values[0]))) throw new Error(`${key} differs`);
    return values[0];
  }

  /** A class calls this for each of its private members that the loop uses. */
  expose(step: string, read: (object: unknown) => unknown): void {
    (this.spec.readers ??= new Map()).set(step, read);
  }

  /** While a profile is recorded, a loop that could not be compiled gives each of its variables, and the members that it names. */
  observe(name: string, value: unknown, members: string[]): void {
    if (IN_NODE && this.isRecorded) recordCallees(this.spec, name, value, members);
  }

  /** Only for `@gpu await` may it give a promise. It never throws. */
  run(work: number, inputs: unknown[]): Outcome | Promise<Outcome> {
    try {
      const threshold = this.threshold ?? this.settle();
      if (work <= threshold)
        return this.say(
          'as written',
          threshold === Infinity
            ? 'offloading is off'
            : `${Math.round(work)} operations are too few`,
        );
      const size = this.chooser.sizeFor(work);
      if (this.isRecorded && countCall(size)) return ORIGINAL;
      if (size.rest === 0) return eagerly(this.attempt(work, inputs, size));
      size.rest--;
      return this.say('as written', 'that was best the last time');
    } catch (error) {
      return this.failed(error);
    }
  }

  private failed(error: unknown): Outcome {
    const cause = messageOf(error);
    const { file, line } = this.spec;
    if (!told.has(cause))
      console.warn(
        `superstep: the loop at ${file}:${line} could not be offloaded, so it runs as written. ${cause}`,
      );
    told.add(cause);
    return this.say('as written', cause.replace(/\.$/, ''));
  }

  private recordedPlaces(work: number): Place[] | undefined {
    const distance = ([recorded]: [number, unknown]): number =>
      Math.abs(Math.log((recorded + 1) / (work + 1)));
    return this.spec.recorded?.reduce((a, b) => (distance(b) < distance(a) ? b : a))[1];
  }

  private *choose(job: Job, size: Size, work: number): Steps<[Option, reason: string]> {
    const { chooser, isForced } = this;
    const places: Place[] | undefined = isForced ? ['gpu', 'cpu'] : this.recordedPlaces(work);
    if (!places) {
      const options = yield* chooser.weigh(job, size);
      return [
        options[0],
        isDebugging() ? `the estimates are ${options.map(showOption).join(', ')}` : '',
      ];
    }
    const adapter = yield* chooser.first(places, job);
    const reason = !isForced
      ? 'the profile says so'
      : adapter
        ? 'it is forced'
        : 'no device can run it';
    return [adapter ? chooser.device(adapter, job, size) : chooser.original(job, size), reason];
  }

  private runOriginal(option: Option, reason: string, job: Job, size: Size): Outcome {
    const { chooser } = this;
    this.say('as written', chooser.busy ? `${chooser.busy} has other work` : reason);
    // It is then no choice to repeat, and the workers would lengthen its time.
    if (chooser.busy || isPoolBusy()) return ORIGINAL;
    if (option.ms < SHORT_MS && size.ratios.has(option.name) && !this.isForced) size.takeRest();
    size.spentMs += size.rest * option.ms;
    const start = performance.now();
    return new Outcome(undefined, () =>
      chooser.learn(option, performance.now() - start, job, size),
    );
  }

  private *attempt(work: number, inputs: unknown[], size: Size): Steps<Outcome> {
    const { spec, chooser } = this;
    let hasBegun = false;
    try {
      const trial = yield* Trial.of(spec, inputs);
      if (!this.versions.has(spec)) this.versions.set(spec, spec.versions());
      const job = { spec, trial, version: trial.choose(this.versions.get(spec)!) };
      if (trial.launches.length === 0) return this.say('as written', 'it has nothing to do');
      if (IN_NODE && this.isRecorded)
        return new Outcome(undefined, yield* record(job, size, work, inputs));

      const [option, reason] = yield* this.choose(job, size, work);
      if (!option.adapter) return this.runOriginal(option, reason, job, size);
      // A loop that awaits loses at most the time that the original should take.
      if (spec.awaits && isBusy(option.adapter)) {
        const patienceMs = chooser.original(job, size).ms;
        if (!(yield outwait(option.adapter, patienceMs))) decline(`${option.name} has other work`);
      }
      hasBegun = true;
      const wasIdle = !spec.awaits || !isBusy(option.adapter);
      const run = new Run(job, yield* open(option.adapter, spec, wasIdle));
      const [start, launches] = [performance.now(), totals.launches];
      const results = yield* valueOf(eagerly(run.execute(inputs)));
      // The time of a run that shared its device says nothing of the loop.
      const wasAlone = totals.launches - launches === run.commands.launches;
      if (wasIdle && wasAlone)
        chooser.learn(option, performance.now() - start - run.commands.startMs, job, size);
      else chooser.noteStarted(option, job);
      // A search that ends early does little of the work that the trial counted, and so would the original.
      if (run.work < trial.work / 4 && !size.ratios.has('original'))
        size.ratios.set('original', run.work / trial.work);
      size.lastRest = 0;
      this.say(`on ${option.name}`, reason);
      return new Outcome(results);
    } catch (error) {
      if (error instanceof LacksRoom && spec.roomier) {
        if (this.spec === spec) this.spec = { ...spec.roomier(), readers: spec.readers };
        return yield* this.attempt(work, inputs, size);
      }
      // What fails late has wasted a whole run.
      if (hasBegun && !this.isForced) size.takeRest();
      return error instanceof Declined ? this.say('as written', error.reason) : this.failed(error);
    }
  }
}

/** How compiled code tells a loop of the functions and members that it uses. */
export type Telling = 'which' | 'note' | 'captured' | 'expose';

/** What compiled code calls for each offloaded loop. It is not for hand-written code. */
export const defineLoop = (
  spec: LoopSpec,
): Pick<OffloadedLoop, 'least' | 'run' | 'observe' | Telling> => new OffloadedLoop(spec);
