import { digest } from '@superstep/runtime';
import { hasWideAtomics } from '../../analysis/usage';
import { expandLoops } from '../../ir/expand';
import { elementBytes } from '../../ir/layout';
import {
  AXIS_NAMES,
  isBig,
  isFloat,
  type Atomic,
  type Kernel,
  type KernelOptions,
  type Packet,
  type Routine,
} from '../../ir/nodes';
import { FLOAT_FUNCTIONS, OFTEN_WHOLE } from '../../ir/ops';
import { pass } from '../../ir/pass';
import { someStatement } from '../../ir/walk';
import type { CompiledKernel, Variant } from '../../pipeline';
import { splitPackets, widthOf } from '../../schedule/packets';
import { legaliseAtomics } from '../legalise/atomics';
import { hasTwoWords } from '../legalise/emulate';
import { meetBeforeLeaving } from '../legalise/meet';
import { exposeUnevenLoops } from '../legalise/uneven-loops';
import { singleLanes } from '../legalise/warps';
import { fuse, hasUnfused } from '../precision/fusing';
import { bigLiteral, bigPrelude, bigRules } from './c-bigints';
import {
  C_RULES,
  cDeclarations,
  cFunctions,
  cLiteral,
  cPrelude,
  cTypes,
  emitC,
  MAX_INLINED,
  privateArray,
  restrictMacro,
  type CFlavour,
} from './c-family';
import { elementType, narrowOf, narrowSwaps, type CTypes } from './c-memory';
import { atom, call, member, prefix } from './code';
import { each, fn, type Dialect, type Rules } from './dialect';
import type { Printer } from './printer';

export const TYPES = {
  ...cTypes('long'),
  i8: 'char',
  u8: 'uchar',
  u8c: 'uchar',
  u16: 'ushort',
  f16: 'ushort',
  u32: 'uint',
  u64: 'ulong',
};

const RULES: Rules = {
  ...C_RULES,
  ...bigRules(TYPES),
  ...each([...FLOAT_FUNCTIONS, 'floor', 'ceil', 'trunc', 'atan2', 'hypot', 'fma'], '.float', fn),
  ...each(OFTEN_WHOLE, '.f64', () => null),
  'log10.f32': null,
  // PoCL's never reaches 1.
  'tanh.f32': null,
  'abs.float': fn('fabs'),
  'rem.float': fn('fmod'),
  roundEven: fn('rint'),
  rawPow: fn('pow'),
  isNaN: (args) => prefix('(bool)', call('isnan', ...args)),
  isFinite: (args) => prefix('(bool)', call('isfinite', ...args)),
  popcount: fn('popcount'),
  clz32: fn('clz'),
  floatBits: fn('as_uint'),
  bitsFloat: fn('as_float'),
  'floatBits.f64': fn('as_ulong'),
  'bitsFloat.u64': fn('as_double'),
  mulHigh: fn('mul_hi'),
  'high.f64': ([x]) => member(call('as_uint2', x), 'y'),
  'low.f64': ([x]) => member(call('as_uint2', x), 'x'),
  fromHigh: ([high]) => call('as_double', call('upsample', prefix('(uint)', high), atom('0u'))),
};

const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);';

function packet(printer: Printer, { direction, array, lanes, index }: Packet): string[] {
  const [name, width] = [printer.name(lanes), widthOf(lanes)];
  const space = array.space === 'shared' ? '__local' : '__global';
  const place = (qualifier: string): string =>
    `*(${space} ${qualifier}${elementType(printer, TYPES, array)}${width}*)&${printer.element(array, index, false).text}`;
  return [
    direction === 'load'
      ? `vstore${width}(${place('const ')}, 0, ${name});`
      : `${place('')} = vload${width}(0, ${name});`,
  ];
}

/** A shared array starts on 16 bytes. */
const isAligned = ({ array, lanes }: Packet): boolean =>
  array.space === 'buffer' || widthOf(lanes) * elementBytes(array) <= 16;

const PRELUDE = {
  ...cPrelude('', '__global ', 'ulong', 'atomic_cmpxchg'),
  ...bigPrelude('', TYPES),
  ...narrowSwaps('', '__global ', TYPES, 'atomic_cmpxchg'),
};

const ATOMICS: Record<string, string> = {
  load: 'add',
  store: 'xchg',
  exchange: 'xchg',
  compareExchange: 'cmpxchg',
};

function atomic(printer: Printer, { op, array, index, args, result }: Atomic): string[] {
  const narrow = narrowOf(array);
  const place = printer.element(array, index, false).text;
  const operands = args.map((arg) => printer.expression(arg));
  if (op === 'load' && !result) return [];

  const held = args[0]?.type ?? result!.type;
  const pointer = `(volatile ${array.space === 'shared' ? '__local' : '__global'} ${TYPES[held]}*)&${place}`;
  // OpenCL 1.2 has no atomic load. An update that changes nothing stands in.
  const nothing = op === 'load' ? Array(narrow ? 2 : 1).fill(atom('0')) : [];
  const name = narrow
    ? `ss_swap_${narrow}`
    : `${isBig(held) ? 'atom' : 'atomic'}_${ATOMICS[op] ?? op}`;
  const old = call(
    name,
    atom(narrow ? `&${place}` : pointer),
    ...[...operands, ...nothing].map((operand) => prefix(`(${TYPES[held]})`, operand)),
  );
  return [`${result ? `${printer.name(result)} = ` : ''}${old.text};`];
}

