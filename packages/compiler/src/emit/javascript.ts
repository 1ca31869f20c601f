// The JavaScript closure. Floats stay doubles, which is both fastest and JavaScript's own answer,
// unless the kernel is `strict`.
import { isConst, isOp } from '../ir/build';
import {
  isInteger,
  type ArrayVariable,
  type Expr,
  type Kernel,
  type Span,
  type Variable,
} from '../ir/nodes';
import { FLOAT_FUNCTIONS, ROUNDINGS } from '../ir/ops';
import { declaredIn } from '../ir/walk';
import type { Sequential } from '../transform/sequential';
import { atom, call, conditional, indent, infix, Level, number, prefix, type Code } from './code';
import {
  before,
  COMMON_RULES,
  each,
  findRule,
  fn,
  operator,
  same,
  symbolic,
  type Dialect,
  type Rule,
  type Rules,
} from './dialect';
import type { Printer } from './printer';
import { Unit } from './unit';

const ZERO = atom('0');
const signed = (value: Code): Code => infix(value, '|', ZERO);
const unsigned = (value: Code): Code => infix(value, '>>>', ZERO);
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

const RULES: Rules = {
  ...COMMON_RULES,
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
    ['convert.int.wide', 'convert.int.float', 'convert.float.float', 'convert.wide.float'],
    '',
    () => same,
  ),
  check: fn('ss_check'),

  ...each(['add', 'sub', 'mul', 'lt', 'le', 'gt', 'ge'], '.wide', symbolic),
  ...each(['abs', 'sign', 'min', 'max'], '.wide', math),
  'eq.wide': operator('==='),
  'ne.wide': operator('!=='),
  'neg.wide': before('-'),
  'rem.wide': then(symbolic('rem'), (value) => infix(value, '||', ZERO)),
  'divTrunc.wide': then(rounding('trunc'), (value) => call('ss_finite', value)),
  'divFloor.wide': then(rounding('floor'), (value) => call('ss_finite', value)),
  'divCeil.wide': then(rounding('ceil'), (value) => call('ss_finite', value)),
};

/** A double holds a whole number exactly, so its low bits need no second copy. */
const WHOLE_RULES: Rules = {
  wholeIndex: ([x]) => call('ss_index', x),
  wholeBits: ([x]) => signed(x),
  wholeOrder: ([a, , b]) => call('ss_order', a, b),
  wholeRem: ([a, , b]) => infix(a, '%', b),
  wholeMinBits: ([a, , b]) => signed(call('Math.min', a, b)),
  wholeMaxBits: ([a, , b]) => signed(call('Math.max', a, b)),
  wholeAbsBits: ([a]) => signed(call('Math.abs', a)),
  wholeRemBits: ([a, , b]) => signed(infix(a, '%', b)),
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
  ...each(Object.keys(WHOLE_RULES), '', () => null),
  ...each(
    [...INEXACT, 'convert.i32', 'convert.u32', 'convert.wide', 'convert.f64'],
    '.f32',
    () => roundedToSingle,
  ),
};

function arrayClass({ element, literal }: ArrayVariable): string {
  if (element === 'bool') return 'Array';
  if (isInteger(element) && element !== 'wide')
    return element === 'i32' ? 'Int32Array' : 'Uint32Array';
  return element === 'f32' && !literal ? 'Float32Array' : 'Float64Array';
}

