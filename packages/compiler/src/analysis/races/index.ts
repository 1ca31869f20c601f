// Finds the races that show without the data. It follows a few threads through the kernel, and looks for
// two that use one element with no barrier between. What it cannot tell, it takes for no race.
import type { Race } from '../../ir/boundary';
import type { ArrayVariable, Expr, Kernel, Store } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import { meetingsOf, type Meeting } from './meetings';
import { FROM, partsOfTerms, Terms, type Term } from './terms';
import { Facts, type Touch, type Trace } from './trace';
import { witnessAt, witnessesOf, type Witness } from './witnesses';

const MAX_RACES = 4;
/** A thread's further uses of one element add little, and each is compared with all of another's. */
const MAX_TOUCHES = 12;

/** How a thread gets to a place: for certain, if the data is so, if the data equals something, or perhaps as the only one. */
const [CERTAIN, BY_DATA, BY_EQUALITY, UNKNOWN] = [0, 1, 2, 3];

/** `test` is the part that a launch can work out. */
interface Reach {
  test: Term;
  doubt: number;
}

/** One thread's uses of an element, or of elements that the data picks. */
interface Uses {
  witness: Witness;
  touches: Touch[];
}

export interface Races {
  /** The updates that threads share, and that are right if they are atomic. */
  contended: Set<Store>;
  /** What is left after that. */
  races: Race[];
}

const isStore = ({ node }: Touch): boolean => node.kind === 'store';

const isWide = ({ element, annotation }: ArrayVariable): boolean =>
  element.endsWith('64') || annotation === 'number';

class Search {
  readonly contended = new Set<Store>();
  private readonly terms = new Terms();
  private readonly witnesses: Witness[];
  private readonly reaches = new Map<string, Reach>();
  private readonly wanted = new Map<Trace, Set<Term>>();
  readonly races: Race[] = [];

  /** `updates` has the load of each store that could be atomic. */
  constructor(
    kernel: Kernel,
    private readonly updates: Map<Store, Touch['node']>,
  ) {
    const facts = new Facts(kernel, this.terms);
    this.witnesses = witnessesOf(facts);
    const updated = ({ node, index }: Touch): number | undefined =>
      updates.has(node as Store) && index.from & FROM.memory ? index.outline : undefined;
    const element = ({ index }: Touch): number | undefined =>
      index.from & ~FROM.memory ? undefined : index.id;
    const sharing = this.pairs(element);
    for (const [a, b] of [...sharing, ...this.pairs(updated)]) this.findContended(a, b);
    const meetings = meetingsOf(facts, this.changedArrays());
    this.contend(meetings, (array) => !isWide(array));
    for (const [a, b] of [...sharing, ...meetings.flatMap((one) => this.usesAt(one, facts))]) {
      this.findRace(a, b);
      this.findRace(b, a);
    }
    const refused = new Set(this.races.flatMap(({ array, twins }) => (twins ? [] : [array])));
    this.contend(meetings, (array) => !refused.has(array));
  }

  /** Those that the kernel both reads and writes. */
  private changedArrays(): Set<ArrayVariable> {
    const loads = this.witnesses.flatMap(({ trace }) =>
      trace.touches.filter(({ node }) => node.kind === 'load'),
    );
    return new Set(loads.map(({ node }) => node.array));
  }

  private contend(meetings: Meeting[], isWanted: (array: ArrayVariable) => boolean): void {
    for (const { visits } of meetings) {
      const stores = visits.map(({ touch }) => touch.node as Store);
      if (stores.every((store) => this.updates.has(store) && isWanted(store.array)))
        for (const store of stores) this.contended.add(store);
    }
  }

  /** The two threads of a meeting, for a launch to test. */
  private usesAt({ visits, nodes }: Meeting, facts: Facts): [Uses, Uses][] {
    if (!nodes || visits.every(({ touch }) => this.isAtomic(touch))) return [];
    const [a, b] = visits
      .flatMap(({ position }) => witnessAt(facts, position))
      .map((witness) => ({
        witness,
        touches: witness.trace.touches.filter(({ node }) => nodes.has(node)).slice(0, MAX_TOUCHES),
      }));
    return b ? [[a, b]] : [];
  }

