import { int } from '../../ir/build';
import { AXIS_NAMES, isBig, isFloat, type Atomic, type Kernel, type WarpOp } from '../../ir/nodes';
import { FLOAT_FUNCTIONS, OFTEN_WHOLE } from '../../ir/ops';
import { pass, type Pass } from '../../ir/pass';
import type { CompiledKernel } from '../../pipeline';
import { legaliseAtomics } from '../legalise/atomics';
import { copyInBackground } from '../legalise/background';
import { withWarpSize } from '../legalise/warps';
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
import { cElement, elementType, narrowOf, narrowSwaps } from './c-memory';
import { atom, call, prefix } from './code';
import { callMath, MATH_PRELUDE } from './cuda-math';
import { INLINE, packet, PACKET_PRELUDE, packetType } from './cuda-packets';
import { beforeBarrier, multiply, TILE_PRELUDE, tileElement } from './cuda-tiles';
import { each, fn, symbolic, type Dialect, type Rule, type Rules } from './dialect';
import type { Printer } from './printer';

const TYPES = cTypes('long long');
const WARP_SIZE = 32;

const MATH = [...FLOAT_FUNCTIONS, 'floor', 'ceil', 'trunc', 'atan2', 'hypot', 'fma'];
const RENAMED = { abs: 'fabs', rem: 'fmod', roundEven: 'rint', rawPow: 'pow' };

/** Intrinsics that round once and are never fused. */
const unfused = (letter: 'f' | 'd', suffix: string): Rules =>
  each(['add', 'sub', 'mul'], suffix, (name) => fn(`__${letter}${name}_rn`));

const product =
  (intrinsic: string): Rule =>
  (args, expr) =>
    (expr.unfused ? fn(intrinsic) : symbolic('mul'))(args, expr);

const RULES: Rules = {
  ...C_RULES,
  ...bigRules(TYPES),
  ...each(MATH, '.f32', (name) => fn(`${name}f`)),
  ...each(MATH, '.f64', fn),
  ...each(Object.keys(RENAMED), '.f32', (name) => fn(`${RENAMED[name as keyof typeof RENAMED]}f`)),
  ...each(Object.keys(RENAMED), '.f64', (name) => fn(RENAMED[name as keyof typeof RENAMED])),
  'mul.f32': product('__fmul_rn'),
  'mul.f64': product('__dmul_rn'),
  ...each(OFTEN_WHOLE, '.f64', () => null),
  'log10.f32': null,
  quotient: symbolic('div'),
  isNaN: fn('isnan'),
  isFinite: fn('isfinite'),
  'min.f32': fn('ss_min'),
  'max.f32': fn('ss_max'),
  popcount: fn('__popc'),
  nearIndex: fn('ss_near_index'),
  mulHigh: fn('__umulhi'),
  clz32: fn('__clz'),
  floatBits: fn('__float_as_uint'),
  bitsFloat: fn('__uint_as_float'),
  'floatBits.f64': (args) => prefix(`(${TYPES.u64})`, call('__double_as_longlong', ...args)),
  'high.f64': (args) => prefix('(unsigned)', call('__double2hiint', ...args)),
  'low.f64': (args) => prefix('(unsigned)', call('__double2loint', ...args)),
  fromHigh: ([high]) => call('__hiloint2double', high, atom('0')),
  'bitsFloat.u64': fn('__longlong_as_double'),
  'halfBits.f32': fn('ss_half_bits'),
  halfValue: fn('ss_half_value'),
  'convert.float.big': fn('ss_big'),
};

const extreme = (name: 'min' | 'max'): string => `${INLINE}float ss_${name}(float a, float b) {
#if __CUDA_ARCH__ >= 800
  float result;
  asm("${name}.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
  return result;
#else
  return isnan(a) || isnan(b) ? a + b : f${name}f(a, b);
#endif
}`;

