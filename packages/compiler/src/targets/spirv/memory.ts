// How a function reaches arrays. A buffer is a device address, so one can be seen as several types.
import { alignmentOf, bytesOf, layoutOf } from '../../ir/layout';
import { isFloat, type ArrayVariable, type Atomic, type Const, type Packet } from '../../ir/nodes';
import { widthOf } from '../../schedule/packets';
import type { Builder } from './builder';
import type { Id } from './module';
import { ACCESS_ALIGNED, SCOPES, type Opcode, type StorageClass } from './numbers';

/** What only a kernel has. */
export interface Surroundings {
  address(buffer: ArrayVariable): Id;
  /** A shared array's variable, and whether it holds floats as their bits. */
  shared(array: ArrayVariable): { variable: Id; asBits: boolean };
  /** Where a table lies, if it is not a part of the module: the address, and its first element's index. */
  table(array: ArrayVariable): { address: Id; first: number } | undefined;
  /** Whether other threads must see its writes after a barrier. */
  isCoherent(buffer: ArrayVariable): boolean;
}

export interface Place {
  pointer: Id;
  /** What lies there. */
  type: Id;
  access: number[];
}

/** An instruction has fewer than 2^16 words, so a long table is an array of rows. */
const TABLE_ROW_BITS = 15;

const narrowBits = ({ narrow, space }: ArrayVariable): number | undefined =>
  narrow && space === 'buffer' ? (narrow.includes('8') ? 8 : 16) : undefined;

const ATOMICS: Record<string, Opcode> = {
  add: 'AtomicIAdd',
  and: 'AtomicAnd',
  or: 'AtomicOr',
  xor: 'AtomicXor',
  exchange: 'AtomicExchange',
  load: 'AtomicLoad',
};

export class Memory {
  private readonly privates = new Map<ArrayVariable, Id>();

  constructor(
    private readonly code: Builder,
    private readonly kernel?: Surroundings,
  ) {}

  private number(value: number): Id {
    return this.code.module.constant(value);
  }

  private arrayOf(element: Id, length: number): Id {
    return this.code.module.typeOf('TypeArray', element, this.number(length));
  }

  private chain(storage: StorageClass, type: Id, base: Id, path: Id[], alignment?: number): Place {
    const { code } = this;
    const pointer = code.value('AccessChain', code.module.pointer(storage, type), base, ...path);
    return { pointer, type, access: alignment ? [ACCESS_ALIGNED, alignment] : [] };
  }

  /** The memory at an address, as an array of `element`. */
  view(address: Id, element: Id, stride: number, coherent = false): Id {
    const { module } = this.code;
    const type = module.once(`view ${element} ${coherent}`, () => {
      const array = module.newType('TypeRuntimeArray', [element]);
      const block = module.struct([[module.decorate(array, 'ArrayStride', stride), 0]], coherent);
      return module.pointer('PhysicalStorageBuffer', module.decorate(block, 'Block'));
    });
    return this.code.hoist(`${address} as ${type}`, () =>
      this.code.value('Bitcast', type, address),
    );
  }

  at(view: Id, type: Id, alignment: number, ...path: Id[]): Place {
    return this.chain('PhysicalStorageBuffer', type, view, [this.number(0), ...path], alignment);
  }

  private inBuffer(buffer: ArrayVariable, index: Id, type: Id, bytes: number): Place {
    const kernel = this.kernel!;
    const view = this.view(kernel.address(buffer), type, bytes, kernel.isCoherent(buffer));
    return this.at(view, type, Math.min(bytes, 16), index);
  }

  private inRecord(field: ArrayVariable, index: Id, asBits: boolean): Place {
    const { module } = this.code;
    const owner = field.owner!;
    const { size, offsets } = layoutOf(owner);
    const typeOf = ({ element }: ArrayVariable): Id =>
      asBits ? module.integer(8 * bytesOf(element)) : module.type(element);
    const members = owner.fields!.map((one): [Id, number] => [typeOf(one), offsets.get(one)!]);
    const record = module.once(`record ${members.join()}`, () => module.struct(members));
    const kernel = this.kernel!;
    const view = this.view(kernel.address(owner), record, size, kernel.isCoherent(owner));
    const bits = offsets.get(field)! | alignmentOf(owner);
    return this.at(
      view,
      typeOf(field),
      bits & -bits,
      index,
      this.number(owner.fields!.indexOf(field)),
    );
  }

