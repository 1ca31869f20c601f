// Groups prims into kernels. A prim joins the kernel of its users if they all read it at their own index.
import { countOf } from '../tensors';
import type { Lowered } from './lower/index';
import type { Contraction, Edge, Mapping, Prim, Reduction } from './lower/prims';
import { inOrder } from './model';

/** With its result, these are the 7 arrays that WebGPU's default limits leave. */
const MOST_READ = 6;
/** More would take long to compile. */
const MOST_FUSED = 64;
/** A longer reduction is done in two steps, which fills a device and keeps the rounding small. */
const LONGEST_FOLD = 4096;
const MOST_PARTS = 1024;

export interface Task {
  /** What it writes. */
  root: Prim;
  /** The reduction or contraction that it is built around. */
  anchor?: Reduction | Contraction;
  /** The maps that lead to a reduction, and those that lead from the anchor to the root. Each follows its arguments. */
  before: Mapping[];
  after: Mapping[];
  /** What it reads from the arena. */
  reads: Set<Prim>;
  /** One more than the latest of the tasks that it reads. */
  wave: number;
}

export const isAtOwnIndex = (edge: Edge, { shape }: Mapping): boolean =>
  !edge.index && countOf(edge.shape) === countOf(shape);

const argsOf = ({ args }: Prim): Prim[] => args.map(({ prim }) => prim);

function splitLongFolds(prims: Prim[], { maker }: Lowered): void {
  for (const prim of prims) {
    if (prim.kind !== 'reduce' || prim.length <= LONGEST_FOLD) continue;
    const stretch = 256 * Math.ceil(Math.max(LONGEST_FOLD, prim.length / MOST_PARTS) / 256);
    const parts = Math.ceil(prim.length / stretch);
    Object.assign(maker, { node: prim.node, isReverse: prim.isReverse });
    Object.assign(prim, {
      args: [maker.make({ ...prim, parts, shape: [parts, countOf(prim.shape)] })],
      length: parts,
    });
  }
}

/** In the order of their waves, on which the reuse of memory rests. */
export function tasksOf(lowered: Lowered, fuses: boolean): Task[] {
  const sinks = new Set([...lowered.outputs.values(), ...lowered.nexts.values()]);
  splitLongFolds(inOrder(sinks, argsOf), lowered);
  /** For each prim, the lists that its users could take it into. Undefined for a user that needs it in memory. */
  const offers = new Map<Prim, Set<Mapping[] | undefined>>(
    [...sinks].map((sink) => [sink, new Set([undefined])]),
  );
  const owners = new Map<Mapping[] | undefined, Task>();
  const tasks: Task[] = [];

  for (const prim of inOrder(sinks, argsOf).reverse()) {
    if (prim.kind === 'given' || prim.kind === 'formula') continue;
    const reads = argsOf(prim).filter(({ kind }) => kind !== 'formula');
    const [offered, ...others] = offers.get(prim)!;
    let task = fuses && others.length === 0 ? owners.get(offered) : undefined;
    const joins =
      task &&
      (prim.kind === 'map' || (prim.kind !== 'launch' && offered === task.after && !task.anchor)) &&
      task.before.length + task.after.length < MOST_FUSED &&
      new Set([...task.reads, ...reads]).size <= MOST_READ + 1;
    if (!joins) {
      tasks.push((task = { root: prim, before: [], after: [], reads: new Set(), wave: 0 }));
      owners.set(task.before, task).set(task.after, task);
    }
    const { before, after, reads: all } = task!;
    const list = joins ? offered! : after;
    if (prim.kind === 'map') list.unshift(prim);
    else if (prim.kind !== 'launch') task!.anchor = prim;
    all.delete(prim);
    for (const one of reads) all.add(one);
    for (const edge of prim.args) {
      const offer =
        prim.kind === 'reduce'
          ? before
          : prim.kind === 'map' && isAtOwnIndex(edge, prim)
            ? list
            : undefined;
      offers.set(edge.prim, (offers.get(edge.prim) ?? new Set<Mapping[] | undefined>()).add(offer));
    }
  }
  const waves = new Map<Prim, number>();
  for (const task of tasks.reverse()) {
    for (const one of task.reads) task.wave = Math.max(task.wave, (waves.get(one) ?? -1) + 1);
    waves.set(task.root, task.wave);
  }
  return tasks.sort((a, b) => a.wave - b.wave);
}
