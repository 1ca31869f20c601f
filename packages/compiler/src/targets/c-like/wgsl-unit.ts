// A WGSL module: each kernel's bindings, and an entry point for each of its variants.
import { nestingOf } from '../../analysis/nesting';
import { usageOf } from '../../analysis/usage';
import { builtin } from '../../ir/build';
import {
  AXIS_NAMES,
  isFloat,
  type ArrayVariable,
  type Atomic,
  type Axis,
  type Kernel,
  type Packet,
  type Parameter,
} from '../../ir/nodes';
import { pass } from '../../ir/pass';
import { visitStatements } from '../../ir/walk';
import { LIMITS } from '../../limits';
import { closeFunctions } from '../../optimise/functions';
import type { CompiledKernel, Variant } from '../../pipeline';
import { packetsIn, splitPackets, widthOf } from '../../schedule/packets';
import {
  barriersOrderBuffers,
  builtinDeclarations,
  Constants,
  dismissSpareThreads,
  entering,
  entryPrinter,
  GEOMETRY_FIELDS,
} from '../entry';
import { legaliseAtomics } from '../legalise/atomics';
import { emulatedVariants, hasTwoWords } from '../legalise/emulate';
import { hideIdentities, hideUnfused } from '../legalise/hide';
import { singleLanes, withWarpSize } from '../legalise/warps';
import { trySinglesFirst } from '../precision/second-try';
import { fieldName } from '../names';
import { exactRoots } from '../precision/roots';
import { indent } from './code';
import { finishing } from './dialect';
import { Unit } from './unit';
import { DIALECT, orderingBuffers } from './wgsl';
import { spareDoubles } from './wgsl-doubles';
import { excessOfRoutine, excessOfStruct, excessOfSyntax } from './wgsl-limits';
import { accessors, memories, typeName, wordType, type Memory } from './wgsl-memory';
import {
  likelyOverflowBuffers,
  Overflow,
  OverflowBindings,
  PROMISED_BINDINGS,
} from './wgsl-overflow';
import { pairAccessors, type Words } from './wgsl-words';

export interface WgslUnit {
  source: string;
  /** For each kernel, the name of each parameter's binding, or '' if it has none. */
  bindings: string[][];
  /** For each kernel, the type and access of each parameter's binding, or ''. */
  kinds: string[][];
  /** The limit of WGSL that it passes, if any. */
  excess?: string;
  nesting: number;
}

/** After the arguments and the faults. */
const FIRST_BINDING = 2;

class KernelPrinter {
  readonly declarations: string[] = [];
  readonly bindings: string[];
  readonly kinds = new Map<Parameter, string>();
  /** Absent for a schedule, which is passed over if it is too large. */
  readonly overflow?: OverflowBindings;
  excess?: string;
  nesting = 0;
  private readonly launch: string;
  private readonly buffers: ArrayVariable[];
  /** Whether the runtime may have to pool its arrays, which takes few types. */
  private readonly inWords: boolean;
  private readonly memories = new Map<ArrayVariable, Memory>();

