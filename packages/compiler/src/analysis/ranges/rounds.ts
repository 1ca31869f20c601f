// The most rounds that a loop can run.
import { constant, isOp, not, op, read } from '../../ir/build';
import type { Expr, If, Loop } from '../../ir/nodes';
import { isOpaque } from '../../ir/uses';
import { conditionIn, countingIn } from '../counting';
import { Arithmetic } from './arithmetic';
import { exactly, isSettled, type Amount, type Domain } from './domain';
import { ZERO } from './polynomial';
import type { Path } from './prover';

/** No loop lives to run more. */
const MAX_ROUNDS = 2 ** 42;

/** `amountOf` evaluates an expression where the loop begins. */
export function roundsOf(
  loop: Loop,
  amountOf: (expr: Expr) => Amount | undefined,
  domain: Domain,
): Amount {
  const unknown = exactly(MAX_ROUNDS);
  const counting = countingIn(loop);
  if (!counting || counting.test === 'ne') return unknown;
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

/** A count of rounds that no thread passes, such as `2 * radius + 1` for a window that is cut at the edges. */
export function inAnyThread(rounds: Amount, domain: Domain, path: Path): Amount {
  const span = rounds.poly.newest?.cases?.[0].value;
  const ceilings = span
    ? domain.ceilings(span, path).filter(({ needs }) => needs.length === 0)
    : [];
  if (ceilings.length === 0) return rounds;
  const least = domain.extremeAtLaunch(
    'min',
    ceilings.map(({ bound }) => bound),
  );
  return { ...rounds, poly: domain.extremeAtLaunch('max', [least, ZERO]) };
}

/** `i !== n` is `i < n` for a counter that rises by one and starts no higher, and `i` alone is `i !== 0`. */
export function withOrderedTest(
  loop: Loop,
  amountOf: (expr: Expr) => Amount | undefined,
  domain: Domain,
  path: Path,
): Loop | undefined {
  const [exit, ...round] = loop.body;
  const testing = (condition: Expr): Loop => ({
    ...loop,
    body: [{ ...(exit as If), test: not(condition) }, ...round],
  });
  const given = conditionIn(exit, loop);
  const isTruth = given && isOp(given, 'truthy');
  if (!given || !(isTruth || isOp(given, 'ne'))) return undefined;
  const counting = countingIn(
    isTruth ? testing(op('ne', [given.args[0], constant(0, given.args[0].type)])) : loop,
  );
  if (counting?.step.kind !== 'const' || Math.abs(counting.step.value) !== 1) return undefined;
  const sign = counting.step.value * (counting.subtracts ? -1 : 1);
  const sides = [read(counting.update.variable), counting.to];
  const [from, to] = sides.map(amountOf);
  const isOrdered =
    from &&
    to &&
    [from, to].every(isSettled) &&
    !isOpaque(counting.to) &&
    domain.holds([to.poly.minus(from.poly).times(sign)], path, 'likely');
  return isOrdered ? testing(op(sign > 0 ? 'lt' : 'gt', sides, 'bool', given.at)) : undefined;
}
