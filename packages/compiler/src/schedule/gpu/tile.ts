// Gives a block a tile of results, and each thread a smaller one in its registers.
//
//   for (k ...) {                        for each stretch of k {
//     s = add(s, mul(a[y, k],              fetch the block's next a[y, k] and b[k, x] into registers
//                    b[k, x]))     =>      for each k of the stretch in shared memory, each own y and x {
//   }                                        s[y, x] = add(s[y, x], mul(a_own[y], b_own[x]))
//                                          }
//                                          put what was fetched into the other half of shared memory, and wait
//                                        }
//
// Each result gets its terms in the order of the source. Past an edge a block fetches the last row or column again.
import {
  assign,
  bool,
  builtin,
  constant,
  convert,
  countedLoop,
  declare,
  int,
  load,
  op,
  plain,
  read,
  select,
  store,
  variable,
  when,
} from '../../ir/build';
import { duplicate } from '../../ir/functions';
import { bytesOf } from '../../ir/layout';
import type { ArrayVariable, Expr, Stmt, Type, Variable } from '../../ir/nodes';
import {
  rewriteExpressions,
  rewriteStatements,
  someExpression,
  visitExpressions,
} from '../../ir/walk';
import { onTargets } from '../../lower/builtins/escapes';
import { lanesFor } from '../packets';
import { accessesIn, paceOf } from '../threads/accesses';
import { roundsOf } from '../threads/rounds';
import {
  asDouble,
  countOfAll,
  declaring,
  positionsAt,
  sizeOfAll,
  type Dimension,
} from '../threads/space';
import { movable, restored } from './combine';
import {
  contractionOf,
  withBareExits,
  type Contraction,
  type Side,
  type Staged,
} from './contraction';
import { isOrdinary } from './doubts';
import {
  all,
  allocate,
  arrayOf,
  asBlock,
  BARRIER,
  double,
  inBlocks,
  setting,
  splitBy,
  sum,
  THREAD,
  times,
  unrolled,
  type Form,
  type Outcome,
  type Subject,
} from './form';

interface Shape extends Record<Side, number> {
  /** A thread's results along each side. It has them in runs of four. */
  own: number;
  depth: number;
  /** The blocks that should fit one multiprocessor. */
  occupancy?: number;
  /** The share of a device's threads that a launch must fill. */
  fill: number;
}

const LARGE: Shape = { rows: 128, columns: 128, own: 8, depth: 16, occupancy: 2, fill: 0.17 };
const SMALL: Shape = { rows: 64, columns: 64, own: 4, depth: 16, fill: 1 / 32 };

const SIDES = ['rows', 'columns'] as const;
const RUN = 4;
/** The threads of a warp along each side. */
const IN_WARP = { rows: 4, columns: 8 };
/** This much between the rounds in shared memory puts them in different banks. */
const GAP = 4;
const MOST_SUM_BYTES = 256;
const MOST_SHARED_BYTES = 36 << 10;
const MOST_PLAIN_TERMS = 4096;

/** Their compilers unroll as they are told. The others do better with one plain loop. */
const HEEDS_HINTS = onTargets(['cuda', 'opencl']);

const storedType = ({ name }: Staged): Type => movable(read(name)).type;

const sharedBytes = ({ staged }: Contraction, shape: Shape): number =>
  staged.reduce(
    (bytes, one) => bytes + 2 * shape.depth * (shape[one.side] + GAP) * bytesOf(storedType(one)),
    0,
  );

class Tiler {
  readonly threads: number;
  /** The rounds of all the loops, as dimensions. */
  readonly rounds: Dimension[];
  private readonly depth = variable('depth', 'i32');
  private readonly corner = { rows: variable('top', 'i32'), columns: variable('left', 'i32') };
  private readonly place = {
    rows: variable('own_row', 'i32'),
    columns: variable('own_column', 'i32'),
  };
  /** Where the thread's first run lies in this stretch's half of shared memory. */
  private readonly origin = {
    rows: variable('row_origin', 'i32'),
    columns: variable('column_origin', 'i32'),
  };
  private readonly sums: Map<Variable, ArrayVariable>;
  private readonly tiles: Map<Staged, ArrayVariable>;

