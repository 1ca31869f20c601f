// Which JavaScript values a scalar parameter or a record's field takes, and how a device holds them.
import { digest, type Scalar } from '../artifact';
import { show } from '../errors';

const isRoundedWhole = (value: number): boolean =>
  Math.fround(value) !== value && Number.isSafeInteger(value);

/** Undefined if the value is not of that type. A 64-bit integer stays a bigint. */
export function encode(scalar: Scalar, value: unknown): number | bigint | undefined {
  const { type, strings } = scalar;
  if (typeof value === 'number') {
    if (type === 'f32' && scalar.isNumber && isRoundedWhole(value)) return undefined;
    if (type === 'f32' || type === 'f64') return value;
    const held = type === 'i32' && !strings ? value | 0 : type === 'u32' ? value >>> 0 : undefined;
    return held === value ? held : undefined;
  }
  if (typeof value === 'boolean') return type === 'bool' ? Number(value) : undefined;
  if (typeof value === 'string') return strings?.includes(value) ? digest(value) : undefined;
  if (typeof value !== 'bigint') return undefined;
  const held =
    type === 'i64'
      ? BigInt.asIntN(64, value)
      : type === 'u64'
        ? BigInt.asUintN(64, value)
        : undefined;
  return held === value ? held : undefined;
}

const EXPECTED = {
  bool: 'a boolean',
  i32: 'a whole number from -2147483648 to 2147483647',
  u32: 'a whole number from 0 to 4294967295',
  i64: 'a bigint from -(2n ** 63n) to 2n ** 63n - 1n',
  u64: 'a bigint from 0n to 2n ** 64n - 1n',
  f32: 'a number',
  f64: 'a number',
};

export function expectedBy({ type, strings, isNumber }: Scalar, value?: unknown): string {
  if (type === 'f32' && isNumber && typeof value === 'number')
    return 'a number that an f32 holds, since the kernel is marked f32 (declare it as i32, u32 or f64 to keep its digits)';
  const classes = strings?.map((tag) => /^([\w$]+)@[^@]*:\d+$/.exec(tag)?.[1]);
  if (classes?.every(Boolean))
    return `an instance of ${classes.join(' or ')}, with no method of its own, and of no subclass that the build does not see`;
  return strings ? strings.map(show).join(' or ') : EXPECTED[type];
}

export function decode({ type, strings }: Scalar, memory: DataView, at: number): unknown {
  if (type === 'f32') return memory.getFloat32(at, true);
  if (type === 'f64') return memory.getFloat64(at, true);
  if (type === 'u32') return memory.getUint32(at, true);
  if (type === 'i64') return memory.getBigInt64(at, true);
  if (type === 'u64') return memory.getBigUint64(at, true);
  const word = memory.getInt32(at, true);
  return type === 'bool'
    ? word !== 0
    : strings
      ? strings.find((text) => digest(text) === word)
      : word;
}