  /** The uses of one array by two threads that have the same key. */
  private pairs(keyOf: (touch: Touch) => number | undefined): [Uses, Uses][] {
    const arrays = new Map<ArrayVariable, Map<number, Uses[]>>();
    for (const witness of this.witnesses)
      for (const touch of witness.trace.touches) {
        const key = keyOf(touch);
        if (key === undefined) continue;
        const keys = getOrInsert(arrays, touch.node.array, () => new Map<number, Uses[]>());
        const all = getOrInsert(keys, key, (): Uses[] => []);
        if (all.at(-1)?.witness !== witness) all.push({ witness, touches: [] });
        if (all.at(-1)!.touches.length < MAX_TOUCHES) all.at(-1)!.touches.push(touch);
      }
    const [first] = this.witnesses;
    return [...arrays.values()]
      .flatMap((keys) => [...keys.values()])
      .flatMap((all) =>
        all.flatMap((b, i) =>
          all
            .slice(0, i)
            .filter((a) => a.witness === first || !(a.witness.isApart || b.witness.isApart))
            .map((a): [Uses, Uses] => [a, b]),
        ),
      );
  }

  /** The pairs of touches that nothing puts in order. */
  private unordered(a: Uses, b: Uses): [Touch, Touch][] {
    const inOneBlock = a.witness.block === b.witness.block;
    return a.touches.flatMap((x) =>
      b.touches
        .filter((y) => (inOneBlock ? x.phase === y.phase : x.node.array.space === 'buffer'))
        .map((y): [Touch, Touch] => [x, y]),
    );
  }

  private findContended(a: Uses, b: Uses): void {
    if (b.witness.isTwin) return;
    for (const pair of this.unordered(a, b)) {
      const stores = pair.map(({ node }) => node as Store).filter((node) => this.updates.has(node));
      const atomics = pair.filter(({ node }) => node.kind === 'atomic');
      if (stores.length + atomics.length < 2) continue;
      // Not every device has atomics of 64 bits, so a launch is refused instead where that can be done.
      const { doubt } = this.both(
        pair.flatMap(({ path }) => path.map((one) => this.reachOf(one, true))),
      );
      if (!isWide(pair[0].node.array) || pair[0].index !== pair[1].index || doubt > BY_DATA)
        for (const node of stores) this.contended.add(node);
    }
  }

  private reachOf(term: Term, holds: boolean): Reach {
    const { terms } = this;
    const { name, args, from, known } = term;
    if (known) return { test: holds ? term : terms.apply('not', term), doubt: CERTAIN };
    if (name === 'not') return this.reachOf(args[0], !holds);
    if (name === 'and' || name === 'or')
      return getOrInsert(this.reaches, `${term.id} ${holds}`, () => {
        const [a, b] = args.map((arg) => this.reachOf(arg, holds));
        if ((name === 'and') === holds) return this.both([a, b]);
        if (a.doubt !== b.doubt) return a.doubt < b.doubt ? a : b;
        const test = terms.apply('or', a.test, b.test);
        return test.known ? { test, doubt: a.doubt } : a;
      });
    const isEqual = name === 'eq' ? holds : (name === 'ne' || name === 'truthy') && !holds;
    // Many values have one remainder, or one bit.
    const mayPickOne = isEqual && !args.some((arg) => /^(rem|bitAnd)$/.test(arg.name));
    const isVague = args.some((arg) => arg.from & FROM.equality) || from & FROM.unknown;
    return {
      test: terms.one,
      doubt: !(from & FROM.memory) || isVague ? UNKNOWN : mayPickOne ? BY_EQUALITY : BY_DATA,
    };
  }

  private both(reaches: Reach[]): Reach {
    const test = this.terms.every([...new Set(reaches.map(({ test }) => test))]);
    return test.known
      ? { test, doubt: Math.max(CERTAIN, ...reaches.map(({ doubt }) => doubt)) }
      : { test: this.terms.one, doubt: UNKNOWN };
  }

  private isAtomic({ node }: Touch): boolean {
    return node.kind === 'atomic' || this.contended.has(node as Store);
  }

