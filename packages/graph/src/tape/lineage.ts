// What has happened to Vectors outside one tape: overwrites of what its gradients rest on, and gaps,
// where a value reaches the tape through launches that are not on it.
import { SuperstepError } from 'superstep';
import { inTurn, type View } from 'superstep/internal';
import { MemoryMap } from '../segments';
import { MOST_IDLE_WRITES, placeOf, Reader, type Place, type Write } from './journal';

/** The contents of some memory, between two writes that are not on the tape. */
interface Version {
  /** Absent for what the host wrote, and for one that only joins its sources. */
  launch?: string;
  sources: Source[];
}

interface Source extends Place {
  version: Version;
  /** A launch on the tape had written to it when it was read. */
  isTaped: boolean;
}

/** A path of launches that are not on the tape, and what takes its result. */
export interface Gap {
  first: string;
  last: string;
  user: string;
}

export interface Verdict {
  /** No gradient is right. */
  failure?: SuperstepError;
  /** The inputs whose gradients would lack a part. */
  gaps: MemoryMap<Gap>;
}

export const overwritten = (message: string): SuperstepError =>
  new SuperstepError('tape-overwritten', message);

export const changedError = (name: string): SuperstepError =>
  overwritten(
    `${name} was overwritten after that launch, and not by a launch on the tape, so its gradient would be wrong.`,
  );

export function gapError({ first, last, user }: Gap, source: string): SuperstepError {
  const [names, are] = first === last ? [first, 'is'] : [`${first} and then ${last}`, 'are'];
  return new SuperstepError(
    'tape-incomplete',
    `${user} was computed from ${source} by ${names}, which ${are} not on the tape, so the gradient would stop there. Do that step with /* @kernel grad */ kernels and the option tape, or pass its result to tape.constant() if that is meant.`,
  );
}

export class Lineage {
  readonly constants = new MemoryMap<true>();
  private readonly reader = new Reader();
  /** What was overwritten first. */
  private broken?: string;
  private readonly guarded = new MemoryMap<string>();
  /** What the tape's launches have written, and what one is about to. */
  private readonly taped = new MemoryMap<true>();
  private readonly allowed = new MemoryMap<true>();
  private readonly versions = new MemoryMap<Version>(() => ({ sources: [] }));
  /** What the tape's launches have read, and under what name. */
  private readonly inputs = new Map<Source, string>();
  /** The reads of each memory since its last write. */
  private readonly reads = new Map<number, Map<string, Source>>();

  /** The tape is in use, and may itself cause `own` more writes. */
  renew(own?: number): void {
    if (!this.reader.isOpen && !this.broken)
      throw new SuperstepError(
        'disposed',
        `This Tape has expired, after ${MOST_IDLE_WRITES} launches and writes that were not on it. Make a Tape just before its launches.`,
      );
    this.reader.renew(own);
  }

  close(): void {
    this.reader.close();
  }

  private sourceAt(place: Place): Source {
    const { memory } = place;
    const [known, key] = [this.reads.get(memory) ?? new Map(), `${place.begin} ${place.end}`];
    if (known.has(key)) return known.get(key);
    const sources = this.versions
      .of(memory)
      .within(place)
      .map(({ value: version, ...part }): Source => {
        return { memory, ...part, version, isTaped: !!this.taped.of(memory).first(part) };
      });
    const source =
      sources.length === 1 ? sources[0] : { ...place, version: { sources }, isTaped: false };
    this.reads.set(memory, known.set(key, source));
    return source;
  }

  private apply({ launch, reads, writes }: Write): void {
    const others = writes.filter((place) => !this.allowed.of(place.memory).first(place));
    if (others.length === 0) return;
    const whole: Version = { launch, sources: reads.map((place) => this.sourceAt(place)) };
    for (const place of others) {
      const { memory, replaces } = place;
      this.broken ??= this.guarded.of(memory).first(place);
      const version = replaces
        ? whole
        : { launch, sources: [...whole.sources, this.sourceAt(place)] };
      this.versions.of(memory).set(place, version);
      this.reads.delete(memory);
    }
    if (this.broken) this.close();
  }

  /** Acts after the earlier calls on these parts, and before the later ones. */
  inTurn<Result>(
    parts: Parameters<typeof inTurn>[0],
    action: () => Result,
  ): Result | Promise<Result> {
    return inTurn(parts, () => {
      for (let write = this.reader.next(); write; write = this.reader.next()) this.apply(write);
      return action();
    });
  }

  /** The next launch is on the tape, and passes a gradient back to this view. */
  read(view: View, name: string): void {
    void this.inTurn([view], () => void this.inputs.set(this.sourceAt(placeOf(view)), name));
  }

  /** Makes a launch on the tape. It may write each view, and replaces its part up to `filledTo`. */
  writing<Result>(views: [view: View, filledTo: number][], call: () => Result): Result {
    for (const [view] of views)
      void this.inTurn([view], () => this.allowed.of(placeOf(view).memory).set(view, true));
    const result = call();
    for (const [view, end] of views) {
      const { memory, begin } = placeOf(view);
      void this.inTurn([view], () => {
        this.allowed.of(memory).set(view);
        this.taped.of(memory).set(view, true);
        const versions = this.versions.of(memory);
        for (const part of versions.within({ begin, end }))
          if (part.value.launch) versions.set(part, { sources: [] });
        this.reads.delete(memory);
      });
    }
    return result;
  }

  /** Only the tape may write it, from the end of the earlier calls on. */
  guard(view: View, name: string): void {
    const wasShared = view.storage.shared;
    void this.inTurn([view], () => {
      const guarded = this.guarded.of(placeOf(view).memory);
      guarded.set(view, guarded.first(view) ?? name);
      // The app has got its memory since the call, so the tape has no copy to compare with.
      if (view.storage.shared && !wasShared) this.broken ??= name;
    });
  }

  /** The launch that last wrote a view, if that is not on the tape. It needs a turn. */
  writerOf(view: View): string | undefined {
    const all = this.versions.of(placeOf(view).memory).within(view);
    return all.find(({ value }) => value.launch)?.value.launch;
  }

  /** Follows each input of the tape, and `out`, back through the launches that are not on it. It needs a turn. */
  judge(out: View): Verdict {
    const gaps = new MemoryMap<Gap>();
    if (this.broken) return { gaps, failure: changedError(this.broken) };
    const inputs = [
      ...this.inputs,
      [this.sourceAt(placeOf(out)), 'The Vector that backward() got'] as const,
    ];
    const open = inputs.map(([source, user]): [Source, Partial<Gap>] => [source, { user }]);
    const seen = new Set<Version>();
    while (open.length > 0) {
      const [source, path] = open.pop()!;
      const { memory, version } = source;
      if (this.constants.of(memory).covers(source)) continue;
      if (path.first) {
        if (source.isTaped) return { gaps, failure: gapError(path as Gap, 'a result of the tape') };
        // The tape knows nothing of a value that has been overwritten, as by an optimiser.
        for (const part of this.versions.of(memory).within(source))
          if (part.value === version) gaps.of(memory).set(part, path as Gap);
      }
      const { launch } = version;
      const longer = { ...path, first: launch ?? path.first, last: path.last ?? launch };
      if (longer.first && seen.has(version)) continue;
      if (longer.first) seen.add(version);
      for (const earlier of version.sources) open.push([earlier, longer]);
    }
    return { gaps };
  }
}