  constructor(
    private readonly subject: Subject,
    private readonly found: Contraction,
    private readonly shape: Shape,
  ) {
    const { rows, columns, own, depth } = shape;
    this.threads = (rows * columns) / own ** 2;
    this.rounds = found.loops.toReversed().map((loop) => ({
      index: loop.counter,
      extent: convert(roundsOf(loop)!.count, 'i32'),
    }));
    this.sums = new Map(
      found.sums.map((one) => [
        one,
        { ...arrayOf(one.name, 'private', one.type, own ** 2), literal: true },
      ]),
    );
    this.tiles = new Map(
      found.staged.map((one) => [
        one,
        arrayOf(
          `${one.name.name}_tile`,
          'shared',
          storedType(one),
          2 * depth * (shape[one.side] + GAP),
        ),
      ]),
    );
  }

  /** The four of a run lie together in shared memory, but apart in the results, so that a warp's loads and stores are consecutive. */
  private numberOf(side: Side, run: Expr, within: Expr): Expr {
    return sum(read(this.corner[side]), run, times(within, this.shape[side] / RUN));
  }

  /** Whether neighbouring threads should fetch neighbouring rounds. */
  private isAlongDepth({ value }: Staged): boolean {
    const { algebra } = this.subject;
    const loads = accessesIn([declare(variable('', value.type), value)]);
    const isNear = ({ index }: Dimension): boolean =>
      loads.some(({ node }) => paceOf(algebra, node, index) === 'near');
    return isNear(this.rounds[0]) && ![...this.found.rows, ...this.found.columns].some(isNear);
  }

  /** Fetches the rounds from `first` into registers, and later puts them in shared memory at `stage`. */
  private staging(staged: Staged, first: Expr, stage: Expr): [fetch: Stmt[], hold: Stmt[]] {
    const { side, value } = staged;
    const { shape, threads, found } = this;
    const [tile, runs] = [this.tiles.get(staged)!, shape[side] / RUN];
    const [fetch, hold]: Stmt[][] = [[], []];
    for (let start = 0; start < runs * shape.depth; start += threads) {
      const task = sum(THREAD, int(start));
      const [run, round] = this.isAlongDepth(staged)
        ? splitBy(task, shape.depth)
        : splitBy(task, runs).toReversed();
      const lanes = lanesFor(tile, RUN);
      const lastOf = (count: Expr): Expr => plain('sub', count, int(1));
      const counters = positionsAt(
        this.rounds,
        op('min', [sum(first, round), lastOf(read(this.depth))]),
      );
      for (const { counter, from, step } of found.loops)
        counters.set(counter, sum(from, times(counters.get(counter)!, step)));
      const one = (within: Expr): Stmt[] => {
        const number = op('min', [
          this.numberOf(side, run, within),
          lastOf(countOfAll(found[side])),
        ]);
        return [
          ...declaring(positionsAt(found[side], number)),
          store(lanes, within, movable(value)),
        ];
      };
      const exists = (body: Stmt[]): Stmt[] =>
        start + threads > runs * shape.depth
          ? [when(op('lt', [task, int(runs * shape.depth)]), body)]
          : body;
      const index = sum(times(sum(stage, round), shape[side] + GAP), times(run, RUN));
      fetch.push(
        allocate(lanes),
        ...exists(duplicate([...declaring(counters), ...unrolled('within', RUN, one, true)])),
      );
      hold.push(...exists([{ kind: 'packet', direction: 'store', array: tile, lanes, index }]));
    }
    return [fetch, hold];
  }

