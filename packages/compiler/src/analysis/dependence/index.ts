// Whether two iterations of a loop can use one element, when at least one writes it.
import { read } from '../../ir/build';
import { isDownward, literal, raw } from '../../ir/formulas';
import { keyOf } from '../../ir/host';
import type { Expr, For } from '../../ir/nodes';
import { partsOf, slotsOf } from '../../ir/uses';
import { Poly, ZERO, type Term, type Unknown } from '../ranges/polynomial';
import type { Access, Nest } from './nest';
import { mayHold } from './solver';
import { USUAL_SIZE } from './symbols';

/** Indexes that are equal only if each pair of subscripts is, provided that none of `needs` is negative. */
interface Subscripts {
  pairs: [Poly, Poly][];
  needs: Poly[];
}

export interface Question {
  loop: For;
  /** The loops that are in the same iteration for both accesses. */
  same: For[];
  /** Only ask whether the first access can be in an earlier iteration. */
  ordered?: boolean;
}

/** A test for the run time. `fragile` says that it fails for many arguments. */
export interface Guard {
  test: Expr;
  fragile?: boolean;
}

const MOST_TRIES = 24;

const degreeOf = (poly: Poly): number =>
  Math.max(0, ...[...poly.terms.values()].map(({ factors }) => factors.length));

function leadOf(poly: Poly): Term {
  const rank = ({ factors }: Term): string =>
    `${factors.length} ${factors.map(({ id }) => id).join()}`;
  return [...poly.terms.values()].reduce((a, b) => (rank(b) > rank(a) ? b : a));
}

function divide(poly: Poly, stride: Poly): [quotient: Poly, remainder: Poly] {
  const lead = Poly.from([leadOf(stride)]);
  let [quotient, remainder] = [ZERO, poly];
  for (let round = 0; round < 8; round++) {
    const parts = [...remainder.terms.values()].flatMap(
      (term) => Poly.from([term]).dividedBy(lead) ?? [],
    );
    const part = parts.reduce((sum, one) => sum.plus(one), ZERO);
    [quotient, remainder] = [quotient.plus(part), remainder.minus(part.times(stride))];
  }
  return [quotient, remainder];
}

class Pair {
  constructor(
    private readonly nest: Nest,
    private readonly accesses: [Access, Access],
  ) {}

  /** Whether a guard holds at usual sizes, or else when one of them is much greater or smaller. */
  private isPlausible(need: Poly, loosely: boolean): boolean {
    const { nest } = this;
    if (nest.sample(need) >= 0) return true;
    return (
      loosely &&
      partsOf(nest.symbols.exprOf(need)).some((leaf) =>
        [1, USUAL_SIZE ** 2].some(
          (size) =>
            nest.sample(need, new Map([[keyOf(leaf), size]])) >= 0 && (size > 1 || need.offset > 0),
        ),
      )
    );
  }

  private stridesOf(polys: Poly[]): Poly[] {
    const { nest } = this;
    const counters = [...nest.ranges.values()].map(({ unknown }) => unknown);
    const slopes = polys
      .flatMap((poly) =>
        [...counters, ...nest.hostCounters].map((counter) => poly.coefficientOf(counter)),
      )
      .filter((slope) => slope.constant !== 0 && nest.countersOf(slope).length === 0)
      .map((slope) => slope.times(Math.sign(leadOf(slope).coefficient)))
      .filter((slope) => slope.constant !== 1);
    const size = (stride: Poly): number => Math.abs(leadOf(stride).coefficient);
    return [...new Map(slopes.map((slope) => [slope.key, slope])).values()].sort(
      (a, b) => degreeOf(b) - degreeOf(a) || size(b) - size(a),
    );
  }

  /** The ways to read two flat indexes as subscripts of an array of several dimensions. */
  *subscripts(indexes: [Poly, Poly], loosely: boolean, depth = 0): Generator<Subscripts> {
    const { nest, accesses } = this;
    yield { pairs: [indexes], needs: [] };
    for (const stride of depth < 4 ? this.stridesOf(indexes) : []) {
      const [a, b] = indexes.map((index, i) => {
        let [row, rest] = divide(index, stride);
        // `n - 1 - j` is a column, though the division has put its `n` into the row.
        if (nest.sample(nest.hullOf(rest, accesses[i].loops).high) < 0 && degreeOf(stride) > 0)
          [row, rest] = [row.minus(1), rest.plus(stride)];
        return { row, rest, ...nest.hullOf(rest, accesses[i].loops) };
      });
      const spans = [a.high.minus(b.low), b.high.minus(a.low)];
      const needs = [...a.needs, ...b.needs, ...spans.map((span) => stride.minus(span).minus(1))];
      if (!needs.every((need) => this.isPlausible(need, loosely))) continue;
      for (const rest of this.subscripts([a.rest, b.rest], loosely, depth + 1))
        for (const rows of this.subscripts([a.row, b.row], loosely, depth + 2))
          yield {
            pairs: [...rows.pairs, ...rest.pairs],
            needs: [...needs, ...rows.needs, ...rest.needs],
          };
    }
  }

  /** For an array of arrays: the subscripts that are known, and then with each in turn read as a flat index. */
  *ofRows(): Generator<Subscripts> {
    const [a = [], b = []] = this.accesses.map(({ subscripts }) => subscripts);
    const pairs = a.flatMap((one, i): [Poly, Poly][] =>
      one && b[i] && a.length === b.length ? [[one, b[i]]] : [],
    );
    for (const pair of pairs) {
      let tries = 0;
      for (const { pairs: parts, needs } of this.subscripts(pair, false)) {
        yield { pairs: [...pairs, ...parts], needs };
        if (++tries === MOST_TRIES) break;
      }
    }
  }

