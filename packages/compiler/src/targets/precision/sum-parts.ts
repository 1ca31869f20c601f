// Rewrites the statements of a long sum to work on its high and its low part. sums.ts says when to carry.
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
import type { ArrayVariable, Const, Expr, Op, Stmt, Variable } from '../../ir/nodes';
import { changedIn, mentions } from '../../ir/uses';
import { mapExpressions, mapOperands, slotRead, type Slot } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { written, type Chain, type Chains } from './chains';

/** In a longer array, an element is carried whenever it is stored. */
export const MAX_CARRIED_TOGETHER = 64;

/** Adding it changes no value, not even -0. */
const NOTHING = constant(-0, 'f32');
const ZERO = constant(0, 'f32');

const lengthOf = (array: ArrayVariable): number => (array.length as Const).value;
export const carriesAtOnce = (slot: Slot): boolean =>
  slot.kind === 'array' && lengthOf(slot) > MAX_CARRIED_TOGETHER;

type Parts = [high: Expr, low: Expr];

const chosen = (test: Expr, a: Parts, b: Parts): Parts => [
  sameExpression(a[0], b[0]) ? a[0] : select(test, a[0], b[0]),
  select(test, a[1], b[1]),
];

export class SumParts {
  private readonly highs = new Map<Slot, Slot>();
  /** The high parts that are still copies of another. Copied back, they would hold a register in every round. */
  private readonly copies = new Map<Slot, Expr>();

  /** The sums that start from a hidden value, since the sign of their zero matters. */
  private readonly signed = new Set<Chain>();

  constructor(private readonly chains: Chains) {}

  private nothingFor(chain: Chain): Expr {
    return this.signed.has(chain) ? op('opaque', [NOTHING]) : NOTHING;
  }

  private highOf<Part extends Slot>(slot: Part): Part {
    return getOrInsert(this.highs, slot, () => ({ ...slot, name: `${slot.name}_high` })) as Part;
  }

  private chainRead(expr: Expr): Chain | undefined {
    const slot = slotRead(expr);
    return slot && this.chains.bySlot.get(slot);
  }

  /** Both parts of a variable or an element. */
  private parts(given: Expr): Parts {
    const low = mapOperands(given, this.whole);
    if (low.kind === 'load') return [{ ...low, array: this.highOf(low.array) }, low];
    return [read(this.highOf(slotRead(low) as Variable)), low];
  }

  readonly whole = (expr: Expr): Expr =>
    this.chainRead(expr) ? op('add', this.parts(expr)) : mapOperands(expr, this.whole);

  /** What must be computed first is added to `before`. */
  private split(expr: Expr, chain: Chain, before: Stmt[]): Parts {
    if (this.chainRead(expr) === chain) return this.parts(expr);
    if (isOp(expr, 'select')) return this.either(expr, chain, before);
    if (this.chains.armsOf(expr) && this.chains.handsOn(expr, chain))
      return this.extreme(expr as Op, chain, before);
    if (isOp(expr, 'opaque') && expr.args[0].kind === 'const') this.signed.add(chain);
    const link = this.chains.linkOf(expr, chain);
    if (expr.kind !== 'op' || link === undefined)
      return [
        expr.kind === 'const' && !Object.is(expr.value, -0) ? ZERO : this.nothingFor(chain),
        this.whole(expr),
      ];
    const [high, low] = this.split(expr.args[link], chain, before);
    return [high, mapOperands(expr, (arg, i) => (i === link ? low : this.whole(arg)))];
  }

  private either({ args: [given, ...arms] }: Op, chain: Chain, before: Stmt[]): Parts {
    const test = this.whole(given);
    const bodies: Stmt[][] = [[], []];
    const options = arms.map((arm, i) => this.split(arm, chain, bodies[i]));
    if (bodies.flat().length === 0) return chosen(test, options[0], options[1]);
    // An arm may read an array, so its statements run only if it is chosen.
    const held = [variable('high', 'f32'), variable('low', 'f32')];
    options.forEach((parts, i) => bodies[i].push(...parts.map((part, k) => assign(held[k], part))));
    before.push(...held.map((one) => declare(one, ZERO)), when(test, bodies[0], bodies[1]));
    return [read(held[0]), read(held[1])];
  }

  /** A sum that wins, as in `Math.max(0, s + x)`, keeps its parts. The operation itself settles ties and NaN. */
  private extreme(expr: Op, chain: Chain, before: Stmt[]): Parts {
    const named = (value: Expr): Expr => {
      const held = variable('part', 'f32');
      before.push(declare(held, value));
      return read(held);
    };
    const sides = expr.args.map((arg) => {
      if (!this.chains.handsOn(arg, chain)) return { whole: named(this.whole(arg)) };
      const parts = this.split(arg, chain, before).map(named) as Parts;
      return { parts, whole: named(op('add', parts)) };
    });
    const wholes = sides.map(({ whole }) => whole);
    return sides.reduce<Parts>(
      (other, { parts, whole }, i) =>
        parts
          ? chosen(op(expr.op === 'max' ? 'gt' : 'lt', [whole, wholes[1 - i]]), parts, other)
          : other,
      [NOTHING, { ...expr, args: wholes }],
    );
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

  /** One that is `cold` is left to the driver to unroll. */
  carry(slots: Slot[], cold = false): Stmt[] {
    return slots.flatMap((slot) => {
      if (slot.kind === 'variable') return this.carryOne(read(slot));
      const i = variable('i', 'i32');
      const each = this.carryOne(load(slot, read(i)));
      const [loop] = countedLoop(i, [int(0), slot.length!, int(1)], each);
      return cold ? { ...loop, unroll: 'all', cold } : { ...loop, schedule: 'unrolled' };
    });
  }

  /** A statement with none inside it. */
  simple(stmt: Stmt): Stmt[] {
    const { bySlot } = this.chains;
    if (stmt.kind === 'allocate' && bySlot.has(stmt.array))
      return [{ ...stmt, array: this.highOf(stmt.array), zeroed: true }, stmt];
    if (stmt.kind === 'declare' && !stmt.value && bySlot.has(stmt.variable))
      return [declare(this.highOf(stmt.variable), ZERO), stmt];
    const { slot, value } = written(stmt) ?? {};
    if (!slot || !bySlot.has(slot)) return [mapExpressions(stmt, this.whole)];

    const before: Stmt[] = [];
    const parts = this.split(value!, bySlot.get(slot)!, before);
    return [...before, ...this.inParts(stmt, slot, parts)];
  }

  /** A statement that gives a slot of a chain its value. */
  private inParts(stmt: Stmt, slot: Slot, [copy, low]: Parts): Stmt[] {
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

  forgetCopies(): void {
    this.copies.clear();
  }

  /** Forgets the copies that some statements spoil. */
  forgetting(statements: Stmt[]): Stmt[] {
    if (this.copies.size === 0) return statements;
    const changed = changedIn(statements.filter(({ kind }) => kind !== 'declare'));
    for (const [copy, original] of this.copies)
      if (changed.has(copy) || mentions(original, changed)) this.copies.delete(copy);
    return statements;
  }
}
