// Gathers atomic updates within a block, which then updates each element once. A thread stands for many.
//
//   atomic.add(total[0], x[i])             var part = -0f
//   atomic.add(bins[key[i]], 1)     =>     for each of the thread's i {
//                                            part = add(part, x[i])
//                                            atomic.add(shared_bins[key[i]], 1)
//                                          }
//                                          add the block's part to total[0], and shared_bins to bins
//
// Where floats are added by compare-and-swap, even one update a block would take too many tries. The blocks then
// leave their sums in scratch memory, and a second layer adds those up.
import { SCHEDULE_THREADS } from '@superstep/runtime';
import {
  assign,
  bool,
  builtin,
  countedLoop,
  declare,
  int,
  lengthOf,
  load,
  not,
  op,
  plain,
  read,
  store,
  variable,
  when,
} from '../../ir/build';
import { duplicate, sizeOfCode } from '../../ir/functions';
import { bytesOf } from '../../ir/layout';
import {
  isBig,
  isFloat,
  type ArrayVariable,
  type Atomic,
  type Expr,
  type Stmt,
} from '../../ir/nodes';
import { isLoop, replacing, rewriteStatements, someStatement } from '../../ir/walk';
import { knownRounds } from '../threads/rounds';
import { asDouble, countOfAll, declaring, natural, positionsAt, sizeOfAll } from '../threads/space';
import {
  hiddenIdentityOf,
  identityOf,
  isAmong,
  termOf,
  updatesByCell,
  withTerm,
  type Updates,
} from '../threads/updates';
import { BlockCombiner, combinedPart } from './combine';
import {
  allocate,
  arrayOf,
  asBlock,
  BARRIER,
  double,
  inBlocks,
  scratchOf,
  sum,
  THREAD,
  times,
  unrolled,
  type Outcome,
  type Subject,
} from './form';
import { fetching, fromRegisters, preloadOf, sureLoadsIn } from './preload';
import type { Step } from './steps';

const SHARED_BYTES = 16 << 10;
const MOST_TABLES = 4;
const MOST_CELLS = 16;
/** A thread with little to do loads for so many at once. */
const BATCH = 8;
const MAX_BATCHED_NODES = 120;
/** As many as a pixel has channels. */
const MOST_BATCHED_ROUNDS = 4;
/** In the second layer, so many threads share the blocks' sums of one bin. */
const RELAY_GROUPS = 8;

const BLOCK = builtin('blockIdx', 0);
const BLOCKS = builtin('gridDim', 0);
const isRelayed = op('gt', [builtin('gridDim', 2), int(1)]);
const isSecond = op('gt', [builtin('blockIdx', 2), int(0)]);
const isFirstBlock = op('eq', [BLOCK, int(0)]);

const over = (name: string, range: [Expr, Expr, Expr], body: (at: Expr) => Stmt[]): Stmt[] => {
  const counter = variable(name, 'i32');
  return countedLoop(counter, range, body(read(counter)));
};

/** Where a block gathers the updates of one array. */
interface Gatherer {
  /** The elements that it holds. */
  width: Expr;
  start: Stmt[];
  update(stmt: Atomic): Stmt[];
  /** Gives each element's gathered value to `emit`. */
  finish(emit: (slot: Expr, value: Expr) => Stmt[]): Stmt[];
  /** In the second layer: folds what `part` gives for each block. A table then updates the array, and a cell goes on to `finish`. */
  collect(part: (block: Expr, slot: Expr) => Expr): Stmt[];
}

/** A value that changes nothing need not contend. A sum of floats always goes, as its zero may have either sign. */
function flush({ array, combiner, atomics: [model] }: Updates, index: Expr, value: Expr): Stmt[] {
  const update: Stmt = { ...withTerm(model, index, value), guarded: false };
  if (combiner === 'add' && isFloat(value.type)) return [update];
  return [when(op('ne', [value, identityOf(combiner, array.element)]), [update])];
}

function inRegister(updates: Updates, combiner: BlockCombiner): Gatherer {
  const { array } = updates;
  const own = variable(`${array.name}_part`, array.element);
  const part = combinedPart({ variable: own, combiner: updates.combiner });
  const inBlock = (then: Stmt[]): Stmt[] => [
    ...combiner.combine([part], int(SCHEDULE_THREADS), int(1)),
    when(op('eq', [THREAD, int(0)]), then),
  ];
  return {
    width: int(1),
    start: [declare(own, hiddenIdentityOf(updates.combiner, own.type))],
    update: (stmt) => part.merge([termOf(stmt)]),
    finish: (emit) => inBlock(emit(int(0), read(own))),
    collect: (partOf) => [
      when(
        isFirstBlock,
        over('block', [THREAD, BLOCKS, int(SCHEDULE_THREADS)], (block) =>
          part.merge([partOf(block, int(0))]),
        ),
      ),
    ],
  };
}

