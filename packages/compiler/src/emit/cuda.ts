import { AXIS_NAMES, type Packet } from '../ir/nodes';
import { FLOAT_FUNCTIONS } from '../ir/ops';
import type { CompiledKernel } from '../pipeline';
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
import { atom, call, infix, prefix } from './code';
import { before, each, fn, symbolic, type Dialect, type Rules } from './dialect';
import type { Printer } from './printer';

const TYPES = cTypes('double');
const INLINE = 'static __device__ __forceinline__ ';
const MATH = [...FLOAT_FUNCTIONS, 'floor', 'ceil', 'trunc', 'atan2', 'hypot', 'fma'];
const RENAMED = { abs: 'fabs', rem: 'fmod', roundEven: 'rint', rawPow: 'pow' };

/** Intrinsics that round once and are never fused. */
const unfused = (letter: 'f' | 'd', suffix: string): Rules =>
  each(['add', 'sub', 'mul'], suffix, (name) => fn(`__${letter}${name}_rn`));

const RULES: Rules = {
  ...C_RULES,
  ...each(MATH, '.f32', (name) => fn(`${name}f`)),
  ...each(MATH, '.f64', fn),
  ...each(Object.keys(RENAMED), '.f32', (name) => fn(`${RENAMED[name as keyof typeof RENAMED]}f`)),
  ...each(Object.keys(RENAMED), '.f64', (name) => fn(RENAMED[name as keyof typeof RENAMED])),
  quotient: symbolic('div'),
  isNaN: fn('isnan'),
  isFinite: fn('isfinite'),
  'min.f32': fn('ss_min'),
  'max.f32': fn('ss_max'),
  clz32: fn('__clz'),
  floatBits: fn('__float_as_uint'),
  bitsFloat: fn('__uint_as_float'),

  ...unfused('d', '.wide'),
  ...each(['lt', 'le', 'gt', 'ge', 'eq', 'ne'], '.wide', symbolic),
  'neg.wide': before('-'),
  'abs.wide': fn('fabs'),
  'min.wide': fn('fmin'),
  'max.wide': fn('fmax'),
  'sign.wide': ([x]) => call('fmax', atom('-1.0'), call('fmin', x, atom('1.0'))),
  'rem.wide': fn('ss_wide_rem'),
  'divTrunc.wide': (args) => call('trunc', call('ss_wide_div', ...args)),
  'divFloor.wide': (args) => call('floor', call('ss_wide_div', ...args)),
  'divCeil.wide': (args) => call('ceil', call('ss_wide_div', ...args)),
  'convert.int.wide': before('(double)'),
  'convert.wide.i32': fn('ss_wide_bits'),
  'convert.wide.u32': (args) => prefix('(unsigned)', call('ss_wide_bits', ...args)),
  // Adding zero turns -0 into 0.
  'convert.wide.f32': ([x]) => prefix('(float)', infix(x, '+', atom('0.0'))),
  'convert.wide.f64': ([x]) => infix(x, '+', atom('0.0')),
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
  ss_min: extreme('min'),
  ss_max: extreme('max'),
  ss_packet: `// Four elements, aligned so that they move in 16-byte accesses.
template <typename T> struct __align__(16) ss_packet {
  T lanes[4];
  __device__ __forceinline__ T& operator[](int lane) { return lanes[lane]; }
};`,
  ss_wide_div: `${INLINE}double ss_wide_div(double a, double b) { return b == 0.0 ? 0.0 : a / b; }`,
  ss_wide_rem: `${INLINE}double ss_wide_rem(double a, double b) {
  if (b == 0.0) return 0.0;
  return fabs(a) < 9e18 && fabs(b) < 9e18 ? (double)((long long)a % (long long)b) : fmod(a, b);
}`,
  ss_wide_bits: `${INLINE}int ss_wide_bits(double a) {
  return (int)(long long)(fabs(a) < 9e18 ? a : fmod(a, 4294967296.0));
}`,
};

function packet(printer: Printer, { direction, array, lanes, index }: Packet): string[] {
  const type = `ss_packet<${TYPES[array.element]}>`;
  const place = (qualifier: string): string =>
    `((${qualifier}${type}*)${printer.name(array)})[${printer.text(index)}]`;
  return [
    direction === 'load'
      ? `${printer.name(lanes)} = ${place('const ')};`
      : `${place('')} = ${printer.name(lanes)};`,
  ];
}

const DIALECT: Dialect = {
  ...cDeclarations(TYPES, INLINE),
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
  statement(printer, stmt) {
    switch (stmt.kind) {
      case 'allocate':
        if (stmt.array.packet)
          return [`ss_packet<${TYPES[stmt.array.element]}> ${printer.name(stmt.array)};`];
        return privateArray(printer, TYPES, stmt.array, stmt.zeroed);
      case 'barrier':
        return ['__syncthreads();'];
      case 'agree': {
        const name = printer.name(stmt.variable);
        return [
          `${name} = __syncthreads_or(${name} && (threadIdx.x | threadIdx.y | threadIdx.z) == 0);`,
        ];
      }
      case 'packet':
        return packet(printer, stmt);
    }
  },
};

const CUDA: CFlavour = {
  dialect: DIALECT,
  header: () => restrictMacro('__restrict__'),
  qualifiers: (block) =>
    `extern "C" __global__ void${block ? ` __launch_bounds__(${block.join(' * ')})` : ''}`,
  pointer: (printer, array, readOnly, exclusive) => ({
    params: [
      `${readOnly ? 'const ' : ''}${TYPES[array.element]}* ${exclusive ? 'SS_RESTRICT ' : ''}${printer.name(array)}`,
    ],
    setup: [],
  }),
  faults: 'int*',
  sharedSpace: '__shared__',
  geometry(blockSize, wholeBlocks) {
    // Only y and z have a limit on blocks that a launch can pass.
    const block = (axis: number): string =>
      axis === 0 ? 'blockIdx.x' : `(blockIdx.${AXIS_NAMES[axis]} + ss.base_${AXIS_NAMES[axis]})`;
    return {
      blockSize,
      block,
      thread: (axis) => `threadIdx.${AXIS_NAMES[axis]}`,
      global: (axis) =>
        `${block(axis)} * ${wholeBlocks ? blockSize(axis) : `blockDim.${AXIS_NAMES[axis]}`} + threadIdx.${AXIS_NAMES[axis]}`,
    };
  },
};

export const emitCuda = (kernels: CompiledKernel[]): string => emitC(CUDA, kernels);