  constructor(
    private readonly unit: Unit,
    private readonly constants: Constants,
    private readonly compiled: CompiledKernel,
    private readonly subgroups: boolean,
    overflow: Overflow,
  ) {
    const { kernel, usage } = compiled;
    const { names } = unit;
    this.buffers = kernel.params.filter(
      (param): param is ArrayVariable =>
        param.kind === 'array' && (usage.read.has(param) || usage.written.has(param)),
    );
    const isSchedule = compiled.variants[0].role.startsWith('schedule');
    const bound = this.buffers.length;
    this.inWords = !isSchedule && bound + likelyOverflowBuffers(compiled) > PROMISED_BINDINGS;
    if (!isSchedule) this.overflow = new OverflowBindings(overflow, names, FIRST_BINDING + bound);
    this.launch = names.claim('ss_arguments');
    const fields = kernel.params.flatMap((param, i) =>
      param.kind === 'array'
        ? [`offset_${i}: i32`, `length_${i}: i32`]
        : [`value_${i}: ${param.type === 'bool' ? 'i32' : typeName(param.type)}`],
    );
    this.excess = excessOfStruct(fields.length + GEOMETRY_FIELDS.length, 'its arguments');
    const type = names.claim('ss_Arguments');
    const rows = [fields, GEOMETRY_FIELDS.map((field) => `${field}: i32`)].filter(
      (row) => row.length > 0,
    );
    this.declarations.push(
      [`struct ${type} {`, ...indent(rows.map((row) => `${row.join(', ')},`)), '}'].join('\n'),
      `@group(0) @binding(0) var<uniform> ${this.launch}: ${type};`,
    );
    constants.addShared(usage.shared);
    for (const param of compiled.fixable)
      constants.defaults.set(`SS_FIXED_${kernel.params.indexOf(param)}`, -1);
    for (const array of [...this.buffers, ...usage.shared]) this.declare(array);
    this.bindings = kernel.params.map(
      (param) => this.memories.get(param as ArrayVariable)?.name ?? '',
    );
  }

  /** Buffers of one type may turn out to be one buffer, so they all take the same form. */
  private formOf(array: ArrayVariable): Memory['form'] {
    const { atomic, written } = this.compiled.usage;
    if (array.fields) return 'plain';
    if (array.space === 'shared') return atomic.has(array) ? 'atomic' : 'plain';
    const isLike = (other: ArrayVariable): boolean =>
      other.space === 'buffer' && other.element === array.element && !other.narrow;
    if (!array.narrow && ![...atomic].some(isLike)) return 'plain';
    return written.has(array) ? 'atomic' : 'words';
  }

  private declare(array: ArrayVariable): void {
    const { names } = this.unit;
    // The versions of a kernel share their arrays, and each binds its own.
    const name = names.knows(array) ? names.fresh(array.name) : names.of(array);
    const atomicFields = array.fields?.filter((field) => this.compiled.usage.atomic.has(field));
    const memory = { name, form: this.formOf(array), atomicFields };
    if (this.inWords && array.space === 'buffer' && memory.form === 'plain')
      return this.declareWords(array, name, !!atomicFields?.length);
    const typeOf = (field: ArrayVariable): string =>
      atomicFields!.includes(field) ? `atomic<${wordType(field)}>` : typeName(field.element);
    const members = array.fields
      ?.map((field) => `${fieldName(field)}: ${typeOf(field)}`)
      .join(', ');
    this.excess ??= excessOfStruct(array.fields?.length ?? 0, `a record of ${array.name}`);
    const plain = members
      ? this.unit.define(array, array.name, (name) => `struct ${name} { ${members} }`)
      : typeName(array.element);
    const type =
      memory.form === 'plain'
        ? plain
        : memory.form === 'words'
          ? wordType(array)
          : `atomic<${wordType(array)}>`;
    if (array.space === 'buffer') this.bind(array, memory.name, type);
    else
      this.declarations.push(
        `var<workgroup> ${memory.name}: array<${type}, ${this.constants.sharedLength(array)}>;`,
      );
    this.declarations.push(...accessors(array, memory));
    this.memories.set(array, memory);
  }

  private declareWords(array: ArrayVariable, name: string, isAtomic: boolean): void {
    const words = { name, isAtomic };
    this.bind(array, name, isAtomic ? 'atomic<u32>' : 'u32');
    if ((array.fields ?? [array]).some(({ element }) => hasTwoWords(element)))
      this.declarations.push(...pairAccessors(words, this.compiled.usage.written.has(array)));
    this.memories.set(array, { name, form: 'plain', words });
  }

  /** Words that are unsigned have no signed order. */
  private readonly hasInstruction = ({ array, op }: Atomic): boolean =>
    !isFloat(array.element) &&
    !(this.inWords && array.owner && array.element === 'i32' && (op === 'min' || op === 'max'));

