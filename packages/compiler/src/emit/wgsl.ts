import {
  AXIS_NAMES,
  I32_MIN,
  type ArrayVariable,
  type Axis,
  type Expr,
  type Kernel,
  type Type,
} from '../ir/nodes';
import { wideWords } from '../library/wide';
import type { CompiledKernel, Variant } from '../pipeline';
import { branchOnSelects, flagFarJumps } from '../transform/structure';
import { unroll } from '../transform/unroll';
import { atom, call, floatDigits, indent, infix, member, number, type Code } from './code';
import { COMMON_RULES, each, fn, same, type Dialect, type Rule, type Rules } from './dialect';
import {
  barriersOrderBuffers,
  builtinDeclarations,
  Constants,
  entryPrinter,
  GEOMETRY_FIELDS,
} from './entry';
import type { Printer } from './printer';
import { Unit } from './unit';

const typeName = (type: Type): string => (type === 'wide' ? 'vec2u' : type);

const shift =
  (symbol: string): Rule =>
  ([value, count], { args }) =>
    // A bare number on the left would have no type.
    infix(
      args[0].kind === 'const' ? call(args[0].type, value) : value,
      symbol,
      args[1].kind === 'const' ? atom(`${args[1].value}u`) : call('u32', count),
    );
const construct: Rule = (args, { type }) => call(type, ...args);

const RULES: Rules = {
  ...COMMON_RULES,
  ...each(['sqrt', 'floor', 'ceil', 'trunc', 'fma', 'abs'], '', fn),
  'min.int': fn('min'),
  'max.int': fn('max'),
  'neg.u32': ([x]) => infix(atom('0u'), '-', x),
  // Drivers differ on whether NaN != x.
  'ne.f32': null,
  shl: shift('<<'),
  shr: shift('>>'),
  within: (args) => infix(call('u32', args[0]), '<', call('u32', args[1])),
  select: ([test, a, b]) => call('select', b, a, test),
  clz32: fn('countLeadingZeros'),
  ...each(
    ['convert.bool.i32', 'convert.int.int', 'convert.int.f32', 'truncate'],
    '',
    () => construct,
  ),
  fround: same,
  roundEven: fn('round'),
  rawPow: fn('pow'),
  rawExp: fn('exp'),
  floatBits: (args) => call('bitcast<u32>', ...args),
  bitsFloat: fn('ss_float'),
  'high.wide': ([x]) => member(x, 'y'),
  'low.wide': ([x]) => member(x, 'x'),
  pair: ([high, low]) => call('vec2u', low, high),
  check: fn('ss_check'),
  faulted: () => infix(atom('ss_state.x'), '!=', atom('0')),
};

