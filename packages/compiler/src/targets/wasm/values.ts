// Values in registers: one scalar for all lanes, or vectors.
import type { Stride } from '../../analysis/lanes';
import type { Type } from '../../ir/nodes';
import {
  access,
  assemble,
  instruction,
  isLong,
  registerOf,
  scalarConstant,
  shapeOf,
  template,
  vectorConstant,
  word,
  type Code,
  type Register,
} from './code';
import { get, SCRATCH, SCRATCH_START, set, type Body, type Module } from './module';

/**
 * Each part is code that gives one register. It has no effect, and is good until the statement ends. With a stride
 * there is one, for the first lane. A boolean is 0 or 1 as a scalar, and 0 or -1 in a lane of 32 bits.
 */
export interface Value {
  type: Type;
  stride: Stride;
  parts: Code[];
  /** The parts are locals or constants. */
  cheap?: boolean;
  /** The first lane's value, if it is a constant. */
  first?: number;
  /** A quicker way to have a scalar in every lane. */
  broadcast?(): Code;
}

/** A value in locals. */
export interface Held extends Value {
  locals: number[];
}

export const inVectors = ({ stride }: { stride: Stride }): boolean => Number.isNaN(stride);
export const scalar = (type: Type, code: Code, stride = 0): Value => ({
  type,
  stride,
  parts: [code],
});
export const vector = (type: Type, parts: Code[]): Value => ({ type, stride: NaN, parts });

export function constantOf(type: Type, value: number | bigint): Value {
  const register = registerOf(type);
  const broadcast = (): Code => vectorConstant(register, type === 'bool' && value ? -1 : value);
  const parts = [scalarConstant(register, value)];
  return { type, stride: 0, parts, cheap: true, broadcast, first: Number(value) };
}

export const heldIn = (type: Type, stride: Stride, locals: number[]): Held => ({
  type,
  stride,
  locals,
  parts: locals.map(get),
  cheap: true,
});

const bitsOf = (part: Code): Code => assemble('$0 i32x4.bitmask', part);
const folded = ({ parts }: Value, name: string): Code =>
  bitsOf(parts.reduce((a, b) => [a, b, instruction(name)]));
export const any = (mask: Value): Code => folded(mask, 'v128.or');
export const all = (mask: Value): Code =>
  assemble('$0 i32.const:15 i32.eq', folded(mask, 'v128.and'));

export const laneBits = ({ parts }: Value): Code =>
  parts
    .map((part, i) => assemble('$0 $1 i32.shl', bitsOf(part), word(4 * i)))
    .reduce((a, b) => assemble('$0 $1 i32.or', a, b));

/** The bytes that one value of all lanes takes where `eachLane` puts it. */
const SPILL_BYTES = 64;

export class Registers {
  constructor(
    readonly module: Module,
    readonly body: Body,
  ) {}

  registersFor(type: Type, stride: Stride): Register[] {
    if (!inVectors({ stride })) return [registerOf(type)];
    return Array(this.module.lanes / (isLong(type) ? 2 : 4)).fill('v128');
  }

  fresh(type: Type, stride: Stride): Held {
    const locals = this.registersFor(type, stride).map((register) => this.body.local(register));
    return heldIn(type, stride, locals);
  }

  /** Takes the parts from the stack. */
  pop({ locals }: Held): void {
    this.body.emit(locals.map(set).reverse());
  }

  put(target: Held, value: Value): Held {
    this.body.emit((inVectors(target) ? this.spread(value) : value).parts);
    this.pop(target);
    return target;
  }

  copy(value: Value): Held {
    return this.put(this.fresh(value.type, value.stride), value);
  }

  /** Makes it cheap to use twice. */
  keep(value: Value): Value {
    return value.cheap ? value : this.copy(value);
  }

  private reusable(code: Code): Code {
    const local = this.body.local('v128');
    this.body.emit(code, set(local));
    return get(local);
  }

  /** The same value as vectors. */
  spread(value: Value): Value {
    if (inVectors(value)) return value;
    const { type, stride, parts } = value;
    const registers = this.registersFor(type, NaN);
    const { length } = registers;
    const splat =
      type === 'bool' ? 'i32.const:0 $0 i32.sub i32x4.splat' : `$0 ${shapeOf(type)}.splat`;
    const once = value.broadcast?.() ?? assemble(splat, parts[0]);
    const first = length > 1 ? this.reusable(once) : once;
    const steps = (part: number): Code =>
      vectorConstant('i32', ...[0, 1, 2, 3].map((lane) => (4 * part + lane) * stride));
    const all = registers.map((_, part) =>
      stride === 0 ? first : assemble('$0 $1 i32x4.add', first, steps(part)),
    );
    return { type, stride: NaN, parts: all, cheap: stride === 0 && length > 1 };
  }

