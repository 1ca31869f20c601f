import { I32_MAX, I32_MIN, U32_MAX, type FloatType, type Type } from '../../ir/nodes';

/**
 * The set of JavaScript values that an expression can have. `nat` fits both `i32` and `u32`. A
 * `whole` is a float with no fraction, such as `Math.floor` gives; it may be infinite or NaN.
 * `bigNat` fits both `i64` and `u64`. A `bigSum` is a sum or product of those: unsigned, until it meets
 * an `i64`. A `text` is one of the kernel's strings.
 */
export type Kind =
  | 'none'
  | 'bool'
  | 'nat'
  | 'i32'
  | 'u32'
  | 'wide'
  | 'whole32'
  | 'whole64'
  | 'f32'
  | 'f64'
  | 'bigNat'
  | 'bigSum'
  | 'i64'
  | 'u64'
  | 'text';

const TYPES: Record<Kind, Type> = {
  none: 'i32',
  bool: 'bool',
  nat: 'i32',
  i32: 'i32',
  u32: 'u32',
  wide: 'wide',
  whole32: 'f32',
  whole64: 'f64',
  f32: 'f32',
  f64: 'f64',
  bigNat: 'i64',
  bigSum: 'u64',
  i64: 'i64',
  u64: 'u64',
  text: 'i32',
};

export const typeOf = (kind: Kind): Type => TYPES[kind];
export const isFractional = (kind: Kind): boolean => kind === 'f32' || kind === 'f64';
const isWhole = (kind: Kind): boolean => kind === 'whole32' || kind === 'whole64';
export const isBigint = (kind: Kind): boolean =>
  kind === 'bigNat' || kind === 'bigSum' || kind === 'i64' || kind === 'u64';
/** Booleans count, since arithmetic takes them as 0 and 1. */
export const isIntegral = (kind: Kind): boolean => !isFractional(kind) && !isWhole(kind);
export const fitsI32 = (kind: Kind): boolean => ['none', 'bool', 'nat', 'i32'].includes(kind);
export const numeric = (kind: Kind): Kind => (kind === 'bool' ? 'nat' : kind);
export const wholeOf = (type: Type): Kind => (type === 'f64' ? 'whole64' : 'whole32');

/** The smallest kind that holds both. */
export function join(a: Kind, b: Kind): Kind {
  if (a === b || b === 'none') return a;
  if (a === 'none') return b;
  // Mixing these with numbers is an error, which families.ts reports.
  for (const kind of ['text', 'u64', 'i64', 'bigSum', 'bigNat'] as const)
    if (a === kind || b === kind) return kind;
  if (isIntegral(a) && isIntegral(b)) {
    if (numeric(a) === 'nat') return numeric(b);
    return numeric(b) === 'nat' ? a : 'wide';
  }
  const type = typeOf(a) === 'f64' || typeOf(b) === 'f64' ? 'f64' : 'f32';
  return isFractional(a) || isFractional(b) ? type : wholeOf(type);
}

export function kindOfNumber(value: number, precision: FloatType): Kind {
  if (Number.isFinite(value) && !Number.isInteger(value)) return precision;
  if (!(Math.abs(value) <= 2 ** 64) || Object.is(value, -0)) return wholeOf(precision);
  if (value >= 0 && value <= U32_MAX) return value <= I32_MAX ? 'nat' : 'u32';
  return value >= I32_MIN && value < 0 ? 'i32' : 'wide';
}

export const kindOfBigint = (value: bigint): Kind =>
  value < 0n ? 'i64' : value < 2n ** 63n ? 'bigNat' : 'u64';
