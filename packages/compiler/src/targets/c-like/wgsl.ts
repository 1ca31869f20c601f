// The WGSL dialect. wgsl-unit.ts prints the entry points.
import type { Effects } from '../../analysis/effects';
import { bigConstant } from '../../ir/bigints';
import { constant } from '../../ir/build';
import { expandLoops } from '../../ir/expand';
import { I32_MIN, type Const, type Type } from '../../ir/nodes';
import { pass } from '../../ir/pass';
import { unroll } from '../../optimise/unroll';
import { widthOf } from '../../schedule/packets';
import { hasTwoWords, wordsOf } from '../legalise/emulate';
import { groupExits } from '../legalise/flatten';
import { branchOnSelects, flagFarJumps, rejoinRounds } from '../legalise/structure';
import { shapeLoops } from '../legalise/counted';
import { atom, call, floatDigits, infix, member, number, type Code } from './code';
import {
  buffersOf,
  callWithPointers,
  COMMON_RULES,
  each,
  fn,
  operator,
  same,
  type Dialect,
  type Rule,
  type Rules,
} from './dialect';
import type { Printer } from './printer';
import { ABS, INTEGER_RULES } from './wgsl-integers';
import { allocateSpilled, atomic, element, memories, packet, store, typeName } from './wgsl-memory';

const construct: Rule = (args, { type }) => call(type, ...args);

const RULES: Rules = {
  ...COMMON_RULES,
  ...INTEGER_RULES,
  ...each(['sqrt', 'floor', 'ceil', 'trunc', 'fma', 'abs'], '', fn),
  'min.int': fn('min'),
  'max.int': fn('max'),
  'and.plain': operator('&'),
  'or.plain': operator('|'),
  // Drivers differ on whether NaN != x.
  'ne.f32': null,
  select: ([test, a, b]) => call('select', b, a, test),
  popcount: fn('countOneBits'),
  clz32: fn('countLeadingZeros'),
  ...each(
    ['convert.bool.i32', 'convert.int.int', 'convert.int.f32', 'truncate'],
    '',
    () => construct,
  ),
  opaque: fn('ss_hide'),
  fround: same,
  roundEven: fn('round'),
  loosePow: fn('pow'),
  rawExp: fn('exp'),
  // A bare number would be taken as an integer.
  floatBits: ([x], { args }) => call('bitcast<u32>', args[0].kind === 'const' ? call('f32', x) : x),
  bitsFloat: fn('ss_float'),
  ...each(['floatBits.f64', 'bitsFloat.big', 'convert.big.big'], '', () => same),
  high: ([x]) => member(x, 'y'),
  low: ([x]) => member(x, 'x'),
  pair: ([high, low]) => call('vec2u', low, high),
  check: fn('ss_check'),
  faulted: () => infix(atom('ss_state.x'), '!=', atom('0')),
};

const PRELUDE = {
  ss_abs: ABS,
  ss_float:
    '// Not a constant expression, so it may give an infinity or a NaN.\nfn ss_float(bits: u32) -> f32 { return bitcast<f32>(bits); }',
  ss_zero: '// It is 0, which a driver cannot know.\nvar<private> ss_zero: u32;',
  ss_hide: 'fn ss_hide(x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(x) ^ ss_zero); }',
  ss_faults: '@group(0) @binding(1) var<storage, read_write> ss_faults: array<atomic<i32>>;',
  ss_state:
    "// The site, index and length of a thread's first read out of range.\nvar<private> ss_state: vec3i;",
  ss_check: `fn ss_check(index: i32, length: i32, site: i32) -> i32 {
  let inside = u32(index) < u32(length);
  ss_state = select(ss_state, vec3i(site, index, length), !inside & (ss_state.x == 0));
  return select(0, index, inside);
}`,
  ss_report: `fn ss_report(record: i32) {
  if (ss_state.x != 0 && atomicExchange(&ss_faults[record + 3], 1) == 0) {
    atomicStore(&ss_faults[record], ss_state.x);
    atomicStore(&ss_faults[record + 1], ss_state.y);
    atomicStore(&ss_faults[record + 2], ss_state.z);
  }
}`,
  ss_vote: 'var<workgroup> ss_vote: bool;',
};

const inWords = (value: Const): Code =>
  atom(
    `vec2u(${wordsOf(value)
      .map((word) => (word ? `0x${word.toString(16)}u` : '0u'))
      .join(', ')})`,
  );

