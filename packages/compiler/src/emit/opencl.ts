import { AXIS_NAMES, type Kernel, type Packet } from '../ir/nodes';
import { FLOAT_FUNCTIONS } from '../ir/ops';
import { someStatement } from '../ir/walk';
import { wideWords } from '../library/wide';
import type { CompiledKernel } from '../pipeline';
import { meetBeforeLeaving } from '../transform/meet';
import {
  C_RULES,
  cDeclarations,
  cLiteral,
  cPrelude,
  cTypes,
  emitC,
  privateArray,
  restrictMacro,
  type CFlavour,
} from './c-family';
import { atom, call, member, prefix } from './code';
import { each, fn, type Dialect, type Rules } from './dialect';
import type { Printer } from './printer';

// A device need not have doubles, so a wide value is two words.
const TYPES = { ...cTypes('uint2'), u32: 'uint' };

const RULES: Rules = {
  ...C_RULES,
  ...each([...FLOAT_FUNCTIONS, 'floor', 'ceil', 'trunc', 'atan2', 'hypot', 'fma'], '.float', fn),
  // PoCL's never reaches 1.
  'tanh.f32': null,
  'abs.float': fn('fabs'),
  'rem.float': fn('fmod'),
  roundEven: fn('rint'),
  rawPow: fn('pow'),
  isNaN: (args) => prefix('(bool)', call('isnan', ...args)),
  isFinite: (args) => prefix('(bool)', call('isfinite', ...args)),
  clz32: fn('clz'),
  floatBits: fn('as_uint'),
  bitsFloat: fn('as_float'),
  mulHigh: fn('mul_hi'),
  'high.wide': ([x]) => member(x, 'y'),
  'low.wide': ([x]) => member(x, 'x'),
  pair: ([high, low]) => atom(`(${call('(uint2)', low, high).text})`),
};

const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);';

function packet(printer: Printer, { direction, array, lanes, index }: Packet): string[] {
  const place = (qualifier: string): string =>
    `((__global ${qualifier}${TYPES[array.element]}4*)${printer.name(array)})[${printer.text(index)}]`;
  const name = printer.name(lanes);
  return [
    direction === 'load'
      ? `vstore4(${place('const ')}, 0, ${name});`
      : `${place('')} = vload4(0, ${name});`,
  ];
}

const DIALECT: Dialect = {
  ...cDeclarations(TYPES, ''),
  rules: RULES,

  optionRules: {
    fastmath: {
      ...each(['sin', 'cos', 'tan', 'exp', 'log', 'log2', 'log10', 'sqrt'], '.f32', (name) =>
        fn(`native_${name}`),
      ),
      'div.f32': fn('native_divide'),
    },
  },
  prelude: cPrelude('', '__global ', 'ulong', 'atomic_cmpxchg'),
  literal(value, type) {
    if (type === 'wide') return atom(`((uint2)(${wideWords(value).reverse().join('u, ')}u))`);
    return cLiteral(value, type, (special, single) => {
      const name = Number.isNaN(special) ? 'NAN' : special > 0 ? 'INFINITY' : '(-INFINITY)';
      return single ? name : `((double)${name})`;
    });
  },
  statement(printer, stmt) {
    switch (stmt.kind) {
      case 'allocate':
        return privateArray(printer, TYPES, stmt.array, stmt.zeroed);
      case 'barrier':
        return [BARRIER];
      case 'agree': {
        const name = printer.name(stmt.variable);
        const first = '(get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0';
        return [`if (${first}) ss_vote = ${name};`, BARRIER, `${name} = ss_vote;`, BARRIER];
      }
      case 'packet':
        return packet(printer, stmt);
    }
  },
};

function preamble({ options, body }: Kernel): string[] {
  return [
    ...(options.strict ? ['#pragma OPENCL FP_CONTRACT OFF'] : []),
    ...(someStatement(body, (stmt) => stmt.kind === 'agree') ? ['__local int ss_vote;'] : []),
  ];
}

const OPENCL: CFlavour = {
  dialect: DIALECT,
  prepare: meetBeforeLeaving,
  header: (kernels) => [
    ...(kernels.some(({ usage }) => usage.doubles)
      ? ['#pragma OPENCL EXTENSION cl_khr_fp64 : enable']
      : []),
    ...restrictMacro('restrict'),
  ],
  qualifiers: (block) =>
    `__kernel ${block ? `__attribute__((reqd_work_group_size(${block.join(', ')}))) ` : ''}void`,
  pointer(printer, array, readOnly, exclusive) {
    const name = printer.name(array);
    const offset = printer.setup.names.fresh(`${name}_offset`);
    const type = `__global ${readOnly ? 'const ' : ''}${TYPES[array.element]}*`;
    return {
      params: [`${type} ${exclusive ? 'SS_RESTRICT ' : ''}${name}`, `int ${offset}`],
      setup: [`${name} += ${offset};`],
    };
  },
  faults: '__global int*',
  sharedSpace: '__local',
  preamble,
  geometry: (blockSize) => ({
    blockSize,
    thread: (axis) => `get_local_id(${axis})`,
    block: (axis) =>
      axis === 0 ? 'get_group_id(0)' : `get_group_id(${axis}) + ss.base_${AXIS_NAMES[axis]}`,
    global: (axis) =>
      `get_global_id(${axis})${axis === 0 ? '' : ` + ss.base_${AXIS_NAMES[axis]} * get_local_size(${axis})`}`,
  }),
};

export const emitOpenCl = (kernels: CompiledKernel[]): string => emitC(OPENCL, kernels);
