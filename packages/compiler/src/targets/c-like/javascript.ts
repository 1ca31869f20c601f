// The JavaScript dialect. Floats stay doubles, which is both fastest and JavaScript's own answer,
// unless the kernel is `strict`.
import { ELEMENTS } from '@superstep/runtime';
import { isConst, isOp } from '../../ir/build';
import { bytesOf, layoutOf } from '../../ir/layout';
import {
  isBig,
  type ArrayVariable,
  type Atomic,
  type Expr,
  type Narrow,
  type Type,
} from '../../ir/nodes';
import { FLOAT_FUNCTIONS, ROUNDINGS } from '../../ir/ops';
import { isReservedInJavaScript } from '../reserved';
import { findRule } from '../rules';
import { atom, call, conditional, infix, Level, number, prefix, type Code } from './code';
import {
  before,
  COMMON_RULES,
  each,
  fn,
  operator,
  same,
  symbolic,
  type Dialect,
  type Rule,
  type Rules,
} from './dialect';
import type { Printer } from './printer';

const ZERO = atom('0');
export const signed = (value: Code): Code => infix(value, '|', ZERO);
export const unsigned = (value: Code): Code => infix(value, '>>>', ZERO);
const then =
  (rule: Rule, finish: (value: Code) => Code): Rule =>
  (args, expr) =>
    finish(rule(args, expr));
const math = (name: string): Rule => fn(`Math.${name}`);
const rounding = (name: string): Rule =>
  then(symbolic('div'), (value) => call(`Math.${name}`, value));

const MATH = [
  ...FLOAT_FUNCTIONS,
  ...ROUNDINGS,
  'abs',
  'sign',
  'min',
  'max',
  'pow',
  'atan2',
  'hypot',
  'fround',
  'clz32',
];

/** Integer operations before they are cut to their type. */
const EXACT: Record<string, Rule> = {
  add: symbolic('add'),
  sub: symbolic('sub'),
  rem: symbolic('rem'),
  neg: before('-'),
  abs: math('abs'),
  divTrunc: symbolic('div'),
  divFloor: rounding('floor'),
  divCeil: rounding('ceil'),
  mul: math('imul'),
};

const cutBig = (value: Code, type: Type): Code =>
  call(type === 'i64' ? 'BigInt.asIntN' : 'BigInt.asUintN', atom('64'), value);
const wrapping =
  (rule: Rule): Rule =>
  (args, expr) =>
    cutBig(rule(args, expr), expr.type);

const BIG_RULES: Rules = {
  ...each(['add', 'sub', 'mul'], '.big', (name) => wrapping(symbolic(name))),
  'neg.big': wrapping(before('-')),
  'bitNot.big': wrapping(before('~')),
  'divTrunc.big': wrapping(fn('ss_big_div')),
  'rem.big': fn('ss_big_rem'),
  'shl.big': wrapping(fn('ss_big_shift')),
  'shr.big': wrapping(([value, count]) => call('ss_big_shift', value, prefix('-', count))),
  'min.big': fn('ss_big_min'),
  'max.big': fn('ss_big_max'),
  signedOrder: (args) => call('ss_signed_order', ...args),
  'convert.big.big': wrapping(same),
  'convert.int.big': fn('BigInt'),
  ...each(['convert.wide.big', 'convert.float.big'], '', () =>
    wrapping((args) => call('BigInt', call('ss_finite', ...args))),
  ),
  ...each(['convert.big.wide', 'convert.big.float'], '', () => fn('Number')),
  'convert.big.int': ([x], { type }) =>
    call('Number', call(type === 'i32' ? 'BigInt.asIntN' : 'BigInt.asUintN', atom('32'), x)),
};