const PRELUDE = {
  ss_float:
    '// Not a constant expression, so it may give an infinity or a NaN.\nfn ss_float(bits: u32) -> f32 { return bitcast<f32>(bits); }',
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

function literal(value: number, type: Type): Code {
  if (type === 'bool') return atom(String(value === 1));
  if (type === 'i32') return value === I32_MIN ? atom(`i32(${value})`) : number(String(value));
  if (type === 'u32') return atom(`${value}u`);
  if (type === 'wide') return atom(`vec2u(${wideWords(value).reverse().join('u, ')}u)`);
  const rounded = Math.fround(value);
  if (Number.isFinite(rounded) && !Object.is(rounded, -0))
    return number(floatDigits(rounded, true));
  const bits = Number.isNaN(rounded)
    ? 0x7fc00000
    : new Uint32Array(Float32Array.of(rounded).buffer)[0];
  return atom(`ss_float(0x${bits.toString(16)}u)`);
}

/** What an entry point's statements need to know of it. */
interface Entry {
  /** The name of each buffer's binding, the local that holds its offset, and its element's width. */
  buffers: Map<ArrayVariable, { binding: string; offset: string; packed: boolean }>;
  ordersBuffers: boolean;
}
const entries = new WeakMap<Printer, Entry>();

function element(printer: Printer, array: ArrayVariable, index: Expr): Code | undefined {
  const buffer = entries.get(printer)?.buffers.get(array);
  if (!buffer) return undefined;
  const position = infix(atom(buffer.offset), '+', printer.expression(index));
  if (!buffer.packed) return atom(`${buffer.binding}[${position.text}]`);
  return atom(
    `${buffer.binding}[${infix(position, '>>', atom('2')).text}][${infix(position, '&', atom('3')).text}]`,
  );
}

const DIALECT: Dialect = {
  rules: RULES,
  optionRules: {
    fastmath: each(['sin', 'cos', 'tan', 'exp', 'log', 'log2', 'asin', 'acos', 'atan'], '', fn),
  },
  prelude: PRELUDE,
  jumps: 'flag',
  legalise: (routine) => flagFarJumps(branchOnSelects(unroll(routine))),
  literal,
  element,
  variable: (name, type, value, mutable) =>
    `${mutable ? 'var' : 'let'} ${name}: ${typeName(type)}${value ? ` = ${value}` : ''}`,
  routine: (name, params, result) =>
    `fn ${name}(${params.map(([param, type]) => `${param}: ${typeName(type)}`).join(', ')}) -> ${typeName(result)}`,
  statement(printer, stmt) {
    const barrier = [
      ...(entries.get(printer)?.ordersBuffers ? ['storageBarrier();'] : []),
      'workgroupBarrier();',
    ];
    switch (stmt.kind) {
      case 'allocate': {
        const { array } = stmt;
        if (array.space === 'shared') return [];
        const type = array.packet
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
      case 'packet': {
        const { binding, offset } = entries.get(printer)!.buffers.get(stmt.array)!;
        const sides = [
          printer.name(stmt.lanes),
          `${binding}[(${offset} >> 2) + ${printer.text(stmt.index)}]`,
        ];
        return [`${(stmt.direction === 'load' ? sides : sides.reverse()).join(' = ')};`];
      }
    }
  },
};

export interface WgslUnit {
  source: string;
  /** For each kernel, the name of each parameter's binding, or '' if it has none. */
  bindings: string[][];
}

class KernelPrinter {
  readonly declarations: string[] = [];
  readonly bindings: string[];
  private readonly launch: string;
  private readonly buffers: ArrayVariable[];

  constructor(
    private readonly unit: Unit,
    private readonly constants: Constants,
    private readonly compiled: CompiledKernel,
  ) {
    const { kernel, usage } = compiled;
    const { names } = unit;
    this.buffers = kernel.params.filter(
      (param): param is ArrayVariable =>
        param.kind === 'array' && (usage.read.has(param) || usage.written.has(param)),
    );
    this.launch = names.claim('ss_arguments');
    const fields = kernel.params.flatMap((param, i) =>
      param.kind === 'array'
        ? [`offset_${i}: i32`, `length_${i}: i32`]
        : [`value_${i}: ${param.type === 'bool' ? 'i32' : param.type}`],
    );
    const type = names.claim('ss_Arguments');
    this.declarations.push(
      [
        `struct ${type} {`,
        ...indent(
          [fields, GEOMETRY_FIELDS.map((field) => `${field}: i32`)]
            .filter((row) => row.length > 0)
            .map((row) => `${row.join(', ')},`),
        ),
        '}',
      ].join('\n'),
      `@group(0) @binding(0) var<uniform> ${this.launch}: ${type};`,
    );
    this.bindings = kernel.params.map((param) =>
      param.kind === 'array' && this.buffers.includes(param)
        ? this.bind(param, names.of(param), param.element)
        : '',
    );
    constants.addShared(usage.shared);
    for (const array of usage.shared) {
      this.declarations.push(
        `var<workgroup> ${names.of(array)}: array<${array.element}, ${constants.sharedLength(array)}>;`,
      );
    }
  }

  private bind(array: ArrayVariable, name: string, type: string): string {
    const access = this.compiled.usage.written.has(array) ? 'read_write' : 'read';
    this.declarations.push(
      `@group(0) @binding(${2 + this.buffers.indexOf(array)}) var<storage, ${access}> ${name}: array<${type}>;`,
    );
    return name;
  }

  entry({ kernel, entry, description, packed = [] }: Variant): string {
    const { unit } = this;
    const packedNames = new Map(
      packed.map((array) => [
        array,
        this.bind(array, unit.names.fresh(`${array.name}_packets`), `vec4<${array.element}>`),
      ]),
    );
    const printer = entryPrinter(unit, kernel, 'ss_report(4 * ss.slot);');
    const buffers: Entry['buffers'] = new Map();
    const setup = kernel.params.flatMap((param, i) => {
      const name = printer.name(param);
      if (param.kind === 'variable')
        return [`let ${name} = ss.value_${i}${param.type === 'bool' ? ' != 0' : ''};`];
      const offset = printer.setup.names.fresh(`${name}_offset`);
      buffers.set(param, {
        binding: packedNames.get(param) ?? name,
        offset,
        packed: packedNames.has(param),
      });
      return [
        `let ${offset} = ss.offset_${i};`,
        `let ${printer.lengthName(param)} = ss.length_${i};`,
      ];
    });
    entries.set(printer, { buffers, ordersBuffers: barriersOrderBuffers(kernel) });

    const blockSize = (axis: Axis): string => this.constants.blockSize(withoutBlock(kernel), axis);
    // A long launch of such a kernel is folded into rows, and `base_y` is the length of a row.
    const folds = !kernel.wholeBlocks && !this.compiled.usage.axes.has(1);
    const block = (axis: Axis): string =>
      `i32(ss_block.${AXIS_NAMES[axis]}) + ss.base_${AXIS_NAMES[axis]}${folds && axis === 0 ? ' + i32(ss_block.y) * ss.base_y' : ''}`;
    const thread = (axis: Axis): string => `i32(ss_thread.${AXIS_NAMES[axis]})`;
    const body = printer.body();
    const global = (axis: Axis): string =>
      `(${block(axis)}) * ${blockSize(axis)} + ${thread(axis)}`;
    const builtins = builtinDeclarations(printer, kernel, { blockSize, block, thread, global });
    const used = new Set(body.join().match(/\w+/g));
    return [
      `// ${description}`,
      `@compute @workgroup_size(${([0, 1, 2] as const).map(blockSize).join(', ')})`,
      `fn ${unit.names.claim(entry)}(@builtin(workgroup_id) ss_block: vec3u, @builtin(local_invocation_id) ss_thread: vec3u) {`,
      ...indent([
        `let ss = ${this.launch};`,
        ...setup.filter((line) => used.has(line.split(' ')[1])),
        ...builtins,
        ...body,
      ]),
      '}',
    ].join('\n');
  }
}

/** The runtime picks the block of a kernel that cannot see it, whatever its marker suggests. */
function withoutBlock(kernel: Kernel): Kernel {
  return kernel.wholeBlocks
    ? kernel
    : { ...kernel, options: { ...kernel.options, block: undefined } };
}

export function emitWgsl(kernels: CompiledKernel[]): WgslUnit {
  const unit = new Unit(DIALECT);
  const constants = new Constants();
  const parts: string[] = [];
  const bindings = kernels.map((compiled) => {
    const printer = new KernelPrinter(unit, constants, compiled);
    const functions = compiled.variants.map((variant) => printer.entry(variant));
    parts.push(printer.declarations.join('\n'), ...functions);
    return printer.bindings;
  });
  const overrides = [...constants.defaults]
    .map(([name, value]) => `override ${name}: i32 = ${value};`)
    .join('\n');
  const source = `${[overrides, ...unit.support(parts.join()), ...parts].filter(Boolean).join('\n\n')}\n`;
  return { source, bindings };
}
