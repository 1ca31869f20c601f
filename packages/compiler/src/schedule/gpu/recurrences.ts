// Frees a loop that works in place from its own stores, so that its loads can come early and its stores late.
//
//   for (k = 1; k < n; k += 1) {             recent[0] = y[b]
//     y[b + k] =                             for (k = 1; k < n; k += 1) {
//       add(y[b + k], y[b + k - 1])    =>      recent[1] = recent[0]
//   }                                          recent[0] = add(y[b + k], recent[1]); y[b + k] = recent[0]
//                                            }
//
// `recent` is a typed array and no variable, so that a sum is rounded in every round, as it is in JavaScript.
import type { Algebra } from '../../analysis/algebra';
import type { Poly } from '../../analysis/ranges/polynomial';
import { int, load, op, read, select, store, when } from '../../ir/build';
import type { ArrayVariable, Expr, For, Stmt, Store } from '../../ir/nodes';
import { replacing, someStatement } from '../../ir/walk';
import { accessesIn, isWrite, writtenIn, type Access } from '../threads/accesses';
import { roundsOf } from '../threads/rounds';
import { arrayOf } from './form';

/** The most rounds for which a thread remembers what it stored. */
const MOST_RECENT = 4;

export interface Freed {
  /** It runs before the loop. */
  start: Stmt[];
  loop: For;
  /** The arrays that the loop writes, and from which it loads only what they held before it. */
  arrays: ArrayVariable[];
  needs: Expr[];
}

/** A loop's one store to an array, whose index moves by the same in every round. */
class Recurrence {
  constructor(
    private readonly loop: For,
    private readonly algebra: Algebra,
    readonly written: Store,
    readonly move: Poly,
  ) {}

  /** How many rounds earlier the store has this element. NaN if the build cannot tell. */
  lagOf({ index }: Access['node']): number {
    const gap = this.algebra.poly(this.written.index).minus(this.algebra.poly(index));
    return gap.dividedBy(this.move)?.constant ?? NaN;
  }

  /** The loop with `loads` taken from registers, and the code that fills those first. */
  remembering(loads: Access[]): Pick<Freed, 'loop' | 'start'> {
    const { loop, algebra, written } = this;
    const { array } = written;
    const mostOf = (some: Access[]): number =>
      Math.max(0, ...some.map(({ node }) => this.lagOf(node)));
    const most = mostOf(loads);
    // Another load may be tested away in the first rounds, where its element is not this thread's.
    const sure = mostOf(
      loads.filter(({ node, always, loops }) => always && !node.guarded && loops.length === 0),
    );
    const recent = arrayOf(`${array.name}_recent`, 'private', array.element, most + 1);
    const { runs, step } = roundsOf(loop)!;
    const gone = op('sub', [read(loop.counter), loop.from]);
    const recalled = (part: Stmt[], least: number): Stmt[] =>
      replacing(part, (expr) => {
        const lag = expr.kind === 'load' && expr.array === array ? this.lagOf(expr) : -1;
        if (lag < least) return undefined;
        const held = load(recent, int(lag));
        return lag <= sure ? held : select(op('within', [gone, int(lag * step)]), expr, held);
      });
    const position = loop.body.indexOf(written);
    const body = [
      ...Array.from({ length: most }, (_, i) =>
        store(recent, int(most - i), load(recent, int(most - i - 1))),
      ),
      ...recalled([...loop.body.slice(0, position), store(recent, int(0), written.value)], 1),
      { ...written, value: load(recent, int(0)) },
      ...recalled(loop.body.slice(position + 1), 0),
    ];
    const first = algebra.expand(written.index, new Map([[loop.counter, loop.from]]))!;
    const firsts = Array.from({ length: sure }, (_, i) => {
      const index = op('sub', [first, algebra.build(this.move.times(i + 1))]);
      return store(recent, int(i), load(array, index));
    });
    return {
      loop: { ...loop, body },
      start: [
        { kind: 'allocate', array: recent, zeroed: true },
        ...(sure > 0 ? [when(runs, firsts)] : []),
      ],
    };
  }
}

function freedFrom(array: ArrayVariable, loop: For, algebra: Algebra): Freed | undefined {
  const isPlain = (expr: Expr): boolean =>
    algebra.isStable(expr) && !algebra.readsMemory(expr) && !!algebra.expand(expr);
  const own = accessesIn(loop.body).filter(({ node }) => node.array === array);
  const [write, ...others] = own.filter(isWrite);
  const { node: written } = write;
  if (others.length > 0 || written.kind !== 'store' || written.guarded || write.loops.length > 0)
    return undefined;
  if (!isPlain(loop.from) || !own.every(({ node }) => isPlain(node.index))) return undefined;
  const move = algebra.stride(written.index, loop.counter)?.times(algebra.poly(loop.step));
  if (!move || move.constant === 0 || !algebra.isUniform(algebra.build(move))) return undefined;

  const recurrence = new Recurrence(loop, algebra, written, move);
  const found = { arrays: [array], needs: [op('ne', [algebra.build(move), int(0)])] };
  const later = own.filter(({ node }, i) => {
    const lag = recurrence.lagOf(node);
    return !(lag < 0 || (lag === 0 && i <= own.indexOf(write)));
  });
  if (later.length === 0) return { ...found, loop, start: [] };
  const canRemember =
    write.always &&
    loop.body.includes(written) &&
    !array.narrow &&
    later.every(({ node }) => recurrence.lagOf(node) <= MOST_RECENT);
  return canRemember ? { ...found, ...recurrence.remembering(later) } : undefined;
}

/** The loop must rise by a constant, and no round may leave it. */
export function freed(loop: For, algebra: Algebra): Freed {
  const none: Freed = { start: [], loop, arrays: [], needs: [] };
  if (someStatement(loop.body, ({ kind }) => kind === 'invoke' || kind === 'loop')) return none;
  return writtenIn(loop.body).reduce((all, array) => {
    const one = freedFrom(array, all.loop, algebra);
    return !one
      ? all
      : {
          start: [...all.start, ...one.start],
          loop: one.loop,
          arrays: [...all.arrays, array],
          needs: [...all.needs, ...one.needs],
        };
  }, none);
}
