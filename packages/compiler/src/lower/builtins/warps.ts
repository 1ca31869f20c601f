// Warp operations, built on two that targets have: `shuffle` and `ballot`. So every kind of number
// keeps its meaning, and devices with one warp size add floats in the same order.
import { problem } from '../../diagnostics/reporter';
import {
  assign,
  BLANK,
  bool,
  builtin,
  constant,
  declare,
  jump,
  not,
  op,
  read,
  variable,
  when,
} from '../../ir/build';
import type { Expr, Span, WarpOp } from '../../ir/nodes';
import type { Lowering } from '../context';
import { repeat } from '../loops';
import { chooseValue } from '../objects/joins';
import { asScalar, toNumber, truthy } from '../scalars';
import type { Signature, Value } from '../values';
import { onTargets } from './escapes';

const ZERO = constant(0, 'any');
const ONE = constant(1, 'any');

export function warpBuiltin(
  cx: Lowering,
  name: 'warpSize' | 'warpLane' | 'warpLanes',
  at: Span,
): Expr {
  cx.wholeBlocks = true;
  return builtin(name, 0, at);
}

function primitive(cx: Lowering, name: WarpOp['op'], args: Expr[], like: Expr, at: Span): Expr {
  const result = { ...variable(name === 'shuffle' ? 'shuffled' : 'votes', 'any'), at };
  cx.wholeBlocks = true;
  cx.emit(declare(result, BLANK, at), { kind: 'warp', op: name, args, result, like, at });
  cx.fixed.set(result, undefined);
  return read(result, at);
}

/** The lane must exist. */
const shuffle = (cx: Lowering, value: Expr, lane: Expr, at: Span): Expr =>
  primitive(cx, 'shuffle', [value, lane], value, at);

const MASK: Expr = { kind: 'op', op: 'ushr', type: 'any', args: [ZERO, ZERO] };

const ballot = (cx: Lowering, test: Expr, at: Span): Expr =>
  primitive(cx, 'ballot', [test], MASK, at);

/** A ballot for each bit. CUDA's compiler makes twice the instructions of that, so it has its own. */
function match(cx: Lowering, args: Value[], at: Span): Value {
  if (args.length < 1 || args.length > 2)
    throw problem('argument-count', at, 'warp.match', 2, args.length);
  const [given, bits = constant(32, 'any')] = args.map((arg) => asScalar(cx, arg, at));
  if (bits.kind !== 'const' || !Number.isInteger(bits.value) || bits.value < 1 || bits.value > 32)
    throw problem('type-mismatch', at, 'a constant from 1 to 32', 'another count of bits');
  const value = cx.keep(op('bitOr', [given, ZERO], 'any', at));
  const byBallots = (): Expr => {
    const peers = variable('peers', 'any');
    cx.emit(declare(peers, op('bitOr', [ballot(cx, bool(true), at), ZERO], 'any'), at));
    repeat(cx, bits, at, true, (bit) => {
      const own = cx.keep(op('bitAnd', [op('sar', [value, bit], 'any'), ONE], 'any'), 'bit');
      const alike = op(
        'bitXor',
        [ballot(cx, truthy(own), at), op('sub', [own, ONE], 'any')],
        'any',
      );
      cx.emit(assign(peers, op('bitAnd', [read(peers), alike], 'any'), at));
    });
    return op('ushr', [read(peers), ZERO], 'any');
  };
  return chooseValue(
    cx,
    onTargets(['cuda']),
    () => primitive(cx, 'match', [value, bits], MASK, at),
    byBallots,
    at,
  );
}

function shuffleFrom(cx: Lowering, value: Expr, from: Expr, at: Span): Expr {
  const kept = cx.keep(value);
  const lane = cx.keep(
    op('bitAnd', [from, op('sub', [warpBuiltin(cx, 'warpSize', at), ONE], 'any')], 'any', at),
    'lane',
  );
  const exists = op('lt', [lane, warpBuiltin(cx, 'warpLanes', at)]);
  return shuffle(
    cx,
    kept,
    op('select', [exists, lane, warpBuiltin(cx, 'warpLane', at)], 'any'),
    at,
  );
}

/** Folds the upper half of the lanes onto the lower until one is left, and hands that to all. */
function reduce(cx: Lowering, name: 'add' | 'min' | 'max', value: Expr, at: Span): Expr {
  const [total, step] = [variable('total', 'any'), variable('step', 'any')];
  const own = warpBuiltin(cx, 'warpLane', at);
  const label = { name: 'fold' };
  const halved = (size: Expr): Expr => op('sar', [size, ONE], 'any');
  const [body] = cx.aside(() => {
    cx.emit(when(op('le', [read(step), ZERO]), [jump(label, at)], [], at));
    const lane = cx.keep(op('add', [own, read(step)], 'any'), 'lane');
    const exists = cx.keep(op('lt', [lane, warpBuiltin(cx, 'warpLanes', at)]), 'exists');
    const other = shuffle(cx, read(total), op('select', [exists, lane, own], 'any'), at);
    cx.emit(
      when(exists, [assign(total, op(name, [read(total), other], 'any', at), at)], [], at),
      assign(step, halved(read(step)), at),
    );
  });
  cx.emit(
    declare(total, toNumber(value), at),
    declare(step, halved(warpBuiltin(cx, 'warpSize', at)), at),
  );
  cx.emit({ kind: 'loop', label, body, counter: step, at });
  return shuffle(cx, read(total), ZERO, at);
}

const unary = (lower: (cx: Lowering, value: Expr, at: Span) => Expr): Signature => ({
  arity: 1,
  lower: (cx, [value], at) => lower(cx, asScalar(cx, value, at), at),
});

export const WARP: [string, Signature][] = Object.entries({
  sum: unary((cx, value, at) => reduce(cx, 'add', value, at)),
  min: unary((cx, value, at) => reduce(cx, 'min', value, at)),
  max: unary((cx, value, at) => reduce(cx, 'max', value, at)),
  ballot: unary((cx, test, at) => ballot(cx, truthy(test), at)),
  any: unary((cx, test, at) => truthy(ballot(cx, truthy(test), at))),
  all: unary((cx, test, at) => not(truthy(ballot(cx, not(truthy(test)), at)))),
  match: { lower: match },
  shuffle: {
    arity: 2,
    lower: (cx, [value, lane], at) =>
      shuffleFrom(cx, asScalar(cx, value, at), asScalar(cx, lane, at), at),
  } satisfies Signature,
}).map(([name, signature]) => [`superstep.warp.${name}`, signature]);