const hasInstruction = ({ op, array }: Atomic): boolean =>
  !isFloat(array.element) && (!isBig(array.element) || op === 'add');

/** A pragma holds for one function. */
const pragmas = (routine: Routine, options?: KernelOptions): string[] =>
  options?.strict || hasUnfused(routine) ? ['#pragma OPENCL FP_CONTRACT OFF'] : [];

export const dialectOf = (types: CTypes): Dialect => ({
  ...cDeclarations(types, '', '__constant'),
  target: 'opencl',
  functions: {
    ...cFunctions(
      types,
      ({ size }) => (size > MAX_INLINED ? '__attribute__((noinline)) ' : ''),
      '__global ',
    ),
    preamble: pragmas,
  },
  bigLiteral: bigLiteral(TYPES, 'l'),
  rules: RULES,

  optionRules: {
    fastmath: {
      ...each(['sin', 'cos', 'tan', 'exp', 'log', 'log2', 'log10', 'sqrt'], '.f32', (name) =>
        fn(`native_${name}`),
      ),
      'div.f32': fn('native_divide'),
    },
  },
  prelude: PRELUDE,
  literal(value, type) {
    return cLiteral(value, type, (special, single) => {
      const name = Number.isNaN(special) ? 'NAN' : special > 0 ? 'INFINITY' : '(-INFINITY)';
      return single ? name : `((double)${name})`;
    });
  },
  statement(printer, stmt) {
    switch (stmt.kind) {
      case 'allocate':
        return privateArray(printer, types, stmt.array, stmt.zeroed);
      case 'barrier':
        return [BARRIER];
      case 'agree': {
        const name = printer.name(stmt.variable);
        const first = '(get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0';
        return [`if (${first}) ss_vote = ${name};`, BARRIER, `${name} = ss_vote;`, BARRIER];
      }
      case 'packet':
        return packet(printer, stmt);
      case 'atomic':
        return atomic(printer, stmt);
      case 'warp':
        throw new Error('OpenCL has warps of one thread');
    }
  },
});

function preamble(kernel: Kernel): string[] {
  const { options, body } = kernel;
  return [
    ...pragmas(kernel, options),
    ...(someStatement(body, (stmt) => stmt.kind === 'agree') ? ['__local int ss_vote;'] : []),
  ];
}

export const flavourOf = (dialect: Dialect, types: CTypes): CFlavour => ({
  dialect,
  types,
  passes: [
    pass('split-packets', (kernel) =>
      splitPackets(
        kernel,
        (packet) => isAligned(packet) && !(dialect.emulates && hasTwoWords(packet.array.element)),
      ),
    ),
    pass('fuse', (kernel) => (hasUnfused(kernel) && !dialect.emulates ? fuse(kernel) : kernel)),
    pass('warps', singleLanes),
    pass('atomics', (kernel) => legaliseAtomics(kernel, hasInstruction)),
    pass('expand-loops', expandLoops),
    pass('meet-before-leaving', meetBeforeLeaving),
    pass('expose-uneven-loops', exposeUnevenLoops),
  ],
  header: (kernels) => [
    ...(!dialect.emulates && kernels.some(({ usage }) => usage.types.has('f64'))
      ? ['#pragma OPENCL EXTENSION cl_khr_fp64 : enable']
      : []),
    ...(kernels.some(({ usage }) => hasWideAtomics(usage))
      ? ['#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable']
      : []),
    ...restrictMacro('restrict'),
  ],
  qualifiers: (block) =>
    `__kernel ${block ? `__attribute__((reqd_work_group_size(${block.join(', ')}))) ` : ''}void`,
  pointer(printer, array, readOnly, exclusive) {
    const name = printer.name(array);
    const offset = printer.setup.names.fresh(`${name}_offset`);
    const type = `__global ${readOnly ? 'const ' : ''}${elementType(printer, types, array)}*`;
    return {
      params: [`${type} ${exclusive ? 'SS_RESTRICT ' : ''}${name}`, `int ${offset}`],
      setup: [`${name} += ${offset};`],
    };
  },
  bufferSpace: '__global ',
  inDispatch: (axis) => [`get_global_id(${axis})`, `get_global_size(${axis})`],
  sharedSpace: '__local',
  preamble,
  geometry: (blockSize) => ({
    blockSize,
    thread: (axis) => `get_local_id(${axis})`,
    block: (axis) => `get_group_id(${axis}) + ss.base_${AXIS_NAMES[axis]}`,
    global: (axis) =>
      `get_global_id(${axis}) + ss.base_${AXIS_NAMES[axis]} * get_local_size(${axis})`,
  }),
});

const OPENCL = flavourOf(dialectOf(TYPES), TYPES);

export const emitOpenCl = (kernels: CompiledKernel[]): string => emitC(OPENCL, kernels);

/**
 * A whole module, for a compiler that runs ahead of time. An empty kernel, named after the rest, tells
 * which source a binary came from.
 */
export function emitOpenClModule(kernels: CompiledKernel[]): {
  source: string;
  stamp: string;
  named: Map<Variant, string>;
} {
  const named = new Map<Variant, string>();
  const source = emitC(OPENCL, kernels, { named });
  const stamp = `ss_source_${digest(source).toString(36)}`;
  return { source: `${source}\n__kernel void ${stamp}(void) {}\n`, stamp, named };
}
