// A SPIR-V module for Vulkan 1.2, with an entry point for each variant of each kernel.
import { SPECIALISED, type SpirvExtra, type SpirvModule } from '@superstep/runtime';
import { nestingOf } from '../../analysis/nesting';
import { builtin } from '../../ir/build';
import { bytesOf, elementBytes } from '../../ir/layout';
import { isFloat, type ArrayVariable, type Atomic, type Kernel, type Packet } from '../../ir/nodes';
import { pass } from '../../ir/pass';
import { someStatement } from '../../ir/walk';
import { closeFunctions } from '../../optimise/functions';
import { base64 } from '../../output/base64';
import type { CompiledKernel } from '../../pipeline';
import { splitPackets, widthOf } from '../../schedule/packets';
import { clearShared } from '../../schedule/shared';
import { Constants, DEFAULT_BLOCK, dismissSpareThreads, entering } from '../entry';
import { legaliseAtomics } from '../legalise/atomics';
import { emulatedVariants, hasTwoWords, holderFor, type Holder } from '../legalise/emulate';
import { copyPrivateIndexes, hideDoubleSteps, hideIdentities } from '../legalise/hide';
import { MOST_INLINE_ELEMENTS, shortenConstants } from '../legalise/long-arrays';
import { keepRolled } from '../legalise/rolled';
import { spillPrivateArrays } from '../legalise/spill';
import { singleLanes, withWarpSize } from '../legalise/warps';
import { Names } from '../names';
import { exactRoots } from '../precision/roots';
import { rulesFor } from '../rules';
import { Tables } from '../tables';
import { argumentBlock, blockSize, Entry, ENTRY_OPERATIONS, type KernelScope } from './entry';
import { append, Module, stringWords, type Id } from './module';
import { BUILTINS, EXECUTION_MODES } from './numbers';
import { finishingSpirv } from './routine';

const GL_COMPUTE = 5;

/** Shared memory has one type, so only a buffer can be seen as packets. */
const fillsWords = ({ array, lanes }: Packet): boolean =>
  array.space === 'buffer' && widthOf(lanes) * elementBytes(array) >= 4;

/** What a device needs to add to this array's floats with one instruction, if any can. */
function floatSumOf({ kernel }: CompiledKernel, array: ArrayVariable): SpirvExtra | undefined {
  // The instruction may flush a denormal.
  if (!isFloat(array.element) || array.space === 'private' || kernel.options.strict)
    return undefined;
  const has = (sums: boolean): boolean =>
    someStatement(
      kernel.body,
      (stmt) =>
        stmt.kind === 'atomic' &&
        stmt.array === array &&
        (stmt.op === 'add' || stmt.op === 'sub') === sums,
    );
  // Shared memory has one type, and the other operations need the bits.
  if (!has(true) || (array.space === 'shared' && has(false))) return undefined;
  return array.element === 'f32' ? 'atomicAdd32' : 'atomicAdd64';
}

/** Every set of optional abilities that gives this kernel other code, the fullest first. */
function extrasOf(compiled: CompiledKernel): SpirvExtra[][] {
  const { warps, atomic } = compiled.usage;
  const wanted = new Set<SpirvExtra>(warps ? ['subgroups'] : []);
  for (const array of atomic) {
    const extra = floatSumOf(compiled, array);
    if (extra) wanted.add(extra);
  }
  // A schedule gains little from any one of them.
  if (compiled.variants[0].role.startsWith('schedule') && wanted.size > 1) return [[...wanted], []];
  return [...wanted].reduceRight<SpirvExtra[][]>(
    (sets, extra) => [...sets.map((set) => [extra, ...set]), ...sets],
    [[]],
  );
}

class Unit {
  private readonly module: Module;
  private readonly constants = new Constants();
  private readonly names = new Names();
  private readonly entries: { id: Id; name: string; variables: Id[] }[] = [];
  private readonly foreign = new Set<Id>();
  private readonly flat: boolean;
  nesting = 0;

  constructor(
    private readonly extras: SpirvExtra[],
    private readonly tables?: Tables,
    holder?: Holder,
  ) {
    this.module = new Module(holder);
    this.flat = extras.includes('subgroups');
  }

  private sharedVariable(array: ArrayVariable, asBits: boolean): Id {
    const { module, constants } = this;
    return module.once(array, () => {
      const name = constants.sharedLength(array);
      const usual = constants.defaults.get(name);
      const length = usual
        ? module.specialised(SPECIALISED.shared + Number(name.replace(/\D+/, '')), usual)
        : module.constant(Number(name));
      const element = asBits
        ? module.integer(8 * bytesOf(array.element))
        : module.type(array.element);
      return module.variable('Workgroup', module.typeOf('TypeArray', element, length));
    });
  }

