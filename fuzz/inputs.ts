// Arguments are small and close together, so that indexes often land on an array's last element or
// just past it.
import { EDGES_I32, EDGES_U32 } from '../fixtures/harness/case';
import { objectInputs } from './objects';

const UNUSUAL = [
  ...[-0, 0.1, 2.5, -1 / 3, 16777217, 2 ** 31, 2 ** 32 + 1, 1700000000123, 2 ** 53, 2 ** 53 + 2],
  ...[-(2 ** 63), 1e21, 1e-9, 1e-300, 5e-324, 1e300, Infinity, -Infinity, NaN],
];

export function inputs(roll, { profile, planar, blocks, types, draw }) {
  if (draw) return draw(roll);
  if (profile.objects) return objectInputs(roll);
  const { below, chance, pick } = roll;
  const x = 1 + below(profile.lanes ? 19 : pick([2, 5, 9]));
  const threads = planar ? [x, 1 + below(3)] : x;
  const slots = planar ? x * threads[1] : blocks ? Math.ceil(x / 4) * 4 : x;
  const int = () =>
    chance(profile.large) ? pick([...EDGES_I32, -(2 ** 31)]) : below(9) - (chance(0.3) ? 5 : 0);
  const orUnusual = (type, usual) => (type === 'number' && chance(0.2) ? pick(UNUSUAL) : usual);
  const length = () => pick([below(4), below(12), below(12), x - 1, x, x + 1, below(70)]);
  return {
    shape: blocks ? { threads, block: 4 } : { threads },
    args: [
      Int32Array.from({ length: length() }, int),
      Int32Array.from({ length: length() }, int),
      new Int32Array(chance(0.9) ? slots : slots - 1),
      new Int32Array(length()),
      new globalThis[types.reals](slots),
      orUnusual(types.n, int()),
      int(),
      chance(profile.large) ? pick(EDGES_U32) : below(9),
      orUnusual(types.f, (below(41) - 12) / (profile.singles ? 4 : pick([4, 10]))),
    ],
  };
}

export const copy = (args) =>
  args.map((arg) => (Array.isArray(arg) ? structuredClone(arg) : (arg.slice?.() ?? arg)));

const inOrder = (_, value = 'undefined') =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;

const showNumber = (value) => (Object.is(value, -0) ? '-0' : `${value}`);

export function showValue(value) {
  if (ArrayBuffer.isView(value)) return `[${[...value].map(showNumber)}]`;
  return typeof value === 'number' ? showNumber(value) : JSON.stringify(value, inOrder);
}

export const show = ({ shape, args }) => [shape, ...args].map(showValue).join(', ');
