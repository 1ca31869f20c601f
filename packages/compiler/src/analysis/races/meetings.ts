// Finds threads whose indexes look different and may still be equal: `out[Math.floor(i / width)]`, or
// `out[i + k]` in a loop. It traces a thread whose position is unknown, and tries a launch with usual
// arguments. So what it finds is likely, and only a real launch can be sure.
import type { ArrayVariable, Axis, Builtin } from '../../ir/nodes';
import { isComparison, isRounding, OPS, type OpInfo, type OpName } from '../../ir/ops';
import { getOrInsert } from '../../maps';
import { FROM, partsOfTerms, type Term, type Terms } from './terms';
import { Trace, type Facts, type Touch } from './trace';
import { AXES, axesOf } from './witnesses';

const NEAR = [0, 1, 2, 3];
const MAX_PERIODS = 8;

interface Visit {
  touch: Touch;
  position: Term[];
}

/** Two threads' stores to what is likely one element. */
export interface Meeting {
  visits: [Visit, Visit];
  /** If both come from one index expression: all the accesses that have it. */
  nodes?: Set<Touch['node']>;
}

const varies = ({ from }: Term): boolean => !!(from & (FROM.thread | FROM.rounds | FROM.unknown));

/** The values of terms in one thread. NaN stands for one that it cannot tell. */
class Sample {
  private readonly values = new Map<Term, number>();

  /** `sizes` has a value for each term that is the same in all threads, and grows as they turn up. */
  constructor(private readonly sizes: Map<Term, number>) {}

  place(term: Term, value: number): void {
    this.values.set(term, value);
  }

  of(term: Term): number {
    return term.value ?? getOrInsert(this.values, term, () => this.workOut(term));
  }

  /** The data may be the same in all threads, and rows lie far apart. */
  indexAt(term: Term): number {
    const { name, args, parts } = term;
    if (parts)
      return [...parts].reduce((sum, [part, factor]) => sum + factor * this.indexAt(part), 0);
    if (name.startsWith('row ')) return 1_000_003 * this.indexAt(args[0]);
    return name.startsWith('load ') && varies(term) ? 0 : this.of(term);
  }

  /** No few multiples of these add up to another, and as the count of a shift each is 3. */
  private size(term: Term): number {
    const k = this.sizes.size;
    return getOrInsert(this.sizes, term, () => 163 + 32 * k * (3 * k + 7));
  }

  private workOut(term: Term): number {
    const { name, args, parts } = term;
    if (parts) return [...parts].reduce((sum, [part, factor]) => sum + factor * this.of(part), 0);
    if (!varies(term) && name !== 'mul') return this.size(term);
    const { evaluate }: Partial<OpInfo> = OPS[name as OpName] ?? {};
    const [a, b] = args.map((arg) => this.of(arg));
    if (name === 'select') return Number.isNaN(a) ? NaN : this.of(args[a ? 1 : 2]);
    if (name === 'and' || name === 'or') {
      const [decisive, tests] = [
        Number(name === 'or'),
        args.map((arg) => (varies(arg) ? this.of(arg) : NaN)),
      ];
      return tests.includes(decisive) ? decisive : tests[0] * tests[1];
    }
    const given = args.find((arg) => arg.value === undefined && !varies(arg));
    // A bound such as `i < n` says nothing of the sizes in an index.
    if (given && isComparison(name as OpName)) return NaN;
    if (given && name === 'bitAnd') return given === args[0] ? b % (a + 1) : a % (b + 1);
    const rounds = isRounding(name as OpName) || (name === 'bitOr' && args[1].value === 0);
    const values = args.map((arg) => (rounds ? this.scaledDown(arg) : this.of(arg)));
    return !evaluate || values.some(Number.isNaN) ? NaN : Number(evaluate(...values));
  }

  /** What is rounded was a fraction, so in `Math.floor(i * scale)` the factor is a small one. */
  private scaledDown(term: Term): number {
    const { name, args, parts } = term;
    if (!varies(term)) return this.of(term);
    if (parts && [...parts.keys()].filter(varies).length === 1)
      return [...parts].reduce((sum, [part, factor]) => sum + factor * this.scaledDown(part), 0);
    const [own, other] = args.length === 2 && varies(args[1]) ? [args[1], args[0]] : args;
    const isScaled = name === 'mul' || (name === 'div' && own === args[0]);
    return isScaled && !varies(other) && other.value === undefined
      ? this.scaledDown(own) / this.of(other)
      : this.of(term);
  }
}

