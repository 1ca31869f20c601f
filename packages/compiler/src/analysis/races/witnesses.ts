// The few threads that stand for all in the search for a race.
import type { Axis, Builtin, BuiltinName, Kernel, Size3 } from '../../ir/nodes';
import { hasDraw } from '../../ir/random';
import { visitExpressions } from '../../ir/walk';
import { usageOf } from '../usage';
import { FROM, type Term } from './terms';
import { Trace, type Facts } from './trace';

export const AXES: Axis[] = [0, 1, 2];
/** Every small number divides it, so this thread meets the first in an index such as `i % 6`. */
const FAR = 720_720 * 64;

export interface Witness {
  trace: Trace;
  /** Whether the launch has this thread. */
  exists: Term;
  /** Its block's number among the witnesses'. */
  block: number;
  /** The kernel cannot tell it from the first thread, so it was not written for both. */
  isTwin: boolean;
  /** It is compared only with the first: it is like that one, or may be any of the others. */
  isApart: boolean;
}

const along = (axis: Axis, distance: number, start: Size3 = [0, 0, 0]): Size3 =>
  start.map((at, i) => (i === axis ? at + distance : at)) as Size3;

/** The axes along which the kernel can tell the threads of a block apart, and the blocks. */
export function axesOf({ body }: Kernel): [threads: Axis[], blocks: Axis[]] {
  if (hasDraw(body)) return [AXES, AXES];
  const [threads, blocks] = [new Set<Axis>(), new Set<Axis>()];
  visitExpressions(body, (expr) => {
    if (expr.kind !== 'builtin') return;
    if (/^(globalIdx|threadIdx|warpLane)$/.test(expr.name)) threads.add(expr.axis);
    if (/^(globalIdx|blockIdx)$/.test(expr.name)) blocks.add(expr.axis);
  });
  return [[...threads], [...blocks]];
}

/** The thread at a position, unless no launch has it. */
export function witnessAt(
  facts: Facts,
  position: (number | Term)[],
  block: Size3 = [0, 0, 0],
  twinOf?: Witness,
): Witness[] {
  const { kernel, terms } = facts;
  const inside = (place: Term[], name: BuiltinName): Term[] =>
    AXES.filter((axis) => place[axis] !== terms.zero).flatMap((axis) => [
      terms.apply('gt', place[axis], terms.zero),
      terms.apply('gt', facts.size(name, axis), place[axis]),
      terms.apply('eq', terms.apply('floor', place[axis]), place[axis]),
    ]);
  const asTerms = (place: (number | Term)[]): Term[] =>
    place.map((at) => (typeof at === 'number' ? terms.constant(at) : at));
  const thread = asTerms(position);
  const exists = terms.every([
    ...inside(thread, kernel.wholeBlocks ? 'blockDim' : 'globalDim'),
    ...inside(asTerms(block), 'gridDim'),
  ]);
  if (exists.value === 0) return [];
  function valueOf({ name, axis }: Builtin): Term {
    const own = thread[axis];
    if (name === 'threadIdx') return own;
    if (name === 'blockIdx') return terms.constant(block[axis]);
    if (name === 'globalIdx')
      return block[axis] ? terms.apply('add', facts.size('blockDim', axis), own) : own;
    if (name === 'warpLane' && thread.every((at) => at === terms.zero)) return terms.zero;
    return name.startsWith('warp') ? terms.opaque(name, [], FROM.unknown) : facts.size(name, axis);
  }
  const number = block.indexOf(1) + 1;
  const trace =
    twinOf?.trace ?? new Trace(facts, { builtin: valueOf, block: terms.constant(number) });
  const isApart = !!twinOf || thread[0].value === undefined;
  return [{ trace, exists, block: number, isTwin: !!twinOf, isApart }];
}

/** The first thread, its neighbours, and the same one step in from the border. */
export function witnessesOf(facts: Facts): Witness[] {
  const { kernel, terms } = facts;
  const { wholeBlocks } = kernel;
  const [threadAxes, blockAxes] = axesOf(kernel);
  const { operations } = usageOf(kernel);
  const repeats = operations.has('rem') || operations.has('bitAnd');
  const origin = along(0, 0);
  const inner = threadAxes.reduce((start, axis) => along(axis, 1, start), origin);
  const positions = [
    inner,
    ...threadAxes.flatMap((axis) => [along(axis, 1), along(axis, 1, inner)]),
    ...(repeats && !wholeBlocks ? threadAxes.map((axis) => along(axis, FAR)) : []),
  ].filter((position) => position.some(Boolean));
  const [first] = witnessAt(facts, origin);
  // In `x[i] = x[n - 1 - i]`, the first thread reads what thread `n - 1` writes.
  const owners = first.trace.touches
    .filter(({ node, index }) => node.kind === 'load' && index.known && !(index.value! <= 2))
    .filter(({ node: { array } }) =>
      first.trace.touches.some(
        ({ node, index }) => node.kind === 'store' && node.array === array && index === terms.zero,
      ),
    )
    .map(({ index }) => index);
  return [
    first,
    ...(threadAxes.join() === '0'
      ? owners.slice(0, 1).flatMap((x) => witnessAt(facts, [x, 0, 0]))
      : []),
    ...[...new Map(positions.map((position) => [position.join(), position])).values()].flatMap(
      (position) => witnessAt(facts, position),
    ),
    ...AXES.flatMap((axis) => [
      ...(threadAxes.includes(axis) ? [] : witnessAt(facts, along(axis, 1), origin, first)),
      ...(wholeBlocks
        ? witnessAt(facts, origin, along(axis, 1), blockAxes.includes(axis) ? undefined : first)
        : []),
    ]),
  ];
}
