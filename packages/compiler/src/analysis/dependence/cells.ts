// Who tests that a row has a column, for each `cellOf` in a nest. The host can where every iteration comes to it and
// the last column is the same for all rows. The index is then a flat one, and the kernel gets the same schedules.
import { keyOf } from '../../ir/host';
import { tableOf } from '../../ir/host-rows';
import type { ArrayVariable, For, Op } from '../../ir/nodes';
import type { Poly, Unknown } from '../ranges/polynomial';
import type { Hull, Nest, Place } from './nest';

export interface CellUse extends Place {
  cell: Op;
  /** Each is absent unless it is linear in the counters. */
  row?: Poly;
  column?: Poly;
}

/** What the host tests: each of these rows has all of these columns. */
export interface Cover {
  cell: Op;
  rows: Hull;
  columns: Hull;
}

/** Its counters, and those in their bounds. */
function countersBehind(nest: Nest, poly: Poly): Set<Unknown> {
  const found = new Set(nest.countersOf(poly));
  for (const { unknown, low, high } of [...nest.ranges.values()].reverse())
    if (found.has(unknown))
      for (const counter of [low, high].flatMap((end) => nest.countersOf(end))) found.add(counter);
  return found;
}

function suitsHost(nest: Nest, { sure, row, column, loops }: CellUse): boolean {
  if (!sure || !row || !column) return false;
  const ofRow = countersBehind(nest, row);
  const others = loops.filter(({ counter }) => !ofRow.has(nest.ranges.get(counter)!.unknown));
  return nest.countersOf(nest.hullOf(column, others).high).length === 0;
}

const isInside = (inner: For[], outer: For[]): boolean =>
  outer.every((loop, depth) => loop === inner[depth]);

export class CellTests {
  readonly covers: Cover[];
  /** The lengths of the rows, for the uses that the device tests. */
  readonly tables: ArrayVariable[];
  private readonly keys: Set<string>;

  constructor(
    nest: Nest,
    readonly uses: CellUse[],
  ) {
    const covered = uses.filter((use) => suitsHost(nest, use));
    this.covers = covered.map(({ cell, row, column, loops }) => ({
      cell,
      rows: nest.hullOf(row!, loops),
      columns: nest.hullOf(column!, loops),
    }));
    const onDevice = uses.filter(
      ({ cell, loops }) =>
        !covered.some((one) => keyOf(one.cell) === keyOf(cell) && isInside(loops, one.loops)),
    );
    this.keys = new Set(onDevice.map(({ cell }) => keyOf(cell)));
    this.tables = [...new Set(onDevice.map(({ cell }) => tableOf(cell)))];
  }

  isOnDevice(cell: Op): boolean {
    return this.keys.has(keyOf(cell));
  }
}
