// What CUDA C and OpenCL C share.
import { MAX_BLOCK_THREADS } from '@superstep/runtime';
import type { Effects } from '../../analysis/effects';
import { swizzledIn } from '../../analysis/tiles';
import { canFault } from '../../analysis/usage';
import { dynamicSharedBytes, elementBytes, paddedBytes, SWIZZLE_BYTES } from '../../ir/layout';
import {
  AXIS_NAMES,
  I32_MIN,
  type ArrayVariable,
  type Axis,
  type Kernel,
  type Parameter,
  type Type,
} from '../../ir/nodes';
import { pass, type Pass } from '../../ir/pass';
import { hasBarrier } from '../../ir/walk';
import { closeFunctions } from '../../optimise/functions';
import type { CompiledKernel, Variant } from '../../pipeline';
import { clearShared } from '../../schedule/shared';
import {
  builtinDeclarations,
  Constants,
  dismissSpareThreads,
  entering,
  entryPrinter,
  GEOMETRY_FIELDS,
  type Geometry,
} from '../entry';
import { emulatedVariants } from '../legalise/emulate';
import { keepRolled } from '../legalise/rolled';
import { SPILL, spilledBytesOf, spillPrivateArrays } from '../legalise/spill';
import { cElement, elementType, type CTypes } from './c-memory';
import { atom, call, floatDigits, indent, infix, number, prefix, type Code } from './code';
import {
  before,
  buffersOf,
  callWithPointers,
  COMMON_RULES,
  each,
  finishing,
  fn,
  same,
  type Dialect,
  type Functions,
  type Rule,
  type Rules,
} from './dialect';
import type { Printer } from './printer';
import { Unit } from './unit';

export interface CFlavour {
  dialect: Dialect;
  types: CTypes;
  /** Rewrites what the target lacks, or what its compilers get wrong. */
  passes: Pass[];
  /** Lines at the top of the unit. */
  header(kernels: CompiledKernel[]): string[];
  /** What comes before the kernel's name. `block` is absent if any block size will do. */
  qualifiers(block?: string[], occupancy?: number): string;
  /** The parameters that pass a buffer's address, and the statements that finish the job. */
  pointer(
    printer: Printer,
    array: ArrayVariable,
    readOnly: boolean,
    exclusive: boolean,
  ): { params: string[]; setup: string[] };
  /** What goes before the type of a buffer's elements. */
  bufferSpace: string;
  /** Along one axis of a dispatch: the thread's position, and the count of threads. */
  inDispatch(axis: Axis): [position: string, count: string];
  /** `__shared__` or `__local`. */
  sharedSpace: string;
  /** Lines at the top of a kernel. */
  preamble?(kernel: Kernel): string[];
  geometry(blockSize: (axis: Axis) => string, wholeBlocks: boolean): Geometry;
}

export const cTypes = (long: string): CTypes => ({
  bool: 'bool',
  i8: 'signed char',
  u8: 'unsigned char',
  u8c: 'unsigned char',
  i16: 'short',
  u16: 'unsigned short',
  f16: 'unsigned short',
  i32: 'int',
  u32: 'unsigned',
  i64: long,
  u64: `unsigned ${long}`,
  f32: 'float',
  f64: 'double',
  wide: long,
  any: 'void',
});

export function cLiteral(
  value: number,
  type: Type,
  special: (value: number, single: boolean) => string,
): Code {
  if (type === 'bool') return atom(String(value === 1));
  if (type === 'i32')
    return value === I32_MIN ? atom(`(${I32_MIN + 1} - 1)`) : number(String(value));
  if (type === 'u32') return atom(`${value}u`);
  const single = type === 'f32';
  const rounded = single ? Math.fround(value) : value;
  if (!Number.isFinite(rounded)) return number(special(rounded, single));
  return number(floatDigits(rounded, single) + (single ? 'f' : ''));
}

