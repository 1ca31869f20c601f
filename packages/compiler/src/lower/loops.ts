import { assign, constant, declare, jump, not, op, read, variable, when } from '../ir/build';
import type { Expr, Span } from '../ir/nodes';
import type { Lowering } from './context';

/** A loop that the language itself needs, from 0 up to a constant. */
export function repeat(
  cx: Lowering,
  count: Expr,
  at: Span,
  unrolled: boolean,
  round: (index: Expr) => void,
): void {
  const counter = { ...variable('index', 'any'), at };
  const label = { name: 'each' };
  const [body] = cx.rounds(() => {
    cx.emit(when(not(op('lt', [read(counter), count])), [jump(label, at)], [], at));
    round(read(counter, at));
    cx.emit(assign(counter, op('add', [read(counter), constant(1, 'any')]), at));
  });
  cx.emit(declare(counter, constant(0, 'any'), at));
  cx.emit({ kind: 'loop', label, body, counter, unroll: unrolled ? 'all' : undefined, at });
}
