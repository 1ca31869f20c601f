// Puts together the parts of a fold that the threads of a block hold, and gives each thread the whole.
//
// The parts pair up across half the group, then a quarter, and so on. Pairs in different warps meet in shared
// memory, and the rest by shuffles. So the order of a sum is the same for any size of warp.
import { SCHEDULE_THREADS } from '@superstep/runtime';
import {
  assign,
  builtin,
  constant,
  convert,
  declare,
  int,
  jump,
  load,
  op,
  plain,
  read,
  store,
  variable,
  when,
} from '../../ir/build';
import type { ArrayVariable, Expr, Stmt, Type, Variable } from '../../ir/nodes';
import type { Chosen, Combined } from '../threads/folds';
import { all, allocate, arrayOf, BARRIER, sum, THREAD } from './form';

/** Some variables, and how they take in another thread's values of them. */
export interface Part {
  variables: Variable[];
  merge(other: Expr[]): Stmt[];
}

export const combinedPart = ({ variable: own, combiner }: Combined): Part => ({
  variables: [own],
  merge: ([other]) => [assign(own, op(combiner, [read(own), other]))],
});

/** `round` tells which of two equal values a single thread would have kept. */
export function chosenPart({ variables: given, test }: Chosen, round: Variable): Part {
  const variables = [...given, round];
  return {
    variables,
    merge(other) {
      const keepsFirst = test?.[1] === 't';
      const winsTie = op(keepsFirst ? 'lt' : 'gt', [other.at(-1)!, read(round)]);
      const keys = [other[0], read(variables[0])];
      const wins = test
        ? op('or', [op(test[0] === 'g' ? 'gt' : 'lt', keys), all(op('eq', keys), winsTie)])
        : winsTie;
      return [
        when(
          wins,
          variables.map((one, i) => assign(one, other[i])),
        ),
      ];
    },
  };
}

/** Memory and shuffles take no booleans. */
export const movable = (value: Expr): Expr =>
  value.type === 'bool' ? convert(value, 'i32') : value;
export const restored = (value: Expr, type: Type): Expr =>
  type === 'bool' ? op('ne', [convert(value, 'i32'), int(0)]) : convert(value, type);

/** Merges what `get` gives for each variable. All are fetched first, as a merge changes them. */
export function mergeWith(parts: Part[], get: (own: Variable, into: Variable) => Stmt[]): Stmt[] {
  return parts.flatMap(({ variables, merge }) => {
    const others = variables.map((own) => variable(`other_${own.name}`, movable(read(own)).type));
    return [
      ...variables.flatMap((own, i) => get(own, others[i])),
      ...merge(others.map((other, i) => restored(read(other), variables[i].type))),
    ];
  });
}

/** Runs a body for each power of two from half of `size` down to `least`. */
function halving(size: Expr, least: Expr, body: (gap: Expr) => Stmt[]): Stmt[] {
  const [gap, label] = [variable('gap', 'i32'), { name: 'halves' }];
  const half = (value: Expr): Expr => op('shr', [value, int(1)]);
  const round = [
    when(op('lt', [read(gap), least]), [jump(label)]),
    ...body(read(gap)),
    assign(gap, half(read(gap))),
  ];
  return [declare(gap, half(size)), { kind: 'loop', label, body: round, brief: true }];
}

export class BlockCombiner {
  private readonly arrays: ArrayVariable[] = [];

  /** The shared arrays that all its code uses. */
  get allocations(): Stmt[] {
    return this.arrays.map(allocate);
  }

  private arraysFor(variables: Variable[]): Map<Variable, ArrayVariable> {
    const taken = new Map<Variable, ArrayVariable>();
    for (const own of variables) {
      const { type } = movable(read(own));
      const isFree = (array: ArrayVariable): boolean =>
        array.element === type && ![...taken.values()].includes(array);
      if (!this.arrays.some(isFree))
        this.arrays.push(arrayOf('parts', 'shared', type, SCHEDULE_THREADS));
      taken.set(own, this.arrays.find(isFree)!);
    }
    return taken;
  }

  /** A group is `size` consecutive threads, and those in it that are a multiple of `unit` apart share a fold. */
  combine(parts: Part[], size: Expr, unit: Expr): Stmt[] {
    if (parts.length === 0) return [];
    const arrays = this.arraysFor(parts.flatMap(({ variables }) => variables));
    const warp = builtin('warpSize', 0);
    const below = (count: Expr): Expr => op('bitAnd', [THREAD, plain('sub', count, int(1))]);
    const kept = op('max', [warp, unit]);
    const publish = [...arrays].map(([own, array]) => store(array, THREAD, movable(read(own))));
    const from = sum(plain('sub', THREAD, below(size)), below(kept));
    const inShared = [
      ...publish,
      BARRIER,
      ...halving(size, kept, (gap) => [
        when(op('lt', [below(size), gap]), [
          ...mergeWith(parts, (own, into) => [
            declare(into, load(arrays.get(own)!, sum(THREAD, gap))),
          ]),
          ...publish,
        ]),
        BARRIER,
      ]),
      ...[...arrays].map(([own, array]) => assign(own, restored(load(array, from), own.type))),
      BARRIER,
    ];
    const byShuffles = halving(op('min', [size, warp]), unit, (gap) =>
      mergeWith(parts, (own, result) => [
        declare(result, constant(0, result.type)),
        {
          kind: 'warp',
          op: 'shuffle',
          args: [movable(read(own)), op('bitXor', [builtin('warpLane', 0), gap])],
          result,
        },
      ]),
    );
    return [when(op('gt', [size, kept]), inShared), ...byShuffles];
  }
}
