// Arguments for a generated function: mostly such as pass the guards, but also short, overlapping and oddly typed ones.
import { dice } from '../dice';
import { ARRAYS, TYPES } from './nests';

const EDGES = [
  0,
  -0,
  NaN,
  Infinity,
  -1,
  255,
  256,
  0.5,
  2.5,
  -2.5,
  2 ** 31 - 1,
  -(2 ** 31),
  2 ** 32 - 1,
  1e-310,
  1e17,
];

/** The same seed gives equal arguments in new memory. */
export function argumentsFor(seed, declared) {
  const { below, chance, pick } = dice(seed);
  const [n, m] = [below(20), chance(0.1) ? 0 : 1 + below(20)].map((size) =>
    chance(0.02) ? pick([size + 0.5, -3, String(size)]) : size,
  );
  const wild = pick([0, 0, 0.02, 0.3]);
  const scale = pick([1, 1, 0.37]);
  const number = () => (chance(wild) ? pick(EDGES) : (below(24) - 4) * scale);
  const common = pick(['Float64', 'Float32', 'Int32', 'Uint8', pick(TYPES)]);
  const ordinary = pick([0.01, 0.01, 0.01, 0.3, 1]);
  const mixed = chance(0.3);
  const arrays = ARRAYS.map((_, i) => {
    const Type =
      globalThis[`${(chance(0.99) && declared?.[i]) || (mixed ? pick(TYPES) : common)}Array`];
    const length = chance(0.04) ? pick([0, n | 0, (n * m) | 0].map(Math.abs)) : 24_000;
    const pattern = Array.from({ length: 251 }, number);
    const array = new Type(length + 4).subarray(below(4)).subarray(0, length);
    for (let at = 0; at < length; at++) array[at] = pattern[at % 251];
    if (!chance(ordinary)) return array;
    const list = [...array];
    if (chance(0.1)) list[below(30)] = pick([undefined, '3', true]);
    return list;
  });
  if (chance(0.12)) {
    const from = pick(arrays);
    arrays[below(4)] = from.subarray?.(pick([0, 0, 1, 5000])) ?? from;
  }
  const start = () => (chance(0.85) ? below(9) : pick([...EDGES, 2 ** 53 - 9]));
  const p = chance(0.05) ? pick([-1, 0.5, 1000]) : below(6);
  return [
    ...arrays,
    n,
    m,
    p,
    number(),
    start(),
    start(),
    chance(0.5),
    { data: arrays[0], gain: number() },
  ];
}
