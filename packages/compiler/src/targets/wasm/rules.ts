// The instructions for each operation, on one value and on a vector. In a template `T` is the operands'
// type or shape, `S` their sign and `R` the result's. An operation with only a scalar rule runs lane by
// lane, and one with neither comes from the support library.
import { eachOf, type RulesOf } from '../rules';

const unary = (name: string): string => `$0 T.${name}`;
const binary = (name: string): string => `$0 $1 T.${name}`;
const SAME = '$0';
const ORDERS = ['lt', 'le', 'gt', 'ge'];

const integers = (rules: Record<string, string>): RulesOf<string> =>
  Object.fromEntries(
    Object.entries(rules).flatMap(([name, rule]) => [
      [`${name}.int`, rule],
      [`${name}.big`, rule],
    ]),
  );

const COMMON: RulesOf<string> = {
  ...eachOf(['add', 'sub', 'mul', 'eq', 'ne'], '', binary),
  ...eachOf([...ORDERS, 'div', 'min', 'max'], '.float', binary),
  ...eachOf(['neg', 'abs', 'sqrt', 'floor', 'ceil', 'trunc'], '.float', unary),
  ...eachOf(ORDERS, '.int', (name) => binary(`${name}_S`)),
  quotient: binary('div'),
  roundEven: unary('nearest'),
  opaque: SAME,
  fma: '$0 $1 T.mul $2 T.add',
  isNaN: '$0 $0 T.ne',
  within: binary('lt_u'),
  ...eachOf(
    ['abs.u32', 'fround.f32', 'convert.int.int', 'convert.big.big', 'convert.f64.f64'],
    '',
    () => SAME,
  ),
};

/** A bigint's shift turns round if the count is negative, and does not count modulo 64. */
function bigShift(leftwards: boolean, isSigned: boolean): string {
  const by = (left: boolean, count: string): string => {
    const fits = `${count} i64.const:64 i64.lt_u`;
    return !left && isSigned
      ? `$0 ${count} i64.const:63 ${fits} select i64.shr_s`
      : `$0 ${count} i64.${left ? 'shl' : 'shr_u'} i64.const:0 ${fits} select`;
  };
  return `${by(!leftwards, 'i64.const:0 $1 i64.sub')} ${by(leftwards, '$1')} $1 i64.const:0 i64.lt_s select`;
}

/** A divisor of 0 gives 0. That of -1 must not reach the instruction either, as it could trap. */
function bigDivisions(type: 'i64' | 'u64'): RulesOf<string> {
  const isOdd = type === 'i64' ? '$1 i64.const:1 i64.add i64.const:2 i64.lt_u' : '$1 i64.eqz';
  const operands = `$0 i64.const:1 $1 ${isOdd} select`;
  return {
    [`rem.${type}`]: `${operands} i64.rem_S`,
    [`divTrunc.${type}`]: `$0 $1 i64.mul ${operands} i64.div_S ${isOdd} select`,
    [`shl.${type}`]: bigShift(true, type === 'i64'),
    [`shr.${type}`]: bigShift(false, type === 'i64'),
  };
}

const HIGH_WORD = 'i64.const:32 i64.shr_u i32.wrap_i64';

