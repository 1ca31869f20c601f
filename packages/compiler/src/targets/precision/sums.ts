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
import {
  assign,
  constant,
  countedLoop,
  declare,
  int,
  isOp,
  load,
  op,
  read,
  select,
  variable,
  when,
} from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { duplicate, sizeOfCode } from '../../ir/functions';
import type { ArrayVariable, Const, Expr, For, Kernel, Loop, Stmt, Variable } from '../../ir/nodes';
import { changedIn, mentions } from '../../ir/uses';
import {
  isCollective,
  isLoop,
  mapBodies,
  mapExpressions,
  mapOperands,
  slotRead,
  someStatement,
  type Slot,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { tidy } from '../../optimise/tidy';
import { Chains, SUMS, written, type Chain } from './chains';
import { mostOf, Rounds, type Tally } from './rounds';
import { inStrips } from './strips';

/** So many terms may be added plainly. */
const MAX_PLAIN = 4096;
/** Each term may lose 2^-24 of the low part. 128 and a quarter more stay below 1e-5. */
const BLOCK = 128;
/** In a longer array, an element is carried whenever it is stored. */
const MAX_CARRIED_TOGETHER = 64;
/** The largest nest of loops that gets a second copy, for when its sums are short. */
const MAX_COPIED = 400;

/** Adding it changes no value, not even -0. */
const NOTHING = constant(-0, 'f32');
const ZERO = constant(0, 'f32');

const lengthOf = (array: ArrayVariable): number => (array.length as Const).value;
const carriesAtOnce = (slot: Slot): boolean =>
  slot.kind === 'array' && lengthOf(slot) > MAX_CARRIED_TOGETHER;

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
  private readonly highs = new Map<Slot, Slot>();
  /** The high parts that are still copies of another. Copied back, they would hold a register in every round. */
  private readonly copies = new Map<Slot, Expr>();

  constructor(
    private readonly chains: Chains,
    private readonly rounds: Rounds,
  ) {}

  private highOf<Part extends Slot>(slot: Part): Part {
    return getOrInsert(this.highs, slot, () => ({ ...slot, name: `${slot.name}_high` })) as Part;
  }

  private chainRead(expr: Expr): Chain | undefined {
    const slot = slotRead(expr);
    return slot && this.chains.bySlot.get(slot);
  }

  /** Both parts of a variable or an element. */
  private parts(given: Expr): [high: Expr, low: Expr] {
    const low = mapOperands(given, this.whole);
    if (low.kind === 'load') return [{ ...low, array: this.highOf(low.array) }, low];
    return [read(this.highOf(slotRead(low) as Variable)), low];
  }

  private readonly whole = (expr: Expr): Expr =>
    this.chainRead(expr) ? op('add', this.parts(expr)) : mapOperands(expr, this.whole);

  private split(expr: Expr, chain: Chain): [high: Expr, low: Expr] {
    if (this.chainRead(expr) === chain) return this.parts(expr);
    if (isOp(expr, 'select')) {
      const test = this.whole(expr.args[0]);
      const [a, b] = expr.args.slice(1).map((arm) => this.split(arm, chain));
      const high = sameExpression(a[0], b[0]) ? a[0] : select(test, a[0], b[0]);
      return [high, select(test, a[1], b[1])];
    }
    const link = this.chains.linkOf(expr, chain);
    if (expr.kind !== 'op' || link === undefined)
      return [
        expr.kind === 'const' && !Object.is(expr.value, -0) ? ZERO : NOTHING,
        this.whole(expr),
      ];
    const [high, low] = this.split(expr.args[link], chain);
    return [high, mapOperands(expr, (arg, i) => (i === link ? low : this.whole(arg)))];
  }

  /** Dekker's sum of two floats. What is rounded off an infinity would be NaN. */
  private carryOne(place: Expr): Stmt[] {
    const [high, low] = this.parts(place);
    const total = variable('total', 'f32');
    const rest = op('sub', [low, op('opaque', [op('sub', [read(total), high])])]);
    const isFinite = op('lt', [op('abs', [read(total)]), constant(3e38, 'f32')]);
    const put = (part: Expr, value: Expr): Stmt =>
      part.kind === 'load'
        ? { kind: 'store', array: part.array, index: part.index, guarded: false, value }
        : assign(slotRead(part) as Variable, value);
    return [
      declare(total, op('opaque', [op('add', [high, low])])),
      put(low, select(isFinite, rest, ZERO)),
      put(high, read(total)),
    ];
  }

  private carry(slots: Slot[]): Stmt[] {
    return slots.flatMap((slot) => {
      if (slot.kind === 'variable') return this.carryOne(read(slot));
      const i = variable('i', 'i32');
      const each = this.carryOne(load(slot, read(i)));
      return countedLoop(i, [int(0), slot.length!, int(1)], each, 'unrolled');
    });
  }

  /** A statement with none inside it. */
  private simple(stmt: Stmt): Stmt[] {
    const { bySlot } = this.chains;
    if (stmt.kind === 'allocate' && bySlot.has(stmt.array))
      return [{ ...stmt, array: this.highOf(stmt.array), zeroed: true }, stmt];
    if (stmt.kind === 'declare' && !stmt.value && bySlot.has(stmt.variable))
      return [declare(this.highOf(stmt.variable), ZERO), stmt];
    const { slot, value } = written(stmt) ?? {};
    if (!slot || !bySlot.has(slot)) return [mapExpressions(stmt, this.whole)];

    const [copy, low] = this.split(value!, bySlot.get(slot)!);
    const high = (copy.kind === 'read' && this.copies.get(copy.variable)) || copy;
    const held = variable(slot.name, 'f32');
    if (stmt.kind === 'declare') {
      if (slotRead(high)) this.copies.set(this.highOf(stmt.variable), high);
      return [declare(this.highOf(stmt.variable), high), { ...stmt, value: low }];
    }
    if (stmt.kind === 'assign') {
      const own = this.highOf(stmt.variable);
      if (sameExpression(high, read(own))) return [{ ...stmt, value: low }];
      return [declare(held, low), assign(own, high), { ...stmt, value: read(held) }];
    }
    if (stmt.kind !== 'store') return [stmt];
    const [own, index] = [this.highOf(stmt.array), variable('index', 'i32')];
    const given = this.whole(stmt.index);
    const keepsHigh = sameExpression(high, load(own, given));
    if (keepsHigh && !carriesAtOnce(slot)) return [{ ...stmt, index: given, value: low }];
    const at = read(index);
    const isInside = op('within', [at, stmt.array.length!]);
    return [
      declare(index, given),
      declare(held, low),
      ...(keepsHigh ? [] : [{ ...stmt, array: own, index: at, value: high }]),
      { ...stmt, index: at, value: read(held) },
      ...(carriesAtOnce(slot) ? [when(isInside, this.carryOne(load(stmt.array, at)))] : []),
    ];
  }

  /** Forgets the copies that some statements spoil. */
  private forgetting(statements: Stmt[]): Stmt[] {
    if (this.copies.size === 0) return statements;
    const changed = changedIn(statements.filter(({ kind }) => kind !== 'declare'));
    for (const [copy, original] of this.copies)
      if (changed.has(copy) || mentions(original, changed)) this.copies.delete(copy);
    return statements;
  }

  body(body: Stmt[], place: Place, added: Added): Stmt[] {
    return body.flatMap((stmt) => {
      if (isLoop(stmt)) return this.forgetting(this.versions(stmt, place, added));
      const tallies = this.rounds.ofStatement(stmt);
      added.tallies.push(...tallies.filter(({ length = 0 }) => length <= MAX_CARRIED_TOGETHER));
      return this.forgetting(
        this.simple(mapBodies(stmt, (inner) => this.body(inner, place, added))),
      );
    });
  }

  /** Strips would slow a nest of short loops, so it runs as it is if its sums are short. */
  private versions(loop: Loop | For, place: Place, added: Added): Stmt[] {
    const own = this.rounds.chainsOf(loop);
    const isOutermost = own.size > 0 && ![...own].some((chain) => place.carried.has(chain));
    const terms = isOutermost ? this.rounds.beforeNest(loop, own) : undefined;
    const isLong = terms && op('gt', [this.whole(terms), constant(MAX_PLAIN, 'f32')]);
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
    this.copies.clear();
    const carried = new Set([...place.carried, ...all.map(chainOf)]);
    const loop = {
      ...mapExpressions(given, this.whole),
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
    const cut = inStrips(loop, rounds, this.carry(slots), isLong);
    return repeats ? [...this.carry(slots), ...cut] : cut;
  }
}

export function splitLongSums(kernel: Kernel): Kernel {
  const { body, options } = kernel;
  // Tensor cores keep the sums of a cooperative matrix themselves.
  const usesTensorCores = someStatement(body, ({ kind }) => kind === 'multiply');
  if (options.f32 || options.strict || usesTensorCores || !someStatement(body, isLoop))
    return kernel;
  const chains = new Chains(body, SUMS);
  if (chains.bySlot.size === 0) return kernel;
  const rounds = new Rounds(body, chains);
  for (const [slot, chain] of chains.bySlot)
    if ((rounds.totals.get(chain) ?? 0) <= MAX_PLAIN) chains.bySlot.delete(slot);
  if (chains.bySlot.size === 0) return kernel;
  const start: Place = { carried: new Set(), short: new Set() };
  const split = new Splitter(chains, rounds).body(body, start, { tallies: [], carries: false });
  return tidy({ ...kernel, body: split });
}