const PRELUDE = {
  ...cPrelude(INLINE, '', 'unsigned long long', 'atomicCAS'),
  ...bigPrelude(INLINE, TYPES),
  ...narrowSwaps(INLINE, '', TYPES, 'atomicCAS'),
  ss_big: `${INLINE}long long ss_big(double a) {
  if (fabs(a) < 9e18) return (long long)a;
  const unsigned long long size = isfinite(a) ? (unsigned long long)fmod(fabs(a), 18446744073709551616.0) : 0;
  return (long long)(a < 0 ? 0 - size : size);
}`,
  ss_near_index: `${INLINE}int ss_near_index(int low, float near) { return fabsf(near - 1e9f) < 2e9f ? low : -1; }`,
  ss_half_bits: `${INLINE}int ss_half_bits(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return isnan(x) ? 0x7e00 : bits;
}`,
  ss_half_value: `${INLINE}float ss_half_value(int bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"((unsigned short)bits));
  return x;
}`,
  ss_match: `${INLINE}unsigned ss_match(unsigned lanes, int value, int bits) {
  unsigned peers = lanes;
#pragma unroll
  for (int bit = 0; bit < bits; bit++) {
    unsigned alike;
    asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
        " vote.sync.ballot.b32 %0, set, %3; @!set not.b32 %0, %0; }"
        : "=&r"(alike) : "r"(value), "r"(1u << bit), "r"(lanes));
    peers &= alike;
  }
  return peers;
}`,
  ss_atomic_add: `${INLINE}double ss_atomic_add(double* at, double value) {
#if __CUDA_ARCH__ >= 600
  return atomicAdd(at, value);
#else
  unsigned long long seen = __double_as_longlong(*at), expected;
  do {
    expected = seen;
    seen = atomicCAS((unsigned long long*)at, expected, __double_as_longlong(__longlong_as_double(expected) + value));
  } while (seen != expected);
  return __longlong_as_double(seen);
#endif
}`,
  ss_min: extreme('min'),
  ss_max: extreme('max'),

  ...PACKET_PRELUDE,
  ...TILE_PRELUDE,
};

const ATOMICS: Record<string, string> = {
  add: 'Add',
  min: 'Min',
  max: 'Max',
  and: 'And',
  or: 'Or',
  xor: 'Xor',
  exchange: 'Exch',
  compareExchange: 'CAS',
};

function atomic(printer: Printer, { op, array, index, args, result }: Atomic): string[] {
  const narrow = narrowOf(array);
  const held = args[0]?.type ?? result?.type ?? array.element;
  // Only the minimum and the maximum have a signed 64-bit form.
  const type = TYPES[narrow ?? (isBig(held) && op !== 'min' && op !== 'max' ? 'u64' : held)];
  const address = `&${printer.element(array, index, false).text}`;
  const operands = args.map((arg) => printer.expression(arg));
  if (op === 'store') return [`*(volatile ${type}*)${address} = ${operands[0].text};`];
  const old =
    op === 'load'
      ? `*(volatile ${type}*)${address}`
      : narrow
        ? call(`ss_swap_${narrow}`, atom(address), ...operands).text
        : call(
            op === 'add' && held === 'f64' ? 'ss_atomic_add' : `atomic${ATOMICS[op]}`,
            atom(`(${type}*)${address}`),
            ...operands.map((operand) => prefix(`(${type})`, operand)),
          ).text;
  return result ? [`${printer.name(result)} = ${old};`] : op === 'load' ? [] : [`${old};`];
}

const WARP_CALLS = { ballot: '__ballot_sync', shuffle: '__shfl_sync', match: 'ss_match' };

function warp(printer: Printer, { op, args, result }: WarpOp): string[] {
  const operands = [args.at(-1)!, ...args.slice(0, -1)].map((arg) => printer.expression(arg));
  return [`${printer.name(result!)} = ${call(WARP_CALLS[op], ...operands).text};`];
}

/** The instruction for a sum of floats flushes denormals. */
const atomics = (kernel: Kernel): Kernel =>
  legaliseAtomics(
    kernel,
    ({ op, array }) => !isFloat(array.element) || (op === 'add' && !kernel.options.strict),
  );

const PASSES: Pass[] = [
  pass('warps', (kernel) => (kernel.wholeBlocks ? withWarpSize(kernel, int(WARP_SIZE)) : kernel)),
  pass('atomics', atomics),
  pass('copy-in-background', copyInBackground),
  pass('call-math', callMath),
];

