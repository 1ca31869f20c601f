import { mulHigh, popcount } from '@superstep/runtime';
import type { Type } from './nodes';

/** Which operand types an operation takes once the IR is typed. All its operands have one type. */
type Domain = 'bool' | 'number' | 'word' | 'float' | 'special';

export interface OpInfo {
  arity: number;
  domain: Domain;
  /** Absent when the result has the operands' type. */
  result?: Type;
  /** The operation in JavaScript, which is its definition. Booleans are 0 and 1. */
  evaluate?: (...args: number[]) => number | boolean;
}

type Evaluate = OpInfo['evaluate'];

const unary = (domain: Domain, evaluate?: Evaluate): OpInfo => ({ arity: 1, domain, evaluate });
const binary = (domain: Domain, evaluate?: Evaluate): OpInfo => ({ arity: 2, domain, evaluate });
const test = (info: OpInfo): OpInfo => ({ ...info, result: 'bool' });
const special = (arity: number, evaluate?: Evaluate): OpInfo => ({
  arity,
  domain: 'special',
  evaluate,
});

export const FLOAT_FUNCTIONS = [
  ...['sqrt', 'cbrt', 'exp', 'expm1', 'log', 'log1p', 'log2', 'log10'],
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan'],
  ...['sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'],
] as const satisfies readonly (keyof Math)[];
/** They must give a whole result exactly, which no GPU's own library promises. */
export const OFTEN_WHOLE: readonly string[] = ['cbrt', 'log2', 'log10', 'hypot'];
export const ROUNDINGS = ['floor', 'ceil', 'trunc', 'round'] as const;

function fromMath<Name extends (typeof FLOAT_FUNCTIONS | typeof ROUNDINGS)[number]>(
  names: readonly Name[],
): Record<Name, OpInfo> {
  const entries = names.map((name) => [name, unary('float', Math[name])]);
  return Object.fromEntries(entries) as Record<Name, OpInfo>;
}

