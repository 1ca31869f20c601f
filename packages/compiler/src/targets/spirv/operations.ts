// The instructions for each operation. What is missing here comes from the support library.
import { isConst } from '../../ir/build';
import { isBig, type Const, type Op, type Type } from '../../ir/nodes';
import { eachOf, type RuleSet, type RulesOf } from '../rules';
import type { Builder } from './builder';
import type { Id } from './module';
import type { GLSL, Opcode } from './numbers';

export type Rule = (code: Builder, args: Id[], expr: Op) => Id;

const core =
  (opcode: Opcode): Rule =>
  (code, args, { type }) =>
    code.value(opcode, type, ...args);
const glsl =
  (name: keyof typeof GLSL): Rule =>
  (code, args, { type }) =>
    code.glsl(name, type, ...args);
const same: Rule = (_, [value]) => value;

/** A driver may reorder float arithmetic, unless it is told not to. */
export const exact = (code: Builder, result: Id): Id =>
  code.module.decorate(result, 'NoContraction');
const inOrder =
  (opcode: Opcode): Rule =>
  (code, args, { type }) =>
    exact(code, code.value(opcode, type, ...args));

const bySign =
  (signed: Rule, unsigned: Rule): Rule =>
  (code, args, expr) =>
    (expr.args[0].type[0] === 'i' ? signed : unsigned)(code, args, expr);

/** The same rule for integers of 32 and of 64 bits. */
const integers = (rules: Record<string, Rule>): RulesOf<Rule> =>
  Object.fromEntries(
    Object.entries(rules).flatMap(([name, rule]) => [
      [`${name}.int`, rule],
      [`${name}.big`, rule],
    ]),
  );

const ORDERS = {
  lt: 'LessThan',
  le: 'LessThanEqual',
  gt: 'GreaterThan',
  ge: 'GreaterThanEqual',
} as const;
const orders = Object.entries(ORDERS);

const shiftRight = (type: Type): Opcode =>
  type[0] === 'i' ? 'ShiftRightArithmetic' : 'ShiftRightLogical';

/** JavaScript counts a number's shift modulo 32, and turns a bigint's round if the count is negative. */
const shift =
  (left: boolean): Rule =>
  (code, [value, count], { type, args }) => {
    const number = (n: number): Id => code.module.constant(n, type);
    const by = (leftwards: boolean, size: Id): Id =>
      code.value(leftwards ? 'ShiftLeftLogical' : shiftRight(type), type, value, size);
    const fixed = args[1].kind === 'const' ? args[1].value : -1;
    if (fixed >= 0 && fixed < (isBig(type) ? 64 : 32)) return by(left, count);
    if (!isBig(type)) return by(left, code.value('BitwiseAnd', type, count, number(31)));

    const turned = code.value('SLessThan', 'bool', count, number(0));
    const size = code.value('Select', type, turned, code.value('SNegate', type, count), count);
    const fits = code.value('ULessThan', 'bool', size, number(64));
    const capped = code.value('Select', type, fits, size, number(63));
    const towards = (leftwards: boolean): Id =>
      !leftwards && type === 'i64'
        ? by(false, capped)
        : code.value('Select', type, fits, by(leftwards, capped), number(0));
    return code.value('Select', type, turned, towards(!left), towards(left));
  };

/** Vulkan leaves its own remainder undefined for a negative number. */
const signedRemainder: Rule = (code, [a, b], { type }) =>
  code.value('ISub', type, a, code.value('IMul', type, code.value('SDiv', type, a, b), b));

/** A divisor of 0 gives 0. That of -1 must not reach the instruction either, as it could overflow. */
const divideBig =
  (remainder: boolean): Rule =>
  (code, [a, b], expr) => {
    const { type } = expr;
    const number = (n: number): Id => code.module.constant(n, type);
    const signed = type === 'i64';
    const isOdd = signed
      ? code.value('ULessThan', 'bool', code.value('IAdd', type, b, number(1)), number(2))
      : code.value('IEqual', 'bool', b, number(0));
    const divisor = code.value('Select', type, isOdd, number(1), b);
    if (remainder) return (signed ? signedRemainder : core('UMod'))(code, [a, divisor], expr);
    const usual = code.value(signed ? 'SDiv' : 'UDiv', type, a, divisor);
    return code.value('Select', type, isOdd, code.value('IMul', type, a, b), usual);
  };

/** `Bitcast` takes only types that differ. With no type, it is a vector of two words. */
export function recast(code: Builder, value: Id, from?: Type, to?: Type): Id {
  const [given, wanted] = [from, to].map((type) =>
    type ? code.module.type(type) : code.module.vector('u32', 2),
  );
  return given === wanted ? value : code.value('Bitcast', wanted, value);
}

const sameBits: Rule = (code, [value], { args, type }) => recast(code, value, args[0].type, type);

const word =
  (position: number): Rule =>
  (code, [value], { args }) =>
    code.value('CompositeExtract', 'u32', recast(code, value, args[0].type), position);

const pair: Rule = (code, [high, low], { type }) =>
  recast(
    code,
    code.value('CompositeConstruct', code.module.vector('u32', 2), low, high),
    undefined,
    type,
  );

