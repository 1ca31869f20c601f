// Makes a kernel in which each thread goes down a band of rows of the given one, a few rows at a time.
//
//   let x = globalIdx.x                  let x = globalIdx.x
//   let row = globalIdx.y        =>      the panels, which all the rows of the band read
//   THREAD                               for (row = top; row < bottom; row += 4) {
//                                          THREAD for row to row + 3, in step
//                                          or else, if one is missing or returns early, THREAD for each in turn
//                                        }
//
// It has a grid of its own: the lanes' dimension along x, and the bands and all other dimensions along y.
import { Algebra } from '../../analysis/algebra';
import {
  block,
  countedLoop,
  declare,
  int,
  jump,
  op,
  plain,
  read,
  variable,
  when,
} from '../../ir/build';
import { duplicate } from '../../ir/functions';
import type { Expr, Kernel, Variable } from '../../ir/nodes';
import { countOfAll, type Dimension } from '../threads/space';
import { named, onGrid, type Attempt, type Prepare } from './grids';
import type { MayShareView } from './aliases';
import { separateIndexes } from './indexes';
import { jam } from './jam';
import { chooseTiling, ROWS } from './tiling';
import { Varying } from './varying';

/** A band of so many rows pays for its panels, and what it reads of them stays in the cache. */
const MAX_BAND = 128;
/** Bands are lower where that gives the cores about this many threads to share out, in vectors of 8. */
const LEAST_THREADS = 64 * 8;

const roundedUp = (count: Expr, by: Expr): Expr =>
  op('add', [plain('divTrunc', op('sub', [count, int(1)]), by), int(1)]);

export function inTiles(kernel: Kernel, prepare: Prepare, mayShareView: MayShareView): Attempt {
  const tiling = chooseTiling(kernel, mayShareView);
  if (typeof tiling !== 'object') return tiling && `It has no tiles: ${tiling}.`;
  const { lanes, rows, count, others, thread, early, written, panels, shared, needs } = tiling;
  const all = [lanes, rows, ...others];
  const wanted = plain('divTrunc', countOfAll(all), int(LEAST_THREADS * ROWS));
  const height = op('mul', [
    op('min', [op('max', [wanted, int(1)]), int(MAX_BAND / ROWS)]),
    int(ROWS),
  ]);
  const bands: Dimension = {
    index: variable('band', 'i32'),
    extent: roundedUp(rows.extent, height),
  };
  const [top, bottom, first, end] = ['top', 'bottom', 'first', 'end'].map((name) =>
    variable(name, 'i32'),
  );

  const reading = prepare(panels.body);
  const byRow = new Varying(reading, rows.index, written, early, panels.arrays);
  const own: Variable[] = Array.from({ length: count }, () => ({ ...rows.index }));
  const group = { name: 'group' };
  const inStep = block(early, [
    when(op('lt', [plain('sub', read(bottom), read(first)), int(count)]), [jump(early)]),
    ...own.map((row, i) => declare(row, plain('add', read(first), int(i)))),
    ...jam(separateIndexes(reading, new Algebra(reading, kernel.params)), byRow, rows.index, own),
    jump(group),
  ]);
  const inTurn = [
    declare(end, op('min', [plain('add', read(first), int(count)), read(bottom)])),
    ...countedLoop(
      rows.index,
      [read(first), read(end), int(1)],
      duplicate([block(early, prepare(thread))]),
    ),
  ];
  const body = [
    declare(top, plain('mul', read(bands.index), height)),
    declare(bottom, op('min', [plain('add', read(top), height), rows.extent])),
    ...panels.setup,
    ...countedLoop(
      first,
      [read(top), read(bottom), int(count)],
      [block(group, [inStep, ...inTurn])],
    ),
  ];
  const where = panels.loads.size > 0 ? ', from a copy that stays in the cache' : '';
  const description = `it runs in tiles: ${count > 1 ? `${count} rows run in step, and share` : 'the rows share'} their loads of ${named(shared)}${where}`;
  const tiled = onGrid(
    { ...kernel, exit: { name: 'band' } },
    body,
    [lanes, bands, ...others],
    needs,
    description,
  );
  return { ...tiled, dimensions: all };
}
