// Gives everything its place in the arena.
import type { Extent } from 'superstep/internal';
import { invalidGraph } from '../errors';
import { aligned } from '../format/binary';
import {
  arenaBytes,
  REGIONS,
  startOf,
  type Entry,
  type Param,
  type Place,
  type Plan,
  type Region,
  type Stored,
} from '../format/plan';
import { LIMITS } from '../limits';
import { countOf } from '../tensors';
import { FreeList } from './free-list';
import type { Task } from './fuse';
import type { Lowered } from './lower/index';
import type { Prim } from './lower/prims';
import { nodesOf, type Definition, type Node } from './model';
import { holdsClasses } from './operations';

const bytesOf = ({ shape }: Node | Prim): number => 4 * countOf(shape);

/** A launch that works in place shares its memory with what it starts from. */
const startsFrom = (prim: Prim): Prim | undefined =>
  prim.kind === 'launch' && prim.inPlace ? prim.args.at(-1)!.prim : undefined;

/** Tasks of one wave may run at the same time, so memory is reused only from one wave to a later one. */
function packScratch(
  tasks: Task[],
  pinned: Set<Prim>,
): [offsets: Map<Prim, number>, bytes: number] {
  const waves = new Map<Prim, number>();
  const lives = new Map<Prim, [first: number, last: number]>();
  for (const { root, reads, wave } of tasks) {
    waves.set(root, wave);
    for (const one of reads)
      if (lives.has(one)) lives.get(one)![1] = Math.max(lives.get(one)![1], wave);
    if (!pinned.has(root)) lives.set(root, [waves.get(startsFrom(root) ?? root)!, wave]);
    lives.delete(startsFrom(root)!);
  }
  const offsets = new Map<Prim, number>();
  const free = new FreeList();
  /** By the last wave that uses them. */
  const taken: Extent[][] = [];
  let [total, ended] = [0, 0];
  for (const [prim, [first, last]] of [...lives].sort(
    ([a, [x]], [b, [y]]) => x - y || bytesOf(b) - bytesOf(a),
  )) {
    for (; ended < first; ended++) for (const extent of taken[ended] ?? []) free.give(extent);
    const bytes = aligned(bytesOf(prim));
    const begin = free.take(bytes);
    (taken[last] ??= []).push({ begin, end: begin + bytes });
    offsets.set(prim, begin);
    total = Math.max(total, begin + bytes);
  }
  return [offsets, total];
}

function classesOf({ nodes }: Definition): Map<Node, number> {
  const classes = new Map<Node, number>();
  for (const {
    op,
    args: [logits, labels],
  } of nodes)
    if (op === 'crossEntropy' && holdsClasses(logits.shape, labels.shape))
      classes.set(labels, Math.min(logits.shape.at(-1)!, classes.get(labels) ?? Infinity));
  return classes;
}

export interface Layout extends Pick<Plan, 'regions' | 'inputs' | 'outputs' | 'states' | 'params'> {
  placeOf(prim: Prim): Place;
}

export function layOut(
  definition: Definition,
  lowered: Lowered,
  tasks: Task[],
  spare: boolean,
): Layout {
  const regions = Object.fromEntries(REGIONS.map((name) => [name, 0])) as Plan['regions'];
  const placed: [Place, Region][] = [];
  function take(region: Region, bytes: number, at = regions[region]): Place {
    regions[region] = Math.max(regions[region], at + aligned(bytes));
    placed.push([{ at, bytes }, region]);
    return placed.at(-1)![0];
  }
  let payloadBytes = 0;
  const spares = new Map<Stored, Place>();
  function stored(region: Region, bytes: number, fill?: number): Stored {
    const place = take(region, bytes);
    if (fill !== undefined) return { place, fill: Object.is(fill, -0) ? '-0' : String(fill) };
    payloadBytes += aligned(bytes);
    return { place, data: payloadBytes - aligned(bytes) };
  }
  const fillOf = ({ data }: Node): number | undefined =>
    typeof data === 'number' ? data : undefined;

  const entries = new Map<Node, Param>();
  const classes = classesOf(definition);
  const entry = (node: Node, rest: Stored & Partial<Param>): Param =>
    entries.set(node, { name: node.name!, shape: node.shape, ...rest }).get(node)!;
  const inputs = nodesOf(definition, 'input').map((node) =>
    entry(node, { place: take('inputs', bytesOf(node)), classes: classes.get(node) }),
  );
  const states = nodesOf(definition, 'state').map((node) =>
    entry(node, stored('states', bytesOf(node), fillOf(node))),
  );
  const params = nodesOf(definition, 'param').map((node) => {
    const { axis, shape } = node;
    if (axis === undefined) return entry(node, stored('params', bytesOf(node), fillOf(node)));
    return entry(node, {
      ...stored('8-bit params', countOf(shape)),
      scales: { ...stored('params', 4 * shape[axis]), axis },
    });
  });
  for (const param of spare ? params : []) {
    spares.set(param, take(param.scales ? '8-bit params' : 'spare', param.place.bytes));
    if (param.scales) spares.set(param.scales, take('spare', param.scales.place.bytes));
  }
  for (const [region, all] of [
    ['inputs', inputs],
    ['states', states],
  ] as const) {
    for (const { place } of all) place.flip = regions[region];
    regions[region] *= 2;
  }

  const places = new Map<Prim, Place>();
  const outputs = [...definition.outputs].map(([name, node]): Entry => {
    const place = take('outputs', bytesOf(node));
    places.set(lowered.outputs.get(name)!, place);
    return { name, shape: node.shape, place };
  });
  const [offsets, scratchBytes] = packScratch(
    tasks,
    new Set([...lowered.outputs.values(), ...lowered.nexts.values()]),
  );
  for (const [prim, at] of offsets) places.set(prim, take('scratch', bytesOf(prim), at));
  regions.scratch = scratchBytes;
  if (arenaBytes({ regions }) > LIMITS.arenaBytes)
    throw invalidGraph(
      `The graph needs an arena of ${arenaBytes({ regions })} bytes, and the limit is ${LIMITS.arenaBytes}.`,
    );

  for (const [place, region] of placed) place.at += startOf({ regions }, region);
  for (const [one, { at }] of spares) one.spare = at;
  for (const [state, prim] of lowered.nexts) {
    const { at, bytes, flip } = entries.get(state)!.place;
    places.set(prim, { at: at + flip!, bytes, flip: -flip! });
  }
  for (const { root } of tasks)
    if (startsFrom(root)) places.set(startsFrom(root)!, places.get(root)!);
  const placeOf = (prim: Prim): Place => {
    if (prim.kind !== 'given') return places.get(prim)!;
    const { place, scales } = entries.get(prim.node)!;
    return prim.part === 'scales' ? scales!.place : place;
  };
  return { regions, inputs, outputs, states, params, placeOf };
}