const DIALECT: Dialect = {
  ...cDeclarations(TYPES, INLINE, 'static __device__ const'),
  target: 'cuda',
  functions: cFunctions(
    TYPES,
    ({ size }) => (size > MAX_INLINED ? 'static __device__ __noinline__ ' : INLINE),
    '',
  ),
  bigLiteral: bigLiteral(TYPES, 'll'),
  rules: RULES,
  optionRules: {
    strict: { ...unfused('f', '.f32'), ...unfused('d', '.f64') },
    fastmath: {
      ...each(['sin', 'cos', 'tan', 'exp', 'log', 'log2', 'log10'], '.f32', (name) =>
        fn(`__${name}f`),
      ),
      'div.f32': fn('__fdividef'),
      'sqrt.f32': fn('ss_fast_sqrt'),
    },
  },
  prelude: {
    ...PRELUDE,
    ...MATH_PRELUDE,
    ss_fast_sqrt: `${INLINE}float ss_fast_sqrt(float x) {
  float result;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}`,
  },
  literal: (value, type) =>
    cLiteral(value, type, (special, single) => {
      const bits = Number.isNaN(special)
        ? '0x7fc00000u'
        : special > 0
          ? '0x7f800000u'
          : '0xff800000u';
      return `${single ? '' : '(double)'}__uint_as_float(${bits})`;
    }),
  element: (printer, array, index, loads) =>
    tileElement(printer, array, index) ?? cElement(printer, array, index, loads),
  multiply,
  statement(printer, stmt) {
    switch (stmt.kind) {
      case 'allocate':
        if (stmt.array.packet)
          return [
            `${packetType(printer, TYPES, stmt.array)} ${printer.name(stmt.array)}${stmt.zeroed ? ' = {}' : ''};`,
          ];
        return privateArray(printer, TYPES, stmt.array, stmt.zeroed);
      case 'barrier':
        return stmt.forCopies
          ? ['ss_await_copies();']
          : [...beforeBarrier(printer), '__syncthreads();'];
      case 'agree': {
        const name = printer.name(stmt.variable);
        return [
          ...beforeBarrier(printer),
          `${name} = __syncthreads_or(${name} && (threadIdx.x | threadIdx.y | threadIdx.z) == 0);`,
        ];
      }
      case 'packet':
        return [packet(printer, TYPES, stmt)];
      case 'atomic':
        return atomic(printer, stmt);
      case 'warp':
        return warp(printer, stmt);
    }
  },
};

const CUDA: CFlavour = {
  dialect: DIALECT,
  types: TYPES,
  passes: PASSES,
  header: () => restrictMacro('__restrict__'),
  qualifiers: (block, occupancy) =>
    `extern "C" __global__ void${block ? ` __launch_bounds__(${block.join(' * ')}${occupancy ? `, ${occupancy}` : ''})` : ''}`,
  pointer: (printer, array, readOnly, exclusive) => ({
    params: [
      `${readOnly ? 'const ' : ''}${elementType(printer, TYPES, array)}* ${exclusive ? 'SS_RESTRICT ' : ''}${printer.name(array)}`,
    ],
    setup: [],
  }),
  bufferSpace: '',
  inDispatch(axis) {
    const name = AXIS_NAMES[axis];
    return [
      `(blockIdx.${name} * blockDim.${name} + threadIdx.${name})`,
      `(gridDim.${name} * blockDim.${name})`,
    ];
  },
  sharedSpace: '__shared__',
  geometry(blockSize, wholeBlocks) {
    const block = (axis: number): string =>
      `(blockIdx.${AXIS_NAMES[axis]} + ss.base_${AXIS_NAMES[axis]})`;
    return {
      blockSize,
      block,
      thread: (axis) => `threadIdx.${AXIS_NAMES[axis]}`,
      global: (axis) =>
        `${block(axis)} * ${wholeBlocks ? blockSize(axis) : `blockDim.${AXIS_NAMES[axis]}`} + threadIdx.${AXIS_NAMES[axis]}`,
    };
  },
};

export const emitCuda = (kernels: CompiledKernel[], anyBlock = false): string =>
  emitC(CUDA, kernels, { anyBlock });
