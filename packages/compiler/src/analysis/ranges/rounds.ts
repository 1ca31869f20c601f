// The most rounds that a loop can run.
import { op, read } from '../../ir/build';
import type { Expr, Loop } from '../../ir/nodes';
import { isOpaque } from '../../ir/uses';
import { conditionIn, countingOf } from '../counting';
import { Arithmetic } from './arithmetic';
import { exactly, isSettled, type Amount, type Domain } from './domain';

/** No loop lives to run more. */
const MAX_ROUNDS = 2 ** 42;

/** `amountOf` evaluates an expression where the loop begins. */
export function roundsOf(
  loop: Loop,
  amountOf: (expr: Expr) => Amount | undefined,
  domain: Domain,
): Amount {
  const unknown = exactly(MAX_ROUNDS);
  const condition = conditionIn(loop.body[0], loop);
  const counting = condition && countingOf(condition, loop.body.slice(1, -1), loop.body.slice(-1));
  if (typeof counting !== 'object' || counting.test === 'ne') return unknown;
  const { update, test, subtracts } = counting;
  const amounts = [read(update.variable), counting.to, counting.step].map(amountOf);
  if (!amounts.every((amount) => amount && isSettled(amount))) return unknown;
  const [from, to, step] = amounts as Amount[];
  const rises = test[0] === 'l';
  const least = rises !== subtracts ? step.lo : -step.hi;
  if (least < 1) return unknown;

  const [low, high] = rises ? [from, to] : [to, from];
  const last = Number(test[1] === 'e');
  const distance = high.poly.minus(low.poly).plus(last);
  const longest = Math.min(high.hi - low.lo + last, distance.interval.hi);
  const most = Math.min(Math.max(Math.ceil(longest / least), 0), MAX_ROUNDS);
  // Each round may load another bound. And to bound a long stride by its distance would ask too much of the launch.
  if (distance.constant !== undefined || isOpaque(counting.to) || step.lo !== step.hi)
    return exactly(most);
  const maximum = op('max', [read(update.variable), counting.to]) as Expr & { kind: 'op' };
  const { amount } = new Arithmetic(domain, undefined, 'nothing').apply(
    { ...maximum, type: 'f64' },
    [{ poly: distance, lo: -Infinity, hi: longest }, exactly(0)],
  );
  return { poly: amount.poly, lo: 0, hi: most };
}
