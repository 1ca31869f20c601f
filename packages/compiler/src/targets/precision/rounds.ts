// How often a loop extends a chain.
import { countingIn } from '../../analysis/counting';
import { resolver } from '../../analysis/usage';
import { constant, convert, int, isConst, isOp, isRead, op, read } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import type { Const, Expr, For, Loop, Stmt } from '../../ir/nodes';
import {
  assignedIn,
  bodiesOf,
  contains,
  declaredIn,
  isLazy,
  isLoop,
  mapOperands,
  operands,
  type Slot,
} from '../../ir/walk';
import { isOpaque } from '../../ir/uses';
import { getOrInsert } from '../../maps';
import { written, type Chain, type Chains } from './chains';

/** So many steps of a chain. In an array, they are those of one element. */
export interface Tally {
  chain: Chain;
  count: number;
  /** In an array. */
  index?: Expr;
  length?: number;
}

export type Bounds = Pick<For, 'from' | 'test' | 'to' | 'step'>;

/** Also of a loop that counts, but is no `for`, such as one with two counters. It starts `from` its counter. */
export function boundsOf(loop: Loop | For): Bounds | undefined {
  if (loop.kind === 'for') return loop;
  const counting = countingIn(loop);
  if (!counting) return undefined;
  const { update, test, to, step, subtracts } = counting;
  if (test === 'ne' || to.type !== 'i32' || isOpaque(to) || isOpaque(step)) return undefined;
  return { from: read(update.variable), test, to, step: subtracts ? op('neg', [step]) : step };
}

export const isInclusive = ({ test }: Bounds): boolean => test[1] === 'e';
export const isRising = ({ test }: Bounds): boolean => test[0] === 'l';

/** How far a loop has to go from a counter at which it goes on, as a `u32`. */
export const distance = (loop: Bounds, from: Expr, to: Expr): Expr =>
  op(
    'sub',
    (isRising(loop) ? [to, from] : [from, to]).map((end) => convert(end, 'u32')),
  );

/** The most steps that any one value takes. */
export function mostOf(tallies: Tally[]): number {
  const totals = new Map<Chain, Map<number, number>>();
  let most = 0;
  for (const { chain, count, index } of tallies) {
    const own = totals.get(chain) ?? new Map<number, number>();
    const element = index?.kind === 'const' ? index.value : -1;
    totals.set(chain, own.set(element, (own.get(element) ?? 0) + count));
    most = Math.max(most, own.get(element)!);
  }
  return most;
}

/** A brief loop that adds to a sum halves the threads of a block. */
const BRIEF_ROUNDS = 8;

export class Rounds {
  private readonly resolve: (expr: Expr) => Expr;
  private readonly named = new Map<Slot, number>();
  /** How many steps each chain may take in all. */
  readonly totals = new Map<Chain, number>();

  constructor(
    body: Stmt[],
    private readonly chains: Chains,
  ) {
    this.resolve = resolver(body);
    this.finish(this.inBody(body));
  }

  private finish(tallies: Tally[]): void {
    for (const chain of new Set(tallies.map((tally) => tally.chain))) {
      const total = mostOf(tallies.filter((tally) => tally.chain === chain));
      this.totals.set(chain, Math.max(this.totals.get(chain) ?? 0, total));
    }
  }

  private inBody(body: Stmt[]): Tally[] {
    return body.flatMap((stmt) => {
      const inner = bodiesOf(stmt).flatMap((one) => this.inBody(one));
      if (!isLoop(stmt)) return [...this.ofStatement(stmt), ...inner];
      if (inner.length === 0) return inner;
      const carried = this.chainsOf(stmt);
      this.finish(inner.filter(({ chain }) => !carried.has(chain)));
      return this.repeated(
        stmt,
        inner.filter(({ chain }) => carried.has(chain)),
      );
    });
  }

  /** The most by which `high` can exceed `low`, as in a tile that ends at `Math.min(start + 16, n)`. */
  private gap(low: Expr, high: Expr): number {
    const [a, b] = [this.resolve(low), this.resolve(high)];
    if (a.kind === 'const' && b.kind === 'const') return b.value - a.value;
    if (isOp(b, 'min')) return Math.min(...b.args.map((arg) => this.gap(low, arg)));
    if (isOp(a, 'max')) return Math.min(...a.args.map((arg) => this.gap(arg, high)));
    if (isOp(a, 'sub') && a.args[1].kind === 'const')
      return this.gap(a.args[0], high) + a.args[1].value;
    if (!isOp(b, 'add')) return sameExpression(a, b) ? 0 : Infinity;
    return this.gap(low, b.args[0]) + this.gap(int(0), b.args[1]);
  }

  /** The most rounds of a loop, or Infinity if the build cannot tell. */
  most(loop: Loop | For): number {
    if (loop.kind === 'loop') return loop.counted?.rounds ?? (loop.brief ? BRIEF_ROUNDS : Infinity);
    const { from, to, step } = loop;
    if (step.kind !== 'const' || step.value === 0 || step.value > 0 !== isRising(loop))
      return Infinity;
    const steps = (isRising(loop) ? this.gap(from, to) : this.gap(to, from)) / Math.abs(step.value);
    return Math.max(isInclusive(loop) ? Math.floor(steps) + 1 : Math.ceil(steps), 1);
  }