  scalarRule(text: string, type: Type, args: Value[], stride = 0): Value {
    const { uses, fill } = template(text);
    const operands = args.map((arg, i) => (uses[i] > 1 ? this.keep(arg) : arg).parts[0]);
    return scalar(type, fill(operands), stride);
  }

  /** Gives each two lanes of a 32-bit value a vector. */
  private inPairs(value: Value): Value {
    if (isLong(value.type)) return value;
    const halves =
      value.type === 'bool'
        ? ['$0 $0 shuffle:0,0,1,1', '$0 $0 shuffle:2,2,3,3']
        : ['$0', '$0 $0 shuffle:2,3,2,3'];
    const { parts } = this.keep(value);
    return {
      ...value,
      cheap: true,
      parts: parts.flatMap((part) => halves.map((half) => assemble(half, part))),
    };
  }

  vectorRule(text: string, type: Type, args: Value[]): Value {
    const { uses, fill } = template(text);
    const paired = isLong(type) || args.some((arg) => isLong(arg.type));
    const operands = args.map((arg, i) => {
      const spread = this.spread(arg);
      const kept = uses[i] > 1 ? this.keep(spread) : spread;
      return paired ? this.inPairs(kept) : kept;
    });
    const parts = operands[0].parts.map((_, part) =>
      fill(operands.map(({ parts }) => parts[part])),
    );
    if (!paired || isLong(type)) return vector(type, parts);
    const join = type === 'bool' ? '$0 $1 shuffle:0,2,4,6' : '$0 $1 shuffle:0,1,4,5';
    return vector(
      type,
      parts.flatMap((part, i) => (i % 2 ? [] : [assemble(join, part, parts[i + 1])])),
    );
  }

  /** One lane of a vector that is cheap. A boolean stays 0 or -1. */
  lane({ type, parts }: Value, lane: number): Code {
    const count = isLong(type) ? 2 : 4;
    return [
      parts[Math.floor(lane / count)],
      instruction(`${shapeOf(type)}.extract_lane`, lane % count),
    ];
  }

  fromLanes(type: Type, lane: (number: number) => Code): Value {
    const [shape, count] = [shapeOf(type), isLong(type) ? 2 : 4];
    const parts = this.registersFor(type, NaN).map((_, part) =>
      Array.from({ length: count }, (_, i) => [
        lane(part * count + i),
        i ? instruction(`${shape}.replace_lane`, i) : instruction(`${shape}.splat`),
      ]),
    );
    return vector(type, parts);
  }

  /** Runs scalar code for each lane in turn, or each of a mask that has some. The values pass through memory. */ eachLane(
    args: Value[],
    type: Type,
    action: (args: Value[]) => Value | void,
    mask?: Value,
  ): Value {
    const { body, module } = this;
    const place = (slot: number): number => SCRATCH.lanes + slot * SPILL_BYTES;
    // The code of one operand may use that memory itself.
    const kept = args.map((arg) => this.keep(arg.stride === 0 ? arg : this.spread(arg)));
    kept.forEach((arg, slot) => {
      for (const [i, part] of inVectors(arg) ? arg.parts.entries() : [])
        body.emit(SCRATCH_START, part, access('v128.store', place(slot + 1) + 16 * i));
    });
    const left = this.copy(scalar('i32', mask ? laneBits(mask) : word(2 ** module.lanes - 1)));
    const at = (of: Type): Code =>
      assemble(
        '$0 i32.ctz $1 i32.shl $2 i32.add',
        left.parts[0],
        word(isLong(of) ? 3 : 2),
        SCRATCH_START,
      );

    body.nest('loop', (again) => {
      const result = action(
        kept.map((arg, slot) => {
          if (!inVectors(arg)) return arg;
          const loaded = [at(arg.type), access(`${registerOf(arg.type)}.load`, place(slot + 1))];
          return scalar(
            arg.type,
            arg.type === 'bool' ? assemble('$0 i32.const:1 i32.and', loaded) : loaded,
          );
        }),
      );
      if (result) {
        const [code] = result.parts;
        const stored = type === 'bool' ? assemble('i32.const:0 $0 i32.sub', code) : code;
        body.emit(at(type), stored, access(`${registerOf(type)}.store`, place(0)));
      }
      this.put(left, this.scalarRule('$0 $0 i32.const:1 i32.sub i32.and', 'i32', [left]));
      body.branch(again, left.parts[0]);
    });

    const parts = this.registersFor(type, NaN).map((_, i) => [
      SCRATCH_START,
      access('v128.load', place(0) + 16 * i),
    ]);
    return this.copy(vector(type, parts));
  }
}
