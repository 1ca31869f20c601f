// What the language provides: Math, Number and the built-ins of 'superstep'.
import { problem } from '../../diagnostics/reporter';
import { bigConstant } from '../../ir/bigints';
import { builtin, constant, op } from '../../ir/build';
import {
  AXIS_NAMES,
  BUILTINS,
  type Axis,
  type BuiltinName,
  type Expr,
  type Span,
  type Type,
} from '../../ir/nodes';
import { FLOAT_FUNCTIONS, OPS, ROUNDINGS, type OpName } from '../../ir/ops';
import { elementType, elementTypeLike, sharedArray } from '../arrays';
import type { Lowering } from '../context';
import { isTruthy } from '../objects/presence';
import { isHostValue, numberOfFlag } from '../region/host-values';
import { arrayOf } from '../objects/rooms';
import { sharedCollection } from '../objects/shared';
import { asScalar, power } from '../scalars';
import { describe, isView, VOID, type Intrinsic, type Signature, type Value } from '../values';
import { ATOMICS } from './atomics';
import { COOPERATIVE_MATRIX } from './cooperative';
import { INTRINSIC } from './escapes';
import { RANDOM } from './random';
import { SCRATCH } from './scratch';
import { WARP, warpBuiltin } from './warps';

const GLOBALS =
  /^(Array|ArrayBuffer|Math|Number|BigInt|Boolean|Object|isNaN|isFinite|console|Atomics|(Big)?(Ui|I)nt\d+\w*Array|Float\d+Array)$/;

export const isGlobal = (name: string): boolean => GLOBALS.test(name);

function builtinAxis(cx: Lowering, name: BuiltinName, axis: Axis, at: Span): Expr {
  if (name !== 'globalIdx' && name !== 'globalDim') cx.wholeBlocks = true;
  const { block } = cx.options;
  return name === 'blockDim' && block ? constant(block[axis], 'any') : builtin(name, axis, at);
}

export function intrinsicMember(cx: Lowering, owner: Intrinsic, name: string, at: Span): Value {
  const dimension = BUILTINS.find((candidate) => owner.name === `superstep.${candidate}`);
  if (dimension) {
    const axis = (AXIS_NAMES as readonly string[]).indexOf(name);
    if (axis < 0) throw problem('unknown-name', at, `${dimension}.${name}`);
    return builtinAxis(cx, dimension, axis as Axis, at);
  }
  if (owner.name === 'superstep.warp' && (name === 'size' || name === 'lane')) {
    return warpBuiltin(cx, name === 'size' ? 'warpSize' : 'warpLane', at);
  }
  if (owner.name === 'Math' || owner.name === 'Number') {
    const member: unknown = Reflect.get(owner.name === 'Math' ? Math : Number, name);
    if (typeof member === 'number') return constant(member, 'any');
  }
  return { kind: 'intrinsic', name: `${owner.name}.${name}` };
}

export function numeric(
  arity: number | undefined,
  lower: (args: Expr[], at: Span, cx: Lowering) => Expr,
): Signature {
  return {
    arity,
    lower: (cx, args, at) =>
      lower(
        args.map((a) => asScalar(cx, a, at)),
        at,
        cx,
      ),
  };
}

const direct = (name: OpName, type: Type = 'any'): Signature =>
  numeric(OPS[name].arity, (args, at) => op(name, args, type, at));

function numberOf(cx: Lowering, args: Value[], at: Span): Value {
  const flag = isHostValue(cx, args[0]) && numberOfFlag(cx, args[0], at);
  return flag || direct('numberOf').lower(cx, args, at);
}

function folding(name: 'min' | 'max' | 'hypot', single: OpName): Signature {
  return numeric(undefined, (args, at) => {
    if (args.length === 0) return constant(Math[name](), 'any');
    if (args.length === 1) return op(single, args, 'any', at);
    return args.reduce((a, b) => op(name, [a, b], 'any', at));
  });
}

function cast(type: Type): Signature {
  return numeric(1, ([value], at) => {
    if (value.kind !== 'const' || value.big !== undefined || value.text !== undefined)
      return { kind: 'op', op: 'convert', type, args: [value], at };
    if (type === 'i32' || type === 'u32') return constant(constant(value.value, type).value, 'any');
    return constant(type === 'f32' ? Math.fround(value.value) : value.value, type);
  });
}

const toBig = (value: Expr, type: Type, at: Span): Expr =>
  op('convert', [op('bigOf', [value], 'any', at)], type, at);

