// Makes a loop do something after every few of its rounds.
import {
  assign,
  constant,
  convert,
  declare,
  int,
  jump,
  op,
  read,
  select,
  variable,
  when,
} from '../../ir/build';
import { U32_MAX, type Expr, type For, type Loop, type Stmt } from '../../ir/nodes';
import { distance, isInclusive, isRising } from './rounds';

/** A loop with a larger step has few rounds. A strip of it might not fit 31 bits. */
const MAX_STEP = 2 ** 23;
const WHOLE = constant(U32_MAX, 'u32');

/**
 * Cuts a loop into strips, so that its rounds have no more to do than before. There is one strip where
 * `isShort` holds.
 *
 *   for (k = a; k < b; k += 1) { ... }   =>   var start = a
 *                                             loop {
 *                                               let end = start < b && b - start > 128 ? start + 128 : b
 *                                               for (k = start; k < end; k += 1) { ... }
 *                                               if end == b { leave }
 *                                               between
 *                                               start = end
 *                                             }
 */
export function inStrips(loop: For, rounds: number, between: Stmt[], isShort?: Expr): Stmt[] {
  const { label, from, test, to, step, at } = loop;
  const [span, start, end] = [
    variable('span', 'u32'),
    variable('start', 'i32'),
    variable('end', 'i32'),
  ];
  const size = isRising(loop) ? step : op('neg', [step]);
  const isUsual = op('within', [op('sub', [size, int(1)]), int(MAX_STEP)]);
  const strip = op('sub', [op('mul', [size, int(rounds)]), int(Number(isInclusive(loop)))]);
  const usual = select(isUsual, convert(strip, 'u32'), WHOLE);
  const moved = (counter: Expr, by: Expr): Expr =>
    convert(op(isRising(loop) ? 'add' : 'sub', [convert(counter, 'u32'), by]), 'i32');
  const goesFar = op('gt', [distance(loop, read(start), to), read(span)]);
  const hasMore = op('and', [op(test, [read(start), to]), goesFar]);
  const body = [
    declare(end, select(hasMore, moved(read(start), read(span)), to)),
    { ...loop, label: { name: 'strip' }, from: read(start), to: read(end) },
    when(op('eq', [read(end), to]), [jump(label)]),
    ...between,
    assign(start, isInclusive(loop) ? moved(read(end), constant(1, 'u32')) : read(end)),
  ];
  return [
    declare(span, isShort ? select(isShort, WHOLE, usual) : usual),
    declare(start, from),
    { kind: 'loop', label, body, at },
  ];
}

/** For a loop that has no counter to cut by. */
export function withCountdown(loop: Loop, rounds: number, between: Stmt[]): Stmt[] {
  const left = variable('left', 'i32');
  const counting = [
    when(op('eq', [read(left), int(0)]), [...between, assign(left, int(rounds))]),
    assign(left, op('sub', [read(left), int(1)])),
  ];
  const [first] = loop.body;
  const startsWithTest =
    first.kind === 'if' && first.otherwise.length === 0 && first.then[0]?.kind === 'jump';
  return [
    declare(left, int(rounds)),
    { ...loop, body: loop.body.toSpliced(Number(startsWithTest), 0, ...counting) },
  ];
}