  private inTable(table: ArrayVariable, index: Id, type: Id): Place {
    const { code } = this;
    const { module } = code;
    const outside = this.kernel?.table(table);
    if (outside) {
      const bytes = bytesOf(table.element);
      const position = code.value('IAdd', 'u32', index, this.number(outside.first));
      return this.at(this.view(outside.address, type, bytes), type, bytes, position);
    }
    const width = Math.min(table.values!.length, 2 ** TABLE_ROW_BITS);
    const count = Math.ceil(table.values!.length / width);
    const variable = module.once(table, () => {
      const row = this.arrayOf(type, width);
      const rows = Array.from({ length: count }, (_, y) => {
        const values = Array.from({ length: width }, (_, x) => {
          const { big, value = 0 } = (table.values![y * width + x] ?? {}) as Const;
          return module.constant(big ?? value, table.element);
        });
        return module.global('ConstantComposite', row, values);
      });
      if (count === 1) return module.variable('Private', row, rows[0]);
      const whole = this.arrayOf(row, count);
      return module.variable('Private', whole, module.global('ConstantComposite', whole, rows));
    });
    const path =
      count === 1
        ? [index]
        : [
            code.value('ShiftRightLogical', 'u32', index, this.number(TABLE_ROW_BITS)),
            code.value('BitwiseAnd', 'u32', index, this.number(width - 1)),
          ];
    return this.chain('Private', type, variable, path);
  }

  private place(array: ArrayVariable, index: Id, asBits = false): Place {
    const { module } = this.code;
    const bytes = bytesOf(array.element);
    const typeFor = (bits: boolean): Id =>
      bits ? module.integer(8 * bytes) : module.type(array.element);
    if (array.owner) return this.inRecord(array, index, asBits);
    if (array.values) return this.inTable(array, index, typeFor(false));
    if (array.space === 'shared') {
      const shared = this.kernel!.shared(array);
      return this.chain('Workgroup', typeFor(shared.asBits), shared.variable, [index]);
    }
    if (array.space !== 'buffer')
      return this.chain('Function', typeFor(false), this.privates.get(array)!, [index]);
    const bits = narrowBits(array);
    return bits
      ? this.inBuffer(array, index, module.integer(bits), bits / 8)
      : this.inBuffer(array, index, typeFor(asBits), bytes);
  }

  private read({ pointer, type, access }: Place): Id {
    return this.code.value('Load', type, pointer, ...access);
  }

  write({ pointer, access }: Place, value: Id): void {
    this.code.run('Store', pointer, value, ...access);
  }

  allocate(array: ArrayVariable, zeroed: boolean): void {
    const { code } = this;
    if (array.space === 'shared') return;
    const type = this.arrayOf(code.module.type(array.element), (array.length as Const).value);
    this.privates.set(array, code.local(type));
    if (zeroed) code.run('Store', this.privates.get(array)!, code.module.zero(type));
  }

  load(array: ArrayVariable, index: Id): Id {
    const place = this.place(array, index);
    const value = this.read(place);
    if (place.type === this.code.module.type(array.element)) return value;
    const widening = array.narrow?.[0] === 'i' ? 'SConvert' : 'UConvert';
    return this.code.value(narrowBits(array) ? widening : 'Bitcast', array.element, value);
  }

  store(array: ArrayVariable, index: Id, value: Id): void {
    const place = this.place(array, index);
    const fits = place.type === this.code.module.type(array.element);
    const conversion = narrowBits(array) ? 'UConvert' : 'Bitcast';
    this.write(place, fits ? value : this.code.value(conversion, place.type, value));
  }

  private fromWord(array: ArrayVariable, word: Id, bit: Id): Id {
    const opcode = array.narrow![0] === 'i' ? 'BitFieldSExtract' : 'BitFieldUExtract';
    return this.code.value(opcode, 'i32', word, bit, this.number(narrowBits(array)!));
  }

  private intoWord(array: ArrayVariable, word: Id, value: Id, bit: Id): Id {
    const bits = this.number(narrowBits(array)!);
    return this.code.value('BitFieldInsert', 'u32', word, value, bit, bits);
  }

