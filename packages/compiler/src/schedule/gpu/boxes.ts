// Gives each thread a small box of neighbouring positions, with neighbouring threads along consecutive elements.
//
//   b[y * w + x] = add(a[max(y - 1, 0) * w + x],      if the box is in the interior {
//                      a[y * w + x])             =>     for each of its rows, unrolled {
//                                                         b[y * w + x] = add(a[(y - 1) * w + x], a[y * w + x])
//                                                     } } else { for each of its positions, as written }
//
// Once the rows are unrolled, a driver loads only once what several of them want.
import { SCHEDULE_THREADS } from '@superstep/runtime';
import { builtin, countedLoop, declare, int, op, read, variable, when } from '../../ir/build';
import { sizeOfCode } from '../../ir/functions';
import type { Expr, Stmt, Variable } from '../../ir/nodes';
import { isLoop, rewriteStatements, someStatement } from '../../ir/walk';
import { tidyControl } from '../../optimise/tidy';
import { accessesIn, fastestFirst, isWrite, type Access } from '../threads/accesses';
import { knownRounds } from '../threads/rounds';
import { declaring, positionsAt, sizeOfAll } from '../threads/space';
import {
  all,
  asBlock,
  inBlocks,
  splitBy,
  sum,
  THREAD,
  times,
  unrolled,
  type Form,
  type Subject,
} from './form';
import type { Range } from './interior';
import { stencilOf } from './stencil';
import type { Step } from './steps';
import { isBytes, WORD, Words } from './words';

const MAX_NODES = 800;
/** The loads that a thread's unrolled code may come to. */
const MOST_LOADS = 1024;
const MOST_ROWS = 4;
const ACROSS = 64;
const WARP = 32;
/** The positions for each of a device's threads from which a fast path pays. With fewer, the launch waits for its edges. */
const LEAST_POSITIONS = 6;

const countOfLoads = (accesses: Access[]): number =>
  accesses.reduce(
    (count, { loops }) => count + loops.reduce((rounds, loop) => rounds * knownRounds(loop), 1),
    0,
  );