export function cDeclarations(
  types: CTypes,
  qualifier: string,
  tableSpace: string,
): Pick<Dialect, 'variable' | 'routine' | 'table' | 'element' | 'jumps' | 'unrollHint'> {
  return {
    element: cElement,
    table: (name, { element }, values) =>
      `${tableSpace} ${types[element]} ${name}[${values.length}] = {${values.join(', ')}};`,
    jumps: 'goto',
    unrollHint: '#pragma unroll',
    variable: (name, type, value, mutable) =>
      `${mutable ? '' : 'const '}${types[type]} ${name}${value ? ` = ${value}` : ''}`,
    routine: (name, params, result) =>
      `${qualifier}${types[result]} ${name}(${params.map(([param, type]) => `${types[type]} ${param}`).join(', ')})`,
  };
}

/** `qualifier` goes before a function, and `space` before the type of a buffer's elements. */
export function cFunctions(
  types: CTypes,
  qualifier: (effects: Effects) => string,
  space: string,
): Functions {
  return {
    atTopLevel: true,
    head(printer, name, { params, results: [first, ...outputs] }, effects) {
      const pointerTo = (array: ArrayVariable): string =>
        `${space}${effects.writes.has(array) ? '' : 'const '}${elementType(printer, types, array)}* ${printer.name(array)}`;
      const all = [
        ...params.map((param) => `${types[param.type]} ${printer.name(param)}`),
        ...outputs.map(({ type }, i) => `${types[type]}* ss_output_${i}`),
        ...buffersOf(effects).map(pointerTo),
        ...(effects.faults ? ['ss_fault* ss_state'] : []),
      ];
      return `${qualifier(effects)}${types[first?.type ?? 'any']} ${name}(${all.join(', ') || 'void'})`;
    },
    output: (position) => `*ss_output_${position}`,
    call: (printer, name, stmt, effects) =>
      callWithPointers(printer, name, stmt, [
        ...buffersOf(effects).map((array) => printer.name(array)),
        ...(effects.faults ? ['ss_state'] : []),
      ]),
  };
}

/** A driver is told not to inline a function that would come to more nodes than this. */
export const MAX_INLINED = 1000;

const unsigned = (value: Code): Code => prefix('(unsigned)', value);
const shiftCount: Rule = ([, count], { args }) =>
  args[1].kind === 'const' ? count : infix(count, '&', atom('31'));

export const C_RULES: Rules = {
  ...COMMON_RULES,
  // Signed overflow is undefined in C.
  ...each(['add', 'sub', 'mul', 'neg'], '.i32', (name) => fn(`ss_wrap_${name}`)),
  shl: (args, expr) => prefix('(int)', infix(unsigned(args[0]), '<<', shiftCount(args, expr))),
  shr: (args, expr) => infix(args[0], '>>', shiftCount(args, expr)),
  within: ([index, length]) => infix(unsigned(index), '<', unsigned(length)),
  'min.int': fn('min'),
  'max.int': fn('max'),
  'abs.u32': same,
  'convert.bool.i32': before('(int)'),
  'convert.u32.i32': before('(int)'),
  'convert.i32.u32': before('(unsigned)'),
  ...each(['convert.int', 'convert.f64'], '.f32', () => before('(float)')),
  ...each(['convert.int', 'convert.f32'], '.f64', () => before('(double)')),
  'fround.f32': same,
  'fround.f64': ([x]) => prefix('(double)(float)', x),
  truncate: ([x], { type }) => prefix(type === 'i32' ? '(int)' : '(unsigned)', x),
  'quotient.f64': COMMON_RULES.div,

  check: (args) => call('ss_check', ...args, atom('ss_state')),
  faulted: () => infix(atom('ss_state->site'), '!=', atom('0')),
};

/** `inline` goes before each function. `claim` tries to swap a site into an empty record. */
export function cPrelude(
  inline: string,
  space: string,
  long: string,
  claim: string,
): Record<string, string> {
  const wrap = (name: string, symbol: string): [string, string] => [
    `ss_wrap_${name}`,
    `${inline}int ss_wrap_${name}(int a, int b) { return (int)((unsigned)a ${symbol} (unsigned)b); }`,
  ];
  return {
    ss_launch: `typedef struct { int ${GEOMETRY_FIELDS.join(', ')}; } ss_launch;`,
    ss_fault: `// A thread's first read out of range.\ntypedef struct { int site, index, length; } ss_fault;`,
    ss_check: `${inline}int ss_check(int index, int length, int site, ss_fault* fault) {
  const bool inside = (unsigned)index < (unsigned)length;
  if (!inside && fault->site == 0) {
    fault->site = site;
    fault->index = index;
    fault->length = length;
  }
  return inside ? index : 0;
}`,
    ss_report: `${inline}void ss_report(ss_fault fault, ${space}int* record) {
  if (fault.site != 0 && ${claim}(record, 0, fault.site) == 0) {
    record[1] = fault.index;
    record[2] = fault.length;
  }
}`,
    ...Object.fromEntries([wrap('add', '+'), wrap('sub', '-'), wrap('mul', '*')]),
    ss_wrap_neg: `${inline}int ss_wrap_neg(int a) { return (int)(0u - (unsigned)a); }`,
  };
}