  mayMeet({ pairs }: Subscripts, { loop, same, ordered }: Question): boolean {
    const { nest, accesses } = this;
    const primed = new Map<Unknown, Poly>();
    for (const [counter, { unknown }] of nest.ranges)
      if (!same.some((outer) => outer.counter === counter))
        primed.set(unknown, Poly.of(nest.symbols.fresh(read(counter))));
    const second = (poly: Poly): Poly =>
      [...primed].reduce((result, [unknown, other]) => result.substitute(unknown, other), poly);
    const equal = pairs.map(([a, b]) => a.minus(second(b))).flatMap((gap) => [gap, gap.times(-1)]);
    const { unknown, step } = nest.ranges.get(loop.counter)!;
    const ahead = primed
      .get(unknown)!
      .minus(Poly.of(unknown))
      .times(isDownward(loop) ? -1 : 1);
    const orders = (ordered ? [ahead] : [ahead, ahead.times(-1)]).map((gap) => gap.minus(step));
    const [first, other] = accesses.map((access) => nest.factsAt(access));
    return orders.some((order) =>
      first.some((a) => other.some((b) => mayHold([...equal, order, ...a, ...b.map(second)]))),
    );
  }

  /** For a step that only the run time knows: indexes that move alike never meet unless they are whole steps apart. */
  interleaved({ loop, same }: Question): Guard[] | undefined {
    const { nest } = this;
    const [first, second] = this.accesses.map(({ index }) => index!);
    const { unknown, step } = nest.ranges.get(loop.counter)!;
    const fixed = [loop, ...same].map(({ counter }) => nest.ranges.get(counter)!.unknown);
    const [distance, slope] = [first.minus(second), first.coefficientOf(unknown).constant];
    if (
      step.constant !== undefined ||
      !slope ||
      nest.countersOf(distance).length > 0 ||
      nest.countersOf(first).some((counter) => !fixed.includes(counter)) ||
      nest
        .countersOf(nest.ranges.get(loop.counter)!.low)
        .some((counter) => !fixed.includes(counter)) ||
      [1, -1].some((sign) => distance.plus(step.times(slope), sign).constant === 0)
    )
      return undefined;
    const [gap, stride] = [distance, step.times(slope)].map((poly) => nest.symbols.exprOf(poly));
    return [
      {
        test: raw('or', raw('ne', raw('rem', gap, stride), literal(0)), raw('eq', gap, literal(0))),
      },
    ];
  }

  /** For parts of one array whose distance only the run time knows. */
  apart(): Guard[] | undefined {
    const { nest, accesses } = this;
    const [a, b] = accesses.map(({ index, loops }) => nest.hullOf(index!, loops));
    const gaps = [a.low.minus(b.high), b.low.minus(a.high)].map((gap) => gap.minus(1));
    const [first, second] = accesses.map(({ index }) => index!);
    // A stride or an outer loop's counter makes a neighbour, and only another number a separate part.
    const known = [...nest.hostCounters, ...nest.countersOf(first), ...nest.countersOf(second)];
    const slopes = this.stridesOf([first, second]).flatMap(({ terms }) =>
      [...terms.values()].flatMap(({ factors }) => factors),
    );
    const isOffset = (factor: Unknown): boolean =>
      !known.includes(factor) &&
      !slopes.includes(factor) &&
      !slotsOf(nest.symbols.exprOf(Poly.of(factor))).some(
        (slot) => slot.kind === 'variable' && slot.outer?.counts,
      );
    if (![...first.minus(second).terms.values()].some(({ factors }) => factors.some(isOffset)))
      return undefined;
    if (!gaps.some((gap) => this.isPlausible(gap, true))) return undefined;
    const test = raw('or', ...gaps.map((gap) => nest.symbols.testOf(gap)));
    return [...guardsFor(nest, [...a.needs, ...b.needs]), { test, fragile: true }];
  }
}

export const guardsFor = (nest: Nest, needs: Poly[]): Guard[] =>
  needs
    .filter((need) => !(need.constant! >= 0))
    .map((need) => ({ test: nest.symbols.testOf(need) }));

export const mayConflict = (a: Access, b: Access): boolean =>
  (a.node.kind === 'store' || b.node.kind === 'store') && a.node.array === b.node.array;

/** Whether they are in different arms of a test that is the same for all iterations. */
const areExclusive = (nest: Nest, a: Access, b: Access): boolean =>
  a.conditions.some(
    ([test, holds]) =>
      nest.isInvariant(test) &&
      b.conditions.some(([other, also]) => also !== holds && keyOf(other) === keyOf(test)),
  );

/** The guards under which two accesses never meet in different iterations. Undefined if there are none. */
export function separate(
  nest: Nest,
  a: Access,
  b: Access,
  question: Question,
): Guard[] | undefined {
  if (areExclusive(nest, a, b)) return [];
  const pair = new Pair(nest, [a, b]);
  for (const subscripts of pair.ofRows())
    if (!pair.mayMeet(subscripts, question)) return guardsFor(nest, subscripts.needs);
  if (!a.index || !b.index) return undefined;
  for (const loosely of [false, true]) {
    let tries = 0;
    for (const subscripts of pair.subscripts([a.index, b.index], loosely)) {
      if (!pair.mayMeet(subscripts, question)) return guardsFor(nest, subscripts.needs);
      if (++tries === MOST_TRIES) break;
    }
  }
  const [interleaved, apart] = [pair.interleaved(question), pair.apart()];
  if (!interleaved || !apart) return interleaved ?? apart;
  return [
    {
      test: raw(
        'or',
        interleaved[0].test,
        apart.map(({ test }) => test).reduce((x, y) => raw('and', x, y)),
      ),
    },
  ];
}