function element(
  printer: Printer,
  array: ArrayVariable,
  index: Expr,
  loads: boolean,
): Code | undefined {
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

const DIALECT: Dialect = {
  rules: { ...RULES, ...WHOLE_RULES },
  optionRules: { strict: STRICT_RULES },
  prelude: {
    ss_check:
      'const ss_check = (index, length, site) => (index >>> 0 < length ? index : ss_fail(index, length, site));',
    ss_finite: 'const ss_finite = (x) => (Number.isFinite(x) ? x : 0);',
    ss_index: 'const ss_index = (x) => ((x | 0) === x ? x | 0 : -1);',
    ss_order: 'const ss_order = (a, b) => (a === b ? 0 : a - b);',
    ss_round_even: 'const ss_round_even = (x) => Math.sign(x) * (Math.abs(x) + 2 ** 52 - 2 ** 52);',
  },
  jumps: 'label',
  element,
  literal(value, type, options) {
    if (type === 'bool') return atom(String(value === 1));
    const shown = type === 'f32' && options?.strict ? Math.fround(value) : value;
    return number(Object.is(shown, -0) ? '-0' : String(shown));
  },
  variable: (name, type, value, mutable) =>
    `${mutable ? 'let' : 'const'} ${name} = ${value ?? (type === 'bool' ? 'false' : '0')}`,
  routine: (name, params) => `function ${name}(${params.map(([param]) => param).join(', ')})`,
  statement: (printer, stmt) =>
    stmt.kind === 'allocate' && stmt.zeroed ? [`${printer.name(stmt.array)}.fill(0);`] : [],
};

/** Where each built-in's x stands among the values that follow the parameters'. */
const GEOMETRY_OFFSETS: Record<string, number> = { globalDim: 0, gridDim: 3, blockDim: 6 };

function builtinDeclarations(printer: Printer, count: number): string[] {
  return [...printer.builtins].map(
    ([local, { name, axis }]) =>
      `const ${local} = ss_values[${count + GEOMETRY_OFFSETS[name] + axis}] | 0;`,
  );
}

function scalarArgument({ type }: Variable, position: number, strict: boolean): string {
  const value = atom(`ss_values[${position}]`);
  if (type === 'bool') return `${value.text} !== 0`;
  if (type === 'f32' && strict) return call('Math.fround', value).text;
  return (type === 'i32' ? signed(value) : type === 'u32' ? unsigned(value) : value).text;
}

/** A function of the launch's values. The expression may read only what the launch knows. */
export function emitLaunchFunction(kernel: Kernel, expr: Expr): string {
  const exit = { name: 'exit' };
  const unit = new Unit(DIALECT);
  const printer = unit.printer({ name: 'launch', params: kernel.params, body: [], exit });
  const { text } = printer.expression(expr);
  const used = new Set(text.match(/\w+/g));
  const locals = kernel.params.flatMap((param, i) => {
    const name = param.kind === 'array' ? printer.lengthName(param) : printer.name(param);
    return used.has(name) ? [`const ${name} = ss_values[${i}];`] : [];
  });
  const lines = [
    ...unit.support(text),
    ...locals,
    ...builtinDeclarations(printer, kernel.params.length),
    `return ${text};`,
  ];
  return ['(ss_values) => {', ...indent(lines), '}'].join('\n');
}

/** `mark` gives the text that ties a statement to its source. */
export function emitClosure(
  kernel: Kernel,
  routine: Sequential,
  mark: (at: Span) => string,
): string {
  const unit = new Unit(DIALECT);
  const printer = unit.printer(routine, { options: kernel.options, mark });
  const body = printer.body();
  // Private arrays are made once, and cleared where the source makes them.
  const arrays = [...declaredIn(routine.body)].flatMap((slot) =>
    slot.kind === 'array'
      ? [`const ${printer.name(slot)} = new ${arrayClass(slot)}(${printer.text(slot.length!)});`]
      : [],
  );
  const locals = kernel.params.flatMap((param, i) => {
    const name = printer.name(param);
    if (param.kind === 'variable') return [[name, scalarArgument(param, i, kernel.options.strict)]];
    return [
      [name, `ss_arrays[${i}]`],
      [printer.lengthName(param), `ss_values[${i}] | 0`],
    ];
  });
  const edges = routine.box.map((edge) => printer.name(edge));
  // An engine that cannot tell that x is an integer counts the innermost loop in doubles.
  const cut = kernel.wholeBlocks ? [] : edges.slice(0, 2);
  locals.push(...cut.map((edge) => [edge, `ss_${edge} | 0`]));
  const lines = [
    ...unit.support(body.join()).flatMap((definition) => definition.split('\n')),
    ...locals.map(([name, value]) => `const ${name} = ${value};`),
    ...builtinDeclarations(printer, kernel.params.length),
    ...arrays,
    ...body,
  ];
  const params = [
    'ss_values',
    'ss_arrays',
    'ss_fail',
    ...edges.map((edge) => (cut.includes(edge) ? `ss_${edge}` : edge)),
  ];
  return [`(${params.join(', ')}) => {`, ...indent(lines), '}'].join('\n');
}
