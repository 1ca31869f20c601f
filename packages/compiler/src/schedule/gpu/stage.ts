// A loop that must keep its order stays with one thread, and the whole block moves its data.
//
//   for (k = 0; k < n; k += 1) {             for each stretch of k {
//     s = add(mul(s, a), x[row * n + k])       all threads fetch the next x of the block's rows, consecutively
//     y[row * n + k] = s                 =>    the owner of each row runs its rounds, in shared memory
//   }                                          all threads store y, and put x into shared memory
//                                            }
import { SCHEDULE_THREADS, STAGED_ELEMENTS } from '@superstep/runtime';
import { Algebra } from '../../analysis/algebra';
import { isCostly } from '../../analysis/cost';
import {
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
import type { ArrayVariable, Expr, For, Load, Stmt, Store, Type, Variable } from '../../ir/nodes';
import { replacing, escapes, rewriteStatements, someExpression } from '../../ir/walk';
import { widthOf } from '../packets';
import { accessesIn, fastestFirst, paceOf, writtenIn } from '../threads/accesses';
import { roundsOf } from '../threads/rounds';
import {
  asDouble,
  countOfAll,
  declaring,
  positionsAt,
  sizeOfAll,
  type Dimension,
} from '../threads/space';
import {
  all,
  allocate,
  arrayOf,
  BARRIER,
  double,
  inBlocks,
  setting,
  sum,
  THREAD,
  times,
  unrolled,
  type Outcome,
  type Subject,
} from './form';
import { hasLongLoop, lineOf } from './phases';
import { harmless, isSameLoad, plainLoadsIn, sureLoadsIn } from './preload';
import { freed, type Freed } from './recurrences';
import { whileActive } from './stretch';

const MOST_SHARED_BYTES = 40 << 10;
const EACH = STAGED_ELEMENTS / SCHEDULE_THREADS;
/** A row has one element more than its rounds, which puts the rows in different banks. */
const ROOM = STAGED_ELEMENTS + SCHEDULE_THREADS / 2;

/** An access that goes through shared memory. Its elements are consecutive along `rounds` or `results`, or `common` to all results. */
interface Moved<Node> {
  node: Node;
  order: 'rounds' | 'results' | 'common';
  tile: ArrayVariable;
  /** A round may skip it. */
  isOptional: boolean;
}

class Stager {
  readonly rowsLog = setting('rows_log');
  readonly tiles: ArrayVariable[] = [];
  readonly moved: Moved<Load | Store>[] = [];
  readonly loops: For[] = [];
  readonly needs: Expr[] = [];
  private readonly active = variable('active', 'bool');
  private readonly rows = op('shl', [int(1), read(this.rowsLog)]);
  private readonly depthLog = plain('sub', int(Math.log2(STAGED_ELEMENTS)), read(this.rowsLog));
  private readonly depth = op('shl', [int(1), this.depthLog]);
  private readonly top = times(builtin('blockIdx', 0), this.rows);
  private mayHaveLeft = false;
  /** It counts only the stores that the present loop's loads could see. */
  private algebra!: Algebra;

  constructor(
    private readonly subject: Subject,
    private readonly dimensions: Dimension[],
  ) {}

  /** A tile that this loop does not use yet, if there is room for one. */
  private tileFor(
    element: Type,
    length: number,
    taken: Moved<unknown>[],
  ): ArrayVariable | undefined {
    const fresh = arrayOf('staged', 'shared', element, length);
    const bytes = (tile: ArrayVariable): number => widthOf(tile) * bytesOf(tile.element);
    const isFree = (tile: ArrayVariable): boolean =>
      tile.element === element &&
      widthOf(tile) === length &&
      !taken.some((one) => one.tile === tile);
    const fits =
      [...this.tiles, fresh].reduce((total, tile) => total + bytes(tile), 0) <= MOST_SHARED_BYTES;
    if (!this.tiles.some(isFree) && fits) this.tiles.push(fresh);
    return this.tiles.find(isFree);
  }

  private movedIn({ loop, arrays }: Freed): Moved<Load | Store>[] {
    const { algebra } = this;
    const known = new Set<unknown>([loop.counter, ...this.dimensions.map(({ index }) => index)]);
    const isPlain = ({ index }: Load | Store): boolean =>
      algebra.dependsOn(index, loop.counter) &&
      [...algebra.sourcesOf(index)].every((slot) => known.has(slot)) &&
      !!algebra.expand(index);
    // These may wait until the end of a stretch.
    const stores = accessesIn(loop.body).flatMap(({ node, always }) =>
      node.kind === 'store' && always && !this.mayHaveLeft && arrays.includes(node.array)
        ? [node]
        : [],
    );
    const moved: Moved<Load | Store>[] = [];
    const sure = [...sureLoadsIn(loop.body, algebra), ...stores];
    const optional = plainLoadsIn(loop.body, algebra).filter(
      (node) => !arrays.includes(node.array) && !sure.some((one) => isSameLoad(algebra, one, node)),
    );
    for (const node of [...sure, ...optional].filter(isPlain)) {
      const isCommon = algebra.sourcesOf(node.index).size === 1;
      const beside = paceOf(algebra, node, this.dimensions[0].index);
      const isAlong = paceOf(algebra, node, loop.counter) === 'near' && beside !== 'near';
      const isOptional = !sure.includes(node);
      if ((node.kind === 'store' || isOptional) && (isCommon || !isAlong)) continue;
      // It may seldom be wanted, so it is fetched only beside another.
      if (isOptional && !moved.some(({ order }) => order === 'rounds')) continue;
      // A round has read an element by the time that it replaces it.
      const replaced = moved.find(
        (one) => one.node.array === node.array && algebra.isSame(one.node.index, node.index),
      );
      const length = isCommon ? SCHEDULE_THREADS : ROOM;
      const tile = replaced?.tile ?? this.tileFor(node.array.element, length, moved);
      const order = isCommon ? 'common' : isAlong ? 'rounds' : 'results';
      if (tile) moved.push({ node, tile, order, isOptional });
    }
    return moved;
  }

  private placeOf({ order }: Moved<unknown>, row: Expr, round: Expr): Expr {
    return order === 'common' ? round : sum(times(row, sum(this.depth, int(1))), round);
  }

  /** Goes through this thread's share of a tile. */
  private eachElement(
    { order }: Moved<unknown>,
    body: (slot: Expr, row: Expr, round: Expr) => Stmt[],
  ): Stmt[] {
    if (order === 'common') return body(int(0), int(0), THREAD);
    return unrolled('slot', EACH, (slot) => {
      const number = sum(THREAD, times(slot, SCHEDULE_THREADS));
      const [log, size] =
        order === 'rounds' ? [this.depthLog, this.depth] : [read(this.rowsLog), this.rows];
      const [slow, fast] = [
        op('shr', [number, log]),
        op('bitAnd', [number, plain('sub', size, int(1))]),
      ];
      return duplicate(order === 'rounds' ? body(slot, slow, fast) : body(slot, fast, slow));
    });
  }

  private loop({ loop, arrays }: Freed, moved: Moved<Load | Store>[]): Stmt[] {
    const { algebra, depth, dimensions, top } = this;
    const [count, first, round] = ['count', 'first', 'round'].map((name) => variable(name, 'i32'));
    const results = countOfAll(dimensions);
    const counterAt = (number: Expr): Expr => sum(loop.from, times(number, loop.step));
    const at = (expr: Expr, result: Expr, number: Expr): Expr =>
      algebra.expand(
        expr,
        new Map<Variable, Expr>([
          ...positionsAt(dimensions, result),
          [loop.counter, counterAt(number)],
        ]),
      )!;
    const clamped = (value: Expr, limit: Expr): Expr =>
      op('min', [value, plain('sub', limit, int(1))]);
    const [fetch, flush, hold]: Stmt[][] = [[], [], []];
    for (const one of moved) {
      const { node, tile } = one;
      if (node.kind === 'store') {
        flush.push(
          ...this.eachElement(one, (_, row, own) => {
            const [result, number] = [sum(top, row), sum(read(first), own)];
            const written = {
              ...node,
              index: at(node.index, result, number),
              value: load(tile, this.placeOf(one, row, own)),
            };
            return [
              when(all(op('lt', [result, results]), op('within', [number, read(count)])), [
                written,
              ]),
            ];
          }),
        );
        continue;
      }
      const held = arrayOf(`${node.array.name}_next`, 'private', node.type, EACH);
      const fetching = this.eachElement(one, (slot, row, own) => {
        const number = sum(read(first), depth, own);
        const given = at(node, clamped(sum(top, row), results), clamped(number, read(count)));
        const value = this.mayHaveLeft || one.isOptional ? harmless(given) : given;
        // The last element may be in the middle of being written.
        const exists = arrays.includes(node.array) ? op('lt', [number, read(count)]) : bool(true);
        return [store(held, slot, select(exists, value, constant(0, node.type)))];
      });
      fetch.push(allocate(held), ...fetching);
      hold.push(
        ...this.eachElement(one, (slot, row, own) => [
          store(tile, this.placeOf(one, row, own), load(held, slot)),
        ]),
      );
    }
    const inTiles = rewriteStatements(loop.body, (stmt) => {
      const one = moved.find(({ node }) => node === stmt);
      return one
        ? store(one.tile, this.placeOf(one, THREAD, read(round)), (stmt as Store).value)
        : stmt;
    });
    const body = replacing(inTiles, (expr) => {
      const one = moved.find(({ node }) => node.kind === 'load' && isSameLoad(algebra, expr, node));
      return one && load(one.tile, this.placeOf(one, THREAD, read(round)));
    });
    const rounds = countedLoop(
      round,
      [int(0), op('min', [plain('sub', read(count), read(first)), depth]), int(1)],
      [declare(loop.counter, counterAt(sum(read(first), read(round)))), ...body],
    );
    const stretch = [
      ...fetch,
      when(
        all(read(this.active), op('ge', [read(first), int(0)])),
        rounds.map((own) => ({ ...own, streams: true })),
      ),
      BARRIER,
      ...flush,
      ...hold,
      BARRIER,
    ];
    const start = select(
      op('gt', [read(count), int(0)]),
      op('bitNot', [plain('sub', depth, int(1))]),
      int(0),
    );
    return [
      declare(count, convert(roundsOf(loop)!.count, 'i32')),
      ...countedLoop(first, [start, read(count), depth], stretch),
    ];
  }

  /** Readies a loop, and `algebra` for it. */
  private enter(loop: For, earlier: Stmt[]): Freed {
    const { params } = this.subject.kernel;
    const own = freed(loop, new Algebra([...earlier, loop], params));
    const settled = writtenIn(earlier).filter((array) => !writtenIn([loop]).includes(array));
    this.algebra = new Algebra([...earlier, own.loop], params, [...settled, ...own.arrays]);
    return own;
  }

  body(): Stmt[] {
    const { algebra, kernel, body } = this.subject;
    const { active, dimensions } = this;
    const code: Stmt[] = [];
    const stretch: Stmt[] = [];
    const finishStretch = (): unknown =>
      code.push(...whileActive(stretch.splice(0), active, kernel.exit));
    for (const [position, stmt] of body.entries()) {
      const isCounted =
        stmt.kind === 'for' &&
        hasLongLoop([stmt]) &&
        !hasLongLoop(stmt.body) &&
        roundsOf(stmt) &&
        escapes(stmt.body).size === 0;
      const [from, to] = isCounted
        ? [stmt.from, stmt.to].map((end) => algebra.isUniform(end) && algebra.expand(end))
        : [];
      const earlier = body.slice(0, position);
      const own = from && to && this.enter({ ...stmt, from, to } as For, earlier);
      const moved = own ? this.movedIn(own) : [];
      if (own && moved.some(({ order }) => order !== 'common')) {
        stretch.push(...own.start);
        finishStretch();
        // Other threads fetch what a row's owner has stored.
        if (
          moved.some(({ node }) => node.kind === 'load' && writtenIn(earlier).includes(node.array))
        )
          code.push(BARRIER);
        code.push(...this.loop(own, moved));
        this.loops.push(own.loop);
        this.needs.push(...own.needs);
        this.moved.push(...moved);
      } else stretch.push(stmt);
      this.mayHaveLeft ||= escapes([stmt]).size > 0;
    }
    finishStretch();
    const result = sum(this.top, THREAD);
    return [
      ...this.tiles.map(allocate),
      declare(
        active,
        all(op('lt', [THREAD, this.rows]), op('lt', [result, countOfAll(dimensions)])),
      ),
      ...declaring(positionsAt(dimensions, result)),
      ...code,
    ];
  }
}

export function stage(subject: Subject): Outcome {
  const stager = new Stager(subject, fastestFirst(subject, accessesIn(subject.body)));
  const code = stager.body();
  const { loops, moved } = stager;
  if (loops.length === 0) return [];
  const rounds = loops
    .map((loop) => asDouble(roundsOf(loop)!.count))
    .reduce((a, b) => op('max', [a, b]));
  return [
    {
      steps: [
        { stage: [...new Set(moved.map(({ node }) => node.array.name))], for: loops.map(lineOf) },
      ],
      kernel: inBlocks(subject, code, [stager.rowsLog]),
      layout: {
        kind: 'staged',
        strided: moved.some(({ order }) => order === 'rounds'),
        // Only a few of the block's threads compute.
        shortest: someExpression(loops, isCostly) ? 96 : 32,
      },
      sizes: [sizeOfAll(subject.dimensions), rounds],
      needs: [
        ...stager.needs,
        ...loops.map(({ from, to }) =>
          op('lt', [op('sub', [asDouble(to), asDouble(from)]), double(2 ** 30)]),
        ),
      ],
      needsHardware: moved.some(({ tile }) => tile.element === 'f64'),
    },
  ];
}