  private eachSum(body: (at: Expr, own: Record<Side, Expr>) => Stmt[], printed = true): Stmt[] {
    const { own } = this.shape;
    return unrolled(
      'down',
      own,
      (rows) =>
        unrolled(
          'across',
          own,
          (step) => {
            // Back and forth, each result shares a value with the last, which a GPU need not fetch again.
            const columns = printed
              ? op('bitXor', [step, times(op('bitAnd', [rows, int(1)]), own - 1)])
              : step;
            return body(sum(times(rows, own), columns), { rows, columns });
          },
          printed,
        ),
      printed,
    );
  }

  /** One round of all the thread's results. */
  private round(round: Expr): Stmt[] {
    const { shape, found } = this;
    const values = new Map<Variable, (own: Record<Side, Expr>) => Expr>();
    const reads = found.staged.flatMap((staged): Stmt[] => {
      const { side, name } = staged;
      const tile = this.tiles.get(staged)!;
      const held = arrayOf(name.name, 'private', tile.element, shape.own);
      values.set(name, (own) => restored(load(held, own[side]), name.type));
      const runs = Array.from({ length: shape.own / RUN }, (_, i): Stmt[] => {
        const lanes = lanesFor(tile, RUN);
        const index = sum(
          read(this.origin[side]),
          times(round, shape[side] + GAP),
          int(i * IN_WARP[side] * RUN),
        );
        return [
          allocate(lanes),
          { kind: 'packet', direction: 'load', array: tile, lanes, index },
          ...unrolled(
            'within',
            RUN,
            (within) => [store(held, sum(int(RUN * i), within), load(lanes, within))],
            true,
          ),
        ];
      });
      return [allocate(held), ...runs.flat()];
    });
    const updates = this.eachSum((at, own) => {
      const placed = rewriteExpressions(duplicate(found.round), (expr) => {
        if (expr.kind !== 'read') return expr;
        const sums = this.sums.get(expr.variable);
        return sums ? load(sums, at) : (values.get(expr.variable)?.(own) ?? expr);
      });
      return rewriteStatements(placed, (stmt) =>
        stmt.kind === 'assign' && this.sums.has(stmt.variable)
          ? store(this.sums.get(stmt.variable)!, at, stmt.value)
          : stmt,
      );
    });
    return [...reads, ...updates];
  }

  /** The number of one of the thread's rows or columns. */
  private ownNumber(side: Side, own: Expr): Expr {
    const [run, within] = splitBy(own, RUN);
    return this.numberOf(side, sum(read(this.place[side]), times(run, IN_WARP[side])), within);
  }

  /** Runs a thread's code for one of its results, if that exists. */
  private forResult(
    own: Record<Side, Expr>,
    body: Stmt[],
    known = new Map<Variable, ArrayVariable>(),
  ): Stmt[] {
    const { found } = this;
    const exists = all(
      ...SIDES.map((side) => op('lt', [this.ownNumber(side, own[side]), countOfAll(found[side])])),
    );
    const positions = SIDES.flatMap((side) =>
      [...positionsAt(found[side], this.ownNumber(side, own[side]))].map(([index, value]) =>
        declare(index, known.has(index) ? load(known.get(index)!, own[side]) : value),
      ),
    );
    return [when(exists, asBlock(this.subject.kernel, [...positions, ...body]))];
  }

  /** Runs the code before the loop, and then `rest`, for each result. A position that takes divisions is worked out once. */
  private eachResult(before: Stmt[], rest: (at: Expr) => Stmt[]): Stmt[] {
    const { found, shape } = this;
    const divided = SIDES.filter((side) => found[side].length > 1);
    const known = new Map(
      divided.flatMap((side) =>
        found[side].map(({ index }) => [index, arrayOf(index.name, 'private', 'i32', shape.own)]),
      ),
    );
    const noting = (side: Side): Stmt[] =>
      unrolled('own', shape.own, (own) =>
        [...positionsAt(found[side], this.ownNumber(side, own))].map(([index, value]) =>
          store(known.get(index)!, own, value),
        ),
      );
    return [
      ...[...known.values()].map(allocate),
      ...divided.flatMap(noting),
      ...this.eachSum((at, own) => this.forResult(own, [...before, ...rest(at)], known), false),
    ];
  }