  /** Whether it is a plain read, of a value that has an effect. */
  private isRead({ node, value }: Touch, { trace }: Witness): boolean {
    if (node.kind !== 'load' || [...this.contended].some((one) => this.updates.get(one) === node))
      return false;
    return getOrInsert(this.wanted, trace, () => partsOfTerms(trace.wanted)).has(value);
  }

  /** Whether it stores what it has made of the element's old value. */
  private changes({ value }: Touch, { touches }: Uses): boolean {
    const old = touches.find(({ node }) => node.kind === 'load')?.value;
    return !!old && old !== value && partsOfTerms([value]).has(old);
  }

  /** Whether it is like `out[size[0]++] = x`, which nobody writes for a single match. */
  private movesCursor(write: Touch, uses: Uses): boolean {
    const old = uses.touches.find(({ node }) => node.kind === 'load')?.value;
    const isIndex = ({ index }: Touch): boolean => partsOfTerms([index]).has(old!);
    return this.changes(write, uses) && uses.witness.trace.touches.some(isIndex);
  }

  private clashes(write: Touch, a: Uses, other: Touch, b: Uses): boolean {
    if (a.touches.some(({ node, value }) => node.kind === 'load' && value === write.value))
      return false;
    if (this.isAtomic(other)) return !this.isAtomic(write);
    const differs = (store: Touch): boolean =>
      store.value !== write.value && !((store.value.from | write.value.from) & FROM.unknown);
    if (isStore(other)) return differs(other) || this.changes(write, a);
    // A thread that has written the same value itself reads that in any order.
    const own = b.touches.filter((touch) => isStore(touch) && !this.isAtomic(touch));
    return this.isRead(other, b.witness) && own.every(differs);
  }

  private findRace(a: Uses, b: Uses): void {
    const { terms } = this;
    for (const [write, other] of this.unordered(a, b)) {
      if (!isStore(write) || !this.clashes(write, a, other, b)) continue;
      const inside = terms.apply('within', write.index, write.length);
      const mayDiffer = write.index !== other.index;
      const tests = [a.witness.exists, b.witness.exists, ...write.path, ...other.path];
      if (mayDiffer) tests.push(terms.apply('eq', write.index, other.index));
      const { test, doubt } = this.both(
        [...tests, ...(inside.known ? [inside] : [])].map((one) => this.reachOf(one, true)),
      );
      // Where the data picks the threads, only a value that each both reads and writes is surely shared.
      const isKept = (uses: Uses): boolean =>
        uses.touches.some(
          (touch) => touch.phase === write.phase && this.isRead(touch, uses.witness),
        );
      // Where the indexes look different, so do equal values. Only threads that also read the element surely race.
      if (mayDiffer && !(isKept(a) && isKept(b))) continue;
      const counts = doubt === BY_EQUALITY && this.movesCursor(write, a);
      const isLikely =
        (doubt === BY_DATA || counts) && write.node === other.node && isKept(a) && isKept(b);
      if (test.value === 0 || (doubt !== CERTAIN && !isLikely)) continue;
      this.note(write, other, a.witness.isTwin || b.witness.isTwin, test.known![0]);
    }
  }

  private note({ node: write }: Touch, { node: other }: Touch, twins: boolean, test: Expr): void {
    const same = this.races.find(
      (race) => race.write === write.at && race.other === other.at && race.twins === twins,
    );
    if (same && !same.tests.includes(test)) same.tests.push(test);
    // One race for each array says enough of an index that is ignored.
    if (same || (twins && this.races.some((race) => race.twins && race.array === write.array)))
      return;
    const reads = other.kind === 'load';
    this.races.push({
      array: write.array,
      write: write.at!,
      other: other.at!,
      reads,
      updates: this.updates.get(write as Store) === other,
      twins,
      tests: [test],
    });
  }
}

export function findRaces(kernel: Kernel, updates: Map<Store, Touch['node']>): Races {
  const { contended, races } = new Search(kernel, updates);
  const plainest = races.sort(
    (a, b) => Number(a.twins) - Number(b.twins) || Number(a.reads) - Number(b.reads),
  );
  return { contended, races: plainest.slice(0, MAX_RACES) };
}
