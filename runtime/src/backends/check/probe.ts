// What an instrumented closure calls. Two accesses to one element race unless they are by one thread,
// or in one block with a barrier between them. It is built as a file of its own, and imports no values
// from the rest of the runtime, so that a production bundle can do without it.
import type { Artifact, LaunchValues } from '../../artifact';
import type { Report } from './threads';
import { Wraps } from './wraps';

/** The kinds of access. */
const READ = 0;
const WRITE = 1;
const ATOMIC_READ = 2;
const ATOMIC_WRITE = 3;
const VERBS = ['read', 'wrote', 'atomically read', 'atomically changed'];

/** For each element, an access: its thread or 0, its epoch and its site. */
type Accesses = Int32Array;
const WORDS = 3;

interface Shadow {
  name: string;
  length: number;
  shared: boolean;
  /** By kind. Of two accesses by different threads, any third thread is unordered with one. */
  first: (Accesses | undefined)[];
  second: (Accesses | undefined)[];
}

export class Probe extends Wraps {
  private readonly shadows: Shadow[];

  constructor(artifact: Artifact, values: LaunchValues, sharedLength: number, report: Report) {
    super(artifact, values, report);
    const none = (): undefined[] => VERBS.map(() => undefined);
    this.shadows = artifact.check!.arrays.map(({ name, param }) => ({
      name,
      length: param === undefined ? sharedLength : values[param],
      shared: param === undefined,
      first: none(),
      second: none(),
    }));
  }

  /** Whether there is no access here, or one that a barrier has put behind every thread of the block. */
  private isPast(accesses: Accesses, at: number, shared: boolean): boolean {
    const epoch = accesses[at + 1];
    return accesses[at] === 0 || (epoch < this.epoch && (shared || epoch >= this.blockEpoch));
  }

  private note(shadow: Shadow, kind: number, index: number, site: number): void {
    const at = WORDS * index;
    let accesses = (shadow.first[kind] ??= new Int32Array(WORDS * shadow.length));
    if (accesses[at] !== this.running && !this.isPast(accesses, at, shadow.shared)) {
      accesses = shadow.second[kind] ??= new Int32Array(WORDS * shadow.length);
    }
    accesses[at] = this.running;
    accesses[at + 1] = this.epoch;
    accesses[at + 2] = site;
  }

  private against(
    shadow: Shadow,
    earlier: number,
    kind: number,
    index: number,
    site: number,
  ): void {
    const first = shadow.first[earlier];
    const at = WORDS * index;
    if (first === undefined || first[at] === 0) return;
    const accesses =
      first[at] !== this.running && !this.isPast(first, at, shadow.shared)
        ? first
        : shadow.second[earlier];
    if (
      accesses === undefined ||
      accesses[at] === this.running ||
      this.isPast(accesses, at, shadow.shared)
    )
      return;

    const element = shadow.name.includes('[]')
      ? shadow.name.replace('[]', `[${index}]`)
      : `${shadow.name}[${index}]`;
    const line = (thread: number, what: number, where: number): string =>
      `\n  ${this.placeOf(where)}: ${this.nameOf(thread)} ${VERBS[what]} ${this.textOf(where)}`;
    const inBlock = this.artifact.wholeBlocks && accesses[at + 1] >= this.blockEpoch;
    const advice = inBlock
      ? 'Put a barrier between the two, or use `atomic` for both.'
      : 'Give each thread its own element, use `atomic` for both, or use two launches.';
    this.report(
      'data-race',
      `${this.placeOf(site)}: ${this.artifact.name} has a data race on ${element}, in ${shadow.shared ? 'shared' : 'global'} memory.` +
        `${line(accesses[at], earlier, accesses[at + 2])}${line(this.running, kind, site)}\n${advice}`,
    );
  }

  read(array: number, index: number, site: number): number {
    const shadow = this.shadows[array];
    this.against(shadow, WRITE, READ, index, site);
    this.against(shadow, ATOMIC_WRITE, READ, index, site);
    this.note(shadow, READ, index, site);
    return index;
  }

  write(array: number, index: number, site: number, before: unknown, after: unknown): void {
    const shadow = this.shadows[array];
    if (!Object.is(before, after)) this.against(shadow, WRITE, WRITE, index, site);
    this.against(shadow, READ, WRITE, index, site);
    this.against(shadow, ATOMIC_READ, WRITE, index, site);
    this.against(shadow, ATOMIC_WRITE, WRITE, index, site);
    this.note(shadow, WRITE, index, site);
  }

  atomic(array: number, index: number, site: number, writes: boolean): void {
    const shadow = this.shadows[array];
    const kind = writes ? ATOMIC_WRITE : ATOMIC_READ;
    this.against(shadow, WRITE, kind, index, site);
    if (writes) this.against(shadow, READ, kind, index, site);
    this.note(shadow, kind, index, site);
  }

  stray(index: number, length: number, site: number): never {
    return this.report(
      'out-of-range',
      `${this.placeOf(site)}: ${this.who()} wrote ${this.textOf(site)} at index ${index}, but the length is ${length}. Other devices drop such a write. Test the index first.`,
    );
  }
}