  private bind(array: ArrayVariable, name: string, type: string): void {
    const access = this.compiled.usage.written.has(array) ? 'read_write' : 'read';
    if (this.overflow && !this.kinds.has(array)) this.kinds.set(array, `${access} ${type}`);
    this.declarations.push(
      `@group(0) @binding(${FIRST_BINDING + this.buffers.indexOf(array)}) var<storage, ${access}> ${name}: array<${type}>;`,
    );
  }

  private legalise({ kernel, role }: Variant, isWhole: (packet: Packet) => boolean): Kernel {
    const { subgroups } = this;
    return this.compiled.passes.run(`wgsl ${role}${subgroups ? ' with subgroups' : ''}`, kernel, [
      ...entering('wgsl'),
      pass('hide-identities', hideIdentities),
      pass('exact-roots', exactRoots),
      pass('hide-unfused', hideUnfused),
      pass('warps', (form) =>
        subgroups ? withWarpSize(form, builtin('warpSize', 0)) : singleLanes(form),
      ),
      pass('try-singles-first', trySinglesFirst),
      pass('spare-doubles', spareDoubles),
      pass('atomics', (form) => legaliseAtomics(form, this.hasInstruction)),
      pass('split-packets', (form) => splitPackets(form, isWhole)),
      pass('dismiss-spare-threads', dismissSpareThreads),
      pass('close-functions', closeFunctions),
      ...finishing<Kernel>(DIALECT, kernel.options),
    ]);
  }

  /**
   * The arrays that become arrays of vectors. A store to one component may rewrite the others, so
   * those must be the thread's own.
   */
  private vectorsOf({ kernel, lanes }: Variant): Set<ArrayVariable> {
    const packets = packetsIn(kernel.body);
    const vectors = new Set(packets.map(({ array }) => array));
    for (const { array, lanes: held } of packets) {
      const ragged = array.length?.kind === 'const' && array.length.value % 4 !== 0;
      const isPlain = this.memories.get(array)?.form === 'plain' && !hasTwoWords(array.element);
      if (array.narrow || ragged || !isPlain || widthOf(held) !== 4) vectors.delete(array);
    }
    visitStatements(kernel.body, (stmt) => {
      if (stmt.kind === 'store' && !stmt.inPacket && !lanes) vectors.delete(stmt.array);
    });
    return vectors;
  }

