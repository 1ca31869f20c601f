// `Math.random`, and the generator behind it, which the standard library offers too.
import { problem } from '../../diagnostics/reporter';
import { declare, read } from '../../ir/build';
import { local } from '../../ir/formulas';
import { draw } from '../../ir/random';
import { tupleOf } from '../objects/records';
import { philoxOf } from '../random/philox';
import { asScalar } from '../scalars';
import type { Signature } from '../values';

const MATH_RANDOM: Signature = {
  arity: 0,
  lower(cx, _, at) {
    // A constant that calls it has the value that the host drew, which a launch reads.
    if (cx.setting.constant) throw problem('unsupported-call', at, 'Math.random');
    const value = { ...local('random'), at };
    cx.emit(declare(value, draw(at), at));
    cx.fixed.set(value, undefined);
    return read(value, at);
  },
};

const PHILOX: Signature = {
  arity: 6,
  lower(cx, args, at) {
    const words = args.map((arg) => asScalar(cx, arg, at));
    return tupleOf(
      cx,
      philoxOf(words, (value) => cx.keep(value, 'mixed')),
      at,
    );
  },
};

export const RANDOM: [string, Signature][] = [
  ['Math.random', MATH_RANDOM],
  ['superstep.forStd.philox', PHILOX],
];
