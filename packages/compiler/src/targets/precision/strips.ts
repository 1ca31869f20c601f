// Makes a loop do something after every few of its rounds.
import {
  assign,
  bool,
  constant,
  convert,
  countedLoop,
  declare,
  int,
  jump,
  not,
  op,
  read,
  select,
  variable,
  when,
} from '../../ir/build';
import type { Expr, For, Loop, Stmt } from '../../ir/nodes';
import { boundsOf, distance, isInclusive, isRising, type Bounds } from './rounds';

/** A loop with a larger step has few rounds. A strip of it might not fit 31 bits. */
const MAX_STEP = 2 ** 23;

/** How far the counter moves in a strip. */
const spanOf = (bounds: Bounds, rounds: number): Expr =>
  op('mul', [convert(bounds.step, 'u32'), constant(rounds, 'u32')]);

const moved = (counter: Expr, by: Expr): Expr =>
  convert(op('add', [convert(counter, 'u32'), by]), 'i32');

/** The bound of the strip that starts here. It is the loop's own for the last strip. */
function endOf(bounds: Bounds, start: Expr, rounds: number, isLong: Expr): Expr {
  const { test, to, step } = bounds;
  const [sign, slack] = [isRising(bounds) ? 1 : -1, Number(isInclusive(bounds))];
  const size = sign > 0 ? step : op('neg', [step]);
  const reach = op('sub', [spanOf({ ...bounds, step: size }, rounds), constant(slack, 'u32')]);
  const hasMore = [
    op('within', [op('sub', [size, int(1)]), int(MAX_STEP)]),
    isLong,
    op(test, [start, to]),
    op('gt', [distance(bounds, start, to), reach]),
  ].reduce((a, b) => op('and', [a, b]));
  const end = moved(start, op('sub', [spanOf(bounds, rounds), constant(sign * slack, 'u32')]));
  return select(hasMore, end, to);
}

/**
 * Cuts a loop into strips, so that its rounds have no more to do than before. Unless it `isLong`, it has one.
 * The start moves by a constant, so it stays the same in all the lanes of a vector, whatever their bounds.
 *
 *   for (k = a; k < b; k += 1) { ... }   =>   var start = a
 *                                             loop {
 *                                               let end = start < b && b - start > 128 ? start + 128 : b
 *                                               for (k = start; k < end; k += 1) { ... }
 *                                               if end == b { leave }
 *                                               between
 *                                               start += 128
 *                                             }
 */
export function inStrips(
  loop: Loop | For,
  rounds: number,
  between: Stmt[],
  isLong: Expr = bool(true),
): Stmt[] {
  const { label, at } = loop;
  const bounds = boundsOf(loop);
  // With no counter to cut by, the rounds are counted.
  if (!bounds) {
    const strip = countedLoop(variable('round', 'i32'), [int(0), int(rounds), int(1)], loop.body);
    return [{ kind: 'loop', label, body: [...strip, ...between], at }];
  }
  const [end, own] = [variable('end', 'i32'), { name: 'strip' }];
  const strips = (start: Expr, strip: Stmt, onwards: Stmt[]): Loop => ({
    kind: 'loop',
    label,
    body: [
      declare(end, endOf(bounds, start, rounds, isLong)),
      strip,
      when(op('eq', [read(end), bounds.to]), [jump(label)]),
      ...between,
      ...onwards,
    ],
    at,
  });
  if (loop.kind === 'loop') {
    const leave = when(not(op(bounds.test, [bounds.from, read(end)])), [jump(own)]);
    return [strips(bounds.from, { ...loop, label: own, body: loop.body.with(0, leave) }, [])];
  }
  const start = variable('start', 'i32');
  const next = assign(start, moved(read(start), spanOf(bounds, rounds)));
  const strip = { ...loop, label: own, from: read(start), to: read(end) };
  return [declare(start, loop.from), strips(read(start), strip, [next])];
}