/** `BigInt.asIntN` and `asUintN`. */
function lowBits(type: 'i64' | 'u64'): Signature {
  return numeric(2, ([bits, value], at) => {
    if (
      bits.kind !== 'const' ||
      !Number.isInteger(bits.value) ||
      bits.value < 1 ||
      bits.value > 64
    ) {
      throw problem('type-mismatch', at, 'a constant from 1 to 64', 'another count of bits');
    }
    if (value.kind === 'const' && value.big !== undefined)
      return bigConstant((type === 'i64' ? BigInt.asIntN : BigInt.asUintN)(bits.value, value.big));
    if (value.kind === 'const' && !value.neutral)
      throw problem('type-mismatch', at, 'a bigint', 'another constant');
    const cut = (whole: Expr): Expr => op('convert', [whole], type, at);
    const spare = bigConstant(BigInt(64 - bits.value));
    return bits.value === 64
      ? cut(value)
      : op('sar', [cut(op('shl', [value, spare], 'any', at)), spare], 'any', at);
  });
}

const MATH_OPS = [
  ...FLOAT_FUNCTIONS,
  ...ROUNDINGS,
  ...(['abs', 'sign', 'atan2', 'fround', 'f16round', 'imul', 'clz32'] as const),
];

export function barrier(cx: Lowering, at: Span): Value {
  cx.wholeBlocks = true;
  cx.emit({ kind: 'barrier', at });
  return VOID;
}

const SIGNATURES = new Map<string, Signature>([
  ...MATH_OPS.map((name): [string, Signature] => [`Math.${name}`, direct(name)]),
  ['Math.min', folding('min', 'toNumber')],
  ['Math.max', folding('max', 'toNumber')],
  ['Math.hypot', folding('hypot', 'abs')],
  ['Math.pow', numeric(2, ([base, exponent], at, cx) => power(cx, base, exponent, at))],
  ['Number', { arity: 1, lower: numberOf }],
  ['BigInt', direct('bigOf')],
  ['BigInt.asIntN', lowBits('i64')],
  ['BigInt.asUintN', lowBits('u64')],
  ['Object.freeze', { arity: 1, lower: (_, [value]) => value }],
  ['Boolean', { arity: 1, lower: (cx, [value], at) => isTruthy(cx, value, at) }],
  ['isNaN', direct('isNaN', 'bool')],
  ['isFinite', direct('isFinite', 'bool')],
  ['Number.isNaN', direct('isNaN', 'bool')],
  ['Number.isFinite', direct('isFinite', 'bool')],
  ['Number.isInteger', direct('isInteger', 'bool')],
  [
    'Number.isSafeInteger',
    numeric(1, ([given], _, cx) => {
      const value = cx.reusable(given);
      const small = op('lt', [op('abs', [value], 'any'), constant(2 ** 53, 'any')]);
      return op('and', [op('isInteger', [value]), small]);
    }),
  ],
  ['superstep.i32', cast('i32')],
  ['superstep.u32', cast('u32')],
  ['superstep.f32', cast('f32')],
  ['superstep.f64', cast('f64')],
  ['superstep.f16', direct('f16round')],
  ['superstep.i64', numeric(1, ([value], at) => toBig(value, 'i64', at))],
  ['superstep.u64', numeric(1, ([value], at) => toBig(value, 'u64', at))],
  ['superstep.popcount', direct('popcount')],
  [
    'superstep.mulHigh',
    numeric(2, (args, at) => {
      const words = args.map((arg) => op('ushr', [arg, constant(0, 'any')], 'any', at));
      return op('mulHigh', words, words.every(({ kind }) => kind === 'const') ? 'any' : 'u32', at);
    }),
  ],
  ['superstep.intrinsic', INTRINSIC],
  ['superstep.cooperativeMatrix', COOPERATIVE_MATRIX],
  ...ATOMICS,
  ...WARP,
  ...SCRATCH,
  ...RANDOM,
  ['superstep.barrier', { arity: 0, lower: (cx, _, at) => barrier(cx, at) }],
  [
    'superstep.superstep',
    {
      arity: 1,
      lower(cx, [body], at) {
        if (body.kind !== 'function') {
          throw problem('type-mismatch', at, 'a function', describe(body));
        }
        cx.call({ callee: { ...body, name: 'superstep' }, args: [], at });
        return barrier(cx, at);
      },
    },
  ],
  [
    'superstep.shared',
    {
      arity: 2,
      lower: (cx, [type, size], at) =>
        type.kind === 'collection' || (type.kind === 'record' && !isView(type))
          ? sharedCollection(cx, type, asScalar(cx, size, at), at)
          : sharedArray(cx, elementTypeLike(type, at), asScalar(cx, size, at), at),
    },
  ],
]);

/** How to lower a call. It is looked up first, so that a refused call's arguments add no noise. */
export function signatureOf({ name }: Intrinsic, at: Span): Signature {
  if (name.endsWith('Array.of')) {
    const element = elementType({ kind: 'intrinsic', name: name.slice(0, -'.of'.length) }, at);
    return { lower: (cx, args) => arrayOf(cx, args, at, element) };
  }
  const signature = SIGNATURES.get(name);
  if (!signature) throw problem('unsupported-call', at, name.replace('superstep.', ''));
  return signature;
}