  add(compiled: CompiledKernel): void {
    const { usage } = compiled;
    const { flat } = this;
    this.constants.addShared(usage.shared);
    const sums = new Set(
      [...usage.atomic].filter((array) => this.extras.includes(floatSumOf(compiled, array)!)),
    );
    const scope: KernelScope = {
      params: compiled.kernel.params,
      fixable: compiled.fixable,
      written: usage.written,
      tables: this.tables,
      flat,
      shared: (array) => {
        const asBits = usage.atomic.has(array) && !sums.has(array);
        return { variable: this.sharedVariable(array, asBits), asBits };
      },
    };
    const hasInstruction = ({ op, array }: Atomic): boolean =>
      !isFloat(array.element) || (op === 'add' && sums.has(array));
    const rules = rulesFor(ENTRY_OPERATIONS, compiled.kernel.options);
    const inSoftware = !!this.module.holder;
    const isWhole = (packet: Packet): boolean =>
      fillsWords(packet) && !(inSoftware && hasTwoWords(packet.array.element));
    for (const variant of inSoftware ? emulatedVariants(compiled) : compiled.variants) {
      const kernel = compiled.passes.run(
        ['spirv', variant.role, ...this.extras, ...(inSoftware ? ['in software'] : [])].join(' '),
        variant.kernel,
        [
          pass('spill-private-arrays', spillPrivateArrays),
          ...entering('spirv'),
          pass('shorten-constants', shortenConstants),
          pass('hide-identities', hideIdentities),
          pass('hide-double-steps', hideDoubleSteps),
          pass('copy-private-indexes', copyPrivateIndexes),
          pass('exact-roots', exactRoots),
          pass('split-packets', (form) => splitPackets(form, isWhole)),
          pass('keep-rolled', keepRolled),
          pass('warps', (form) =>
            flat ? withWarpSize(form, builtin('warpSize', 0)) : singleLanes(form),
          ),
          pass('atomics', (form) => legaliseAtomics(form, hasInstruction)),
          pass('clear-shared', clearShared),
          pass('dismiss-spare-threads', dismissSpareThreads),
          pass('close-functions', closeFunctions),
          ...finishingSpirv<Kernel>(rules, inSoftware, variant.kernel.options),
        ],
      );
      this.nesting = Math.max(this.nesting, nestingOf(kernel));
      const id = new Entry(this.module, scope, kernel).translate();
      // An entry point may list more variables than it uses, but not another kernel's arguments.
      const variables = this.module.variables.filter((one) => !this.foreign.has(one));
      this.entries.push({ id, name: this.names.claim(variant.entry), variables });
    }
    this.foreign.add(argumentBlock(this.module, scope.params));
  }

  /** The block is specialised for the whole module. `first` gives the size that it has otherwise. */
  assemble(first: Kernel): Uint8Array {
    const { module } = this;
    const threads = (first.options.block ?? DEFAULT_BLOCK).reduce((a, b) => a * b);
    const sizes = this.flat
      ? [module.specialised(SPECIALISED.threads, threads), module.constant(1), module.constant(1)]
      : ([0, 1, 2] as const).map((axis) => blockSize(module, first, axis));
    const size = module.global('SpecConstantComposite', module.vector('u32', 3), sizes);
    module.decorate(size, 'BuiltIn', BUILTINS.WorkgroupSize);
    for (const { id, name, variables } of this.entries) {
      append(module.entryPoints, 'EntryPoint', [
        GL_COMPUTE,
        id,
        ...stringWords(name),
        ...variables,
      ]);
      const mode = (...operands: number[]): void =>
        append(module.executionModes, 'ExecutionMode', [id, ...operands]);
      mode(EXECUTION_MODES.LocalSize, 1, 1, 1);
      for (const bits of module.requires('Float64') ? [32, 64] : [32])
        mode(EXECUTION_MODES.SignedZeroInfNanPreserve, bits);
    }
    return module.assemble();
  }
}

/** One module that stands alone, and needs nothing optional. */
export function emitSpirv(kernels: CompiledKernel[]): Uint8Array {
  const unit = new Unit([]);
  for (const compiled of kernels) unit.add(compiled);
  return unit.assemble(kernels[0].kernel);
}

/** A kernel's modules, for each set of abilities that a device may have. */
export function spirvModules(
  compiled: CompiledKernel,
  emulable: boolean,
): {
  modules: (SpirvModule & { data: Uint8Array })[];
  nesting: number;
} {
  let nesting = 0;
  const moduleFor = (needs: SpirvExtra[], holder?: Holder): SpirvModule & { data: Uint8Array } => {
    const tables = new Tables(({ values }) => values!.length <= MOST_INLINE_ELEMENTS);
    const unit = new Unit(needs, tables, holder);
    unit.add(compiled);
    nesting = Math.max(nesting, unit.nesting);
    const { bytes } = tables;
    const data = unit.assemble(compiled.kernel);
    return { needs, inSoftware: holder && true, data, tables: bytes && base64(bytes) };
  };
  const sets = extrasOf(compiled);
  const plainSets = emulable
    ? sets.filter((needs) => needs.every((need) => need === 'subgroups'))
    : [];
  const modules = [
    ...sets.map((needs) => moduleFor(needs)),
    ...plainSets.map((needs) => moduleFor(needs, holderFor(compiled))),
  ];
  return { modules, nesting };
}