export function privateArray(
  printer: Printer,
  types: CTypes,
  array: ArrayVariable,
  zeroed: boolean,
): string[] {
  if (array.space === 'shared') return [];
  return [
    `${elementType(printer, types, array)} ${printer.name(array)}[${printer.text(array.length!)}]${zeroed ? ' = {0}' : ''};`,
  ];
}

/** A shared array of constant length may be moved in packets. */
const alignmentOf = ({ routine }: Printer, array: ArrayVariable): number | undefined =>
  swizzledIn(routine).has(array) ? SWIZZLE_BYTES : paddedBytes(array) ? 16 : undefined;

/** CUDA's way to shared arrays that are large, or whose lengths only the launch knows. The most aligned come first. */
function dynamicShared(printer: Printer, types: CTypes, arrays: ArrayVariable[]): string[] {
  if (arrays.length === 0) return [];
  const rank = (array: ArrayVariable): number => alignmentOf(printer, array) ?? elementBytes(array);
  let start = 'ss_dynamic';
  const pointers = arrays
    .toSorted((a, b) => rank(b) - rank(a))
    .map((array) => {
      const type = elementType(printer, types, array);
      const line = `${type}* const ${printer.name(array)} = (${type}*)(${start});`;
      const length = paddedBytes(array) / elementBytes(array) || printer.text(array.length!);
      start = `${printer.name(array)} + (${length})`;
      return line;
    });
  return ['extern __shared__ __align__(1024) char ss_dynamic[];', ...pointers];
}

/** Of the parameters that `spillPrivateArrays` adds. */
function spillDeclarations(flavour: CFlavour, printer: Printer, added: Parameter[]): string[] {
  const [[x, across], [y, down], [z, deep]] = ([0, 1, 2] as const).map(flavour.inDispatch);
  return added.map((param) => {
    const name = printer.name(param);
    if (param === SPILL.thread)
      return `const int ${name} = (${z} * ${down} + ${y}) * ${across} + ${x};`;
    if (param.kind === 'variable') return `const int ${name} = ${across} * ${down} * ${deep};`;
    const pointer = `${flavour.bufferSpace}${flavour.types[param.element]}*`;
    return `${pointer} const ${name} = (${pointer})ss_spilled;`;
  });
}

