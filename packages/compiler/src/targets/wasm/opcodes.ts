// The numbers of WebAssembly's instructions, from the binary format of its specification.

const each = (shapes: string, names: string): string =>
  shapes
    .split(' ')
    .flatMap((shape) => names.split(' ').map((name) => `${shape}.${name}`))
    .join(' ');

const INTEGER_TESTS = 'eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u';
const FLOAT_TESTS = 'eq ne lt gt le ge';
const FROM_INTEGERS = 'convert_i32_s convert_i32_u convert_i64_s convert_i64_u';

/** By prefix byte: runs of consecutive instructions, each with the number of its first. `_` skips one. */
const RUNS: Record<number, Record<number, string>> = {
  0: {
    0x00: 'unreachable _ block loop if else',
    0x0b: 'end br br_if _ return call',
    0x1a: 'drop select',
    0x20: 'local.get local.set local.tee global.get global.set',
    0x28: `${each('i32 i64 f32 f64', 'load')} ${each('i32', 'load8_s load8_u load16_s load16_u')}`,
    0x36: `${each('i32 i64 f32 f64', 'store')} i32.store8 i32.store16`,
    0x41: each('i32 i64 f32 f64', 'const'),
    0x45: each('i32 i64', `eqz ${INTEGER_TESTS}`),
    0x5b: each('f32 f64', FLOAT_TESTS),
    0x67: each(
      'i32 i64',
      'clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr',
    ),
    0x8b: each('f32 f64', 'abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign'),
    0xa7: 'i32.wrap_i64',
    0xac: 'i64.extend_i32_s i64.extend_i32_u',
    0xb2: `${each('f32', FROM_INTEGERS)} f32.demote_f64 ${each('f64', FROM_INTEGERS)} f64.promote_f32`,
    0xbc: 'i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64',
    0xc0: 'i32.extend8_s i32.extend16_s',
  },
  0xfc: {
    0: each('i32 i64', 'trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u'),
    8: 'memory.init',
  },
  0xfd: {
    0: 'v128.load _ _ v128.load16x4_s v128.load16x4_u',
    9: 'v128.load32_splat v128.load64_splat v128.store v128.const i8x16.shuffle',
    17: each('i32x4 i64x2 f32x4 f64x2', 'splat'),
    27: each('i32x4 i64x2 f32x4 f64x2', 'extract_lane replace_lane'),
    55: `${each('i32x4', INTEGER_TESTS)} ${each('f32x4 f64x2', FLOAT_TESTS)}`,
    77: each('v128', 'not and andnot or xor bitselect'),
    90: 'v128.store32_lane v128.store64_lane v128.load32_zero',
    94: 'f32x4.demote_f64x2_zero f64x2.promote_low_f32x4 _ _ i8x16.popcnt',
    103: each('f32x4', 'ceil floor trunc nearest'),
    116: 'f64x2.ceil f64x2.floor',
    122: 'f64x2.trunc _ _ i16x8.extadd_pairwise_i8x16_u _ i32x4.extadd_pairwise_i16x8_u',
    135: 'i16x8.extend_low_i8x16_s _ i16x8.extend_low_i8x16_u',
    148: 'f64x2.nearest',
    160: 'i32x4.abs i32x4.neg _ _ i32x4.bitmask',
    167: 'i32x4.extend_low_i16x8_s _ i32x4.extend_low_i16x8_u',
    171: each('i32x4', 'shl shr_s shr_u add _ _ sub _ _ _ mul min_s min_u max_s max_u'),
    193: 'i64x2.neg',
    199: 'i64x2.extend_low_i32x4_s _ i64x2.extend_low_i32x4_u',
    203: each('i64x2', 'shl shr_s shr_u add _ _ sub _ _ _ mul eq ne lt_s gt_s le_s ge_s'),
    222: 'i64x2.extmul_low_i32x4_u i64x2.extmul_high_i32x4_u',
    224: each('f32x4 f64x2', 'abs neg _ sqrt add sub mul div min max pmin pmax'),
    248: 'i32x4.trunc_sat_f32x4_s i32x4.trunc_sat_f32x4_u f32x4.convert_i32x4_s f32x4.convert_i32x4_u',
    252: 'i32x4.trunc_sat_f64x2_s_zero i32x4.trunc_sat_f64x2_u_zero',
    254: 'f64x2.convert_low_i32x4_s f64x2.convert_low_i32x4_u',
  },
  // These are named here by the IR's operation and the element's bytes.
  0xfe: {
    0x10: each('load store add sub and or xor exchange compareExchange', '4 8 1 2 _ _ _'),
  },
};

export function unsigned(value: number): number[] {
  const bytes: number[] = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  bytes.push(value);
  return bytes;
}

export const OPCODES = new Map(
  Object.entries(RUNS).flatMap(([prefix, runs]) =>
    Object.entries(runs).flatMap(([first, names]) =>
      names
        .split(' ')
        .map((name, i): [string, number[]] => [
          name,
          prefix === '0' ? [+first + i] : [+prefix, ...unsigned(+first + i)],
        ]),
    ),
  ),
);
