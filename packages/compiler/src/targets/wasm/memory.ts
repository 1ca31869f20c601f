// Loads and stores. Consecutive addresses take one instruction, and any others one for each lane.
import { WASM_MARGIN } from '@superstep/runtime';
import { isOp } from '../../ir/build';
import { layoutOf } from '../../ir/layout';
import type { ArrayVariable, Atomic, Expr, Type } from '../../ir/nodes';
import { access, assemble, instruction, isLong, registerOf, word, type Code } from './code';
import { get, SCRATCH_START } from './module';
import { all, inVectors, scalar, vector, type Registers, type Value } from './values';

/** How far from a running lane's element another lane's, or an offset, may lead. */
export const REACH = WASM_MARGIN / 2;

/** Only in a buffer does an element take less than a word. */
export const sizeOf = ({ element, narrow, space }: ArrayVariable): number =>
  narrow && space === 'buffer' ? (narrow.includes('8') ? 1 : 2) : isLong(element) ? 8 : 4;

/** The bytes from one element to the next. */
export const pitchOf = (array: ArrayVariable): number =>
  array.owner ? layoutOf(array.owner).size : sizeOf(array);

const signOf = ({ narrow }: ArrayVariable): string => (narrow![0] === 'i' ? 's' : 'u');

/** A boolean is stored as 0 or 1. */
const storedType = ({ element }: ArrayVariable): Type => (element === 'bool' ? 'i32' : element);

function scalarAccess(kind: 'load' | 'store', array: ArrayVariable, offset = 0): Code {
  const size = sizeOf(array);
  if (size >= 4) return access(`${registerOf(array.element)}.${kind}`, offset);
  return access(`i32.${kind}${8 * size}${kind === 'load' ? `_${signOf(array)}` : ''}`, offset);
}

function vectorLoad(array: ArrayVariable, offset: number): Code {
  const size = sizeOf(array);
  if (size >= 4) return access('v128.load', offset);
  const sign = signOf(array);
  if (size === 2) return access(`v128.load16x4_${sign}`, offset);
  const extend = `$0 i16x8.extend_low_i8x16_${sign} i32x4.extend_low_i16x8_${sign}`;
  return assemble(extend, access('v128.load32_zero', offset));
}

function vectorStore(size: number, part: Code, offset: number): Code {
  if (size >= 4) return [part, access('v128.store', offset)];
  const bytes = Array.from({ length: 16 }, (_, i) => (4 * Math.floor(i / size) + (i % size)) % 16);
  const store = access(`v128.store${32 * size}_lane`, offset);
  return [part, part, instruction('i8x16.shuffle', bytes), store, 0];
}

/** An index as a sum of the rest and a constant, which is NaN if it has none. */
function withoutConstant(index: Expr): [Expr, number] {
  if (isOp(index, 'ramp')) {
    const [first, added] = withoutConstant(index.args[0]);
    return [{ ...index, args: [first, index.args[1]] }, added];
  }
  const [base, term] = isOp(index, 'add') ? index.args : [index];
  const added = term && isOp(term, 'broadcast') ? term.args[0] : term;
  return [base, added?.kind === 'const' ? added.value : NaN];
}

export class Memory {
  /** The local that has each array's address. */
  readonly starts = new Map<ArrayVariable, number>();

  constructor(private readonly cx: Registers) {}

  private startOf(array: ArrayVariable): Code {
    const { owner, values } = array;
    if (values) return assemble('$0 $1 i32.add', SCRATCH_START, word(this.cx.module.place(array)));
    const start = get(this.starts.get(owner ?? array)!);
    return owner
      ? assemble('$0 $1 i32.add', start, word(layoutOf(owner).offsets.get(array)!))
      : start;
  }

  private address(array: ArrayVariable, index: Value): Value {
    const { cx } = this;

    const pitch = pitchOf(array);
    const start = scalar('i32', this.startOf(array));
    const stride = index.stride * pitch;
    const isNear = stride >= 0 && stride * cx.module.lanes <= REACH;
    if (isNear && index.first !== undefined)
      return scalar(
        'i32',
        assemble('$0 $1 i32.add', start.parts, word(index.first * pitch)),
        stride,
      );
    if (isNear)
      return cx.scalarRule(
        `$0 i32.const:${pitch} i32.mul $1 i32.add`,
        'i32',
        [index, start],
        stride,
      );

    const shift = Math.log2(pitch);
    const scale = Number.isInteger(shift)
      ? `i32.const:${shift} i32x4.shl`
      : `i32x4:${pitch} i32x4.mul`;
    return cx.vectorRule(`$0 ${scale} $1 i32x4.add`, 'i32', [index, start]);
  }

  /** The code for one lane's address, and the offset to add to it. */
  private laneAt(address: Value, lane: number): [Code, number] {
    return inVectors(address)
      ? [this.cx.lane(address, lane), 0]
      : [address.parts[0], lane * address.stride];
  }