  packet({ direction, array, lanes }: Packet, index: Id): void {
    const { code } = this;
    const bits = narrowBits(array) ?? 8 * bytesOf(array.element);
    const width = widthOf(lanes);
    const perPart = Math.max(32 / bits, 1);
    const parts = width / perPart;
    const part = perPart > 1 ? 'u32' : array.element;
    const type = parts > 1 ? code.module.vector(part, parts) : code.module.type(part);
    const position = code.value('ShiftRightLogical', 'u32', index, this.number(Math.log2(width)));
    const place = this.inBuffer(array, position, type, (width * bits) / 8);
    const bitOf = (lane: number): Id => this.number((lane % perPart) * bits);
    if (direction === 'load') {
      const all = this.read(place);
      for (let lane = 0; lane < width; lane++) {
        const own =
          parts > 1 ? code.value('CompositeExtract', part, all, Math.floor(lane / perPart)) : all;
        const value = perPart > 1 ? this.fromWord(array, own, bitOf(lane)) : own;
        this.store(lanes, this.number(lane), value);
      }
      return;
    }
    const values = new Array<Id>(parts).fill(this.number(0));
    for (let lane = 0; lane < width; lane++) {
      const [at, value] = [Math.floor(lane / perPart), this.load(lanes, this.number(lane))];
      values[at] = perPart > 1 ? this.intoWord(array, values[at], value, bitOf(lane)) : value;
    }
    this.write(place, parts > 1 ? code.value('CompositeConstruct', type, ...values) : values[0]);
  }

  /** The scope, and relaxed semantics. */
  private ordering(shared: boolean): [Id, Id] {
    return [this.number(shared ? SCOPES.Workgroup : SCOPES.Device), this.number(0)];
  }

  swap({ pointer, type }: Place, expected: Id, desired: Id, shared = false): Id {
    const [scope, relaxed] = this.ordering(shared);
    const operands = [pointer, scope, relaxed, relaxed, desired, expected];
    return this.code.value('AtomicCompareExchange', type, ...operands);
  }

  /** A load or a swap of a narrow element, through the word that holds it. */
  private narrowAtomic(array: ArrayVariable, index: Id, [expected, desired]: Id[]): Id {
    const { code } = this;
    const and = (value: Id, mask: number): Id =>
      code.value('BitwiseAnd', 'u32', value, this.number(mask));
    const address = this.kernel!.address(array);
    const half = (position: number): Id => code.value('CompositeExtract', 'u32', address, position);
    const aligned = code.hoist(`${address} aligned`, () =>
      code.value('CompositeConstruct', 'wide', and(half(0), ~3), half(1)),
    );
    const offset = code.value('IMul', 'u32', index, this.number(narrowBits(array)! / 8));
    const byte = code.value('IAdd', 'u32', offset, and(half(0), 3));
    const bit = code.value('IMul', 'u32', and(byte, 3), this.number(8));
    const word = code.module.type('u32');
    const position = code.value('ShiftRightLogical', 'u32', byte, this.number(2));
    const place = this.at(this.view(aligned, word, 4), word, 4, position);
    const look = (): Id => code.value('AtomicLoad', word, place.pointer, ...this.ordering(false));
    if (!expected) return this.fromWord(array, look(), bit);

    let old: Id = 0;
    code.loop(0, (exit) => {
      const seen = look();
      old = this.fromWord(array, seen, bit);
      code.continueIf(code.value('IEqual', 'bool', old, expected), exit);
      const found = this.swap(place, seen, this.intoWord(array, seen, desired, bit));
      code.continueIf(code.value('INotEqual', 'bool', found, seen), exit);
    });
    return old;
  }

  /** Gives the old value, unless it is a store. */
  atomic({ op, array }: Atomic, index: Id, args: Id[]): Id | void {
    const { code } = this;
    if (narrowBits(array)) return this.narrowAtomic(array, index, args);
    const addsFloats = op === 'add' && isFloat(array.element);
    const shared = array.space === 'shared';
    const place = this.place(array, index, !addsFloats);
    const wide = bytesOf(array.element) === 8;
    if (addsFloats) code.module.require(wide ? 'AtomicFloat64AddEXT' : 'AtomicFloat32AddEXT');
    else if (wide) code.module.require('Int64Atomics');
    if (op === 'compareExchange') return this.swap(place, args[0], args[1], shared);
    const operands = [place.pointer, ...this.ordering(shared), ...args];
    if (op === 'store') return code.run('AtomicStore', ...operands);
    const extreme =
      `Atomic${array.element[0] === 'i' ? 'S' : 'U'}${op === 'min' ? 'Min' : 'Max'}` as const;
    return code.value(
      addsFloats ? 'AtomicFAddEXT' : (ATOMICS[op] ?? extreme),
      place.type,
      ...operands,
    );
  }
}
