// Where a thread's loads are consecutive along one dimension and its stores along another, a tile turns in shared memory.
//
//   b[x * h + y] = a[y * w + x]     =>     threads along x:  tile[y, x] = a[y * w + x]
//                                          barrier
//                                          threads along y:  b[x * h + y] = tile[y, x]
import { SCHEDULE_THREADS } from '@superstep/runtime';
import { builtin, declare, int, load, op, plain, read, store, when } from '../../ir/build';
import { duplicate, sizeOfCode } from '../../ir/functions';
import { bytesOf } from '../../ir/layout';
import type { Expr, Stmt } from '../../ir/nodes';
import { replacing } from '../../ir/walk';
import { accessesIn, fastestFirst, isWrite, paceOf } from '../threads/accesses';
import { declaring, positionsAt, sizeOfAll, type Dimension } from '../threads/space';
import {
  all,
  allocate,
  arrayOf,
  asBlock,
  BARRIER,
  inBlocks,
  splitBy,
  sum,
  THREAD,
  times,
  unrolled,
  type Outcome,
  type Subject,
} from './form';
import { isSameLoad, sureLoadsIn } from './preload';

const MOST_STAGED = 4;
const MAX_UNROLLED_NODES = 100;

export function transpose(subject: Subject): Outcome {
  const { kernel, algebra, body } = subject;
  const stores = accessesIn(body).filter(isWrite);
  const [across, ...others] = fastestFirst(subject, stores);
  if (!stores.some(({ node }) => paceOf(algebra, node, across.index) === 'near')) return [];
  const strided = sureLoadsIn(body, algebra).filter(
    (node) => paceOf(algebra, node, across.index) === 'far',
  );
  const isAlong =
    ({ index }: Dimension) =>
    (node: (typeof strided)[0]): boolean =>
      paceOf(algebra, node, index) === 'near';
  const down = others.find((one) => strided.some(isAlong(one)));
  if (!down) return [];
  const staged = strided.filter(isAlong(down)).slice(0, MOST_STAGED);
  const rest = others.filter((one) => one !== down);

  const bytes = staged.reduce((total, { type }) => total + bytesOf(type), 0);
  const side = bytes === 4 ? 64 : 32;
  // One more than the side puts a column's elements in different banks.
  const tiles = staged.map(({ array, type }) =>
    arrayOf(`${array.name}_tile`, 'shared', type, side * (side + 1)),
  );
  const [first, lane] = splitBy(THREAD, side);
  const rounds = side ** 2 / SCHEDULE_THREADS;
  const lineOf = (round: Expr): Expr => sum(first, times(round, SCHEDULE_THREADS / side));
  const corners = [across, down].map((_, axis) => times(builtin('blockIdx', axis as 0 | 1), side));
  const placeOf = (x: Expr, y: Expr): Expr => sum(times(x, side + 1), y);

  const fill = (round: Expr): Stmt[] =>
    duplicate([
      ...[across, down].map(({ index, extent }, axis) =>
        declare(
          index,
          op('min', [
            sum(corners[axis], axis ? lane : lineOf(round)),
            plain('sub', extent, int(1)),
          ]),
        ),
      ),
      ...staged.map((node, i) =>
        store(tiles[i], placeOf(lineOf(round), lane), algebra.expand(node)!),
      ),
    ]);
  const use = (round: Expr): Stmt[] =>
    asBlock(kernel, [
      declare(across.index, sum(corners[0], lane)),
      declare(down.index, sum(corners[1], lineOf(round))),
      when(
        all(...[across, down].map(({ index, extent }) => op('lt', [read(index), extent]))),
        replacing(body, (expr) => {
          const tile = tiles[staged.findIndex((node) => isSameLoad(algebra, expr, node))];
          return tile && load(tile, placeOf(lane, lineOf(round)));
        }),
      ),
    ]);
  const isShort = sizeOfCode(body) <= MAX_UNROLLED_NODES;
  const code = [
    ...tiles.map(allocate),
    ...declaring(positionsAt(rest, builtin('blockIdx', 2))),
    ...unrolled('round', rounds, fill),
    BARRIER,
    ...unrolled('round', rounds, use).map((loop) => (isShort ? loop : { ...loop, unroll: 1 })),
  ];
  return [
    {
      steps: [{ tile: [side, side], of: staged.map(({ array }) => array.name) }],
      kernel: inBlocks(subject, code),
      layout: { kind: 'boxes', box: [side, side], least: 1 / 8 / SCHEDULE_THREADS, used: 1 / 5 },
      sizes: [[across], [down], rest].map(sizeOfAll),
      needs: [],
    },
  ];
}