function printEntry(
  flavour: CFlavour,
  unit: Unit,
  constants: Constants,
  compiled: CompiledKernel,
  variant: Variant,
  name: string,
  anyBlock: boolean,
): string {
  const { target, emulates } = flavour.dialect;
  const stage = `${target} ${variant.role}${emulates ? ' in software' : ''}`;
  const kernel = compiled.passes.run(stage, variant.kernel, [
    pass('spill-private-arrays', spillPrivateArrays),
    ...entering(target),
    pass('keep-rolled', keepRolled),
    ...flavour.passes,
    pass('clear-shared', clearShared),
    pass('dismiss-spare-threads', dismissSpareThreads),
    pass('close-functions', closeFunctions),
    ...finishing<Kernel>(flavour.dialect, variant.kernel.options),
  ]);
  const { variable } = flavour.dialect;
  const printer = entryPrinter(unit, kernel, 'ss_report(*ss_state, ss_faults + 4 * ss.slot);');
  const setup = flavour.preamble?.(kernel) ?? [];
  // Compilers move accesses through an exclusive pointer across barriers.
  const synchronises = hasBarrier(kernel.body);
  const params = variant.kernel.params.map((param) => {
    if (param.kind === 'variable')
      return variable(
        printer.name(param),
        param.type === 'bool' ? 'i32' : param.type,
        undefined,
        true,
      );
    const readOnly = !compiled.usage.written.has(param);
    const pointer = flavour.pointer(printer, param, readOnly, readOnly || !synchronises);
    setup.push(...pointer.setup);
    return [...pointer.params, `int ${printer.lengthName(param)}`].join(', ');
  });
  setup.push(...spillDeclarations(flavour, printer, kernel.params.slice(params.length)));
  for (const param of compiled.fixable) {
    const fixed = `SS_FIXED_${kernel.params.indexOf(param)}`;
    setup.push(`#ifdef ${fixed}`, `${printer.name(param)} = ${fixed};`, '#endif');
  }
  const { shared } = compiled.usage;
  const large = flavour.dialect.target === 'cuda' && dynamicSharedBytes(shared);
  const dynamic = shared.filter(({ length }) => (length!.kind === 'const' ? large : anyBlock));
  for (const array of shared.filter((one) => !dynamic.includes(one))) {
    const declaration = `${elementType(printer, flavour.types, array)} ${printer.name(array)}[${constants.sharedLength(array)}]`;
    const alignment = alignmentOf(printer, array);
    const aligned = alignment ? ` __attribute__((aligned(${alignment})))` : '';
    setup.push(`${flavour.sharedSpace} ${declaration}${aligned};`);
  }
  if (canFault(kernel)) setup.push('ss_fault ss_state[1] = {{0, 0, 0}};');

  const blockSize = (axis: Axis): string =>
    anyBlock ? `blockDim.${AXIS_NAMES[axis]}` : constants.blockSize(kernel, axis);
  const body = [...dynamicShared(printer, flavour.types, dynamic), ...printer.body()];
  const builtins = builtinDeclarations(
    printer,
    kernel,
    flavour.geometry(blockSize, kernel.wholeBlocks),
  );
  const block = kernel.wholeBlocks ? ([0, 1, 2] as const).map(blockSize) : undefined;
  const { bufferSpace } = flavour;
  const spilled = spilledBytesOf(compiled) > 0 ? `, ${bufferSpace}char* ss_spilled` : '';
  return [
    `// ${variant.description}`,
    `${flavour.qualifiers(anyBlock ? [String(MAX_BLOCK_THREADS)] : block, kernel.options.occupancy)} ${name}(`,
    ...[...params, `${bufferSpace}int* ss_faults, ss_launch ss${spilled}`].map(
      (param, i) => `    ${param}${i < params.length ? ',' : ') {'}`,
    ),
    ...indent([...setup, ...builtins, ...body]),
    '}',
  ].join('\n');
}

export interface UnitOptions {
  /** For CUDA: one compilation must serve every block size. */
  anyBlock?: boolean;
  /** Is told each entry point's name, which changes if two kernels would share it. */
  named?: Map<Variant, string>;
}

export function emitC(
  flavour: CFlavour,
  kernels: CompiledKernel[],
  { anyBlock = false, named }: UnitOptions = {},
): string {
  const unit = new Unit(flavour.dialect);
  const constants = new Constants();
  const entries = kernels.flatMap((compiled) => {
    constants.addShared(compiled.usage.shared);
    return (flavour.dialect.emulates ? emulatedVariants(compiled) : compiled.variants).map(
      (variant) => {
        const name = unit.names.claim(variant.entry);
        named?.set(variant, name);
        return printEntry(flavour, unit, constants, compiled, variant, name, anyBlock);
      },
    );
  });
  const defaults = [...constants.defaults].map(
    ([name, value]) => `#ifndef ${name}\n#define ${name} ${value}\n#endif`,
  );
  const head = [...flavour.header(kernels), ...defaults].join('\n');
  return `${[head, ...unit.support(entries.join()), ...entries].filter(Boolean).join('\n\n')}\n`;
}

/** The runtime defines `SS_ALIASED` when two arguments are one view. */
export const restrictMacro = (keyword: string): string[] => [
  '#ifdef SS_ALIASED',
  '#define SS_RESTRICT',
  '#else',
  `#define SS_RESTRICT ${keyword}`,
  '#endif',
];