  private read(array: ArrayVariable, given: Value, past = 0): Value {
    const { cx } = this;
    const [type, size] = [storedType(array), sizeOf(array)];
    if (given.stride === 0) {
      const broadcast =
        size >= 4
          ? (): Code => [given.parts, access(`v128.load${8 * size}_splat`, past)]
          : undefined;
      return { ...scalar(type, [given.parts, scalarAccess('load', array, past)]), broadcast };
    }
    const address = cx.keep(given);
    if (address.stride === size) {
      const parts = cx
        .registersFor(type, NaN)
        .map((_, part) => [address.parts, vectorLoad(array, past + part * Math.min(4 * size, 16))]);
      return vector(type, parts);
    }
    return cx.fromLanes(type, (lane) => {
      const [code, offset] = this.laneAt(address, lane);
      return [code, scalarAccess('load', array, past + offset)];
    });
  }

  /** A small constant in the index becomes a part of the instruction. */
  load(array: ArrayVariable, index: Expr, valueOf: (expr: Expr) => Value): Value {
    const { cx } = this;
    const [base, added] = withoutConstant(index);
    const past = added * pitchOf(array);
    const folds = past > 0 && past <= REACH;
    const value = this.read(
      array,
      this.address(array, valueOf(folds ? base : index)),
      folds ? past : 0,
    );
    if (array.element !== 'bool') return value;
    return inVectors(value)
      ? cx.vectorRule('$0 i32x4:0 i32x4.ne', 'bool', [value])
      : cx.scalarRule('$0 i32.const:0 i32.ne', 'bool', [value]);
  }

  private storeAll(array: ArrayVariable, address: Value, value: Value): void {
    const { body, module } = this.cx;
    const size = sizeOf(array);
    if (address.stride === size) {
      for (const [i, part] of value.parts.entries())
        body.emit(address.parts, vectorStore(size, part, i * Math.min(4 * size, 16)));
      return;
    }
    for (let lane = 0; lane < module.lanes; lane++) {
      const [code, offset] = this.laneAt(address, lane);
      body.emit(code, this.cx.lane(value, lane), scalarAccess('store', array, offset));
    }
  }

  /** Wasm has no masked store. Another thread may own the rest of the vector, so it cannot be rewritten. */
  private storeSome(array: ArrayVariable, address: Value, value: Value, running: Value): void {
    const { cx } = this;
    const { module } = cx;
    const args = [running, cx.spread(address), value];
    const params = args.flatMap(({ parts }) => parts.map(() => 'v128' as const));
    const name = `store ${registerOf(value.type)} ${sizeOf(array)}`;
    const call = module.call(name, params, [], (body) => {
      let next = 0;
      const [mask, addresses, values] = args.map(({ type, parts }) =>
        vector(
          type,
          parts.map(() => get(next++)),
        ),
      );
      for (let lane = 0; lane < module.lanes; lane++) {
        body.when(cx.lane(mask, lane), () =>
          body.emit(cx.lane(addresses, lane), cx.lane(values, lane), scalarAccess('store', array)),
        );
      }
    });
    cx.body.emit(
      args.map(({ parts }) => parts),
      call,
    );
  }

  store(array: ArrayVariable, index: Value, given: Value, mask?: Value): void {
    const { cx } = this;
    const place = this.address(array, index);
    if (place.stride === 0 && given.stride === 0)
      return cx.body.emit(place.parts, given.parts, scalarAccess('store', array));
    const address = cx.keep(place);
    const value = cx.keep(
      cx.spread(array.element === 'bool' ? cx.vectorRule('$0 i32x4.neg', 'i32', [given]) : given),
    );
    if (!mask) return this.storeAll(array, address, value);
    cx.body.when(
      all(mask),
      () => this.storeAll(array, address, value),
      () => this.storeSome(array, address, value, mask),
    );
  }

  /** Of one thread. Floats come as their bits. */
  atomic({ op, array }: Atomic, type: Type, index: Value, args: Value[]): Value | undefined {
    const size = sizeOf(array);
    const operands = [this.address(array, index), ...args].map(({ parts }) => parts);
    const code = [operands, access(`${op}.${size}`, 0, size)];
    if (op === 'store') return void this.cx.body.emit(code);
    const extend = size < 4 && signOf(array) === 's' ? instruction(`i32.extend${8 * size}_s`) : [];
    return this.cx.copy(scalar(type, [code, extend]));
  }

  /** `bytes` is a multiple of 16, and more than 0. */
  clear(array: ArrayVariable, bytes: Value): void {
    const { cx } = this;
    const left = cx.copy(bytes);
    cx.body.nest('loop', (again) => {
      cx.put(left, cx.scalarRule('$0 i32.const:16 i32.sub', 'i32', [left]));
      cx.body.emit(
        assemble('$0 $1 i32.add i32x4:0', this.startOf(array), left.parts),
        access('v128.store'),
      );
      cx.body.branch(again, assemble('$0 i32.const:0 i32.gt_s', left.parts));
    });
  }
}