const RULES: Rules = {
  ...COMMON_RULES,
  ...BIG_RULES,
  floatBits: fn('ss_bits32'),
  bitsFloat: fn('ss_float32'),
  'floatBits.f64': fn('ss_bits64'),
  'bitsFloat.u64': fn('ss_float64'),
  truncate: ([x], { type }) => (type === 'i32' ? signed : unsigned)(x),
  ...each(MATH, '', math),
  ...each(Object.keys(EXACT), '.i32', (name) =>
    name === 'mul' ? EXACT.mul : then(EXACT[name], signed),
  ),
  ...each(Object.keys(EXACT), '.u32', (name) => then(EXACT[name], unsigned)),
  // Engines test a bare sum or product for overflow, so the cut form is faster even where it is idle.
  ...each(
    ['add', 'sub', 'mul'],
    '.plain',
    (name) => (args, expr) =>
      name !== 'mul' && isConst(expr.args[1], 1)
        ? EXACT[name](args, expr)
        : RULES[`${name}.${expr.type}`]!(args, expr),
  ),
  'divTrunc.plain': (args, expr) =>
    (expr.type === 'u32' ? unsigned : signed)(EXACT.divTrunc(args, expr)),
  eq: operator('==='),
  ne: operator('!=='),
  rem: symbolic('rem'),
  quotient: symbolic('div'),
  shl: operator('<<'),
  'shr.i32': operator('>>'),
  'shr.u32': operator('>>>'),
  within: ([index, length]) => infix(unsigned(index), '<', length),
  isNaN: fn('Number.isNaN'),
  isFinite: fn('Number.isFinite'),
  isInteger: fn('Number.isInteger'),
  truthy: ([x]) => prefix('!', prefix('!', x)),
  roundEven: fn('ss_round_even'),
  'convert.bool.i32': ([test]) => conditional(test, atom('1'), ZERO),
  ...each(
    ['convert.int', 'convert.float', 'convert.wide'],
    '.i32',
    () =>
      ([x]) =>
        signed(x),
  ),
  ...each(
    ['convert.int', 'convert.float', 'convert.wide'],
    '.u32',
    () =>
      ([x]) =>
        unsigned(x),
  ),
  ...each(
    [
      'convert.int.wide',
      'convert.float.wide',
      'convert.int.float',
      'convert.float.float',
      'convert.wide.float',
    ],
    '',
    () => same,
  ),
  check: fn('ss_check'),
  // An estimate is computed in doubles here, so it is the number itself.
  nearIndex: ([, near]) => call('ss_index', near),
  sharpened: ([, near]) => near,
  ...each(['toIndex', 'toIndex.wide'], '', () => fn('ss_index')),

  ...each(['add', 'sub', 'mul', 'lt', 'le', 'gt', 'ge'], '.wide', symbolic),
  ...each(['abs', 'sign', 'min', 'max'], '.wide', math),
  'eq.wide': operator('==='),
  'ne.wide': operator('!=='),
  'neg.wide': before('-'),
  'rem.wide': then(symbolic('rem'), (value) => infix(value, '||', ZERO)),
  'divTrunc.wide': then(rounding('trunc'), (value) => call('ss_finite', value)),
  'divFloor.wide': then(rounding('floor'), (value) => call('ss_finite', value)),
  'divRound.wide': then(rounding('round'), (value) => call('ss_finite', value)),
  'divEven.wide': ([a, b]) => call('ss_finite', call('ss_round_even', infix(a, '/', b))),
  'divCeil.wide': then(rounding('ceil'), (value) => call('ss_finite', value)),
};

const roundedToSingle: Rule = (args, expr) =>
  call('Math.fround', findRule(RULES, expr)!(args, expr));
const INEXACT = [
  ...FLOAT_FUNCTIONS,
  'add',
  'sub',
  'mul',
  'div',
  'quotient',
  'pow',
  'atan2',
  'hypot',
];

const STRICT_RULES: Rules = {
  nearIndex: null,
  sharpened: null,
  ...each(
    [...INEXACT, 'convert.i32', 'convert.u32', 'convert.wide', 'convert.f64', 'convert.big'],
    '.f32',
    () => roundedToSingle,
  ),
};

export function arrayClass({ element, literal, narrow, space }: ArrayVariable): string {
  if (narrow && space === 'buffer') return ELEMENTS[narrow][0];
  if (element === 'bool') return 'Array';
  const isDouble = element === 'wide' || (literal && element === 'f32');
  return ELEMENTS[isDouble ? 'f64' : (element as keyof typeof ELEMENTS)][0];
}

const views = new WeakMap<ArrayVariable, Map<string, ArrayVariable>>();

function viewAs(buffer: ArrayVariable, element: Type, narrow?: Narrow): ArrayVariable {
  const own = views.get(buffer) ?? new Map<string, ArrayVariable>();
  const type = narrow ?? element;
  if (!own.has(type))
    own.set(type, {
      kind: 'array',
      name: `${buffer.name}_${type}s`,
      space: 'buffer',
      element,
      narrow,
    });
  views.set(buffer, own);
  return own.get(type)!;
}

/** A buffer of records is read through one typed array for each type in it. */
export const viewOf = ({ owner, element }: ArrayVariable): ArrayVariable => viewAs(owner!, element);

const BITS: Partial<Record<Type, Type>> = { f32: 'u32', f64: 'u64' };
const NARROW_BITS: Partial<Record<Narrow, Narrow>> = { f16: 'u16', u8c: 'u8' };

/** `Atomics` takes only arrays of plain integers. */
export function bitsViewOf(array: ArrayVariable): ArrayVariable {
  const { owner = array, element, narrow } = array;
  return viewAs(owner, BITS[element] ?? element, narrow && (NARROW_BITS[narrow] ?? narrow));
}

/** In the view of an array's buffer. */
function positionOf(printer: Printer, array: ArrayVariable, index: Expr): string {
  if (!array.owner) return printer.text(index);
  const { size, offsets } = layoutOf(array.owner);
  const [stride, offset] = [size, offsets.get(array)!].map((bytes) =>
    atom(String(bytes / bytesOf(array.element))),
  );
  return signed(infix(call('Math.imul', printer.expression(index), stride), '+', offset)).text;
}

