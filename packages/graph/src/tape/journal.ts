// A log of the writes to all Vectors, kept while a tape is open. It is a list that links forwards,
// so a write costs the same for any number of tapes, and what all have read is collected.
import {
  inTurn,
  recorders,
  type Extent,
  type Observer,
  type Part,
  type Storage,
  type View,
  type Writer,
} from 'superstep/internal';
import { Segments } from '../segments';

/** A tape that is neither used nor disposed must not make the log grow for ever. */
export const MOST_IDLE_WRITES = 250_000;
const SWEEP_EVERY = 4096;

/** A part of a storage. It does not keep that from being collected. */
export interface Place extends Extent {
  memory: number;
}

export interface Write {
  /** Absent if the host wrote. */
  launch?: string;
  reads: Place[];
  /** Unless it `replaces` a place, some of what was there may remain. */
  writes: (Place & { replaces: boolean })[];
  next?: Write;
}

const numbers = /* @__PURE__ */ new WeakMap<Storage, number>();
let memories = 0;

export function placeOf({ storage, begin, end }: Part): Place {
  if (!numbers.has(storage)) numbers.set(storage, memories++);
  return { memory: numbers.get(storage)!, begin, end };
}

/** The arguments of the functions of superstep/std that are running, whose kernels have no public names. */
const callers = /* @__PURE__ */ new WeakMap<Storage, Segments<string>>();

const callerOf = (part: Part): string | undefined => callers.get(part.storage)?.first(part);

function setCaller(views: View[], name?: string): void {
  for (const view of views) {
    if (!callers.has(view.storage)) callers.set(view.storage, new Segments());
    void inTurn([view], () => callers.get(view.storage)!.set(view, name));
  }
}

class Journal implements Observer {
  readonly readers = new Set<WeakRef<Reader>>();
  last: Write = { reads: [], writes: [] };
  length = 0;
  /** That of the last entry, which has all its writes, and the places that it is sure to overwrite. */
  private writer?: Writer;
  private filled = new Map<Storage, Segments<true>>();

  wrote(storage: Storage, { begin, end }: Extent, by?: Writer): void {
    if (!by || by !== this.writer) this.append(by);
    const part = { storage, begin, end };
    const replaces = !by || !!this.filled.get(storage)?.covers(part);
    this.last.writes.push({ ...placeOf(part), replaces });
    if (by) this.last.launch = callerOf(part) ?? this.last.launch;
  }

  private append(by?: Writer): void {
    const reads = by?.reads ?? [];
    const launch = reads.map(callerOf).find(Boolean) ?? by?.name;
    this.last = this.last.next = { launch, reads: reads.map(placeOf), writes: [] };
    [this.writer, this.filled] = [by, new Map()];
    for (const part of by?.filled ?? []) {
      const segments = this.filled.get(part.storage) ?? new Segments();
      this.filled.set(part.storage, segments);
      segments.set(part, true);
    }
    if (++this.length % SWEEP_EVERY > 0) return;
    for (const one of this.readers) {
      const reader = one.deref();
      if (!reader) this.leave(one);
      else if (reader.deadline < this.length) reader.close();
    }
  }

  during<Result>(name: string, views: View[], replaced: View[], issue: () => Result): Result {
    for (const view of replaced) void inTurn([view], () => this.wrote(view.storage, view));
    setCaller(views, name);
    try {
      return issue();
    } finally {
      setCaller(views);
    }
  }

  leave(reader: WeakRef<Reader>): void {
    if (this.readers.delete(reader) && this.readers.size === 0) recorders.observer = undefined;
  }
}

/** Gives the writes from its making on. */
export class Reader {
  deadline = 0;
  private readonly journal = (recorders.observer ??= new Journal()) as Journal;
  private readonly self = new WeakRef<Reader>(this);
  private last?: Write = this.journal.last;

  constructor() {
    this.journal.readers.add(this.self);
    this.renew();
  }

  get isOpen(): boolean {
    return !!this.last;
  }

  /** Its tape is in use, and may itself cause `own` more writes. */
  renew(own = 0): void {
    this.deadline = Math.max(this.deadline, this.journal.length + own + MOST_IDLE_WRITES);
  }

  next(): Write | undefined {
    const write = this.last?.next;
    if (write) this.last = write;
    return write;
  }

  close(): void {
    this.last = undefined;
    this.journal.leave(this.self);
  }
}
