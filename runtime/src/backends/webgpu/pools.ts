// A kernel may have more arrays than a device has bindings. Its smallest arrays then share a few: a pool is a buffer
// into which they are copied for each dispatch.
import type { ArrayParam, Artifact, LaunchValues } from '../../artifact';
import type { Limits } from '../../backend';
import type { Call } from '../../launch/call';
import { sizeOf } from '../../memory/elements';

/** The part of one buffer that some parameters use, in whole words. */
export interface Span {
  positions: number[];
  begin: number;
  end: number;
  /** It may move by any multiple of this many bytes. */
  unit: number;
}

const commonDivisor = (a: number, b: number): number => (b ? commonDivisor(b, a % b) : a);

export const elementBytes = ({ params }: Artifact, position: number): number =>
  sizeOf((params[position] as ArrayParam).type);

export function spanOf(
  artifact: Artifact,
  positions: number[],
  values: LaunchValues,
  offsets: number[],
): Span {
  let [begin, end, unit] = [Infinity, 0, 4];
  for (const position of positions) {
    const [size, offset] = [elementBytes(artifact, position), offsets[position] ?? 0];
    unit *= size / commonDivisor(unit, size);
    if (!values[position]) continue;
    begin = Math.min(begin, offset * size);
    end = Math.max(end, (offset + values[position]) * size);
  }
  return { positions, unit, begin: end && begin - (begin % 4), end: Math.ceil(end / 4) * 4 };
}

/** The parameters that are bound, in groups that are in one buffer already. The first of each has the binding. */
export function bindingsOf({ wgslBindings }: Artifact, sharing?: number[]): number[][] {
  const groups = new Map<number, number[]>();
  wgslBindings!.forEach((name, position) => {
    const first = sharing?.[position] ?? position;
    if (name && !groups.has(first)) groups.set(first, [first]);
    if (name && first !== position) groups.get(first)!.push(position);
  });
  return [...groups.values()];
}

const overflowBuffers = ({ wgslMemory }: Artifact): number =>
  Number(!!wgslMemory?.tables) + Number(!!wgslMemory?.threadBytes);

/** Sizes count roughly, since each way to pool is a program of its own. */
function costsOf({ artifact, operands }: Call, spans: Span[]): Map<Span, number> {
  // The app's own buffer may not allow copies.
  const borrowed = operands.filter(({ view }) => view?.storage.shared === 'borrowed');
  return new Map(
    spans.map((span) => {
      const { positions, begin, end } = span;
      const copies = (artifact.params[positions[0]] as ArrayParam).writes ? 2 : 1;
      const isBorrowed = borrowed.some(({ position }) => positions.includes(position));
      return [
        span,
        Math.ceil(Math.log2(copies * Math.max(end - begin, 2 ** 16))) + (isBorrowed ? 64 : 0),
      ];
    }),
  );
}

/**
 * For each parameter that has a binding, the one whose binding it takes, or -1 if it is in no pool. Undefined if no pool is
 * needed, and false if none is enough.
 */
export function poolsFor(
  call: Call,
  sharing: number[] | undefined,
  { arrays, arrayBytes }: Limits,
): number[] | undefined | false {
  const { artifact, values, operands } = call;
  const { kinds } = artifact.wgslMemory!;
  if (!kinds) return undefined;
  const bindings = bindingsOf(artifact, sharing);
  let excess = bindings.length + overflowBuffers(artifact) - arrays;
  if (excess <= 0) return undefined;

  const offsets: number[] = [];
  for (const { position, view } of operands) offsets[position] = view?.offset ?? 0;
  const spans = bindings.map((positions) => spanOf(artifact, positions, values, offsets));
  const costs = costsOf(call, spans);
  const pools: { first: number; bytes: number }[] = [];
  const taken = artifact.params.map(() => -1);
  for (const { positions, begin, end, unit } of spans.sort(
    (a, b) => costs.get(a)! - costs.get(b)!,
  )) {
    const [position, bytes] = [positions[0], end - begin + unit];
    const pool = pools.find(
      (one) => kinds[one.first] === kinds[position] && one.bytes + bytes <= arrayBytes,
    );
    if (!pool) pools.push({ first: position, bytes });
    else {
      pool.bytes += bytes;
      taken[position] = taken[pool.first] = pool.first;
      if (--excess === 0) return taken;
    }
  }
  return false;
}