function atomicCall(printer: Printer, { op, array, index, args, result }: Atomic): string {
  const operands = [
    printer.name(bitsViewOf(array)),
    positionOf(printer, array, index),
    ...args.map((arg) => printer.text(arg)),
  ];
  return `${result ? `${printer.name(result)} = ` : ''}Atomics.${op}(${operands.join(', ')});`;
}

function element(
  printer: Printer,
  array: ArrayVariable,
  index: Expr,
  loads: boolean,
): Code | undefined {
  if (array.owner)
    return atom(`${printer.name(viewOf(array))}[${positionOf(printer, array, index)}]`);
  // The engine checks the index anyway. A simple index can be repeated for the report.
  if (!loads || !isOp(index, 'check')) return undefined;
  const [position, length, site] = index.args.map((arg) => printer.expression(arg));
  if (position.text.includes('[')) return undefined;
  const failure = call('ss_fail', position, length, site);
  return {
    text: `${printer.name(array)}[${position.text}] ?? ${failure.text}`,
    level: Level.Other,
  };
}

/** Reads a number's bytes as another type's. */
const reinterpreting = (name: string, from: string, to: string): [string, string] => [
  name,
  `const ${name} = (x) => (ss_scratch.set${from}(0, x), ss_scratch.get${to}(0));`,
];

export const JAVASCRIPT: Dialect = {
  target: 'js',
  isReserved: isReservedInJavaScript,
  call: ({ routine }, args) =>
    routine.probe && routine.name === 'differ'
      ? prefix('!', call('Object.is', ...args))
      : undefined,
  bigLiteral: (value) => number(`${value}n`),
  table: (name, _, values) => `const ${name} = [${values.join(', ')}];`,
  rules: RULES,
  optionRules: { strict: STRICT_RULES },
  prelude: {
    ss_check:
      'const ss_check = (index, length, site) => (index >>> 0 < length ? index : ss_fail(index, length, site));',
    ss_results: 'const ss_results = [];',
    ss_scratch: 'const ss_scratch = new DataView(new ArrayBuffer(8));',
    ...Object.fromEntries([
      reinterpreting('ss_bits32', 'Float32', 'Uint32'),
      reinterpreting('ss_float32', 'Uint32', 'Float32'),
      reinterpreting('ss_bits64', 'Float64', 'BigUint64'),
      reinterpreting('ss_float64', 'BigUint64', 'Float64'),
    ]),
    ss_big_div: 'const ss_big_div = (a, b) => (b ? a / b : 0n);',
    ss_big_rem: 'const ss_big_rem = (a, b) => (b ? a % b : 0n);',
    ss_big_min: 'const ss_big_min = (a, b) => (a < b ? a : b);',
    ss_big_max: 'const ss_big_max = (a, b) => (a < b ? b : a);',
    ss_big_shift: 'const ss_big_shift = (a, count) => a << (count > 64n ? 64n : count);',
    ss_signed_order: 'const ss_signed_order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);',
    ss_finite: 'const ss_finite = (x) => (Number.isFinite(x) ? x : 0);',
    ss_index: 'const ss_index = (x) => ((x | 0) === x ? x | 0 : -1);',

    ss_round_even: 'const ss_round_even = (x) => Math.sign(x) * (Math.abs(x) + 2 ** 52 - 2 ** 52);',
  },
  jumps: 'label',
  functions: {
    head: (printer, name, { params }) =>
      `function ${name}(${params.map((param) => printer.name(param)).join(', ')})`,
    output: (position) => `ss_results[${position}]`,
    call: (printer, name, { args, results }) => {
      const [first, ...rest] = results.map((result) => printer.name(result));
      return [
        `${first ? `${first} = ` : ''}${name}(${args.map((arg) => printer.text(arg)).join(', ')});`,
        ...rest.map((result, i) => `${result} = ss_results[${i}];`),
      ];
    },
  },
  element,
  literal(value, type, options) {
    if (type === 'bool') return atom(String(value === 1));
    const shown = type === 'f32' && options?.strict ? Math.fround(value) : value;
    return number(Object.is(shown, -0) ? '-0' : String(shown));
  },
  variable: (name, _, value, mutable) => `${mutable ? 'let' : 'const'} ${name} = ${value}`,
  routine: (name, params) => `function ${name}(${params.map(([param]) => param).join(', ')})`,
  statement(printer, stmt) {
    if (stmt.kind === 'atomic') return [atomicCall(printer, stmt)];
    return stmt.kind === 'allocate' && stmt.zeroed
      ? [`${printer.name(stmt.array)}.fill(${isBig(stmt.array.element) ? '0n' : '0'});`]
      : [];
  },
};
