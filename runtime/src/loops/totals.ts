// A reduction's threads each leave a partial result, and the host folds those.
import type { Size3 } from '../artifact';
import { IDENTITIES, MOST_ROUNDS, type Fold } from './format';

const FOLDS: Record<Fold, (total: number, next: number) => number> = {
  add: (a, b) => a + b,
  wrap: (a, b) => (a + b) | 0,
  multiply: (a, b) => a * b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  least: (a, b) => (b < a ? b : a),
  greatest: (a, b) => (b > a ? b : a),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

export function fold(kind: Fold, partials: ArrayLike<number>): number {
  const combine = FOLDS[kind];
  let total = IDENTITIES[kind];
  for (let i = 0; i < partials.length; i++) total = combine(total, partials[i]);
  return total;
}

/** Enough lanes to read whole cache lines, and enough threads to fill the device. */
export function tilesFor([x, y]: Size3, onCpu: boolean): [threads: Size3, rounds: number] {
  const [most, wanted] = onCpu ? [8, 2048] : [32, 65_536];
  const lanes = Math.min(x, most);
  const rounds = Math.min(Math.ceil((x * y) / wanted), Math.ceil(x / lanes), MOST_ROUNDS);
  return [[lanes, Math.ceil(x / (lanes * rounds)), y], rounds];
}
