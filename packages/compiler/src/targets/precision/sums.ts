// Keeps a long sum of singles within 1e-5 of the sum of its terms' magnitudes.
//
// Such a sum is held in two parts. The terms go into the low one, as the source adds them. After 128 that
// is carried into the high part, and keeps what the carry rounded off. So only sums of 128 terms round.
//
//   var s = 0f                          var s_high = 0f, s = 0f
//   for (k = 0; k < n; k += 1) {        for each strip of 128 rounds {
//     s = add(s, x[k])             =>     for (k = start; k < end; k += 1) { s = add(s, x[k]) }
//   }                                     carry s into s_high
//   y[0] = s                            }
//                                       y[0] = add(s_high, s)
import { constant, declare, op, read, variable, when } from '../../ir/build';
import { duplicate, sizeOfCode } from '../../ir/functions';
import type { Expr, For, Kernel, Loop, Stmt } from '../../ir/nodes';
import {
  isCollective,
  isLoop,
  mapBodies,
  mapExpressions,
  someStatement,
  type Slot,
} from '../../ir/walk';
import { tidy } from '../../optimise/tidy';
import { Chains, SUMS, type Chain } from './chains';
import { mostOf, Rounds, type Tally } from './rounds';
import { inStrips } from './strips';
import { carriesAtOnce, MAX_CARRIED_TOGETHER, SumParts } from './sum-parts';

/** So many terms may be added plainly. */
const MAX_PLAIN = 4096;
/** Each term may lose 2^-24 of the low part. 128 and a quarter more stay below 1e-5. */
const BLOCK = 128;
/** The largest nest of loops that gets a second copy, for when its sums are short. */
const MAX_COPIED = 400;

/** Where a statement stands. */
interface Place {
  /** The sums that the loops around it carry. */
  carried: ReadonlySet<Chain>;
  /** Those that the launch has found to be short. */
  short: ReadonlySet<Chain>;
}

/** The terms that code adds to low parts. `carries` says that it may leave up to a block of them besides. */
interface Added {
  tallies: Tally[];
  carries: boolean;
}

class Splitter {
  private readonly parts: SumParts;

  constructor(
    private readonly chains: Chains,
    private readonly rounds: Rounds,
    private readonly isLong?: Expr,
  ) {
    this.parts = new SumParts(chains);
  }

  body(body: Stmt[], place: Place, added: Added): Stmt[] {
    return body.flatMap((stmt) => {
      if (isLoop(stmt)) return this.parts.forgetting(this.versions(stmt, place, added));
      const tallies = this.rounds.ofStatement(stmt);
      added.tallies.push(...tallies.filter(({ length = 0 }) => length <= MAX_CARRIED_TOGETHER));
      return this.parts.forgetting(
        this.parts.simple(mapBodies(stmt, (inner) => this.body(inner, place, added))),
      );
    });
  }

  /** Strips would slow a nest of short loops, so it runs as it is if its sums are short. */
  private versions(loop: Loop | For, place: Place, added: Added): Stmt[] {
    if (this.isLong) return this.loop(loop, place, added, this.isLong);
    const own = this.rounds.chainsOf(loop);
    const isOutermost = own.size > 0 && ![...own].some((chain) => place.carried.has(chain));
    const terms = isOutermost ? this.rounds.beforeNest(loop, own) : undefined;
    const isLong = terms && op('gt', [this.parts.whole(terms), constant(MAX_PLAIN, 'f32')]);
    const isUnknown = (stmt: Stmt): boolean =>
      isLoop(stmt) &&
      this.rounds.most(stmt) > BLOCK &&
      [...this.rounds.chainsOf(stmt)].some((chain) => own.has(chain));
    const isCopied =
      isLong &&
      someStatement(loop.body, isUnknown) &&
      sizeOfCode(loop.body) <= MAX_COPIED &&
      !someStatement(loop.body, isCollective);
    if (isLong && !isCopied) {
      // It may depend on a counter that the loop changes.
      const long = variable('long', 'bool');
      return [declare(long, isLong), ...this.loop(loop, place, added, read(long))];
    }
    const careful = this.loop(loop, place, added);
    if (!isCopied) return careful;
    const short = new Set([...place.short, ...own]);
    const plain = this.loop(loop, { ...place, short }, { tallies: [], carries: false });
    return [when(isLong, careful, duplicate(plain))];
  }

  private loop(given: Loop | For, place: Place, added: Added, isLong?: Expr): Stmt[] {
    const chainOf = (slot: Slot): Chain => this.chains.bySlot.get(slot)!;
    const all = this.chains.carriedBy(given);
    const slots = all.filter((slot) => !carriesAtOnce(slot) && !place.short.has(chainOf(slot)));
    const own = new Set(slots.map(chainOf));
    const inner: Added = { tallies: [], carries: false };
    this.parts.forgetCopies();
    const carried = new Set([...place.carried, ...all.map(chainOf)]);
    const loop = {
      ...mapExpressions(given, this.parts.whole),
      body: this.body(given.body, { ...place, carried }, inner),
    } as Loop | For;
    const tallies = inner.tallies.filter(({ chain }) => own.has(chain));
    const repeats = [...own].some((chain) => place.carried.has(chain));
    added.carries ||= repeats && inner.carries;
    if (tallies.length === 0) return [loop];

    const inAll = this.rounds.repeated(given, tallies);
    const isUnrolled = loop.unroll === 'all' || (loop.kind === 'for' && loop.schedule !== 'serial');
    const block = inner.carries ? BLOCK / 4 : BLOCK;
    if (mostOf(inAll) <= block || (isUnrolled && this.rounds.most(loop) < Infinity && repeats)) {
      added.tallies.push(...inAll);
      return [loop];
    }
    added.carries = true;
    const rounds = Math.max(Math.floor(block / mostOf(tallies)), 1);
    const carry = (): Stmt[] => this.parts.carry(slots, !!this.isLong);
    const cut = inStrips(loop, rounds, carry(), isLong);
    return repeats ? [...carry(), ...cut] : cut;
  }
}

/** A schedule says with `isLong` when its sums may be long, since a thread may have only a part of one. */
export function splitLongSums(kernel: Kernel, isLong?: Expr): Kernel {
  const { body, options } = kernel;
  // Tensor cores keep the sums of a cooperative matrix themselves.
  const usesTensorCores = someStatement(body, ({ kind }) => kind === 'multiply');
  if (options.f32 || options.strict || usesTensorCores || !someStatement(body, isLoop))
    return kernel;
  const chains = new Chains(body, SUMS);
  if (chains.bySlot.size === 0) return kernel;
  const rounds = new Rounds(body, chains);
  for (const [slot, chain] of chains.bySlot)
    if ((rounds.totals.get(chain) ?? 0) <= (isLong ? BLOCK : MAX_PLAIN)) chains.bySlot.delete(slot);
  if (chains.bySlot.size === 0) return kernel;
  const start: Place = { carried: new Set(), short: new Set() };
  const split = new Splitter(chains, rounds, isLong).body(body, start, {
    tallies: [],
    carries: false,
  });
  return tidy({ ...kernel, body: split });
}