/** Few bins get a copy for each of several lanes, so that a warp's updates seldom meet. */
function inSharedMemory(updates: Updates, room: number): Gatherer {
  const { array, combiner } = updates;
  const table = arrayOf(`${array.name}_block`, 'shared', array.element, room);
  const [width, copies] = [variable('bins', 'i32'), variable('copies_log', 'i32')];
  const identity = hiddenIdentityOf(combiner, array.element);
  const fitting = natural('divTrunc', int(room), op('max', [read(width), int(1)]));
  const count = op('shl', [int(1), read(copies)]);
  const place = (bin: Expr, copy: Expr): Expr =>
    sum(op('shl', [bin, read(copies)]), op('bitAnd', [copy, plain('sub', count, int(1))]));
  const folding = (
    range: [Expr, Expr, Expr],
    term: (at: Expr) => Expr,
    then: (total: Expr) => Stmt[],
  ): Stmt[] => {
    const total = variable('total', array.element);
    const add = (at: Expr): Stmt[] => [assign(total, op(combiner, [read(total), term(at)]))];
    return [declare(total, identity), ...over('part', range, add), ...then(read(total))];
  };
  const threads = int(SCHEDULE_THREADS);
  return {
    width: read(width),
    start: [
      allocate(table),
      declare(width, op('min', [lengthOf(array.owner ?? array), int(room)])),
      declare(copies, op('min', [plain('sub', int(31), op('clz32', [fitting])), int(5)])),
      ...over('slot', [THREAD, op('shl', [read(width), read(copies)]), threads], (slot) => [
        store(table, slot, identity),
      ]),
    ],
    update(stmt) {
      const [bin, term] = [variable('bin', 'i32'), variable('term', array.element)];
      const own = withTerm(stmt, read(bin), read(term));
      return [
        declare(bin, stmt.index),
        declare(term, termOf(stmt)),
        when(
          op('within', [read(bin), read(width)]),
          [
            {
              ...own,
              array: table,
              index: place(read(bin), THREAD),
              guarded: false,
              provable: false,
            },
          ],
          [own],
        ),
      ];
    },
    finish: (emit) =>
      over('bin', [THREAD, read(width), threads], (bin) =>
        folding(
          [int(0), count, int(1)],
          // Each thread starts at another copy, and so in another bank.
          (copy) => load(table, place(bin, sum(copy, THREAD))),
          (total) => emit(bin, total),
        ),
      ),
    collect(partOf) {
      const first = sum(times(BLOCK, threads), THREAD);
      return over(
        'task',
        [first, times(read(width), RELAY_GROUPS), times(BLOCKS, threads)],
        (task) => {
          const bin = variable('bin', 'i32');
          return [
            declare(bin, natural('rem', task, read(width))),
            ...folding(
              [natural('divTrunc', task, read(width)), BLOCKS, int(RELAY_GROUPS)],
              (block) => partOf(block, read(bin)),
              (total) => flush(updates, read(bin), total),
            ),
          ];
        },
      );
    },
  };
}

/** Each thread takes those of the launch that are a whole grid apart. */
function sweep(subject: Subject, body: Stmt[], batch: number): Stmt[] {
  const { kernel, algebra, dimensions } = subject;
  const [count, apart] = [countOfAll(dimensions), times(BLOCKS, SCHEDULE_THREADS)];
  const preloads =
    batch > 1
      ? sureLoadsIn(subject.body, algebra)
          .slice(0, 4)
          .map((node) => preloadOf(node, batch))
      : [];
  const start = sum(times(BLOCK, SCHEDULE_THREADS), THREAD);
  return over('first', [start, count, times(apart, batch)], (first) => {
    const numberOf = (round: Expr): Expr => sum(first, times(round, apart));
    const exists = (round: Expr): Expr => op('lt', [numberOf(round), count]);
    const positions = (round: Expr): ReturnType<typeof positionsAt> =>
      positionsAt(dimensions, numberOf(round));
    return [
      ...preloads.map(({ held }) => allocate(held)),
      ...unrolled('round', batch, (round) =>
        fetching(algebra, preloads, round, exists(round), positions(round)),
      ),
      ...unrolled('round', batch, (round) => [
        when(
          exists(round),
          asBlock(kernel, [
            ...declaring(positions(round)),
            ...replacing(body, (expr) => fromRegisters(algebra, preloads, round, expr)),
          ]),
        ),
      ]),
    ];
  });
}

const lengthAsDouble = ({ array }: Updates): Expr => asDouble(lengthOf(array.owner ?? array));