  entry(variant: Variant): string {
    const { unit } = this;
    const { entry, description } = variant;
    const vectors = this.vectorsOf(variant);
    const isWhole = ({ array, lanes }: Packet): boolean =>
      vectors.has(array) || (!!array.narrow && array.space === 'buffer' && widthOf(lanes) === 4);
    const kernel = this.legalise(variant, isWhole);
    const own = new Map(this.memories);
    for (const array of vectors) {
      const [name, type] = [unit.names.fresh(`${array.name}_packets`), `vec4<${array.element}>`];
      own.set(array, { name, form: 'vectors' });
      if (array.space === 'buffer') this.bind(array, name, type);
      else this.declarations.push(`var<workgroup> ${name}: array<${type}, ${widthOf(array) / 4}>;`);
    }
    const placed = this.overflow?.place(kernel) ?? new Map<ArrayVariable, Words>();
    for (const [array, words] of placed) own.set(array, { name: words.name, form: 'plain', words });
    const spills = [...placed.keys()].some(({ space }) => space === 'private');
    const printer = entryPrinter(unit, kernel, 'ss_report(4 * ss.slot);');
    this.excess ??= excessOfRoutine(kernel, placed);
    this.nesting = Math.max(this.nesting, nestingOf(kernel));
    const setup = kernel.params.flatMap((param, i) => {
      const name = printer.name(param);
      if (param.kind === 'variable' && this.compiled.fixable.includes(param))
        return [`let ${name} = select(ss.value_${i}, SS_FIXED_${i}, SS_FIXED_${i} >= 0);`];
      if (param.kind === 'variable')
        return [`let ${name} = ss.value_${i}${param.type === 'bool' ? ' != 0' : ''};`];
      const offset = printer.setup.names.fresh(`${name}_offset`);
      if (own.has(param)) own.set(param, { ...own.get(param)!, offset });
      return [
        `let ${offset} = ss.offset_${i};`,
        `let ${printer.lengthName(param)} = ss.length_${i};`,
      ];
    });
    memories.set(printer, own);
    if (barriersOrderBuffers(kernel)) orderingBuffers.add(printer);

    const blockSize = (axis: Axis): string => this.constants.blockSize(withoutBlock(kernel), axis);
    const block = (axis: Axis): string =>
      `i32(ss_block.${AXIS_NAMES[axis]}) + ss.base_${AXIS_NAMES[axis]}${axis === 0 ? ' + i32(ss_block.y) * ss.row' : ''}`;
    const thread = (axis: Axis): string => `i32(ss_thread.${AXIS_NAMES[axis]})`;
    // A spare thread's may be past 2^31.
    const global = (axis: Axis): string =>
      `i32(u32(${block(axis)}) * u32(${blockSize(axis)}) + ss_thread.${AXIS_NAMES[axis]})`;
    const sizes = ([0, 1, 2] as const).map(blockSize);
    const blocks = spills ? ', @builtin(num_workgroups) ss_blocks: vec3u' : '';
    const body = printer.body();
    const builtins = builtinDeclarations(printer, kernel, { blockSize, block, thread, global });
    const used = new Set(body.join().match(/\w+/g));
    return [
      `// ${description}`,
      `@compute @workgroup_size(${sizes.join(', ')})`,
      `fn ${unit.names.claim(entry)}(@builtin(workgroup_id) ss_block: vec3u, @builtin(local_invocation_id) ss_thread: vec3u${blocks}) {`,
      ...indent([
        `let ss = ${this.launch};`,
        ...(usageOf(kernel).operations.has('opaque') ? ['ss_zero = u32(ss.slot) >> 30;'] : []),
        ...(spills ? [this.overflow!.numbering(sizes)] : []),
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

/** The build has shown that all threads reach each warp operation, which WGSL cannot always see. */
const SUBGROUPS = 'enable subgroups;\ndiagnostic(off, subgroup_uniformity);';

/** Without `subgroups`, a warp is one thread. */
export function emitWgsl(
  kernels: CompiledKernel[],
  subgroups = false,
  overflow?: Overflow,
): WgslUnit {
  const unit = new Unit(DIALECT);
  const constants = new Constants();
  if (subgroups) constants.defaults.set('SS_WARP', 32);
  const parts: string[] = [];
  let excess: string | undefined;
  let nesting = 0;
  const kinds: string[][] = [];
  const bindings = kernels.map((compiled) => {
    const printer = new KernelPrinter(
      unit,
      constants,
      compiled,
      subgroups,
      overflow ?? new Overflow(),
    );
    const functions = emulatedVariants(compiled).map((variant) => printer.entry(variant));
    const declarations = [...printer.declarations, ...(printer.overflow?.declarations ?? [])];
    parts.push(declarations.join('\n'), ...functions);
    kinds.push(compiled.kernel.params.map((param) => printer.kinds.get(param) ?? ''));
    excess ??= printer.excess;
    nesting = Math.max(nesting, printer.nesting);
    return printer.bindings;
  });
  // naga checks an array's type at its default length, though the launch gives another.
  const overrides = [...constants.defaults]
    .map(([name, value]) => `override ${name}: i32 = ${Math.min(value, LIMITS.shared)};`)
    .join('\n');
  const source = `${[subgroups && SUBGROUPS, overrides, ...unit.support(parts.join()), ...parts].filter(Boolean).join('\n\n')}\n`;
  return { source, bindings, kinds, excess: excess ?? excessOfSyntax(source), nesting };
}
