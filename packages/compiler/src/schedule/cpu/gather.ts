// Gathers the atomic updates of a box of threads in a worker's own memory, so that each element is contended once.
//
//   for lane (x = x0; x < x1; x += 1) {         for lane (lane = 0; lane < width; lane += 1) {
//     atomic.add(out[0], a[x])                    var total = -0
//   }                                       =>    for each x of the box that is this lane's { total = add(total, a[x]) }
//                                                 if total is not -0 { atomic.add(out[0], total) }
//                                               }
//
// Updates of many elements go to a private table, if the box has enough of them to pay for clearing and scanning it.
// Guards are spelled out by now, and stay where they are.
import { usageOf } from '../../analysis/usage';
import {
  assign,
  bool,
  countedLoop,
  declare,
  int,
  lengthOf,
  load,
  not,
  op,
  plain,
  read,
  select,
  store,
  variable,
  when,
} from '../../ir/build';
import { duplicate, functionsIn, sizeOfCode } from '../../ir/functions';
import { isFloat, type Atomic, type Expr, type For, type Kernel, type Stmt } from '../../ir/nodes';
import { isLoop, rewriteStatements, someStatement } from '../../ir/walk';
import type { Sequential } from '../sequential';
import { perThread } from '../spill';
import { accessesIn } from '../threads/accesses';
import { spaceOf } from '../threads/space';
import {
  identityOf,
  isAmong,
  termOf,
  updatesByCell,
  withTerm,
  type Updates,
} from '../threads/updates';
import { WIDTH } from '../vectorise/index';
import { aliasesOf, type MayShareView } from './aliases';

/** A box has too few threads to repeat the elements of a longer array. */
export const MAX_BINS = 2 ** 15;
/** A table is used if the box has so many updates for each of its elements. */
const UPDATES_PER_BIN = 2;
/** A guess at how often a thread makes an update that stands in a loop. */
const ROUNDS = 32;

/** A thread of at most this size is copied where that spares it a mask or a test. */
const MAX_COPIED = 60;

const isInLoop = (body: Stmt[], { array }: Updates): boolean =>
  someStatement(
    body,
    (loop) =>
      isLoop(loop) &&
      someStatement(loop.body, (stmt) => stmt.kind === 'atomic' && stmt.array === array),
  );

/** The updates that may reach their array late, whichever arguments are the same memory. */
export function gatherable(kernel: Kernel, mayShareView: MayShareView): Updates[] {
  const isWanted = !kernel.options.unscheduled && usageOf(kernel).atomic.size > 0;
  const space = isWanted && spaceOf(kernel, false);
  const order = accessesIn(space ? kernel.body : []).map(({ node }) => node);
  const firstOf = (updates: Updates): number =>
    order.findIndex((node) => node.kind === 'atomic' && isAmong(node, updates));
  const all = (space ? updatesByCell(kernel, space) : []).sort((a, b) => firstOf(a) - firstOf(b));
  // Cells are flushed in the order of the code, which is each thread's order unless it repeats them.
  const keepOrder = (a: Updates, b: Updates): boolean =>
    a.combiner === b.combiner ||
    [a, b].every((one) => one.cell && one.atomics.length === 1 && !isInLoop(kernel.body, one));
  return all.filter((updates) =>
    aliasesOf(updates.array, kernel, mayShareView).every((alias) => {
      const others = all.filter(({ array }) => array === alias);
      return others.length > 0 && others.every((other) => keepOrder(updates, other));
    }),
  );
}

/** What takes the place of one array's updates. */
interface Gatherer {
  /** Before and after the box. */
  start: Stmt[];
  flush: Stmt[];
  /** Before and after each thread. */
  enter: Stmt[];
  leave: Stmt[];
  /** Whether this box gathers. Absent if all do. */
  isUsed?: Expr;
  update(stmt: Atomic): Stmt | Stmt[];
}

/** An element that no thread has updated may be out of range, and is left alone. */
function flushed({ array, combiner, atomics }: Updates, index: Expr, value: Expr): Stmt {
  const bits = (one: Expr): Expr =>
    isFloat(one.type) ? op('floatBits', [one], one.type === 'f32' ? 'u32' : 'u64') : one;
  const isChanged = op('ne', [bits(value), bits(identityOf(combiner, array.element))]);
  return when(isChanged, [withTerm(atomics[0], index, value)]);
}

/** Few values are a new extreme, and a test costs less than `min` or `max` of floats with its rules for NaN and -0. */
function asExtreme(updates: Updates, cell: Expr): Gatherer {
  const { array, combiner } = updates;
  const total = variable('total', array.element);
  return {
    start: [declare(total, identityOf(combiner, array.element))],
    flush: [flushed(updates, cell, read(total))],
    enter: [],
    leave: [],
    update({ args: [given], at }) {
      const value = variable('value', given.type);
      const loses = op(combiner === 'min' ? 'gt' : 'lt', [read(value), read(total)]);
      const taken = assign(total, op(combiner, [read(total), read(value)]), at);
      return [declare(value, given), when(not(loses), [taken])];
    },
  };
}

/** A thread has a part of its own, so that only one plain operation links it to the next. */
function inVariable(updates: Updates, cell: Expr): Gatherer {
  const { array, combiner } = updates;
  if (isFloat(array.element) && combiner !== 'add') return asExtreme(updates, cell);
  const [total, part] = ['total', 'part'].map((name) => variable(name, array.element));
  const identity = identityOf(combiner, array.element);
  return {
    start: [declare(total, identity)],
    flush: [flushed(updates, cell, read(total))],
    enter: [declare(part, identity)],
    leave: [assign(total, op(combiner, [read(total), read(part)]))],
    update: (stmt) => assign(part, op(combiner, [read(part), termOf(stmt)]), stmt.at),
  };
}

