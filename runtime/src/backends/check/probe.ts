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
  /** No two threads of this launch can touch one element. */
  safe: boolean;
  /** It has had no atomic operation, and no element has had two writers. */
  simple: boolean;
  /** By kind. Of two accesses by different threads, any third thread is unordered with one. */
  first: Accesses[];
  second: Accesses[];
  /** The second reads of a shared array. */
  readers: Accesses;
}

const NONE: Accesses = new Int32Array(0);

const HALF_THE_DIGITS = 2 ** -12;
const warned = new WeakSet<object>();

export class Probe extends Wraps {
  private readonly shadows: Shadow[];

  constructor(artifact: Artifact, values: LaunchValues, sharedLength: number, report: Report) {
    super(artifact, values, report);
    const sizes = values.slice(artifact.params.length + 3);
    const isRow = [1, 2, 4, 5].every((position) => sizes[position] === 1);
    this.shadows = artifact.check!.arrays.map(({ name, param, own = false }) => {
      const [length, safe] = [param === undefined ? sharedLength : values[param], own && isRow];
      const first = VERBS.map((_, kind) =>
        kind <= WRITE && !safe ? new Int32Array(WORDS * length) : NONE,
      );
      const shared = param === undefined;
      const readers = shared ? new Int32Array(WORDS * length) : NONE;
      return {
        name,
        length,
        shared,
        safe,
        simple: true,
        first,
        second: [readers, NONE, NONE, NONE],
        readers,
      };
    });
  }

  /** Whether another thread made this access, and no barrier has put it behind the running one. */
  private isUnordered(accesses: Accesses, at: number, shared: boolean): boolean {
    const epoch = accesses[at + 1];
    return (
      (epoch === this.epoch || (!shared && epoch < this.blockEpoch && epoch !== 0)) &&
      accesses[at] !== this.running
    );
  }

  private note(shadow: Shadow, kind: number, at: number, site: number): void {
    let accesses = shadow.first[kind];
    if (this.isUnordered(accesses, at, shadow.shared)) {
      accesses = shadow.second[kind];
      if (accesses === NONE) accesses = this.grow(shadow, shadow.second, kind);
    }
    accesses[at] = this.running;
    accesses[at + 1] = this.epoch;
    accesses[at + 2] = site;
  }

  private grow(shadow: Shadow, lists: Accesses[], kind: number): Accesses {
    shadow.simple &&= kind === READ;
    return (lists[kind] = new Int32Array(WORDS * shadow.length));
  }

  private against(
    shadow: Shadow,
    earlier: number,
    kind: number,
    index: number,
    site: number,
  ): void {
    const at = WORDS * index;
    const first = shadow.first[earlier];
    const second = shadow.second[earlier];
    if (first !== NONE && this.isUnordered(first, at, shadow.shared))
      this.race(shadow, first, earlier, kind, index, site);
    if (second !== NONE && this.isUnordered(second, at, shadow.shared))
      this.race(shadow, second, earlier, kind, index, site);
  }

  private race(
    shadow: Shadow,
    accesses: Accesses,
    earlier: number,
    kind: number,
    index: number,
    site: number,
  ): void {
    const at = WORDS * index;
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
      site,
    );
  }

  read(array: number, index: number, site: number): number {
    const shadow = this.shadows[array];
    // After two readers since the last barrier, a third can add nothing.
    const settled = shadow.shared ? shadow.readers[WORDS * index + 1] === this.epoch : shadow.safe;
    if (!settled) this.noteRead(shadow, index, site);
    return index;
  }

  private noteRead(shadow: Shadow, index: number, site: number): void {
    const at = WORDS * index;
    if (!shadow.simple || this.isUnordered(shadow.first[WRITE], at, shadow.shared)) {
      this.against(shadow, WRITE, READ, index, site);
      this.against(shadow, ATOMIC_WRITE, READ, index, site);
    }
    this.note(shadow, READ, at, site);
  }

  write(array: number, index: number, site: number, changes: boolean): void {
    const shadow = this.shadows[array];
    if (shadow.safe) return;
    if (changes) this.against(shadow, WRITE, WRITE, index, site);
    this.against(shadow, READ, WRITE, index, site);
    if (!shadow.simple) {
      this.against(shadow, ATOMIC_READ, WRITE, index, site);
      this.against(shadow, ATOMIC_WRITE, WRITE, index, site);
    }
    this.note(shadow, WRITE, WORDS * index, site);
  }

  atomic(array: number, index: number, site: number, writes: boolean): void {
    const shadow = this.shadows[array];
    if (shadow.safe) return;
    const kind = writes ? ATOMIC_WRITE : ATOMIC_READ;
    this.against(shadow, WRITE, kind, index, site);
    if (writes) this.against(shadow, READ, kind, index, site);
    if (shadow.first[kind] === NONE) this.grow(shadow, shadow.first, kind);
    this.note(shadow, kind, WORDS * index, site);
  }

  /** A loss of digits is no bug on any device, so the launch goes on. */
  digits(single: number, double: number, site: number): void {
    if (!(Math.abs(single - double) > HALF_THE_DIGITS * Math.abs(double))) return;
    // An `f32` has fewer digits down there, and JavaScript's store would round it too.
    if (Math.fround(double) === single || Math.abs(single - double) < 2 ** -126) return;
    const place = this.artifact.sites[site - 1];
    if (warned.has(place)) return;
    warned.add(place);
    console.warn(
      `${this.placeOf(site)}: ${this.who()} stored ${single} in ${this.textOf(site)}, where doubles give ${double}. Over half of its digits are lost. Declare the values that it comes from as f64, or use the marker f64.`,
    );
  }

  stray(index: number, length: number, site: number): never {
    return this.report(
      'out-of-range',
      `${this.placeOf(site)}: ${this.who()} wrote ${this.textOf(site)} at index ${index}, but the length is ${length}. Other devices drop such a write. Test the index first.`,
      site,
    );
  }
}
