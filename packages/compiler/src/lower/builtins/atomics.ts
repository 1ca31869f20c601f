// `atomic.add(array, index, value)` and the rest, and JavaScript's own `Atomics`.
import { problem } from '../../diagnostics/reporter';
import { BLANK, declare, load, op as operation, read, variable } from '../../ir/build';
import { ATOMIC_OPS, isBig, isFloat, type AtomicOp } from '../../ir/nodes';
import { asArray } from '../arrays';
import { asScalar } from '../scalars';
import { VOID, type Signature } from '../values';

const OPERANDS: Partial<Record<AtomicOp, number>> = { load: 0, compareExchange: 2 };
const BITWISE = new Set<AtomicOp>(['and', 'or', 'xor']);

function signature(op: AtomicOp, standard: boolean): Signature {
  return {
    arity: 2 + (OPERANDS[op] ?? 1),
    lower(cx, [target, ...rest], at) {
      const array = asArray(target, at);
      const integral = standard || BITWISE.has(op);
      if (
        array.literal ||
        array.narrow === 'u8c' ||
        array.narrow === 'f16' ||
        (integral && isFloat(array.element))
      ) {
        const expected = integral
          ? 'an array of integers that wrap'
          : 'an array of integers that wrap, a Float32Array or a Float64Array';
        throw problem('type-mismatch', at, expected, 'another kind of array');
      }
      const [index, ...args] = rest.map((value) => cx.keep(asScalar(cx, value, at), 'operand'));
      if (op === 'store') {
        cx.emit({ kind: 'atomic', op, array, index, args, guarded: true, at });
        return standard && !isBig(array.element)
          ? operation('trunc', args, 'any', at)
          : standard
            ? args[0]
            : VOID;
      }
      const result = { ...variable('old', 'any'), at };
      cx.emit(declare(result, BLANK, at), {
        kind: 'atomic',
        op,
        array,
        index,
        args,
        result,
        like: load(array, index),
        guarded: true,
        at,
      });
      cx.fixed.set(result, undefined);
      return read(result, at);
    },
  };
}

export const ATOMICS: [string, Signature][] = ATOMIC_OPS.flatMap((op): [string, Signature][] => [
  [`superstep.atomic.${op}`, signature(op, false)],
  ...(op === 'min' || op === 'max'
    ? []
    : [[`Atomics.${op}`, signature(op, true)] as [string, Signature]]),
]);
