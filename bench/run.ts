// What a suite works through: it names benchmarks, and says who competes in each.
import type { Device } from 'superstep';
import { race, type Rounds, type Timed } from './measure';
import type { Options } from './options';
import type { Recorder } from './output/recorder';
import type { Timing } from './peers/worker';
import { rowOf, type Measurement, type Place, type Target, type Work } from './results';

export type Peer = {
  name: string;
  /** The least speed that Superstep should have beside it. */
  target?: number;
} & (
  | {
      /** Checks it, and readies it to take turns with ours. Of several forms, the fastest counts. */
      prepare(): Promise<Timed | Timed[]> | Timed;
    }
  | {
      /** Checks and times it in another process, after ours. */
      ask(): Promise<Timing>;
    }
);

export interface Contest {
  ours: Timed;
  peers: Peer[];
  /** For ours, unless a peer has one. */
  target?: Target;
  work?: Work;
  rounds?: Rounds;
}

/** The seconds that a contest found. */
export interface Times {
  ours: number;
  /** By the name of each peer that worked. */
  theirs: Map<string, number>;
}

/** One benchmark on one device. */
export class Trial {
  private readonly owned: (() => void)[] = [];

  constructor(
    private readonly place: Place & { benchmark: string },
    private readonly options: Options,
    private readonly recorder: Recorder,
  ) {}

  /** Frees something when the benchmark ends, however it ends. */
  own<Thing extends { free(): void } | { dispose(): void }>(thing: Thing): Thing {
    this.owned.push(() => ('free' in thing ? thing.free() : thing.dispose()));
    return thing;
  }

  free(): void {
    for (const free of this.owned.splice(0)) free();
  }

  report(measurement: Measurement): void {
    this.recorder.add(rowOf(this.place, measurement));
  }

  /** Reports a row for each peer that works, or ours alone. */
  async compare({ ours: timeOurs, peers, target: own, work, rounds }: Contest): Promise<Times> {
    const wanted = this.options.peers ? peers : [];
    const forms = new Map<Peer, Timed[]>();
    for (const peer of wanted) {
      if ('prepare' in peer)
        await this.attempt(peer, async () => void forms.set(peer, [await peer.prepare()].flat()));
    }
    const contenders = [timeOurs, ...[...forms.values()].flat()];
    const [ours, ...times] = await race(contenders, rounds, this.options.small);

    const found: Times = { ours, theirs: new Map() };
    const beside = ({ name, target }: Peer, theirs: number): void => {
      found.theirs.set(name, theirs);
      this.report({
        ours,
        peer: name,
        theirs,
        target: target ? { speed: target } : own,
        work,
      });
    };
    for (const [peer, { length }] of forms) beside(peer, Math.min(...times.splice(0, length)));
    for (const peer of wanted) {
      if (!('ask' in peer)) continue;
      await this.attempt(peer, async () => {
        const { seconds, versions } = await peer.ask();
        Object.assign(this.recorder.results.peers, versions);
        beside(peer, seconds);
      });
    }
    if (found.theirs.size === 0) this.report({ ours, target: own, work });
    return found;
  }

  private attempt({ name }: Peer, step: () => Promise<void>): Promise<void> {
    return step().catch((error) => this.recorder.trouble({ ...this.place, peer: name }, error));
  }
}

/** One suite on one device. */
export class Run {
  /** Whether to use tiny sizes. A GPU driver that runs on the CPU always gets them. */
  readonly small: boolean;

  constructor(
    private readonly suite: string,
    readonly device: Device,
    private readonly options: Options,
    private readonly recorder: Recorder,
  ) {
    this.small = options.small || (device.kind === 'software' && device.backend !== 'check');
  }

  /** Whether the filter lets a benchmark run. */
  includes(benchmark: string): boolean {
    return this.options.filter.test(benchmark);
  }

  /** Runs a benchmark unless the filter leaves it out, so all of its set-up belongs in `body`. */
  async benchmark(benchmark: string, body: (trial: Trial) => Promise<unknown>): Promise<void> {
    if (!this.includes(benchmark)) return;
    const place = { suite: this.suite, benchmark, device: this.device.id };
    const trial = new Trial(place, this.options, this.recorder);
    this.recorder.beginBenchmark(place);
    try {
      await body(trial).finally(() => trial.free());
    } catch (error) {
      this.recorder.trouble(place, error);
    }
  }
}

/** For set-up that several benchmarks share, and that the filter may make needless. */
export function once<Result>(make: () => Result): () => Result {
  let made: [Result] | undefined;
  return () => (made ??= [make()])[0];
}
