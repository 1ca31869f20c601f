import type { Type } from '../../ir/nodes';

/** In order: where two meet, the later holds both. */
const NUMBERS = ['whole', 'number', 'rounded', 'double', 'single'] as const;
const OTHERS = ['bigNat', 'bigSum', 'i64', 'u64', 'text'] as const;
const ORDER = ['none', 'bool', ...NUMBERS, ...OTHERS] as const;

/**
 * What sort of JavaScript values an expression has. Every number is a double here. Its kind only finds
 * mistakes, and keeps an index and a fraction apart when they go through one helper: a `number` comes
 * from outside and may be either, and a `rounded` is what `Math.floor` makes of a fraction.
 * `bigNat` fits both `i64` and `u64`. A `bigSum` is a sum or product of those: unsigned, until it meets
 * an `i64`. A `text` is one of the kernel's strings.
 */
export type Kind = (typeof ORDER)[number];

const TYPES: Partial<Record<Kind, Type>> = {
  bool: 'bool',
  bigNat: 'i64',
  bigSum: 'u64',
  i64: 'i64',
  u64: 'u64',
  text: 'i32',
};

const KINDS: Partial<Record<Type, Kind>> = {
  i32: 'whole',
  u32: 'whole',
  f32: 'single',
  f64: 'double',
};

export const typeOf = (kind: Kind): Type => TYPES[kind] ?? 'f64';
export const kindOfType = (type: Type): Kind => KINDS[type] ?? (type as Kind);
export const isFractional = (kind: Kind): boolean => kind === 'single' || kind === 'double';
export const isBigint = (kind: Kind): boolean =>
  kind === 'bigNat' || kind === 'bigSum' || kind === 'i64' || kind === 'u64';
/** Arithmetic takes a boolean as 0 or 1. */
export const numeric = (kind: Kind): Kind => (kind === 'bool' ? 'whole' : kind);

/** To mix numbers, bigints and strings is an error, which families.ts reports. */
export const join = (a: Kind, b: Kind): Kind => (ORDER.indexOf(a) > ORDER.indexOf(b) ? a : b);

export const kindOfNumber = (value: number): Kind =>
  Number.isInteger(value) ? 'whole' : Number.isFinite(value) ? 'double' : 'rounded';

export const kindOfBigint = (value: bigint): Kind =>
  value < 0n ? 'i64' : value < 2n ** 63n ? 'bigNat' : 'u64';