export function gather(subject: Subject): Outcome {
  const { kernel, body, dimensions } = subject;
  const found = updatesByCell(kernel, subject);
  const cells = found.filter(({ cell }) => cell).slice(0, MOST_CELLS);
  const tables = found.filter(({ cell }) => !cell).slice(0, MOST_TABLES);
  if (found.length === 0) {
    const isUsed = someStatement(body, (stmt) => stmt.kind === 'atomic' && !!stmt.result);
    if (isUsed) return 'atomic updates are not gathered: their results are used';
    const isNarrow = someStatement(
      body,
      (stmt) => stmt.kind === 'atomic' && (!!stmt.array.narrow || isBig(stmt.array.element)),
    );
    return isNarrow ? 'atomic updates of 8-, 16- or 64-bit integers are not gathered' : [];
  }
  const combiner = new BlockCombiner();
  const roomFor = ({ element }: ArrayVariable): number =>
    SHARED_BYTES / 2 ** Math.ceil(Math.log2(tables.length)) / bytesOf(element);

  const gatherers = new Map<Updates, Gatherer>([
    ...cells.map((one): [Updates, Gatherer] => [one, inRegister(one, combiner)]),
    ...tables.map((one): [Updates, Gatherer] => [one, inSharedMemory(one, roomFor(one.array))]),
  ]);
  const gathered = rewriteStatements(body, (stmt) => {
    const own =
      stmt.kind === 'atomic' && [...gatherers].find(([updates]) => isAmong(stmt, updates));
    return own ? own[1].update(stmt as Atomic) : stmt;
  });

  const scratch = scratchOf('f32');
  const relayed = [...gatherers.keys()].filter(
    ({ array, combiner: how }) => array.element === 'f32' && how === 'add',
  );
  const widths = relayed.map((one) => gatherers.get(one)!.width);
  const place = (own: Updates, block: Expr, slot: Expr): Expr =>
    sum(times(block, sum(...widths)), ...widths.slice(0, relayed.indexOf(own)), slot);
  const collect = relayed.flatMap((one) =>
    gatherers.get(one)!.collect((block, slot) => load(scratch, place(one, block, slot))),
  );
  // Both layers pass the same barriers, since PoCL miscompiles a kernel in which they do not.
  const byLayer = (first: Stmt[], second: Stmt[] = []): Stmt[] =>
    relayed.length > 0 ? [when(not(isSecond), first, second)] : first;
  const finish = [...gatherers].flatMap(([one, gatherer]) => {
    const own = gatherer.finish((slot, value) => {
      const direct = flush(one, one.cell ?? slot, value);
      const isKept = relayed.includes(one);
      const first = isKept
        ? [when(isRelayed, [store(scratch, place(one, BLOCK, slot), value)], direct)]
        : direct;
      return one.cell ? byLayer(first, isKept ? [when(isFirstBlock, direct)] : []) : first;
    });
    return one.cell ? own : byLayer(own);
  });
  const isLong = (stmt: Stmt): boolean =>
    isLoop(stmt) && (stmt.kind === 'loop' || knownRounds(stmt) > MOST_BATCHED_ROUNDS);
  const batch = someStatement(body, isLong) || sizeOfCode(body) > MAX_BATCHED_NODES ? 1 : BATCH;
  const wait = tables.length > 0 ? [BARRIER] : [];
  const code = [
    ...combiner.allocations,
    ...[...gatherers.values()].flatMap(({ start }) => start),
    ...wait,
    ...byLayer(sweep(subject, gathered, batch), duplicate(collect)),
    ...wait,
    ...finish,
  ];

  const held = (one: Updates): Expr =>
    one.cell ? double(1) : op('min', [lengthAsDouble(one), double(roomFor(one.array))]);
  const total = (some: Updates[]): Expr =>
    some.map(held).reduce((a, b) => op('add', [a, b]), double(0));
  const fits = (one: Updates): Expr =>
    op('le', [lengthAsDouble(one), double(2 * roomFor(one.array))]);
  const names = (some: Updates[]): string[] => some.map(({ array }) => array.name);
  const steps: Step[] = [];
  if (cells.length > 0) steps.push({ gather: names(cells), in: 'registers' });
  if (tables.length > 0) steps.push({ gather: names(tables), in: 'shared memory' });
  return [
    {
      steps,
      kernel: inBlocks(subject, code, relayed.length > 0 ? [scratch] : []),
      layout: { kind: 'sweep', batch },
      sizes: [sizeOfAll(dimensions), total(tables), total(relayed)],
      needs: [
        // An index out of range must reach its guard.
        ...cells.map(({ array, cell }) => op('within', [cell!, lengthOf(array.owner ?? array)])),
        ...(cells.length > 0 ? [] : [tables.map(fits).reduce((a, b) => op('or', [a, b]))]),
      ],
      isLong: bool(true),
    },
  ];
}