export const OPS = {
  and: binary('bool', (a, b) => a && b),
  or: binary('bool', (a, b) => a || b),
  not: unary('bool', (a) => !a),
  select: special(3, (condition, a, b) => (condition ? a : b)),

  add: binary('number', (a, b) => a + b),
  sub: binary('number', (a, b) => a - b),
  mul: binary('number', (a, b) => a * b),
  rem: binary('number', (a, b) => a % b),
  neg: unary('number', (a) => -a),
  abs: unary('number', Math.abs),
  sign: unary('number', Math.sign),
  min: binary('number', Math.min),
  max: binary('number', Math.max),

  lt: test(binary('number', (a, b) => a < b)),
  le: test(binary('number', (a, b) => a <= b)),
  gt: test(binary('number', (a, b) => a > b)),
  ge: test(binary('number', (a, b) => a >= b)),
  eq: test(binary('special', (a, b) => a === b)),
  ne: test(binary('special', (a, b) => a !== b)),
  /** Whether an index is inside an array of the given length. */
  within: test(binary('word', (index, length) => index >= 0 && index < length)),

  divTrunc: binary('number', (a, b) => Math.trunc(a / b)),
  divFloor: binary('number', (a, b) => Math.floor(a / b)),
  divCeil: binary('number', (a, b) => Math.ceil(a / b)),
  divRound: binary('number', (a, b) => Math.round(a / b)),
  /** A half goes to the even side. */
  divEven: binary('number'),

  bitAnd: binary('word', (a, b) => a & b),
  bitOr: binary('word', (a, b) => a | b),
  bitXor: binary('word', (a, b) => a ^ b),
  bitNot: unary('word', (a) => ~a),
  shl: binary('word', (a, b) => a << b),
  /** Shifts zeros into a `u32`, and the sign into an `i32`. */
  shr: binary('word', (a, b) => (a < 0 ? a >> b : a >>> b)),
  clz32: unary('word', Math.clz32),
  popcount: unary('word', popcount),

  div: binary('float', (a, b) => a / b),
  /** A division whose whole-number results must be exact, even where the device divides loosely. */
  quotient: binary('float', (a, b) => a / b),
  /** The same for a square root. */
  exactRoot: unary('float', Math.sqrt),
  pow: binary('float', Math.pow),
  atan2: binary('float', Math.atan2),
  hypot: binary('float', Math.hypot),
  fround: unary('float', Math.fround),
  f16round: unary('float'),
  ...fromMath(FLOAT_FUNCTIONS),
  ...fromMath(ROUNDINGS),
  isNaN: test(unary('float', Number.isNaN)),
  isFinite: test(unary('float', Number.isFinite)),
  isInteger: test(unary('float', Number.isInteger)),
  truthy: test(unary('float', Boolean)),

  /** Converts to the expression's type as a typed array's store does. */
  convert: special(1, (a) => a),

  /** The number, if it is an `i32`. If not, some negative `i32`. */
  toIndex: special(1, (a) => ((a | 0) === a ? a : -1)),

  /** (low bits, estimate) of a whole number: as `toIndex`. See represent/indexes.ts. */
  nearIndex: special(2),
  /** (low bits, estimate): a closer estimate, which is exact for a small number. */
  sharpened: special(2),

  // Until numbers are represented.
  /** Its operand, which was declared as an `f32` and so may be rounded to one. */
  single: unary('float'),
  /** Its operand, which was declared as an `f64` and so is computed in doubles throughout. */
  double: unary('float'),
  /** The low bits of a bigint, or of a whole number as if no double had rounded it on the way. */
  wrap: special(1, (a) => a | 0),
  /** The number as an `i32` or a `u32`. If it is none, the launch is rejected. */
  fit: special(1),
  /** Whether the number is an `i32`. */
  isWord: test(unary('float', (a) => (a | 0) === a)),

  /** (targets): whether the code is being printed for one of a set of targets, given as bits. */
  onTarget: special(1),

  /** (i64, u64): negative, zero or positive as the first is below, at or above the second. */
  signedOrder: special(2),
  /** A bigint that its type may not hold, from its `Parts`. */
  fromParts: special(3),

  // Narrow elements.
  halfBits: special(1),
  halfValue: special(1),
  /** As a store into a `Uint8ClampedArray` converts. */
  clampByte: special(1),

  // Reading outside an array.
  /** (index, length, site): the index if it is in range. If not, notes the fault and gives 0. */
  check: special(3),
  /** Whether this thread has noted a fault. */
  faulted: special(0),

  // Vectors. Any other operation on a vector works lane by lane, and skips no operand.
  /** (scalar): that value in every lane. */
  broadcast: special(1),
  /** (first, stride): a value that grows by a constant from lane to lane. */
  ramp: special(2),
  /** (mask): whether any lane is set. */
  any: special(1),
  /** (mask): an `i32` with a bit for each lane. */
  laneBits: special(1),
  /** (index, length, site, mask): as `check`, for the lanes of the mask. */
  checkLanes: special(4),

  // What the support library is built on.
  /** (float): the `i32` or `u32` nearest to zero, for a value known to be in range. */
  truncate: special(1),
  floatBits: special(1),
  bitsFloat: special(1),
  high: special(1),
  low: special(1),
  pair: special(2),
  /** (u32): the double that has this high word, and a low word of zero. */
  fromHigh: special(1),
  mulHigh: binary('word', mulHigh),
  fma: { arity: 3, domain: 'float' },
  /** Its operand, rounded, and as a value that a driver's algebra cannot see into. */
  opaque: unary('float'),
  roundEven: unary('float'),
  /** The target's own function, without JavaScript's special cases. */
  rawPow: binary('float'),
  rawExp: unary('float'),
  /** A `rawPow` that is inexact for a base near 1. */
  loosePow: binary('float'),

  // JavaScript's operators that typing turns into the ones above.
  toNumber: special(1, (a) => a),
  ushr: special(2, (a, b) => a >>> b),
  sar: special(2, (a, b) => a >> b),
  imul: special(2, Math.imul),
  /** The bits of a number as a half, as a single, and (number, 0 or 32) a word of those of a double. */
  halfPattern: special(1),
  singleBits: special(1),
  doubleBits: special(2),
  /** The float that has these bits. A double's low word comes first. */
  halfOf: special(1),
  singleOf: special(1),
  doubleOf: special(2),
  /** `Number(x)` and `BigInt(x)`. */
  numberOf: special(1, (a) => a),
  bigOf: special(1),

  // In a run of loops, whose variables may hold any of JavaScript's values: see host.ts.
  /** (object, name). */
  member: special(2),
  /** (code): undefined (1) or null (2). */
  nothing: special(1),
  /** (value, code): whether it is undefined (1), null (2), or either (0). */
  isNothing: test(special(2)),
  looseEq: test(special(2)),
  /** The number that stands for a value in a column of codes: see lower/region/codes.ts. */
  codeOf: special(1),
  /** (row, column, cells): an index into an array of arrays. See host-rows.ts. */
  cellOf: special(3),
  /** For the host: the operands of `Host.newRows`, with the code of the last. */
  newRows: special(7),
  /** For the host: an array of so many elements, like the first operand, that only the device has. */
  scratchFor: special(2),
  /** For the host: so many empty slots. What is stored in them is pushed to the first operand at the end. */
  slotsFor: special(2),
  /** The same for stores from an index on, and 1 if the loop also reads the array. */
  compactionFor: special(4),
  /** Its operand. If that is no `i32`, the loops run as they are written. */
  asInteger: special(1),
} satisfies Record<string, OpInfo>;

export type OpName = keyof typeof OPS;

export const COMPARISONS = ['lt', 'le', 'gt', 'ge', 'eq', 'ne'] as const;
export type Comparison = (typeof COMPARISONS)[number];
export const isComparison = (op: OpName): op is Comparison =>
  (COMPARISONS as readonly string[]).includes(op);
export const isRounding = (op: OpName): boolean => (ROUNDINGS as readonly string[]).includes(op);

/** The division that a rounding of a quotient is. */
export const DIVISIONS = {
  floor: 'divFloor',
  ceil: 'divCeil',
  trunc: 'divTrunc',
  round: 'divRound',
  roundEven: 'divEven',
} as const;
const ROUNDED_BY = new Map(
  Object.entries(DIVISIONS).map(([rounding, division]) => [division, rounding]),
);
export const roundingOf = (op: OpName): OpName | undefined =>
  ROUNDED_BY.get(op as never) as OpName | undefined;
export const isDivision = (op: OpName): boolean => roundingOf(op) !== undefined;

/** The opposite comparison. It holds for integers only, since every order with NaN is false. */
export const NEGATED: Record<Comparison, Comparison> = {
  lt: 'ge',
  le: 'gt',
  gt: 'le',
  ge: 'lt',
  eq: 'ne',
  ne: 'eq',
};
/** The same comparison with its operands swapped. */
export const MIRRORED: Record<Comparison, Comparison> = {
  lt: 'gt',
  le: 'ge',
  gt: 'lt',
  ge: 'le',
  eq: 'eq',
  ne: 'ne',
};