export const SCALAR_RULES: RulesOf<string> = {
  ...COMMON,
  ...eachOf(['and', 'or'], '', binary),
  not: unary('eqz'),
  select: '$1 $2 $0 select',

  ...eachOf(ORDERS, '.big', (name) => binary(`${name}_S`)),
  ...integers({
    neg: 'T.const:0 $0 T.sub',
    min: '$0 $1 $0 $1 T.lt_S select',
    max: '$0 $1 $0 $1 T.gt_S select',
  }),
  'abs.i32': 'i32.const:0 $0 i32.sub $0 $0 i32.const:0 i32.lt_s select',
  bitAnd: binary('and'),
  bitOr: binary('or'),
  bitXor: binary('xor'),
  bitNot: '$0 T.const:-1 T.xor',
  shl: binary('shl'),
  shr: binary('shr_S'),
  clz32: unary('clz'),
  popcount: unary('popcnt'),
  mulHigh: `$0 i64.extend_i32_u $1 i64.extend_i32_u i64.mul ${HIGH_WORD}`,
  'rem.plain': binary('rem_S'),
  'divTrunc.plain': binary('div_S'),
  ...bigDivisions('i64'),
  ...bigDivisions('u64'),
  signedOrder: 'i32.const:-1 $0 $1 i64.gt_u $0 $1 i64.lt_u i32.sub $0 i64.const:0 i64.lt_s select',

  isFinite: '$0 T.abs T.const:Infinity T.lt',
  truthy: '$0 T.abs T.const:0 T.gt',
  'fround.f64': '$0 f32.demote_f64 f64.promote_f32',

  'convert.bool.i32': SAME,
  'convert.int.big': '$0 i64.extend_i32_S',
  'convert.big.int': '$0 i32.wrap_i64',
  ...eachOf(['convert.int', 'convert.big'], '.float', () => '$0 R.convert_T_S'),
  'convert.f32.f64': '$0 f64.promote_f32',
  'convert.f64.f32': '$0 f32.demote_f64',
  // V8 checks the range of 64 bits with less work than that of 32.
  truncate: '$0 i64.trunc_sat_T_s i32.wrap_i64',
  floatBits: '$0 R.reinterpret_T',
  bitsFloat: '$0 R.reinterpret_T',
  high: `$0 i64.reinterpret_f64 ${HIGH_WORD}`,
  low: '$0 i64.reinterpret_f64 i32.wrap_i64',
  fromHigh: '$0 i64.extend_i32_u i64.const:32 i64.shl f64.reinterpret_i64',
};

/** A double holds any quotient of 32-bit integers closely enough to be cut. */
const halfQuotient = (a: string, b: string): string =>
  `${a} f64x2.convert_low_i32x4_S ${b} f64x2.convert_low_i32x4_S f64x2.div i32x4.trunc_sat_f64x2_S_zero`;
const QUOTIENT = `${halfQuotient('$0', '$1')} ${halfQuotient('$0 $0 shuffle:2,3,2,3', '$1 $1 shuffle:2,3,2,3')} shuffle:0,1,4,5`;

/**
 * Where any of its types has 64 bits, a rule works on two lanes at a time. A value of 32 bits is then in the
 * low half of its vector.
 */
export const VECTOR_RULES: RulesOf<string> = {
  ...COMMON,
  and: '$0 $1 v128.and',
  or: '$0 $1 v128.or',
  not: '$0 v128.not',
  select: '$1 $2 $0 v128.bitselect',

  ...eachOf(ORDERS, '.i64', (name) => binary(`${name}_s`)),
  ...eachOf(['min', 'max'], '.int', (name) => binary(`${name}_S`)),
  ...integers({ neg: unary('neg') }),
  'abs.i32': unary('abs'),
  bitAnd: '$0 $1 v128.and',
  bitOr: '$0 $1 v128.or',
  bitXor: '$0 $1 v128.xor',
  bitNot: '$0 v128.not',
  popcount: '$0 i8x16.popcnt i16x8.extadd_pairwise_i8x16_u i32x4.extadd_pairwise_i16x8_u',
  mulHigh: '$0 $1 i64x2.extmul_low_i32x4_u $0 $1 i64x2.extmul_high_i32x4_u shuffle:1,3,5,7',
  'divTrunc.plain': QUOTIENT,
  'rem.plain': `$0 ${QUOTIENT} $1 i32x4.mul i32x4.sub`,

  isFinite: '$0 T.abs T:Infinity T.lt',
  truthy: '$0 T.abs T:0 T.gt',
  'fround.f64': '$0 f32x4.demote_f64x2_zero f64x2.promote_low_f32x4',

  'convert.bool.i32': unary('neg'),
  'convert.int.big': '$0 i64x2.extend_low_i32x4_S',
  'convert.big.int': '$0 $0 shuffle:0,2,0,2',
  'convert.int.f32': '$0 f32x4.convert_i32x4_S',
  'convert.int.f64': '$0 f64x2.convert_low_i32x4_S',
  'convert.f32.f64': '$0 f64x2.promote_low_f32x4',
  'convert.f64.f32': '$0 f32x4.demote_f64x2_zero',
  'truncate.f32': '$0 i32x4.trunc_sat_f32x4_S',
  'truncate.f64': '$0 i32x4.trunc_sat_f64x2_S_zero',
  floatBits: SAME,
  bitsFloat: SAME,
  high: '$0 $0 shuffle:1,3,1,3',
  low: '$0 $0 shuffle:0,2,0,2',
  fromHigh: 'i32x4:0 $0 shuffle:0,4,1,5',
};
