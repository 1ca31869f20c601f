// What must be known of a SPIR-V module before a driver sees it: drivers check nothing.
import type { Size3 } from './artifact';
import { bytesOf } from './memory/elements';

const MAGIC = 0x07230203;
const HEAD_WORDS = 5;
const OP = { entryPoint: 15, executionMode: 16, functionEnd: 56, decorate: 71 };
const [GL_COMPUTE, LOCAL_SIZE] = [5, 17];
const [SPEC_ID, BINDING, DESCRIPTOR_SET] = [1, 33, 34];

export interface SpirvFacts {
  hasEntry: boolean;
  /** Absent if the module has constants to specialise, which may be its size. */
  block?: Size3;
  /** The highest of each, or -1. */
  binding: number;
  set: number;
  /** The numbers of the constants that can be specialised. */
  constants: number[];
}

/** Throws if the bytes are not a whole module. */
export function inspectSpirv(bytes: Uint8Array, entry: string): SpirvFacts {
  const words = new Uint32Array(bytesOf(bytes).slice().buffer, 0, bytes.byteLength >> 2);
  const facts: SpirvFacts = { hasEntry: false, binding: -1, set: -1, constants: [] };
  let [at, opcode, id] = [HEAD_WORDS, 0, 0];
  for (; words[at] >>> 16 > 0; at += words[at] >>> 16) {
    const [a, b, ...rest] = words.subarray(at + 1, at + (words[at] >>> 16));
    opcode = words[at] & 0xffff;
    if (opcode === OP.entryPoint && a === GL_COMPUTE) {
      const name = new TextDecoder().decode(Uint32Array.from(rest)).split('\0')[0];
      if (name === entry) [facts.hasEntry, id] = [true, b];
    }
    if (opcode === OP.executionMode && a === id && b === LOCAL_SIZE) facts.block = rest as Size3;
    if (opcode !== OP.decorate) continue;
    if (b === BINDING) facts.binding = Math.max(facts.binding, rest[0]);
    if (b === DESCRIPTOR_SET) facts.set = Math.max(facts.set, rest[0]);
    if (b === SPEC_ID) facts.constants.push(rest[0]);
  }
  if (words[0] !== MAGIC || 4 * at !== bytes.byteLength || opcode !== OP.functionEnd)
    throw new Error('the SPIR-V is damaged, or is not a module.');
  return facts.constants.some((number) => number < 3) ? { ...facts, block: undefined } : facts;
}
