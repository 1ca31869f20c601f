// Folding of bigints. Before typing they have any size, as in JavaScript.
import { isBig, type Const, type Expr, type Op, type Type } from './nodes';
import type { OpName } from './ops';

export function bigConstant(value: bigint, type: Type = 'any'): Const {
  const big =
    type === 'i64' ? BigInt.asIntN(64, value) : type === 'u64' ? BigInt.asUintN(64, value) : value;
  return { kind: 'const', type, value: Number(big), big };
}

export const LIMIT = 2n ** 64n;

/** Whether an `i64` or a `u64` holds it. */
export const isHeld = (value: bigint): boolean => value >= -LIMIT / 2n && value < LIMIT;

export const fitOneType = (constants: Const[]): boolean =>
  (['i64', 'u64'] as const).some((type) =>
    constants.every(({ big = 0n }) => bigConstant(big, type).big === big),
  );

/** The value is the `u64` `low`, less 2^64 if it is negative. If it has overflowed, only `low` is known. */
export type Parts = [low: Expr, negative: Expr, overflowed: Expr];

const flag = (value: boolean): Expr => ({ kind: 'const', type: 'bool', value: Number(value) });

export const partsOfConstant = (value: bigint): Parts => [
  bigConstant(value, 'u64'),
  flag(value < 0n),
  flag(value >= LIMIT || value < -LIMIT),
];

export const fromParts = (...args: Parts): Expr => ({
  kind: 'op',
  op: 'fromParts',
  type: 'u64',
  args,
});

/** Keeps a typo from making a number that fills the memory. */
const MAX_BITS = 256n;
const isModest = (count: bigint): boolean => count >= -MAX_BITS && count <= MAX_BITS;
/** A division by zero is left, since an offloaded loop must throw there. */
const quotient = (a: bigint, b: bigint): bigint | undefined => (b ? a / b : undefined);
const shiftRight = (a: bigint, b: bigint): bigint | undefined => (isModest(b) ? a >> b : undefined);

const FOLDS: Partial<Record<OpName, (a: bigint, b: bigint) => bigint | boolean | undefined>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: quotient,
  divTrunc: quotient,
  rem: (a, b) => (b ? a % b : undefined),
  pow: (a, b) => (b >= 0n && isModest(b) ? a ** b : undefined),
  neg: (a) => -a,
  toNumber: (a) => a,
  bigOf: (a) => a,
  bitAnd: (a, b) => a & b,
  bitOr: (a, b) => a | b,
  bitXor: (a, b) => a ^ b,
  bitNot: (a) => ~a,
  shl: (a, b) => (isModest(b) ? a << b : undefined),
  shr: shiftRight,
  sar: shiftRight,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  truthy: (a) => a !== 0n,
};

/** Folds an operation on constants that takes or gives a bigint. */
export function foldBig({ op, type }: Op, args: Const[]): Expr | undefined {
  const [first] = args;
  if (op === 'bigOf' || (op === 'convert' && isBig(type))) {
    const whole =
      first.big !== undefined || (Number.isInteger(first.value) && first.text === undefined);
    return whole ? bigConstant(first.big ?? BigInt(first.value), type) : undefined;
  }
  if (op === 'numberOf') return { kind: 'const', type, value: first.value };
  if (args.some(({ big }) => big === undefined || big >> MAX_BITS > 0n || big >> MAX_BITS < -1n))
    return undefined;
  const result = FOLDS[op]?.(first.big!, args.at(-1)!.big!);
  if (typeof result === 'boolean') return { kind: 'const', type: 'bool', value: Number(result) };
  if (result === undefined) return undefined;
  const folded = bigConstant(result, type);
  // A wrap is left for the device, so that the `check` device sees it.
  return folded.big === result ? folded : undefined;
}