function inTable(updates: Updates, mostBins: Expr, schedule: For['schedule']): Gatherer {
  const { array, combiner } = updates;
  const length = lengthOf(array);
  // A closure keeps its private arrays from one launch to the next, so their lengths must not change.
  const room = schedule === 'lane' ? op('min', [length, int(MAX_BINS)]) : int(MAX_BINS);
  const table = perThread(`${array.name}_table`, array.element, room);
  const bins = variable('bins', 'i32');
  const eachBin = (action: (bin: Expr) => Stmt): Stmt[] => {
    const bin = variable('bin', 'i32');
    return countedLoop(bin, [int(0), read(bins), int(1)], [action(read(bin))], schedule);
  };
  return {
    start: [
      { kind: 'allocate', array: table, zeroed: false },
      declare(
        bins,
        select(op('le', [length, op('min', [mostBins, int(MAX_BINS)])]), length, int(0)),
      ),
      ...eachBin((bin) => store(table, bin, identityOf(combiner, array.element))),
    ],
    flush: eachBin((bin) => flushed(updates, bin, load(table, bin))),
    enter: [],
    leave: [],
    isUsed: op('gt', [read(bins), int(0)]),
    update: (stmt) => ({ ...withTerm(stmt, stmt.index, termOf(stmt)), array: table }),
  };
}

/** The rounds of a loop over threads that fall to one lane. They count down, so that nothing overflows. */
function shareOfLane(row: For, lane: Expr, enter: Stmt[], leave: Stmt[]): Stmt[] {
  const threadAt = (left: Expr): Stmt[] => [
    declare(row.counter, op('add', [op('sub', [row.to, left]), lane])),
    ...row.body,
  ];
  const ifInside = (left: Expr): Stmt[] => [
    ...enter,
    when(op('lt', [lane, left]), threadAt(left)),
    ...leave,
  ];
  const [left, count] = [variable('left', 'i32'), plain('sub', row.to, row.from)];
  const downTo = (to: Expr, body: Stmt[]): For => ({
    ...row,
    counter: left,
    from: count,
    test: 'gt',
    to,
    step: op('neg', [read(WIDTH)]),
    schedule: 'grid',
    body,
  });
  if (sizeOfCode(row.body) > MAX_COPIED) return [downTo(int(0), ifInside(read(left)))];
  const rest = op('bitAnd', [count, op('sub', [read(WIDTH), int(1)])]);
  return [
    downTo(rest, [...enter, ...threadAt(read(left)), ...leave]),
    ...duplicate(ifInside(rest)),
  ];
}

/** `routine` is `kernel` as loops over a box. */
export function gatherUpdates(
  routine: Sequential,
  kernel: Kernel,
  mayShareView: MayShareView,
): Sequential {
  const all = gatherable(kernel, mayShareView);
  if (all.length === 0) return routine;
  const box = routine.body.at(-1) as For;
  const row = usageOf(kernel).axes.has(1) ? (box.body[0] as For) : box;
  const [x0, x1, y0, y1] = routine.box.map((edge) => read(edge));
  const threads = op('mul', [op('sub', [x1, x0]), op('sub', [y1, y0])]);
  const mostBins = (updates: Updates): Expr =>
    plain(
      'divTrunc',
      op('mul', [threads, int(isInLoop(kernel.body, updates) ? ROUNDS : 1)]),
      int(UPDATES_PER_BIN),
    );
  const gatherers = new Map(
    all.map((updates) => [
      updates,
      updates.cell
        ? inVariable(updates, updates.cell)
        : inTable(updates, mostBins(updates), row.schedule),
    ]),
  );
  const [cells, tables] = [true, false].map((isCell) =>
    all.filter(({ cell }) => !!cell === isCell).map((updates) => gatherers.get(updates)!),
  );
  const around = (own: Gatherer[], body: Stmt[]): Stmt[] => [
    ...own.flatMap(({ start }) => start),
    ...body,
    ...own.flatMap(({ flush }) => flush),
  ];

  const [enter, leave] = [cells.flatMap((one) => one.enter), cells.flatMap((one) => one.leave)];
  const hasLaneTotals = row.schedule === 'lane' && cells.length > 0;
  const inBox = (own: Stmt[]): Stmt[] => around(cells, row === box ? own : [{ ...box, body: own }]);
  /** `usesTables` is given if all the tables are known to be used, or none. */
  const loops = (usesTables?: Expr): Stmt[] => {
    const body = rewriteStatements(row.body, (stmt) => {
      const updates = stmt.kind === 'atomic' && all.find((one) => isAmong(stmt, one));
      if (!updates) return stmt;
      const { isUsed, update } = gatherers.get(updates)!;
      return isUsed ? when(usesTables ?? isUsed, [update(stmt)].flat(), [stmt]) : update(stmt);
    });
    if (!hasLaneTotals) return inBox([{ ...row, body: [...enter, ...body, ...leave] }]);
    const lane = variable('lane', 'i32');
    const share = shareOfLane({ ...row, body }, read(lane), enter, leave);
    return countedLoop(lane, [int(0), read(WIDTH), int(1)], inBox(share), 'lane');
  };
  const isCopied = tables.length === 1 && sizeOfCode(row.body) <= MAX_COPIED;
  const gathering = isCopied
    ? [when(tables[0].isUsed!, loops(bool(true)), duplicate(loops(bool(false))))]
    : loops();
  return {
    ...routine,
    params: hasLaneTotals ? [...routine.params, WIDTH] : routine.params,
    body: [...functionsIn(routine.body), ...around(tables, gathering)],
  };
}
