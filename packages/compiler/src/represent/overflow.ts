// The tests that a counter, or what is declared as an `i32` or a `u32`, still fits its 32 bits.
import { I32, rangeOf, U32 } from '../analysis/ranges/domain';
import {
  constant,
  convert,
  declare,
  fail,
  int,
  isOp,
  jump,
  not,
  op,
  read,
  variable,
  when,
} from '../ir/build';
import {
  I32_MAX,
  I32_MIN,
  isWord,
  type Assign,
  type Expr,
  type Loop,
  type Op,
  type Stmt,
} from '../ir/nodes';
import { isOpaque } from '../ir/uses';
import { jumpsTo } from '../ir/walk';
import { conditionIn, countingOf } from '../analysis/counting';
import type { Values } from './values';

/** The value of a `fit`. Its test is added to `before`. */
export function fitted(values: Values, { args: [value], type, at }: Op, before: Stmt[]): Expr {
  const { precision, integers, indexes, floats, options } = values;
  const bits = (): Expr => convert(integers.bits(value, true), type);
  if (options.unchecked) return bits();
  const reject = (test: Expr): number => before.push(when(test, [fail(at, [], 'wrap')], [], at));
  const { lo, hi } = rangeOf(type);

  const isStep = (isOp(value, 'add') || isOp(value, 'sub')) && type === 'i32';
  if (isStep && precision.isIn(value.args[0], I32) && value.args[1].kind === 'const') {
    const step = value.op === 'add' ? value.args[1].value : -value.args[1].value;
    if (Math.abs(step) <= I32_MAX) {
      const from = integers.exact(value.args[0]);
      reject(step > 0 ? op('gt', [from, int(hi - step)]) : op('lt', [from, int(lo - step)]));
      return bits();
    }
  }
  const estimate =
    type === 'i32' &&
    !precision.isExact(value) &&
    precision.rangeOf(value) &&
    indexes.estimate(value);
  if (estimate) {
    const [low, near] = estimate.map((part) => variable('value', part.type));
    before.push(declare(low, estimate[0], at), declare(near, estimate[1], at));
    // Bits that have wrapped are 2^32 from the number, or more.
    const gap = op('abs', [op('sub', [read(near), convert(read(low), 'f32')])]);
    reject(op('gt', [gap, constant(2 ** 31, 'f32')]));
    return read(low);
  }
  const whole = precision.isExact(value) ? integers.exact(value) : floats.natural(value, 'wholes');
  const held = variable('value', whole.type);
  before.push(declare(held, whole, at));
  const word = convert(read(held), type);
  // A word of the other sign comes back unchanged from any conversion, so its top bit is tested.
  if (isWord(held.type) && held.type !== type)
    reject(op('lt', [convert(read(held), 'i32'), int(0)]));
  else reject(op('ne', [convert(word, held.type), read(held)]));
  return word;
}

/**
 * A counted loop needs no test in its rounds. It ends at the last value that fits, and its bound is tested
 * afterwards. `rewrite` represents the rest of its body.
 */
export function withBoundTested(
  values: Values,
  loop: Loop,
  rewrite: (body: Stmt[]) => Stmt[],
): Stmt[] | undefined {
  const { precision, integers, options } = values;
  const last = loop.body.at(-1);
  const fit = last?.kind === 'assign' && isOp(last.value, 'convert') && last.value.args[0];
  const condition = conditionIn(loop.body[0], loop);
  if (!fit || !isOp(fit, 'fit') || fit.type !== 'i32' || !condition || options.unchecked)
    return undefined;
  const [update, inner] = [{ ...last, value: fit.args[0] } as Assign, loop.body.slice(1, -1)];
  const counting = countingOf(condition, inner, [update]);
  if (typeof counting !== 'object' || jumpsTo(inner, loop.label)) return undefined;
  const { test, to, step, subtracts } = counting;
  const counter = values.replaced(update.variable);
  if (step.kind !== 'const' || test === 'ne' || counter.type !== 'i32') return undefined;
  const move = subtracts ? -step.value : step.value;
  const rises = test[0] === 'l';
  const isWordBound = precision.isIn(to, I32) || (rises && precision.isIn(to, U32));
  if (!isWordBound || isOpaque(to) || rises !== move > 0 || !precision.isIn(step, I32))
    return undefined;

  const beyond = test[1] === 't' ? Math.sign(move) : 0;
  const bound = integers.exact(to);
  const limit = constant((rises ? I32_MAX : I32_MIN) - move + beyond, bound.type);
  const end = convert(op(rises ? 'min' : 'max', [bound, limit]), 'i32');
  const goesOn = op(test, [read(counter), end]);
  const next = { ...(integers.bits(update.value, true) as Op), plain: true };
  const body = [
    when(not(goesOn), [jump(loop.label)], [], loop.body[0].at),
    ...rewrite(inner),
    { ...update, variable: counter, value: next },
  ];
  const isFar = op(rises ? 'gt' : 'lt', [bound, limit]);
  // A longer step may leap from before the limit to past the bound.
  const isShort = op(test, [convert(read(counter), bound.type), bound]);
  const overflows = Math.abs(move) > 1 ? op('and', [isFar, isShort]) : isFar;
  return [
    { ...loop, counter: loop.counter && values.replaced(loop.counter), body },
    when(overflows, [fail(fit.at, [], 'wrap')], [], fit.at),
  ];
}