  /** A driver that does not unroll the code around the loop keeps these in memory, and the sums still in registers. */
  private copies(): Map<Variable, ArrayVariable> {
    return new Map(
      [...this.sums].map(([one, array]) => [one, { ...array, name: `${one.name}_copy` }]),
    );
  }

  private copying(from: Map<Variable, ArrayVariable>, to: Map<Variable, ArrayVariable>): Stmt[] {
    return this.eachSum((at) =>
      [...to].map(([one, array]) => store(array, at, load(from.get(one)!, at))),
    );
  }

  private finish(): Stmt[] {
    const { found, shape } = this;
    const totals = this.copies();
    const copied = [...[...totals.values()].map(allocate), ...this.copying(this.sums, totals)];
    const usual = this.eachResult(found.before, (at) => [
      ...[...totals].map(([one, array]) => assign(one, load(array, at))),
      ...found.after,
    ]);
    if (found.watched.length === 0) return [...copied, ...usual];
    const [isUsual, result] = [variable('is_usual', 'bool'), variable('result', 'i32')];
    const [rows, columns] = splitBy(read(result), shape.own);
    const asWritten = countedLoop(
      result,
      [int(0), int(shape.own ** 2), int(1)],
      this.forResult({ rows, columns }, this.subject.body),
    );
    return [
      ...copied,
      declare(isUsual, bool(true)),
      ...this.eachSum(
        (at) => [
          assign(
            isUsual,
            all(
              read(isUsual),
              ...found.watched.map((one) => isOrdinary(load(totals.get(one)!, at))),
            ),
          ),
        ],
        false,
      ),
      when(
        read(isUsual),
        usual,
        asWritten.map((loop) => ({ ...loop, unroll: 1 })),
      ),
    ];
  }

  private start(): Stmt[] {
    const zeroed = (arrays: Map<Variable, ArrayVariable>): Stmt[] =>
      [...arrays.values()].map((array) => ({ kind: 'allocate', array, zeroed: true }));
    const startsAtZero = (one: Variable): boolean =>
      this.found.before.some(
        (stmt) =>
          stmt.kind === 'declare' &&
          stmt.variable === one &&
          stmt.value?.kind === 'const' &&
          Object.is(stmt.value.value, 0),
      );
    if (this.found.sums.every(startsAtZero)) return zeroed(this.sums);
    const firsts = this.copies();
    return [
      ...zeroed(this.sums),
      ...zeroed(firsts),
      ...this.eachResult(withBareExits(this.found.before, this.subject.kernel.exit), (at) =>
        [...firsts].map(([one, array]) => store(array, at, read(one))),
      ),
      ...this.copying(firsts, this.sums),
    ];
  }

