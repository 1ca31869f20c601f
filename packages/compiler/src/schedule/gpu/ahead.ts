// Where threads are too few to hide the memory's delay, each fetches the loads of many rounds at once.
//
//   for (k = i; k < n; k += 1) {             for each whole batch of k {
//     s = add(s, b[k * n + x])        =>       fetch its b[k * n + x] into registers, and then run its rounds
//   }                                        }
//                                            the rounds that are left, as written
import { Algebra } from '../../analysis/algebra';
import {
  builtin,
  constant,
  convert,
  countedLoop,
  declare,
  int,
  op,
  read,
  store,
  variable,
  when,
} from '../../ir/build';
import { duplicate, sizeOfCode } from '../../ir/functions';
import type { Expr, For, Stmt } from '../../ir/nodes';
import { replacing, escapes, rewriteStatements, someStatement, type Slot } from '../../ir/walk';
import { accessesIn, fastestFirst, hasLoops } from '../threads/accesses';
import { roundsOf } from '../threads/rounds';
import { countOfAll, declaring, positionsAt, sizeOfAll } from '../threads/space';
import {
  allocate,
  double,
  inBlocks,
  sum,
  THREAD,
  times,
  unrolled,
  type Outcome,
  type Subject,
} from './form';
import { hasLongLoop, lineOf } from './phases';
import { fromRegisters, preloadOf, sureLoadsIn } from './preload';
import { freed, type Freed } from './recurrences';

/** One warp, so that the blocks reach every multiprocessor. */
const THREADS = 32;
const MOST_LOADS = 4;
const MOST_HELD = 64;
const MOST_BATCH = 32;
/** A longer round hides the delay by itself. */
const MAX_NODES = 60;
/** The share of a device's threads up to which it pays. */
const MOST_FILL = 1 / 16;

const suitsBatches = (loop: For): boolean =>
  !!roundsOf(loop) &&
  !!loop.plain &&
  hasLongLoop([loop]) &&
  !hasLoops(loop.body) &&
  escapes(loop.body).size === 0 &&
  sizeOfCode(loop.body) <= MAX_NODES &&
  !someStatement(loop.body, ({ kind }) => kind === 'invoke');

function inBatches({ loop, arrays }: Freed, params: Slot[]): Stmt[] | undefined {
  const { counter, from, step, body } = loop;
  const algebra = new Algebra([loop], params, arrays);
  const loads = sureLoadsIn(body, algebra).filter((node) => algebra.dependsOn(node, counter));
  if (loads.length === 0 || loads.length > MOST_LOADS) return undefined;

  const size = 2 ** Math.floor(Math.log2(Math.min(MOST_HELD / loads.length, MOST_BATCH)));
  const preloads = loads.map((node) => preloadOf(node, size));
  const [first, batches, batch] = ['first', 'batches', 'batch'].map((name) =>
    variable(name, 'i32'),
  );
  // Far bounds may wrap a product, but not the counter that comes of it.
  const counterAt = (number: Expr, round: Expr): Expr =>
    op('add', [read(first), op('mul', [op('add', [op('mul', [number, int(size)]), round]), step])]);
  const fetch = unrolled('round', size, (round) => {
    const given = new Map([[counter, counterAt(read(batch), round)]]);
    return preloads.map(({ node, held }) => store(held, round, algebra.expand(node, given)!));
  });
  const run = unrolled('round', size, (round) =>
    duplicate([
      declare(counter, counterAt(read(batch), round)),
      ...replacing(body, (expr) => fromRegisters(algebra, preloads, round, expr)),
    ]),
  );
  const count = roundsOf({ ...loop, from: read(first) })!.count;
  return [
    declare(first, from),
    declare(batches, convert(op('shr', [count, constant(Math.log2(size), 'u32')]), 'i32')),
    ...countedLoop(
      batch,
      [int(0), read(batches), int(1)],
      [...preloads.map(({ held }) => allocate(held)), ...fetch, ...run],
    ),
    { ...loop, from: counterAt(read(batches), int(0)) },
  ];
}

export function fetchAhead(subject: Subject): Outcome {
  const lines: number[] = [];
  const needs: Expr[] = [];
  const { params } = subject.kernel;
  const body = rewriteStatements(subject.body, (stmt) => {
    if (stmt.kind !== 'for' || !suitsBatches(stmt)) return stmt;
    const own = freed(stmt, new Algebra([stmt], params));
    const batched = inBatches(own, params);
    if (!batched) return stmt;
    lines.push(lineOf(stmt));
    needs.push(...own.needs);
    return [...own.start, ...batched];
  });
  if (lines.length === 0) return [];
  const dimensions = fastestFirst(subject, accessesIn(subject.body));
  const result = sum(times(builtin('blockIdx', 0), THREADS), THREAD);
  const code = when(op('lt', [result, countOfAll(dimensions)]), [
    ...declaring(positionsAt(dimensions, result)),
    ...body,
  ]);
  return [
    {
      steps: [{ ahead: lines }],
      // A compiler that aims at many blocks would put the loads off, to spare registers.
      kernel: inBlocks(subject, [code], [], THREADS, 1),
      layout: { kind: 'boxes', box: [THREADS, 1], least: 0, most: MOST_FILL / THREADS },
      sizes: [sizeOfAll(dimensions), double(1), double(1)],
      needs,
      needsHardware: loadsDoubles(subject),
    },
  ];
}

const loadsDoubles = ({ body }: Subject): boolean =>
  accessesIn(body).some(({ node }) => node.array.element === 'f64');