/** Mesa 22 takes the result of `SConvert` for positive, where it is compared with a constant. */
const signExtended: Rule = (code, [x], expr) =>
  pair(code, [code.value('ShiftRightArithmetic', 'i32', x, code.module.constant(31)), x], expr);

const RULES: RulesOf<Rule> = {
  and: core('LogicalAnd'),
  or: core('LogicalOr'),
  not: core('LogicalNot'),
  select: core('Select'),
  'eq.bool': core('LogicalEqual'),
  'ne.bool': core('LogicalNotEqual'),

  ...integers({
    add: core('IAdd'),
    sub: core('ISub'),
    mul: core('IMul'),
    neg: core('SNegate'),
    min: bySign(glsl('SMin'), glsl('UMin')),
    max: bySign(glsl('SMax'), glsl('UMax')),
    eq: core('IEqual'),
    ne: core('INotEqual'),
    within: core('ULessThan'),
    bitAnd: core('BitwiseAnd'),
    bitOr: core('BitwiseOr'),
    bitXor: core('BitwiseXor'),
    bitNot: core('Not'),
    shl: shift(true),
    shr: shift(false),
    ...Object.fromEntries(
      orders.map(([name, order]) => [name, bySign(core(`S${order}`), core(`U${order}`))]),
    ),
  }),
  'rem.plain': bySign(signedRemainder, core('UMod')),
  'divTrunc.plain': bySign(core('SDiv'), core('UDiv')),
  'divTrunc.big': divideBig(false),
  'rem.big': divideBig(true),
  'abs.u32': same,
  popcount: (code, [x]) => code.value('BitCount', 'i32', x),
  clz32: (code, [x]) =>
    code.value('ISub', 'u32', code.module.constant(31), code.glsl('FindUMsb', 'u32', x)),
  mulHigh(code, args) {
    const { module } = code;
    const halves = module.typeOf('TypeStruct', module.type('u32'), module.type('u32'));
    return code.value('CompositeExtract', 'u32', code.value('UMulExtended', halves, ...args), 1);
  },
  signedOrder(code, [a, b]) {
    const { module } = code;
    const negative = code.value('SLessThan', 'bool', a, module.constant(0, 'i64'));
    const below = code.value('LogicalOr', 'bool', negative, code.value('ULessThan', 'bool', a, b));
    const above = code.value('UGreaterThan', 'bool', a, b);
    const rest = code.value('Select', 'i32', above, module.constant(1), module.constant(0));
    return code.value('Select', 'i32', below, module.constant(-1), rest);
  },

  'add.float': inOrder('FAdd'),
  'sub.float': inOrder('FSub'),
  'mul.float': inOrder('FMul'),
  // Mesa takes a division by a zero that it can see as undefined.
  'div.float': (code, [a, b], expr) =>
    isConst(expr.args[1], 0)
      ? inOrder('FMul')(
          code,
          [a, code.module.constant(1 / (expr.args[1] as Const).value, expr.type)],
          expr,
        )
      : inOrder('FDiv')(code, [a, b], expr),

  'neg.float': core('FNegate'),
  'eq.float': core('FOrdEqual'),
  'ne.float': core('FUnordNotEqual'),
  ...Object.fromEntries(orders.map(([name, order]) => [`${name}.float`, core(`FOrd${order}`)])),
  'abs.float': glsl('FAbs'),
  sqrt: glsl('Sqrt'),
  floor: glsl('Floor'),
  ceil: glsl('Ceil'),
  'trunc.f32': glsl('Trunc'),
  'roundEven.f32': glsl('RoundEven'),
  fma: (code, args, { type }) => exact(code, code.glsl('Fma', type, ...args)),
  loosePow: glsl('Pow'),
  'rawExp.f32': glsl('Exp'),
  'fround.f32': same,
  'fround.f64': (code, [x]) =>
    code.value('FConvert', 'f64', exact(code, code.value('FConvert', 'f32', x))),

  'convert.bool.i32': (code, [test]) =>
    code.value('Select', 'i32', test, code.module.constant(1), code.module.constant(0)),
  'convert.int.int': same,
  'convert.big.big': same,
  'convert.int.big': bySign(signExtended, core('UConvert')),
  'convert.big.int': core('UConvert'),
  ...eachOf(['convert.int', 'convert.big'], '.float', () =>
    bySign(core('ConvertSToF'), core('ConvertUToF')),
  ),
  'convert.float.float': inOrder('FConvert'),
  truncate: (code, [x], { type }) =>
    code.value(type === 'i32' ? 'ConvertFToS' : 'ConvertFToU', type, x),
  floatBits: sameBits,
  bitsFloat: sameBits,
  ...eachOf(['high.f64', 'high.big'], '', () => word(1)),
  ...eachOf(['low.f64', 'low.big'], '', () => word(0)),
  pair,
  fromHigh: (code, [high]) =>
    code.value(
      'Bitcast',
      'f64',
      code.value('CompositeConstruct', 'wide', code.module.constant(0), high),
    ),
};

const FAST = ['Sin', 'Cos', 'Tan', 'Asin', 'Acos', 'Atan', 'Exp', 'Log', 'Log2'] as const;

export const OPERATIONS: RuleSet<Rule> = {
  rules: RULES,
  optionRules: {
    fastmath: Object.fromEntries(FAST.map((name) => [`${name.toLowerCase()}.f32`, glsl(name)])),
  },
};
