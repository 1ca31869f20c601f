// A rough measure of what a thread's accesses cost, when consecutive values of one index run in the lanes of a vector.
import { Algebra } from '../../analysis/algebra';
import { constant, op } from '../../ir/build';
import type { Expr, Kernel, Stmt, Variable } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import { bodiesOf, isLoop, type Slot } from '../../ir/walk';
import { accessesIn, type Access } from '../threads/accesses';
import { knownRounds } from '../threads/rounds';
import { asDouble, spaceOf } from '../threads/space';
import { Varying } from './varying';

/** What it costs to load one value for all lanes, consecutive ones, or any others, and what a mask adds. */
export const COSTS = { broadcast: 1, vector: 2, gather: 12, mask: 2 };
/** A guess at the rounds of a loop whose bounds the launch gives. */
const USUAL_ROUNDS = 64;
/** A schedule is worth its code if it leaves no more than this share of the cost. */
export const MOST_LEFT = 0.75;

export class Costs {
  readonly algebra: Algebra;
  readonly accesses: Access[];
  private readonly stepped = new Set<Slot>();
  private readonly varying = new Map<Variable, Varying>();

  constructor(
    private readonly thread: Stmt[],
    { params }: Kernel,
  ) {
    this.algebra = new Algebra(thread, params);
    this.accesses = accessesIn(thread);
    for (const loop of statementsIn(thread).filter(isLoop))
      for (const stmt of loop.body) if (stmt.kind === 'assign') this.stepped.add(stmt.variable);
  }

  /** How often it happens. The inner loops that keep to one element do not count. */
  weightOf({ node: { index }, loops }: Access): number {
    const last = loops.findLastIndex(
      ({ counter }) => !this.algebra.isStable(index) || this.algebra.dependsOn(index, counter),
    );
    return loops
      .slice(0, last + 1)
      .reduce((weight, loop) => weight * Math.min(knownRounds(loop), USUAL_ROUNDS), 1);
  }

  /** An index that a loop steps, as in `at += n`, is taken to be consecutive. */
  of({ index }: Access['node'], lanes: Variable): number {
    const { algebra, varying, thread } = this;
    if (!varying.has(lanes)) varying.set(lanes, new Varying(thread, lanes, []));
    if (!varying.get(lanes)!.has(index)) return COSTS.broadcast;
    const changing = [...algebra.sourcesOf(index)].filter((slot) => algebra.changing.has(slot));
    const isConsecutive =
      changing.length > 0
        ? changing.every((slot) => this.stepped.has(slot))
        : algebra.stride(index, lanes)?.constant === 1;
    return isConsecutive ? COSTS.vector : COSTS.gather;
  }

  total(cost: (access: Access) => number): number {
    return this.accesses.reduce((sum, access) => sum + this.weightOf(access) * cost(access), 0);
  }
}

/** The cost of a thread's accesses, and of the masks for those in loops that only some lanes make. */
export function costInLanes(thread: Stmt[], lanes: Variable, kernel: Kernel): number {
  const costs = new Costs(thread, kernel);
  const varying = new Varying(thread, lanes, []);
  const branches = statementsIn(thread)
    .filter(isLoop)
    .flatMap(({ body }) =>
      body.filter((stmt) => bodiesOf(stmt).length > 0 && varying.isApart(stmt)),
    );
  const masked = new Set(accessesIn(branches).map(({ node }) => node));
  return costs.total(({ node }) => costs.of(node, lanes) + (masked.has(node) ? COSTS.mask : 0));
}

/** What a schedule must cost less than. Without one, `globalIdx.x` runs in the lanes. */
export function costToBeat(kernel: Kernel): number {
  const { body, dimensions } = spaceOf(kernel, false)!;
  const costs = new Costs(body, kernel);
  return MOST_LEFT * costs.total(({ node }) => costs.of(node, dimensions[0].index));
}

export const atLeast = (value: Expr, least: number): Expr =>
  op('ge', [asDouble(value), constant(least, 'f64')]);
