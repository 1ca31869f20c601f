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
  builtin,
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
import { duplicate, functionsIn } from '../../ir/functions';
import { bytesOf } from '../../ir/layout';
import type { ArrayVariable, Expr, For, Load, Stmt, Store, Type, Variable } from '../../ir/nodes';
import { replacing, escapes, rewriteStatements, someExpression } from '../../ir/walk';
import { widthOf } from '../packets';
import { accessesIn, fastestFirst, paceOf } from '../threads/accesses';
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
import { harmless, isSameLoad, sureLoadsIn } from './preload';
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
}

class Stager {
  readonly rowsLog = setting('rows_log');
  readonly tiles: ArrayVariable[] = [];
  readonly moved: Moved<Load | Store>[] = [];
  readonly loops: For[] = [];
  private readonly active = variable('active', 'bool');
  private readonly rows = op('shl', [int(1), read(this.rowsLog)]);
  private readonly depthLog = plain('sub', int(Math.log2(STAGED_ELEMENTS)), read(this.rowsLog));
  private readonly depth = op('shl', [int(1), this.depthLog]);
  private readonly top = times(builtin('blockIdx', 0), this.rows);
  private mayHaveLeft = false;
  /** Of the thread up to the end of the present loop. What it writes later cannot change what that loads. */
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

  private movedIn(loop: For): Moved<Load | Store>[] {
    const { algebra } = this;
    const { body, kernel } = this.subject;
    const known = new Set<unknown>([loop.counter, ...this.dimensions.map(({ index }) => index)]);
    const isPlain = ({ index }: Load | Store): boolean =>
      algebra.dependsOn(index, loop.counter) &&
      [...algebra.sourcesOf(index)].every((slot) => known.has(slot)) &&
      !!algebra.expand(index);
    const everywhere = accessesIn([...functionsIn(kernel.body), ...body]);
    const own = accessesIn(loop.body);
    // A store may wait until the end of a stretch if nothing else in the loop, and no load anywhere, can tell.
    const stores = own.flatMap(({ node, loops, always }) =>
      node.kind === 'store' &&
      always &&
      loops.length === 0 &&
      !node.guarded &&
      !this.mayHaveLeft &&
      algebra.stride(node.index, loop.counter)?.constant &&
      own.every((other) => other.node === node || other.node.array !== node.array) &&
      everywhere.every((other) => other.node.array !== node.array || other.node.kind === 'store')
        ? [node]
        : [],
    );
    const moved: Moved<Load | Store>[] = [];
    for (const node of [...sureLoadsIn(loop.body, algebra), ...stores].filter(isPlain)) {
      const isCommon = algebra.sourcesOf(node.index).size === 1;
      const beside = paceOf(algebra, node, this.dimensions[0].index);
      const isAlong = paceOf(algebra, node, loop.counter) === 'near' && beside !== 'near';
      if (node.kind === 'store' && (isCommon || !isAlong)) continue;
      const tile = this.tileFor(node.array.element, isCommon ? SCHEDULE_THREADS : ROOM, moved);
      if (tile)
        moved.push({ node, tile, order: isCommon ? 'common' : isAlong ? 'rounds' : 'results' });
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

  private loop(loop: For, moved: Moved<Load | Store>[]): Stmt[] {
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
        const value = at(
          node,
          clamped(sum(top, row), results),
          clamped(sum(read(first), depth, own), read(count)),
        );
        return [store(held, slot, this.mayHaveLeft ? harmless(value) : value)];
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
      const loop = from && to && ({ ...stmt, from, to } as For);
      if (loop) this.algebra = new Algebra(body.slice(0, position + 1), kernel.params);
      const moved = loop ? this.movedIn(loop) : [];
      if (loop && moved.some(({ order }) => order !== 'common')) {
        finishStretch();
        code.push(...this.loop(loop, moved));
        this.loops.push(loop);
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
      steps: [{ stage: moved.map(({ node }) => node.array.name), for: loops.map(lineOf) }],
      kernel: inBlocks(subject, code, [stager.rowsLog]),
      layout: {
        kind: 'staged',
        strided: moved.some(({ order }) => order === 'rounds'),
        // Only a few of the block's threads compute.
        shortest: someExpression(loops, isCostly) ? 96 : 32,
      },
      sizes: [sizeOfAll(subject.dimensions), rounds],
      needs: loops.map(({ from, to }) =>
        op('lt', [op('sub', [asDouble(to), asDouble(from)]), double(2 ** 30)]),
      ),
      needsHardware: moved.some(({ tile }) => tile.element === 'f64'),
    },
  ];
}