function literal(value: number, type: Type): Code {
  if (type === 'bool') return atom(String(value === 1));
  if (type === 'i32') return value === I32_MIN ? atom(`i32(${value})`) : number(String(value));
  if (type === 'u32') return atom(`${value}u`);

  if (type === 'f64') return inWords(constant(value, type));
  const rounded = Math.fround(value);
  if (Number.isFinite(rounded) && !Object.is(rounded, -0))
    return number(floatDigits(rounded, true));
  const bits = Number.isNaN(rounded)
    ? 0x7fc00000
    : new Uint32Array(Float32Array.of(rounded).buffer)[0];
  return atom(`ss_float(0x${bits.toString(16)}u)`);
}

/** How many statements a hint may turn one loop into. */
const MAX_HINTED = 1024;

const offsetsOf = (printer: Printer, effects: Effects): string[] =>
  buffersOf(effects).map((array) => memories.get(printer)!.get(array)!.offset!);

/** The entry points whose barriers must order buffer accesses too. */
export const orderingBuffers = new WeakSet<Printer>();

export const DIALECT: Dialect = {
  target: 'wgsl',
  rules: RULES,
  optionRules: {
    fastmath: each(['sin', 'cos', 'tan', 'exp', 'log', 'log2', 'asin', 'acos', 'atan'], '', fn),
  },
  prelude: PRELUDE,
  jumps: 'flag',
  emulates: true,
  legalise: () => [
    pass('unroll', (routine) => unroll(routine, MAX_HINTED)),
    pass('shape-loops', shapeLoops),
    pass('expand-loops', expandLoops),
    pass('branch-on-selects', branchOnSelects),
    pass('group-exits', groupExits),
    pass('rejoin-rounds', rejoinRounds),
    pass('flag-far-jumps', flagFarJumps),
  ],
  functions: {
    atTopLevel: true,
    head(printer, name, { params, results: [first, ...outputs] }, effects) {
      const all = [
        ...params.map((param) => `${printer.name(param)}: ${typeName(param.type)}`),
        ...outputs.map(({ type }, i) => `ss_output_${i}: ptr<function, ${typeName(type)}>`),
        ...offsetsOf(printer, effects).map((offset) => `${offset}: i32`),
      ];
      return `fn ${name}(${all.join(', ')})${first ? ` -> ${typeName(first.type)}` : ''}`;
    },
    output: (position) => `*ss_output_${position}`,
    call: (printer, name, stmt, effects) =>
      callWithPointers(printer, name, stmt, offsetsOf(printer, effects)),
  },
  literal,
  bigLiteral: (value, type) => inWords(bigConstant(value, type)),
  element,
  store,
  discard: '_ = ',
  table: (name, { element: type }, values) =>
    `const ${name} = array<${typeName(type)}, ${values.length}>(${values.join(', ')});`,
  variable: (name, type, value, mutable) =>
    `${mutable ? 'var' : 'let'} ${name}${value ? ` = ${value}` : `: ${typeName(type)}`}`,
  routine: (name, params, result) =>
    `fn ${name}(${params.map(([param, type]) => `${param}: ${typeName(type)}`).join(', ')}) -> ${typeName(result)}`,
  statement(printer, stmt) {
    const barrier = [
      ...(orderingBuffers.has(printer) ? ['storageBarrier();'] : []),
      'workgroupBarrier();',
    ];
    switch (stmt.kind) {
      case 'allocate': {
        const { array } = stmt;
        if (array.space === 'shared') return [];
        const spilled = allocateSpilled(printer, stmt);
        if (spilled) return spilled;
        const type =
          array.packet && widthOf(array) === 4 && !hasTwoWords(array.element)
            ? `vec4<${array.element}>`
            : `array<${typeName(array.element)}, ${printer.text(array.length!)}>`;
        // Some drivers do not clear a bare `var` again in each round of a loop.
        return [
          `var ${printer.name(array)}: ${type};`,
          ...(stmt.zeroed ? [`${printer.name(array)} = ${type}();`] : []),
        ];
      }
      case 'barrier':
        return barrier;
      case 'agree': {
        const name = printer.name(stmt.variable);
        return [
          `if (all(ss_thread == vec3u())) { ss_vote = ${name}; }`,
          ...barrier.slice(0, -1),
          `${name} = workgroupUniformLoad(&ss_vote);`,
        ];
      }
      case 'packet':
        return packet(printer, stmt);
      case 'atomic':
        return atomic(printer, stmt);
      case 'warp': {
        const [value, lane] = stmt.args.map((arg) => printer.expression(arg));
        const typed = call(typeName(stmt.args[0].type), value);
        const result =
          stmt.op === 'ballot'
            ? member(call('subgroupBallot', value), 'x')
            : call('subgroupShuffle', typed, call('u32', lane));
        return [`${printer.name(stmt.result!)} = ${result.text};`];
      }
    }
  },
};
