// A SPIR-V module: its sections, and the types and constants that all its functions share.
import type { Type } from '../../ir/nodes';
import { hasTwoWords, type Holder } from '../legalise/emulate';
import { wordsOf } from '../tables';
import {
  CAPABILITIES,
  DECORATIONS,
  OPCODES,
  STORAGE,
  type Opcode,
  type StorageClass,
} from './numbers';

export type Id = number;

const MAGIC = 0x07230203;
const VERSION_1_5 = 0x00010500;
const PHYSICAL_STORAGE_BUFFER_64 = 5348;
const GLSL_450 = 1;

export function append(words: number[], opcode: Opcode, operands: number[]): void {
  words.push(((operands.length + 1) << 16) | OPCODES[opcode]);
  for (const operand of operands) words.push(operand);
}

/** Names are ASCII. */
export function stringWords(text: string): number[] {
  const words = new Array<number>((text.length >> 2) + 1).fill(0);
  for (let i = 0; i < text.length; i++) words[i >> 2] |= text.charCodeAt(i) << (8 * (i & 3));
  return words;
}

export class Module {
  readonly entryPoints: number[] = [];
  readonly executionModes: number[] = [];
  readonly functions: number[][] = [];
  /** Those outside any function. */
  readonly variables: Id[] = [];
  private readonly decorations: number[] = [];
  private readonly globals: number[] = [];
  private readonly capabilities = new Set<keyof typeof CAPABILITIES>([
    'Shader',
    'PhysicalStorageBufferAddresses',
    'SignedZeroInfNanPreserve',
  ]);
  private readonly known = new Map<unknown, Id>();
  private bound = 1;
  readonly glsl = this.fresh();

  /** With a `holder`, doubles and 64-bit integers are done in software. */
  constructor(readonly holder?: Holder) {}

  private isInWords(type: Type): boolean {
    return this.holder === 'words' && hasTwoWords(type);
  }

  fresh(): Id {
    return this.bound++;
  }

  require(capability: keyof typeof CAPABILITIES): void {
    this.capabilities.add(capability);
  }

  requires(capability: keyof typeof CAPABILITIES): boolean {
    return this.capabilities.has(capability);
  }

  once(key: unknown, make: () => Id): Id {
    let id = this.known.get(key);
    if (id === undefined) this.known.set(key, (id = make()));
    return id;
  }

  decorate(target: Id, name: keyof typeof DECORATIONS, ...operands: number[]): Id {
    append(this.decorations, 'Decorate', [target, DECORATIONS[name], ...operands]);
    return target;
  }

  /** A type of its own, which can be decorated. */
  newType(opcode: Opcode, operands: number[]): Id {
    const id = this.fresh();
    append(this.globals, opcode, [id, ...operands]);
    return id;
  }

  typeOf(opcode: Opcode, ...operands: number[]): Id {
    return this.once(`${opcode} ${operands.join()}`, () => this.newType(opcode, operands));
  }

  /** Integers are all unsigned: the instructions tell signs apart. */
  integer(bits: number): Id {
    if (bits !== 32) this.require(`Int${bits as 8 | 16 | 64}`);
    if (bits < 32) this.require(`StorageBuffer${bits as 8 | 16}BitAccess`);
    return this.typeOf('TypeInt', bits, 0);
  }

  type(type: Type): Id {
    return this.once(type, () => {
      if (type === 'bool') return this.typeOf('TypeBool');
      if (type === 'wide') return this.vector('u32', 2);
      if (this.isInWords(type)) return this.vector('u32', 2);
      if (type === 'f64' && this.holder) return this.integer(64);
      if (type === 'f64') this.require('Float64');
      const bits = Number(type.slice(1));
      return type[0] === 'f' ? this.typeOf('TypeFloat', bits) : this.integer(bits);
    });
  }

  vector(type: Type, count: number): Id {
    return this.typeOf('TypeVector', this.type(type), count);
  }

  pointer(storage: StorageClass, type: Id): Id {
    return this.typeOf('TypePointer', STORAGE[storage], type);
  }

  /** A struct in memory, of members at these offsets. */
  struct(members: [type: Id, offset: number][], coherent = false): Id {
    const id = this.newType(
      'TypeStruct',
      members.map(([type]) => type),
    );
    members.forEach(([, offset], i) => {
      append(this.decorations, 'MemberDecorate', [id, i, DECORATIONS.Offset, offset]);
      if (coherent) append(this.decorations, 'MemberDecorate', [id, i, DECORATIONS.Coherent]);
    });
    return id;
  }

  /** A constant, or a variable outside any function. */
  global(opcode: Opcode, type: Id, operands: number[]): Id {
    const id = this.fresh();
    append(this.globals, opcode, [type, id, ...operands]);
    return id;
  }

  variable(storage: StorageClass, type: Id, ...initial: Id[]): Id {
    const id = this.global('Variable', this.pointer(storage, type), [STORAGE[storage], ...initial]);
    this.variables.push(id);
    return id;
  }

  zero(type: Id): Id {
    return this.once(`zero ${type}`, () => this.global('ConstantNull', type, []));
  }

  constant(value: number | bigint, type: Type = 'u32'): Id {
    const id = this.type(type);
    const [opcode, operands]: [Opcode, number[]] =
      type === 'bool'
        ? [value ? 'ConstantTrue' : 'ConstantFalse', []]
        : this.isInWords(type)
          ? ['ConstantComposite', wordsOf(value, type).map((word) => this.constant(word))]
          : ['Constant', wordsOf(value, type)];
    return this.once(`${opcode} ${id} ${operands.join()}`, () => this.global(opcode, id, operands));
  }

  /** An integer that the runtime sets when it makes a pipeline. */
  specialised(number: number, usual: number): Id {
    return this.once(`specialised ${number}`, () =>
      this.decorate(this.global('SpecConstant', this.type('u32'), [usual]), 'SpecId', number),
    );
  }

  assemble(): Uint8Array {
    const head = [MAGIC, VERSION_1_5, 0, this.bound, 0];
    for (const name of this.capabilities) append(head, 'Capability', [CAPABILITIES[name]]);
    if (this.requires('AtomicFloat32AddEXT') || this.requires('AtomicFloat64AddEXT'))
      append(head, 'Extension', stringWords('SPV_EXT_shader_atomic_float_add'));
    append(head, 'ExtInstImport', [this.glsl, ...stringWords('GLSL.std.450')]);
    append(head, 'MemoryModel', [PHYSICAL_STORAGE_BUFFER_64, GLSL_450]);
    const { entryPoints, executionModes, decorations, globals, functions } = this;
    const words = head.concat(entryPoints, executionModes, decorations, globals, ...functions);
    return new Uint8Array(new Uint32Array(words).buffer);
  }
}