/** The steps along an axis after which a part of these indexes may start again, as `w` for `i % w`. */
function periodsIn(indexes: Term[], axis: Term, terms: Terms): Term[] {
  const known = new Map<Term, Term | undefined>([[axis, terms.one]]);
  const periodOf = (term: Term): Term | undefined =>
    getOrInsert(known, term, () => {
      const { name, args } = term;
      const inner = args.filter(varies).map(periodOf).find(Boolean);
      if (!inner || !/^(div|rem|bitAnd)$/.test(name) || varies(args[1])) return inner;
      const by = name === 'bitAnd' ? terms.apply('add', args[1], terms.one) : args[1];
      return terms.apply('mul', inner, by);
    });
  const periods = new Set([...partsOfTerms(indexes)].filter(varies).map(periodOf));
  return [...periods]
    .filter((period): period is Term => !!period && period !== terms.one && !(period.value! < 1))
    .slice(0, MAX_PERIODS);
}

/** The first meeting of each pair of stores to these arrays. */
export function meetingsOf(facts: Facts, arrays: Set<ArrayVariable>): Meeting[] {
  const { kernel, terms } = facts;
  if (arrays.size === 0) return [];
  const symbols = AXES.map((axis) => terms.opaque(`thread ${axis}`, [], FROM.thread));
  function valueOf({ name, axis }: Builtin): Term {
    if (name === 'globalIdx' || name === 'threadIdx') return symbols[axis];
    if (name === 'blockIdx') return terms.zero;
    return name.startsWith('warp') ? terms.opaque(name, [], FROM.unknown) : facts.size(name, axis);
  }
  const { touches } = new Trace(facts, {
    builtin: valueOf,
    block: terms.zero,
    goesRoundTwice: true,
  });
  const stores = touches.filter(
    ({ node, index }) =>
      node.kind === 'store' && arrays.has(node.array) && index.from & FROM.thread,
  );
  const [axes] = axesOf(kernel);
  const moved = (start: Term[], axis: Axis, to: Term): Term[] =>
    start.map((at, i) => (i === axis ? to : at));
  const origin = AXES.map(() => terms.zero);
  const near = axes.reduce(
    (all, axis) => NEAR.flatMap((at) => all.map((one) => moved(one, axis, terms.constant(at)))),
    [origin],
  );
  const indexes = stores.map(({ index }) => index);
  const far = (kernel.wholeBlocks ? [] : axes).flatMap((axis) =>
    periodsIn(indexes, symbols[axis], terms)
      .filter(({ value }) => !NEAR.includes(value!))
      .map((period) => moved(origin, axis, period)),
  );

  const sizes = new Map<Term, number>();
  const firsts = new Map<string, Visit>();
  const meetings = new Map<string, Meeting>();
  for (const position of stores.length > 0 ? [...near, ...far] : []) {
    const sample = new Sample(sizes);
    for (const axis of AXES) sample.place(symbols[axis], sample.of(position[axis]));
    const isFar = far.includes(position);
    for (const touch of stores) {
      const { node, index, path, phase } = touch;
      const at = sample.indexAt(index);
      if (!Number.isInteger(at) || path.some((test) => sample.of(test) === 0)) continue;
      const key = `${terms.numberOf(node.array)} ${phase} ${at}`;
      const first = isFar ? firsts.get(key) : getOrInsert(firsts, key, () => ({ touch, position }));
      if (!first || first.position === position) continue;
      const isAlike = first.touch.index === index;
      // A far thread may be outside any real launch, unless it only starts the index again.
      if (isFar && !(isAlike && first.position === near[0])) continue;
      const pair = `${terms.numberOf(first.touch.node)} ${terms.numberOf(node)} ${isAlike}`;
      const alike = (other: Touch): boolean =>
        other.node.array === node.array && other.index === index;
      getOrInsert(meetings, pair, (): Meeting => ({
        visits: [first, { touch, position }],
        nodes: isAlike ? new Set(touches.filter(alike).map((one) => one.node)) : undefined,
      }));
    }
  }
  return [...meetings.values()];
}