  chainsOf(loop: Loop | For): Set<Chain> {
    return new Set(this.chains.carriedBy(loop).map((slot) => this.chains.bySlot.get(slot)!));
  }

  private isNamed(expr: Expr): boolean {
    return this.resolve(expr) !== expr;
  }

  /** With those of the named values on the way, so that all count for the element that they end in. */
  private stepsTo(expr: Expr, chain: Chain): number {
    if (expr.kind === 'read' && chain.has(expr.variable) && this.isNamed(expr))
      return getOrInsert(this.named, expr.variable, () => this.stepsTo(this.resolve(expr), chain));
    const arms = this.chains.armsOf(expr);
    if (arms) return Math.max(...arms.map((arm) => this.stepsTo(arm, chain)));
    const link = this.chains.linkOf(expr, chain);
    return link === undefined ? 0 : 1 + this.stepsTo(operands(expr)[link], chain);
  }

  /** Without the statements inside it. */
  ofStatement(stmt: Stmt): Tally[] {
    const { slot, value } = written(stmt) ?? {};
    const chain = slot && this.chains.bySlot.get(slot);
    const count = chain ? this.stepsTo(value!, chain) : 0;
    if (!chain || count === 0 || (slot.kind === 'variable' && this.isNamed(read(slot)))) return [];
    if (stmt.kind !== 'store') return [{ chain, count }];
    return [{ chain, count, index: stmt.index, length: (stmt.array.length as Const).value }];
  }

  /** A short loop along an array gives each element one round's steps. */
  repeated(loop: Loop | For, tallies: Tally[]): Tally[] {
    const rounds = this.most(loop);
    const follows = (expr: Expr): boolean =>
      isRead(expr, loop.counter!) ||
      (expr.kind !== 'load' && operands(this.resolve(expr)).some(follows));
    return tallies.map((tally) =>
      tally.index && rounds <= tally.length! && follows(tally.index)
        ? tally
        : { ...tally, count: tally.count * rounds },
    );
  }

  /** An `f32` that can stand before a nest of loops, and bounds the steps that it gives these chains. */
  beforeNest(nest: Loop | For, chains: Set<Chain>): Expr | undefined {
    const changing = new Set<Slot>([...assignedIn(nest.body), ...declaredIn([nest])]);
    const inner = declaredIn(nest.body);
    const outside = (expr: Expr): Expr => {
      const isInner = expr.kind === 'read' && inner.has(expr.variable);
      const defined = isInner ? this.resolve(expr) : expr;
      return defined === expr ? mapOperands(expr, outside) : outside(defined);
    };
    const varies = (expr: Expr): boolean =>
      isLazy(expr) || (expr.kind === 'read' && changing.has(expr.variable));
    const single = (value: number): Expr => constant(value, 'f32');
    const times = (a: Expr, b: Expr): Expr => (isConst(b, 1) ? a : op('mul', [a, b]));
    const isVarying = (expr: Expr): boolean => contains(expr, varies);
    /** Of a bound such as `Math.min(i + 1, n)`, the part that stays the same will do. */
    const widened = (bound: Expr, by: 'min' | 'max'): Expr =>
      (isOp(bound, by) && isVarying(bound) && bound.args.find((arg) => !isVarying(arg))) || bound;
    let isKnown = true;
    const unknown = (): Expr => {
      isKnown = false;
      return single(0);
    };

    const roundsOf = (loop: Loop | For): Expr => {
      if (this.most(loop) < Infinity) return single(this.most(loop));
      const own = loop.kind === 'for' || loop === nest ? boundsOf(loop) : undefined;
      if (!own) return unknown();
      const [lower, upper] = isRising(own) ? (['max', 'min'] as const) : (['min', 'max'] as const);
      const from = loop === nest ? own.from : widened(outside(own.from), lower);
      const [to, step] = [widened(outside(own.to), upper), outside(own.step)];
      if (loop !== nest && [from, to, step].some(isVarying)) return unknown();
      const span = convert(distance(own, from, to), 'f32');
      const size = op('abs', [convert(step, 'f32')]);
      const steps = isConst(size, 1) ? span : op('div', [span, size]);
      return isConst(size, 1) && !isInclusive(own) ? steps : op('add', [steps, single(1)]);
    };
    const total = (body: Stmt[]): Expr | undefined => {
      const own = body.flatMap((stmt) => this.ofStatement(stmt));
      const most = mostOf(own.filter(({ chain }) => chains.has(chain)));
      const parts = body.flatMap((stmt) => {
        const inside = bodiesOf(stmt).flatMap((one) => total(one) ?? []);
        return isLoop(stmt) ? inside.map((each) => times(roundsOf(stmt), each)) : inside;
      });
      if (most > 0) parts.push(single(most));
      return parts.length > 0 ? parts.reduce((a, b) => op('add', [a, b])) : undefined;
    };
    const steps = total([nest]);
    return isKnown ? steps : undefined;
  }
}