function inBoxes(subject: Subject, mayUseWords: boolean): Form[] {
  const { kernel, algebra, body } = subject;
  const accesses = accessesIn(body);
  const [across, down, ...rest] = fastestFirst(subject, accesses);
  const isReordered = across !== subject.dimensions[0];
  const isPlain =
    sizeOfCode(body) <= MAX_NODES &&
    !someStatement(body, ({ kind }) => kind === 'loop' || kind === 'atomic' || kind === 'invoke');
  const indexes = subject.dimensions.map(({ index }) => index);
  const stencil = isPlain ? stencilOf(subject, across.index) : undefined;
  const [isStencil, interior, inner] = [!!stencil, stencil?.interior, stencil?.body ?? body];
  const loads = countOfLoads(accessesIn(inner).filter((access) => !isWrite(access)));
  const isUnrolled = isStencil && loads <= MOST_LOADS / 4;
  const hinted = rewriteStatements(tidyControl(inner, [kernel.exit]), (stmt) =>
    isUnrolled && isLoop(stmt) && !stmt.unroll ? { ...stmt, unroll: 'all', cold: true } : stmt,
  );

  // Where a thread has one byte, it takes the positions of a word.
  const hasByte = accesses.some(
    (one) =>
      isWrite(one) &&
      isBytes(one.node.array) &&
      algebra.stride(one.node.index, across.index)?.constant === 1,
  );
  const word = variable('word', 'i32');
  const inWords = (run: number): Words =>
    new Words(
      run === 1
        ? asBlock(kernel, hinted)
        : unrolled('byte', run, (byte) =>
            asBlock(kernel, [declare(across.index, sum(times(read(word), run), byte)), ...hinted]),
          ),
      kernel.params,
      indexes.map((index) => (run > 1 && index === across.index ? word : index)),
    );
  const wide = isPlain && mayUseWords && hasByte && inWords(WORD);
  const run = wide && wide.arrays.size > 0 ? WORD : 1;
  const words = run > 1 ? (wide as Words) : isPlain && mayUseWords ? inWords(1) : undefined;
  const movesWords = !!words?.arrays.size;
  const hasFastPath = movesWords || !!interior?.savings || (isUnrolled && !!down);
  if (!hasFastPath && !isReordered) return [];

  // Loops of unknown lengths are unrolled too, once a driver is told those.
  const rolledRows = down && loads === Infinity && !movesWords ? MOST_ROWS : 1;
  const stencilRows = isUnrolled ? MOST_LOADS / (loads * run) : rolledRows;
  const mostRows = isStencil ? stencilRows : movesWords && loads <= 2 * WORD ? MOST_ROWS : 1;
  const rows = 2 ** Math.floor(Math.log2(Math.min(Math.max(mostRows, 1), MOST_ROWS)));
  const width = down ? ACROSS : SCHEDULE_THREADS;
  const [threadY, threadX] = splitBy(THREAD, width);
  const [left, top] = [variable('left', 'i32'), variable('top', 'i32')];
  const box: [number, number] = down
    ? [width * run, (SCHEDULE_THREADS / width) * rows]
    : [width * run * rows, 1];
  // With one dimension, a thread's rows are a block apart.
  const wordAt = (row: Expr): Expr => (down ? read(left) : sum(read(left), times(row, width)));
  const rowAt = (row: Expr): Stmt[] => (down ? [declare(down.index, sum(read(top), row))] : []);
  // A warp goes one way as a whole, or it would take the time of both.
  const first = op('bitAnd', [read(left), int(-WARP)]);
  const span = (WARP + (down ? 0 : (rows - 1) * width)) * run;
  const ranges = new Map<Variable, Range>([
    [across.index, [times(first, run), sum(times(first, run), int(span - 1))]],
  ]);
  if (down) ranges.set(down.index, [read(top), sum(read(top), int(rows - 1))]);
  const edges = down ? [across, down] : [across];

  const position = variable('position', 'i32');
  const [row, byte] = splitBy(read(position), run);
  const asWritten = countedLoop(
    position,
    [int(0), int(rows * run), int(1)],
    asBlock(kernel, [
      declare(across.index, sum(times(wordAt(row), run), byte)),
      ...rowAt(row),
      when(all(...edges.map(({ index, extent }) => op('lt', [read(index), extent]))), body),
    ]),
  ).map((loop) => ({ ...loop, unroll: 1 }));
  const fast = unrolled('row', rows, (at) =>
    asBlock(kernel, [
      declare(run > 1 ? word : across.index, wordAt(at)),
      ...rowAt(at),
      ...(words?.body ?? asBlock(kernel, hinted)),
    ]),
  );
  const isInside = all(
    ...edges.map(({ index, extent }) => op('lt', [ranges.get(index)![1], extent])),
    ...(interior ? [interior.holdsIn(ranges)] : []),
  );
  const code = [
    declare(left, sum(times(builtin('blockIdx', 0), box[0] / run), threadX)),
    declare(top, sum(times(builtin('blockIdx', 1), box[1]), times(threadY, rows))),
    ...declaring(positionsAt(rest, builtin('blockIdx', 2))),
    ...(hasFastPath ? [when(isInside, fast, asWritten)] : asWritten),
  ];

  const middle = subject.dimensions.map(({ index, extent }): [Variable, Range] => {
    const half = op('shr', [extent, int(1)]);
    return [index, [half, half]];
  });
  const extents = new Map(subject.dimensions.map(({ index, extent }) => [index, extent]));
  const least = isReordered
    ? (rows * run > 1 ? 1 / 2 : 1 / 16) / SCHEDULE_THREADS
    : LEAST_POSITIONS / (box[0] * box[1]);
  const steps: Step[] = [];
  if (isReordered) steps.push({ reorder: `globalIdx.${across.index.name[0]}` });
  if (rows * run > 1) steps.push({ coarsen: down && run > 1 ? [rows, run] : [rows * run] });
  if (interior?.savings) steps.push({ interior: interior.savings });
  if (movesWords) steps.push({ words: [...words!.arrays].map(({ name }) => name) });
  // Rows that are no whole words may still have an interior.
  const hasOddRows = isStencil && movesWords && words!.needs.length > 0;
  return [
    {
      steps,
      kernel: inBlocks(subject, code),
      layout: { kind: 'boxes', box, least, narrowest: isReordered ? undefined : 4 * WARP * run },
      sizes: [[across], down ? [down] : [], rest].map(sizeOfAll),
      needs: [
        ...(interior ? [...interior.needs(extents), interior.holdsIn(new Map(middle))] : []),
        ...(stencil?.needs ?? []),
        ...(words?.needs ?? []),
      ],
      aligned: movesWords ? [...words!.arrays] : undefined,
    },
    ...(hasOddRows ? inBoxes(subject, false) : []),
  ];
}

export const boxes = (subject: Subject): Form[] => inBoxes(subject, true);