  body(): Stmt[] {
    const { shape, found, depth, corner, place } = this;
    const [warp, lane] = splitBy(THREAD, 32);
    const [warpRow, warpColumn] = splitBy(warp, shape.columns / (shape.own * IN_WARP.columns));
    const runsOf = (side: Side): number => (shape.own / RUN) * IN_WARP[side];
    // Shared memory serves two lanes at once if they differ in the lowest bit or the next, and read alike.
    const [pair, odd] = splitBy(lane, 2);
    const [half, column] = splitBy(pair, IN_WARP.columns);

    const [first, left, round] = ['first', 'rounds', 'round'].map((name) => variable(name, 'i32'));
    const stage = op('bitAnd', [read(first), int(shape.depth)]);
    const next = op('bitXor', [stage, int(shape.depth)]);
    const stagings = found.staged.map((staged) =>
      this.staging(staged, sum(read(first), int(shape.depth)), next),
    );
    const rolled = (unroll?: number): Stmt[] =>
      countedLoop(
        round,
        [int(0), op('min', [read(left), int(shape.depth)]), int(1)],
        this.round(read(round)),
      ).map((loop) => ({ ...loop, unroll }));
    const whole = unrolled('round', shape.depth, (at) => this.round(at));
    const stretch = [
      ...stagings.flatMap(([fetch]) => fetch),
      ...SIDES.map((side) =>
        declare(
          this.origin[side],
          sum(times(stage, shape[side] + GAP), times(read(place[side]), RUN)),
        ),
      ),
      declare(
        left,
        select(op('lt', [read(first), int(0)]), int(0), plain('sub', read(depth), read(first))),
      ),
      when(
        HEEDS_HINTS,
        [when(op('ge', [read(left), int(shape.depth)]), whole, rolled(1))],
        rolled(),
      ),
      ...stagings.flatMap(([, hold]) => hold),
      BARRIER,
    ];
    return [
      ...[...this.tiles.values()].map(allocate),
      declare(depth, countOfAll(this.rounds)),
      declare(corner.columns, times(builtin('blockIdx', 0), shape.columns)),
      declare(corner.rows, times(builtin('blockIdx', 1), shape.rows)),
      declare(place.rows, sum(times(warpRow, runsOf('rows')), odd, times(half, 2))),
      declare(place.columns, sum(times(warpColumn, runsOf('columns')), column)),
      ...declaring(positionsAt(found.batch, builtin('blockIdx', 2))),
      ...this.start(),
      ...countedLoop(first, [int(-shape.depth), read(depth), int(shape.depth)], stretch),
      ...this.finish(),
    ];
  }
}

function formOf(subject: Subject, found: Contraction, shape: Shape): Form {
  const tiler = new Tiler(subject, found, shape);
  const isLong = setting('is_long');
  const depth = found.loops
    .map((loop) => asDouble(roundsOf(loop)!.count))
    .reduce((a, b) => op('mul', [a, b]));
  let terms = 0;
  visitExpressions(found.round, (expr) => {
    terms += Number(expr.kind === 'op' && /^(add|sub)$/.test(expr.op) && expr.type === 'f32');
  });
  const sizes = [found.columns, found.rows, found.batch].map(sizeOfAll);
  return {
    steps: [
      { coarsen: [shape.own, shape.own] },
      {
        tile: [shape.rows, shape.columns],
        of: found.staged.filter(({ name }) => name.type !== 'bool').map(({ name }) => name.name),
      },
    ],
    kernel: inBlocks(subject, tiler.body(), [isLong], tiler.threads, shape.occupancy),
    layout: { kind: 'boxes', box: [shape.columns, shape.rows], least: shape.fill / tiler.threads },
    sizes: [
      ...sizes,
      select(
        op('gt', [op('mul', [depth, double(terms)]), double(MOST_PLAIN_TERMS)]),
        double(1),
        constant(0, 'f64'),
      ),
    ],
    needs: [op('ge', [depth, double(shape.depth)]), op('lt', [depth, double(2 ** 30)])],
    isLong: op('ne', [read(isLong), int(0)]),
    needsHardware: someExpression(found.round, ({ type }) => type === 'f64'),
  };
}

export function tile(subject: Subject): Outcome {
  const found = contractionOf(subject);
  if (typeof found !== 'object') return found ?? [];
  const sumBytes = found.sums.reduce(
    (bytes, { type }) => bytes + bytesOf(type === 'wide' ? 'i64' : type),
    0,
  );
  const shapes = [LARGE, SMALL]
    .map((shape) =>
      sharedBytes(found, shape) > MOST_SHARED_BYTES ? { ...shape, depth: shape.depth / 2 } : shape,
    )
    .filter(
      (shape) =>
        sumBytes * shape.own ** 2 <= MOST_SUM_BYTES &&
        sharedBytes(found, shape) <= MOST_SHARED_BYTES,
    );
  return shapes.map((shape) => formOf(subject, found, shape));
}
