// WebAssembly's bytes, and a small assembler for templates such as `$0 i32.const:1 i32.add`.
import type { Type } from '../../ir/nodes';
import { OPCODES, unsigned } from './opcodes';

/** Bytes in nested lists, which are flattened once, at the end. */
export type Code = number | Code[];

export const VALUE_TYPES = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b };
export type Register = keyof typeof VALUE_TYPES;
export type ScalarRegister = Exclude<Register, 'v128'>;

const REGISTERS: Record<string, ScalarRegister> = {
  u64: 'i64',
  i64: 'i64',
  f32: 'f32',
  f64: 'f64',
  wide: 'f64',
};

export const registerOf = (type: Type): ScalarRegister => REGISTERS[type] ?? 'i32';
export const isLong = (type: Type): boolean => registerOf(type)[1] === '6';
/** Such as `f32x4`. */
export const shapeOf = (type: Type): string => `${registerOf(type)}x${isLong(type) ? 2 : 4}`;

export function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') return flatten([code], bytes);
  for (let i = 0; i < code.length; i++) {
    const part = code[i];
    if (typeof part === 'number') bytes.push(part);
    else flatten(part, bytes);
  }
  return bytes;
}

function signed(value: bigint): number[] {
  const [low, rest] = [Number(value & 127n), value >> 7n];
  return rest === (low & 64 ? -1n : 0n) ? [low] : [low | 128, ...signed(rest)];
}

const scratch = new DataView(new ArrayBuffer(8));

/** As they lie in memory. */
export function bytesFor(register: ScalarRegister, values: (number | bigint)[]): number[] {
  const size = register[1] === '6' ? 8 : 4;
  const bytes: number[] = [];
  for (const value of values) {
    if (register === 'i64') scratch.setBigInt64(0, BigInt(value), true);
    else if (register === 'i32') scratch.setInt32(0, Number(value), true);
    else scratch[register === 'f32' ? 'setFloat32' : 'setFloat64'](0, Number(value), true);
    for (let i = 0; i < size; i++) bytes.push(scratch.getUint8(i));
  }
  return bytes;
}

export function instruction(name: string, ...immediates: Code[]): Code {
  const opcode = OPCODES.get(name);
  if (!opcode) throw new Error(`WebAssembly has no instruction ${name}`);
  return immediates.length > 0 ? [opcode, immediates] : opcode;
}

export function scalarConstant(register: ScalarRegister, value: number | bigint): Code {
  if (register[0] === 'f') return instruction(`${register}.const`, bytesFor(register, [value]));
  // Most are small, and take one byte.
  if (value >= 0 && value < 64) return instruction(`${register}.const`, Number(value));
  const bits = BigInt.asIntN(register === 'i32' ? 32 : 64, BigInt(value));
  return instruction(`${register}.const`, signed(bits));
}

export const word = (value: number): Code => scalarConstant('i32', value);

/** The values repeat to fill it. */
export function vectorConstant(register: ScalarRegister, ...values: (number | bigint)[]): Code {
  const bytes = bytesFor(register, values);
  while (bytes.length < 16) bytes.push(...bytes);
  return instruction('v128.const', bytes);
}

/** A load or a store. Only an atomic one must state its alignment. */
export const access = (name: string, offset = 0, size = 1): Code =>
  instruction(name, Math.log2(size), unsigned(offset));

/** `shuffle` picks 32-bit lanes of two vectors. `f32x4:1` is a constant. */
function token(text: string): Code {
  const [name, given] = text.split(':');
  if (given === undefined) return instruction(name);
  const numbers = given.split(',').map(Number);
  const register = name.slice(0, 3) as ScalarRegister;
  if (name.endsWith('.const')) return scalarConstant(register, numbers[0]);
  if (/^...x\d$/.test(name)) return vectorConstant(register, ...numbers);
  if (name !== 'shuffle') return instruction(name, numbers);
  return instruction(
    'i8x16.shuffle',
    numbers.map((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)),
  );
}

export interface Template {
  /** How often each operand occurs. */
  uses: number[];
  fill(operands: Code[]): Code;
}

const templates = new Map<string, Template>();

export function template(text: string): Template {
  if (!templates.has(text)) {
    const uses: number[] = [];
    const parts = text.split(/\s+/).map((part): Code | { operand: number } => {
      if (part[0] !== '$') return token(part);
      const operand = Number(part.slice(1));
      uses[operand] = (uses[operand] ?? 0) + 1;
      return { operand };
    });
    const fill = (operands: Code[]): Code =>
      parts.map((part) =>
        typeof part === 'object' && 'operand' in part ? operands[part.operand] : part,
      );
    templates.set(text, { uses, fill });
  }
  return templates.get(text)!;
}

export const assemble = (text: string, ...operands: Code[]): Code => template(text).fill(operands);
